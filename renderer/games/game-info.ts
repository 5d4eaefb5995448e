import { useEffect, useRef } from 'react';
import { hasCode } from '../../shared/errors.ts';
import { call } from '../app/bridge.ts';
import { navigate } from '../app/navigation.ts';
import { removeQueries, useCall } from '../app/queries.ts';
import { useDialogs } from '../ui/dialogs.ts';

/** Milliseconds. */
const RETRY_INTERVAL = 1000;

/** What the open game is, also while a script deletes its store and makes it anew. */
export function useGameInfo(game: string) {
  const query = useCall('gameInfo', { game });

  // Nothing watches a store that could not be opened. A wrong password is not tried again, since that is slow.
  const awaited = ['no-store', 'password-required'].find((code) => hasCode(query.error, code));
  // Trying without a password would close the game that a dialog is just unlocking.
  const inDialog = useDialogs(({ open }) => open.length > 0);
  useEffect(() => {
    if (!awaited || inDialog) return;
    const retry = () =>
      call('gameInfo', { game }).then(
        () => true,
        (error: unknown) => !hasCode(error, awaited),
      );
    const timer = setInterval(async () => (await retry()) && removeQueries(game), RETRY_INTERVAL);
    return () => clearInterval(timer);
  }, [game, awaited, inDialog]);

  const identity = query.data?.identity;
  const known = useRef(identity);
  useEffect(() => {
    const before = known.current;
    known.current = identity ?? before;
    if (before === undefined || before === known.current) return;
    navigate({ viewing: undefined });
    void removeQueries(game);
  }, [game, identity]);
  return query;
}
