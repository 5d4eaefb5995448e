import { asciiDigits, isFormulaError, NUMBER, type Decimal } from './cells.ts';
import { inferTypes, type SomeCell } from './infer.ts';
import type { ColumnType } from './settings.ts';

/** What designers type where they have no value. */
const PLACEHOLDER = /^(n\/?a|n\.a\.|nan|null|nil|none|tb[dca]|todo|[-–—?？/]+|无|暂无|待定|нет)$/i;
export const isPlaceholder = (text: string): boolean => PLACEHOLDER.test(text);
const MONEY_OR_SHARE = /^-?(\p{Sc}\s?-?\d[\d.,\s]*|\d[\d.,\s]*[\p{Sc}%％元])$/u;

/** A column counts as text once its words outnumber its values by this many, which spares reading all of it. */
const CLEARLY_TEXT = 20;

export interface OddCells {
  first: string;
  count: number;
  /** The types that fit all the other cells. */
  types: ColumnType[];
}

const isText = (type: ColumnType) => type.startsWith('string');

/** The few cells, such as `n/a`, `$1250` or `1O0`, that alone make text of a column of numbers or booleans. */
export function findOddCells(someCell: SomeCell, decimal: Decimal): OddCells | undefined {
  const odd = new Set<string>();
  let [values, standIns, words] = [0, 0, 0];
  const isTextOnPurpose = someCell((text) => {
    if (isFormulaError(text)) return false;
    if (!inferTypes((visit) => visit(text), decimal).some(isText)) {
      values++;
      return false;
    }
    // `007`, `+86` and a number too long for any type are codes, and so are their neighbours.
    if (NUMBER.test(asciiDigits(text))) return true;
    odd.add(text);
    if (text.length < 40 && (PLACEHOLDER.test(text) || MONEY_OR_SHARE.test(text))) standIns++;
    else words++;
    return words > values + CLEARLY_TEXT;
  });
  // Beside only two values, a word stands out only if it is a slip in typing a number.
  const isSlip = () => values > 1 && [...odd].some((text) => /^-?\d/.test(text));
  const areFew = words * 4 <= values || (words === 1 && (values > 2 || isSlip()));
  const [first] = odd;
  if (isTextOnPurpose || first === undefined || values === 0 || !areFew) return undefined;
  const types = inferTypes((visit) => someCell((text) => !odd.has(text) && visit(text)), decimal);
  return types.some(isText) ? undefined : { first, count: standIns + words, types };
}
