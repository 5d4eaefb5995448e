// Python's scalars, and writing any node as opcodes.
import { isUtf8 } from 'node:buffer';
import { MAX_DEPTH, tooDeep, tooLarge } from '../../../shared/limits.ts';
import {
  BOOLEAN,
  BYTES,
  bytesLeaf,
  createLeaf,
  NULL,
  NUMBER,
  numberText,
  STRING,
} from '../../../shared/values/leaf.ts';
import { isSequence, type Leaf, type LeafType, type Node } from '../../../shared/values/node.ts';
import { getValueBytes, createFilledBuffer, int32Bytes, textAs, utf8 } from '../binary/codec.ts';
import { writeChildren } from '../binary/containers.ts';
import { fromLittleEndian, isWhole, toKeyNode, LONGEST_INTEGER, getKeyModel, toLittleEndian } from '../binary/graph.ts';
import { createOriginMap } from '../binary/origins.ts';
import { cannotHold } from '../branch.ts';
import { ADDS, MAKES, memoOp, OP, PREFIX, TO_MARK } from './opcodes.ts';
import type { Pickle, Ref, Step } from './pickle.ts';

export const TYPE = {
  text: { ...STRING, name: 'str' },
  integer: { name: 'int', input: 'integer' },
  float: { ...NUMBER, name: 'float' },
  boolean: { ...BOOLEAN, name: 'bool' },
  none: NULL,
  /** Python 2's string of bytes. */
  oldText: { ...STRING, name: 'str' },
  oldBytes: { ...BYTES, name: 'str' },
  bytes: BYTES,
  byteArray: { ...BYTES, name: 'bytearray' },
} satisfies Record<string, LeafType>;

export const { withOrigin, originOf } = createOriginMap<{ node: Node; pickle: Pickle; ref: Ref }>();

export function readScalar(pickle: Pickle, at: number): Leaf {
  const { bytes } = pickle;
  const op = bytes[at] as number;
  if (op === OP.none) return createLeaf(NULL, 'null');
  if (op === OP.true || op === OP.false) return createLeaf(TYPE.boolean, String(op === OP.true));
  if (op === OP.float) return createLeaf(TYPE.float, numberText(bytes.readDoubleBE(at + 1)));
  if (op === OP.int4) return createLeaf(TYPE.integer, String(bytes.readInt32LE(at + 1)));
  if (op === OP.int1 || op === OP.int2)
    return createLeaf(TYPE.integer, String(bytes.readUIntLE(at + 1, op === OP.int1 ? 1 : 2)));
  const [start, end] = [at + 1 + (PREFIX[op] as number), pickle.opEnd(at)];
  if (op === OP.text1 || op === OP.text4 || op === OP.text8)
    return createLeaf(TYPE.text, bytes.toString('utf8', start, end));
  const content = bytes.subarray(start, end);
  if (op === OP.string1 || op === OP.string4)
    return isUtf8(content) ? createLeaf(TYPE.oldText, content.toString()) : bytesLeaf(content, TYPE.oldBytes);
  if ((op === OP.long1 || op === OP.long4) && content.length <= LONGEST_INTEGER) {
    return createLeaf(TYPE.integer, String(BigInt.asIntN(content.length * 8, fromLittleEndian(content))));
  }
  const [, digits] =
    op === OP.intText || op === OP.longText ? (/^(-?[1-9]\d{0,4000}|0)L?\n$/.exec(content.toString()) ?? []) : [];
  return digits
    ? createLeaf(TYPE.integer, digits)
    : bytesLeaf(content, op === OP.byteArray ? TYPE.byteArray : TYPE.bytes);
}

function sized(op: number, content: Buffer): Buffer {
  const length = createFilledBuffer(PREFIX[op] as number, (bytes) =>
    bytes.writeUIntLE(content.length, 0, Math.min(bytes.length, 4)),
  );
  return Buffer.concat([Buffer.of(op), length, content]);
}

function integerOps(value: bigint): Buffer {
  if (value >= 0 && value < 256) return Buffer.of(OP.int1, Number(value));
  if (value >= 0 && value < 65536) return Buffer.of(OP.int2, Number(value) & 255, Number(value) >> 8);
  if (BigInt.asIntN(32, value) === value) return Buffer.concat([Buffer.of(OP.int4), int32Bytes(Number(value))]);
  const length = ((value < 0 ? ~value : value).toString(2).length >> 3) + 1;
  return sized(length < 256 ? OP.long1 : OP.long4, toLittleEndian(BigInt.asUintN(length * 8, value), length));
}

function leafOps(value: Leaf, protocol: number, model?: Node): Buffer {
  const own = Object.values<LeafType>(TYPE).includes(value.type);
  const { type } = value;
  const either = (content: Buffer, short: number | undefined, long: number) =>
    sized(short && content.length < 256 ? short : long, content);
  if (type.input === 'none') return Buffer.of(OP.none);
  if (type.input === 'date') throw cannotHold(value);
  if (type.input === 'boolean') return Buffer.of(value.text === 'true' ? OP.true : OP.false);
  if (type === TYPE.oldText) return either(utf8(value.text), OP.string1, OP.string4);
  if (type.input === 'text') return either(utf8(value.text), protocol >= 4 ? OP.text1 : undefined, OP.text4);
  if (type === TYPE.byteArray) return sized(OP.byteArray, getValueBytes(value));
  if (type.input === 'bytes') {
    return type === TYPE.oldBytes
      ? either(getValueBytes(value), OP.string1, OP.string4)
      : either(getValueBytes(value), OP.bytes1, OP.bytes4);
  }
  if (own ? type === TYPE.integer : isWhole(value.text, model)) return integerOps(BigInt(value.text));
  return createFilledBuffer(9, (bytes) =>
    bytes.writeDoubleBE(Number(textAs(TYPE.float, value)), bytes.writeUInt8(OP.float)),
  );
}

/** The opcode that refers to an object, where the edited pickle still has it. */
export type LinkFinder = (ref: Ref) => Buffer | undefined;

/** The opcodes of an object and of all that it reaches. What is shared gets a memo of its own, which `rewrite` numbers. */
function replay(pickle: Pickle, object: Ref, wanted: 'whole' | 'empty' = 'whole', findLink?: LinkFinder): Buffer {
  const parts: Buffer[] = [];
  const memo = new Map<Ref, number>();
  // A text that the pickle has once is written out at each place, which could multiply it beyond any bound.
  const limit = pickle.bytes.length * 8 + 2 ** 20;
  let length = 0;
  function write(bytes: Buffer): void {
    parts.push(bytes);
    if ((length += bytes.length) > limit) throw tooLarge(limit);
  }
  function run({ op, first, count }: Step, depth: number): void {
    if (depth > MAX_DEPTH) throw tooDeep();
    if (MAKES[op] === TO_MARK || ADDS[op] === TO_MARK) write(Buffer.of(OP.mark));
    for (let slot = first; slot < first + count; slot++) push(pickle.refs.get(slot), depth + 1);
    write(Buffer.of(op));
  }
  function push(ref: Ref, depth: number): void {
    if (ref >= 0) return write(pickle.bytes.subarray(ref, pickle.opEnd(ref)));
    const link = findLink?.(ref);
    if (link) return write(link);
    const [made, ...filling] = pickle.stepsOf(ref);
    if (!memo.has(ref)) {
      run(made, depth);
      if (!memo.has(ref)) {
        if (pickle.shared.has(ref)) write(memoOp(OP.put4, memo.set(ref, memo.size).size - 1));
        for (const step of filling) run(step, depth);
        return;
      }
      // A tuple that holds itself was already made on the way to its items.
      write(Buffer.of(OP.pop));
    }
    write(memoOp(OP.get4, memo.get(ref) as number));
  }
  if (wanted === 'whole') push(object, 0);
  else run(pickle.stepsOf(object)[0], 0);
  return Buffer.concat(parts);
}

/** A list can be no key, so what is spelt as one is a tuple. */
export function hashableOps(value: Node, protocol: number): Buffer {
  if (value.kind === 'leaf' || originOf(value)) return valueOps(value, protocol);
  if (!isSequence(value)) throw cannotHold(value);
  return Buffer.concat([
    Buffer.of(OP.mark),
    ...writeChildren(value, (item) => hashableOps(item, protocol)),
    Buffer.of(OP.tuple),
  ]);
}

/** `model` is the value that this one replaces, whose class and types a value from another format takes on. */
export function valueOps(value: Node, protocol: number, model?: Node, findLink?: LinkFinder): Buffer {
  const origin = originOf(value);
  if (origin && origin.ref < 0) return replay(origin.pickle, origin.ref, 'whole', findLink);
  if (origin) return origin.pickle.bytes.subarray(origin.ref, origin.pickle.opEnd(origin.ref));
  if (value.kind === 'leaf') return leafOps(value, protocol, model);
  const sequence = isSequence(value);
  const like = model && model.kind !== 'leaf' && isSequence(model) === sequence ? model : undefined;
  const content = writeChildren(value, (child, key) => {
    const ops = valueOps(child, protocol, getKeyModel(model, key));
    if (sequence) return [ops];
    return [
      value.kind === 'map' ? hashableOps(toKeyNode(key), protocol) : leafOps(createLeaf(TYPE.text, key), protocol),
      ops,
    ];
  });
  const marked = (op: number) => [Buffer.of(OP.mark), ...content.flat(), Buffer.of(op)];
  if (like?.typeName === 'tuple') return Buffer.concat(marked(OP.tuple));
  if (value.kind === 'set' || like?.kind === 'set') {
    return Buffer.concat([
      Buffer.from(`c${protocol > 2 ? 'builtins' : '__builtin__'}\nset\n`),
      ...marked(OP.tuple),
      Buffer.of(OP.tuple1, OP.reduce),
    ]);
  }
  if (like && !like.flexible) throw cannotHold(value);
  const own = originOf(like);
  const [made] = own?.pickle.stepsOf(own.ref) ?? [];
  const instance =
    own && made && made.count > 0 && MAKES[made.op] !== TO_MARK ? replay(own.pickle, own.ref, 'empty') : undefined;
  if (instance && like?.kind === 'object')
    return Buffer.concat([instance, Buffer.of(OP.emptyDict), ...marked(OP.setItems), Buffer.of(OP.build)]);
  return Buffer.concat([
    instance ?? Buffer.of(sequence ? OP.emptyList : OP.emptyDict),
    ...marked(sequence ? OP.appends : OP.setItems),
  ]);
}
