import { msg } from '../../messages/text.ts';
import { COMMA_GROUPS, DOT_GROUPS, type Decimal } from './cells.ts';
import type { Grid } from './grid.ts';
import { isValue, type SomeCell } from './infer.ts';
import { quoteText } from './cell-location.ts';
import type { Question } from './settings.ts';

const ONE_COMMA = /^[+-]?\d+,\d+$/;

/** Semicolons separate cells where the comma is the decimal mark, unless the file has points or comma arrays too. */
export function detectDecimal(grid: Grid, rows: Uint32Array): { decimal?: Decimal; question?: Question } {
  if (grid.origin.separator !== ';') return {};
  let doubt: Question | undefined;
  let hasComma = false;
  let hasBothMarks = false;
  for (const row of rows) {
    for (let column = 0; column < grid.extent(row); column++) {
      const text = grid.cell(row, column);
      if (!/[.,]/.test(text) || !isValue(text)) continue;
      if (ONE_COMMA.test(text)) hasComma = true;
      else if (DOT_GROUPS.test(text)) {
        if (text.includes(',')) hasBothMarks = true;
        else doubt ??= pointOrGroup(row, column, text);
      } else if (/(^|[|,])[+-]?\d*\.\d+($|[|,])|^[^|;]*,[^|;]*,/.test(text)) return {};
    }
  }
  if (hasBothMarks || !doubt) return { decimal: ',' };
  return hasComma ? { question: doubt } : {};
}

/** What a column of floats shows of its own decimal mark. */
export function columnDecimal(someCell: SomeCell): Decimal {
  if (!someCell((text) => text.includes(','))) return undefined;
  if (someCell((text) => DOT_GROUPS.test(text) && text.includes(','))) return ',';
  const hasPoint = someCell((text) => text.includes('.'));
  const hasComma = someCell((text) => ONE_COMMA.test(text) && !COMMA_GROUPS.test(text));
  if (hasPoint === hasComma) return undefined;
  return hasPoint ? '.' : ',';
}

function pointOrGroup(row: number, column: number, text: string): Question {
  return {
    row: row + 1,
    column: column + 1,
    text: msg(
      '{text} is ambiguous: other numbers have commas, so its point may stand between thousands. Which is the decimal mark?',
      { text: quoteText(text) },
    ),
    answers: [
      { label: msg('Comma'), settings: { decimal: ',' } },
      { label: msg('Point'), settings: { decimal: '.' } },
    ],
  };
}
