import { useQueries } from '@tanstack/react-query';
import { runJob } from '../app/jobs.ts';
import { refreshQueries, useCall } from '../app/queries.ts';
import { t } from '../app/words.ts';
import { getTableReading } from './open-table.ts';

/**
 * Keeps the names from a game's linked tables up to date. `revision` changes whenever they do, and `failure` is the
 * first table that gives none.
 */
export function useLinkedNames(game: string) {
  const linked = useCall('listTables', { game }).data?.filter(({ links }) => links.length > 0) ?? [];
  const waiting = linked.flatMap((table) => {
    const columns = new Set(table.links.flatMap(({ indexed, column }) => (indexed ? [] : column)));
    return [...columns].map((column) => ({ table, args: { ...getTableReading(game, table), column } }));
  });
  const queries = useQueries({
    queries: waiting.map(({ table: { name }, args }) => ({
      queryKey: [game, 'fixed', 'indexNames', args],
      queryFn: () => runJob(t('Reading {name}…', { name }), 'indexNames', args).finally(() => refreshQueries(game)),
      staleTime: Infinity,
      gcTime: 0,
      retryOnMount: false,
    })),
  });
  const failed = queries.findIndex(({ error }) => error);
  const [query, table] = [queries[failed], waiting[failed]?.table];
  return {
    revision: JSON.stringify(linked.map(({ stamp, settings, links }) => [stamp, settings, links])),
    failure: query && table && { table, error: query.error, retry: query.refetch },
  };
}
