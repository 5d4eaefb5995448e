// A linked game's snapshots, in notes of the config. docs/file-formats.md#snapshots specifies them.
import { SlotkeeperError } from '../../errors.ts';
import { msg } from '../../messages/text.ts';
import type { Computer, SlotId } from '../../model.ts';
import type { SnapshotSummary } from '../../timeline.ts';
import type { Backend } from '../backend.ts';
import { toHex } from '../../hex.ts';
import { unlessDamaged } from '../errors.ts';
import type { Clock } from '../manifest.ts';
import { getSlotHandle, type Context, type Slot } from '../read/slot.ts';
import { CONFIG, type Mark } from '../types.ts';
import { inSession } from '../write/session.ts';

const FORMAT = 1;
const [NOTE_PREFIX, MARK_PREFIX] = ['snapshots-', 'snapshot-'];

/** Each save rewrites the last note, and each note starts with every slot. This balances the two costs. */
const MAX_NOTE_LENGTH = 128;
const ORDER_DIGITS = 13;

/** By slot, a version id, or null for a slot that is gone. */
export type SlotChanges = Map<SlotId, string | null>;

export interface Snapshot {
  id: string;
  time: number;
  computer?: Computer;
  /** `sequence` orders snapshots, so that a wrong clock cannot. */
  summary: SnapshotSummary & { sequence: number; clock: Clock; sources: string[] };
}

export type NewSnapshot = Snapshot & { slots: ReadonlyMap<SlotId, string> };

/** `changeCount` decides between two computers' marks, so that no clock has to. */
export type SnapshotMark = Mark & { changeCount?: number };

export interface SnapshotNote {
  format: number;
  snapshots: (Snapshot & { slots: Record<SlotId, string | null> })[];
  removed: string[];
}

const createNote = (): SnapshotNote => ({ format: FORMAT, snapshots: [], removed: [] });

function applyChanges(slots: Map<SlotId, string>, changes: Iterable<[SlotId, string | null]>): void {
  for (const [slot, versionId] of changes) {
    if (versionId === null) slots.delete(slot);
    else slots.set(slot, versionId);
  }
}

export function diffSlots(before: ReadonlyMap<SlotId, string>, after: ReadonlyMap<SlotId, string>): SlotChanges {
  const changes: SlotChanges = new Map();
  for (const [slot, versionId] of after) if (before.get(slot) !== versionId) changes.set(slot, versionId);
  for (const slot of before.keys()) if (!after.has(slot)) changes.set(slot, null);
  return changes;
}

interface Position {
  snapshot: Snapshot;
  noteName: string;
  note: SnapshotNote;
  offset: number;
}

/** The union of some notes. It is immutable, and an index counts from its oldest snapshot. */
export class SnapshotLog {
  readonly snapshots: readonly Snapshot[];
  readonly #positions: Position[] = [];
  /** By version id, the ranges of indexes that name it, with an exclusive end. */
  #ranges?: Map<string, [number, number][]>;

  constructor(readonly notes: ReadonlyMap<string, SnapshotNote>) {
    const excludedIds = new Set([...notes.values()].flatMap(({ removed }) => removed));
    for (const [noteName, note] of notes) {
      note.snapshots.forEach((snapshot, offset) => {
        if (!excludedIds.has(snapshot.id)) this.#positions.push({ snapshot, noteName, note, offset });
        excludedIds.add(snapshot.id);
      });
    }
    this.#positions.sort(
      ({ snapshot: a }, { snapshot: b }) => a.summary.sequence - b.summary.sequence || a.time - b.time,
    );
    this.snapshots = this.#positions.map(({ snapshot }) => snapshot);
  }

  getNoteName(index: number): string | undefined {
    return this.#positions[index]?.noteName;
  }

  /** The first index of the notes that contain the snapshots from `index` on. */
  findNoteStart(index: number): number {
    const laterNotes = new Set(this.#positions.slice(index).map(({ note }) => note));
    const start = this.#positions.findIndex(({ note }) => laterNotes.has(note));
    return start >= 0 && start < index ? this.findNoteStart(start) : index;
  }

  /** By slot, its version id. Empty for an index without a snapshot. */
  getSlots(index: number): Map<SlotId, string> {
    const slots = new Map<SlotId, string>();
    const { note, offset = 0 } = this.#positions[index] ?? {};
    for (const stored of note?.snapshots.slice(0, offset + 1) ?? []) applyChanges(slots, Object.entries(stored.slots));
    return slots;
  }

  /** What differs from the snapshot at `index - 1`. */
  getChanges(index: number): SlotChanges {
    const [previous, { note, offset }] = [this.#positions[index - 1], this.#positions[index] as Position];
    const isAdjacent = previous?.note === note && previous.offset === offset - 1;
    if (isAdjacent) return new Map(Object.entries(note.snapshots[offset]?.slots ?? {}));
    return diffSlots(this.getSlots(index - 1), this.getSlots(index));
  }

  #indexVersions(): Map<string, [number, number][]> {
    const ranges = new Map<string, [number, number][]>();
    const openRanges = new Map<SlotId, [number, number]>();
    for (const index of this.snapshots.keys()) {
      for (const [slot, versionId] of this.getChanges(index)) {
        const openRange = openRanges.get(slot);
        if (openRange) openRange[1] = index;
        openRanges.delete(slot);
        if (versionId === null) continue;
        const range: [number, number] = [index, this.snapshots.length];
        openRanges.set(slot, range);
        ranges.set(versionId, [...(ranges.get(versionId) ?? []), range]);
      }
    }
    return ranges;
  }

  /** The indexes of the snapshots that name this version, ascending. */
  listIndexes(versionId: string): number[] {
    const ranges = (this.#ranges ??= this.#indexVersions()).get(versionId) ?? [];
    return ranges.flatMap(([start, end]) => Array.from({ length: end - start }, (_, offset) => start + offset));
  }
}

/** Undefined if it is absent, or corrupt beyond its parity. `verify` reports the latter. */
async function readFrame({ files, keyring }: Slot, name: string): Promise<unknown> {
  const decode = async (bytes?: Uint8Array) =>
    bytes && keyring.readFrame(files.place('notes', name), bytes).catch(unlessDamaged);
  return (await decode(await files.read('notes', name))) ?? decode(files.recover?.('notes', name));
}

async function listNoteNames({ files }: Slot, prefix: string): Promise<string[]> {
  const names = files.listNames?.('notes') ?? (await files.list('notes')).map(({ name }) => name);
  return names.filter((name) => name.startsWith(prefix));
}

/** Notes never change, so each is parsed once. */
const cachedLogs = new WeakMap<Backend, SnapshotLog>();

const encodeOrder = (value = 0) => String(Math.max(0, Math.round(value))).padStart(ORDER_DIGITS, '0');

/** Names sort as the notes' last snapshots do. */
function createNoteName({ platform }: Context, { snapshots }: SnapshotNote): string {
  const { summary, time } = snapshots.at(-1) ?? {};
  return NOTE_PREFIX + [encodeOrder(summary?.sequence), encodeOrder(time), toHex(platform.random(8))].join('-');
}

/** With `isEnough`, it reads the newest notes only until that holds for their snapshots, which come newest first. */
export async function readSnapshotLog(
  context: Context,
  isEnough?: (snapshots: readonly Snapshot[]) => boolean,
): Promise<SnapshotLog> {
  const config = getSlotHandle(context, CONFIG);
  const cached = cachedLogs.get(context.backend);
  const names = await listNoteNames(config, NOTE_PREFIX);
  if (cached?.notes.size === names.length && names.every((name) => cached.notes.has(name))) return cached;
  const notes = new Map<string, SnapshotNote>();
  const newestSnapshots: Snapshot[] = [];
  for (const name of names.sort().reverse()) {
    if (isEnough?.(newestSnapshots)) return new SnapshotLog(notes);
    const note = cached?.notes.get(name) ?? ((await readFrame(config, name)) as SnapshotNote | undefined);
    // Another process has just merged it into a new note.
    if (!note && !(await config.files.stat('notes', name))) return readSnapshotLog(context, isEnough);
    if (note && note.format > FORMAT) {
      throw new SlotkeeperError(
        'too-new',
        msg('These saves were kept by a newer Slotkeeper, and are left untouched. Update Slotkeeper to use them.'),
      );
    }
    if (note) notes.set(name, note);
    if (note && isEnough) newestSnapshots.push(...note.snapshots.toReversed());
  }
  const log = new SnapshotLog(notes);
  cachedLogs.set(context.backend, log);
  return log;
}

/** Continues `firstNote`, whose last snapshot has `firstSlots`, and starts a new note whenever one is full. */
export function* encodeNotes(
  snapshots: Iterable<NewSnapshot>,
  firstNote = createNote(),
  firstSlots: NewSnapshot['slots'] = new Map(),
): Generator<SnapshotNote> {
  let note = { ...firstNote, snapshots: [...firstNote.snapshots] };
  let previousSlots = firstSlots;
  for (const { id, time, computer, slots, summary } of snapshots) {
    if (note.snapshots.length >= MAX_NOTE_LENGTH) {
      yield note;
      note = createNote();
      previousSlots = new Map();
    }
    note.snapshots.push({ id, time, computer, slots: Object.fromEntries(diffSlots(previousSlots, slots)), summary });
    previousSlots = new Map(slots);
  }
  yield note;
}

/** Writes `notes` before it removes the notes `replacedNames`. */
async function replaceNotes(
  context: Context,
  replacedNames: Iterable<string>,
  notes: readonly SnapshotNote[],
): Promise<void> {
  const config = getSlotHandle(context, CONFIG);
  await inSession(config, 'write', async (session) => {
    for (const note of notes) {
      await session.write('notes', createNoteName(context, note), [await config.keyring.frame(note)]);
    }
    await session.flush();
    for (const name of replacedNames) await session.remove('notes', name);
  });
}

/** `added` is iterated once, and each `slots` is copied before the next is asked for. */
export async function appendSnapshots(context: Context, added: Iterable<NewSnapshot>): Promise<void> {
  const log = await readSnapshotLog(context);
  const lastIndex = log.snapshots.length - 1;
  const lastName = log.getNoteName(lastIndex) ?? '';
  const lastNote = log.notes.get(lastName);
  const isOpen =
    lastNote && lastNote.snapshots.length < MAX_NOTE_LENGTH && lastNote.snapshots.at(-1) === log.snapshots[lastIndex];
  if (isOpen) await replaceNotes(context, [lastName], [...encodeNotes(added, lastNote, log.getSlots(lastIndex))]);
  else await replaceNotes(context, [], [...encodeNotes(added)]);
}

/** Call it before these versions are removed. Every snapshot that names one of them goes. */
export async function removeSnapshotsOf(context: Context, versionIds: readonly string[]): Promise<void> {
  const log = await readSnapshotLog(context);
  const indexes = new Set(versionIds.flatMap((versionId) => log.listIndexes(versionId)));
  if (indexes.size === 0) return;
  const affectedNames = new Set(Array.from(indexes, (index) => log.getNoteName(index)));
  const isAffected = (index: number) => index >= 0 && affectedNames.has(log.getNoteName(index));
  function* listRemaining(): Generator<NewSnapshot> {
    let slots = new Map<SlotId, string>();
    for (const [index, snapshot] of log.snapshots.entries()) {
      if (!isAffected(index)) continue;
      if (isAffected(index - 1)) applyChanges(slots, log.getChanges(index));
      else slots = log.getSlots(index);
      if (!indexes.has(index)) yield { ...snapshot, slots };
    }
  }
  const removedIds = Array.from(indexes, (index) => (log.snapshots[index] as Snapshot).id);
  await rewriteNotes(context, log, affectedNames, listRemaining(), removedIds);
}

export interface LogRewrite {
  log: SnapshotLog;
  /** A result of `findNoteStart`. */
  startIndex: number;
  /** In place of all from `startIndex` on. One that stays must retain its `sequence`, or a kill would mix two orders. */
  snapshots: Iterable<NewSnapshot>;
  removedIds?: readonly string[];
}

export function rewriteSnapshots(context: Context, { log, startIndex, snapshots, removedIds = [] }: LogRewrite) {
  const affectedNames = new Set(log.snapshots.slice(startIndex).map((_, index) => log.getNoteName(startIndex + index)));
  return rewriteNotes(context, log, affectedNames, snapshots, removedIds);
}

async function rewriteNotes(
  context: Context,
  log: SnapshotLog,
  affectedNames: ReadonlySet<string | undefined>,
  remaining: Iterable<NewSnapshot>,
  removedIds: readonly string[],
): Promise<void> {
  const replaced = [...log.notes].filter(([name, { snapshots }]) => affectedNames.has(name) || snapshots.length === 0);
  // After a kill, a removed snapshot may still be in a note that was not deleted.
  const storedIds = new Set([...log.notes.values()].flatMap(({ snapshots }) => snapshots.map(({ id }) => id)));
  const inheritedIds = replaced.flatMap(([, { removed }]) => removed).filter((id) => storedIds.has(id));
  const notes = [...encodeNotes(remaining)];
  // A snapshot returns if another computer has pinned it.
  const remainingIds = new Set(notes.flatMap(({ snapshots }) => snapshots.map(({ id }) => id)));
  (notes[0] as SnapshotNote).removed = [...removedIds, ...inheritedIds.filter((id) => !remainingIds.has(id))];
  await replaceNotes(
    context,
    replaced.map(([name]) => name),
    notes,
  );
}

/** By snapshot id. A corrupt mark may have been a pin. */
export async function readSnapshotMarks(context: Context): Promise<Map<string, SnapshotMark>> {
  const config = getSlotHandle(context, CONFIG);
  const marks = new Map<string, SnapshotMark>();
  for (const name of await listNoteNames(config, MARK_PREFIX)) {
    const mark = (await readFrame(config, name)) as SnapshotMark | undefined;
    marks.set(name.slice(MARK_PREFIX.length), mark ?? { pinned: true, label: '' });
  }
  return marks;
}

/** A mark without `changeCount` counts as one more change. An empty one stays, so that its unpinning travels. */
export function writeSnapshotMarks(context: Context, marks: ReadonlyMap<string, SnapshotMark>): Promise<void> {
  const config = getSlotHandle(context, CONFIG);
  return inSession(config, 'write', async (session) => {
    for (const [id, { pinned, label, changeCount }] of marks) {
      const previous = (await readFrame(config, MARK_PREFIX + id)) as SnapshotMark | undefined;
      const mark = { pinned, label, changeCount: changeCount ?? (previous?.changeCount ?? 0) + 1 };
      await session.write('notes', MARK_PREFIX + id, [await config.keyring.frame(mark)]);
    }
    await session.flush();
  });
}
