import type { ScalarType } from '../packed/layout.ts';
import type { ColumnType } from './settings.ts';

const SPELLINGS: [ScalarType, RegExp][] = [
  ['int', /^(int|integer|int32|i32|u?short|u?int(8|16)|s?byte)$/],
  ['int64', /^(u?long|u?int64|i64|bigint|uint|uint32)$/],
  ['float', /^(float(32|64)?|double|single|number|decimal|f32|f64)$/],
  ['bool', /^(bool|boolean)$/],
  ['string', /^(string|str|text|date|datetime)$/],
];

const ARRAYS = [/^(.+)\[\]$/, /^\[(.+)\]$/, /^(?:list|array)<(.+)>$/, /^\(?(?:list|array|set)(?:#.*\))?\)?,(.+)$/];

/** Reads a cell of a type row as C#, TypeScript and Luban spell it: `long`, `int[]`, `List<int>`, `(list#sep=;),int`. */
export function parseTypeName(cell: string): ColumnType | undefined {
  if (cell.length > 200) return undefined;
  const text = cell.toLowerCase().replace(/\s/g, '');
  const item = ARRAYS.map((pattern) => pattern.exec(text)?.[1]).find(Boolean);
  const bare = (item ?? text).replace(/^\(|[?!)]*([#&].*)?$/g, '');
  const type = SPELLINGS.find(([, pattern]) => pattern.test(bare))?.[0];
  return type && (item ? `${type}[]` : type);
}

/** Words such as `text`, `number` and `long` are also names and values, so they alone prove nothing. */
export function isSurelyType(cell: string): boolean {
  return parseTypeName(cell) !== undefined && /int|float|str|bool|[[<]/i.test(cell);
}

export function isEnumName(cell: string): boolean {
  return /^[A-Z][A-Za-z\d]*[a-z][A-Za-z\d]*$/.test(cell);
}
