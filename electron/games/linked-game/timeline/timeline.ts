import { SlotkeeperError } from '../../../../shared/errors.ts';
import { msg } from '../../../../shared/messages/text.ts';
import type { SlotId, VersionFacts } from '../../../../shared/model.ts';
import type { Snapshot, SnapshotLog } from '../../../../shared/saves/history/snapshot-log.ts';
import type {
  GameActivity,
  RestorePreview,
  RestoreResult,
  TimelineFilter,
  TimelinePage,
  TimelineRow,
} from '../../../../shared/timeline.ts';
import { withLock } from '../../../filesystem/lock.ts';
import type { FieldDefinitions } from '../../../profiles/schema.ts';
import type { Mark } from '../../../store/index.ts';
import type { Job } from '../../game.ts';
import type { GameIdentity } from '../../running.ts';
import type { SaveDirectory } from '../scan/save-directory.ts';
import { Capture } from '../snapshot/capture.ts';
import { unlessLost, type History, type SlotHead } from '../snapshot/history.ts';
import { readSlotHead } from '../snapshot/snapshot.ts';
import type { DirectoryTransaction } from '../transaction.ts';
import type { Transactions } from '../transactions.ts';
import { restoreWithPruning } from '../write/full-disk.ts';
import { detectActivity } from './activity.ts';
import { listSlotFiles, listSnapshotFiles, listVersionFiles } from './extract.ts';
import { markSnapshot } from './marks.ts';
import { appendPendingSnapshots, getPendingFingerprint, readPendingSnapshots } from './pending-snapshots.ts';
import { writePlainFiles } from './plain-files.ts';
import { planRestore, type RestorePlan, type RestoreTarget } from './plan.ts';
import type { IncomingTimeline } from './portable.ts';
import { recordSnapshots, recordVariant } from './record.ts';
import { applyRestore, getRestoreDemand } from './restore.ts';
import { createOutline, createRows, findDayRow, type RowOutline } from './rows.ts';
import { findPictureReader, readVersionFacts } from './stored-slot.ts';
import { DEFAULT_FACTS_KEY, getFactsKey, readSummaryUpdates, writeSummaryUpdates } from './summaries.ts';
import { mergeTimelines } from './transfer.ts';
import { VersionFinder } from './versions.ts';

/** A snapshot by its id, or the last one at or before a time. */
export type SnapshotSelector = { id: string } | { time: number };

export interface RestoreOptions extends Job {
  includesSettings?: boolean;
  retainsNewSlots?: boolean;
}

function findIndex({ snapshots }: SnapshotLog, selector: SnapshotSelector): number {
  const index = snapshots.findLastIndex(({ id, time }) =>
    'id' in selector ? id === selector.id : time <= selector.time,
  );
  if (index >= 0) return index;
  const earliest = 'time' in selector && snapshots[0] && new Date(snapshots[0].time).toISOString();
  const text = earliest
    ? msg('There is no snapshot at or before that time. The earliest is from {earliest}.', { earliest })
    : snapshots.length > 0
      ? msg('This snapshot is no longer in the history.')
      : msg('This game has no snapshot yet.');
  throw new SlotkeeperError('version-missing', text);
}

/** The snapshots of a linked game. */
export class Timeline {
  /** Scrolling asks for page after page of one outline. */
  #cached?: { ownLog: SnapshotLog; log: SnapshotLog; key: string; outline: RowOutline; hasOtherComputer: boolean };
  #cachedHeads?: { stamp: string | undefined; heads: Promise<Map<SlotId, SlotHead>> };

  constructor(
    private readonly history: History,
    private readonly transactions: Transactions,
    private readonly directory: SaveDirectory,
    private readonly loadPins: () => Promise<FieldDefinitions>,
    private readonly identity: GameIdentity,
  ) {}

  /** Runs `work` under the lock, once the files on disk have their snapshot. */
  #withCurrentSnapshot<Result>(work: (transaction: DirectoryTransaction) => Promise<Result>, signal?: AbortSignal) {
    const capture = new Capture({ signal });
    return this.transactions.locked(async (transaction) => {
      await capture.run(transaction);
      return work(transaction);
    }, signal);
  }

  async #getTarget(selector: SnapshotSelector, includesSettings = false): Promise<RestoreTarget> {
    const log = await this.history.store.readSnapshotLog();
    if ('id' in selector && !log.snapshots.some(({ id }) => id === selector.id)) {
      const pending = readPendingSnapshots(this.history.store.root).find(({ id }) => id === selector.id);
      if (pending) return { snapshot: pending, slots: pending.slots, includesSettings };
    }
    const index = findIndex(log, selector);
    return { snapshot: log.snapshots[index] as Snapshot, slots: log.getSlots(index), includesSettings };
  }

  #hasOtherComputer({ snapshots }: SnapshotLog): boolean {
    const { computer: ownComputer } = this.history.store;
    return snapshots.some(({ computer = ownComputer }) => computer.id !== ownComputer.id);
  }

  async #getOutline(filter: TimelineFilter) {
    const { store } = this.history;
    const [ownLog, marks] = [await store.readSnapshotLog(), await store.readSnapshotMarks()];
    const filterKey = [filter.slot, filter.query, filter.query && [...marks]];
    const key = JSON.stringify([filterKey, new Date().getTimezoneOffset(), getPendingFingerprint(store.root)]);
    if (this.#cached?.ownLog !== ownLog || this.#cached.key !== key) {
      const log = appendPendingSnapshots(ownLog, store.root);
      const hasOtherComputer = this.#hasOtherComputer(log);
      this.#cached = { ownLog, log, key, outline: createOutline(log, marks, filter), hasOtherComputer };
    }
    return { ...this.#cached, marks };
  }

  async #createFinder(): Promise<VersionFinder> {
    const { stamp } = this.history;
    if (!this.#cachedHeads || this.#cachedHeads.stamp !== stamp)
      this.#cachedHeads = { stamp, heads: this.history.heads() };
    return new VersionFinder(this.history, await this.#cachedHeads.heads);
  }

  async listRows(filter: TimelineFilter, start: number, count: number): Promise<TimelinePage> {
    const { ownLog, log, marks, outline, hasOtherComputer } = await this.#getOutline(filter);
    return {
      rowCount: outline.length,
      rows: createRows(log, marks, outline.slice(start, start + count), hasOtherComputer, ownLog.snapshots.length - 1),
    };
  }

  /** The first `count` rows, for which it reads only the newest snapshots. The number of all rows is unknown. */
  async listFirstRows(count: number): Promise<TimelineRow[]> {
    const { store } = this.history;
    // The last of these rows needs the start of its play session, and the snapshot before it.
    const ownLog = await store.readSnapshotLog(
      (snapshots) =>
        snapshots.length > count &&
        snapshots[count - 1]?.summary.clock.sitting !== snapshots.at(-1)?.summary.clock.sitting,
    );
    const marks = await store.readSnapshotMarks();
    const log = appendPendingSnapshots(ownLog, store.root);
    const outline = createOutline(log, marks, {}).slice(0, count);
    return createRows(log, marks, outline, this.#hasOtherComputer(log), ownLog.snapshots.length - 1);
  }

  /** Adds other histories' snapshots, as far as their versions are here. */
  mergeTimelines(timelines: readonly IncomingTimeline[], signal?: AbortSignal): Promise<void> {
    return this.transactions.locked((transaction) => mergeTimelines(transaction, timelines), signal);
  }

  async getLatestId(): Promise<string | undefined> {
    return (await this.history.store.readSnapshotLog()).snapshots.at(-1)?.id;
  }

  async findDayRow(filter: TimelineFilter, time: number): Promise<number> {
    return findDayRow((await this.#getOutline(filter)).outline, time);
  }

  /** Newest first, with the version numbers of this history. A removed slot has null, and so has an erased version. */
  async listSnapshots() {
    const { store } = this.history;
    const [log, marks] = [await store.readSnapshotLog(), await store.readSnapshotMarks()];
    const numbers = await new VersionFinder(this.history, await this.history.heads()).listVersionNumbers();
    const snapshots = log.snapshots.map((snapshot, index) => {
      const changes = Array.from(log.getChanges(index), ([slot, versionId]) => ({
        slot,
        version: (versionId && numbers.get(versionId)) || null,
      }));
      const { id, time, summary, computer } = snapshot;
      const otherComputerName = computer?.id === store.computer.id ? undefined : computer?.name;
      return { id, time, summary, otherComputerName, mark: marks.get(snapshot.id), changes };
    });
    return snapshots.reverse();
  }

  /** Reads the facts of some snapshots whose rows are outdated. Returns false if there were none. */
  async updateSummaries(signal?: AbortSignal): Promise<boolean> {
    const { store } = this.history;
    const [log, finder] = [await store.readSnapshotLog(), await this.#createFinder()];
    const updates = await readSummaryUpdates(log, finder, this.directory, await this.loadPins());
    if (updates.size > 0) await withLock(store.root, () => writeSummaryUpdates(store, updates), signal);
    return updates.size > 0;
  }

  /** As a row of the timeline has them, under today's pins and profiles. */
  async readVersionFacts(slot: SlotId, versionId: string): Promise<VersionFacts> {
    const version = await (await this.#createFinder()).find(slot, versionId);
    if (!version) return {};
    const pins = await this.loadPins();
    const storedFacts = getFactsKey(this.directory, pins) === DEFAULT_FACTS_KEY ? version.record.facts : undefined;
    return storedFacts ?? readVersionFacts(this.directory, version, pins);
  }

  /** The picture of the slot that the snapshot's summary describes. */
  async readPicture(id: string): Promise<Uint8Array | undefined> {
    const { snapshot, slots } = await this.#getTarget({ id });
    const { slot = '' } = snapshot.summary;
    const versionId = slots.get(slot);
    const version = versionId ? await unlessLost((await this.#createFinder()).find(slot, versionId)) : undefined;
    const readPicture = version && findPictureReader(this.directory, version);
    return readPicture && unlessLost(readPicture());
  }

  markSnapshot(id: string, mark: Mark): Promise<void> {
    return this.transactions.locked(async (transaction) => {
      findIndex(await this.history.store.readSnapshotLog(), { id });
      await markSnapshot(transaction, id, mark);
    });
  }

  /** Gives `mark` to the first snapshot that has this version, if there is one. */
  async markSnapshotOf(versionId: string, mark: Mark): Promise<void> {
    const log = await this.history.store.readSnapshotLog();
    const snapshot = log.snapshots[log.listIndexes(versionId)[0] ?? -1];
    if (snapshot) await this.history.store.markSnapshots(new Map([[snapshot.id, mark]]));
  }

  /**
   * Pins the current state, with `versions` in place of their slots' and without a slot whose version is 0. A damaged slot
   * counts with its last intact version. Returns the id of the snapshot, or undefined if the game has no save.
   */
  pinCurrent(defaultLabel: string, versions: readonly [SlotId, number | string][] = []): Promise<string | undefined> {
    const { history } = this;
    return this.#withCurrentSnapshot(async (transaction) => {
      const { heads, slots } = transaction;
      if (slots.length + versions.length === 0) return undefined;
      const intactVersions = slots.flatMap(({ id }): [SlotId, string | number][] => {
        const lastIntact = heads.get(id)?.record.damage?.lastIntact;
        return lastIntact === undefined ? [] : [[id, lastIntact]];
      });
      const versionIds = new Map<SlotId, string | null>();
      for (const [slot, version] of [...intactVersions, ...versions]) {
        const head = heads.get(slot) ?? (await history.trashed(slot));
        const stored =
          head && version !== 0 ? await unlessLost(history.load(head, version, !heads.has(slot))) : undefined;
        if (stored || version === 0) versionIds.set(slot, stored?.info.versionId ?? null);
      }
      const last = (await this.#getTarget({ time: Infinity })).snapshot;
      const id = versionIds.size > 0 ? await recordVariant(transaction, versionIds) : last.id;
      const label = (await history.store.readSnapshotMarks()).get(id)?.label || defaultLabel;
      await markSnapshot(transaction, id, { pinned: true, label });
      return id;
    });
  }

  /** Runs `work` like `#withCurrentSnapshot`. On a full disk it prunes to make room for restoring the target. */
  #prepareRestore<Result>(
    selector: SnapshotSelector,
    { includesSettings, retainsNewSlots, signal }: RestoreOptions,
    work: (transaction: DirectoryTransaction, plan: RestorePlan) => Promise<Result>,
  ): Promise<Result> {
    const capture = new Capture({ signal });
    const getTarget = async () => ({ ...(await this.#getTarget(selector, includesSettings)), retainsNewSlots });
    return this.transactions.locked((transaction) => {
      async function attempt(): Promise<Result> {
        await capture.run(transaction);
        return work(transaction, await planRestore(transaction, await getTarget()));
      }
      return restoreWithPruning(transaction, attempt, async () => getRestoreDemand(transaction, await getTarget()));
    }, signal);
  }

  previewRestore(selector: SnapshotSelector, options: RestoreOptions = {}): Promise<RestorePreview> {
    return this.#prepareRestore(selector, options, async (_, { preview }) => preview);
  }

  /** It may take a second, and so holds no lock. */
  async detectActivity(): Promise<GameActivity | undefined> {
    return detectActivity(await this.transactions.readOnly(), this.identity);
  }

  /** Puts the whole game back, as one write. `onBeforeWrite` is given the snapshot that undoes it, if any file changes. */
  restore(
    selector: SnapshotSelector,
    options: RestoreOptions & { onBeforeWrite?(undoSnapshot: string): Promise<void> } = {},
  ): Promise<RestoreResult> {
    return this.#prepareRestore(selector, options, async (transaction, plan) => {
      options.signal?.throwIfAborted();
      await recordSnapshots(transaction, { omitsMissingSlots: plan.preview.files.length > 0 });
      const { id: undoSnapshot, time: undoTime } = (await this.#getTarget({ time: Infinity })).snapshot;
      if (plan.preview.files.length > 0) await options.onBeforeWrite?.(undoSnapshot);
      return { ...(await applyRestore(transaction, plan)), undoSnapshot, undoTime };
    });
  }

  /** Writes a snapshot, or one of its slots, to a directory or a zip archive. */
  extractSnapshot(selector: SnapshotSelector, destination: string, { slot, ...job }: Job & { slot?: SlotId } = {}) {
    return this.#withCurrentSnapshot(async (transaction) => {
      const target = await this.#getTarget(selector, true);
      const { files, warnings } =
        slot === undefined
          ? await listSnapshotFiles(transaction, target)
          : { files: await listSlotFiles(transaction, target, slot), warnings: [] };
      return { files: await writePlainFiles(destination, transaction.folder.paths, files, job), warnings };
    }, job.signal);
  }

  /** Writes one version of a slot to a directory or a zip archive. */
  extractVersion(slot: SlotId, version: number, destination: string, job: Job = {}): Promise<string[]> {
    return this.transactions.locked(async (transaction) => {
      const head = await readSlotHead(transaction, slot);
      const located = { ...(await this.history.load(head, version)), head, isTrashed: false };
      return writePlainFiles(
        destination,
        transaction.folder.paths,
        await listVersionFiles(transaction, slot, located),
        job,
      );
    }, job.signal);
  }
}
