import { open, readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { writeFile } from 'atomically';
import { hasCode, SlotkeeperError } from '../../shared/errors.ts';
import { msg, type Text } from '../../shared/messages/text.ts';
import { MAGIC_TEXT } from '../../shared/tables/packed/layout.ts';
import { formatLiteral, ROW_TYPES_HEADING, rowTypes, SOURCE_LABEL } from '../../shared/tables/packed/row-types.ts';
import { packTable } from '../../shared/tables/source/check.ts';
import type { LeftOutRow, TableSettings } from '../../shared/tables/source/settings.ts';
import type { Job } from '../store/types.ts';
import { withPathInErrors, TableFile } from './table-file.ts';

export interface BuiltTable {
  file: string;
  typesFile: string;
  rows: number;
  bytes: number;
  key: string | null;
  leftOut: LeftOutRow[];
  notes: Text[];
}

const describeSheet = (sheet: string) => `, sheet ${formatLiteral(sheet)}`;

/** Packs a spreadsheet into `out`, and writes its row type to `out` + `.d.ts`. A table with problems writes nothing. */
export async function buildTable(
  source: string,
  out: string,
  settings: TableSettings = {},
  { signal, onProgress, replace }: Job & { replace?: boolean } = {},
): Promise<BuiltTable> {
  const table = await (await TableFile.open(source)).read(settings, onProgress);
  await setImmediate(undefined, { signal });
  const { bytes, schema } = await withPathInErrors(source, () => packTable(table));
  const typesFile = `${out}.d.ts`;
  await withPathInErrors(out, () => refuseForeign(out, MAGIC_TEXT));
  await withPathInErrors(typesFile, () => refuseForeign(typesFile, ROW_TYPES_HEADING));
  const { sheet } = table.settings;
  const origin = formatLiteral(basename(source)) + (sheet ? describeSheet(sheet) : '');
  if (!replace) await withPathInErrors(out, () => refuseOtherSource(typesFile, origin));
  signal?.throwIfAborted();
  await withPathInErrors(out, () => writeFile(out, bytes));
  await withPathInErrors(typesFile, () => writeFile(typesFile, rowTypes(basename(out).split('.')[0]!, schema, origin)));
  return {
    file: out,
    typesFile,
    rows: table.size,
    bytes: bytes.length,
    key: table.key,
    leftOut: table.leftOut,
    notes: table.notes,
  };
}

/** A slip of the hand must not replace the spreadsheet, or any other file that a build did not write. */
async function refuseForeign(path: string, start: string): Promise<void> {
  const file = await open(path).catch((error: unknown) => {
    if (!hasCode(error, 'ENOENT')) throw error;
  });
  if (!file) return;
  const { buffer, bytesRead } = await file.read(Buffer.alloc(start.length)).finally(() => file.close());
  if (start.startsWith(buffer.toString('latin1', 0, bytesRead))) return;
  throw new SlotkeeperError(
    'file-exists',
    msg('This file was not written by a table build, so it is not replaced. Choose another name, or delete it first.'),
  );
}

/** The types name the source, so that the table's own bytes depend on its rows alone. */
async function readOrigin(typesFile: string): Promise<string | undefined> {
  const types = await readFile(typesFile, 'utf8').catch((error: unknown) => {
    if (!hasCode(error, 'ENOENT')) throw error;
  });
  const line = types?.split(/\r?\n/).find((one) => one.startsWith(SOURCE_LABEL));
  return line?.slice(SOURCE_LABEL.length);
}

/** Which of `sheets` the packed table `out` was built from. */
export async function findBuiltSheet(out: string, sheets: string[]): Promise<string | undefined> {
  const origin = await readOrigin(`${out}.d.ts`);
  return sheets.find((sheet) => origin?.endsWith(describeSheet(sheet)));
}

async function refuseOtherSource(typesFile: string, origin: string): Promise<void> {
  const earlier = (await readOrigin(typesFile)) ?? origin;
  if (earlier.normalize().toLowerCase() === origin.normalize().toLowerCase()) return;
  throw new SlotkeeperError(
    'file-exists',
    msg(
      'This table was built from {earlier}, so {origin} does not replace it. Choose another name, or give --replace.',
      { earlier, origin },
    ),
  );
}
