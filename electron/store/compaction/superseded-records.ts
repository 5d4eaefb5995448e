// Rewrites the archive files that hold records which no version needs any more.
import { toChunkId } from '../../../shared/saves/chunks/id-table.ts';
import { ORPHAN_GRACE } from '../../../shared/saves/history/sweep.ts';
import type { Context, Slot } from '../../../shared/saves/read/slot.ts';
import { listAllSlots } from '../../../shared/saves/read/slot.ts';
import type { ArchiveFile, ArchiveRecord } from '../archive/archive-file.ts';
import { Archive, auditArchiveFile, getObjectId, isDamagedRecord } from '../archive/archive.ts';
import { getArchivePath, getParityPath, openArchive } from '../archive/directory.ts';
import { acquireRemovalLease } from '../archive/removal-lease.ts';
import { discardPath, statPath } from '../../filesystem/disk.ts';
import type { ArchiveOutput } from './archive-output.ts';
import { collectReferences, type ReferenceSet } from './references.ts';
import { getBatchBytes, getDiskSlot, type CompactionJob } from './slots.ts';

/** A smaller file is merged with the next one that is written. */
const SMALL_FILE_BYTES = 256 * 1024;

export interface EncodingResult {
  /** As it was before the encoding. */
  archive: Archive;
  referenceSet: ReferenceSet;
  /** The records of `archive` that were chosen again. */
  chosenRecords: readonly ArchiveRecord[];
  /** The payloads that have a chosen record, in `archive` or in `output`. */
  chosenIds: ReadonlySet<string>;
  output: ArchiveOutput;
}

/** A tool that syncs the store's directory may deliver another computer's file ahead of its manifests. */
function isRecentImport({ backend, platform }: Context, { name, computer }: ArchiveFile): boolean {
  const arrived = statPath(getArchivePath(backend.place, name))?.ctimeMs ?? 0;
  return computer !== platform.computer.id && Date.now() - arrived < ORPHAN_GRACE;
}

/** The chosen records, and for objects without one, such as damaged ones, all that a repair might build on. */
function selectRetainedRecords(context: Context, result: EncodingResult): Set<ArchiveRecord> {
  const { archive, referenceSet, chosenRecords, chosenIds } = result;
  const objectIds = new Set(Array.from(referenceSet.references.keys(), toChunkId));
  const importedFiles = new Set(archive.files.filter((file) => isRecentImport(context, file)));
  const unchosen = archive.files.flatMap(({ records }) => records).filter(({ id }) => !chosenIds.has(id));
  const unchosenById = new Map<string | undefined, ArchiveRecord[]>();
  for (const record of unchosen) unchosenById.set(record.id, [...(unchosenById.get(record.id) ?? []), record]);
  const retained = new Set(
    unchosen.filter((record) => {
      return (
        !referenceSet.isComplete || objectIds.has(getObjectId(record)) || importedFiles.has(record.file as ArchiveFile)
      );
    }),
  );
  // The iteration also visits the records that it adds.
  for (const { base } of retained) for (const record of unchosenById.get(base) ?? []) retained.add(record);
  return new Set([...chosenRecords, ...retained]);
}

const describeSlots = (slots: readonly Slot[]) => slots.map(({ files }) => files.place()).join();

/** Removes `files` if every object in use is still readable without them. Gives way to any session. */
async function removeFiles(
  context: Context,
  files: readonly ArchiveFile[],
  job: CompactionJob,
  { archive, referenceSet }: EncodingResult,
) {
  const root = context.backend.place;
  const lease = await acquireRemovalLease(root);
  try {
    const slots = await listAllSlots(context);
    if (!job.isThorough && slots.some((slot) => slot.files.busy?.())) return;
    for (const slot of slots) await getDiskSlot(slot).interruptSessions();
    const { references, isComplete } = await collectReferences(slots, job.signal);
    // A slot that was moved during the scan may have been missed.
    if (describeSlots(await listAllSlots(context)) !== describeSlots(slots) || (referenceSet.isComplete && !isComplete))
      return;

    const before = (await openArchive(root)) ?? new Archive([]);
    const names = new Set(files.map(({ name }) => name));
    const remaining = before.files.filter(({ name }) => !names.has(name));
    const knownNames = new Set(archive.files.map(({ name }) => name));
    const removedIds = new Set(files.flatMap(({ records }) => records.map(({ id }) => id)));
    // The files that take their place are read back from the disk.
    for (const file of remaining) {
      if (!knownNames.has(file.name) || file.records.some(({ id }) => removedIds.has(id))) await auditArchiveFile(file);
    }
    const after = new Archive(remaining);
    if ([...references.keys()].some((digest) => before.has(digest) && !after.has(digest))) return;
    for (const name of names) {
      if (!(await lease.removeFile(getArchivePath(root, name)))) return;
      await discardPath(getParityPath(root, name));
    }
  } finally {
    await lease.release();
  }
}

export async function removeSupersededRecords(
  context: Context,
  result: EncodingResult,
  job: CompactionJob,
): Promise<void> {
  const { archive, output } = result;
  const retained = selectRetainedRecords(context, result);
  const hasGarbage = ({ records }: ArchiveFile) => records.some((record) => !retained.has(record));
  const isWriting = output.recordCount > 0 || archive.files.some(hasGarbage);
  const isDue = (file: ArchiveFile) => hasGarbage(file) || (isWriting && file.size < SMALL_FILE_BYTES);
  let batch: ArchiveFile[] = [];

  async function removeBatch(): Promise<void> {
    if (batch.length === 0) return;
    await output.flush();
    await removeFiles(context, batch, job, result);
    batch = [];
  }

  const dueFiles = archive.files.filter((file) => file.isReadable && isDue(file));
  const isUnused = ({ records }: ArchiveFile) => !records.some((record) => retained.has(record));
  // These need no free space, and may make some for the others.
  batch = dueFiles.filter(isUnused);
  if (output.recordCount === 0) await removeBatch();
  for (const file of dueFiles.filter((one) => !isUnused(one))) {
    job.signal?.throwIfAborted();
    const records = file.records.filter((record) => retained.has(record));
    await auditArchiveFile(file);
    // A damaged record that is still needed stays where it is, with its parity.
    if (records.some(isDamagedRecord)) continue;
    for (const record of records) await output.copyRecord(record);
    batch.push(file);
    if (batch.reduce((sum, { size }) => sum + size, 0) >= getBatchBytes(context)) await removeBatch();
  }
  await removeBatch();
}
