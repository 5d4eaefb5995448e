import { withLocation } from '../../errors.ts';
import { Classes } from '../encoding/classes.ts';
import type { DecodeOptions } from '../encoding/decode.ts';
import { findInstancePrototype } from '../encoding/instances.ts';
import { reviveInstances } from '../encoding/revive.ts';
import {
  decodeGraph,
  decodeValue,
  encodeValues,
  groupValues,
  getMemberIndex,
  type EncodedValue,
} from '../encoding/values.ts';
import { toPairs, validateKeyData, type Key, type Objects } from './key.ts';

export type Encoded = Map<string, EncodedValue>;

/** Plain data by name, which bears the names of its classes, except for the instances that `findPrototype` makes. */
export function decodePlain(
  objects: Encoded,
  findPrototype?: DecodeOptions['findPrototype'],
): { data: Record<string, unknown>; hasClasses: boolean } {
  const values = new Map<string, unknown>();
  let hasClasses = false;
  for (const group of groupValues(objects)) {
    let decoded;
    for (const [name, object] of group) {
      try {
        decoded ??= decodeGraph(object, { skipValidation: true, findPrototype });
      } catch (error) {
        throw withLocation(name, error);
      }
      values.set(name, decoded.values[getMemberIndex(object) ?? 0]);
      hasClasses ||= decoded.hasClasses;
    }
  }
  return { data: Object.fromEntries(Array.from(objects.keys(), (name) => [name, values.get(name)])), hasClasses };
}

/** A game's values to bytes and back, with its classes and keys. */
export class Codec {
  readonly #classes: Classes;
  /** For a key with `revive`, which makes its own instances. */
  readonly #lenient: Classes;

  constructor(classes: Classes) {
    this.#classes = classes;
    this.#lenient = new Classes(classes.listed, 'delegate');
  }

  readonly isListed = (className: string): boolean => this.#classes.byName.has(className);

  readonly #findPrototype: DecodeOptions['findPrototype'] = (className, record) =>
    findInstancePrototype(this.#classes.byName.get(className), record);

  encode(objects: Objects): Encoded {
    const pairs = toPairs(objects);
    const revived = new Set(pairs.flatMap(([{ name, revive: own }]) => (own ? name : [])));
    const named = pairs.map(([{ name }, value]) => [name, value] as const);
    const encoded = encodeValues(named, (name) => (revived.has(name) ? this.#lenient : this.#classes));
    for (const [key] of pairs)
      if (key.validate) validateKeyData(key, decodeValue(encoded.get(key.name) as EncodedValue));
    return encoded;
  }

  decode(objects: Encoded): Record<string, unknown> {
    const { data, hasClasses } = decodePlain(objects, this.#findPrototype);
    return hasClasses ? (reviveInstances(data, this.#classes, []) as typeof data) : data;
  }

  /** The default is loaded as if it had been saved, so that every load has a copy of its own. */
  decodeAs<Value>(key: Key<Value>, objects: Encoded, fallback = key.default): Value | undefined {
    const { name } = key;
    const object = objects.get(name) ?? (fallback === undefined ? undefined : this.encode([[key, fallback]]).get(name));
    if (!object) return undefined;
    // `validate` takes plain data.
    const { data, hasClasses } = decodePlain(new Map([[name, object]]), key.validate ? undefined : this.#findPrototype);
    validateKeyData(key, data[name]);
    const value = hasClasses ? reviveInstances(data[name], this.#classes, [name]) : data[name];
    return key.revive ? key.revive(value as never) : (value as Value);
  }
}
