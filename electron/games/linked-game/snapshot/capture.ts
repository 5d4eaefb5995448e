// A version of every slot that changed.
import { withLocation, hasCode, type Problem } from '../../../../shared/errors.ts';
import type { SlotId } from '../../../../shared/model.ts';
import { hasValues } from '../../../formats/inspect.ts';
import type { Job } from '../../game.ts';
import { isLock } from '../scan/unreadable-files.ts';
import { ANY_PATH } from '../../../filesystem/change-tracker.ts';
import type { StagedState } from '../scan/staging.ts';
import { isListed, listSlotPaths, getSlotSize, type LiveSlot } from '../grouping/survey.ts';
import { recordSnapshots } from '../timeline/record.ts';
import type { DirectoryTransaction } from '../transaction.ts';
import type { Absence } from './absent.ts';
import { analyzeSlotFile } from './corruption.ts';
import type { NewVersion, SlotHead } from './history.ts';
import { storeAbsences } from './losses.ts';
import { containsPath } from './path-sets.ts';
import { compareSlot, gameSave, commitVersion, takeOverWholeVersions } from './snapshot.ts';

/** First versions wait for the disk together. Their small files are held in memory meanwhile. */
const BATCH = { slots: 32, bytes: 16 * 1024 * 1024 };

/** After this many torn versions in a row, the last whole one is pinned. Pruning always spares the newest three. */
const MAX_TORN_COUNT = 2;

/** What a capture did. It is added to across the attempts of one transaction. */
export class Capture {
  readonly changed = new Set<SlotId>();
  /** By path, with the slot that each belongs to. */
  readonly unreadable = new Map<string, Problem & { slot?: SlotId }>();
  /** The paths whose changes are left for later. */
  readonly pending = new Set<string>();
  #batch: NewVersion[] = [];
  #batchBytes = 0;
  #hasPostponed = false;
  #trash?: { deleted: number }[];

  /** With `staged`, a slot that the game is still writing is postponed. */
  constructor(
    private readonly job: Job,
    private readonly staged?: StagedState,
  ) {}

  /** The slot's files, its index, and the files that it had and that have just gone. */
  #pathsAround({ heads }: DirectoryTransaction, id: SlotId, live?: LiveSlot): string[] {
    const former = heads.get(id)?.record.paths;
    const changedPaths = [...(this.staged?.ages.keys() ?? [])];
    const gone = changedPaths.filter(
      (path) => containsPath(former, path) || (live?.folder && containsPath([live.folder], path)),
    );
    return [...listSlotPaths(live), ...(live?.indexes ?? []).map(({ path }) => path), ...gone];
  }

  /** Whether one of `paths` had been unchanged for less than this interval when the files were copied. */
  #changedWithin(interval: 'debounce' | 'suspect', paths: readonly string[]): boolean {
    const { ages, intervals } = this.staged ?? {};
    const isRecent = (path: string) => (ages?.get(path)?.unchangedMs ?? Infinity) < (intervals?.[interval] ?? 0);
    return paths.some(isRecent) || isRecent(ANY_PATH);
  }

  /** Whether another thread or process has recorded a later state than the staged one. A future time is a wrong clock's. */
  #isAfterCopy(time = 0): boolean {
    return this.staged !== undefined && time > this.staged.time && time <= Date.now();
  }

  #postpone(paths: Iterable<string>): void {
    this.#hasPostponed = true;
    for (const path of [...paths, ...(this.staged?.ages.has(ANY_PATH) ? [ANY_PATH] : [])]) this.pending.add(path);
  }

  /** Whether the files may be halfway through a save: ruined, fewer, or much smaller and in no format that tells. */
  async #suspects(
    { folder }: DirectoryTransaction,
    { record, state }: NewVersion,
    around: string[],
  ): Promise<string[]> {
    const { damage, shrunkFrom } = record;
    const gone = around.filter((path) => !folder.listing.files.has(path) && !path.endsWith('/'));
    if (damage) return [state.objects.get(damage.object ?? '')?.path ?? gone].flat();
    if (shrunkFrom === undefined) return [];
    const [[name, file] = [], second] = state.objects;
    return file && name && !second && hasValues(await analyzeSlotFile(name, file, folder.options)) ? gone : around;
  }

  async #pinLastWholeVersion({ history }: DirectoryTransaction, head: SlotHead): Promise<void> {
    const whole = (await history.versions(head)).find(({ mayBeTorn, damage }) => !mayBeTorn && !damage);
    if (whole) await history.store.pin(head.stored.id, whole.version, { pinned: true, label: whole.label });
  }

  async #take(transaction: DirectoryTransaction, live: LiveSlot): Promise<void> {
    const { staged } = this;
    const head = transaction.heads.get(live.id);
    const around = staged ? this.#pathsAround(transaction, live.id, live) : [];
    const isTorn = this.#changedWithin('debounce', around);
    const isOverdue = around.some((path) => staged?.ages.get(path)?.isOverdue);
    this.#trash ??= staged && !head ? await transaction.history.store.listTrash() : undefined;
    const isDeletedSince = this.#trash?.some(({ deleted }) => this.#isAfterCopy(deleted));
    const isSuperseded = head ? this.#isAfterCopy(head.stored.updated) : isDeletedSince;
    if ((isTorn && !isOverdue) || isSuperseded) return this.#postpone(around);

    const compared = await compareSlot(transaction, live, { signal: this.job.signal });
    const locked = [...compared.unreadable].flatMap(([path, problem]) => (isLock(problem) ? path : []));
    // A torn version that proves to be whole gets a successor without the mark.
    const isCurrent = compared.same && (isTorn || !head?.record.torn);
    const version = isCurrent ? undefined : await gameSave(transaction, compared);
    const damage = version?.record.damage;
    if (staged) {
      const suspects = [...locked, ...(version ? await this.#suspects(transaction, version, around) : [])];
      const mayWait = damage || !isOverdue || suspects.some((path) => staged.ages.get(path)?.unchangedMs === 0);
      if (mayWait && suspects.length > 0 && this.#changedWithin('suspect', suspects)) return this.#postpone(around);
    } else if (damage) transaction.waitIfSaving(live.id, live.files.values());

    for (const [path, problem] of compared.unreadable) this.unreadable.set(path, { ...problem, slot: live.id });
    // No event reports that a lock has been released.
    for (const path of locked) this.pending.add(path);
    if (!version) return;
    if (staged) version.change.time = Math.min(version.change.time ?? Infinity, staged.time);
    if (isTorn) version.record.torn = (head?.record.torn ?? 0) + 1;
    if (isTorn && head?.record.torn === MAX_TORN_COUNT) await this.#pinLastWholeVersion(transaction, head);
    if (isListed(live.id) && !transaction.heads.has(live.id)) {
      this.#batch.push(version);
      this.#batchBytes += getSlotSize(live);
      return;
    }
    await commitVersion(transaction, version);
    this.changed.add(live.id);
  }

  /** Where the batch fails, its slots are tried one by one, so that only the one at fault goes without. */
  async #flush(
    transaction: DirectoryTransaction,
    attempt: (id: SlotId, work: () => Promise<unknown>) => Promise<void>,
  ) {
    const { history, heads } = transaction;
    const batch = this.#batch;
    [this.#batch, this.#batchBytes] = [[], 0];
    if (batch.length === 0) return;
    const started = await history.start(batch).catch(async () => [...(await history.heads()).values()]);
    for (const head of started) heads.set(head.id, head);
    for (const version of batch) {
      const { id } = version.record;
      if (!heads.has(id)) await attempt(id, () => commitVersion(transaction, version));
      if (heads.has(id)) this.changed.add(id);
    }
  }

  async #noticeDeletions(transaction: DirectoryTransaction): Promise<void> {
    const confirmed: Absence[] = [];
    const postponed = transaction.slots
      .filter((live) => listSlotPaths(live).some((path) => this.pending.has(path)))
      .flatMap(({ id }) => transaction.heads.get(id) ?? []);
    for (const absence of transaction.absences()) {
      const { head } = absence;
      if (absence.reason !== 'deleted' && absence.reason !== 'missing') continue;
      const around = this.#pathsAround(transaction, head.id);
      const observedTime = absence.reason === 'deleted' ? absence.observedTime : undefined;
      if (!observedTime && (this.#changedWithin('suspect', around) || this.#isAfterCopy(head.stored.updated))) {
        this.#postpone([...around, ...head.record.paths]);
        postponed.push(head);
      } else {
        confirmed.push(absence);
      }
    }
    await storeAbsences(transaction, confirmed, postponed);
  }

  /** While a slot is postponed, the heads are no state that the game was ever in. A later capture records them. */
  async #recordSnapshots(transaction: DirectoryTransaction, hasFailures: boolean): Promise<void> {
    const last = (await transaction.history.store.readSnapshotLog()).snapshots.at(-1);
    if (this.#hasPostponed || this.#isAfterCopy(last?.time)) return;
    const isEstimated = hasFailures || this.unreadable.size > 0;
    await recordSnapshots(transaction, { observedIds: this.changed, isEstimated }).catch((error: unknown) => {
      // The versions are safe, and get snapshots by their times once there is room.
      if (!hasCode(error, 'ENOSPC')) throw error;
    });
  }

  /** One slot that cannot be read does not keep the others from their versions. */
  async run(transaction: DirectoryTransaction): Promise<void> {
    const { signal, onProgress } = this.job;
    const { survey, folder } = transaction;
    const failures: unknown[] = [];
    const attempt = async (id: SlotId, work: () => Promise<unknown>) => {
      try {
        await work();
      } catch (error) {
        signal?.throwIfAborted();
        if (!hasCode(error, 'file-changed')) failures.push(withLocation(id, error));
        else if (this.staged) this.#postpone(this.#pathsAround(transaction, id, survey.slots.get(id)));
        else failures.push(error);
      }
    };
    for (const [path, problem] of folder.listing.unreadable) {
      this.unreadable.set(path, problem);
      if (isLock(problem)) this.pending.add(path);
    }
    const due: LiveSlot[] = [];
    for (const live of transaction.slots) {
      const before = transaction.heads.get(live.id);
      if (live.part) await attempt(live.id, () => takeOverWholeVersions(transaction, live));
      if (transaction.heads.get(live.id) !== before) this.changed.add(live.id);
      if (!transaction.matchesHead(live) || (this.staged && before?.record.torn)) due.push(live);
    }
    for (const [index, live] of due.entries()) {
      signal?.throwIfAborted();
      await attempt(live.id, () => this.#take(transaction, live));
      const isFull = this.#batch.length >= BATCH.slots || this.#batchBytes >= BATCH.bytes;
      if (isFull || index === due.length - 1) await this.#flush(transaction, attempt);
      onProgress?.({ done: index + 1, total: due.length });
    }
    if (transaction.isWhole) await this.#noticeDeletions(transaction);
    const fileChange = failures.find((error) => hasCode(error, 'file-changed'));
    if (!fileChange) await this.#recordSnapshots(transaction, failures.length > 0);
    if (failures.length > 0) throw fileChange ?? failures[0];
  }
}
