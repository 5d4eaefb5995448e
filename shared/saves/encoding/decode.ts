// Decodes with cbor-x into plain data that bears class names. The extensions here read the tags of `tags.ts`.
// These entries omit cbor-x's optional native module, without which a save's many short strings load faster.
import { Decoder } from 'cbor-x/decode';
import { addExtension } from 'cbor-x/encode';
import { tooDeep } from '../../limits.ts';
import { CLASS, collectContainers, fillMembers, copyClass, setField, type Fields } from '../../values/graph.ts';
import { HEADER, NodeBuffer, TAG } from './tags.ts';
import { decodeWtf8, PROTO_ALIAS, upgradeCbor } from './upgrade.ts';

/** Printing a bigint in decimal takes more than linear time, so an imported one is limited. */
const MAX_IMPORTED_BIGINT_BYTES = 4096;

export interface Decoded {
  /** Several if they were saved together. */
  values: unknown[];
  hasShared: boolean;
  hasClasses: boolean;
}

export interface DecodeOptions {
  /** The data is being imported. */
  untrusted?: boolean;
  /** A game loads its own checksummed save, so data with `HEADER` is not scanned first. */
  skipValidation?: boolean;
  /** A record that gets a prototype from this is an instance at once, and does not count for `hasClasses`. */
  findPrototype?(className: string, record: Fields): object | undefined;
}

interface SharedEntry {
  /** Undefined while the content is being read, unless a cycle has referred to it. */
  value?: object;
  createContainer(): object;
}

interface State extends Pick<DecodeOptions, 'findPrototype'> {
  shared: SharedEntry[];
  deferred: object[];
  parts: unknown[];
  /** Those that a record may have in place of Object's. */
  recordPrototypes: Set<unknown>;
  hasClasses: boolean;
}

function createState(findPrototype?: State['findPrototype']): State {
  return { shared: [], deferred: [], parts: [], recordPrototypes: new Set([null]), hasClasses: false, findPrototype };
}

/** Of the running `decodeCbor` call, which runs no code of the game's and so is never reentered. */
let state = createState();

function fail(reason: string): never {
  throw new Error(reason);
}

function isRecord(value: unknown): value is Fields {
  if (typeof value !== 'object' || value === null) return false;
  return (Object.getPrototypeOf(value) ?? Object.prototype) === Object.prototype;
}

/** `container` was referred to before `content` could be read. */
function fillContainer(container: object, content: unknown): object {
  const prototype = content ? (Object.getPrototypeOf(content) as object | null) : undefined;
  if (state.recordPrototypes.has(prototype) && isRecord(container)) Object.setPrototypeOf(container, prototype ?? null);
  if (prototype !== Object.getPrototypeOf(container)) fail('content of the wrong container type');
  fillMembers(copyClass(container, content as object), content as object);
  return container;
}

/** With `handlesRead`, cbor-x passes its read function in place of the tag's content. */
function createSharedDecoder(createContainer: () => object) {
  function decodeShared(read: () => object): object {
    const entry: SharedEntry = { value: undefined, createContainer };
    state.shared.push(entry);
    const content = read();
    return (entry.value = entry.value ? fillContainer(entry.value, content) : content);
  }
  return Object.assign(decodeShared, { handlesRead: true });
}

const DECODERS: Record<keyof typeof TAG, (content: never) => unknown> = {
  entries: Object.fromEntries,
  paddedText: (text: string) => text.slice(1),
  partList: (items: unknown[]) => items.at(-1),
  part: (part: unknown) => void state.parts.push(part),
  partReference(index: number) {
    const part = (Number.isInteger(index) && state.parts[index]) || fail('a part that is missing or used twice');
    state.parts[index] = undefined;
    return part;
  },
  instance(content: [unknown, unknown]) {
    const record = content[1];
    if (typeof content[0] !== 'string' || !isRecord(record)) fail('a malformed instance');
    const prototype = state.findPrototype?.(content[0], record);
    if (prototype) {
      state.recordPrototypes.add(prototype);
      return Object.setPrototypeOf(record, prototype) as object;
    }
    record[CLASS] = content[0];
    state.hasClasses = true;
    return record;
  },
  deferred(container: object) {
    state.deferred.push(container);
    return container;
  },
  reference(index: number) {
    const entry = (Number.isInteger(index) && state.shared[index]) || fail('a reference to no shared object');
    return (entry.value ??= entry.createContainer());
  },
  sharedObject: createSharedDecoder(() => ({})),
  sharedArray: createSharedDecoder(() => []),
  sharedMap: createSharedDecoder(() => new Map()),
  sharedSet: createSharedDecoder(() => new Set()),
  escapedText: (literal: string) => String(JSON.parse(literal)),
  wtf8Text: decodeWtf8,
  sparseArray([items, holeIndexes]: [unknown[], number[]]) {
    for (const index of holeIndexes) delete items[index];
    return items;
  },
  nullPrototype: (record: unknown) => (isRecord(record) ? Object.setPrototypeOf(record, null) : fail('not a record')),
};

// cbor-x's types require a class to encode, which decoding does not need.
for (const [name, decode] of Object.entries(DECODERS)) {
  addExtension({ tag: TAG[name as keyof typeof TAG], decode } as never);
}

// Records store the keys of one shape once, and leave CBOR's maps to stand for a Map.
const decoder = new Decoder({ useRecords: true, mapsAsObjects: false, copyBuffers: true });

/** cbor-x adds a property to its source, and returns untagged bytes in the source's class. */
function createSource({ buffer, byteOffset, length }: Uint8Array): Uint8Array {
  return NodeBuffer?.from(buffer, byteOffset, length) ?? new Uint8Array(buffer, byteOffset, length);
}

/**
 * V8 discards the optimised decoder when it collects the last load's source or record readers, and the next load then
 * takes several times as long. So both stay reachable until that load.
 */
const retainedSource = createSource(Uint8Array.of(0));

function readValues(bytes: Uint8Array): unknown[] {
  const values: unknown[] = [];
  let filledCount = 0;
  let pendingCount = 0;
  Object.assign(decoder, { structures: [] }).decode(retainedSource);
  decoder.decodeMultiple(createSource(bytes), (item: unknown) => {
    if (pendingCount) fillContainer(state.deferred[filledCount++] as object, item);
    else values.push(item);
    pendingCount = state.deferred.length - filledCount;
  });
  if (pendingCount) fail('unexpected end of data');
  return values;
}

/** Re-adds every field, to preserve their order. */
function restoreProtoKey(record: Fields): void {
  for (const [key, value] of Object.entries(record)) {
    delete record[key];
    setField(record, key === PROTO_ALIAS ? '__proto__' : key, value);
  }
}

export function decodeCbor(stored: Uint8Array, options: DecodeOptions = {}): Decoded {
  const { untrusted, skipValidation, findPrototype } = options;
  const hasHeader = HEADER.every((byte, index) => stored[index] === byte);
  const body = hasHeader ? stored.subarray(HEADER.length) : stored;
  const { bytes, hasProtoAlias } =
    hasHeader && skipValidation
      ? { bytes: body, hasProtoAlias: false }
      : upgradeCbor(body, untrusted ? MAX_IMPORTED_BIGINT_BYTES : Infinity);
  state = createState(findPrototype);
  try {
    const values = readValues(bytes);
    if (!skipValidation || hasProtoAlias) {
      // `collectContainers` also enforces the depth limit.
      for (const value of values) {
        for (const container of collectContainers(value)) {
          if (hasProtoAlias && Object.hasOwn(container, PROTO_ALIAS)) restoreProtoKey(container as object as Fields);
        }
      }
    }
    return { values, hasShared: state.shared.length > 0, hasClasses: state.hasClasses };
  } catch (error) {
    throw error instanceof RangeError && /stack/.test(error.message) ? tooDeep() : error;
  } finally {
    state = createState();
  }
}
