// The store's `budget` file: what pruning has done beyond a slot's own retention.
import type { Backend } from '../backend.ts';
import { fromUtf8, toUtf8 } from '../bytes.ts';

const MAX_PRUNED_SLOTS = 2000;
const MAX_GAP_COUNT = 2000;

export interface BudgetRecord {
  /** When a limit last removed versions that retention would have kept. */
  prunedTime?: number;
  /** The uids of the rotated saves that were pruned last, so that the backup does not take them for lost. */
  prunedSlotUids: string[];
  /** When each gap in a slot's version numbers was first seen. */
  gapTimes: Record<string, number>;
}

/** Nothing depends on the record, so a corrupt one reads as empty. */
export async function readBudgetRecord(backend: Backend): Promise<BudgetRecord> {
  const bytes = await backend.read('budget');
  try {
    const { squeezed, prunedSlots, gaps } = JSON.parse(bytes ? fromUtf8(bytes) : '{}') as Record<string, unknown>;
    const prunedSlotUids = Array.isArray(prunedSlots) ? prunedSlots.map(String) : [];
    const gapTimes = Object.fromEntries(Object.entries(gaps ?? {}).filter(([, time]) => typeof time === 'number'));
    return { prunedTime: Number(squeezed) || undefined, prunedSlotUids, gapTimes };
  } catch {
    return { prunedSlotUids: [], gapTimes: {} };
  }
}

export async function addToBudgetRecord(backend: Backend, addition: Partial<BudgetRecord>): Promise<void> {
  const record = await readBudgetRecord(backend);
  const prunedSlots = [...record.prunedSlotUids, ...(addition.prunedSlotUids ?? [])].slice(-MAX_PRUNED_SLOTS);
  const gaps = Object.fromEntries(Object.entries({ ...record.gapTimes, ...addition.gapTimes }).slice(-MAX_GAP_COUNT));
  const stored = { format: 1, squeezed: addition.prunedTime ?? record.prunedTime, prunedSlots, gaps };
  await backend.write('budget', toUtf8(JSON.stringify(stored)));
}
