import { join } from 'node:path';
import { hasCode } from '../../../shared/errors.ts';
import type { CompactionResult } from '../../../shared/model.ts';
import { isArchivable } from '../../../shared/saves/history/archivable.ts';
import { canRewriteFiles } from '../../../shared/saves/history/rewrite-space.ts';
import { packBlobs, retentionInForce } from '../../../shared/saves/history/compaction.ts';
import { listAllSlots, listSlotHandles, type Context } from '../../../shared/saves/read/slot.ts';
import { listDirectory, statPath } from '../../filesystem/disk.ts';
import { openArchive } from '../archive/directory.ts';
import { protectFiles } from '../repair/scrub.ts';
import { archiveObjects, reclaimArchiveSpace } from './archive-objects.ts';
import { packManifests } from './pack-manifests.ts';
import { getFreeBytes, sweepSlot, type CompactionJob } from './slots.ts';

/** Compaction writes before it frees, so it does not start by itself where that could keep a game from saving. */
const MIN_IDLE_FREE_BYTES = 128 * 1024 * 1024;

/** Files may come and go meanwhile. */
function measurePath(path: string): number {
  const stats = statPath(path);
  if (!stats?.isDirectory()) return stats?.size ?? 0;
  return listDirectory(path).reduce((sum, name) => sum + measurePath(join(path, name)), 0);
}

async function pruneSlots(context: Context, job: CompactionJob): Promise<void> {
  const retention = await retentionInForce(context);
  for (const slot of await listSlotHandles(context, 'saveData')) {
    if ((await slot.files.versions()).length < 2) continue;
    await packBlobs(slot, job);
    await sweepSlot(slot, job, { retention });
  }
}

async function countVersions(context: Context): Promise<number> {
  let versionCount = 0;
  for (const slot of await listAllSlots(context)) versionCount += (await slot.files.versions()).length;
  return versionCount;
}

async function archiveHistory(context: Context, job: CompactionJob): Promise<void> {
  await archiveObjects(context, job);
  for (const slot of await listAllSlots(context)) await packManifests(slot, job);
}

/** Stores versions as deltas before a limit removes any. Returns whether pruning can free archived bytes. */
export async function compactBeforePruning(context: Context): Promise<boolean> {
  if (!isArchivable(context)) return true;
  try {
    const job = { isThorough: true };
    const isComplete = await archiveObjects(context, job, { retriesDeltas: false });
    for (const slot of await listAllSlots(context)) await packManifests(slot, job);
    return isComplete && canRewriteFiles(context, (await openArchive(context.backend.place))?.files ?? []);
  } catch (error) {
    if (hasCode(error, 'ENOSPC', 'EDQUOT')) return false;
    throw error;
  }
}

export async function compactStore(
  context: Context,
  job: CompactionJob,
  fitBudget: () => Promise<unknown>,
): Promise<CompactionResult> {
  const root = context.backend.place;
  const bytesBefore = measurePath(root);
  await context.marker.beforeWrite();
  if (!job.isThorough && getFreeBytes(context) < MIN_IDLE_FREE_BYTES) {
    await fitBudget();
    await reclaimArchiveSpace(context);
    return { bytesBefore, bytesAfter: measurePath(root) };
  }
  const initialCount = await countVersions(context);
  await pruneSlots(context, job);
  if (isArchivable(context)) await archiveHistory(context, job);
  // The budget comes after the deltas, which may leave no need to prune.
  const versionCount = await countVersions(context);
  if (versionCount < initialCount) context.backend.announce?.();
  await fitBudget();
  if (isArchivable(context) && (await countVersions(context)) < versionCount) await archiveHistory(context, job);
  await protectFiles(context, job);
  return { bytesBefore, bytesAfter: measurePath(root) };
}
