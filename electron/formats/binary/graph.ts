// What Ruby's Marshal and Python's pickle share: values of any type anywhere, and references among them.
import { msg } from '../../../shared/messages/text.ts';
import { invalidValue } from '../../../shared/values/leaf.ts';
import { getChild, isSequence, type Node } from '../../../shared/values/node.ts';
import { toMapKey, toNode } from '../../../shared/values/plain.ts';
import { keySegment, toTaggedJson } from '../../../shared/values/tagged-json.ts';
import { listChildren } from '../branch.ts';

const MOST_KEY_ITEMS = 16;
const DEEPEST_KEY = 3;

function spellKey(key: Node, depth: number): string {
  if (key.kind === 'leaf') return toTaggedJson(key);
  if (!isSequence(key) || key.size > MOST_KEY_ITEMS || depth === DEEPEST_KEY)
    return `{"class":${JSON.stringify(key.typeName)}}`;
  return `[${listChildren(key).map(([, item]) => spellKey(item, depth + 1))}]`;
}

/** An object as a key is named by its class alone, since it may well refer to the map that it is in. */
export function toSegment(key: Node): string {
  return key.kind === 'leaf' ? keySegment(key) : spellKey(key, 0);
}

export function toKeyNode(segment: string): Node {
  if (!/(?:^|[[,])\{"class":/.test(segment)) return toNode(toMapKey(segment));
  throw invalidValue(msg('An object cannot be made a key here.'));
}

/** The value whose type a child from another format takes on: the one that it replaces, or a list's first. */
export function getKeyModel(replaced: Node | undefined, key: string): Node | undefined {
  return getChild(replaced, key) ?? (replaced?.kind === 'list' ? getChild(replaced, '0') : undefined);
}

/** Whether a number from another format is to be an integer. */
export function isWhole(text: string, model: Node | undefined): boolean {
  return /^-?\d+$/.test(text) && !(model?.kind === 'leaf' && model.type.input === 'number');
}

export function fromLittleEndian(bytes: Uint8Array): bigint {
  return BigInt(`0x0${Buffer.from(bytes).reverse().toString('hex')}`);
}

/** In as few units of `unit` bytes as hold it. */
export function toLittleEndian(value: bigint, unit: number): Buffer {
  const hex = value.toString(16);
  return Buffer.from(hex.padStart(Math.ceil(hex.length / 2 / unit) * 2 * unit, '0'), 'hex').reverse();
}

/** Spelling an integer out takes time that grows faster than its length. Longer ones are shown as bytes. */
export const LONGEST_INTEGER = 4096;
