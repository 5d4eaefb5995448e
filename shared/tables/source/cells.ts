import { msg, type Text } from '../../messages/text.ts';
import type { Scalar, ScalarType } from '../packed/layout.ts';
import { quoteText } from './cell-location.ts';
import type { TableSettings } from './settings.ts';

export type Decimal = TableSettings['decimal'];

const CAUSES = {
  int: (cell) => msg('{cell} is not a whole number.', { cell }),
  float: (cell) => msg('{cell} is not a number.', { cell }),
  bool: (cell) => msg('{cell} is not true or false.', { cell }),
  intRange: (cell) => msg('{cell} does not fit a 32-bit int. Make the column int64.', { cell }),
  int64Range: (cell) => msg('{cell} does not fit a 64-bit int.', { cell }),
  rounded: (cell) => msg('{cell} would be rounded as a float. Make the column int64 or string.', { cell }),
  shortened: (cell) =>
    msg(
      '{cell} may be a long number that a spreadsheet has shortened. Write all its digits, in a cell formatted as text.',
      { cell },
    ),
  mark: (cell) => msg('{cell} may have a decimal comma or a comma between thousands. Set the decimal mark.', { cell }),
  formula: (cell) =>
    msg(
      '{cell} is a formula that failed or was never calculated. Correct it and save the file from a spreadsheet program.',
      { cell },
    ),
  unnamed: (cell) =>
    msg('{cell} is in a column with no name. Name or skip the column, or quote a cell that holds the separator.', {
      cell,
    }),
} satisfies Record<string, (cell: string) => Text>;

/** Why a cell has no value. Returned and not thrown, since a wrong type makes a million of them. */
export class Fault {
  constructor(
    private readonly kind: keyof typeof CAUSES,
    private readonly text: string,
  ) {}

  cause(): Text {
    return CAUSES[this.kind](quoteText(this.text));
  }
}

/** Stands for a formula in a workbook that holds no result for it. */
export const NOT_CALCULATED = '#NOT-CALCULATED!';
const FORMULA_ERROR = /^#(N\/A|NAME\?|(DIV\/0|REF|VALUE|NUM|NULL|SPILL|CALC|NOT-CALCULATED)!)$/;

export function isFormulaError(text: string): boolean {
  return text.startsWith('#') && FORMULA_ERROR.test(text);
}

/** As Excel writes them in its languages. */
export const BOOL_WORD = /^(true|false|wahr|falsch|vrai|faux|verdadero|falso|истина|ложь)$/i;
const TRUE = /^(true|wahr|vrai|verdadero|истина|1|yes|y|是|да)$/i;
const FALSE = /^(false|falsch|faux|falso|ложь|0|no|n|否|нет)$/i;

export const SMALL_INT = /^(0|-?[1-9]\d{0,8})$/;
export const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
export const COMMA_GROUPS = /^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/;
export const DOT_GROUPS = /^[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?$/;
export const SPACE_GROUPS = /^[+-]?[1-9]\d{0,2}([ \u00a0\u202f'’]\d{3})+([.,]\d+)?$/;

/** Chinese and Japanese keyboards type full-width digits, and typeset text has a minus sign of its own. */
export function asciiDigits(text: string): string {
  return text.replace(/[０-９．－]/g, (wide) => wide.normalize('NFKC')).replace(/^−/, '-');
}

/** A number with a decimal point and no groups. Undefined if its comma could be either. */
function plainNumber(written: string, type: ScalarType, decimal: Decimal): string | undefined {
  const text = asciiDigits(written);
  if (DOT_GROUPS.test(text) && (decimal === ',' || /\..*[.,]/.test(text))) {
    return text.replaceAll('.', '').replace(',', '.');
  }
  if (COMMA_GROUPS.test(text)) {
    const isGrouped = decimal === '.' || /,.*[.,]/.test(text);
    if (isGrouped || (type !== 'float' && !decimal)) return text.replaceAll(',', '');
    if (!decimal || type !== 'float') return undefined;
  }
  return (SPACE_GROUPS.test(text) ? text.replace(/[\s'’]/g, '') : text).replace(',', '.');
}

export function parseScalar(text: string, type: ScalarType, decimal: Decimal): Scalar | Fault {
  if (isFormulaError(text)) return new Fault('formula', text);
  if (type === 'string') return text;
  if (text === '') return null;
  if (type === 'bool') return TRUE.test(text) ? true : FALSE.test(text) ? false : new Fault('bool', text);
  if (SMALL_INT.test(text)) return type === 'int64' ? BigInt(text) : Number(text);

  const plain = decimal !== ',' && NUMBER.test(text) ? text : plainNumber(text, type, decimal);
  if (plain === undefined) return new Fault('mark', text);
  if (!NUMBER.test(plain)) return new Fault(type === 'float' ? 'float' : 'int', text);
  if (type === 'float') {
    const value = Number(plain);
    const isExact = Number.isSafeInteger(value) || /[.e]/i.test(plain) || Math.abs(value) < 1e15;
    return Number.isFinite(value) && (isExact || BigInt(value) === BigInt(plain)) ? value : new Fault('rounded', text);
  }
  const digits = /^([+-]?\d+)(\.0*)?$/.exec(plain)?.[1];
  if (digits === undefined) return new Fault(/e\+?\d/i.test(plain) ? 'shortened' : 'int', text);
  const value = digits.length > 64 ? 1n << 64n : BigInt(digits);
  if (BigInt.asIntN(64, value) !== value) return new Fault('int64Range', text);
  if (type === 'int64') return value;
  return BigInt.asIntN(32, value) === value ? Number(value) : new Fault('intRange', text);
}

/** In the order of preference: a column that has `|` anywhere keeps its commas. */
export const ITEM_SEPARATORS = ['|', ';', ','];

export function splitItems(text: string, separator: string, type: ScalarType): string[] {
  const isWrapped = type !== 'string' && text.startsWith('[') && text.endsWith(']');
  const items = (isWrapped ? text.slice(1, -1) : text).split(separator).map((item) => item.trim());
  while (items.at(-1) === '') items.pop();
  return items;
}

export function parseItems(text: string, separator: string, type: ScalarType, decimal: Decimal): Scalar[] | Fault {
  const items = splitItems(text, separator, type).map((item) => parseScalar(item, type, decimal));
  return items.find((item) => item instanceof Fault) ?? (items as Scalar[]);
}
