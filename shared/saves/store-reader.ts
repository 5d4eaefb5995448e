import { hasCode, SlotkeeperError } from '../errors.ts';
import { msg } from '../messages/text.ts';
import type { Computer, DiskUse, Retention, SlotId, VerifyReport } from '../model.ts';
import type { BundleOptions, ExportOptions } from './exports/write.ts';
import { readAncestry } from './history/ancestry.ts';
import {
  readSnapshotLog,
  readSnapshotMarks,
  type Snapshot,
  type SnapshotLog,
  type SnapshotMark,
} from './history/snapshot-log.ts';
import { readRetention, retentionInForce } from './history/compaction.ts';
import { Maintenance } from './history/maintenance.ts';
import { type Manifest } from './manifest.ts';
import type { Platform } from './platform.ts';
import { waitForQueue } from './queue.ts';
import { diskUse } from './read/disk-use.ts';
import { forgetListings, listSlots } from './read/listing.ts';
import { forgetObjects } from './read/objects.ts';
import { isNumber, isReadable, getSlotHandle, listSlotHandles, type Context, type Slot } from './read/slot.ts';
import { readHistory, summariseSlot, type StoredVersion } from './read/summary.ts';
import { type VersionChange, type Digested, type Job, type LoadedObjects } from './types.ts';
import type { NewObject, ReadOptions, StoredSlot, StoredTrashEntry, VersionInfo } from './types.ts';
import * as trash from './write/trash.ts';

/** All of a version, as the change that makes a copy of it. */
export type Content<Objects = Map<string, NewObject>> = VersionChange & { objects: Objects };

export function toVersionChange({
  name,
  note,
  tags,
  playTime,
  dataVersion,
  facts,
  meta,
  flaw,
}: Manifest): VersionChange {
  return {
    reason: 'duplicate',
    replace: true,
    details: { name, note, tags },
    playTime,
    dataVersion,
    facts,
    meta,
    flaw,
  };
}

/** The half of a `Store` that reads. A read sees the writes that were called before it. */
export class StoreReader {
  protected readonly context: Context;
  protected readonly upkeep: Maintenance;
  #closed = false;

  constructor(context: Context) {
    this.context = context;
    this.upkeep = new Maintenance(context);
  }

  get place(): string {
    return this.context.backend.place;
  }

  get platform(): Platform {
    return this.context.platform;
  }

  get computer(): Computer {
    return this.platform.computer;
  }

  get keyring(): Context['marker']['keyring'] {
    return this.context.marker.keyring;
  }

  get encrypted(): boolean {
    return this.keyring.lock !== undefined;
  }

  protected assertOpen(): void {
    if (!this.#closed) return;
    throw new SlotkeeperError('closed', msg('{place} was closed.', { place: this.place }));
  }

  async #waitForQueue(): Promise<Context> {
    this.assertOpen();
    await waitForQueue(this.place);
    return this.context;
  }

  /** Also follows a store that was remade or given another password. */
  async #fresh(): Promise<Context> {
    await (await this.#waitForQueue()).marker.refresh();
    return this.context;
  }

  protected slot(id: SlotId, trashed?: boolean): Slot {
    return getSlotHandle(this.context, id, trashed ? 'trash' : 'saveData');
  }

  /** Differs once the store at this place was deleted and made anew, and is empty while it is gone or does not open. */
  async identity(): Promise<string> {
    try {
      return (await this.#fresh()).marker.id;
    } catch (error) {
      if (hasCode(error, 'no-store', 'store-replaced')) return '';
      throw error;
    }
  }

  /** By ascending id. */
  async listSlots(): Promise<StoredSlot[]> {
    return listSlots(await this.#fresh());
  }

  async getSlot(slot: SlotId): Promise<StoredSlot | undefined> {
    return isNumber(slot) ? this.head(slot) : void (await this.#waitForQueue());
  }

  /** Like `getSlot`, also for the trash and for the slots that always exist. */
  async head(slot: SlotId, { trashed }: { trashed?: boolean } = {}): Promise<StoredSlot | undefined> {
    await this.#fresh();
    return summariseSlot(this.slot(slot, trashed));
  }

  async #reading<Result>(
    id: SlotId,
    options: ReadOptions,
    work: (slot: Slot, info: Manifest) => Result | Promise<Result>,
  ) {
    const { marker } = await this.#waitForQueue();
    const attempt = () => {
      const slot = this.slot(id, options.trashed);
      return slot.reading(options.version, async (manifest) => {
        const info = await slot.objects.expand(manifest);
        return work(slot, info.uid ? info : { ...info, uid: await slot.uidOf(info) });
      });
    };
    const { keyring } = marker;
    return attempt().catch(async (error: unknown) => {
      if (hasCode(error, 'damaged', 'password-required', 'wrong-password', 'slot-missing')) await this.#fresh();
      if (marker.keyring === keyring) throw error;
      return attempt();
    });
  }

  /** A version's objects by name, size and digest, without reading them. */
  describe(slot: SlotId, options: ReadOptions = {}): Promise<VersionInfo> {
    return this.#reading(slot, options, (_, info) => info);
  }

  read(id: SlotId, options: ReadOptions = {}): Promise<{ info: VersionInfo; objects: LoadedObjects }> {
    return this.#reading(id, options, async (slot, info) => {
      const entries = info.objects.filter(({ name }) => options.pick?.(name, info) ?? true);
      if (!options.trashed && info.objects.some(({ blob }) => blob)) this.upkeep.remember(id);
      return { info, objects: await slot.objects.load(entries, options) };
    });
  }

  /** An object of any size, as `describe` gave it. Damage throws, at the latest in place of its last part. */
  async *stream(id: SlotId, object: Digested, options: ReadOptions = {}): AsyncGenerator<Uint8Array> {
    // It does not wait for the queue, so that it can feed a write.
    const slot = this.slot(id, options.trashed);
    try {
      for await (const part of slot.objects.stream(object)) yield (options.signal?.throwIfAborted(), part);
    } catch (error) {
      const head = await slot.head();
      throw await slot.explain(options.version === undefined ? head : await slot.find(options.version, head), error);
    }
  }

  thumbnail(id: SlotId, options: ReadOptions = {}): Promise<Uint8Array | undefined> {
    return this.#reading(id, options, (slot, { thumbnail }) => thumbnail && slot.objects.bytes(thumbnail));
  }

  /** Loads all of a version. */
  content(id: SlotId, options: ReadOptions = {}): Promise<Content<LoadedObjects>> {
    return this.#reading(id, options, async ({ objects }, info) => ({
      ...toVersionChange(info),
      objects: await objects.load(info.objects, options),
      thumbnail: info.thumbnail && (await objects.bytes(info.thumbnail)),
    }));
  }

  /** The current version, and then the others, newest first. With `meta`, each has that too. */
  async history(slot: SlotId, options: { trashed?: boolean; meta?: boolean } = {}): Promise<StoredVersion[]> {
    await this.#fresh();
    return readHistory(this.slot(slot, options.trashed), options);
  }

  /** `tips` are the versions from which no other descends. */
  async ancestry(id: SlotId, { trashed }: { trashed?: boolean } = {}) {
    await this.#waitForQueue();
    const slot = this.slot(id, trashed);
    const manifests = (await slot.withHead(await slot.head())).filter(isReadable).map(({ manifest }) => manifest);
    const ancestry = await readAncestry(slot, manifests);
    const tips = ancestry.tips(manifests.map(({ versionId }) => versionId));
    return { tips, isAncestor: (earlier: string, later: string) => ancestry.isAncestor(earlier, later) };
  }

  /** Newest first. */
  async listTrash(): Promise<StoredTrashEntry[]> {
    return trash.listTrash(await this.#fresh());
  }

  async readSnapshotLog(isEnough?: (snapshots: readonly Snapshot[]) => boolean): Promise<SnapshotLog> {
    return readSnapshotLog(await this.#waitForQueue(), isEnough);
  }

  /** By snapshot id. */
  async readSnapshotMarks(): Promise<Map<string, SnapshotMark>> {
    return readSnapshotMarks(await this.#waitForQueue());
  }

  async getRetention(): Promise<Retention> {
    return readRetention(await this.#waitForQueue());
  }

  /** These slots or, without a list, everything. `openExport` reads it. */
  async *exportStream(ids?: SlotId[], options: ExportOptions = {}): AsyncGenerator<Uint8Array> {
    const { exportSlots } = await import('./exports/write.ts');
    const context = await this.#fresh();
    const slots = ids?.map((id) => this.slot(id)) ?? (await listSlotHandles(context, 'saveData'));
    const deletedSlots = options.deleted?.slots.map(({ id, trashed }) => this.slot(id, trashed)) ?? [];
    yield* exportSlots(context.marker.keyring, slots, deletedSlots, options);
  }

  /** Versions of one slot, for `receive` in another store. */
  async *bundle(slot: SlotId, options: BundleOptions): AsyncGenerator<Uint8Array> {
    const { writeBundle } = await import('./exports/write.ts');
    await this.#fresh();
    yield* writeBundle(this.slot(slot, options.trashed), options);
  }

  async verify(job?: Job): Promise<VerifyReport> {
    const context = await this.#fresh();
    const { verifyStore } = await import('./read/verify.ts');
    return verifyStore(context, job);
  }

  /** The slots in `rotatedIds` count as history. */
  async diskUse(rotatedIds?: ReadonlySet<SlotId>): Promise<DiskUse> {
    const context = await this.#fresh();
    return diskUse(context, await retentionInForce(context), rotatedIds);
  }

  /** Waits for the writes that were called. */
  async close(): Promise<void> {
    this.#closed = true;
    await waitForQueue(this.place);
    await this.upkeep.stop();
    forgetObjects(this.place);
    forgetListings(this.place);
    this.context.backend.close?.();
  }
}
