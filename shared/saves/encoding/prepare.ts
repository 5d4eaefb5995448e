// The pass before cbor-x. It rejects what cannot be stored, finds repeated objects, escapes what cbor-x would alter and
// defers deep containers. Records are copied, so that cbor-x writes what was checked and no getter runs twice.
import { Tag } from 'cbor-x/decode';
import { MAX_BYTES, tooLarge } from '../../limits.ts';
import { emptyLike, isContainer, setField, type Fields } from '../../values/graph.ts';
import { OVERRIDES } from './class-shape.ts';
import { NO_CLASSES, type Classes, type SavedForm } from './classes.ts';
import { NEGATIVE_ZERO } from './encode.ts';
import { mayHaveFields } from './hidden-state.ts';
import { copyRecord, mapCollection, mapItems, mapRecord, type Visitor } from './map-members.ts';
import { createUnstorableError } from './refusals.ts';
import { REFERENCE_TAG, TAG } from './tags.ts';

/** Deeper containers are written after the value, so that no chain of neighbours overflows the stack. */
const MAX_INLINE_DEPTH = 200;

/** The longest array that cbor-x decodes. */
const MAX_ARRAY_LENGTH = 112_810_000;

/** cbor-x renames the first, and reads the others from the object. */
const RESERVED_KEYS = ['__proto__', 'constructor', 'hasOwnProperty'];

/** cbor-x replaces a lone surrogate, and drops a leading U+FEFF. */
function needsEscape(text: string): boolean {
  return text !== '' && (text.charCodeAt(0) === 0xfeff || !(text as { isWellFormed?(): boolean }).isWellFormed?.());
}

function escapeText(text: string): string | Tag {
  return needsEscape(text) ? new Tag(JSON.stringify(text), TAG.escapedText) : text;
}

/** A direct-mapped cache: the same few keys occur in most records. */
const safeKeys = Array.from({ length: 256 }, () => '');

function hasUnsafeKey(record: object): boolean {
  for (const key in record) {
    const index = (key.length * 37 + key.charCodeAt(0)) & 255;
    if (safeKeys[index] === key) continue;
    if (RESERVED_KEYS.includes(key) || needsEscape(key)) return true;
    safeKeys[index] = key;
  }
  return false;
}

export function copyFields({ data, omit, overrides }: SavedForm): Fields {
  const copy: Fields = omit ? {} : copyRecord(data);
  if (omit) for (const key of Object.keys(data)) if (!omit.has(key)) setField(copy, key, (data as Fields)[key]);
  if (overrides) copy[OVERRIDES] = overrides;
  return copy;
}

export interface PreparedValue {
  /** The value, then the content of each deferred container. */
  items: unknown[];
  /** The tag that stands for an object's later occurrences. Its value is assigned once shared objects are numbered. */
  references: Map<object, Tag>;
  /** Only decoding shows whether it is too deep, or contains a cycle that cannot be revived. */
  needsDecodeCheck: boolean;
}

/** Prepares the values of one save, which may share objects. */
export class Preparer implements Visitor {
  readonly #visited = new Set<object>();
  /** In the order of `#visited`: what stands for each object at its first occurrence. */
  readonly #replacements: unknown[] = [];
  #classes = NO_CLASSES;
  #references = new Map<object, Tag>();
  #referenceCount = 0;
  #deferred: SavedForm[] = [];
  #needsDecodeCheck = false;

  prepare(value: unknown, classes: Classes): PreparedValue {
    this.#classes = classes;
    this.#references = new Map();
    this.#deferred = [];
    this.#needsDecodeCheck = false;
    const items = [this.visit(value, 0)];
    for (const form of this.#deferred) items.push(this.#prepareForm(form, 1));
    return { items, references: this.#references, needsDecodeCheck: this.#needsDecodeCheck || items.length > 1 };
  }

  visit(value: unknown, depth: number): unknown {
    if (typeof value === 'object') return value && this.#visitObject(value, depth + 1);
    if (typeof value === 'string') return escapeText(value);
    if (typeof value === 'function' || typeof value === 'symbol') throw createUnstorableError(typeof value);
    return Object.is(value, -0) ? NEGATIVE_ZERO : value;
  }

  #visitObject(object: object, depth: number): unknown {
    const visitedCount = this.#visited.size;
    this.#visited.add(object);
    if (this.#visited.size === visitedCount) return this.#getReference(object);
    this.#replacements.push(object);
    return (this.#replacements[visitedCount] = this.#prepareObject(object, depth));
  }

  /** What stands for each of `objects` at its first occurrence. */
  findReplacements(objects: ReadonlySet<object>): Map<object, unknown> {
    const replacements = new Map<object, unknown>();
    let index = 0;
    for (const object of this.#visited) {
      if (replacements.size === objects.size) break;
      if (objects.has(object)) replacements.set(object, this.#replacements[index]);
      index++;
    }
    return replacements;
  }

  #getReference(object: object): Tag {
    this.#referenceCount++;
    let tag = this.#references.get(object);
    if (!tag) this.#references.set(object, (tag = new Tag(0, REFERENCE_TAG)));
    return tag;
  }

  #prepareObject(object: object, depth: number): unknown {
    if (depth <= MAX_INLINE_DEPTH) {
      const prototype: unknown = Object.getPrototypeOf(object);
      if (prototype === Object.prototype && Object.getOwnPropertySymbols(object).length === 0) {
        return this.#prepareRecord(copyRecord(object), depth);
      }
      if (prototype === Array.prototype && !mayHaveFields(object as unknown[])) {
        return mapItems(object as unknown[], this, depth);
      }
    }
    const form = this.#classes.getSavedForm(object);
    if (depth <= MAX_INLINE_DEPTH || !isContainer(form.data)) return this.#prepareForm(form, depth);
    this.#deferred.push(form);
    return new Tag(form.name === undefined ? emptyLike(form.data) : {}, TAG.deferred);
  }

  #prepareForm(form: SavedForm, depth: number): unknown {
    const { data, name } = form;
    if (name !== undefined) {
      const referenceCount = this.#referenceCount;
      const record = this.#prepareRecord(copyFields(form), depth);
      if (form.isRevived && this.#referenceCount > referenceCount) this.#needsDecodeCheck = true;
      return new Tag([escapeText(String(name)), record], TAG.instance);
    }
    if (Array.isArray(data)) return this.#prepareArray(data, depth);
    if (data instanceof Map || data instanceof Set) return mapCollection(data, this, depth);
    if (ArrayBuffer.isView(data) && data.byteLength > MAX_BYTES) throw tooLarge();
    if (!isContainer(data)) return data;
    const record = this.#prepareRecord(copyFields(form), depth);
    return Object.getPrototypeOf(data) === null ? new Tag(record, TAG.nullPrototype) : record;
  }

  #prepareArray(array: unknown[], depth: number): unknown {
    if (array.length > MAX_ARRAY_LENGTH) throw tooLarge();
    const holeIndexes: number[] = [];
    for (let index = 0; index < array.length; index++) if (!(index in array)) holeIndexes.push(index);
    const items = mapItems(array, this, depth);
    return holeIndexes.length ? new Tag([items, holeIndexes], TAG.sparseArray) : items;
  }

  #prepareRecord(record: Fields, depth: number): unknown {
    const prepared = mapRecord(record, this, depth, true);
    if (!hasUnsafeKey(record)) return prepared;
    const entries = Object.entries(prepared).map(([key, value]) => [escapeText(key), value]);
    return new Tag(entries, TAG.entries);
  }
}
