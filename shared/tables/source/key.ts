import { msg, verbatim, type Text } from '../../messages/text.ts';
import type { Value } from '../packed/layout.ts';
import { findColumn, noSuchColumn, splitName, type Column, type Sheet } from './columns.ts';
import { isKeyName } from './header-rows.ts';
import { quoteText, createCellError } from './cell-location.ts';
import type { Question, TableSettings } from './settings.ts';

const canBeKey = ({ name, type }: Column) =>
  ['int', 'int64', 'string'].includes(type) && splitName(name).position === undefined;

/** Floats that differ as text, such as 1.1 and 1.10, are equal as numbers. */
function askAboutFloatKey(sheet: string | undefined, headerIndex: number, { name, column }: Column): Question {
  const text = msg('{name} holds floats, which cannot be a key. Is it a key of text, or has the table no key?', {
    name: quoteText(name),
  });
  const answers: Question['answers'] = [
    { label: verbatim('string'), settings: { types: { [name]: 'string' } } },
    { label: msg('No key'), settings: { key: null } },
  ];
  return { sheet, row: headerIndex + 1, column, text, answers };
}

/** The chosen column, else one named `id` or `key`, else the first if it tells the rows apart. */
export function chooseKey(
  { grid, layout, rows }: Sheet,
  columns: Column[],
  { key, ignoreMissing }: TableSettings,
  valueAt: (index: number, column: Column) => Value,
): { column?: Column; note?: Text; question?: Question } {
  if (key === null) return {};
  const chosen = key === undefined ? undefined : findColumn(grid, layout.header, columns, key);
  if (chosen && canBeKey(chosen)) return { column: chosen };
  if (chosen?.type === 'float') return { question: askAboutFloatKey(grid.origin.sheet, layout.header, chosen) };
  if (chosen) {
    throw createCellError(
      'bad-setting',
      grid.origin,
      msg('{name} cannot be the key, which must be a single column of int, int64 or string.', {
        name: quoteText(chosen.name),
      }),
    );
  }
  if (key !== undefined && !ignoreMissing) throw noSuchColumn(grid, columns, key);

  const named = columns.find(({ name }) => isKeyName(name));
  const column = named ?? columns[0]!;
  if (named?.type === 'float') return { question: askAboutFloatKey(grid.origin.sheet, layout.header, named) };
  if (!canBeKey(column)) return {};
  if (named) return { column };
  const keys = new Set<Value>();
  for (let index = 0; index < rows.length; index++) keys.add(valueAt(index, column));
  keys.delete(null);
  keys.delete('');
  // Under a name such as `itemId`, a rare repeat is a slip to report. Many are a list for each id, as in drops.
  const slips = /(Id|ID|_id)$/.test(column.name) ? Math.floor(rows.length / 10) : 0;
  if (rows.length - keys.size <= slips) return { column };
  const name = quoteText(column.name);
  const note = msg('{name} repeats or has empty cells, so the table has no key. Its rows are found by position.', {
    name,
  });
  return { note };
}
