// A value in another type, with as much of it as that type can hold.
import { hasCode } from '../errors.ts';
import { msg, type Text } from '../messages/text.ts';
import { bytesLeaf, NUMBER, parseLeaf } from './leaf.ts';
import { isSequence, parseIndex, type Branch, type Leaf, type LeafType, type Node } from './node.ts';
import { toMapKey, toNode } from './plain.ts';
import { keySegment, toTaggedJson } from './tagged-json.ts';
import { removeTags } from './tags.ts';

export interface Conversion {
  value: Node;
  /** Absent where nothing is lost. */
  loss?: Text;
}

const LOSSES = {
  all: msg('The new type cannot hold this value, so it is lost.'),
  inexact: msg('The new type cannot hold this value exactly.'),
  repeats: msg('What is there twice is kept only once.'),
  keys: msg('The keys are lost.'),
  keyTypes: msg('Keys that are not text become text.'),
};

/** `blank` is a fresh value of the new type. */
export function convertNode(old: Node, blank: Node): Conversion {
  const empty = old.kind === 'leaf' ? old.type.input === 'none' || (old.bytes ?? old.text).length === 0 : !old.size;
  const isText = blank.kind === 'leaf' && blank.type.input === 'text';
  if (empty && !(isText && old.kind !== 'leaf')) return { value: blank };
  try {
    const converted = blank.kind === 'leaf' ? toLeaf(old, blank.type) : toBranch(old, blank);
    if (converted) return converted;
  } catch (error) {
    if (!hasCode(error, 'invalid-value')) throw error;
  }
  return { value: blank, loss: LOSSES.all };
}

function childrenOf(branch: Branch): Node[] {
  return Array.from({ length: branch.size }, (_, index) => branch.at(index));
}

function toLeaf(old: Node, type: LeafType): Conversion | undefined {
  const read = (text: string, exact = true) => ({
    value: parseLeaf(type, text),
    loss: exact ? undefined : LOSSES.inexact,
  });
  if (type.input === 'none') return undefined;
  if (type.input === 'text') return read(textOf(old));
  if (type.input === 'bytes') {
    const bytes = bytesOf(old);
    return bytes && { value: bytesLeaf(bytes, type) };
  }
  if (old.kind !== 'leaf') return isSequence(old) && old.size === 1 ? toLeaf(old.at(0), type) : undefined;
  const number = numberOf(old);
  if (number === undefined) return read(textOf(old));
  const whole = wholePart(number);
  if (type.input === 'boolean') return read(String(Boolean(Number(number))), [0, 1].includes(Number(number)));
  if (type.input === 'date') return read(new Date(Number(number)).toJSON() ?? '', whole?.exact);
  if (type.input === 'number') {
    const rounded = type === NUMBER && whole?.exact && BigInt(Number(number)) !== whole.value && !/e/i.test(number);
    return read(number, !rounded);
  }
  if (!whole) return undefined;
  const [min, max] = [BigInt(type.min ?? whole.value), BigInt(type.max ?? whole.value)];
  const held = whole.value < min ? min : whole.value > max ? max : whole.value;
  return read(String(held), whole.exact && held === whole.value);
}

/** Bytes are read as UTF-8 where they are that, and are otherwise spelt in hex. */
function textOf(node: Node): string {
  if (node.kind !== 'leaf') return toTaggedJson(node);
  try {
    return node.bytes ? new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(node.bytes) : node.text;
  } catch {
    return node.text;
  }
}

function bytesOf(node: Node): Uint8Array | undefined {
  if (node.kind === 'leaf') return node.bytes ?? new TextEncoder().encode(node.text);
  if (!isSequence(node)) return undefined;
  const numbers = childrenOf(node).map((item) => (item.kind === 'leaf' ? Number(numberOf(item)) : NaN));
  const bytes = Uint8Array.from(numbers);
  return bytes.every((byte, index) => byte === numbers[index]) ? bytes : undefined;
}

/** A date counts in milliseconds since 1970, as in JavaScript. */
function numberOf(node: Leaf): string | undefined {
  const text = textOf(node);
  if (node.type.input === 'date') return String(Date.parse(text));
  if (/^(true|false)$/i.test(text)) return /^t/i.test(text) ? '1' : '0';
  try {
    return parseLeaf(NUMBER, text).text;
  } catch {
    return undefined;
  }
}

/** Works on the digits, of which a double would round some. */
export function wholePart(number: string): { value: bigint; exact: boolean } | undefined {
  const [, sign, whole, fraction = '', exponent = 0] = /^(-?)(\d+)(?:\.(\d+))?(?:e(.+))?$/i.exec(number) ?? [];
  if (whole === undefined) return undefined;
  const digits = whole + fraction;
  if (!/[1-9]/.test(digits)) return { value: 0n, exact: true };
  const point = Math.max(0, whole.length + Number(exponent));
  return {
    value: BigInt(`${sign}0${digits.slice(0, point).padEnd(point, '0')}`),
    exact: !/[1-9]/.test(digits.slice(point)),
  };
}

/** A leaf's bytes, the JSON in its text, or the leaf alone as a list. */
function branchIn(old: Leaf, blank: Branch): Node {
  if (old.bytes) return toNode([...old.bytes]);
  try {
    if (/^\s*[[{]/.test(old.text)) return toNode(removeTags(JSON.parse(old.text)));
  } catch {
    // It is ordinary text, then.
  }
  return isSequence(blank) ? filled(blank, [old]) : old;
}

function toBranch(node: Node, blank: Branch): Conversion | undefined {
  const old = node.kind === 'leaf' ? branchIn(node, blank) : node;
  if (old.kind === 'leaf' || !blank.flexible) return undefined;
  return isSequence(blank) ? toSequence(old, blank) : toKeyed(old, blank);
}

function keyOf(branch: Branch, index: number): Node {
  const key = branch.keyAt(index);
  return toNode(branch.kind === 'map' ? toMapKey(key) : isSequence(branch) ? index : key);
}

function toSequence(old: Branch, blank: Branch): Conversion {
  const children = childrenOf(old);
  const numbered = children.every((_, index) => old.keyAt(index) === String(index));
  const inPairs = old.kind === 'map' && !numbered;
  const list = toNode([]) as Branch;
  const items = inPairs ? children.map((child, index) => filled(list, [keyOf(old, index), child])) : children;
  // As in JavaScript, two equal dates or objects are two members.
  const identity = (item: Node, index: number) =>
    item.kind === 'leaf' && !item.bytes && item.type.input !== 'date' ? toTaggedJson(item) : index;
  const kept = blank.kind === 'set' ? [...new Map(items.map((item, i) => [identity(item, i), item])).values()] : items;
  const loss = !numbered && !inPairs ? LOSSES.keys : kept.length < items.length ? LOSSES.repeats : undefined;
  return { value: filled(blank, kept), loss };
}

function toKeyed(old: Branch, blank: Branch): Conversion {
  const children = childrenOf(old);
  const isPair = (item: Node) => item.kind === 'list' && item.size === 2;
  const inPairs = isSequence(old) && children.every(isPair);
  const entries = children.map((child, index) => (inPairs ? childrenOf(child as Branch) : [keyOf(old, index), child]));
  const members = new Map<string, Node>();
  let loss: Text | undefined;
  for (const [key, value] of entries as [Node, Node][]) {
    const isText = key.kind === 'leaf' && key.type.input === 'text';
    if (blank.kind === 'object' && !isText && (inPairs || old.kind === 'map')) loss = LOSSES.keyTypes;
    members.set(blank.kind === 'map' ? keySegment(key) : textOf(key), value);
  }
  if (members.size < entries.length) loss = LOSSES.repeats;
  return { value: filled(blank, [...members.values()], [...members.keys()]), loss };
}

/** The children stay the nodes that they are, so that their format copies them faithfully. */
function filled(blank: Branch, children: Node[], keys?: string[]): Branch {
  return {
    kind: blank.kind,
    typeName: blank.typeName,
    size: children.length,
    flexible: true,
    keyAt: (index) => keys?.[index] ?? String(index),
    at: (index) => children[index] as Node,
    indexOf: (key) => keys?.indexOf(key) ?? parseIndex(key, children.length),
    blanks: () => [],
  };
}
