// How compaction and repair work on slots that other threads and processes are saving to.
import { hasCode } from '../../../shared/errors.ts';
import type { Session } from '../../../shared/saves/backend.ts';
import { DEFAULT_RETENTION } from '../../../shared/saves/history/retention.ts';
import { compactAfterSave, type CompactionOptions } from '../../../shared/saves/history/compaction.ts';
import type { Context, Slot } from '../../../shared/saves/read/slot.ts';
import type { Job, Signal } from '../../../shared/saves/types.ts';
import { trySession } from '../../../shared/saves/write/session.ts';
import type { DiskSlot } from '../backend.ts';

/** A pack is rewritten if less than this share of it is still needed. */
const PACK_FILL = 0.95;

const MAX_BATCH_BYTES = 64 * 1024 * 1024;

export interface CompactionJob extends Job {
  /** The user has asked for it: it does all work however small the gain, and interrupts sessions under way. */
  isThorough: boolean;
}

export function getFreeBytes({ backend }: Context): number {
  return backend.getDiskSpace?.()?.freeBytes ?? Infinity;
}

/** How many bytes may be written before what they replace is removed. */
export function getBatchBytes(context: Context): number {
  return Math.min(MAX_BATCH_BYTES, getFreeBytes(context) / 4);
}

export const getDiskSlot = ({ files }: Slot) => files as DiskSlot;

export async function yieldTurn({ platform }: Context, signal?: Signal): Promise<void> {
  await platform.pause();
  signal?.throwIfAborted();
}

/** Skips a slot that is in use or gone. The next run makes up for that. */
async function runUnlessBusy(slot: Slot, job: CompactionJob, work: () => Promise<unknown>): Promise<void> {
  await yieldTurn(slot.context, job.signal);
  if (!job.isThorough && slot.files.busy?.()) return;
  await work().catch((error: unknown) => {
    if (!hasCode(error, 'slot-missing')) throw error;
  });
}

/** Runs `work` in a session that excludes all others, and that any later one interrupts. */
export function runExclusively(slot: Slot, job: CompactionJob, work: (session: Session) => Promise<void>) {
  return runUnlessBusy(slot, job, () => trySession(slot, 'tidy', work));
}

/** Frees the chunks and blobs that the slot does not need. Only with a `retention` does it prune versions. */
export function sweepSlot(slot: Slot, job: CompactionJob, tidying: Partial<CompactionOptions> = {}): Promise<void> {
  const retention = { ...DEFAULT_RETENTION, keepAll: true };
  return runUnlessBusy(slot, job, () =>
    compactAfterSave(slot, 0, { retention, fill: PACK_FILL, always: true, ...tidying }),
  );
}
