// Some games give each autosave a new name and delete the oldest. Every such save is a slot with one version, which
// a slot's own retention never removes. Here a series of them is judged as the versions of one slot would be.
import type { Retention, SlotId } from '../../model.ts';
import type { Manifest } from '../manifest.ts';
import { getSlotHandle, type Context, type Slot } from '../read/slot.ts';
import { addToBudgetRecord } from './budget-record.ts';
import { isExpired, judgeSequence, type Verdict } from './retention.ts';
import { removeSnapshotsOf } from './snapshot-log.ts';
import { judgeSnapshots } from './snapshot-retention.ts';

/** Slots that are successive saves, in any order. Only those that the game has deleted may be pruned. */
export type SaveSeries = readonly { id: SlotId; isDeleted: boolean }[];

export interface RotatedSave {
  slot: Slot;
  manifest: Manifest;
  verdict: Verdict;
}

async function judgeSeries(context: Context, series: SaveSeries, retention: Retention): Promise<RotatedSave[]> {
  const saves: { slot: Slot; manifest: Manifest; isPrunable: boolean }[] = [];
  for (const { id, isDeleted } of series) {
    const slot = getSlotHandle(context, id);
    const { manifest, file, top } = await slot.head();
    // A second version is a second save, an edit or a note. A flawed save cannot stand in for its neighbours.
    if (!manifest || top !== 1 || manifest.flaw) continue;
    saves.push({ slot, manifest, isPrunable: isDeleted && !(await slot.mark(file)).pinned });
  }
  saves.sort((a, b) => a.manifest.time - b.manifest.time);
  const verdicts = judgeSequence(
    saves.map(({ manifest }) => manifest),
    retention,
  );
  const inheritVerdict = await judgeSnapshots(context, retention);
  return saves.slice(0, -1).flatMap(({ slot, manifest, isPrunable }, index) => {
    const verdict = isPrunable && inheritVerdict(manifest.versionId, verdicts[index] as Verdict);
    return verdict ? { slot, manifest, verdict } : [];
  });
}

/** If this is interrupted, a slot stays as it was or lies in the trash. */
export async function eraseRotatedSaves(context: Context, saves: readonly RotatedSave[]): Promise<void> {
  if (saves.length === 0) return;
  const { backend } = context;
  await removeSnapshotsOf(
    context,
    saves.map(({ manifest }) => manifest.versionId),
  );
  await addToBudgetRecord(backend, { prunedSlotUids: saves.flatMap(({ manifest }) => manifest.uid ?? []) });
  for (const { slot } of saves) await backend.erase(await backend.move(slot.id, 'saveData'));
}

/** Erases the saves that `retention` does not keep, and returns the others that a limit may still remove. */
export async function pruneRotatedSaves(
  context: Context,
  seriesList: readonly SaveSeries[],
  retention: Retention,
): Promise<RotatedSave[]> {
  const saves: RotatedSave[] = [];
  for (const series of seriesList) saves.push(...(await judgeSeries(context, series, retention)));
  await eraseRotatedSaves(
    context,
    saves.filter(({ verdict }) => isExpired(verdict)),
  );
  return saves.filter(({ verdict }) => !isExpired(verdict));
}
