import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openTable, toPlain } from '../../shared/tables/index.ts';
import { createTempDirectory } from '../../testing/directories.ts';
import { addTableCommands } from '../cli/table.ts';
import { buildTable } from './build.ts';

const items = join(import.meta.dirname, 'fixtures/items.csv');

function csvFile(text) {
  const folder = createTempDirectory();
  writeFileSync(join(folder, 'in.csv'), text);
  return { folder, source: join(folder, 'in.csv'), out: join(folder, 'out.table') };
}

async function run(...words) {
  let printed = '';
  const spy = vi.spyOn(process.stdout, 'write').mockImplementation((text) => Boolean((printed += text)));
  onTestFinished(() => spy.mockRestore());
  const program = new Command().option('--json').exitOverride();
  addTableCommands(program);
  await program.parseAsync(['table', ...words], { from: 'user' });
  return printed;
}

test('a build writes the table and its row type, and the same bytes the next time', async () => {
  const out = join(createTempDirectory(), 'data/shop-items.table');
  const { typesFile } = await buildTable(items, out);
  const first = readFileSync(out);
  expect(openTable(first).get(1002).name).toBe('Potion, small');
  expect(readFileSync(typesFile, 'utf8')).toContain(`export interface ShopItemsRow {
  readonly id: number;
  readonly name: string;
  readonly code: string;
  readonly price: number | null;
  readonly weight: number;
  readonly stackable: boolean;
  readonly added: string;
  readonly tags: readonly number[];
  readonly reward: readonly {
    readonly id: number;
    readonly count: number;
  }[];
}`);
  await buildTable(items, out);
  expect(readFileSync(out)).toEqual(first);
});

test('a column name stays text in the row type', async () => {
  const { source, out } = csvFile('id,"a"": 1 } evil(); //"\n1,2');
  expect(readFileSync((await buildTable(source, out)).typesFile, 'utf8')).toContain(
    'readonly "a\\": 1 } evil(); //": number;',
  );
});

test('a table with bad cells writes nothing', async () => {
  const { folder, source, out } = csvFile('id,name\n1,a\n1,b');
  await expect(buildTable(source, out)).rejects.toThrow(/in\.csv: row 3, column A \(id\): Duplicate key "1": row 2/);
  expect(readdirSync(folder)).toEqual(['in.csv']);
});

test('a build never replaces a file that a build did not write', async () => {
  const { source, out } = csvFile('id\n1');
  await expect(buildTable(source, source)).rejects.toMatchObject({ code: 'file-exists' });
  copyFileSync(source, `${out}.d.ts`);
  await expect(buildTable(source, out)).rejects.toMatchObject({ code: 'file-exists' });
  expect([source, `${out}.d.ts`].map((path) => readFileSync(path, 'utf8'))).toEqual(['id\n1', 'id\n1']);
});

test("a build replaces another table's only with --replace", async () => {
  const { source, out } = csvFile('id\n1');
  await run('build', items, '--out', out);
  await expect(run('build', source, '--out', out)).rejects.toThrow(/out\.table: .*built from "items\.csv"/);
  expect(openTable(readFileSync(out)).has(1002)).toBe(true);
  await run('build', source, '--out', out, '--replace');
  await run('build', source, '--out', out);
  expect(openTable(readFileSync(out)).size).toBe(1);
});

test('"table show" prints the same JSON for a spreadsheet and for its packed table', async () => {
  const { source, out } = csvFile('name,uid\nSword,9007199254740993\n');
  const rows = [{ name: 'Sword', uid: { $bigint: '9007199254740993' } }];
  expect(JSON.parse(await run('show', source, '--json'))).toEqual(rows);
  expect(await run('build', source, '--out', out, '--key', 'uid')).toContain('1 row, key uid');
  expect(JSON.parse(await run('show', out, '--json'))).toEqual(rows);
});

test('"table show" names the options that answer a question, and takes them', async () => {
  const { source } = csvFile('id,drop\n1,"1,2"');
  await expect(run('show', source)).rejects.toThrow('--type "drop=float" or --type "drop=int[]"');
  expect(await run('show', source, '--type', 'drop=int[]')).toContain('{"id":1,"drop":[1,2]}');
});

// Every release must open this file as it is. A new format gets a fixture of its own beside it.
test('the packed table of format 1 opens whole', () => {
  const table = openTable(readFileSync(join(import.meta.dirname, 'fixtures/format-1.table')));
  const rows = [
    {
      id: 1001,
      name: '铁剑',
      price: 70000,
      seed: 9007199254740993n,
      weight: 2.5,
      rare: true,
      tags: ['fire', 'ice'],
      costs: [1, 300],
      reward: [
        { id: 5, count: 2 },
        { id: 6, count: null },
      ],
    },
    { id: -2, name: '', price: null, seed: null, weight: null, rare: null, tags: [], costs: [], reward: [] },
  ];
  expect([...table].map(toPlain)).toEqual(rows);
  expect([table.key, toPlain(table.get(1001)), toPlain(table.get(-2)), table.has(3)]).toEqual(['id', ...rows, false]);
  const named = openTable(readFileSync(join(import.meta.dirname, 'fixtures/format-1-text-key.table')));
  expect([named.get('铁剑').id, named.get('axe').id, named.has('bow')]).toEqual([1, 2, false]);
});
