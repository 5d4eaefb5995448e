import { SlotkeeperError } from '../../errors.ts';
import { msg } from '../../messages/text.ts';
import { checkOptions, wrongArgument } from '../../options.ts';

export interface KeyOptions<Value, Data = Value> {
  /** Checks the plain data at each save and load: a function that throws or returns false, or a schema with `parse`. */
  validate?: ((data: unknown) => unknown) | { parse(data: unknown): unknown };
  /** Turns the loaded data into the value. */
  revive?(data: Data): Value;
  /** A copy of this is loaded where nothing was saved. */
  default?: Value;
}

/** The name of an object or a setting, with the type of its value. */
export interface Key<Value> extends KeyOptions<Value, never> {
  readonly name: string;
}

export type KeyWithDefault<Value> = Key<Value> & { default: Value };

export type KeyOrName<Value = unknown> = Key<Value> | string;

/** Values by name, or pairs of a key and its value. */
export type Objects = object | Iterable<readonly [KeyOrName, unknown]>;

export function defineKey<Value, Data = Value>(
  name: string,
  options: KeyOptions<Value, Data> & { default: Value },
): KeyWithDefault<Value>;
export function defineKey<Value, Data = Value>(name: string, options?: KeyOptions<Value, Data>): Key<Value>;
export function defineKey<Value, Data>(name: string, options: KeyOptions<Value, Data> = {}): Key<Value> {
  return Object.freeze({ ...checkOptions(options, ['validate', 'revive', 'default']), name: toKey(name).name });
}

export function toKey<Value>(key: KeyOrName<Value>): Key<Value> {
  if (typeof key === 'string') return { name: key };
  if (typeof key === 'object' && typeof key?.name === 'string') return key;
  throw wrongArgument(msg('name must be a string or a key from defineKey.'));
}

export function toPairs(objects: Objects): [Key<unknown>, unknown][] {
  if (typeof objects !== 'object' || objects === null) {
    throw wrongArgument(msg('objects must be an object that holds values by name.'));
  }
  const pairs = Symbol.iterator in objects ? [...(objects as Iterable<[KeyOrName, unknown]>)] : Object.entries(objects);
  if (!pairs.every(Array.isArray)) throw wrongArgument(msg('objects must be pairs of a key and a value.'));
  return pairs.map(([key, value]) => [toKey(key), value]);
}

export function validateKeyData({ name, validate: rule }: Key<unknown>, data: unknown): void {
  let cause: unknown;
  try {
    if (typeof rule === 'object') rule.parse(data);
    if (typeof rule !== 'function' || rule(data) !== false) return;
  } catch (error) {
    cause = error;
  }
  const why = cause instanceof Error ? ` ${cause.message}` : '';
  const text = msg('The value of "{name}" fails its key\'s validation.{why}', { name, why });
  throw new SlotkeeperError('invalid-value', text, { cause });
}
