// Gives the copy of a history, whose paths were translated, the snapshots of the original.
import type { SlotId } from '../../../shared/model.ts';
import type { NewSnapshot } from '../../../shared/saves/history/snapshot-log.ts';
import { joinSourcePath } from '../../../shared/sources.ts';
import type { Store } from '../../store/index.ts';
import type { Translation } from './translate-version.ts';

/** By the id of an original version. */
export type CopiedVersions = Map<string, [slot: SlotId, versionId: string]>;

/** A snapshot is omitted if one of its versions was not copied, or if two of its slots have become one. */
export async function copySnapshots(
  source: Store,
  target: Store,
  copiedVersions: CopiedVersions,
  { mapPath, survey }: Pick<Translation, 'mapPath' | 'survey'>,
): Promise<void> {
  const log = await source.readSnapshotLog();
  const translateSource = (name: string) => survey.folder.split(mapPath(joinSourcePath({ name }, 'file'))).source.name;
  function* listSnapshots(): Generator<NewSnapshot> {
    for (const [index, { summary, ...snapshot }] of log.snapshots.entries()) {
      const originalSlots = log.getSlots(index);
      const copies = Array.from(originalSlots.values(), (versionId) => copiedVersions.get(versionId));
      const slots = new Map(copies.filter((copy) => copy !== undefined));
      if (slots.size < originalSlots.size) continue;
      const [slot = summary.slot] = copiedVersions.get(originalSlots.get(summary.slot ?? '') ?? '') ?? [];
      const sources = [...new Set(summary.sources.map(translateSource))];
      yield { ...snapshot, slots, summary: { ...summary, slot, sources } };
    }
  }
  if (listSnapshots().next().done) return;
  await target.markSnapshots(await source.readSnapshotMarks());
  await target.appendSnapshots(listSnapshots());
}
