// Repairs a store from its parity, and then from copies of objects that lie elsewhere.
import { hasCode } from '../../../shared/errors.ts';
import { PackWriter } from '../../../shared/saves/chunks/pack-writer.ts';
import { unlessDamaged } from '../../../shared/saves/errors.ts';
import { lostVersions } from '../../../shared/saves/history/removed.ts';
import type { Placed } from '../../../shared/saves/manifest.ts';
import { eachOnce, isReadable, listAllSlots, type Context, type Slot } from '../../../shared/saves/read/slot.ts';
import type { ByteStream, Digested, Job, MaintenanceJob } from '../../../shared/saves/types.ts';
import { inSession } from '../../../shared/saves/write/session.ts';
import { discardPath } from '../../filesystem/disk.ts';
import { isDamagedRecord } from '../archive/archive.ts';
import { getArchivePath, getParityPath, openArchive } from '../archive/directory.ts';
import { archiveObjects } from '../compaction/archive-objects.ts';
import { getDiskSlot, runExclusively, sweepSlot, yieldTurn, type CompactionJob } from '../compaction/slots.ts';
import { forgetVersionPacks, readVersionPacks } from '../read/version-packs.ts';
import { protectFiles, scrubFiles } from './scrub.ts';

export interface RepairOptions extends MaintenanceJob {
  /** Looks for the bytes of a damaged object outside the store, such as in the game's files. */
  findObject?(object: Digested): Promise<(() => ByteStream) | undefined>;
}

/** Reads all of the slot's packs and blobs. */
async function listDamagedObjects(slot: Slot, job: Job): Promise<Placed[]> {
  slot.lookAgain();
  const pieces = await slot.objects.refresh(true);
  for (const pack of pieces.packs.values()) {
    await yieldTurn(slot.context, job.signal);
    await pieces.audit(pack);
  }
  const damaged = new Map<string, Placed>();
  const seenPages = new Set<string>();
  const distrust = eachOnce();
  for (const { manifest } of (await slot.versions()).filter(isReadable)) {
    const checkParts = async () => {
      for await (const part of slot.objects.parts(manifest, seenPages)) {
        if (!(await slot.objects.holds(part, distrust))) damaged.set(part.digest, part);
      }
    };
    await checkParts().catch(unlessDamaged);
  }
  return [...damaged.values()];
}

/** Returns false if the stream has other bytes, as when the game has just saved. */
async function storeObject(slot: Slot, { digest }: Placed, openStream: () => ByteStream): Promise<boolean> {
  return inSession(slot, 'write', async (session) => {
    const writer = new PackWriter(slot.keyring, session, await slot.objects.pieces());
    const stored = await writer.keep(openStream()).catch((error: unknown) => {
      if (!hasCode(error, 'file-changed')) throw error;
    });
    if (stored?.digest !== digest) return false;
    await writer.finish();
    await session.flush();
    return true;
  });
}

/** Returns how many objects it has stored again. */
async function repairSlot(slot: Slot, job: CompactionJob, findObject: RepairOptions['findObject']): Promise<number> {
  let repairCount = 0;
  for (const object of await listDamagedObjects(slot, job)) {
    const openStream = await findObject?.(object);
    if (!openStream || !(await storeObject(slot, object, openStream))) continue;
    repairCount++;
    // A damaged blob would hide the new copy.
    const { blob } = object;
    if (blob) await runExclusively(slot, job, (session) => session.remove('blobs', blob));
  }
  const { packs } = await slot.objects.pieces();
  if (repairCount > 0 || [...packs.values()].some(({ flawed }) => flawed)) await sweepSlot(slot, job);
  return repairCount;
}

/** Nobody knows what an unreadable file held, so it goes only once nothing is missing. */
async function removeUnreadableFiles(context: Context, job: CompactionJob): Promise<void> {
  const root = context.backend.place;
  const unreadableArchives = (await openArchive(root))?.files.filter(({ isReadable: hasIndex }) => !hasIndex) ?? [];
  let isStoreIntact = true;
  for (const slot of await listAllSlots(context)) {
    const unreadablePacks = readVersionPacks(getDiskSlot(slot)).filter(({ manifests }) => !manifests);
    if (unreadableArchives.length === 0 && unreadablePacks.length === 0) continue;
    let isSlotIntact = (await lostVersions(slot, (await slot.top()).number)).length === 0;
    for (const version of await slot.versions()) isSlotIntact &&= await slot.isIntact(version, () => false);
    isStoreIntact &&= isSlotIntact;
    for (const { name } of isSlotIntact ? unreadablePacks : []) {
      await runExclusively(slot, job, (session) => session.remove('versions', name));
    }
  }
  for (const { name } of isStoreIntact ? unreadableArchives : []) {
    await discardPath(getArchivePath(root, name));
    await discardPath(getParityPath(root, name));
  }
}

export async function repairStore(
  context: Context,
  { findObject, isIdle, ...options }: RepairOptions,
): Promise<number> {
  const job = { ...options, isThorough: !isIdle };
  const root = context.backend.place;
  const isMarkerLost = context.marker.format === 0;
  if (isMarkerLost) await context.marker.beforeWrite();
  forgetVersionPacks(root);
  const fileCount = await scrubFiles(context, job);
  const archive = await openArchive(root, { distrust: true });
  let objectCount = 0;
  for (const slot of await listAllSlots(context)) {
    objectCount += await repairSlot(slot, job, findObject).catch((error: unknown) => {
      if (hasCode(error, 'slot-missing')) return 0;
      throw error;
    });
  }
  // An object that returns to the archive makes the deltas against it readable again, and replaces its damaged record.
  if (archive && (objectCount > 0 || archive.files.some(({ records }) => records.some(isDamagedRecord)))) {
    await archiveObjects(context, job);
  }
  await removeUnreadableFiles(context, job);
  if (objectCount > 0) await protectFiles(context, job);
  if (fileCount + objectCount > 0) context.backend.announce?.();
  return Number(isMarkerLost) + fileCount + objectCount;
}
