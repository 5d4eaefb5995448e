import { describe, expect, test } from 'vitest';
import { formatText } from '../../messages/format.ts';
import { loadCsv } from '../index.ts';
import { csvGrid } from './csv.ts';
import { mergeSettings } from './settings.ts';
import { SourceTable } from './source-table.ts';

const read = (text, settings = {}) => new SourceTable(csvGrid(text, settings), settings);
const column = (cells, separator = ',', settings = {}) =>
  loadCsv(`id${separator}x\n${cells.map((cell, at) => `${at}${separator}"${cell}"`).join('\n')}`, settings).map(
    (row) => row.x,
  );

describe('a file as designers save it gives the same rows as a clean one', () => {
  const rows = [
    { id: 1, name: 'Sword, iron', weight: 2.5, rare: true },
    { id: 2, name: 'Axe', weight: 4, rare: false },
  ];
  const names = 'id,name,weight,rare';
  const types = 'int,string,float,bool';
  const labels = '编号,名称,重量,稀有';
  const data = '1,"Sword, iron",2.5,true\n2,Axe,4,false';
  const marked = data.replace(/^/gm, ',');

  test.each(
    Object.entries({
      'semicolons and decimal commas': 'id;name;weight;rare\n1;Sword, iron;2,5;TRUE\n2;Axe;4;FALSE',
      tabs: 'id\tname\tweight\trare\n1\tSword, iron\t2.50\tWAHR\n2\tAxe\t4\tFALSCH',
      'a sep= line': 'sep=;\nid;name;weight;rare\n1;Sword, iron;2,5;true\n2;Axe;4;false',
      'a title with a comma over semicolons':
        'Items, final\nid;name;weight;rare\n1;Sword, iron;2,5;true\n2;Axe;4;false',
      'stray spaces': ' id , name,weight ,rare\n 1, "Sword, iron" , 2.5,True \n2,Axe ,4, false',
      'mixed line ends': `${names}\r\n${data}\r\n`,
      'old Mac line ends': `${names}\n${data}`.replaceAll('\n', '\r'),
      'empty rows and columns': `\n,,,,\n,${names},\n\n${marked.replace('\n', '\n,,,\n')}\n,,,,\n`,
      titles: `Items\nExported,2024-01-01\nBy,Ann,Thursday\n\n${names}\n${data}`,
      'labels above': `${labels}\n${names}\n${data}`,
      'labels below': `${names}\n${labels}\n${data}`,
      'English labels above': `Item number,Display name,Weight (kg),Is it rare?\n${names}\n${data}`,
      'English labels of one word': `Number,Title,Mass,Special\n${names}\n${data}`,
      'English labels below': `${names}\nItem ID,Display name,Mass (kg),Special?\n${data}`,
      'types first': `${types}\n${labels}\n${names}\n${data}`,
      'types between': `Items,,,\n${labels}\n${types}\n${names}\n${data}`,
      'types last': `${names}\n${labels}\n${types}\n${data}`,
      'labels after types': `${names}\n${types}\n${labels}\n${data}`,
      'labels, types and names the other way round': `${types}\n${names}\n${labels}\n${data}`,
      "Luban's marks": `##var,${names},#note\n##type,${types}\n##group,,c,s\n##,${labels}\n${marked},x\n##,3,Old,1,true`,
      'a repeated header, a comment and a total': `${names}\n${data.replace('\n', `\n${names}\n# axes\n`)}\nTotal,,6.5,`,
    }),
  )('%s', (_, text) => {
    expect(loadCsv(text)).toEqual(rows);
    expect(loadCsv(text, read(text).settings)).toEqual(rows);
  });
});

describe('rows of words are data', () => {
  test.each([
    ['key,text\nhello,Hello\nbye,Goodbye', 2],
    ['id,string\nlong,short\nbye,Goodbye', 2],
    ['名称,描述\nsword,sharp\naxe,heavy', 2],
    ['name,price,note\nsword,,sharp\naxe,10,heavy', 2],
    ['id,name\nA1,Sword\n2,Axe', 2],
    ['id,name,a,b,c\nx\ny\nz,Zed,1,2,3', 3],
    ['tags\n1;2;3\n4;5', 2],
    ['id,name', 0],
    ['field,type\nhp,int\nname,string\nlevel,int', 3],
    ['text,speaker\nHello,Ann\n## Chapter,Bob', 2],
  ])('%j', (text, size) => expect(loadCsv(text)).toHaveLength(size));

  test('unless they stand over numbers, when the user is asked', () => {
    const text = 'name,price\nnameless,free\naxe,10';
    const [{ row, answers }] = read(text).questions;
    expect(row).toBe(2);
    expect(answers.map(({ settings }) => loadCsv(text, settings)[0])).toEqual([
      { name: 'nameless', price: 'free' },
      { name: 'axe', price: 10 },
      { nameless: 'axe', free: 10 },
    ]);
  });
});

describe('types are inferred without loss', () => {
  test.each([
    [
      ['007', '12'],
      ['007', '12'],
    ],
    [
      ['+86', '1'],
      ['+86', '1'],
    ],
    [
      ['12e3', '1'],
      ['12e3', '1'],
    ],
    [
      ['9007199254740993', '1', ''],
      [9007199254740993n, 1n, null],
    ],
    [['99999999999999999999'], ['99999999999999999999']],
    [
      ['9007199254740993', '0.5'],
      ['9007199254740993', '0.5'],
    ],
    [['0.12345678901234567891'], ['0.12345678901234567891']],
    [
      ['0.30000000000000004', '1e-7', '-.5', '３．５'],
      [0.30000000000000004, 1e-7, -0.5, 3.5],
    ],
    [
      ['TRUE', '', 'false'],
      [true, null, false],
    ],
    [
      ['1;0;0', '2', ''],
      [[1, 0, 0], [2], []],
    ],
    [
      ['1,2,3', '4,5'],
      [
        [1, 2, 3],
        [4, 5],
      ],
    ],
    [
      ['[1, 2]', '[]', '[3]'],
      [[1, 2], [], [3]],
    ],
    [
      ['1||3|', '0.5'],
      [[1, null, 3], [0.5]],
    ],
    [
      ['fire|ice', '007'],
      [['fire', 'ice'], ['007']],
    ],
    [
      ['Run; hide', 'Yes, now'],
      ['Run; hide', 'Yes, now'],
    ],
    [
      ['1,05', '2,5'],
      [1.05, 2.5],
    ],
    [
      ['1,050', '1,200.75'],
      [1050, 1200.75],
    ],
  ])('%j', (cells, values) => expect(column(cells)).toEqual(values));

  test('a semicolon file has decimal commas, also in arrays', () => {
    expect(column(['1,250', '1.200,75'], ';')).toEqual([1.25, 1200.75]);
    expect(column(['1,5|2', '3,5'], ';')).toEqual([[1.5, 2], [3.5]]);
    expect(column(['1.250'], ';')).toEqual([1.25]);
  });
});

describe('what could be read two ways is asked', () => {
  test.each([
    ['id,x\n1,"1,2"', [1.2, [1, 2], '1,2']],
    ['id,x\n1,"1,250"', [1.25, 1250, [1, 250], '1,250']],
    ['id;x;y\n1;1,2;3,4,5', [1.2, [1, 2], '1,2']],
    ['id;x;y\n1;1.250;3,5', [1250, 1.25]],
    ['id,x\nint,flaot\n1,2.5', [2.5, '2.5']],
  ])('%j', (text, meanings) => {
    const { questions, settings } = read(text);
    expect(questions).toMatchObject([{ row: 2, column: 2 }]);
    expect(() => loadCsv(text)).toThrow(formatText(questions[0].text));
    expect(questions[0].answers.map((answer) => loadCsv(text, answer.settings)[0].x)).toEqual(meanings);
    expect(read(text, mergeSettings(settings, {})).questions).toHaveLength(1);
  });
});

describe('a few odd cells in a column of values', () => {
  test.each([
    [['10', 'n/a', '30'], 'int'],
    [['900', '$1250'], 'int'],
    [['0.5', '-', '-', '50%'], 'float'],
    [['10', '1O0', '30'], 'int'],
    [['1', '1.2.3', 'ten', '4', '5', '6', '7', '8', '9', '10'], 'int'],
    [['TRUE', 'ture', 'false', 'true', 'false'], 'bool'],
    [['1|2', '3|x', '4'], 'int[]'],
  ])('are asked about: %j', (cells, type) => {
    const text = `id,x\n${cells.map((cell, at) => `${at},${cell}`).join('\n')}`;
    expect(() => loadCsv(text)).toThrow(`row 3, column B: "${cells[1]}"`);
    const { answers } = read(text).questions[0];
    expect(answers[0].settings.types).toEqual({ x: type });
    expect(read(text, answers[0].settings).badCells()[0]).toMatchObject({ row: 3, column: 2 });
    expect(loadCsv(text, answers.at(-1).settings).map(({ x }) => x)).toEqual(cells);
  });

  test.each([
    [['007', '12', '13', 'n/a']],
    [['100', 'Hero', '2.5', 'easy', '7']],
    [['1', 'true', '2.5', 'n/a']],
    [['Sword', '1942', 'Axe']],
    [['1', 'Once upon a time', '7']],
    [['-', 'n/a']],
    [['5%', '10%']],
  ])('are not seen in codes or a mixed column: %j', (cells) => expect(column(cells)).toEqual(cells));
});

test('numbered columns become arrays, without the empty items at the end', () => {
  const text =
    'id,reward[0].id,reward[0].count,reward[1].id,reward[1].count,cost[2],cost[1]\n1,5,2,007,,3,\n2,6,1,,,,4';
  expect(loadCsv(text)).toEqual([
    {
      id: 1,
      reward: [
        { id: '5', count: 2 },
        { id: '007', count: null },
      ],
      cost: [null, 3],
    },
    { id: 2, reward: [{ id: '6', count: 1 }], cost: [4] },
  ]);
});

test('a type row is read in the spellings of C# and Luban', () => {
  const text = 'a,b,c,d,e,f\nlong,List<int>,"(list#sep=;),string",bool?,string,int#ref=item\n1,"2,3",x;y,0,4,007';
  expect(loadCsv(text)).toEqual([{ a: 1n, b: [2, 3], c: ['x', 'y'], d: false, e: '4', f: 7 }]);
});

test('every bad cell and key is reported at once, and the rows are still there', () => {
  const text = 'id,hp,rare\nint,int,bool\n1,ten,maybe\n\n1,3000000000,true\n,1.5,no,extra\n4,#REF!,yes';
  const table = read(text);
  expect(table.badCells().map(({ row, column: x, code }) => `${row}:${x} ${code}`)).toEqual([
    '3:2 bad-cell',
    '3:3 bad-cell',
    '5:1 duplicate-key',
    '5:2 bad-cell',
    '6:1 empty-key',
    '6:2 bad-cell',
    '6:4 bad-cell',
    '7:2 bad-cell',
  ]);
  expect([table.row(1), table.text(0, table.columns[1])]).toEqual([{ id: 1, hp: null, rare: true }, 'ten']);
  expect(table.badCell(0, table.columns[0])).toBeUndefined();
  expect(() => loadCsv(text)).toThrow(/8 problems[^]*row 3, column B \(hp\): "ten" is not a whole number[^]*row 7/);
});

test('corrections replace what was detected', () => {
  const settings = { headerRow: 2, types: { code: 'string', C: 'skip' }, key: 'code' } as const;
  const table = read('a,b\n1,code\n5,6,note', settings);
  expect([table.row(0), table.key, table.badCellCount]).toEqual([{ 1: 5, code: '6' }, 'code', 0]);
  expect(() => read('id\n1', { key: 'uid' })).toThrow(/no column "uid". The columns are: id/);
});

test('cells are reached by row and column far down a long table', () => {
  const table = read(`id,name\n${Array.from({ length: 5000 }, (_, at) => (at % 7 ? `${at},n${at}` : at)).join('\n')}`);
  const wrong = Array.from({ length: 5000 }, (_, at) => at).filter(
    (at) => table.text(at, table.columns[1]) !== (at % 7 ? `n${at}` : ''),
  );
  expect([wrong, table.sheetRow(4999)]).toEqual([[], 5001]);
});

test.each([
  ['id,stats,,name\n,hp,mp,\n1,2,3,a', /row 1, column B: .*merged/],
  ['##,id,stats,\n##,编号,攻击,血量\n,1,2,3', /row 1, column C: .*merged/],
  ['##var,id,*levels\n,1,2', /spans several rows/],
  ['##column,id,1,2\n,name,a,b', /vertical table/],
  ['1,Sword,10\n2,Axe,20', /no header row/],
  ['id,a[0].b[0].c\n1,2', /numbered columns inside records/],
  ['id,hp,hp\n1,2,3', /column C: .*"hp" is a duplicate/],
  ['id,__proto__\n1,2', /reserved/],
  ['id,name\n1,"Sword\n2,Axe', /row 2: .*quote/],
  [',,\n\n', /no cells/],
])('%j is refused with its cause', (text, message) => expect(() => loadCsv(text)).toThrow(message));

describe('rows as instances of a class', () => {
  class Item {
    id = 0;
    code = '';
    dropRate = 0;
    tags = [];
    note = 'none';
    label() {
      return `${this.id} ${this.code}`;
    }
  }

  test('take their types and names from its properties', () => {
    const [item] = loadCsv('ID,code,Drop Rate,tags\n1,42,"0,5","1,2"', { into: Item });
    expect([item.label(), { ...item }]).toEqual([
      '1 42',
      { id: 1, code: '42', dropRate: 0.5, tags: [1, 2], note: 'none' },
    ]);
  });

  test('refuse a cell of another type, and a column that would hide a method', () => {
    expect(() => loadCsv('id,dropRate\n1,often', { into: Item })).toThrow(/"often" is not a number/);
    expect(() => loadCsv('id,label\n1,a', { into: Item })).toThrow(/name of a method/);
  });
});

test('a table past the limit of columns is refused', () => {
  expect(() => loadCsv(`id${',a'.repeat(20_000)}`)).toThrow(/past the limit/);
});
