import type { Problem } from '../../shared/errors.ts';
import { formatText } from '../../shared/messages/format.ts';
import { matchLanguage } from '../../shared/messages/languages.ts';
import type { Text } from '../../shared/messages/text.ts';
import type { Node } from '../../shared/values/node.ts';
import { toTaggedJson } from '../../shared/values/tagged-json.ts';

const BRIEF = 100;

/** Keeps a file's control characters from acting on the terminal. The escapes mean the same inside JSON. */
export function toPrintable(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

function printableLines(text: string): string {
  return text.replace(/[^\n\t]+/g, toPrintable);
}

export function print(text: string): void {
  process.stdout.write(`${printableLines(text)}\n`);
}

// Every `Intl` class resolves the same default locale. `DateTimeFormat` takes 11 ms to construct, and this one 0.2 ms.
export const userLanguage = matchLanguage([new Intl.PluralRules().resolvedOptions().locale]);

export function inUserLanguage(text: Text): string {
  return formatText(text, userLanguage);
}

const words = process.argv.includes('--') ? process.argv.slice(0, process.argv.indexOf('--')) : process.argv;

/** Known before the command is understood, since that may fail too. */
export const wantsJson = words.includes('--json');

/** How the process ends if the command fails. */
export const failure = { status: 1 };

/** Errors and warnings stay out of what a script reads from standard output. */
export function printWarning(text: Text): void {
  const line = wantsJson ? JSON.stringify({ warning: { message: formatText(text) } }) : inUserLanguage(text);
  process.stderr.write(`${printableLines(line)}\n`);
}

export function printError({ code, text }: Problem, hint?: Text): void {
  if (!wantsJson) return (hint ? [text, hint] : [text]).forEach(printWarning);
  process.stderr.write(
    `${toPrintable(JSON.stringify({ error: { code, message: formatText(text), hint: hint && formatText(hint) } }))}\n`,
  );
}

/** Aligned columns. Text of unknown width, such as a name, goes in the last. */
export function printColumns(rows: readonly (readonly string[])[]): void {
  const cells = rows.map((row) => row.map(toPrintable));
  const widths = (cells[0] ?? []).map((_, column) =>
    Math.min(
      60,
      cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
    ),
  );
  for (const row of cells)
    print(
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    );
}

/** A JSON array of items that are already spelt, one to a line. */
export function printArray(items: readonly string[]): void {
  print(items.length ? `[\n  ${items.join(',\n  ')}\n]` : '[]');
}

/** What a command did, as JSON or as a sentence. */
export function printResult({ json }: { json?: boolean }, result: object, sentence: string): void {
  print(json ? JSON.stringify(result) : toPrintable(sentence));
}

/** A value within one line. */
export function formatBrief(node: Node): string {
  const whole = node.kind === 'leaf' && node.type.input !== 'text' && !node.bytes ? node.text : toTaggedJson(node);
  return whole.length > BRIEF ? `${whole.slice(0, BRIEF)}…` : whole;
}

export function localTime(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace('T', ' ');
}

export function formatCount(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
