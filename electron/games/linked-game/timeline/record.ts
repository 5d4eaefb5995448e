// Appends the current state of a game to its timeline. Versions that no snapshot has named yet (from an earlier
// release, another computer, an edit while nothing watched, or a killed process) first get snapshots by their times.
import { randomBytes } from 'node:crypto';
import type { Reason, SlotId } from '../../../../shared/model.ts';
import {
  diffSlots,
  type NewSnapshot,
  type Snapshot,
  type SnapshotMark,
} from '../../../../shared/saves/history/snapshot-log.ts';
import { isListed } from '../grouping/survey.ts';
import type { DirectoryTransaction } from '../transaction.ts';
import { listEvents, listFormerSlotEvents, type SlotEvent } from './events.ts';
import { advanceClock } from './merge.ts';

/** Versions of different slots that are at most this far apart count as one save. */
const SAME_SAVE_MS = 2000;

export interface RecordOptions {
  /** The slots that this transaction has changed. They share one snapshot. */
  observedIds?: ReadonlySet<SlotId>;
  /** Overrides the reason of the last snapshot. */
  reason?: Reason;
  /** Some slot could not be compared with its files. */
  isEstimated?: boolean;
  /** By default a slot in a missing directory stays as it was, since its disk may only be unplugged. */
  omitsMissingSlots?: boolean;
}

async function listCurrentSlots(
  transaction: DirectoryTransaction,
  previousSlots: ReadonlyMap<SlotId, string> | undefined,
  { omitsMissingSlots }: RecordOptions,
): Promise<Map<SlotId, string>> {
  const { heads, history } = transaction;
  const absences = new Map(transaction.absences().map(({ head, reason }) => [head.id, reason]));
  const slots = new Map<SlotId, string>();
  for (const [id, head] of heads) {
    const reason = absences.get(id);
    const isHidden = reason === 'unreadable' || reason === 'locked' || (reason === 'missing' && !omitsMissingSlots);
    if (reason && (!isHidden || previousSlots?.has(id) === false)) continue;
    // A narrowed transaction does not see what other processes have added to the remaining slots.
    const mayBeStale = !transaction.isWhole && head.stored.versionId !== previousSlots?.get(id);
    const current = mayBeStale ? await history.head(head.stored.id) : head;
    if (current) heads.set(id, { ...current, id });
    if (current?.stored.versionId) slots.set(id, current.stored.versionId);
  }
  return slots;
}

/** Oldest first. The observed events, and all between them, form one group. */
function groupEvents(events: readonly SlotEvent[]): SlotEvent[][] {
  const sorted = events.toSorted((a, b) => a.time - b.time);
  const firstObserved = sorted.findIndex(({ isObserved }) => isObserved);
  const lastObserved = sorted.findLastIndex(({ isObserved }) => isObserved);
  const groups: SlotEvent[][] = [];
  for (const [index, event] of sorted.entries()) {
    const group = groups.at(-1) ?? [];
    const isObserved = index > firstObserved && index <= lastObserved;
    const isNear = event.time - (group[0]?.time ?? -Infinity) <= SAME_SAVE_MS;
    if (isObserved || (isNear && !group.some(({ slot }) => slot === event.slot))) group.push(event);
    else groups.push([event]);
  }
  return groups;
}

function createSnapshot(
  { history, folder }: DirectoryTransaction,
  previous: Snapshot | undefined,
  group: readonly SlotEvent[],
  overrides: Partial<Snapshot['summary']>,
): Snapshot {
  const last = group.at(-1) as SlotEvent;
  const main = group.findLast(({ slot, isRemoval }) => !isRemoval && isListed(slot)) ?? last;
  const { time } = last;
  const computer = main.computer ?? history.store.computer;
  const isLoss = group.some(({ summary }) => summary.isLoss) || undefined;
  const isRegrouping = group.some(({ summary }) => summary.isRegrouping) || undefined;
  const clock = advanceClock(previous, { time, computer }, isLoss);
  const sequence = (previous?.summary.sequence ?? 0) + 1;
  const sources = folder.sources.map(({ name }) => name);
  const summary = { ...main.summary, isLoss, isRegrouping, sequence, clock, sources, ...overrides };
  return { id: randomBytes(8).toString('hex'), time, computer, summary };
}

/**
 * An event cannot precede `last`, which did not have it: a slot's current state is then dated now on this computer, and any
 * other is dropped. This computer's current versions all count as observed, since a killed transaction may have made some of them.
 */
function orderAfter(
  events: readonly SlotEvent[],
  last: Snapshot,
  currentSlots: ReadonlyMap<SlotId, string>,
  computerId: string,
): SlotEvent[] {
  const now = Date.now();
  return events.flatMap((event) => {
    const isCurrent = event.isRemoval || currentSlots.get(event.slot) === event.versionId;
    if (!isCurrent) return event.time > last.time ? event : [];
    const isObserved = event.isObserved || (event.computer?.id ?? computerId) === computerId;
    return event.time > last.time ? { ...event, isObserved } : { ...event, isObserved, time: now, computer: undefined };
  });
}

/** The caller holds the game's lock, and each slot's head is what is on disk. Writes nothing if nothing has changed. */
export async function recordSnapshots(transaction: DirectoryTransaction, options: RecordOptions = {}): Promise<void> {
  const { store } = transaction.history;
  const log = await store.readSnapshotLog();
  const last = log.snapshots.at(-1);
  const slots = log.getSlots(log.snapshots.length - 1);
  const currentSlots = await listCurrentSlots(transaction, last && slots, options);
  const changes = diffSlots(slots, currentSlots);
  const events = await listEvents(transaction, slots, changes, options.observedIds ?? new Set());
  const groups = groupEvents(
    last
      ? orderAfter(events, last, currentSlots, store.computer.id)
      : [...(await listFormerSlotEvents(transaction, currentSlots)), ...events],
  );
  if (groups.length === 0) return;

  const marks = new Map<string, SnapshotMark>();
  function* createSnapshots(): Generator<NewSnapshot> {
    let previous = last;
    for (const group of groups) {
      const isLast = group === groups.at(-1);
      const isEstimated = !isLast || options.isEstimated || undefined;
      const reason = isLast && options.reason ? { reason: options.reason } : {};
      previous = createSnapshot(transaction, previous, group, { isEstimated, ...reason });
      for (const { slot, versionId, isRemoval, mark } of group) {
        if (!isRemoval) slots.set(slot, versionId);
        else if (slots.get(slot) === versionId) slots.delete(slot);
        // A mark that is only derived from a version's loses to any that a user gave the snapshot.
        if (mark) marks.set(previous.id, { ...mark, changeCount: 0 });
      }
      yield { ...previous, slots: isLast ? currentSlots : slots };
    }
  }
  await store.appendSnapshots(createSnapshots());
  if (marks.size > 0) await store.markSnapshots(marks);
}

/** Appends the last snapshot again, with these versions in place of their slots'. Returns the id of the copy. */
export async function recordVariant({ history }: DirectoryTransaction, versionIds: ReadonlyMap<SlotId, string | null>) {
  const log = await history.store.readSnapshotLog();
  const last = log.snapshots.at(-1) as Snapshot;
  const currentSlots = log.getSlots(log.snapshots.length - 1);
  const entries = [...new Map([...currentSlots, ...versionIds])];
  const slots = new Map(entries.filter((entry): entry is [SlotId, string] => entry[1] !== null));
  const copy = (offset: number, isEstimated?: boolean): Snapshot => ({
    ...last,
    id: randomBytes(8).toString('hex'),
    computer: history.store.computer,
    summary: { ...last.summary, sequence: last.summary.sequence + offset, isEstimated, isLoss: undefined },
  });
  const variant = { ...copy(1, true), slots };
  // The last snapshot is always the state on disk.
  await history.store.appendSnapshots([variant, { ...copy(2), slots: currentSlots }]);
  return variant.id;
}
