import { SlotkeeperError } from '../../errors.ts';
import { msg, prefixText, type Text } from '../../messages/text.ts';
import type { LeftOutRow, CellLocation } from './settings.ts';

/** A for 1, AA for 27. */
export function columnLetter(column: number): string {
  const last = String.fromCharCode(65 + ((column - 1) % 26));
  return column > 26 ? columnLetter(Math.floor((column - 1) / 26)) + last : last;
}

/** A cell's text as a message shows it: quoted, short and on one line. */
export function quoteText(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}

export function withCellLocation(
  { sheet, row, column, name }: Partial<CellLocation> & { name?: string },
  text: Text,
): Text {
  const letter = column && columnLetter(column);
  const label = name && name !== letter ? ` (${name})` : '';
  const parts = [
    sheet && msg('sheet {sheet}', { sheet: quoteText(sheet) }),
    row && msg('row {row}', { row }),
    letter && msg('column {letter}{label}', { letter, label }),
  ].filter((part) => typeof part === 'object');
  if (parts.length === 0) return text;
  const position = parts.reduce((outer, inner) => msg('{outer}, {inner}', { outer, inner }));
  return prefixText(position, text);
}

export function leftOutText({ row, reason, text }: LeftOutRow): Text {
  return msg('Left out row {row} ({reason}): {text}', { row, reason, text });
}

export function createCellError(code: string, place: Partial<CellLocation>, text: Text): SlotkeeperError {
  return new SlotkeeperError(code, withCellLocation(place, text));
}
