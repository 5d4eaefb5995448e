import { isUtf8 } from 'node:buffer';
import { deflateSync, inflateSync } from 'node:zlib';
import { SlotkeeperError } from '../../../shared/errors.ts';
import { bytesLeaf, BYTES, createLeaf, numberText } from '../../../shared/values/leaf.ts';
import type { Branch, Leaf, Node } from '../../../shared/values/node.ts';
import { decompressStream, inflatesAsZlib, inflateStart } from '../../wrappers/deflate.ts';
import { asBuffer } from '../../wrappers/wrapper.ts';
import { sameLength } from '../binary/codec.ts';
import { emptyBranch, keepingLarge } from '../binary/containers.ts';
import { fromLittleEndian, LONGEST_INTEGER, toSegment } from '../binary/graph.ts';
import { valuesInARow } from '../binary/in-a-row.ts';
import { IntList } from '../binary/int-list.ts';
import { Reader } from '../binary/reader.ts';
import { findSurvivors, type ObjectGraph } from '../binary/survivors.ts';
import { createBranch } from '../branch.ts';
import type { Content } from '../format.ts';
import { embedDocument, type Splice } from '../splice.ts';
import { rgssNode } from './rgss.ts';
import { CODE, longBytes, readLong, Stream, VERSION } from './stream.ts';
import {
  immediateBytes,
  originOf,
  withOrigin,
  TYPE,
  writeKey,
  writeValue,
  writeVariableName,
  type Origin,
} from './values.ts';
import { Writer, type Survivors } from './writer.ts';

export const BLANKS = [
  createLeaf(TYPE.string, ''),
  createLeaf(TYPE.integer, '0'),
  createLeaf(TYPE.float, '0'),
  createLeaf(TYPE.boolean, 'false'),
  createLeaf(TYPE.symbol, ''),
  emptyBranch('list', 'Array'),
  emptyBranch('map', 'Hash'),
  createLeaf(TYPE.nil, 'null'),
];

/** These are neither objects nor symbols, so one can replace another without any renumbering. */
const IMMEDIATE: number[] = [CODE.nil, CODE.true, CODE.false, CODE.fixnum];

/** In RPG Maker's objects of these classes, a position in `@data` is an id. */
const BY_ID = /^Game_(Switches|Variables|Actors)$/;

/** What takes the place of `start` to `end`. */
type Rewrite = readonly [start: number, end: number, write?: (writer: Writer) => void];

function toObjectGraph(stream: Stream): ObjectGraph {
  const getId = (node: Node) => (originOf(node)?.stream === stream ? originOf(node)?.start : undefined);
  return { root: readNode(stream, stream.start + VERSION.length), getId };
}

function findValueSurvivors(stream: Stream, value: Node): Survivors | undefined {
  const previous = originOf(value)?.stream;
  if (!previous || previous.bytes === stream.bytes) return undefined;
  return { stream: previous, starts: findSurvivors(value, toObjectGraph(previous), toObjectGraph(stream)) };
}

function rewritten(stream: Stream, ...changes: Rewrite[]): Splice[] {
  return applyRewrites(new Writer(stream), changes);
}

/** Like `rewritten`, for changes that write `value`. */
function rewriteWithValue(stream: Stream, value: Node, ...changes: Rewrite[]): Splice[] {
  return applyRewrites(new Writer(stream, findValueSurvivors(stream, value)), changes);
}

function applyRewrites(writer: Writer, changes: Rewrite[]): Splice[] {
  const stream = writer.document;
  let at = stream.start;
  for (const [start, end, write] of changes) {
    writer.keep(at, start);
    write?.(writer);
    at = end;
  }
  writer.keep(at, stream.end);
  return [{ start: stream.start, end: stream.end, bytes: writer.bytes }];
}

/** Puts `value` in the place of the value, or of the link to one, at `at`. */
export function replaceValue(stream: Stream, at: number, value: Node): Splice[] {
  const [old, end] = [readNode(stream, at), stream.endOf(at)];
  const { start } = originOf(old) as Origin;
  const dumped = old.kind === 'leaf' && old.bytes && old.type !== TYPE.bytes ? old.bytes : undefined;
  if (dumped && value.kind === 'leaf' && value.bytes && !originOf(value)) {
    // What a class makes of its own bytes is unknown, so they change in a copy, and never in length.
    const bytes = Buffer.from(stream.bytes);
    bytes.set(sameLength(value, dumped.length), dumped.byteOffset - stream.bytes.byteOffset);
    const changed = new Stream(bytes, stream.start);
    return rewritten(stream, [at, end, (writer) => writer.duplicate(changed, start, stream.endOf(start))]);
  }
  const small = IMMEDIATE.includes(stream.bytes[at] as number) ? immediateBytes(value, old) : undefined;
  if (small) return [{ start: at, end, bytes: Buffer.from(small) }];
  return rewriteWithValue(stream, value, [at, end, (writer) => writeValue(writer, value, old)]);
}

function keyText(key: Node): string {
  if (key.kind === 'leaf' && key.type === TYPE.symbol) return `:${key.text}`;
  return key.kind === 'leaf' && key.text.startsWith(':') ? JSON.stringify(key.text) : toSegment(key);
}

/** The reader is at the count of items or pairs. */
function collection(stream: Stream, reader: Reader, start: number, code: number, typeName: string): Branch {
  const kind = code === CODE.array ? 'list' : code === CODE.object || code === CODE.struct ? 'object' : 'map';
  const stride = kind === 'list' ? 1 : 2;
  const countAt = reader.at;
  const size = readLong(reader);
  const starts = new IntList();
  starts.push(reader.at);
  function startOf(part: number): number {
    while (starts.length <= part) starts.push(stream.endOf(starts.get(starts.length - 1)));
    return starts.get(part);
  }
  const valueAt = (index: number) => startOf(index * stride + stride - 1);
  const recount = (by: number): Rewrite => [countAt, startOf(0), (writer) => writer.raw(longBytes(size + by))];
  const writeName = kind === 'object' ? writeVariableName : writeKey;
  const flexible = {
    insert: (index: number, key: string, value: Node) =>
      rewriteWithValue(stream, value, recount(1), [
        startOf(index * stride),
        startOf(index * stride),
        (writer) => {
          if (kind !== 'list') writeName(writer, key);
          writeValue(writer, value);
        },
      ]),
    remove: (index: number) => rewritten(stream, recount(-1), [startOf(index * stride), startOf((index + 1) * stride)]),
    rename: (index: number, to: string) =>
      rewritten(stream, [startOf(index * 2), valueAt(index), (writer) => writeName(writer, to)]),
  };
  const keys = {
    list: undefined,
    object: (index: number) => stream.readSymbol(new Reader(stream.bytes, startOf(index * 2))),
    map: (index: number) => keyText(readNode(stream, startOf(index * 2))),
  };
  return createBranch({
    kind,
    typeName,
    size,
    sharedId: sharedId(stream, start),
    key: keys[kind],
    at: keepingLarge(
      (index) => {
        const child = readExpandedNode(stream, valueAt(index));
        const holdsIds =
          kind === 'object' && child.kind === 'list' && BY_ID.test(typeName) && keys.object(index) === '@data';
        return holdsIds ? Object.assign(child, { holdsIds }) : child;
      },
      (index) => startOf((index + 1) * stride) - valueAt(index),
    ),
    blanks: () => BLANKS,
    set: (index, value) => replaceValue(stream, valueAt(index), value),
    ...(code !== CODE.struct && flexible),
  });
}

const sharedId = (stream: Stream, start: number) => (stream.linked.has(start) ? String(start) : undefined);

/** Ruby 1.8 puts a zero and further bytes of the mantissa after the digits. */
function floatLeaf(written: string): Leaf {
  const digits = written.split('\0', 1)[0] as string;
  return createLeaf(TYPE.float, numberText(Number(digits.replace('inf', 'Infinity'))));
}

function bodyAt(stream: Stream, reader: Reader, origin: Partial<Origin>): Node {
  const start = reader.at;
  let code = reader.byte();
  const withVariables = code === CODE.withVariables;
  if (withVariables) code = reader.byte();
  let subclass: string | undefined;
  for (; code === CODE.extended || code === CODE.subclass; code = reader.byte()) {
    const name = stream.readSymbol(reader);
    if (code === CODE.subclass) subclass = name;
  }
  switch (code) {
    case CODE.nil:
      return createLeaf(TYPE.nil, 'null');
    case CODE.true:
    case CODE.false:
      return createLeaf(TYPE.boolean, String(code === CODE.true));
    case CODE.fixnum:
      return createLeaf(TYPE.integer, String(readLong(reader)));
    case CODE.float:
      return floatLeaf(reader.text(readLong(reader), 'latin1'));
    case CODE.bignum: {
      const sign = reader.text(1) === '-' ? -1n : 1n;
      const digits = reader.take(readLong(reader) * 2);
      if (digits.length > LONGEST_INTEGER) return bytesLeaf(digits, { ...BYTES, name: 'Integer' });
      return createLeaf(TYPE.integer, String(sign * fromLittleEndian(digits)));
    }
    case CODE.symbol:
    case CODE.symbolLink:
      reader.at = start;
      return createLeaf(TYPE.symbol, stream.readSymbol(reader));
    case CODE.string: {
      const contentStart = reader.at;
      const bytes = reader.take(readLong(reader));
      const end = reader.at;
      // The first variable is the encoding: E for UTF-8 if true and for ASCII if false, or else its name.
      const marked = withVariables && readLong(reader) > 0 ? stream.readSymbol(reader) : '';
      const utf8 = marked === 'E' ? reader.byte() === CODE.true : marked !== 'encoding';
      origin.content = { start: contentStart, end, utf8 };
      const text = isUtf8(bytes) ? bytes.toString() : undefined;
      return text !== undefined && (utf8 || text.length === bytes.length)
        ? createLeaf(TYPE.string, text)
        : bytesLeaf(bytes, TYPE.bytes);
    }
    case CODE.array:
      return collection(stream, reader, start, code, subclass ?? 'Array');
    case CODE.hash:
    case CODE.hashWithDefault:
      return collection(stream, reader, start, code, subclass ?? 'Hash');
    case CODE.object:
    case CODE.struct:
      return collection(stream, reader, start, code, stream.readSymbol(reader));
    case CODE.dumped: {
      const name = stream.readSymbol(reader);
      const content = reader.take(readLong(reader));
      const place = { bytes: stream.bytes, start: reader.at - content.length, end: reader.at };
      const known = rgssNode(name, place);
      return known
        ? Object.assign(known, { sharedId: sharedId(stream, start) })
        : bytesLeaf(content, { ...BYTES, name });
    }
    case CODE.marshalled:
    case CODE.data:
      return createBranch({
        kind: 'object',
        typeName: stream.readSymbol(reader),
        size: 1,
        sharedId: sharedId(stream, start),
        key: () => 'data',
        at: () => readNode(stream, reader.at),
        set: (_, value) => replaceValue(stream, reader.at, value),
      });
    default: {
      const name = code === CODE.regexp ? 'Regexp' : code === CODE.module ? 'Module' : 'Class';
      return bytesLeaf(reader.take(readLong(reader)), { ...BYTES, name });
    }
  }
}

export function readNode(stream: Stream, at: number): Node {
  const reader = new Reader(stream.bytes, at);
  const start = reader.byte() === CODE.link ? stream.objects.get(readLong(reader)) : at;
  reader.at = start;
  const origin: Partial<Origin> = { stream, start, end: stream.endOf(start), node: undefined, content: undefined };
  const node = bodyAt(stream, reader, origin);
  origin.node = node;
  return withOrigin(origin as Origin);
}

/** A larger stream stays a string of bytes, since it would be inflated on every access. */
const MAX_EMBEDDED_BYTES = 16 * 1024 * 1024;

function openDeflatedMarshal(bytes: Buffer): Content | undefined {
  const start = inflatesAsZlib(bytes) ? inflateStart(inflateSync, bytes) : undefined;
  if (start?.[0] !== VERSION[0] || start?.[1] !== VERSION[1]) return undefined;
  try {
    const { content, tail } = decompressStream(inflateSync, bytes, MAX_EMBEDDED_BYTES);
    return tail.length === 0 ? openMarshal(content) : undefined;
  } catch (error) {
    if (error instanceof SlotkeeperError) return undefined;
    throw error;
  }
}

/** Some Pokémon Essentials games reverse the deflated string, so that it ends with zlib's header. */
const hasReversedZlibHeader = (bytes: Uint8Array) => bytes.at(-1) === 0x78 && (0x7800 + (bytes.at(-2) ?? 0)) % 31 === 0;

/** Like `readNode`, but expands a string that contains `Zlib::Deflate.deflate(Marshal.dump(value))`. */
function readExpandedNode(stream: Stream, offset: number): Node {
  const node = readNode(stream, offset);
  const bytes = node.kind === 'leaf' && node.type === TYPE.bytes ? node.bytes : undefined;
  if (!bytes) return node;
  const isReversed = hasReversedZlibHeader(bytes) && !inflatesAsZlib(asBuffer(bytes));
  const reorder = (content: Uint8Array) => (isReversed ? Buffer.from(content).reverse() : asBuffer(content));
  const document = openDeflatedMarshal(reorder(bytes));
  if (!document || document.root.kind === 'leaf') return node;
  const expanded = embedDocument(document, (edited) =>
    replaceValue(stream, offset, bytesLeaf(reorder(deflateSync(edited)), TYPE.bytes)),
  );
  // With the string's origin, a copy of the node is written as a string again.
  return withOrigin({ ...(originOf(node) as Origin), node: expanded });
}

export function openMarshal(content: Buffer): Content {
  return valuesInARow(content, (bytes, offset) => {
    if (bytes[offset] !== VERSION[0] || (bytes[offset + 1] ?? VERSION[1]) !== VERSION[1]) return undefined;
    const stream = new Stream(bytes, offset);
    const rootOffset = offset + VERSION.length;
    return {
      end: stream.end,
      read: () => readExpandedNode(stream, rootOffset),
      replace: (value) => replaceValue(stream, rootOffset, value),
      blanks: () => BLANKS,
    };
  });
}
