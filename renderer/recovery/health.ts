import { useEffect } from 'react';
import type { GameHealth, HealthIssue, IssueKind } from '../../shared/health.ts';
import { call } from '../app/bridge.ts';
import { refreshQueries, useCall } from '../app/queries.ts';

/** A save was lost, or the next one would be. */
const DANGEROUS_KINDS: IssueKind[] = [
  'damaged',
  'capture',
  'disk-space',
  'history',
  'index',
  'deleted',
  'shrunk',
  'rewound',
];

export function getTone(kind: IssueKind): 'danger' | 'warning' {
  return DANGEROUS_KINDS.includes(kind) ? 'danger' : 'warning';
}

/** Keeps the order of `issues`. */
export function groupByKind(issues: readonly HealthIssue[]): [HealthIssue, ...HealthIssue[]][] {
  return issues.flatMap((first, index) =>
    first.kind === issues[index - 1]?.kind
      ? []
      : [[first, ...issues.slice(index + 1).filter(({ kind }) => kind === first.kind)]],
  );
}

export function useGameHealth(game: string): GameHealth | undefined {
  return useCall('gameHealth', { game }).data;
}

/** The game's page and the home page read the same record. When one has newer issues, both read it again. */
export function useSynchronizedIssues(game: string): void {
  const joinIds = (issues?: HealthIssue[]) => issues?.map(({ id }) => id).join('\n');
  const pageIds = joinIds(useGameHealth(game)?.issues);
  const homeIds = joinIds(useCall('keptOverviews', {}).data?.[game]?.issues);
  useEffect(() => {
    if (pageIds !== undefined && homeIds !== undefined && pageIds !== homeIds)
      void Promise.all([refreshQueries(), refreshQueries(game)]);
  }, [game, pageIds, homeIds]);
}

/** Without a `game`, they are issues of the whole computer. */
export async function dismissIssues(game: string | undefined, issues: readonly { id: string }[]): Promise<void> {
  await call('dismissIssues', { game, ids: issues.map(({ id }) => id) });
  await Promise.all([refreshQueries(), game && refreshQueries(game)]);
}
