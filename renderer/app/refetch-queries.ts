import type { QueryClient, QueryKey } from '@tanstack/react-query';

/** Invalidation restarts a refetch, but joins a query's first fetch, whose result may predate the change. */
export async function refetchQueries(client: QueryClient, queryKey: QueryKey): Promise<void> {
  const fetchingQueries = client.getQueryCache().findAll({ queryKey, fetchStatus: 'fetching' });
  const joinedQueries = new Set<unknown>(fetchingQueries.filter(({ state }) => state.data === undefined));
  await client.invalidateQueries({ queryKey });
  if (joinedQueries.size > 0) await client.invalidateQueries({ predicate: (query) => joinedQueries.has(query) });
}
