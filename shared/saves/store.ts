import { hasCode } from '../errors.ts';
import type { Retention, SlotId } from '../model.ts';
import type { Backend } from './backend.ts';
import { notWritten } from './errors.ts';
import type { ExportedSlot } from './exports/read.ts';
import type { RepairOptions, RepairResult, SalvageOptions } from './exports/salvage.ts';
import type { ReceiveOptions } from './exports/receive.ts';
import { readBudgetRecord } from './history/budget-record.ts';
import { fitBudget, enforceBudget, type BudgetOptions, type BudgetResult } from './history/budget.ts';
import { selectHead, resolveDivergence } from './history/divergence.ts';
import { checkRetention } from './history/retention.ts';
import { appendSnapshots, rewriteSnapshots, writeSnapshotMarks } from './history/snapshot-log.ts';
import type { LogRewrite, NewSnapshot, SnapshotMark } from './history/snapshot-log.ts';
import { hasAbandoned } from './history/sweep.ts';
import { FILL, isCorrupt, packBlobs, retentionInForce, compactSlot } from './history/compaction.ts';
import { listEntries } from './manifest.ts';
import { Marker, type StoreOptions } from './marker.ts';
import type { Platform } from './platform.ts';
import { enqueueWork, timeOfCall } from './queue.ts';
import { HeldIds } from './read/held-ids.ts';
import { isNumber, type Context } from './read/slot.ts';
import { summariseSlot, toSummary } from './read/summary.ts';
import { toVersionChange, StoreReader, type Content } from './store-reader.ts';
import { CONFIG, type ByteSource, type VersionChange, type Digested, type Job, type Mark } from './types.ts';
import type { Plan, StoredSlot, VersionInfo } from './types.ts';
import { commitChange, setMark } from './write/commit.ts';
import { objectsFrom } from './write/copied-objects.ts';
import { createSlot } from './write/create.ts';
import * as trash from './write/trash.ts';

export type { Content, StoreOptions };

type Source = { slot: SlotId; version?: number | string };
type Check = (current: VersionInfo, content: Content) => void;

// A page's bundler puts these into chunks of their own, which most sessions never fetch.
const loadReceive = () => import('./exports/receive.ts');
const loadSalvage = () => import('./exports/salvage.ts');
const loadPassword = () => import('./write/password.ts');

/** How many new slots wait for the disk together. */
const AT_ONCE = 16;

export async function openContext(backend: Backend, platform: Platform, options: StoreOptions): Promise<Context> {
  const marker = await Marker.open(backend, platform, options);
  const held = options.holdIds ? new HeldIds(backend) : undefined;
  const compress = options.compress ?? false;
  const context = { backend: held?.backend ?? backend, platform, marker, compress, settle: resolveDivergence, held };
  // The store can be read meanwhile, so a read-only or full disk is no reason to refuse it.
  if (marker.keyring.former) {
    await enqueueWork(backend.place, async () => (await loadPassword()).finishRekeying(context)).catch(() => {});
  }
  return context;
}

export async function openStore(backend: Backend, platform: Platform, options: StoreOptions = {}): Promise<Store> {
  return new Store(await openContext(backend, platform, options));
}

/**
 * Slots, their versions and the trash, as bytes. Writes land in the order of their calls.
 * `SETTINGS`, `TEMPLATE` and `CONFIG` stand for slots that always exist.
 */
export class Store extends StoreReader {
  /** With `create`, it is a write that needs no slot to be there, and makes a game's deleted store again. */
  async #write<Result>(work: (time: number) => Promise<Result>, create = false): Promise<Result> {
    this.assertOpen();
    const [time, { marker, backend }] = [timeOfCall(), this.context];
    const run = () => marker.beforeWrite({ create }).then(() => work(time).finally(() => backend.announce?.()));
    try {
      return await enqueueWork(this.place, run);
    } catch (error) {
      throw notWritten(error);
    }
  }

  /** Within one slot, objects are only read to check them. */
  #copy(from: Source, to?: SlotId): Promise<Content> {
    const slot = this.slot(from.slot);
    return slot.reading(from.version, async (manifest) => {
      const info = await slot.objects.expand(manifest);
      const stream = (object: Digested) => this.stream(from.slot, object, { version: info.version });
      if (to !== from.slot || !this.context.compress)
        return { ...toVersionChange(info), ...(await objectsFrom(this.context, info, stream)) };
      await slot.objects.readThrough(listEntries(info));
      const thumbnail = info.thumbnail && (await slot.objects.bytes(info.thumbnail));
      return {
        ...toVersionChange(info),
        thumbnail,
        objects: new Map(info.objects.map((entry) => [entry.name, entry])),
      };
    });
  }

  async #create(change: VersionChange | Plan, time: number): Promise<StoredSlot> {
    const { id, result } = await createSlot(this.context, (draft) => commitChange(draft, change, time));
    this.context.held?.hold(id, result.manifest.uid);
    return toSummary(id, result.manifest);
  }

  /** With `from`, the slot starts as a copy of that slot's version, with its data version, and `change` adds to it. */
  createSlot(change: VersionChange | Plan, from?: Source, check?: (copy: Content) => void): Promise<StoredSlot> {
    return this.#write(async (time) => {
      if (!from || typeof change === 'function') return this.#create(change, time);
      const copy = await this.#copy(from);
      check?.(copy);
      const first = { ...copy, ...change, details: { ...copy.details, ...change.details } };
      return this.#create({ ...first, dataVersion: copy.objects.size ? copy.dataVersion : first.dataVersion }, time);
    }, true);
  }

  /** Faster than one by one, since they wait for the disk together. Their ids are in no particular order. */
  createSlots(changes: readonly (VersionChange | Plan)[]): Promise<StoredSlot[]> {
    return this.#write(async (time) => {
      const [slots, waiting] = [[] as StoredSlot[], [...changes.entries()].values()];
      const work = async () => {
        for (const [index, change] of waiting) slots[index] = await this.#create(change, time);
      };
      const results = await Promise.allSettled(Array.from({ length: AT_ONCE }, work));
      for (const result of results) if (result.status === 'rejected') throw result.reason;
      return slots;
    }, true);
  }

  /** Adds a version, and returns its number once it is on disk. */
  commit(slot: SlotId, change: VersionChange | Plan): Promise<number> {
    return this.#write((time) => this.#commitChange(slot, change, time), !isNumber(slot));
  }

  async #commitChange(id: SlotId, change: VersionChange | Plan, time: number): Promise<number> {
    const slot = this.slot(id);
    const committed = await commitChange(slot, change, time).catch(async (error: unknown) => {
      if (await hasAbandoned(slot)) await this.upkeep.afterFailure(slot);
      throw error;
    });
    await this.upkeep.afterSave(slot, committed);
    return committed.manifest.version;
  }

  /**
   * Gives a slot the content of another slot's version, or of its own, as a new version. It keeps its details.
   * `check` may refuse, given the slot's current version and the content.
   */
  overwrite(id: SlotId, from: Source, change: VersionChange, check?: Check): Promise<number> {
    return this.#write(async (time) => {
      const [slot, content] = [this.slot(id), await this.#copy(from, id)];
      check?.(await slot.lastKnown(await slot.head()), content);
      return this.#commitChange(id, { ...content, details: undefined, ...change }, time);
    });
  }

  restore(slot: SlotId, version: number, check?: Check): Promise<number> {
    return this.overwrite(slot, { slot, version }, { reason: 'restore', restoredFrom: version }, check);
  }

  pin(slot: SlotId, version: number | string, { pinned, label }: Mark): Promise<void> {
    return this.#write(async () => setMark(this.slot(slot), version, { pinned, label }));
  }

  /** Adds snapshots of a linked game, oldest first. Their versions must exist. */
  appendSnapshots(snapshots: Iterable<NewSnapshot>): Promise<void> {
    return this.#write(() => appendSnapshots(this.context, snapshots));
  }

  rewriteSnapshots(rewrite: LogRewrite): Promise<void> {
    return this.#write(() => rewriteSnapshots(this.context, rewrite));
  }

  /** `marks` are by snapshot id. */
  markSnapshots(marks: ReadonlyMap<string, SnapshotMark>): Promise<void> {
    return this.#write(() => writeSnapshotMarks(this.context, marks));
  }

  /** Makes a descendant of the current version current, with no new id. Returns its new number. */
  adopt(slot: SlotId, versionId: string, { base }: Pick<VersionChange, 'base'> = {}): Promise<number> {
    return this.#write(() => selectHead(this.slot(slot), versionId, base));
  }

  /** Ends the notice that two histories met. The current version gets a new number. */
  async dismissMeeting(slot: SlotId): Promise<void> {
    await this.#write(() => selectHead(this.slot(slot), undefined));
  }

  /** Moves a slot to the trash, and returns its entry there. */
  deleteSlot(slot: SlotId, { byGame }: { byGame?: boolean } = {}): Promise<string> {
    return this.#write((deleted) => trash.deleteSlot(this.context, slot, { deleted, byGame }));
  }

  undelete(entry: string): Promise<SlotId> {
    return this.#write(() => trash.undeleteSlot(this.context, entry));
  }

  /** By default all of it. */
  emptyTrash(entries?: string[]): Promise<void> {
    return this.#write(() => trash.emptyTrash(this.context, entries));
  }

  /** Each slot follows it as it is saved to, or at `prune`. */
  async setRetention(retention: Retention): Promise<void> {
    await this.commit(CONFIG, { reason: 'details', meta: { retention: checkRetention(retention) } });
    this.upkeep.retentionChanged();
  }

  /** Thins and compresses a slot's history now. Saves do so by themselves, every few versions. */
  prune(id: SlotId): Promise<void> {
    return this.#write(async () => {
      const slot = this.slot(id);
      try {
        const tidying = { retention: await retentionInForce(this.context), fill: FILL, always: true };
        await compactSlot(slot, tidying);
        if (await packBlobs(slot, { current: await isCorrupt(slot) })) await compactSlot(slot, tidying);
        await enforceBudget(slot, tidying.retention);
      } catch (error) {
        if (!hasCode(error, 'damaged', 'version-missing', 'slot-missing')) throw error;
      }
    });
  }

  /** Thins all history to the budget now. `milestones` lets what stays for good go too, and needs the user's word. */
  fitBudget(options: BudgetOptions = {}): Promise<BudgetResult> {
    return this.#write(async () => fitBudget(this.context, await retentionInForce(this.context), options));
  }

  /** The uids of the slots that `fitBudget` has erased as rotated saves. */
  async listPrunedSlotUids(): Promise<string[]> {
    return (await readBudgetRecord(this.context.backend)).prunedSlotUids;
  }

  /** Sets or changes the password, or removes it if none is given. History, trash and pins stay. */
  setPassword(password: string | undefined, job?: Job): Promise<void> {
    return this.#write(async () => (await loadPassword()).setPassword(this.context, password, job), true);
  }

  /** A new slot with its times, and with its history if the export holds that. */
  importSlot(exported: ExportedSlot, { keepId = false } = {}): Promise<StoredSlot> {
    return this.#write(async (time) => {
      const { importSlot } = await loadReceive();
      return (await summariseSlot(this.slot(await importSlot(this.context, exported, keepId, time)))) as StoredSlot;
    }, true);
  }

  /** Adds a bundle's versions without making one current or, without a slot, makes a new slot of them. */
  receive(slot: SlotId | undefined, source: ByteSource, options: ReceiveOptions = {}) {
    return this.#write(async () => (await loadReceive()).receiveBundle(this.context, slot, source, options), true);
  }

  /** Like `receive`, for bundles that are corrupt or incomplete: adds each selected version whose bytes all exist. */
  salvage(slot: SlotId | undefined, bundles: ByteSource[], options: SalvageOptions) {
    return this.#write(async () => (await loadSalvage()).salvageExport(this.context, slot, bundles, options), true);
  }

  /** Verifies a slot, and restores its damaged versions from bundles. */
  async repairFromBundles(id: SlotId, options: RepairOptions): Promise<RepairResult> {
    const { findSlotErrors, repairFromBundles } = await loadSalvage();
    const slot = this.slot(id, options.trashed);
    // A write would upgrade the marker of an intact store of format 1.
    if ((await findSlotErrors(slot, options)).length === 0) return { repairedCount: 0, problems: [] };
    return this.#write(() => repairFromBundles(slot, options));
  }
}
