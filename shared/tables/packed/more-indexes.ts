import { SlotkeeperError } from '../../errors.ts';
import { msg } from '../../messages/text.ts';
import type { Scalar } from './layout.ts';

/** A value, or several that make a composite key. */
export type IndexKey = Scalar | readonly Scalar[];

export interface Index<K, Found> {
  /** The number of distinct keys. */
  readonly size: number;
  has(key: K): boolean;
  get(key: K): Found;
}

/** One Map key for each composite key. Text is quoted, so that `['1', 2]`, `[1, 2]` and `'1,2'` stay apart. */
function flatten(key: IndexKey): Scalar {
  const spell = (part: Scalar) => (typeof part === 'string' ? JSON.stringify(part) : String(part));
  if (typeof key === 'string') return key.startsWith('[') ? `[[${key}` : key;
  if (typeof key === 'bigint' && Number.isSafeInteger(Number(key))) return Number(key);
  return typeof key === 'object' && key !== null ? `[${key.map(spell).join()}]` : key;
}

export function uniqueIndex<Row, K extends IndexKey>(
  rows: Iterable<Row>,
  keyOf: (row: Row) => K,
): Index<K, Row | undefined> {
  const found = new Map<Scalar, Row>();
  for (const row of rows) {
    const key = flatten(keyOf(row));
    if (key === null) continue;
    if (found.has(key)) {
      throw new SlotkeeperError(
        'duplicate-key',
        msg('The key {key} belongs to two rows: {first} and {second}. Use groupBy() for keys that repeat.', {
          key,
          first: String(found.get(key)),
          second: String(row),
        }),
      );
    }
    found.set(key, row);
  }
  return { size: found.size, has: (key) => found.has(flatten(key)), get: (key) => found.get(flatten(key)) };
}

export function groupIndex<Row, K extends IndexKey>(
  rows: Iterable<Row>,
  keyOf: (row: Row) => K,
): Index<K, readonly Row[]> {
  const groups = new Map<Scalar, Row[]>();
  for (const row of rows) {
    const key = flatten(keyOf(row));
    if (!groups.get(key)?.push(row)) groups.set(key, [row]);
  }
  for (const group of groups.values()) Object.freeze(group);
  return { size: groups.size, has: (key) => groups.has(flatten(key)), get: (key) => groups.get(flatten(key)) ?? [] };
}
