// Surrounds a sync with the transfers to and from its remote, and stores how they went.
import { toProblem } from '../../../shared/errors.ts';
import type { Catalog } from '../../games/catalog/catalog.ts';
import { reportBackupIssues } from '../health-issues.ts';
import { getActiveSettings, readSettings, withBackupLock } from '../settings.ts';
import { readState, writeState, type State } from '../state.ts';
import { Mirror, type PullOptions } from './mirror.ts';

/** While the remote cannot be listed, `sync` does not run: the history is the queue of what to send. */
export async function withTransfers<Result>(
  catalog: Catalog,
  options: PullOptions & { signal?: AbortSignal; scrubs?: boolean },
  sync: () => Promise<Result>,
): Promise<Result> {
  const { home } = catalog;
  const { remote } = getActiveSettings(home);
  if (!remote) return sync();
  const { signal } = options;
  const mirror = new Mirror(home, remote, signal);
  /** The user may choose another backup directory during a transfer. */
  const isStillChosen = () => readSettings(home)?.remote === remote;

  async function updateState(update: (state: State) => void): Promise<void> {
    async function write(): Promise<void> {
      if (!isStillChosen()) return;
      const state = readState(home);
      update(state);
      await reportBackupIssues(catalog, state).finally(() => writeState(home, state));
    }
    if (!signal?.aborted) await withBackupLock(home, write, signal);
  }

  async function storeFailure(error: unknown): Promise<never> {
    await updateState((state) => (state.transferProblem = toProblem(error)));
    throw error;
  }

  await mirror.pull(options).catch(storeFailure);
  const result = await sync().catch(async (error: unknown) => {
    await updateState((state) => (state.transferProblem = undefined));
    throw error;
  });
  const { lastWorked } = readState(home);
  if (isStillChosen()) await mirror.push(getActiveSettings(home)).catch(storeFailure);
  await updateState((state) => Object.assign(state, { transferProblem: undefined, lastTransferred: lastWorked }));
  // The next sync then reads both copies in full, and repairs them.
  if (options.scrubs && isStillChosen() && (await mirror.scrub()))
    await updateState((state) => (state.lastChecked = 0));
  return result;
}
