import { isWholeCard, WHOLE_CARD_WARNING } from '../../../shared/emulators.ts';
import { toProblem, type Problem } from '../../../shared/errors.ts';
import type { Finding } from '../../../shared/game-status.ts';
import { TEMPLATE, type SlotDetails, type SlotId } from '../../../shared/model.ts';
import type { Store } from '../../store/index.ts';
import { loadPins } from '../fields/pins.ts';
import type { Game, ImportOptions, Job, LiveFiles, ObjectChanges, SlotContent, Transfer } from '../game.ts';
import type { GameIdentity } from '../running.ts';
import { LinkedStorage } from './linked-storage.ts';
import type { SharedLimits } from './snapshot/shared-limits.ts';
import { readCurrent, readVersion, saveAsNew, saveEdit } from './editing.ts';
import { StagedCommits } from './staged-commits.ts';
import { getLastPlayedTime } from './snapshot/last-played.ts';
import { createMissingSourceError } from './snapshot/absent.ts';
import { Capture } from './snapshot/capture.ts';
import { exportSlots } from './snapshot/export.ts';
import { Findings, type Reported } from './snapshot/findings.ts';
import { History, slotMissing, unlessLost, type SlotHead } from './snapshot/history.ts';
import { assertReadable, readSlotHead, snapshotSlot } from './snapshot/snapshot.ts';
import { checkSlots, getErasureId, getStatistics, listSlotSummaries, listTrashEntries } from './snapshot/summaries.ts';
import { checkHealth, getIndexWarning, getWarning, listMissingSources, listUnreadable } from './snapshot/issues.ts';
import { addDismissals } from '../health/record.ts';
import { verifyHistory } from './snapshot/verify.ts';
import { retryOnFileChange, type SaveDirectory } from './scan/save-directory.ts';
import { usesSteamCloud } from './scan/steam-cloud.ts';
import { isListed, layoutNamed, listSlotPaths, type Survey } from './grouping/survey.ts';
import { importStates, type StateImportOptions } from './timeline/import-states.ts';
import type { PastState } from './timeline/past-states.ts';
import { Timeline } from './timeline/timeline.ts';
import type { DirectoryTransaction } from './transaction.ts';
import { Transactions } from './transactions.ts';
import { importFile } from './write/import.ts';
import { addSlot, findTemplate, undeleteSlot } from './write/new-slots.ts';
import { writeSlot, removeSlot } from './write/put.ts';
import { applyVersion, relistSlot, restore, restoreFiles, type Applying } from './write/restore.ts';
import { asNewFiles, stateAs } from './write/slot-state.ts';

/** Another engine's saves, edited in place, with their versions in a store. */
export class LinkedGame implements Game, LiveFiles {
  readonly kind = 'linked';
  readonly storage: LinkedStorage;
  readonly files: LiveFiles = this;
  readonly timeline: Timeline;
  readonly #history: History;
  readonly #store: Store;
  readonly #folder: SaveDirectory;
  readonly #transactions: Transactions;
  /** Pictures are asked for slot by slot, right after a listing. */
  #lastListed?: Survey;

  constructor(folder: SaveDirectory, store: Store, sharedLimits?: SharedLimits, identity: GameIdentity = {}) {
    this.#folder = folder;
    this.#store = store;
    this.#history = new History(store, sharedLimits);
    this.#transactions = new Transactions(this.#history, folder);
    this.storage = new LinkedStorage(this.#history, this.#transactions, folder);
    this.timeline = new Timeline(
      this.#history,
      this.#transactions,
      folder,
      () => loadPins(this).catch(() => ({})),
      identity,
    );
  }

  get profiles() {
    return this.#folder.options.profiles;
  }

  usesSteamCloud(): boolean {
    return this.#folder.sources.some(({ root }) => root && usesSteamCloud(root));
  }

  async listSlots() {
    const transaction = await this.#transactions.readOnly();
    this.#lastListed = transaction.survey;
    // Unreadable pins are reported by the overview, and must not hide the slots.
    return listSlotSummaries(transaction, await loadPins(this).catch(() => undefined));
  }

  async thumbnail(slot: SlotId) {
    const earlier = this.#lastListed;
    return retryOnFileChange(async () => {
      const files = [...(earlier?.slots.get(slot)?.files.values() ?? [])];
      const current = earlier && files.length > 0 && files.every((file) => earlier.folder.isCurrent(file));
      const { slots, folder } = (this.#lastListed = current ? earlier : (await this.#transactions.readOnly()).survey);
      const live = slots.get(slot);
      if (!live) throw slotMissing(slot);
      return live.layout.thumbnail?.(folder, live)?.();
    });
  }

  createSlot(name: string) {
    return this.#transactions.locked(async (transaction) => {
      const { live, state, head } = await findTemplate(transaction);
      const original = { layout: live.layout, from: TEMPLATE, state: asNewFiles(state), record: head.record };
      return addSlot(transaction, original, { reason: 'create', details: { name } });
    });
  }

  duplicate(slot: SlotId, { name, version }: { name?: string; version?: number }) {
    return this.#transactions.locked(async (transaction) => {
      if (version === undefined) assertReadable(await snapshotSlot(transaction, transaction.live(slot)));
      const head = await readSlotHead(transaction, slot);
      const { record, state } = await this.#history.load(head, version);
      const { note, tags } = head.stored;
      const original = {
        layout: layoutNamed(record.layout),
        from: record.id,
        like: slot,
        state: asNewFiles(state),
        record,
      };
      return addSlot(transaction, original, { reason: 'duplicate', details: { name, note, tags } });
    });
  }

  saveAsNew(from: SlotId, base: SlotContent, changes: ObjectChanges, name: string) {
    return this.#transactions.locked((transaction) => saveAsNew(transaction, from, base, changes, name));
  }

  setDetails(slot: SlotId, details: Partial<SlotDetails>) {
    return this.#transactions.onSlots([slot], async (transaction) => {
      await this.#store.commit((await readSlotHead(transaction, slot)).stored.id, { reason: 'details', details });
    });
  }

  async read(slot: SlotId, version?: number, job?: Job): Promise<SlotContent> {
    if (version === 0 && !isListed(slot)) return { version, objects: new Map() };
    const read = (transaction: DirectoryTransaction) =>
      version === undefined ? readCurrent(transaction, slot, job) : readVersion(transaction, slot, version, job);
    return this.#transactions.onSlots([slot], read, job?.signal);
  }

  write(slot: SlotId, base: SlotContent, changes: ObjectChanges) {
    return this.#transactions.onSlots([slot], (transaction) => saveEdit(transaction, slot, base, changes));
  }

  history(slot: SlotId) {
    return this.#transactions.onSlots([slot], async (transaction) => {
      if (!isListed(slot) && !transaction.survey.slots.has(slot) && !transaction.heads.has(slot)) return [];
      return this.#history.versions(await readSlotHead(transaction, slot));
    });
  }

  pin(slot: SlotId, version: number, mark: { pinned: boolean; label: string }) {
    return this.#transactions.onSlots([slot], async (transaction) => {
      const { stored } = await readSlotHead(transaction, slot);
      await this.#store.pin(stored.id, version, mark);
      const info = await unlessLost(this.#store.describe(stored.id, { version }));
      if (info) await this.timeline.markSnapshotOf(info.versionId, mark);
    });
  }

  dismissMeeting(slot: SlotId) {
    return this.#transactions.onSlots([slot], async (transaction) =>
      this.#store.dismissMeeting((await readSlotHead(transaction, slot)).stored.id),
    );
  }

  restore(slot: SlotId, version: number) {
    return this.#transactions.locked((transaction) => restore(transaction, slot, version));
  }

  /** Puts back the files of a version from before a regrouping: those of the slot `into`, or else all of them. */
  restoreFiles(former: SlotId, version: number, into?: SlotId) {
    return this.#transactions.locked((transaction) => restoreFiles(transaction, former, version, into));
  }

  /** Lists a slot in the game's index again. */
  relist(slot: SlotId) {
    return this.#transactions.locked((transaction) => relistSlot(transaction, slot));
  }

  async hasTemplate() {
    return (await this.#transactions.readOnly()).survey.slots.has(TEMPLATE);
  }

  reset(id: SlotId) {
    return this.#transactions.locked(async (transaction) => {
      const taken = await snapshotSlot(transaction, transaction.live(id));
      const { layout } = taken.live;
      const { state } = await findTemplate(transaction, layout);
      const own = await stateAs(asNewFiles(state), layout, TEMPLATE, id, this.#folder.options);
      return (await writeSlot(transaction, { layout, id, taken }, own, { reason: 'reset' })).stored.version;
    });
  }

  deleteSlot(slot: SlotId) {
    const about = ({ survey, heads }: DirectoryTransaction) => [
      ...listSlotPaths(survey.slots.get(slot)),
      ...(heads.get(slot)?.record.paths ?? []),
    ];
    return this.#transactions.batch(about, async (transaction) => {
      if (!isListed(slot)) throw slotMissing(slot);
      const absence = transaction.absence(slot);
      if (absence?.reason !== 'missing')
        return removeSlot(transaction, await snapshotSlot(transaction, transaction.live(slot)));
      transaction.heads.delete(slot);
      return this.#store.deleteSlot(absence.head.stored.id);
    });
  }

  async listTrash() {
    return listTrashEntries(await this.#transactions.readOnly());
  }

  undelete(entry: string) {
    const about = ({ heads }: DirectoryTransaction) =>
      [...heads.values()].find(({ stored }) => stored.id === entry)?.record.paths ?? [];
    return this.#transactions.batch(about, (transaction) => undeleteSlot(transaction, entry));
  }

  emptyTrash(entries: string[]) {
    return this.#transactions.locked(async (transaction) => {
      const erased = entries.filter(isListed);
      for (const { head, reason } of transaction.absences()) {
        if (!entries.includes(head.stored.id) || (reason !== 'deleted' && reason !== 'left-out')) continue;
        if (isListed(head.id)) erased.push(await this.#store.deleteSlot(head.stored.id, { byGame: true }));
        else await this.dismiss([getErasureId(head)]);
      }
      await this.#store.emptyTrash([...new Set(erased)]);
    });
  }

  exportTo(file: string, slots?: SlotId[], options: Transfer = {}) {
    return this.#transactions.locked((transaction) => exportSlots(transaction, file, slots, options), options.signal);
  }

  importFrom(file: string, options: ImportOptions = {}) {
    return importFile(this.#transactions, file, options);
  }

  /** Adds what another program copied earlier to the history. `states` are oldest first. */
  importStates(states: readonly PastState[], options?: StateImportOptions) {
    return importStates(this.#transactions, states, options);
  }

  async snapshot(job: Job = {}) {
    const capture = new Capture(job);
    await this.#transactions.locked((transaction) => capture.run(transaction), job.signal);
    return [...capture.changed];
  }

  capture(job: Job = {}, reported?: Reported): Promise<Finding[]> {
    const capture = new Capture(job);
    let findings: Findings | undefined;
    return this.#transactions.locked(async (transaction) => {
      findings ??= new Findings(transaction, reported);
      await capture.run(transaction);
      return findings.since(transaction, capture);
    }, job.signal);
  }

  async checkHealth() {
    return checkHealth(await this.#transactions.readOnly());
  }

  async missing({ unreadable = false } = {}): Promise<Problem[]> {
    const glance = { bounds: { names: 100 * this.#folder.sources.length, bytes: Infinity } };
    if (!unreadable && (await this.#folder.relisted(glance)).listing.missing.size === 0) return [];
    const transaction = await this.#transactions.readOnly();
    return [
      ...listMissingSources(transaction).map((source) => toProblem(createMissingSourceError(source))),
      ...(unreadable ? listUnreadable(transaction, await checkSlots(transaction)).values() : []),
    ];
  }

  async caution(slot?: SlotId) {
    const transaction = await this.#transactions.readOnly();
    if (slot !== undefined && isWholeCard(transaction.folder.split(slot).source)) return WHOLE_CARD_WARNING;
    if (slot !== undefined && transaction.survey.slots.has(slot)) return undefined;
    return getIndexWarning(transaction) ?? getWarning(transaction)?.text;
  }

  dismiss(ids: string[]) {
    return this.#history.updateHealth((record) => ({ dismissed: addDismissals(record, ids) }));
  }

  async getStatistics() {
    const transaction = await this.#transactions.readOnly();
    const { statistics, histories } = await getStatistics(transaction);
    // A file that is being written, or a damaged history, must not fail the health check.
    const lastPlayed = await getLastPlayedTime(transaction).catch(() => undefined);
    return { statistics: { ...statistics, lastPlayed }, histories };
  }

  /** Runs `work` on the history while no other thread or program changes the game. `heads` are by the slots' ids. */
  exclusively<Result>(
    work: (store: Store, heads: ReadonlyMap<SlotId, SlotHead>) => Promise<Result>,
    signal?: AbortSignal,
  ) {
    return this.#transactions.locked(({ heads }) => work(this.#store, heads), signal);
  }

  /** Puts a version that the store's slot `key` has received from elsewhere on the disk. Returns the slot's head. */
  applyVersion(key: SlotId, version: number | string, applying: Applying) {
    return this.#transactions.locked((transaction) => applyVersion(transaction, key, version, applying));
  }

  async verify(job?: Job) {
    return verifyHistory(await this.#transactions.readOnly(), job);
  }

  /** For the game's controller, which copies each save before its snapshot. */
  createStagedCommits(reported: Reported) {
    return new StagedCommits(this.#transactions, reported);
  }

  async getLastPlayedTime() {
    return getLastPlayedTime(await this.#transactions.readOnly());
  }

  async close() {
    await this.storage.close();
  }
}
