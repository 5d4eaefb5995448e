// Moves objects from the slots' packs into the store's archive. Nothing is removed until its new copy was read back.
import { hasCode } from '../../../shared/errors.ts';
import { toChunkId } from '../../../shared/saves/chunks/id-table.ts';
import { MAX_ARCHIVED_BYTES } from '../../../shared/saves/history/archivable.ts';
import type { Context, Slot } from '../../../shared/saves/read/slot.ts';
import { listAllSlots } from '../../../shared/saves/read/slot.ts';
import { Recent } from '../../../shared/saves/recent.ts';
import type { ArchiveRecord } from '../archive/archive-file.ts';
import { Archive, getObjectId, type PayloadCache } from '../archive/archive.ts';
import { openArchive } from '../archive/directory.ts';
import { ArchiveOutput } from './archive-output.ts';
import { Encoder } from './encoder.ts';
import { collectReferences, type Reference } from './references.ts';
import { getBatchBytes, sweepSlot, yieldTurn, type CompactionJob } from './slots.ts';
import { removeSupersededRecords } from './superseded-records.ts';

/** Removes from each slot the chunks and blobs of those `references` that the archive gives back exactly. */
async function releasePacks(context: Context, references: readonly Reference[], job: CompactionJob): Promise<void> {
  const archive = await openArchive(context.backend.place);
  if (!archive) return;
  const cache: PayloadCache = new Recent(MAX_ARCHIVED_BYTES + 1024 * 1024);
  const archived = new Set<string>();
  const heldBySlot = new Map<Slot, Reference[]>();
  for (const slot of await listAllSlots(context)) {
    const pieces = await slot.objects.pieces();
    const hasBlobs = (await slot.files.list('blobs')).length > 0;
    if (pieces.size === 0 && !hasBlobs) continue;
    const isHeld = ({ object }: Reference) => pieces.rowOf(toChunkId(object.digest)) >= 0 || (hasBlobs && object.blob);
    heldBySlot.set(slot, references.filter(isHeld));
  }
  const held = new Set([...heldBySlot.values()].flat());
  for (const { object } of references.filter((reference) => held.has(reference))) {
    await yieldTurn(context, job.signal);
    if (await archive.read(object, cache)) archived.add(object.digest);
  }
  for (const [slot, slotReferences] of heldBySlot) {
    if (slotReferences.length > 0) await sweepSlot(slot, job, { archived });
  }
}

export interface ArchiveOptions {
  /** Only encodes again the deltas whose bases are no longer in use. */
  skipsNewObjects?: boolean;
  /** Tries incompressible whole payloads as deltas again, which reads them all. */
  retriesDeltas?: boolean;
}

/** Returns false if unknown versions keep it from freeing unused records. */
export async function archiveObjects(context: Context, job: CompactionJob, options: ArchiveOptions = {}) {
  const { skipsNewObjects = false, retriesDeltas = job.isThorough && !skipsNewObjects } = options;
  const { signal, onProgress } = job;
  const archive = (await openArchive(context.backend.place)) ?? new Archive([]);
  const referenceSet = await collectReferences(await listAllSlots(context), signal);
  const families = referenceSet
    .listFamilies()
    .map((family) => family.filter(({ object }) => !skipsNewObjects || archive.has(object.digest)));
  const encoder = new Encoder(archive, retriesDeltas);
  const output = new ArchiveOutput(context);
  const chosenRecords: ArchiveRecord[] = [];
  const chosenIds = new Set<string>();
  let unreleased: Reference[] = [];
  let releasedBytes = 0;
  try {
    for await (const { reference, record } of encoder.encodeFamilies(families)) {
      if (record.file) chosenRecords.push(record);
      else await output.copyRecord(record);
      chosenIds.add(record.id);
      unreleased.push(reference);
      onProgress?.({ done: chosenIds.size, total: referenceSet.references.size });
      await yieldTurn(context, signal);
      if (output.writtenBytes - releasedBytes < getBatchBytes(context)) continue;
      await output.flush();
      await releasePacks(context, unreleased, job);
      unreleased = [];
      releasedBytes = output.writtenBytes;
    }
  } catch (error) {
    // The next run goes on from what this one has encoded.
    if (signal?.aborted) await output.flush();
    throw error;
  }
  await removeSupersededRecords(context, { archive, referenceSet, chosenRecords, chosenIds, output }, job);
  await output.flush();
  await releasePacks(context, unreleased, job);
  return referenceSet.isComplete;
}

/** Frees the archived bytes of pruned versions, as far as the free space allows. It starts with what needs none. */
export async function reclaimArchiveSpace(context: Context): Promise<void> {
  const archive = await openArchive(context.backend.place);
  if (!archive) return;
  const job = { isThorough: true };
  const referenceSet = await collectReferences(await listAllSlots(context));
  const objectIds = new Set(Array.from(referenceSet.references.keys(), toChunkId));
  if (archive.listRecords().every((record) => objectIds.has(getObjectId(record)))) return;
  const result = {
    archive,
    referenceSet,
    chosenRecords: [],
    chosenIds: new Set<string>(),
    output: new ArchiveOutput(context),
  };
  try {
    await removeSupersededRecords(context, result, job);
    await archiveObjects(context, job, { skipsNewObjects: true });
  } catch (error) {
    if (!hasCode(error, 'ENOSPC', 'EDQUOT')) throw error;
  }
}
