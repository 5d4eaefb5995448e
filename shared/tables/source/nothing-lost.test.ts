import { describe, expect, test } from 'vitest';
import { formatText } from '../../messages/format.ts';
import { loadCsv, openTable, packCsv } from '../index.ts';
import { csvGrid } from './csv.ts';
import { mergeSettings } from './settings.ts';
import { SourceTable } from './source-table.ts';

const read = (text, settings = {}) => new SourceTable(csvGrid(text, settings), settings);
const answer = (text, label) => read(text).questions[0].answers.find((one) => formatText(one.label) === label).settings;
const firstCells = (text, settings) => loadCsv(text, settings).map((row) => Object.values(row)[0]);

describe('the row under the header', () => {
  test.each([
    'id,name,price\nkey,Brass key,no price\noil,Lamp oil,8\nrope,Rope,3',
    'id,name,price\nkey,Brass key,price unknown\noil,Lamp oil,8\nrope,Rope,3',
    'id,name,price\nsword,铁剑,待定\naxe,斧头,8\nbow,弓,3',
    'id,name,price,weight\nsword,铁剑,面议,很重\naxe,斧头,8,2\nbow,弓,3,1',
    'id,name,price\n无,空手,待定\n1,斧头,8\n2,弓,3',
    'Item,Room,Price\nKey,Cellar,Free\nLamp,Tower,5\nRope,Yard,2',
    'Name,Kind\nid,word\nhp,count\nside,choice',
    'Name,Kind\nId,Type\nHp,Count\nSide,Choice',
    'Name,Kind,Size\nid,word,big\nhp,count,4\nside,choice,5',
    'State code,State name\nID,Idaho\nTX,Texas\nOH,Ohio',
    '语言,名称\nid,Indonesia\nen,English\nde,Deutsch',
    '物品,房间\nkey,cellar\nlamp,tower\nrope,yard',
  ])('is asked about where it may be data: %j', (text) => {
    expect(() => packCsv(text)).toThrow(/row 2.*data, labels or the field names/);
    expect(read(text, answer(text, 'Data')).size).toBe(3);
  });

  test.each([
    ['Item,Room,Owner\nKey,Cellar,Keeper\nLamp,Tower,Nobody', ['Key', 'Lamp']],
    ['Item,Room\nKey,Cellar\nLamp,Tower', ['Key', 'Lamp']],
    ['Id,Type\nhp,int\ndate,string\nalive,bool', ['hp', 'date', 'alive']],
    ['field,kind\nname,word\nhp,int\nside,choice', ['name', 'hp', 'side']],
  ])('is data among its like: %j', (text, cells) => {
    expect(firstCells(text)).toEqual(cells);
    expect(firstCells(text, { headerRow: 1 })).toEqual(cells);
  });

  test('is not passed over for a later row with a note beside it', () => {
    expect(read('name,price\naxe,3\nsword,free,ask Ann\nbow,4\nrope,5').settings.headerRow).toBe(1);
    expect(read('Code,Name\nen,English\nid,Indonesian,new\nfr,French\nde,German').settings.headerRow).toBe(1);
  });

  test.each([
    'Number,Title\nid,name\n1,Sword',
    'Item ID,Display name\nid,name\nsword,Sword',
    '编号,名称\nid,name\nsword,剑',
  ])('is the field names where more than an "id" says so: %j', (text) => {
    expect(loadCsv(text).map(Object.keys)).toEqual([['id', 'name']]);
  });
});

describe('a corrected row number follows its row', () => {
  const labelled = 'name,price\nThing,Gold\naxe,10\nbow,20';

  test('labels that are deleted take no data with them', () => {
    const settings = answer(labelled, 'Labels');
    expect(firstCells(labelled, settings)).toEqual(['axe', 'bow']);
    expect(firstCells('name,price\naxe,10\nbow,20', settings)).toEqual(['axe', 'bow']);
    expect(firstCells(`Shop\n\n${labelled}`, settings)).toEqual(['axe', 'bow']);
  });

  test('a header moves up when the row above it goes', () => {
    const settings = answer(labelled, 'Field names');
    expect(loadCsv('Thing,Gold\naxe,10', settings)).toEqual([{ Thing: 'axe', Gold: 10 }]);
  });

  test('a bare number that would skip data is asked about', () => {
    const text = 'name,price\naxe,10\nbow,20';
    const { answers } = read(text, { firstDataRow: 3 }).questions[0];
    expect(answers.map(({ settings }) => firstCells(text, settings))).toEqual([['axe', 'bow'], ['bow']]);
  });

  test("a new number replaces the old one's anchor", () => {
    expect(mergeSettings(answer(labelled, 'Labels'), { firstDataRow: 2 }).anchors).toEqual({});
  });
});

test.each([
  [['1.1', '1.10', '2.5'], '1.10'],
  [['1.8', '1.9', '1.10'], '1.10'],
  [['Yes|No', 'Good day to you', 'Fare thee well'], 'Yes|No'],
])('%j is asked about, and can stay as it is written', (cells, doubtful) => {
  const text = `id,x\n${cells.map((cell, at) => `${at},${cell}`).join('\n')}`;
  expect(() => loadCsv(text)).toThrow(`"${doubtful}"`);
  expect(loadCsv(text, answer(text, 'string')).map(({ x }) => x)).toEqual(cells);
});

test.each([
  ['1.10\n2,2.25\n3,0.50', [1.1, 2.25, 0.5]],
  ['Hello\n2,Well...|I suppose\n3,Goodbye', ['Hello', 'Well...|I suppose', 'Goodbye']],
  ['Iron sword|Oak shield\n2,Potion', [['Iron sword', 'Oak shield'], ['Potion']]],
  ['"You found "\r\n2,", "\r\n3, loose \r\n4," "\r\n5," a ""b"" "', ['You found ', ', ', 'loose', ' ', ' a "b" ']],
  ['" 5 "\n2,"6 "', [5, 6]],
])('%j needs no question', (cells, values) => expect(loadCsv(`id,x\n1,${cells}`).map(({ x }) => x)).toEqual(values));

describe('ordinary tables build', () => {
  test.each([
    [',en,es,ja\nGREET,Hello,Hola,こんにちは\nBYE,Bye,Adiós,さようなら', 'key', 2],
    [',pt-BR\nGREET,Olá\nBYE,Tchau', 'key', 2],
    ['id,name,hull\n#frigates,,\n1,Wolf,1500\n#cruisers\n2,Eagle,8000', 'id', 2],
    ['colour,name\n#ff0000,Red\n#00ff00\n#0000ff,Blue', 'colour', 3],
    ['kind,hp\nslime,1\nslime,2', null, 2],
    ['monsterId,item\n1,bone\n1,hide\n2,bone', null, 3],
    ['rate\n0.5', null, 1],
  ])('%j', (text, key, size) => expect(openTable(packCsv(text))).toMatchObject({ key, size }));

  test('but a rare repeat in a column of ids is a slip', () => {
    const rows = Array.from({ length: 20 }, (_, at) => `${at || 1},x`);
    expect(() => packCsv(`itemId,name\n${rows.join('\n')}`)).toThrow(/Duplicate key "1"/);
  });
});

test('every filled row that is left out is listed, with the reason', () => {
  const { leftOut } = read('Items\nid,price\n编号,价格\n1,5\n\n#rare\nid,price\n2,6\n3,1\n4,1\nTotal,13');
  expect(leftOut.map(({ row, reason, text }) => `${row} ${formatText(reason)}: ${text}`)).toEqual([
    '1 above the header: Items',
    '3 labels, above the first data row: 编号, 价格',
    '6 a comment: #rare',
    '7 the header again: id, price',
    '11 a total or a remark at the end: Total, 13',
  ]);
});

test('under named rows, a total is left out only if it adds up', () => {
  const text = 'name,kind,weight\nAxe,tool,0.1\nBow,weapon,0.2\nRope,tool,4\n';
  expect(read(`${text}Total,,4.3`).leftOut).toMatchObject([{ row: 5 }]);
  for (const last of ['Total,,5', 'Sum,spell,4.3']) expect(read(text + last).size).toBe(4);
});

test('a remembered correction of a column that is gone is set aside, and the others hold', () => {
  const table = read('id,code\n1,7', { types: { code: 'string', gone: 'int' }, key: 'lost', ignoreMissing: true });
  expect([table.row(0), table.key]).toEqual([{ id: 1, code: '7' }, 'id']);
  expect(table.notes.map((note) => /"(\w+)"/.exec(formatText(note))[1])).toEqual(['gone', 'lost']);
});

test('1.10 beside 1.1 is asked about inside lists too', () => {
  const text = 'id,chapters\na,1.9|1.10\nb,1.1|2';
  expect(() => loadCsv(text)).toThrow(/row 2, column B.*"1.10"/);
  const answered = read(text).questions[0].answers.map(({ settings }) => loadCsv(text, settings)[0].chapters);
  expect(answered).toContainEqual(['1.9', '1.10']);
  expect(loadCsv('id,rates\na,0.50|0.25')[0].rates).toEqual([0.5, 0.25]);
});

test('a misspelt setting is refused', () => {
  expect(() => loadCsv('id,n\na,1', { header: 2 })).toThrow('no option "header"');
  expect(() => packCsv('id,n\na,1', { keys: 'n' })).toThrow('no option "keys"');
});
