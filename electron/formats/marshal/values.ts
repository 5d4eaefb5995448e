// Ruby's types, and writing any node as one of them.
import { msg } from '../../../shared/messages/text.ts';
import { BOOLEAN, BYTES, NULL, NUMBER, STRING, invalidValue } from '../../../shared/values/leaf.ts';
import { isSequence, type Leaf, type LeafType, type Node } from '../../../shared/values/node.ts';
import { keyJson } from '../../../shared/values/pointer.ts';
import { getValueBytes, textAs, utf8 } from '../binary/codec.ts';
import { writeChildren } from '../binary/containers.ts';
import { isWhole, toKeyNode, getKeyModel, toLittleEndian } from '../binary/graph.ts';
import { createOriginMap } from '../binary/origins.ts';
import { cannotHold } from '../branch.ts';
import { CODE, longBytes, type Stream } from './stream.ts';
import type { Writer } from './writer.ts';

export const TYPE = {
  string: { ...STRING, name: 'String' },
  integer: { name: 'Integer', input: 'integer' },
  float: { ...NUMBER, name: 'Float' },
  boolean: BOOLEAN,
  symbol: { ...STRING, name: 'Symbol' },
  bytes: { ...BYTES, name: 'String' },
  nil: NULL,
} satisfies Record<string, LeafType>;

/** Where a value stands, and for a string where its length and bytes do. */
export interface Origin {
  node: Node;
  stream: Stream;
  start: number;
  end: number;
  content?: { start: number; end: number; utf8: boolean };
}

export const { withOrigin, originOf } = createOriginMap<Origin>();

/** Beyond these, a 32-bit Ruby such as RPG Maker's needs a Bignum. */
const FIXNUM = 2 ** 30;

const isOwn = ({ type }: Leaf) => Object.values<LeafType>(TYPE).includes(type);

function isInteger(value: Leaf, model?: Node): boolean {
  if (isOwn(value)) return value.type === TYPE.integer;
  return (value.type.input === 'integer' || value.type.input === 'number') && isWhole(value.text, model);
}

/** Undefined for a value that is an object or a symbol. */
export function immediateBytes(value: Node, model?: Node): number[] | undefined {
  if (value.kind !== 'leaf') return undefined;
  if (value.type.input === 'none') return [CODE.nil];
  if (value.type.input === 'boolean') return [value.text === 'true' ? CODE.true : CODE.false];
  const number = isInteger(value, model) ? Number(value.text) : NaN;
  return number >= -FIXNUM && number < FIXNUM ? [CODE.fixnum, ...longBytes(number)] : undefined;
}

function writeBignum(writer: Writer, value: bigint): void {
  const digits = toLittleEndian(value < 0 ? -value : value, 2);
  writer.object(CODE.bignum, (value < 0 ? '-' : '+').charCodeAt(0), ...longBytes(digits.length / 2));
  writer.raw(digits);
}

/** A string keeps the class, encoding and variables of the one that it replaces, if that encoding can hold it. */
function writeString(writer: Writer, value: Leaf, model?: Origin): void {
  const bytes = value.bytes ? getValueBytes(value) : utf8(value.text);
  if (model?.content && (model.content.utf8 || value.bytes || bytes.length === value.text.length)) {
    writer.duplicate(model.stream, model.start, model.content.start);
    writer.sized(bytes);
    return writer.duplicate(model.stream, model.content.end, model.end);
  }
  const marked = !value.bytes && (writer.document.marksEncodings || model?.content !== undefined);
  writer.object(...(marked ? [CODE.withVariables] : []), CODE.string);
  writer.sized(bytes);
  if (marked) writer.markUtf8();
}

function writeLeaf(writer: Writer, value: Leaf, model?: Node): void {
  const { type, text } = value;
  const small = immediateBytes(value, model);
  if (small) return writer.raw(small);
  if (type.input === 'date') throw cannotHold(value);
  if (type.input === 'text' || type.input === 'bytes') {
    const symbol = (isOwn(value) || model?.kind !== 'leaf' ? type : model.type) === TYPE.symbol;
    return symbol ? writer.symbol(text) : writeString(writer, value, originOf(model));
  }
  if (isInteger(value, model)) return writeBignum(writer, BigInt(text));
  writer.object(CODE.float);
  writer.sized(
    Buffer.from(
      String(Number(textAs(TYPE.float, value)))
        .replace('Infinity', 'inf')
        .replace('NaN', 'nan'),
    ),
  );
}

/** A symbol as a hash's key is spelt `:name`, and a string that starts with a colon is quoted. */
export function writeKey(writer: Writer, segment: string): void {
  if (segment.startsWith(':')) writer.symbol(segment.slice(1));
  else writeValue(writer, toKeyNode(keyJson(segment)));
}

export function writeVariableName(writer: Writer, name: string): void {
  if (/^@[\p{L}_][\p{L}\p{N}_]*$/u.test(name)) return writer.symbol(name);
  throw invalidValue(
    msg('"{name}" is no name for an object\'s variable, which starts with @, such as @gold.', { name }),
  );
}

/** `model` is the value that this one replaces, whose types a value from another format takes on. */
export function writeValue(writer: Writer, value: Node, model?: Node): void {
  const origin = originOf(value);
  if (origin) return writer.duplicate(origin.stream, origin.start, origin.end);
  if (value.kind === 'leaf') return writeLeaf(writer, value, model);
  const instance = value.kind === 'object' && model?.kind === 'object' ? model : undefined;
  if (instance && !instance.flexible) throw cannotHold(value);
  writer.object(isSequence(value) ? CODE.array : instance ? CODE.object : CODE.hash);
  if (instance) writer.symbol(instance.typeName);
  writer.raw(longBytes(value.size));
  writeChildren(value, (child, key) => {
    if (instance) writeVariableName(writer, key);
    else if (!isSequence(value))
      writeKey(writer, value.kind === 'map' || key.startsWith(':') ? key : JSON.stringify(key));
    writeValue(writer, child, getKeyModel(model, key));
  });
}
