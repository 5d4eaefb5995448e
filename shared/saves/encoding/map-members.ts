// Copy-on-write traversal, in the order in which cbor-x writes members. Each function returns the container itself
// unless the visitor replaced a member.
import type { Fields } from '../../values/graph.ts';

export interface Visitor {
  /** Returns `value` or its replacement. It is not called for a number other than -0. */
  visit(value: unknown, depth: number): unknown;
}

export function mapItems(items: unknown[], visitor: Visitor, depth: number): unknown[] {
  let result = items;
  for (let index = 0; index < items.length; index++) {
    const item = items[index];
    if (typeof item === 'number' && !Object.is(item, -0)) continue;
    const replacement = visitor.visit(item, depth);
    if (replacement === item) continue;
    if (result === items) result = items.slice();
    result[index] = replacement;
  }
  return result;
}

/** V8 assigns faster than it spreads once it has seen many shapes, but assigning `__proto__` would set the prototype. */
export function copyRecord(record: object): Fields {
  return Object.hasOwn(record, '__proto__') ? { ...record } : Object.assign({}, record as Fields);
}

/** `record` is modified in place if `isCopy`. */
export function mapRecord(record: Fields, visitor: Visitor, depth: number, isCopy: boolean): Fields {
  let result = isCopy ? record : undefined;
  for (const key in record) {
    // V8 compiles this form of the check away inside `for…in`, but not `Object.hasOwn`.
    if (!Object.prototype.hasOwnProperty.call(record, key)) continue;
    const value = record[key];
    if (typeof value === 'number' && !Object.is(value, -0)) continue;
    const replacement = visitor.visit(value, depth);
    if (replacement === value) continue;
    result ??= copyRecord(record);
    result[key] = replacement;
  }
  return result ?? record;
}

export function mapCollection(
  collection: Map<unknown, unknown> | Set<unknown>,
  visitor: Visitor,
  depth: number,
): object {
  const members: unknown[] = [];
  if (collection instanceof Set) collection.forEach((member) => members.push(member));
  else collection.forEach((value, key) => members.push(key, value));
  const mapped = mapItems(members, visitor, depth);
  if (mapped === members) return collection;
  if (collection instanceof Set) return new Set(mapped);
  const map = new Map();
  for (let index = 0; index < mapped.length; index += 2) map.set(mapped[index], mapped[index + 1]);
  return map;
}
