import { once } from 'node:events';
import { InvalidArgumentError, type Command } from 'commander';
import { joinTexts, listAlternatives, msg } from '../../shared/messages/text.ts';
import { MAGIC_TEXT } from '../../shared/tables/packed/layout.ts';
import { openTable } from '../../shared/tables/packed/table.ts';
import { toPlain } from '../../shared/tables/packed/views.ts';
import { checkRows, TableError } from '../../shared/tables/source/check.ts';
import { leftOutText } from '../../shared/tables/source/cell-location.ts';
import {
  COLUMN_TYPES,
  type ColumnType,
  type Separator,
  type TableSettings,
} from '../../shared/tables/source/settings.ts';
import type { SourceTable } from '../../shared/tables/source/source-table.ts';
import { SlotkeeperError } from '../../shared/errors.ts';
import { toNode } from '../../shared/values/plain.ts';
import { toTaggedJson } from '../../shared/values/tagged-json.ts';
import { formatCount, inUserLanguage, print, toPrintable, printResult, printWarning } from './output.ts';

interface Options extends Omit<TableSettings, 'types' | 'key' | 'typeRow'> {
  type?: TableSettings['types'];
  key?: string | false;
  typeRow?: number | false;
  after?: string;
  out: string;
  replace?: boolean;
  json?: boolean;
}

/** The spreadsheet readers are loaded on use, since they would slow the start of every other command. */
export function addTableCommands(program: Command): void {
  const table = program.command('table').description('read and pack config tables from CSV, TSV and XLSX');

  withReadingOptions(table.command('show'))
    .description("print a spreadsheet's or a packed table's rows")
    .action(async (path: string, _, command: Command) => {
      const options = command.optsWithGlobals<Options>();
      const { withPathInErrors, TableFile } = await import('../tables/table-file.ts');
      const file = await TableFile.open(path);
      if (Buffer.from(MAGIC_TEXT).equals(file.bytes.subarray(0, 4)) && file.bytes.subarray(4, 8).includes(0)) {
        const packed = await withPathInErrors(path, () => openTable(file.bytes));
        return printRows(packed.size, (index) => toPlain(packed.at(index)), options);
      }
      const source = await file.read(toSettings(options));
      await withAnswerFlags(withPathInErrors(path, () => checkRows(source)));
      const remarks = [...source.notes, ...source.leftOut.map(leftOutText)];
      if (options.json) remarks.forEach(printWarning);
      else print([...describe(source, file.sheets), ...remarks.map(inUserLanguage), ''].map(toPrintable).join('\n'));
      return printRows(source.size, (index) => source.row(index), options);
    });

  withReadingOptions(table.command('build'))
    .description('write a packed table, and the TypeScript type of its rows beside it')
    .requiredOption('--out <file>', 'the packed table to write')
    .option('--replace', 'also if it was built from another file or sheet')
    .action(async (path: string, _, command: Command) => {
      const options = command.optsWithGlobals<Options>();
      const { buildTable } = await import('../tables/build.ts');
      const { notes, ...built } = await withAnswerFlags(
        buildTable(path, options.out, toSettings(options), { replace: options.replace }),
      );
      const key = built.key === null ? 'no key' : `key ${built.key}`;
      const summary = `Wrote ${built.file} (${formatCount(built.rows, 'row')}, ${key}, ${built.bytes} bytes) and ${built.typesFile}`;
      printResult(options, built, summary);
      notes.forEach(printWarning);
      if (!options.json) for (const row of built.leftOut) print(toPrintable(inUserLanguage(leftOutText(row))));
    });
}

function withReadingOptions(command: Command): Command {
  return command
    .argument('<file>', 'a CSV, TSV or XLSX file')
    .option('--sheet <name>', "the workbook's sheet (default: the first with a table)")
    .option('--encoding <name>', 'such as gbk or windows-1251 (default: utf-8)')
    .option(
      '--separator <name>',
      'comma, semicolon or tab',
      oneOf<Separator>({ comma: ',', semicolon: ';', tab: '\t' }),
    )
    .option('--decimal <mark>', 'point or comma', oneOf({ point: '.', comma: ',' }))
    .option('--header-row <row>', 'the row of field names, counted from 1', rowNumber)
    .option('--type-row <row>', 'the row of types', rowNumber)
    .option('--no-type-row', 'take no row for types')
    .option('--first-data-row <row>', 'the first row of data', rowNumber)
    .option('--after <text>', 'with --first-data-row: the first cell of the row above, which the data then follows')
    .option('--type <column=type>', `a column's type, repeatable: ${COLUMN_TYPES.join(', ')}`, addType)
    .option('--key <column>', "the key's column (default: id, key or the first)")
    .option('--no-key', 'use no key');
}

function oneOf<T extends string>(choices: Record<string, T>): (text: string) => T {
  return (text) => {
    const choice = Object.entries(choices).find((spellings) => spellings.includes(text.toLowerCase()));
    if (choice) return choice[1];
    throw new InvalidArgumentError(`Choose from: ${Object.keys(choices).join(', ')}.`);
  };
}

function rowNumber(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a row number, counted from 1.');
}

function addType(text: string, types: TableSettings['types']): TableSettings['types'] {
  const [, column, type] = /^(.+)=([^=]+)$/s.exec(text) ?? [];
  if (column === undefined) throw new InvalidArgumentError('Write COLUMN=TYPE, such as price=float.');
  return { ...types, [column]: type!.toLowerCase() as ColumnType };
}

function toSettings({ type, key, typeRow, after, ...options }: Options): TableSettings {
  return {
    ...options,
    anchors: { firstDataRow: after },
    types: type,
    key: key === false ? null : key,
    typeRow: typeRow === false ? null : typeRow,
  };
}

/** Ends an error that holds questions with the options that answer them. */
async function withAnswerFlags<T>(work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    if (!(error instanceof SlotkeeperError && error.cause instanceof TableError)) throw error;
    const choices = error.cause.questions.map(({ answers }) => answers.map(({ settings }) => asFlag(settings)));
    const hints = choices.map((flags) => msg('Answer with {flags}', { flags: listAlternatives(flags) }));
    throw new SlotkeeperError(error.code, joinTexts([error.text, ...hints], '\n'));
  }
}

/** Text that a shell would act on is left for the user to quote. */
const inQuotes = (text: string, standIn: string) => (/^[\p{L}\d _.[\]-]+$/u.test(text) ? text : standIn);

function asFlag({ types, decimal, headerRow, typeRow, firstDataRow, anchors, key }: TableSettings): string {
  if (key === null) return '--no-key';
  if (typeRow) return `--type-row ${typeRow}`;
  if (headerRow) return `--header-row ${headerRow}`;
  if (firstDataRow)
    return `--first-data-row ${firstDataRow} --after "${inQuotes(anchors?.firstDataRow ?? '', 'TEXT')}"`;
  const mark = decimal ? `--decimal ${decimal === ',' ? 'comma' : 'point'}` : '';
  if (!types) return mark;
  const [name, type] = Object.entries(types)[0]!;
  return `--type "${inQuotes(name, 'COLUMN')}=${type}" ${mark}`.trimEnd();
}

function describe({ settings, columns, size }: SourceTable, sheets: string[]): string[] {
  const { sheet, encoding, separator, headerRow, typeRow, key } = settings;
  const facts = [
    sheet ? `sheet ${sheet} (of ${sheets.join(', ')})` : `${encoding}, separator ${JSON.stringify(separator)}`,
    `header in row ${headerRow}`,
    typeRow && `types in row ${typeRow}`,
    key === null ? 'no key' : `key ${key}`,
  ];
  return [
    `${formatCount(size, 'row')}: ${facts.filter(Boolean).join(', ')}`,
    columns.map(({ name, type }) => `${name}: ${type}`).join(', '),
  ];
}

/** A row to a line, in batches, so that a million rows never make one string. */
async function printRows(size: number, rowAt: (index: number) => unknown, { json }: Options): Promise<void> {
  let batch = json ? '[\n' : '';
  for (let index = 0; index < size; index++) {
    const line = toPrintable(toTaggedJson(toNode(rowAt(index))));
    batch += json ? `  ${line}${index < size - 1 ? ',' : ''}\n` : `${line}\n`;
    if (batch.length < 65_536) continue;
    if (!process.stdout.write(batch)) await once(process.stdout, 'drain');
    batch = '';
  }
  process.stdout.write(json ? `${batch}]\n` : batch);
}
