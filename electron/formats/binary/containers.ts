// Codecs for branches: lists, sets and maps.
import { msg } from '../../../shared/messages/text.ts';
import { invalidValue, createLeaf, STRING } from '../../../shared/values/leaf.ts';
import { isSequence, type Branch, type Node } from '../../../shared/values/node.ts';
import { toMapKey, toNode } from '../../../shared/values/plain.ts';
import { keySegment, toTaggedJson } from '../../../shared/values/tagged-json.ts';
import { Trail } from '../../../shared/values/trail.ts';
import { tooDeep } from '../../../shared/limits.ts';
import { createBranch, cannotHold, listChildren } from '../branch.ts';
import type { Splice } from '../splice.ts';
import { ITEM_BYTES, reserveMemory } from '../memory-budget.ts';
import {
  listBlanks,
  sliceRange,
  createFilledBuffer,
  from,
  getWholeRange,
  createReader,
  createResizeSplices,
  type Codec,
  type Order,
  type ByteRange,
} from './codec.ts';
import { createOriginMap } from './origins.ts';
import { readInt32, type Reader } from './reader.ts';

/** A child, with its key where it has one. Every codec is the entry of a list. */
export interface Entry extends Omit<Codec, 'write'> {
  key?(place: ByteRange): string;
  /** The declared type of which this is one reading. Any other does as well in an empty container. */
  readonly guessAt?: string;
  /** `old` is the entry that this one replaces or copies, and `sibling` any other of its container. */
  write(value: Node, old: ByteRange | undefined, key: string, sibling?: ByteRange): Buffer;
  /** For a new child, or with `changing` for one that is there. By default a new child takes `blank`. */
  blanks?(changing: boolean): readonly Node[];
}

/** What stands before a container's entries. */
export interface Head {
  /** Where their 32-bit count stands. */
  countAt?: number;
  /** Where the number of their bytes stands. */
  sizeAt?: number;
}

export interface ContainerLayout {
  kind: Branch['kind'];
  typeName: string;
  entry: Entry;
  /** Moves past the head. By default that is the count, or nothing where there is a terminator. */
  head?(reader: Reader): Head;
  terminator?: Buffer;
  order?: Order;
  /** The bytes of an empty one, where a head has more than the count. Null if none can be made up. */
  empty?: Buffer | null;
}

interface Origin {
  node: Node;
  entry: Entry;
  place: ByteRange;
}

const { withOrigin, originOf } = createOriginMap<Origin>();

/** Listing a larger child's entries again for every row shown would be felt. */
const KEPT_FROM = 2048;

/** Makes children on demand, and keeps the large ones. */
export function keepingLarge(
  make: (index: number) => Node,
  bytesOf: (index: number) => number,
): (index: number) => Node {
  let kept: Map<number, Node> | undefined;
  return (index) => {
    const known = kept?.get(index);
    if (known) return known;
    const node = make(index);
    if (bytesOf(index) >= KEPT_FROM) (kept ??= new Map()).set(index, node);
    return node;
  };
}

let trail: Trail | undefined;

/** Writes each child of a value, which may come from a document with cycles. */
export function writeChildren<Result>(
  value: Branch,
  write: (child: Node, key: string, index: number) => Result,
): Result[] {
  const outermost = !trail;
  trail ??= new Trail();
  try {
    if (!trail.enter(value)) throw tooDeep();
    const results = listChildren(value).map(([key, child], index) => write(child, key, index));
    trail.leave(value);
    return results;
  } finally {
    if (outermost) trail = undefined;
  }
}

function writeEntry(entry: Entry, value: Node, old: ByteRange | undefined, key: string, sibling?: ByteRange): Buffer {
  const origin = originOf(value);
  const fits =
    origin?.entry === entry || (!sibling && entry.guessAt !== undefined && origin?.entry.guessAt === entry.guessAt);
  if (!origin || !fits) return entry.write(value, old, key, sibling);
  const keyed = entry.key && origin.entry.key?.(origin.place) !== key;
  return keyed ? origin.entry.write(value, origin.place, key, sibling) : sliceRange(origin.place);
}

export function emptyBranch(kind: Branch['kind'], typeName: string): Branch {
  return createBranch({ kind, typeName, size: 0, at: () => createLeaf(STRING, '') });
}

/** Throws if the set has `value`, other than at the position that it is to replace. */
export function checkNewMember(set: Branch, value: Node, replaced?: number): void {
  const spelt = toTaggedJson(value);
  if (listChildren(set).every(([, member], index) => index === replaced || toTaggedJson(member) !== spelt)) return;
  throw invalidValue(msg('A set cannot hold the same value twice.'));
}

export function createContainerCodec(layout: ContainerLayout): Codec {
  const { kind, typeName, entry, terminator, order = 'LE' } = layout;
  const { width } = entry;
  const head = layout.head ?? ((reader): Head => (terminator ? {} : { countAt: reader.skip(4) }));
  const empty = layout.empty === undefined ? (terminator ?? Buffer.alloc(4)) : (layout.empty ?? undefined);
  const readCount = (bytes: Buffer, at: number) =>
    order === 'LE' ? readInt32(bytes, at) >>> 0 : bytes.readUInt32BE(at);
  const countBytes = (count: number) => createFilledBuffer(4, (bytes) => bytes[`writeUInt32${order}`](count));

  function skip(reader: Reader): void {
    const { countAt } = head(reader);
    const count = countAt === undefined ? 0 : readCount(reader.bytes, countAt);
    if (width) return void reader.skip(count * width);
    reader.enter();
    if (terminator) while (!reader.passes(terminator)) entry.skip(reader);
    else for (let left = count; left > 0; left--) entry.skip(reader);
    reader.leave();
  }

  function open(place: ByteRange) {
    const { bytes } = place;
    const reader = createReader(place);
    const { countAt, sizeAt } = head(reader);
    const first = reader.at;
    const size = sizeAt === undefined ? place.size : { at: sizeAt, outer: place.size };
    const last = place.end - (terminator?.length ?? 0);
    // Entries are found only as far as they are asked for, and the last one ends with its container.
    const starts = [first];
    function findNext(): void {
      entry.skip(reader);
      reserveMemory(ITEM_BYTES);
      starts.push(reader.at);
    }
    while (terminator && reader.at < last) findNext();
    const count = countAt === undefined ? starts.length - 1 : readCount(bytes, countAt);
    function startOf(index: number): number {
      if (width || index === count) return width ? first + index * width : last;
      while (starts.length <= index) findNext();
      return starts[index] as number;
    }
    const child = (index: number): ByteRange => ({ bytes, start: startOf(index), end: startOf(index + 1), size });
    return { countAt, sizeAt, first, size, count, startOf, child };
  }

  function read(place: ByteRange): Branch {
    const { countAt, size, count, startOf, child } = open(place);
    const key = (index: number) => entry.key?.(child(index)) ?? '';

    function change(index: number, removed: number, name: string, value?: Node): Splice[] {
      if (value && kind === 'set') checkNewMember(self, value, removed ? index : undefined);
      const [old, sibling] = [removed ? child(index) : undefined, count ? child(0) : undefined];
      const bytes = value ? writeEntry(entry, value, old, name, sibling) : Buffer.alloc(0);
      const splices = createResizeSplices(
        { ...place, size },
        { start: startOf(index), end: startOf(index + removed), bytes },
      );
      if (countAt === undefined) return splices;
      return [...splices, { start: countAt, end: countAt + 4, bytes: countBytes(count - removed + (value ? 1 : 0)) }];
    }

    const at = keepingLarge(
      (index) => {
        const own = child(index);
        return withOrigin({ node: entry.read(own), entry, place: own });
      },
      (index) => startOf(index + 1) - startOf(index),
    );
    const self = createBranch({
      kind,
      typeName,
      size: count,
      at,
      key: entry.key && key,
      blanks: (index) => entry.blanks?.(index !== undefined) ?? (index === undefined ? listBlanks(entry as Codec) : []),
      source: place.bytes,
      range: (index) => [startOf(index), startOf(index + 1)],
      set: (index, value) => change(index, 1, key(index), value),
      insert: (index, name, value) => change(index, 0, name, value),
      remove: (index) => change(index, 1, ''),
      rename: (index, to) => change(index, 1, to, at(index)),
    });
    return self;
  }

  function write(value: Node, old?: ByteRange): Buffer {
    const frame = old ?? (empty && getWholeRange(empty));
    if (!frame || value.kind === 'leaf' || isSequence(value) === Boolean(entry.key)) throw cannotHold(value);
    const { countAt, sizeAt, first, count, child } = open(frame);
    const before = read(frame);
    const sibling = count ? child(0) : undefined;
    const body = Buffer.concat(
      writeChildren(value, (item, key) => {
        const index = before.indexOf(key);
        if (index < 0) return writeEntry(entry, item, entry.key ? undefined : sibling, key, sibling);
        return writeEntry(entry, item, child(index), entry.key?.(child(index)) ?? key, sibling);
      }),
    );
    const bytes = Buffer.concat([frame.bytes.subarray(frame.start, first), body, terminator ?? Buffer.alloc(0)]);
    if (countAt !== undefined) bytes.set(countBytes(value.size), countAt - frame.start);
    if (sizeAt !== undefined) bytes.writeInt32LE(body.length, sizeAt - frame.start);
    return bytes;
  }

  return { blank: empty, skip, read, write };
}

export function createListCodec(typeName: string, entry: Entry, order?: Order): Codec {
  return createContainerCodec({ kind: 'list', typeName, entry, order });
}

/** The entry of a map: a key of any type, then its value. Bytes as a key are spelt in hex. */
export function createPairEntry(keys: Codec, values: Entry): Entry {
  function split(place: ByteRange): [key: ByteRange, value: ByteRange] {
    const reader = createReader(place);
    keys.skip(reader);
    return [{ ...place, end: reader.at }, from(place, reader.at)];
  }
  function key(place: ByteRange): string {
    const node = keys.read(split(place)[0]);
    return node.kind === 'leaf' && node.bytes ? node.text : keySegment(node);
  }
  function keyBytes(name: string, like?: ByteRange): Buffer {
    if (like && key(like) === name) return sliceRange(split(like)[0]);
    const model = like && split(like)[0];
    const sample = model ? keys.read(model) : listBlanks(keys)[0];
    const hex = sample?.kind === 'leaf' && sample.bytes;
    const bytes = keys.write(hex ? createLeaf(STRING, name) : toNode(toMapKey(name)), model);
    // The game would see one key where two spellings stand for the same.
    const spelt = key(getWholeRange(bytes));
    if (spelt === name) return bytes;
    throw invalidValue(msg('Write this key as {spelt}.', { spelt }));
  }
  return {
    key,
    skip(reader) {
      keys.skip(reader);
      values.skip(reader);
    },
    read: (place) => values.read(split(place)[1]),
    write: (value, old, name, sibling) =>
      Buffer.concat([keyBytes(name, old ?? sibling), values.write(value, old && split(old)[1], '')]),
    blanks: (changing) => values.blanks?.(changing) ?? (changing ? [] : listBlanks(values as Codec)),
  };
}
