// Recognizes games that give each autosave a new name and delete the oldest.
import type { SlotId } from '../../../../shared/model.ts';
import { shrankSharply } from '../../../../shared/saves/history/retention.ts';
import type { SaveSeries } from '../../../../shared/saves/history/rotation.ts';
import { getVersionKey, type HealthRecord } from '../../health/record.ts';
import { isListed } from '../grouping/survey.ts';
import type { DirectoryTransaction } from '../transaction.ts';
import type { History, SlotHead } from './history.ts';

/** Milliseconds between a new autosave and the deletion of the one that it replaces. */
const ROTATION_WINDOW_MS = 60_000;

/** The slot's id without the counter, date, hash or location that varies: `Autosave3_Cave.sav` gives `Autosave#.sav`. */
function getSeriesName({ id }: SlotHead): string {
  return id.replace(/[\da-f]{8,}|\d+/gi, '#').replace(/#[^/]*?(\.[a-z][\w#]*)?$/i, '#$1');
}

/** Slots that were saved once, grouped by series. */
function groupBySeries(heads: ReadonlyMap<SlotId, SlotHead>): SlotHead[][] {
  const groups = new Map<string, SlotHead[]>();
  for (const head of heads.values()) {
    if (head.stored.version !== 1) continue;
    const group = groups.get(getSeriesName(head)) ?? [];
    groups.set(getSeriesName(head), group);
    group.push(head);
  }
  return [...groups.values()];
}

/**
 * The heads among `newlyDeleted` that went in rotation: each is older than all that remain of its series, a slot of
 * about its size has just joined that series, and no more went than remain. Any other deletion may be a loss. Also
 * returns the record's next `additions`.
 */
export function selectRotatedHeads(
  transaction: DirectoryTransaction,
  newlyDeleted: readonly SlotHead[],
  { additions }: HealthRecord,
): { rotated: Set<SlotHead>; additions: HealthRecord['additions'] } {
  const now = Date.now();
  const times = new Map(Object.entries(additions?.times ?? {}).filter(([, time]) => now - time < ROTATION_WINDOW_MS));
  let maxSlotKey = additions?.maxSlotKey ?? -1;
  for (const { id, stored } of transaction.heads.values()) {
    const slotKey = isListed(id) ? Number(stored.id) : -1;
    if (additions && slotKey > additions.maxSlotKey) times.set(stored.id, now);
    maxSlotKey = Math.max(maxSlotKey, slotKey);
  }

  const rotated = new Set<SlotHead>();
  for (const group of newlyDeleted.length > 0 ? groupBySeries(transaction.heads) : []) {
    const deleted = group.filter((head) => newlyDeleted.includes(head));
    const remaining = group.filter(({ id }) => transaction.survey.slots.has(id));
    if (deleted.length > remaining.length) continue;
    for (const head of deleted.sort((a, b) => a.record.updated - b.record.updated)) {
      const successor = remaining.find(
        ({ stored }) => times.has(stored.id) && !shrankSharply(head.stored.size, stored.size),
      );
      if (!successor || remaining.some(({ record }) => record.updated < head.record.updated)) continue;
      times.delete(successor.stored.id);
      rotated.add(head);
    }
  }
  return { rotated, additions: { maxSlotKey, times: Object.fromEntries(times) } };
}

/** A deletion counts once a capture has stored it, because that capture pins the slot unless it went in rotation. */
export async function listRotatedSeries(history: History): Promise<SaveSeries[]> {
  const { deletions } = history.readHealth();
  if (Object.keys(deletions).length === 0) return [];
  return groupBySeries(await history.heads())
    .map((group) => group.map(({ stored }) => ({ id: stored.id, isDeleted: getVersionKey(stored) in deletions })))
    .filter((series) => series.length > 1 && series.some(({ isDeleted }) => isDeleted));
}
