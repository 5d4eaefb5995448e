// Replaces a run of opcodes, and keeps the memo and the frames right.
import { createFilledBuffer } from '../binary/codec.ts';
import { Reader } from '../binary/reader.ts';
import { applySplices, type Splice } from '../splice.ts';
import { memoIndex, memoOp, nextOp, OP } from './opcodes.ts';
import type { Pickle } from './pickle.ts';

export interface Replacement {
  start: number;
  end: number;
  bytes: Buffer;
  /** How many values the old opcodes leave on the stack. */
  pushes: number;
  /** The length of an APPEND or a SETITEM after `end` that goes with them. */
  alsoDrop?: number;
}

/** In new opcodes, a memo index from this on stands for the pickle's own index that is this much lower. */
export const EXISTING_MEMO_BASE = 2 ** 30;

const getOp = (index: number) => (index < 256 ? Buffer.of(OP.get1, index) : memoOp(OP.get4, index));

type Run = Pick<Pickle, 'bytes' | 'start' | 'end'>;

function eachOp({ bytes, start, end }: Run, visit: (op: number, at: number, end: number) => void): void {
  for (const reader = new Reader(bytes, start); reader.at < end;) {
    const { at } = reader;
    visit(nextOp(reader), at, reader.at);
  }
}

/** New opcodes with their memo moved to the indexes from `first` on. A pickle that counts its memo must count these too. */
function withMemoFrom(bytes: Buffer, first: number, counts: boolean): { bytes: Buffer; added: number } {
  const indexes = new Map<number, number>();
  const moved: Splice[] = [];
  let added = 0;
  eachOp({ bytes, start: 0, end: bytes.length }, (op, start, end) => {
    if (op === OP.get4) {
      const own = memoIndex(bytes, start);
      moved.push({ start, end, bytes: getOp(indexes.get(own) ?? own - EXISTING_MEMO_BASE) });
    }
    if (op !== OP.put4) return;
    const index = first + added++;
    indexes.set(memoIndex(bytes, start), index);
    moved.push({ start, end, bytes: counts ? Buffer.of(OP.memoize) : memoOp(OP.put4, index) });
  });
  return { bytes: applySplices(bytes, moved), added: counts ? added : 0 };
}

/**
 * Old opcodes that remember a value for another place stay, and their result is popped. Otherwise they go, and since
 * MEMOIZE numbers by counting, later references are counted anew.
 */
export function rewritePickle(
  pickle: Pickle,
  { start, end, bytes: given, pushes, alsoDrop = 0 }: Replacement,
): Splice[] {
  const source = pickle.bytes;
  const remembered = new Set<number>();
  const frames: Splice[] = [];
  const later: { start: number; end: number; index: number }[] = [];
  let [memoized, before, untilEnd, unused] = [0, 0, 0, 0];
  eachOp(pickle, (op, at, opEnd) => {
    const inside = at >= start && at < end;
    if (op === OP.frame) frames.push({ start: at, end: opEnd, bytes: '' });
    else if (op === OP.memoize) {
      if (inside) remembered.add(memoized);
      memoized++;
      if (at < start) before = memoized;
      if (at < end) untilEnd = memoized;
    } else if (op === OP.put1 || op === OP.put4) {
      if (inside) remembered.add(memoIndex(source, at));
      unused = Math.max(unused, memoIndex(source, at) + 1);
    } else if (at >= end && (op === OP.get1 || op === OP.get4)) {
      later.push({ start: at, end: opEnd, index: memoIndex(source, at) });
    }
  });
  const needed = later.some(({ index }) => remembered.has(index));
  const first = needed ? untilEnd : before;
  const { bytes, added } = withMemoFrom(given, memoized ? first : unused, memoized > 0);
  const shift = first + added - untilEnd;
  const renumbered = later
    .filter(({ index }) => shift !== 0 && index >= untilEnd)
    .map((get) => ({ ...get, bytes: getOp(get.index + shift) }));
  const change = needed
    ? { start: end, end: end + alsoDrop, bytes: Buffer.concat([Buffer.alloc(pushes, OP.pop), bytes]) }
    : { start, end: end + alsoDrop, bytes };
  const unframed = frames.filter((frame) => frame.start < change.start || frame.start >= change.end);
  const [opening] = unframed;
  const splices = [change, ...unframed, ...renumbered];
  if (opening?.start !== pickle.start + 2) return splices;
  // Frames only help a reader to buffer, so one will do for all.
  const growth = splices.reduce((sum, one) => sum + one.bytes.length - (one.end - one.start), 0);
  const length = pickle.end - opening.start + growth;
  const frame = createFilledBuffer(9, (header) => header.writeUInt32LE(length, header.writeUInt8(OP.frame)));
  return splices.with(1, { ...opening, bytes: frame });
}
