import { hasCode } from '../../../shared/errors.ts';
import type { SlotId } from '../../../shared/model.ts';
import type { Listing } from '../../engines/listing.ts';
import type { Survey } from './grouping/survey.ts';
import { listOwners } from './snapshot/absent.ts';
import type { History } from './snapshot/history.ts';
import { containsPath } from './snapshot/path-sets.ts';
import { withLock } from '../../filesystem/lock.ts';
import { retryOnFileChange, type SaveDirectory } from './scan/save-directory.ts';
import { replayStagedStates } from './replay-staged.ts';
import { DirectoryTransaction } from './transaction.ts';
import { recoverJournal, removeLeftovers } from './write/replace-files.ts';

/** How long a slot that looks half written is waited for. */
const PATIENCE_MS = 1000;
/** A batch shares one transaction for this long or, where beginning one is slow, for ten times as long as that took. */
const BATCH_MS = 2000;

type Work<Result> = (transaction: DirectoryTransaction) => Promise<Result>;

/** The slots that have these files. Undefined if a file is shared, or in no slot. */
function findOwners(survey: Survey, paths: readonly string[]): SlotId[] | undefined {
  const isOwned = (path: string) => !survey.shared.has(path) && listOwners(survey, [path]).length > 0;
  return paths.every(isOwned) ? listOwners(survey, paths).map(({ id }) => id) : undefined;
}

/** The ways to a transaction. None of them finds half of a write whose Slotkeeper was killed. */
export class Transactions {
  /** What a look at single slots starts from. */
  #last?: DirectoryTransaction;
  #lastStaged?: DirectoryTransaction;
  /** `stamp` is the history's at the end of the last step. */
  #batch?: { transaction: DirectoryTransaction; until: number; stamp: string | undefined };

  constructor(
    private readonly history: History,
    private readonly folder: SaveDirectory,
  ) {}

  /** For work that changes nothing, and so waits for nobody unless files are being replaced. */
  async readOnly(): Promise<DirectoryTransaction> {
    const transaction = await retryOnFileChange(() => DirectoryTransaction.begin(this.history, this.folder));
    const isUnfinished = this.history.journal.exists || transaction.folder.listing.leftovers.length > 0;
    return isUnfinished ? this.locked(async (mended) => mended) : (this.#last = transaction);
  }

  /** Runs `work` under the lock, and again if the game gets in its way. */
  locked<Result>(work: Work<Result>, signal?: AbortSignal): Promise<Result> {
    return this.onSlots(undefined, work, signal);
  }

  /** Like `locked`, at the cost of these slots alone. `work` may rely on no other. */
  onSlots<Result>(ids: readonly SlotId[] | undefined, work: Work<Result>, signal?: AbortSignal): Promise<Result> {
    return this.#trying(async (patientUntil) => {
      this.#batch = undefined;
      const transaction = (ids && (await this.#narrowed(this.#last, ids))) ?? (await this.#begin());
      return work(Object.assign((this.#last = transaction), { patientUntil }));
    }, signal);
  }

  /**
   * Runs `work` once, under the lock, on a listing that a watcher made earlier. With `changedPaths`, no other file
   * differs from the listing of the previous call.
   */
  onListing<Result>(listing: Listing, changedPaths: string[] | undefined, signal: AbortSignal, work: Work<Result>) {
    const { history, folder } = this;
    const begin = async () => {
      const previous = this.#lastStaged;
      this.#batch = this.#lastStaged = undefined;
      if (history.journal.exists || listing.leftovers.length > 0) return this.#begin();
      const ids = previous && changedPaths && findOwners(previous.survey, changedPaths);
      const narrowed = ids && (await this.#narrowed(previous, ids, listing));
      return (this.#lastStaged = narrowed ?? (await DirectoryTransaction.begin(history, folder, listing)));
    };
    return this.#withLock(async () => work(await begin()), listing.time, signal);
  }

  /**
   * Like `locked`, for work that adds or removes one slot and may be one step of hundreds. Of the slots that were
   * there before, it may rely only on those with the paths that `about` names.
   */
  batch<Result>(
    about: (transaction: DirectoryTransaction) => string[],
    work: Work<Result>,
    signal?: AbortSignal,
  ): Promise<Result> {
    return this.#trying(async (patientUntil) => {
      const start = performance.now();
      let batch = this.#batch;
      this.#batch = this.#last = undefined;
      if (batch && start < batch.until && batch.stamp === this.history.stamp && !this.history.journal.exists) {
        const paths = about(batch.transaction);
        await batch.transaction.catchUp((path) => containsPath(paths, path));
      } else {
        const transaction = await this.#begin();
        batch = { transaction, until: start + Math.max(BATCH_MS, 10 * (performance.now() - start)), stamp: undefined };
      }
      const result = await work(Object.assign(batch.transaction, { patientUntil }));
      this.#batch = { ...batch, stamp: this.history.stamp };
      return result;
    }, signal);
  }

  #trying<Result>(attempt: (patientUntil: number) => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    let patientUntil: number | undefined;
    const steadily = () => retryOnFileChange(() => attempt((patientUntil ??= Date.now() + PATIENCE_MS)));
    return this.#withLock(steadily, Infinity, signal);
  }

  /** The states that were staged before `time` become versions first. */
  #withLock<Result>(work: () => Promise<Result>, time: number, signal?: AbortSignal): Promise<Result> {
    const { history, folder } = this;
    const replayAndWork = async () => {
      const hasReplayed = await replayStagedStates(history, folder, time, signal);
      if (hasReplayed) this.#batch = this.#last = this.#lastStaged = undefined;
      return work();
    };
    return withLock(history.store.root, replayAndWork, signal);
  }

  async #narrowed(previous: DirectoryTransaction | undefined, ids: readonly SlotId[], staged?: Listing) {
    if (this.history.journal.exists) return undefined;
    return previous?.narrowedTo(ids, staged).catch((error: unknown) => {
      // The survey had to read another slot, whose listing is out of date.
      if (hasCode(error, 'file-changed')) return undefined;
      throw error;
    });
  }

  async #begin(): Promise<DirectoryTransaction> {
    await recoverJournal(this.folder.paths, this.history.journal);
    const transaction = await DirectoryTransaction.begin(this.history, this.folder);
    // A journal that is still there needs its old files, once its disk is back.
    if (transaction.folder.listing.leftovers.length === 0 || this.history.journal.exists) return transaction;
    await removeLeftovers(transaction.folder);
    return DirectoryTransaction.begin(this.history, this.folder);
  }
}
