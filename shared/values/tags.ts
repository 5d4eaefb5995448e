// What JSON lacks is spelt as an object with one key, its tag: {"$date": "2024-03-09T20:15:00.000Z"}.
import { CLASS } from './graph.ts';
import { parseLeaf } from './leaf.ts';
import { isPlainObject } from './plain-object.ts';
import { fromElements, isTypedArrayName, typedArrays } from './typed-arrays.ts';

const TAGS = ['bigint', 'number', 'undefined', 'date', 'bytes', 'map', 'set', 'object', ...Object.keys(typedArrays)];
const tagKeys = new Set(TAGS.map((tag) => `$${tag}`));

export function isTag(key: string): boolean {
  return tagKeys.has(key);
}

/** A reference to the object at a pointer, as the only key. */
export const SAME = '$same';
/** The name of an object's class, as its first key. */
export const INSTANCE_OF = '$instanceOf';

/** Objects that stand in for the one at a pointer. */
export type References = Map<object, string>;

export function toBase64(bytes: Uint8Array): string {
  let binary = '';
  for (let at = 0; at < bytes.length; at += 8192) binary += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return btoa(binary);
}

export function fromBase64(text: string): Uint8Array {
  const binary = atob(text);
  return new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
}

/** Whether a number would lose digits of this text. One that JavaScript spells the same way is taken for a number. */
export function isRounded(text: string): boolean {
  return text.length > 15 && /^-?\d+$/.test(text) && String(Number(text)) !== text;
}

function isDate(text: string): boolean {
  return /^[+-]?\d{4,6}-\d\d-\d\dT/.test(text) && !Number.isNaN(Date.parse(text));
}

const NO_TAG = Symbol('no tag');

/** The tags that hold no other values. Another program's "$date" or "$bytes" may hold anything. */
function readSimpleTag(tag: string, body: unknown): unknown {
  try {
    if (typeof body === 'string') {
      if (tag === 'bigint' && /^-?\d+$/.test(body)) return BigInt(body);
      if (tag === 'number' && /^(NaN|-?Infinity)$/.test(body)) return Number(body);
      if (tag === 'date' && (body === 'Invalid Date' || isDate(body))) return new Date(body);
      if (tag === 'bytes') return fromBase64(body);
    } else if (Array.isArray(body) && isTypedArrayName(tag)) {
      const textOf = (item: unknown) => {
        const holdsText = isPlainObject(item) && Object.values(item).every((member) => typeof member === 'string');
        return String(holdsText ? removeTags(item) : item);
      };
      return fromElements(
        tag,
        body.map((item) => parseLeaf(typedArrays[tag].type, textOf(item)).text),
      );
    } else if (tag === 'undefined' && body === true) return undefined;
  } catch {
    // It is an ordinary object, then.
  }
  return NO_TAG;
}

/**
 * Turns the tags in parsed JSON into the values that they stand for. It takes one stack frame a level, and walks
 * nothing twice, so that the deepest nesting stays cheap. Only with `references` does it read classes and shared
 * objects, which a JSON file that a store keeps as it came never has.
 */
export function removeTags(value: unknown, references?: References): unknown {
  if (Array.isArray(value)) {
    const items: unknown[] = [];
    for (const item of value) items.push(removeTags(item, references));
    return items;
  }
  if (!isPlainObject(value)) return value;
  let members: [string, unknown][] = Object.entries(value);
  const [key, body] = members[0] ?? [''];
  const reads = references && typeof body === 'string';
  if (reads && key === SAME && members.length === 1) return (references.set(value, body), value);
  const isInstance = reads && key === INSTANCE_OF;
  if (isInstance) members.shift();
  else if (members.length === 1 && isTag(key)) {
    if (key === '$set' && Array.isArray(body)) return new Set(removeTags(body, references) as unknown[]);
    if (key === '$map' && Array.isArray(body) && body.every((pair) => Array.isArray(pair) && pair.length === 2)) {
      const map = new Map();
      for (const pair of body) map.set(removeTags(pair[0], references), removeTags(pair[1], references));
      return map;
    }
    const simple = readSimpleTag(key.slice(1), body);
    if (simple !== NO_TAG) return simple;
    if (key === '$object' && isPlainObject(body)) members = Object.entries(body);
  }
  for (const member of members) member[1] = removeTags(member[1], references);
  return Object.fromEntries(isInstance ? [...members, [CLASS, body]] : members);
}
