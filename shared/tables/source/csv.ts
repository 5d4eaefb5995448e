import Papa from 'papaparse';
import { SlotkeeperError } from '../../errors.ts';
import { MAX_BYTES, tooLarge } from '../../limits.ts';
import { msg } from '../../messages/text.ts';
import { decodeText } from './encoding.ts';
import { Grid } from './grid.ts';
import { createCellError } from './cell-location.ts';
import { SEPARATORS, type Separator, type TableSettings } from './settings.ts';

export function csvGrid(
  source: string | Uint8Array,
  settings: TableSettings = {},
  onShare?: (read: number) => void,
): Grid {
  if (source.length > MAX_BYTES) throw tooLarge();
  const decoded = typeof source === 'string' ? { text: source } : decodeText(source, settings.encoding);
  if (decoded.text.includes('\0')) {
    throw new SlotkeeperError(
      'wrong-encoding',
      msg('The file is not text in this encoding. If it is a CSV file, choose another encoding, such as utf-16le.'),
    );
  }
  // Excel reads a first line such as `sep=;` as an instruction, and does not count it as a row.
  const [lead, declared] = /^\uFEFF?(?:"?sep=([,;\t])"?[,;\t]*(?:\r\n?|\n))?/i.exec(decoded.text)!;
  const text = decoded.text.slice(lead.length).trimEnd();
  const separator = settings.separator ?? (declared as Separator | undefined) ?? detectSeparator(text);

  const grid = new Grid({ separator, ...('encoding' in decoded && { encoding: decoded.encoding }) });
  const parsed = dropSpacesBeforeQuotes(text, separator);
  let rowStart = 0;
  Papa.parse<string[]>(parsed, {
    ...dialect(text, separator),
    // The fast mode splits the whole text into lines before the first step.
    fastMode: false,
    step({ data, errors, meta }) {
      if (errors.length > 0) throw badQuotes(grid.height + 1);
      const line = parsed.slice(rowStart, (rowStart = meta.cursor));
      grid.add(data.map((cell) => trimUnquoted(cell, line)));
      if (grid.height % 4096 === 0) onShare?.(meta.cursor / text.length);
    },
  });
  return grid;
}

/** Spaces inside quotes are meant, as in `"You found "`. Papa Parse does not tell which cells had quotes. */
function trimUnquoted(cell: string, line: string): string {
  const trimmed = cell.trim();
  return trimmed !== cell && line.includes('"') && line.includes(`"${cell.replaceAll('"', '""')}"`) ? cell : trimmed;
}

/** Splitting at LF reads a mix of LF and CRLF too, since cells without quotes are trimmed. */
function dialect(text: string, delimiter: Separator) {
  const unquoted = text.slice(0, 65_536).replace(/"[^"]*"/g, '');
  return { delimiter, newline: unquoted.includes('\r') && !unquoted.includes('\n') ? '\r' : '\n' } as const;
}

/** Papa Parse takes the quote in `1, "a, b"` for text, and would split the cell. */
function dropSpacesBeforeQuotes(text: string, separator: Separator): string {
  const start = `(^|[${separator}\\r\\n])`;
  if (!text.includes(' "')) return text;
  return text.replace(new RegExp(`${start} *("[^"]*(?:""[^"]*)*")(?= *(?:[${separator}\\r\\n]|$))`, 'g'), '$1$2');
}

/**
 * Papa Parse's guess prefers the separator that gives the most cells, which arrays such as `1,2,3` mislead.
 * Only the true separator also splits the header, into names that hold none of the others.
 */
function detectSeparator(text: string): Separator {
  const sample = text.slice(0, 262_144).replace(/^\s*\n/, '');
  const scores = SEPARATORS.map((separator) => {
    const rows = Papa.parse<string[]>(sample, { ...dialect(sample, separator), preview: 60 }).data;
    const filled = rows.map((row) => row.map((cell) => cell.trim()).filter(Boolean));
    const headers = filled.slice(0, 20).filter((row) => row.every((cell) => /^[^\d,;\t"][^,;\t]*$/.test(cell)));
    const names = Math.max(0, ...headers.map((row) => row.length));
    const splits = names > 1 || rows[0]?.[1] !== undefined ? rows.filter((row) => row.length > 1).length : 0;
    return { separator, splits, names };
  });
  const [best] = scores.sort((a, b) => b.splits - a.splits || b.names - a.names);
  return best!.splits > 0 ? best!.separator : ',';
}

function badQuotes(row: number): SlotkeeperError {
  return createCellError(
    'bad-quotes',
    { row },
    msg('A cell starts with a quote that is not closed at its end. Inside a quoted cell, write a quote twice ("").'),
  );
}
