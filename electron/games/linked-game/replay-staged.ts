import { withCopies } from './scan/staging.ts';
import type { SaveDirectory } from './scan/save-directory.ts';
import { readStagedRecords, removeRecord } from './scan/staged-records.ts';
import { Capture } from './snapshot/capture.ts';
import type { History } from './snapshot/history.ts';
import { DirectoryTransaction } from './transaction.ts';

/** Commits the recorded states from before `beforeTime`, under the caller's lock. Returns whether there was one. */
export async function replayStagedStates(
  history: History,
  directory: SaveDirectory,
  beforeTime: number,
  signal?: AbortSignal,
): Promise<boolean> {
  const { staging } = directory.options;
  const records = staging ? readStagedRecords(staging.root, staging.key) : [];
  const dueRecords = records.filter(({ state }) => state.time < beforeTime);
  for (const { path, state } of dueRecords) {
    // A listing with temporary files of ours shows half of a write.
    if (state.listing.leftovers.length === 0) {
      await DirectoryTransaction.begin(history, directory, withCopies(state.listing, state))
        .then((transaction) => new Capture({ signal }, state).run(transaction))
        // The next capture of the live files reports a lasting error, which must not block a restore.
        .catch(() => signal?.throwIfAborted());
    }
    removeRecord(path);
  }
  return dueRecords.length > 0;
}
