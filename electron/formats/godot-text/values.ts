import { BOOLEAN, integerType, createLeaf, NULL, NUMBER, parseLeaf, STRING } from '../../../shared/values/leaf.ts';
import { isSequence, type Leaf, type LeafType, type Node } from '../../../shared/values/node.ts';
import { toNode } from '../../../shared/values/plain.ts';
import { keyJson, stringKeySegment } from '../../../shared/values/pointer.ts';
import { Trail } from '../../../shared/values/trail.ts';
import { cannotHold, listChildren, type Splice } from '../branch.ts';
import { asFloat, blankLike, DECIMAL, fixedReference, inJsonSyntax, REFERENCE, WHOLE } from '../scalars.ts';
import { insertItem, joinParts, removeItem, type Tape } from '../tape.ts';
import { toStorableText } from '../text.ts';
import { checkValue } from './scan.ts';

const INT = integerType('int', 64, true);
const FLOAT: LeafType = { ...NUMBER, name: 'float' };

export const BLANKS: readonly Node[] = [
  ...[STRING, INT, FLOAT, BOOLEAN].map((type) => blankLike(createLeaf(type, ''))),
  ...[{}, [], null].map(toNode),
];

/** The type of every item, by the name of what holds them. */
const ITEM_TYPES: [RegExp, LeafType][] = [
  [/ByteArray$/, integerType('byte', 8, false)],
  [/^(?:Vector\di|Rect2i|PoolIntArray|PackedInt32Array)$/, integerType('int32', 32, true)],
  [/Int64Array$|[[ ]int\]$/, INT],
  [/StringArray$|[[ ]String\]$/, STRING],
  [/[[ ]bool\]$/, BOOLEAN],
  [/^(?!Array|Dictionary|Object)|[[ ]float\]$/, FLOAT],
];
const ONE_ITEM_EACH = /^(?:Array|Dictionary)|^(?:Pool|Packed)(?:Byte|Int|Real|Float|String)/;
const OPAQUE = /^(?:(?:Sub|Ext)?Resource|NodePath|StringName|Callable|Signal|RID)\b|^PackedByteArray\(\s*"|^[#^@]/;

const CONTROLS: Record<string, string> = { b: '\b', t: '\t', n: '\n', f: '\f', r: '\r' };
const SPECIAL: Record<string, string> = { nan: 'NaN', inf: 'Infinity', inf_neg: '-Infinity', '-inf': '-Infinity' };

export function readString(written: string): string {
  return written.slice(written.indexOf('"') + 1, -1).replace(/\\(u[\da-fA-F]{4}|U0[\da-fA-F]{5}|.)/gs, (_, escape) => {
    return escape.length > 1 ? String.fromCodePoint(parseInt(escape.slice(1), 16)) : (CONTROLS[escape] ?? escape);
  });
}

export function writeString(text: string, old?: Buffer): string {
  if (text.includes('\0')) throw cannotHold(createLeaf(STRING, text));
  return `"${toStorableText(text, old).replace(/["\\]/g, '\\$&').replaceAll('\r', '\\r')}"`;
}

function readLeaf(tape: Tape, row: number, declared?: LeafType): Leaf {
  const text = tape.text(row);
  if (text.endsWith('"')) return tape.leaf(row, STRING, readString(text));
  if (text === 'true' || text === 'false') return tape.leaf(row, BOOLEAN, text);
  if (text === 'null' || text === 'nil') return tape.leaf(row, NULL, 'null');
  if (SPECIAL[text]) return tape.leaf(row, FLOAT, SPECIAL[text]);
  if (!/^[+-]?[\d.]+(?:e[+-]?\d+)?$/i.test(text)) return tape.leaf(row, REFERENCE, text);
  const isWhole = /^-?\d+$/.test(text) && declared !== FLOAT;
  return tape.leaf(row, isWhole ? (declared?.input === 'integer' ? declared : INT) : FLOAT, inJsonSyntax(text));
}

function writeLeaf(tape: Tape, value: Leaf, old?: number): string {
  const { type, text } = value;
  const before = old === undefined ? '' : tape.text(old);
  if (type === REFERENCE) throw fixedReference();
  if (value.bytes || type.input === 'date') throw cannotHold(value);
  if (type.input === 'text')
    return (before[0] === '&' ? '&' : '') + writeString(text, old ? tape.valueBytes(old) : undefined);
  if (type.input === 'none') return 'null';
  if (type.input === 'boolean') return text;
  if (!DECIMAL.test(text)) {
    // Godot 3.5 reads only "inf_neg", which Godot 4 still does.
    return text === 'NaN' ? 'nan' : text === 'Infinity' ? 'inf' : 'inf_neg';
  }
  const isFloat = type.input === 'number' && (type === FLOAT || !WHOLE.test(text) || /^-?\d*\.|\de/.test(before));
  return isFloat ? asFloat(text).replace('E', 'e') : parseLeaf(INT, text).text;
}

/** A key that is no string or number, such as a Vector2, is a list with its text. */
function keySegment(written: string): string {
  if (written.endsWith('"')) return stringKeySegment(readString(written));
  return DECIMAL.test(written) || /^(?:true|false|null)$/.test(written) ? written : JSON.stringify([written]);
}

function writeKey(segment: string, kind: Node['kind']): string {
  if (kind === 'object') return writeString(segment);
  const json = keyJson(segment);
  if (!/^["[{]/.test(json)) return json;
  try {
    const key: unknown = JSON.parse(json);
    return typeof key === 'string' ? writeString(key) : checkValue(String(key));
  } catch {
    throw cannotHold(createLeaf(REFERENCE, segment));
  }
}

export function writeValue(tape: Tape, value: Node, old?: number, trail = new Trail()): Splice['bytes'] {
  const copy = value.kind === 'leaf' || !value.typeName.startsWith('section') ? tape.copyOf(value) : undefined;
  // Inside a Vector2, a whole float is written without its point.
  if (copy && !(value.kind === 'leaf' && value.type === FLOAT && WHOLE.test(copy.toString()))) return copy;
  if (value.kind === 'leaf') return writeLeaf(tape, value, old);
  if (!trail.enter(value)) throw cannotHold(value);
  const members = listChildren(value).map(([key, child], index) => {
    const opening = `${index ? ', ' : ''}${isSequence(value) ? '' : `${writeKey(key, value.kind)}: `}`;
    return joinParts(opening, writeValue(tape, child, undefined, trail));
  });
  trail.leave(value);
  return joinParts(isSequence(value) ? '[' : '{', Buffer.concat(members), isSequence(value) ? ']' : '}');
}

const OPENING = /^(?:(\w+\[[^\]]*\])\(\s*[[{]|(\w+)\s*\(|[[{])/;

export function readValue(tape: Tape, row: number, declared?: LeafType): Node {
  const start = tape.start(row);
  const head = tape.slice(start, Math.min(tape.end(row), start + 200));
  if (OPAQUE.test(head)) return tape.leaf(row, REFERENCE, tape.text(row));
  const [opening, typed, called] = OPENING.exec(head) ?? [];
  if (!opening) return readLeaf(tape, row, declared);

  const rows = tape.children(row);
  const rowOf = (index: number) => rows[index] as number;
  const isKeyed = opening.endsWith('{') || called === 'Object';
  const typeName = typed ?? called ?? (isKeyed ? 'Dictionary' : 'Array');
  const hasTextKeys = isKeyed && !/\[(?!String)/.test(typeName) && rows.every((one) => tape.keyText(one).endsWith('"'));
  const kind = !isKeyed ? 'list' : hasTextKeys ? 'object' : 'map';
  const itemType = ITEM_TYPES.find(([name]) => name.test(typeName))?.[1];
  const at = (index: number) => tape.node(rowOf(index), () => readValue(tape, rowOf(index), itemType));

  function write(value: Node, old?: number): Splice['bytes'] {
    if (!itemType) return writeValue(tape, value, old);
    if (value.kind !== 'leaf' || value.type.input === 'none') throw cannotHold(value);
    const item = parseLeaf(itemType, value.text);
    return called && itemType === FLOAT && WHOLE.test(item.text) ? item.text : writeValue(tape, item, old);
  }

  function blanks(index?: number): readonly Node[] {
    if (index !== undefined) return itemType || typed ? [] : BLANKS;
    if (itemType) return [blankLike(createLeaf(itemType, ''))];
    return !typed ? BLANKS : rows.length > 0 ? [at(0)] : [];
  }

  const changes = {
    insert(index: number, key: string, value: Node) {
      const item = joinParts(isKeyed ? `${writeKey(key, kind)}: ` : '', write(value));
      return [insertItem(tape, rows, index, start + Buffer.byteLength(opening), item)];
    },
    remove: (index: number) => [removeItem(tape, rows, index)],
    rename: (index: number, to: string) => [tape.replaceKey(rowOf(index), writeKey(to, kind))],
  };
  const key = (index: number) => (hasTextKeys ? readString : keySegment)(tape.keyText(rowOf(index)));
  return tape.branch(row, {
    kind,
    typeName,
    size: rows.length,
    at,
    key: isKeyed ? key : undefined,
    source: tape.bytes,
    range: (index) => [tape.from(rowOf(index)), tape.end(rowOf(index))],
    blanks,
    set: (index, value) => [tape.replace(rowOf(index), write(value, rowOf(index)))],
    ...(ONE_ITEM_EACH.test(typeName) && changes),
  });
}
