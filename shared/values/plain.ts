// JavaScript values as nodes, and back.
import { SlotkeeperError } from '../errors.ts';
import { msg } from '../messages/text.ts';
import {
  BIGINT,
  BOOLEAN,
  BYTES,
  bytesLeaf,
  DATE,
  createLeaf,
  NULL,
  NUMBER,
  numberText,
  STRING,
  UNDEFINED,
} from './leaf.ts';
import { isSequence, parseIndex, type Branch, type Leaf, type Node } from './node.ts';
import { isPlainObject } from './plain-object.ts';
import { keyJson, uniqueSegments } from './pointer.ts';
import { keySegment } from './tagged-json.ts';
import { isRounded, removeTags, type References } from './tags.ts';
import { Trail } from './trail.ts';
import { getTypeLabel } from './type-names.ts';
import { fromElements, isTypedArrayName, typedArrays, type TypedArray } from './typed-arrays.ts';

/** Absent in a browser. */
const { Buffer } = globalThis as {
  Buffer?: { isBuffer(value: unknown): boolean; from(bytes: Uint8Array): Uint8Array };
};
/** Looks like any bytes. Text that is read as this type becomes a Buffer again. */
const BUFFER = { ...BYTES };

abstract class PlainBranch<Value extends object> implements Branch {
  abstract readonly kind: Branch['kind'];
  abstract readonly typeName: string;
  abstract readonly size: number;
  readonly flexible = true;

  constructor(readonly value: Value) {}

  get plain(): object {
    return this.value;
  }

  abstract at(index: number): Node;
  abstract keyAt(index: number): string;
  abstract indexOf(key: string): number;

  blanks(): readonly Node[] {
    return plainBlanks();
  }
}

class PlainSequence extends PlainBranch<unknown[] | Set<unknown> | TypedArray> {
  readonly kind = this.value instanceof Set ? 'set' : 'list';
  readonly typeName = Array.isArray(this.value) ? 'array' : this.value[Symbol.toStringTag];
  readonly items: ArrayLike<unknown> = this.value instanceof Set ? [...this.value] : this.value;
  readonly size = this.items.length;
  readonly #element = isTypedArrayName(this.typeName) ? typedArrays[this.typeName] : undefined;

  at(index: number): Node {
    const item = this.items[index];
    return this.#element ? createLeaf(this.#element.type, this.#element.print(item as number)) : toNode(item);
  }

  keyAt(index: number): string {
    return String(index);
  }

  indexOf(key: string): number {
    return parseIndex(key, this.size);
  }

  override blanks(index?: number): readonly Node[] {
    if (!this.#element) return plainBlanks();
    return index === undefined ? [createLeaf(this.#element.type, '0')] : [];
  }

  equalEnds(other: Branch): { head: number; tail: number } {
    let head = 0;
    let tail = 0;
    if (other instanceof PlainSequence) {
      const most = Math.min(this.size, other.size);
      while (head < most && identical(this.items[head], other.items[head])) head++;
      while (head + tail < most && identical(this.items[this.size - 1 - tail], other.items[other.size - 1 - tail]))
        tail++;
    }
    return { head, tail };
  }
}

/** A quick, sure test for plain data; false sends the caller the slow way, which asks again at each level. */
function identical(a: unknown, b: unknown, levels = 12): boolean {
  if (Object.is(a, b)) return true;
  if (levels === 0) return false;
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length && a.every((item, i) => identical(item, b[i], levels - 1));
  if (!isPlainObject(a) || !isPlainObject(b)) return false;
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b).length &&
    keys.every((key) => Object.hasOwn(b, key) && identical(a[key], b[key], levels - 1))
  );
}

class PlainObject extends PlainBranch<Record<string, unknown>> {
  readonly kind = 'object';
  readonly typeName = 'object';
  readonly #keys = Object.keys(this.value);
  readonly size = this.#keys.length;
  #positions?: Map<string, number>;

  at(index: number): Node {
    return toNode(this.value[this.keyAt(index)]);
  }

  keyAt(index: number): string {
    return this.#keys[index] as string;
  }

  indexOf(key: string): number {
    if (this.size < 32) return this.#keys.indexOf(key);
    return (this.#positions ??= uniqueSegments(this.#keys)).get(key) ?? -1;
  }
}

class PlainMap extends PlainBranch<Map<unknown, unknown>> {
  readonly kind = 'map';
  readonly typeName = 'Map';
  readonly size = this.value.size;
  readonly #values = [...this.value.values()];
  readonly #positions = uniqueSegments([...this.value.keys()].map((key) => keySegment(toNode(key))));
  readonly #segments = [...this.#positions.keys()];

  at(index: number): Node {
    return toNode(this.#values[index]);
  }

  keyAt(index: number): string {
    return this.#segments[index] as string;
  }

  indexOf(key: string): number {
    return this.#positions.get(key) ?? -1;
  }
}

/** Wrapping a large object or Map lists its keys, which should not happen again for every row shown. */
const largeBranches = new WeakMap<object, Branch>();

/** A view of a storable value, which must not change while the view is in use. */
export function toNode(value: unknown): Node {
  if (typeof value === 'string') return createLeaf(STRING, value);
  if (typeof value === 'number') return createLeaf(NUMBER, Object.is(value, -0) ? '-0' : numberText(value));
  if (typeof value === 'boolean') return createLeaf(BOOLEAN, String(value));
  if (typeof value === 'bigint') return createLeaf(BIGINT, String(value));
  if (value === null) return createLeaf(NULL, 'null');
  if (typeof value !== 'object') return createLeaf(UNDEFINED, 'undefined');
  if (Array.isArray(value)) return new PlainSequence(value);
  if (value instanceof Date) return createLeaf(DATE, value.toJSON() ?? 'Invalid Date');
  if (value instanceof Uint8Array) return bytesLeaf(value, Buffer?.isBuffer(value) ? BUFFER : BYTES);
  if (ArrayBuffer.isView(value)) return new PlainSequence(value as TypedArray);
  const known = largeBranches.get(value);
  if (known) return known;
  let branch: Branch;
  if (value instanceof Set) branch = new PlainSequence(value);
  else if (value instanceof Map) branch = new PlainMap(value);
  else branch = new PlainObject(value as Record<string, unknown>);
  if (branch.size > 256) largeBranches.set(value, branch);
  return branch;
}

/** One fresh value of each type that a store holds. */
export function plainBlanks(): Node[] {
  return ['', 0, 0n, false, new Date(), {}, [], new Map(), new Set(), new Uint8Array(), null, undefined].map(toNode);
}

function leafValue(node: Leaf): unknown {
  if (node.bytes) return node.type === BUFFER ? Buffer?.from(node.bytes) : node.bytes;
  const { type, text } = node;
  if (type.input === 'text') return text;
  if (type.input === 'boolean') return text === 'true';
  if (type.input === 'date') return new Date(text);
  if (type.input === 'none') return text === 'null' ? null : undefined;
  const number = Number(text);
  if (type === NUMBER) return number;
  const wouldRound = type.input === 'integer' ? !Number.isSafeInteger(number) : isRounded(text);
  return type.name === BIGINT.name || wouldRound ? BigInt(text) : number;
}

/** Whether `toValue` gives the very object that the node shows. */
export function isPlain(node: Node): boolean {
  return node.kind === 'leaf' ? node.bytes !== undefined : node.plain !== undefined;
}

/**
 * The JavaScript value of any node. A file's integers that a number would round become bigints. `own` may give the
 * value of any part in its own way.
 */
export function toValue(node: Node, own?: (part: Node) => unknown, trail = new Trail()): unknown {
  const given = own?.(node);
  if (given !== undefined) return given;
  if (node.kind === 'leaf') return leafValue(node);
  if (node.plain) return node.plain;
  if (!trail.enter(node)) {
    throw new SlotkeeperError(
      'cycle',
      msg('This {type} refers to itself, so it cannot be copied here.', { type: getTypeLabel(node.typeName) }),
    );
  }
  const items: unknown[] = [];
  for (let index = 0; index < node.size; index++) items.push(toValue(node.at(index), own, trail));
  trail.leave(node);
  if (node.kind === 'set') return new Set(items);
  if (isSequence(node)) return isTypedArrayName(node.typeName) ? fromElements(node.typeName, items) : items;
  if (node.kind === 'map') return new Map(items.map((item, index) => [toMapKey(node.keyAt(index)), item]));
  // Unlike assignment, fromEntries keeps a `__proto__` key as data.
  return Object.fromEntries(items.map((item, index) => [node.keyAt(index), item]));
}

/** The map key that a pointer segment stands for. */
export function toMapKey(segment: string, references?: References): unknown {
  if (isRounded(segment)) {
    throw new SlotkeeperError(
      'invalid-value',
      msg(
        'As a number, the key {segment} would be rounded. Write \'{\'"$bigint":"{segment}"\'}\' for a bigint, or "{segment}" for text.',
        { segment },
      ),
    );
  }
  try {
    return removeTags(JSON.parse(keyJson(segment).replace(/#\d+$/, '')), references);
  } catch (cause) {
    throw new SlotkeeperError(
      'invalid-value',
      msg('The key {segment} starts like JSON but is not valid JSON. Put it in double quotes to use it as text.', {
        segment,
      }),
      { cause },
    );
  }
}
