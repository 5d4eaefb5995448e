import { useMemo } from 'react';
import type { Overview } from '../../shared/guard.ts';
import type { GameSummary } from '../../shared/ipc/games.ts';
import { useCall } from '../app/queries.ts';
import { useBackup } from '../sync/actions.ts';
import { getAttentionItems, type Attention } from './attention.ts';

export interface GameRow {
  game: GameSummary;
  /** Absent until the guard has looked at the game. */
  overview?: Overview;
  /** The gravest first. */
  attention: Attention[];
}

/** The listed games with what the guard knows of them, and with `fresh` overviews where there are any. */
export function useGameRows(games: GameSummary[], fresh?: Record<string, Overview>) {
  const storedOverviews = useCall('keptOverviews', {});
  const kept = storedOverviews.data;
  const guarding = useCall('guarding', {});
  const guard = guarding.data;
  const backups = useBackup()?.games;
  const rows = useMemo(
    () =>
      games.map((game): GameRow => {
        const overview = fresh?.[game.id] ?? kept?.[game.id];
        const backup = backups?.find((one) => one.game === game.id);
        return { game, overview, attention: getAttentionItems(game, overview, guard, backup) };
      }),
    [games, kept, fresh, guard, backups],
  );
  return { rows, guarding, storedOverviews };
}

export function useGamesWithIssuesCount(games: GameSummary[]): number {
  return useGameRows(games).rows.filter(({ attention }) => attention.length > 0).length;
}
