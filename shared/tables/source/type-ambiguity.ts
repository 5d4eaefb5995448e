import { listAlternatives, msg, type Text } from '../../messages/text.ts';
import { splitItems, type Decimal } from './cells.ts';
import { findSignificantZero, itemSeparator, type SomeCell } from './infer.ts';
import { findOddCells, type OddCells } from './odd-cells.ts';
import { quoteText } from './cell-location.ts';
import type { ColumnType } from './settings.ts';

export interface TypeAmbiguity {
  /** The text of a cell that shows it. */
  cell: string;
  text: Text;
  types: ColumnType[];
}

/** Why a column's cells do not settle its type. `fitting` are the types that they allow, and an item is no array. */
export function findTypeAmbiguity(
  name: string,
  fitting: ColumnType[],
  someCell: SomeCell,
  decimal: Decimal,
  isItem: boolean,
): TypeAmbiguity | undefined {
  if (fitting.length > 1) {
    const isList = fitting[0] === 'string[]';
    let cell = '';
    someCell((text) => (cell = text).includes(isList ? '|' : ','));
    return { cell, types: fitting, text: isList ? listOrText(name, cell) : numberOrArray(name, cell, fitting) };
  }
  if (fitting[0] === 'float' || fitting[0] === 'float[]') {
    const separator = fitting[0] === 'float[]' ? itemSeparator(someCell) : undefined;
    const itemsOf = (text: string) => (separator ? splitItems(text, separator, 'float') : [text]);
    const item = findSignificantZero((visit) => someCell((text) => itemsOf(text).some(visit)));
    if (item === undefined) return undefined;
    let cell = item;
    someCell((text) => itemsOf((cell = text)).includes(item));
    const types: ColumnType[] = separator ? ['float[]', 'string[]'] : fitting;
    return { cell, types, text: numberOrCode(name, item, separator ? '[]' : '') };
  }
  const odd = fitting[0]!.startsWith('string') ? findOddCells(someCell, decimal) : undefined;
  if (!odd || (isItem && odd.types.some((type) => type.endsWith('[]')))) return undefined;
  return { cell: odd.first, types: [...odd.types, ...fitting], text: mistakeOrText(name, odd) };
}

function listOrText(name: string, cell: string): Text {
  return msg('{cell} could be a list, or text with a bar in it. Which type is {name}: string[] or string?', {
    cell: quoteText(cell),
    name: quoteText(name),
  });
}

function numberOrCode(name: string, cell: string, list: string): Text {
  const number = cell.replace(/0+$/, '');
  return msg(
    'As a number, {cell} is {number}. As a version or a chapter, it is not. Which type is {name}: float{list} or string{list}?',
    { cell: quoteText(cell), number, name: quoteText(name), list },
  );
}

function numberOrArray(name: string, example: string, types: ColumnType[]): Text {
  const isArray = types.some((type) => type.endsWith('[]'));
  return isArray
    ? msg('{example} is ambiguous: it could be a number or an array. Which type is {name}: {types} or string?', {
        example: quoteText(example),
        name: quoteText(name),
        types,
      })
    : msg(
        '{example} is ambiguous: it could have a decimal comma or a comma between thousands. Which type is {name}: {types} or string?',
        { example: quoteText(example), name: quoteText(name), types },
      );
}

function mistakeOrText(name: string, { first, count, types }: OddCells): Text {
  const [cell, column] = [quoteText(first), quoteText(name)];
  return msg(
    '{cell} is {count, plural, =1 {the only cell} other {the first of # cells}} that would make text of a column of {types}. Correct or empty it, or say which type {column} is.',
    { cell, count, column, types: listAlternatives(types) },
  );
}
