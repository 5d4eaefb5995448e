import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { plainRows } from '../../shared/tables/source/check.ts';
import { samples, createTempDirectory } from '../../testing/directories.ts';
import { TableFile } from './table-file.ts';
import { workbook } from './testing/workbook.ts';
import { matchText } from '../../testing/texts.ts';

function open(bytes) {
  const path = join(createTempDirectory(), 'items.dat');
  writeFileSync(path, bytes);
  return TableFile.open(path);
}
const read = async (bytes, settings = {}) => (await open(bytes)).read(settings);
const rowsOf = async (bytes, settings = {}) => plainRows(await read(bytes, settings));

describe('a workbook', () => {
  test('is read from its first table and not its cover sheet, and names the other sheets', async () => {
    const cover = { name: 'Cover', rows: [['Game data'], ['Author:', 'Design'], ['Version:', 3]] };
    const table = await read(
      workbook(cover, {
        name: 'Items',
        rows: [
          ['id', 'name'],
          [1, 'Sword'],
        ],
      }),
    );
    expect(plainRows(table)).toEqual([{ id: 1, name: 'Sword' }]);
    expect(table.notes).toEqual([matchText(/"Items" was read.*"Cover"/)]);
  });

  test('gives numbers, booleans, dates and formula results as the designer sees them', async () => {
    const date = { attributes: 's="1"', xml: '<v>45366</v>' };
    const sum = { xml: '<f>0.1+0.2</f><v>0.30000000000000004</v>' };
    const nothing = { attributes: 't="str"', xml: '<f>""</f><v></v>' };
    const rows = [['Items'], [], ['id', 'code', 'rare', 'added', 'rate', 'note'], [1, '007', true, date, sum, nothing]];
    expect(await rowsOf(workbook({ rows, merges: ['A1:F1'] }))).toEqual([
      { id: 1, code: '007', rare: true, added: '2024-03-15', rate: 0.3, note: '' },
    ]);
  });

  test('keeps the zeros that a number format puts in front, unless the column is declared a number', async () => {
    const padded = (xml, type = '') => ({ attributes: `s="2" ${type}`, xml });
    const rows = [
      ['id', 'code'],
      [1, padded('<v>7</v>')],
      [2, padded('<f>B2+5</f><v>12</v>', 't="n"')],
      [3, padded('<v>1234</v>')],
    ];
    const codes = async (settings) => (await rowsOf(workbook({ rows }), settings)).map(({ code }) => code);
    expect(await codes()).toEqual(['007', '012', '1234']);
    expect(await codes({ types: { code: 'int' } })).toEqual([7, 12, 1234]);
  });

  test('reports failed and uncalculated formulas with their sheet, row and column', async () => {
    const failed = { attributes: 't="e"', xml: '<f>1/0</f><v>#DIV/0!</v>' };
    const rows = [['id', 'price'], [1, failed], [], [2, { xml: '<f>A4*2</f><v/>' }], [3, 5]];
    const table = await read(workbook({ rows }));
    expect(table.badCells()).toMatchObject([
      { sheet: 'Items', row: 2, column: 2 },
      { sheet: 'Items', row: 4, column: 2 },
    ]);
    expect(table.settings.types.price).toBe('int');
  });

  test('shows a cell that is merged downwards in each of its rows', async () => {
    const rows = [
      ['id', 'kind'],
      [1, 'sword'],
      [2, null],
      [3, null],
    ];
    expect((await rowsOf(workbook({ rows, merges: ['B2:B3'] }))).map((row) => row.kind)).toEqual([
      'sword',
      'sword',
      '',
    ]);
  });

  test('is refused for a header merged over two levels', async () => {
    const rows = [
      ['id', 'stats', null],
      [null, 'hp', 'mp'],
      [1, 2, 3],
    ];
    await expect(read(workbook({ rows, merges: ['A1:A2', 'B1:C1'] }))).rejects.toThrow(/row 1, column B.*merged/);
  });

  test('opens at its first visible sheet with cells, or at the named one', async () => {
    const sheet = (name, id, state = 'visible') => ({ name, state, rows: [['id'], [id]] });
    const file = await open(
      workbook(sheet('Old', 1, 'hidden'), { name: 'Blank', rows: [] }, sheet('A & B', 2), sheet('C', 3)),
    );
    expect(file.sheets).toEqual(['Old', 'Blank', 'A & B', 'C']);
    expect((await file.read()).settings.sheet).toBe('A & B');
    expect(plainRows(await file.read({ sheet: 'c' }))).toEqual([{ id: 3 }]);
    await expect(file.read({ sheet: 'D' })).rejects.toThrow(/no sheet "D".*"Old", "Blank"/);
  });

  test('is refused when a far cell would make it huge', async () => {
    await expect(read(workbook({ rows: [['id', { at: 'XFD1000000', xml: '<v>1</v>' }]] }))).rejects.toMatchObject({
      code: 'too-large',
    });
  });

  test('is refused by name when it is cut or in the old format', async () => {
    await expect(open(workbook({ rows: [['id']] }).subarray(0, 200))).rejects.toThrow(/items\.dat: .*not an XLSX/);
    await expect(open(Buffer.from('d0cf11e0a1b11ae1', 'hex'))).rejects.toThrow(/old \.xls/);
  });
});

describe('encodings', () => {
  const gbk = Buffer.concat([Buffer.from('id,name\n1,'), Buffer.from('ccfabda3', 'hex')]);

  test('a file that is not UTF-8 is refused, and can be previewed in others', async () => {
    const file = await open(gbk);
    await expect(file.read()).rejects.toMatchObject({ code: 'wrong-encoding' });
    expect(file.previewEncodings().slice(0, 2)).toMatchObject([
      { encoding: 'utf-8', valid: false },
      { encoding: 'gbk', valid: true, lines: ['1,铁剑'] },
    ]);
    expect(plainRows(await file.read({ encoding: 'gbk' }))).toEqual([{ id: 1, name: '铁剑' }]);
  });

  test('a byte order mark wins over the setting', async () => {
    const table = await read(Buffer.from('\uFEFFid\tname\r\n1\t铁剑', 'utf16le'), { encoding: 'gbk' });
    expect([table.settings.encoding, table.row(0)]).toEqual(['utf-16le', { id: 1, name: '铁剑' }]);
  });

  test('windows-1252 keeps its euro sign', async () => {
    expect(await rowsOf(Buffer.from('name\n\x80\x92', 'latin1'), { encoding: 'windows-1252' })).toEqual([
      { name: '€’' },
    ]);
  });

  test('an unknown encoding is named', async () => {
    await expect(read(gbk, { encoding: 'ansi' })).rejects.toThrow(/no encoding "ansi"/);
  });
});

describe('real tables', { tags: 'real-saves' }, () => {
  const sample = async (name, settings) => (await TableFile.open(join(samples, 'csv', name))).read(settings);

  test.each([
    ['dialogs-ru-semicolon.csv', {}, 5, { id: 5, phraseIds: [13, 14, 15] }],
    ['enemies-pipe-arrays.csv', {}, 8, { ID: 7, DropItemID: [10, 11], MoneyDropPre: 0.3 }],
    ['luban-gb2312.csv', { encoding: 'gbk' }, 3, { id: 3, name: '工枯加盟仍' }],
    ['luban-utf16.csv', {}, 3, { id: 33, name: '工枯加盟仍' }],
    ['skills-zh-bom-2headers.csv', {}, 16, { Id: 3010006, DamageTime: [0.9], UseMp: null, EffectOffest: [] }],
    ['speech-ru-cp1251-semicolon.csv', { encoding: 'windows-1251' }, 7, { id: 7, points: -1.2 }],
    ['luban-clothes.xlsx', {}, 10, { id: 1010 }],
    ['luban-clothes.xlsx', { sheet: '服装类型表' }, 23, {}],
    ['luban-clothes.xlsx', { sheet: '服装属性表' }, 10, { prop_enum: '保暖' }],
    ['luban-clothes.xlsx', { sheet: '服装标签表' }, 2, { tag_enum: '舞者' }],
  ])('%s %o reads to its last row', async (name, settings, size, last) => {
    const rows = plainRows(await sample(name, settings));
    expect(rows).toHaveLength(size);
    expect(rows.at(-1)).toMatchObject(last);
  });

  test.each(['等级经验数值表', '等级奖励系数表'])('the merged header of %s is refused by name', async (sheet) => {
    await expect(sample('luban-levels.xlsx', { sheet })).rejects.toThrow(/not supported: headers merged/);
  });

  test('every pair of csv-spectrum gives the expected cells', async () => {
    const folder = join(samples, 'csv-spectrum');
    const names = readdirSync(join(folder, 'csvs'));
    expect(names).toHaveLength(11);
    for (const name of names) {
      const expected = JSON.parse(readFileSync(join(folder, 'json', name.replace('.csv', '.json')), 'utf8'));
      const rows = await rowsOf(readFileSync(join(folder, 'csvs', name)));
      const asText = (row) => Object.fromEntries(Object.entries(row).map(([key, value]) => [key, String(value ?? '')]));
      expect(rows.map(asText), name).toEqual(expected);
    }
  });
});
