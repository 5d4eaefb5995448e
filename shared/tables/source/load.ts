import { SlotkeeperError } from '../../errors.ts';
import { msg } from '../../messages/text.ts';
import { checkOptions } from '../../options.ts';
import type { PlainRow } from '../packed/layout.ts';
import { packTable, plainRows } from './check.ts';
import { csvGrid } from './csv.ts';
import { quoteText } from './cell-location.ts';
import { SETTING_NAMES, type ColumnType, type TableSettings } from './settings.ts';
import { SourceTable } from './source-table.ts';

export interface LoadOptions<Row> extends TableSettings {
  /** A class to make each row an instance of. The first values of its properties settle their columns' types. */
  into?: new () => Row;
}

/** Reads CSV or TSV into typed objects. Bad cells and open questions throw one `TableError` that lists them. */
export function loadCsv<Row extends object = PlainRow>(
  source: string | Uint8Array,
  options: LoadOptions<Row> = {},
): Row[] {
  const grid = csvGrid(source, checkOptions(options, [...SETTING_NAMES, 'into']));
  const { into: Class } = options;
  if (!Class) return plainRows(new SourceTable(grid, options)) as Row[];

  const blank = new Class() as Record<string, unknown>;
  const table = new SourceTable(grid, options, (name, fitting) => typeLike(blank[propertyFor(blank, name)], fitting));
  const names = table.fields.map(({ name }) => name);
  const properties = names.map((name) => {
    const property = propertyFor(blank, name);
    return names.some((other) => other !== name && propertyFor(blank, other) === property) ? name : property;
  });
  return plainRows(table).map((row) => {
    const instance = new Class();
    properties.forEach((property, at) => {
      const name = names[at]!;
      if (typeof blank[property] === 'function' || !Reflect.set(instance, property, row[name])) {
        throw new SlotkeeperError(
          'bad-header',
          msg('The column {name} has the name of a method or a read-only property of {otherName}. Rename or skip it.', {
            name: quoteText(name),
            otherName: Class.name,
          }),
        );
      }
    });
    return instance;
  });
}

/** The bytes of a packed table, as `slotkeeper table build` writes them for the same CSV or TSV. */
export function packCsv(source: string | Uint8Array, settings: TableSettings = {}): Uint8Array {
  checkOptions(settings, SETTING_NAMES);
  return packTable(new SourceTable(csvGrid(source, settings), settings)).bytes;
}

/** `Drop Rate` and `drop_rate` both fill `dropRate`. */
function propertyFor(blank: object, name: string): string {
  const simplify = (text: string) => text.toLowerCase().replace(/(?!^)[\s_-]/g, '');
  return name in blank ? name : (Object.keys(blank).find((key) => simplify(key) === simplify(name)) ?? name);
}

function typeLike(example: unknown, fitting: ColumnType[]): ColumnType | undefined {
  if (Array.isArray(example)) {
    const type = fitting.find((each) => each.endsWith('[]')) ?? fitting[0]!;
    return `${type.replace('[]', '')}[]` as ColumnType;
  }
  if (typeof example === 'number') return fitting.length === 1 && fitting[0] === 'int' ? 'int' : 'float';
  return ({ string: 'string', bigint: 'int64', boolean: 'bool' } as Record<string, ColumnType>)[typeof example];
}
