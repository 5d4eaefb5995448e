// Versions whose manifests cannot be read. Nobody knows which objects they need, so none may be freed.
import { ARCHIVE_FORMAT } from '../marker.ts';
import type { Slot } from '../read/slot.ts';
import { addToBudgetRecord, readBudgetRecord } from './budget-record.ts';
import { lostVersions } from './removed.ts';
import { ORPHAN_GRACE } from './sweep.ts';

/**
 * Compaction replaces the files of manifests, and a sync tool may deliver the removal long before the replacement. So a
 * gap in the version numbers counts for `ORPHAN_GRACE` after it was first seen.
 */
export async function hasUnknownVersions(slot: Slot): Promise<boolean> {
  const { backend, marker } = slot.context;
  if (slot.files.hasUnreadableVersions?.()) return true;
  if (marker.format < ARCHIVE_FORMAT) return false;
  const gaps = await lostVersions(slot, (await slot.files.top())?.number ?? 0);
  if (gaps.length === 0) return false;
  const gapKey = [slot.id, ...gaps].join(' ');
  const firstSeenTime = (await readBudgetRecord(backend)).gapTimes[gapKey];
  if (firstSeenTime === undefined) await addToBudgetRecord(backend, { gapTimes: { [gapKey]: Date.now() } });
  return firstSeenTime === undefined || Date.now() - firstSeenTime < ORPHAN_GRACE;
}
