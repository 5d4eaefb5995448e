// Adds the snapshots of another history, whose versions have arrived through the backup or an export.
import type { SlotId } from '../../../../shared/model.ts';
import { advanceClock as advancePlayClock } from '../../../../shared/saves/history/retention.ts';
import { diffSlots } from '../../../../shared/saves/history/snapshot-log.ts';
import type {
  NewSnapshot,
  Snapshot,
  SnapshotLog,
  SnapshotMark,
} from '../../../../shared/saves/history/snapshot-log.ts';
import type { Clock } from '../../../../shared/saves/manifest.ts';
import type { Store } from '../../../store/index.ts';
import { isListed } from '../grouping/survey.ts';
import type { IncomingTimeline } from './portable.ts';

type Slots = ReadonlyMap<SlotId, string>;

/** A snapshot of either history. Its slots are computed on demand, since all of them would not fit in memory. */
interface Item {
  snapshot: Snapshot;
  getSlots(): Slots;
}

const listItems = (log: SnapshotLog) =>
  log.snapshots.map((snapshot, index): Item => ({ snapshot, getSlots: () => log.getSlots(index) }));

/** Names the save that made a snapshot. Two histories agree on it even where each recorded a snapshot of its own. */
function getSaveKey({ snapshot: { computer, time } }: Item): string {
  return `${computer?.id} ${time}`;
}

/** The clock of the snapshot that follows `previous`. */
export function advanceClock(
  previous: Snapshot | undefined,
  next: Pick<Snapshot, 'time' | 'computer'>,
  isLoss = false,
): Clock {
  const { id: versionId = '', time = 0, computer, summary } = previous ?? {};
  return advancePlayClock(
    { versionId, time, computer, clock: summary?.clock, reason: 'save', changed: [], size: 0 },
    next,
    isLoss,
  );
}

function isNewerMark(mark: SnapshotMark, other: SnapshotMark | undefined): boolean {
  const [count, otherCount] = [mark.changeCount ?? 1, other ? (other.changeCount ?? 1) : -1];
  const format = ({ pinned, label }: SnapshotMark) => `${pinned} ${label}`;
  return other && count === otherCount ? format(mark) > format(other) : count > otherCount;
}

class TimelineMerge {
  readonly changedMarks = new Map<string, SnapshotMark>();
  /** They are later than this history's last snapshot, and must wait for a later one. */
  readonly #postponed: Item[] = [];
  readonly #added: Item[] = [];
  readonly #removedIds = new Set<string>();
  readonly #items: Item[];

  constructor(
    private readonly local: IncomingTimeline,
    private readonly incoming: IncomingTimeline,
    private readonly versionIds: ReadonlySet<string>,
  ) {
    this.#items = listItems(local.log);
  }

  /** Undefined if a save's version is absent here. Settings that are absent count as today's. */
  #toComplete(item: Item, currentSlots: Slots): Item | undefined {
    const isAbsent = ([, versionId]: [SlotId, string]) => !this.versionIds.has(versionId);
    const absentIds = [...item.getSlots()].filter(isAbsent).map(([slot]) => slot);
    if (absentIds.some(isListed)) return undefined;
    function getSlots(): Slots {
      const slots = new Map(item.getSlots());
      for (const slot of absentIds) slots.delete(slot);
      for (const [slot, versionId] of currentSlots) if (!isListed(slot) && !slots.has(slot)) slots.set(slot, versionId);
      return slots;
    }
    return { ...item, getSlots };
  }

  #mergeMark(incomingId: string, localId: string): void {
    const mark = this.incoming.marks.get(incomingId);
    const localMark = this.changedMarks.get(localId) ?? this.local.marks.get(localId);
    if (mark && isNewerMark(mark, localMark)) this.changedMarks.set(localId, { changeCount: 1, ...mark });
  }

  /** The unknown snapshots that can be restored here, with their indexes in the incoming log. */
  #listCandidates(last: Item | undefined): [Item, number][] {
    const localIds = new Set(this.#items.map(({ snapshot }) => snapshot.id));
    const currentSlots = last?.getSlots() ?? new Map();
    return listItems(this.incoming.log).flatMap((item, index): [Item, number][] => {
      const { id, time } = item.snapshot;
      if (localIds.has(id)) return (this.#mergeMark(id, id), []);
      const complete = this.#toComplete(item, currentSlots);
      // The last snapshot is always the state on disk.
      const isLater = time > (last?.snapshot.time ?? -Infinity);
      if (complete && isLater) this.#postponed.push(complete);
      return complete && !isLater ? [[complete, index]] : [];
    });
  }

  /** An observed snapshot replaces the estimates that this history made of the same saves. */
  #removeEstimates({ snapshot }: Item, incomingIndex: number): void {
    const { log, marks } = this.local;
    for (const [slot, versionId] of this.incoming.log.getChanges(incomingIndex)) {
      const [index = -1] = versionId ? log.listIndexes(versionId) : [];
      const { id = '', computer, summary } = log.snapshots[index] ?? {};
      const isEstimate = summary?.isEstimated && summary.slot === slot && computer?.id === snapshot.computer?.id;
      const losesPin = marks.get(id)?.pinned && !this.incoming.marks.get(snapshot.id)?.pinned;
      if (isEstimate && !losesPin && index < log.snapshots.length - 1) this.#removedIds.add(id);
    }
  }

  select(): void {
    const candidates = this.#listCandidates(this.#items.at(-1));
    if (candidates.length === 0) return;
    for (const [item, index] of candidates) if (!item.snapshot.summary.isEstimated) this.#removeEstimates(item, index);
    const times = new Set(candidates.map(([{ snapshot }]) => snapshot.time));
    const comparable = this.#items.filter(({ snapshot: { id, time } }) => times.has(time) && !this.#removedIds.has(id));
    const itemsBySave = new Map(comparable.map((item) => [getSaveKey(item), item]));
    for (const [item] of candidates) {
      const { id, summary } = item.snapshot;
      const twin = itemsBySave.get(getSaveKey(item));
      const isPinned = this.incoming.marks.get(id)?.pinned;
      if (twin && (!isPinned || diffSlots(twin.getSlots(), item.getSlots()).size === 0)) {
        this.#mergeMark(id, twin.snapshot.id);
      } else if (isPinned || !summary.isEstimated || !this.#isNamed(item)) {
        this.#added.push(item);
        this.#mergeMark(id, id);
      }
    }
  }

  /** Whether a local snapshot of the same computer has the save that made `item`. */
  #isNamed({ snapshot: { summary, computer }, getSlots }: Item): boolean {
    const { log } = this.local;
    const [index = -1] = log.listIndexes(getSlots().get(summary.slot ?? '') ?? '');
    const { id = '', computer: localComputer, summary: localSummary } = log.snapshots[index] ?? {};
    return localSummary?.reason === summary.reason && localComputer?.id === computer?.id && !this.#removedIds.has(id);
  }

  /** Oldest first. An added snapshot shares the `sequence` of its predecessor, so that no other is renumbered. */
  #interleave(): Item[] {
    const pending = this.#added.toSorted((a, b) => a.snapshot.time - b.snapshot.time);
    const remaining = this.#items.filter(({ snapshot }) => !this.#removedIds.has(snapshot.id));
    const minSequence = (this.#items[0]?.snapshot.summary.sequence ?? 0) - 1;
    const newestFirst = remaining.splice(-1);
    for (const item of [...remaining.reverse(), undefined]) {
      const { time = -Infinity, summary: { sequence = minSequence } = {} } = item?.snapshot ?? {};
      for (let next = pending.at(-1); next && next.snapshot.time >= time; next = pending.at(-1)) {
        pending.pop();
        const summary = { ...next.snapshot.summary, sequence };
        newestFirst.push({ ...next, snapshot: { ...next.snapshot, summary } });
      }
      if (item) newestFirst.push(item);
    }
    return newestFirst.reverse();
  }

  /** Two snapshots of one history retain their distance, which their times no longer show once it was pruned. */
  *#updateClocks(items: readonly Item[], first: Snapshot | undefined): Generator<NewSnapshot> {
    const originalClocks = [this.local, this.incoming].map(
      ({ log }) => new Map(log.snapshots.map(({ id, summary }) => [id, summary.clock])),
    );
    let previous = first;
    for (const { snapshot, getSlots } of items) {
      const { id: previousId = '', summary: previousSummary } = previous ?? {};
      const clocks = originalClocks.find((candidate) => candidate.has(previousId) && candidate.has(snapshot.id));
      const [from, to, base] = [clocks?.get(previousId), clocks?.get(snapshot.id), previousSummary?.clock];
      const shift = (key: keyof Clock) => (base?.[key] ?? 0) + Math.max(0, (to?.[key] ?? 0) - (from?.[key] ?? 0));
      const clock = clocks
        ? { played: shift('played'), sitting: shift('sitting'), breaks: shift('breaks') }
        : advanceClock(previous, snapshot, snapshot.summary.isLoss);
      previous = { ...snapshot, summary: { ...snapshot.summary, clock } };
      yield { ...previous, slots: getSlots() };
    }
  }

  get hasPostponed(): boolean {
    return this.#postponed.length > 0;
  }

  listPostponed(): NewSnapshot[] {
    return this.#postponed.map(({ snapshot, getSlots }) => ({ ...snapshot, slots: getSlots() }));
  }

  get hasChanges(): boolean {
    return this.#added.length + this.#removedIds.size + this.changedMarks.size > 0;
  }

  async write(store: Store): Promise<void> {
    const { log } = this.local;
    // A pin must be there before its snapshot can be pruned.
    if (this.changedMarks.size > 0) await store.markSnapshots(this.changedMarks);
    if (this.#added.length + this.#removedIds.size === 0) return;
    const items = this.#interleave();
    const formerIds = new Set([...log.notes.values()].flatMap(({ removed }) => removed));
    // Any note may list a returning snapshot as removed.
    const hasReturning = this.#added.some(({ snapshot }) => formerIds.has(snapshot.id));
    const startIndex = hasReturning
      ? 0
      : log.findNoteStart(items.findIndex((item, index) => item !== this.#items[index]));
    const snapshots = this.#updateClocks(items.slice(startIndex), log.snapshots[startIndex - 1]);
    await store.rewriteSnapshots({ log, startIndex, snapshots, removedIds: [...this.#removedIds] });
  }
}

/** Plans the merge, and writes nothing. `versionIds` are the versions that `store` has. */
export async function planMerge(store: Store, incoming: IncomingTimeline, versionIds: ReadonlySet<string>) {
  const local = { log: await store.readSnapshotLog(), marks: await store.readSnapshotMarks() };
  const merge = new TimelineMerge(local, incoming, versionIds);
  merge.select();
  return merge;
}
