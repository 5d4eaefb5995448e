import { SlotkeeperError } from '../../errors.ts';
import { withFormattedText } from '../../messages/format.ts';
import { joinTexts, msg, type FormattedText, type Text } from '../../messages/text.ts';
import type { PlainRow } from '../packed/layout.ts';
import { packRows } from '../packed/pack.ts';
import { withCellLocation } from './cell-location.ts';
import type { BadCell, Question } from './settings.ts';
import type { SourceTable } from './source-table.ts';

const MOST_IN_MESSAGE = 10_000;

export interface FormattedBadCell extends BadCell {
  cause: FormattedText;
}

export interface FormattedQuestion extends Question {
  text: FormattedText;
  answers: (Question['answers'][number] & { label: FormattedText })[];
}

function formatQuestion(question: Question): FormattedQuestion {
  const answers = question.answers.map((answer) => ({ ...answer, label: withFormattedText(answer.label) }));
  return { ...question, text: withFormattedText(question.text), answers };
}

/** A table with bad cells or open questions. The message lists them. */
export class TableError extends SlotkeeperError {
  override readonly name = 'TableError';
  readonly questions: FormattedQuestion[];
  readonly #table: SourceTable;

  constructor(table: SourceTable) {
    const [listed, total] = [table.badCells(0, MOST_IN_MESSAGE), table.badCellCount];
    const lines = [
      ...table.questions.map((question) => withCellLocation(question, question.text)),
      ...listed.map((cell) => withCellLocation(cell, cell.cause)),
    ];
    const rest = total - listed.length;
    if (rest > 0) lines.push(msg('and {rest} more bad cells', { rest }));
    super(total > 0 ? 'bad-cells' : 'open-question', list(lines, total + table.questions.length));
    this.questions = table.questions.map(formatQuestion);
    this.#table = table;
  }

  get badCells(): FormattedBadCell[] {
    return this.#table.badCells().map((cell) => ({ ...cell, cause: withFormattedText(cell.cause) }));
  }
}

function list(lines: Text[], count: number): Text {
  if (count === 1) return lines[0]!;
  const title = msg('The table has {count, plural, one {# problem} other {# problems}}.', { count });
  return joinTexts([title, ...lines], '\n  ');
}

/** Throws a `TableError` unless the rows can be trusted. */
export function checkRows(table: SourceTable): void {
  if (table.badCellCount > 0 || table.questions.length > 0) throw new TableError(table);
}

export function plainRows(table: SourceTable): PlainRow[] {
  checkRows(table);
  return Array.from({ length: table.size }, (_, index) => table.row(index));
}

export function packTable(table: SourceTable): ReturnType<typeof packRows> {
  checkRows(table);
  return packRows(table);
}
