// What the page knows of the main process's data, and when that goes out of date.
import { keepPreviousData, QueryClient, useQuery } from '@tanstack/react-query';
import type { Args, Name, Result } from '../../shared/ipc/index.ts';
import { dismissResolved, showToast } from '../ui/toasts.ts';
import { call, onEvent } from './bridge.ts';
import { refetchQueries } from './refetch-queries.ts';
import { say } from './words.ts';

export const queryClient = new QueryClient({
  defaultOptions: {
    // The default would pause every query while the computer is offline.
    queries: { networkMode: 'always', retry: false, structuralSharing: false, refetchOnWindowFocus: false },
  },
});

interface Options {
  enabled?: boolean;
  /** The result depends on the arguments and this alone, so a change to the game does not fetch it again. */
  fixedBy?: unknown;
  /** Show the last result until the next one is there. */
  keep?: boolean;
}

export function useCall<N extends Name>(name: N, args: Args<N>, { enabled, fixedBy, keep }: Options = {}) {
  const game = (args as { game?: string }).game ?? '';
  const fixed = fixedBy !== undefined;
  return useQuery<Result<N>>({
    queryKey: [game, fixed ? 'fixed' : 'live', name, args, fixedBy],
    queryFn: () => call(name, args),
    enabled,
    staleTime: fixed ? Infinity : 1000,
    gcTime: fixed ? 5000 : 60_000,
    placeholderData: keep ? (keepPreviousData as never) : undefined,
  });
}

/** Fetches what is showing of a game again or, without one, the list of games. */
export function refreshQueries(game = ''): Promise<void> {
  return refetchQueries(queryClient, [game, 'live']);
}

/** After a new password, nothing that was read of the game holds. */
export function removeQueries(game: string): Promise<void> {
  return queryClient.resetQueries({ queryKey: [game] });
}

export function listenForChanges(): void {
  // A game may save faster than its slots are listed. One listing runs at a time, and the last change gets its own.
  const dirty = new Map<string, boolean>();
  onEvent('changed', async ({ game }) => {
    if (dirty.has(game)) return void dirty.set(game, true);
    do {
      dirty.set(game, false);
      await refreshQueries(game);
    } while (dirty.get(game));
    dirty.delete(game);
  });
  onEvent('trouble', ({ problem, cause }) => showToast({ text: say(problem.text), error: true, cause }));
  onEvent('resolved', ({ cause }) => dismissResolved(cause));
}
