import { mkdirSync, readFileSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { formatText } from '../../../shared/messages/format.ts';
import { openTable } from '../../../shared/tables/index.ts';
import { createTempDirectory } from '../../../testing/directories.ts';
import { openSaves } from '../../index.ts';
import { workbook } from '../../tables/testing/workbook.ts';
import { startService } from '../testing/service.ts';
import { matchText } from '../../../testing/texts.ts';

const ITEMS = 'id,name,price\n3,item 10,5\n1,Item 9,\n2,apple (red),-1.5\n4,,20\n';

async function withTable(content, name = 'items.csv') {
  const window = startService();
  const game = await window.call('createGame', { name: 'Lantern' });
  const file = join(createTempDirectory(), name);
  writeFileSync(file, content);
  const table = await window.call('addTable', { game, file });
  const reading = () => window.reading(game, table);
  const open = async () => window.call('openTable', await reading());
  const correct = (settings) => window.call('correctTable', { game, table, settings });
  const range = { start: 0, count: 50, firstColumn: 0, columns: 50, search: '' };
  const rows = async (args) => (await window.call('tableRows', { ...(await reading()), ...range, ...args })).rows;
  return { ...window, game, table, file, reading, open, correct, rows };
}

test('sorts by type, with empty cells last either way, and searches within that order', async () => {
  const { rows } = await withTable(ITEMS);
  const ids = async (column, descending, search = '') =>
    (await rows({ order: { column, descending, language: 'en' }, search })).map(({ cells }) => cells[0].text).join('');
  expect(await ids('price', false)).toBe('2341');
  expect(await ids('price', true)).toBe('4321');
  expect(await ids('name', false)).toBe('2134');
  expect(await ids('name', true)).toBe('3124');
  expect(await ids('name', true, 'ITEM')).toBe('31');
  expect(await ids('name', true, 'ITEM 9')).toBe('1');
  expect(await ids('name', true, 'e')).toBe('312');
  expect(await ids('name', true, '(r')).toBe('2');
});

test('sorts Chinese by its sound for someone who reads it', async () => {
  const { rows } = await withTable('id,name\n1,药水\n2,铁剑\n3,宝箱\n');
  const sorted = await rows({ order: { column: 'name', descending: false, language: 'zh' } });
  expect(sorted.map(({ cells }) => cells[1].text)).toEqual(['宝箱', '铁剑', '药水']);
});

test('sorts 64-bit ids that a float cannot tell apart', async () => {
  const { rows } = await withTable('id,name\n9007199254740993,b\n9007199254740992,a\n');
  const sorted = await rows({ order: { column: 'id', descending: false, language: 'en' } });
  expect(sorted.map(({ number }) => number)).toEqual([3, 2]);
});

test('marks and lists bad cells by sheet, row and column, and builds nothing from them', async () => {
  const sheet = [
    ['id', 'hp'],
    ['int', 'int'],
    [1, 'many'],
    [1, 5],
  ];
  const { call, game, table, open, rows, reading } = await withTable(workbook({ name: 'Foes', rows: sheet }), 'a.xlsx');
  expect(await open()).toMatchObject({ sheets: ['Foes'], content: { size: 2, badCells: 2 } });
  expect((await rows()).map(({ cells }) => cells.map(({ cause }) => Boolean(cause)))).toEqual([
    [false, true],
    [true, false],
  ]);
  expect((await call('badCells', { ...(await reading()), start: 0, count: 9 })).cells).toMatchObject([
    { sheet: 'Foes', row: 3, column: 2, code: 'bad-cell' },
    { sheet: 'Foes', row: 4, column: 1, code: 'duplicate-key' },
  ]);
  const out = createTempDirectory();
  await call('setTableOutput', { game, table, file: join(out, 'foes.table') });
  await expect(call('buildTable', await reading())).rejects.toThrow(/2 problems/);
  expect(readdirSync(out)).toEqual([]);
});

test('remembers an answer and nothing that was detected, and builds by it', async () => {
  const { call, game, table, open, correct, reading } = await withTable('id,drops\n1,"1,2"\n');
  const { answers } = (await open()).content.questions[0];
  await correct(answers.find(({ label }) => formatText(label) === 'int[]').settings);
  expect((await reading()).settings).toEqual({ types: { drops: 'int[]' } });
  const file = join(createTempDirectory(), 'drops.table');
  await call('setTableOutput', { game, table, file });
  await expect(call('buildTable', await reading(), { signal: AbortSignal.abort() })).rejects.toThrow('Cancelled');
  expect(() => statSync(file)).toThrow();
  await call('buildTable', await reading());
  expect([...openTable(readFileSync(file)).get(1).drops]).toEqual([1, 2]);
  expect(readFileSync(`${file}.d.ts`, 'utf8')).toContain('DropsRow');
});

test('offers encodings for bytes that do not decode, and shows the top of a refused layout', async () => {
  const gbk = await withTable(Buffer.concat([Buffer.from('id,name\n1,'), Buffer.from('ccfabda3', 'hex')]));
  const { problem, encodings } = await gbk.open();
  expect(problem.code).toBe('wrong-encoding');
  expect(encodings).toContainEqual({ encoding: 'gbk', valid: true, lines: ['1,铁剑'] });
  await gbk.correct({ encoding: 'gbk' });
  expect((await gbk.rows())[0].cells[1].text).toBe('铁剑');

  const levels = await (await withTable('id,reward,\n,item,count\n1,5,2\n')).open();
  expect(formatText(levels.problem.text)).toContain('merged');
  expect(levels.corner[1]).toEqual(['', 'item', 'count']);
});

test('follows a file that is replaced, deleted and written again', async () => {
  const { file, events, rows, open } = await withTable(ITEMS);
  await rows();
  async function noticed(change) {
    events.length = 0;
    change();
    await vi.waitFor(() => expect(events).toContainEqual(expect.objectContaining({ type: 'changed' })), 10_000);
  }
  await noticed(() => {
    writeFileSync(`${file}.new`, 'id,name\n1,Pear\n');
    renameSync(`${file}.new`, file);
  });
  expect((await rows())[0].cells[1].text).toBe('Pear');
  await noticed(() => rmSync(file));
  await expect(open()).rejects.toThrow(/does not exist/);
  await noticed(() => writeFileSync(file, 'id,name\n1,Plum\n'));
  expect((await rows())[0].cells[1].text).toBe('Plum');
});

test('a removed table comes back in its place, with its corrections, links and file', async () => {
  const { call, game, table, file, correct } = await withTable(ITEMS);
  await call('addTable', { game, file });
  await correct({ key: 'name' });
  await call('addLink', { game, link: { pattern: '/bag/*', by: 'value', table, column: 'name' } });
  const before = await call('listTables', { game });
  const removed = await call('removeTable', { game, table });
  expect(await call('listTables', { game })).toEqual(before.slice(1));
  await call('restoreTable', { game, ...removed });
  expect(await call('listTables', { game })).toEqual(before);
});

test('an export carries tables and links but no path, and whoever imports it picks the file', async () => {
  const { call, game, table, file } = await withTable(ITEMS);
  await call('addLink', { game, link: { pattern: '/bag/*', by: 'value', table, column: 'name' } });
  const exported = join(createTempDirectory(), 'game.slotkeeper');
  await call('exportSlots', { game, file: exported });

  const other = startService();
  const theirs = await other.call('createGame', { name: 'Theirs' });
  await other.call('importFile', { game: theirs, file: exported });
  const [listed] = await other.call('listTables', { game: theirs });
  expect(listed).toMatchObject({ name: 'items.csv', source: undefined, links: [{ pattern: '/bag/*' }] });
  const saves = await openSaves((await other.call('listGames', {}))[0].folder);
  expect(JSON.stringify(await saves.loadConfig('tables'))).not.toContain('slotkeeper-');
  await saves.close();
  await expect(other.call('openTable', await other.reading(theirs, table))).rejects.toThrow(/not been chosen/);
  await other.call('setTableSource', { game: theirs, table, file });
  expect((await other.call('openTable', await other.reading(theirs, table))).content.size).toBe(4);
});

test("a path in someone else's store is never read, and a newer list is refused untouched", async () => {
  const folder = createTempDirectory();
  const [root, file] = [join(folder, 'store'), join(folder, 'private.csv')];
  mkdirSync(root);
  writeFileSync(file, ITEMS);
  const saves = await openSaves(root);
  const id = crypto.randomUUID();
  await saves.saveConfig('tables', { format: 1, tables: [{ id, name: file, settings: {} }], links: [] });
  const { call, reading } = startService();
  const game = await call('addStore', { file: root });
  await expect(call('openTable', await reading(game, id))).rejects.toThrow(/not been chosen/);

  await saves.saveConfig('tables', { format: 2 });
  await expect(call('addTable', { game, file })).rejects.toThrow(/newer Slotkeeper/);
  expect(await saves.loadConfig('tables')).toEqual({ format: 2 });
  await saves.close();
});

test('corrections outlive a removed column, and two tables never build to one file', async () => {
  const { call, game, table, file, open, correct, reading } = await withTable('id,code,gone\n1,7,8\n');
  await correct({ types: { code: 'string', gone: 'float' } });
  writeFileSync(file, 'Shop\nid,code\n1,7\n');
  expect((await open()).content).toMatchObject({
    columns: [{ type: 'int' }, { type: 'string' }],
    notes: [matchText(expect.stringContaining('"gone"'))],
    leftOut: [{ row: 1, text: 'Shop' }],
  });
  const out = join(createTempDirectory(), 'items.table');
  await call('setTableOutput', { game, table, file: out });
  await call('buildTable', await reading());
  expect(openTable(readFileSync(out)).get(1).code).toBe('7');

  const second = { game, table: await call('addTable', { game, file }), file: out.replace('items.t', 'Items.t') };
  await expect(call('setTableOutput', second)).rejects.toMatchObject({ code: 'output-taken' });
  const removed = await call('removeTable', { game, table });
  await call('setTableOutput', second);
  await call('restoreTable', { game, ...removed });
  expect((await call('listTables', { game })).map(({ output }) => output)).toEqual([undefined, second.file]);
});
