// Compares files with their parity: adds what is missing, reports damage, and repairs either side from the other.
import { toProblem } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/text.ts';
import type { VerifyReport } from '../../../shared/model.ts';
import { badChecksum } from '../../../shared/saves/errors.ts';
import { RANDOM_NAME } from '../../../shared/saves/manifest.ts';
import type { Context, Slot } from '../../../shared/saves/read/slot.ts';
import { listAllSlots } from '../../../shared/saves/read/slot.ts';
import type { Job } from '../../../shared/saves/types.ts';
import { discardPath, listDirectory, statPath } from '../../filesystem/disk.ts';
import { getArchivePath, getParityDirectory, getParityPath, openArchive } from '../archive/directory.ts';
import { getDiskSlot, runExclusively, yieldTurn, type CompactionJob } from '../compaction/slots.ts';
import { decodeParity, encodeParity, matchesParity, recoverBytes } from '../parity/parity.ts';
import { readSectors } from '../parity/recovery.ts';
import { forgetVersionPacks } from '../read/version-packs.ts';
import { listArchiveFiles, listSlotFiles, type ProtectedFile } from './protected-files.ts';

/** `bytes` is the file's intact content. */
type Inspection =
  | { state: 'protected' | 'absent' | 'unrecoverable' }
  | { state: 'unprotected' | 'parity-damaged' | 'recoverable'; bytes: Uint8Array };

async function inspectFile({ path, parityPath, isIntact }: ProtectedFile<never>): Promise<Inspection> {
  const bytes = readSectors(path);
  if (!bytes) return { state: 'absent' };
  const parityFile = readSectors(parityPath);
  const parity = parityFile && decodeParity(parityFile);
  if (parity && matchesParity(bytes, parity)) return { state: 'protected' };
  // An earlier release changes files without their parity, so a mismatch alone is no damage.
  if (await isIntact(bytes)) return { state: parityFile && !parity ? 'parity-damaged' : 'unprotected', bytes };
  const recovered = parity && recoverBytes(bytes, parity);
  return recovered && (await isIntact(recovered))
    ? { state: 'recoverable', bytes: recovered }
    : { state: 'unrecoverable' };
}

/** Returns whether it has repaired damage. */
async function fixFile<Writer>(file: ProtectedFile<Writer>, writer: Writer): Promise<boolean> {
  const inspection = await inspectFile(file);
  if (!('bytes' in inspection)) return false;
  if (inspection.state === 'recoverable') await file.write(inspection.bytes, writer);
  await file.writeParity(encodeParity(inspection.bytes), writer);
  return inspection.state !== 'unprotected';
}

type FileFilter = (file: ProtectedFile<never>) => Promise<boolean>;

/** Files are selected outside the session, so that reading them interrupts no save. */
async function fixSlotFiles(slot: Slot, job: CompactionJob, isDue: FileFilter): Promise<number> {
  const files = await listSlotFiles(slot);
  const duePaths = new Set<string>();
  for (const file of files) if (await isDue(file)) duePaths.add(file.parityPath);
  const listOrphans = (current: readonly ProtectedFile<never>[]) => {
    const parityPaths = new Set(current.map(({ parityPath }) => parityPath));
    return getDiskSlot(slot)
      .list('parity')
      .filter(({ name }) => !parityPaths.has(slot.files.place('parity', name)));
  };
  if (duePaths.size === 0 && listOrphans(files).length === 0) return 0;
  let repairCount = 0;
  await runExclusively(slot, job, async (session) => {
    const current = await listSlotFiles(slot);
    for (const file of current.filter(({ parityPath }) => duePaths.has(parityPath))) {
      await yieldTurn(slot.context, job.signal);
      if (await fixFile(file, session)) repairCount++;
    }
    await session.flush();
    for (const { name } of listOrphans(current)) await session.remove('parity', name);
  });
  return repairCount;
}

async function fixFiles(context: Context, job: CompactionJob, isDue: FileFilter): Promise<number> {
  const root = context.backend.place;
  let repairCount = 0;
  for (const file of listArchiveFiles(root)) {
    if ((await isDue(file)) && (await fixFile(file, undefined))) repairCount++;
  }
  for (const name of listDirectory(getParityDirectory(root))) {
    if (RANDOM_NAME.test(name) && !statPath(getArchivePath(root, name))) await discardPath(getParityPath(root, name));
  }
  for (const slot of await listAllSlots(context)) repairCount += await fixSlotFiles(slot, job, isDue);
  return repairCount;
}

/** Adds parity to the files that have none, and reads no others. */
export async function protectFiles(context: Context, job: CompactionJob): Promise<void> {
  await fixFiles(context, job, async ({ parityPath }) => !statPath(parityPath));
}

/** Reads every file. Returns how many it has repaired. */
export function scrubFiles(context: Context, job: CompactionJob): Promise<number> {
  return fixFiles(context, job, async (file) => {
    await yieldTurn(context, job.signal);
    return 'bytes' in (await inspectFile(file));
  });
}

function describeDamage(file: ProtectedFile<never>, { state }: Inspection) {
  if (state === 'unrecoverable' && !file.isVerifiedBySlot) return toProblem(badChecksum(file.path));
  if (state !== 'recoverable' && state !== 'parity-damaged') return undefined;
  const path = state === 'recoverable' ? file.path : file.parityPath;
  return { code: 'damaged', text: msg('{path} is damaged. Nothing is lost: a repair restores it.', { path }) };
}

/** The damage that reading the versions would not show. It also audits the archive, for the checks that follow. */
export async function findFileErrors(context: Context, { signal }: Job): Promise<VerifyReport['problems']> {
  const problems: VerifyReport['problems'] = [];
  async function checkFiles(files: readonly ProtectedFile<never>[], slot?: string): Promise<void> {
    for (const file of files) {
      if (file.isVerifiedBySlot && !statPath(file.parityPath)) continue;
      await yieldTurn(context, signal);
      const problem = describeDamage(file, await inspectFile(file));
      if (problem) problems.push({ ...problem, slot });
    }
  }
  await checkFiles(listArchiveFiles(context.backend.place));
  for (const slot of await listAllSlots(context)) {
    // `verify` itself reports a slot that cannot be listed.
    const files = await listSlotFiles(slot).catch(() => []);
    await checkFiles(files, slot.id);
  }
  forgetVersionPacks(context.backend.place);
  await openArchive(context.backend.place, { distrust: true });
  return problems;
}
