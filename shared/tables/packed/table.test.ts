import { inspect } from 'node:util';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { openTable, openTables, packCsv, toPlain } from '../index.ts';
import { packRows } from './pack.ts';

const bytes = packCsv(`id,name,price,rare,tags,reward[0].id,reward[0].count,uid
1001,Sword,10,true,1|2,5,2,9007199254740993
1002,Potion,,,,,,1
1003,Sword,0,false,3,6,,2`);
const items = openTable(bytes);
const sword = { id: 1001, name: 'Sword', price: 10, rare: true, tags: [1, 2], reward: [{ id: 5, count: 2 }] };

test('rows are found by key and by index, and a missing one is undefined', () => {
  expect([items.size, items.has(1002), items.has(7), items.hasAt(2), items.hasAt(3)]).toEqual([
    3,
    true,
    false,
    true,
    false,
  ]);
  expect([items.get(1003).price, items.at(1).name]).toEqual([0, 'Potion']);
  for (const key of [7, 1001.5, '1001', NaN, 2 ** 32 + 1001, undefined, null]) expect(items.get(key)).toBeUndefined();
  for (const index of [-1, 3, 0.5, NaN]) expect(items.at(index)).toBeUndefined();
  expect([...items].map((row) => row.id)).toEqual([1001, 1002, 1003]);
});

test('an empty number or boolean is null', () => {
  expect(toPlain(items.get(1002))).toMatchObject({ price: null, rare: null, tags: [], reward: [] });
  expect(items.get(1003).reward[0].count).toBeNull();
});

test('rows print, turn into JSON and copy to plain objects', () => {
  const row = items.get(1001);
  const plain = { ...sword, uid: 9007199254740993n };
  expect(toPlain(row)).toStrictEqual(plain);
  expect(JSON.parse(JSON.stringify(row))).toEqual({ ...sword, uid: { $bigint: '9007199254740993' } });
  expect(inspect(row)).toBe(inspect(plain));
  expect([inspect(row.tags), JSON.stringify(row.reward)]).toEqual(['[ 1, 2 ]', '[{"id":5,"count":2}]']);
});

test('arrays behave as arrays', () => {
  const { tags } = items.get(1001);
  expect([Array.isArray(tags), tags.length, tags[1], tags[2], tags.at(-1), tags.includes(2)]).toEqual([
    true,
    2,
    2,
    undefined,
    2,
    true,
  ]);
  expect([tags.map((tag) => tag * 2), [...tags], [0].concat(tags), Object.keys(tags)]).toEqual([
    [2, 4],
    [1, 2],
    [0, 1, 2],
    ['0', '1'],
  ]);
});

test('rows and arrays cannot be changed', () => {
  const row = items.get(1001);
  const changes = [
    () => (row.price = 1),
    () => (row.tags[0] = 9),
    () => row.tags.push(9),
    () => (row.reward[0].id = 9),
  ];
  for (const change of changes) expect(change).toThrow(TypeError);
  expect(toPlain(row)).toMatchObject(sword);
});

test('a table opens from an ArrayBuffer and from the middle of a larger buffer', () => {
  const padded = new Uint8Array([1, 2, 3, ...bytes, 4]);
  for (const source of [bytes.slice().buffer, padded.subarray(3, -1)])
    expect(openTable(source).get(1002).name).toBe('Potion');
});

test('each distinct string is stored once', () => {
  expect(Buffer.from(bytes).toString('latin1').match(/Sword/g)).toHaveLength(1);
});

test('the bytes are laid out as documented', () => {
  const packed = Buffer.from(packCsv('id,name,hp\n1,a,\n2,bc,300'));
  const header = Array.from({ length: 11 }, (_, at) => packed.readUint32LE(at * 4));
  const rowsAt = header[6];
  expect(packed.toString('latin1', 0, 4)).toBe('SKTB');
  expect(header.slice(1, 6)).toEqual([1, packed.length, 2, 2, 2]);
  expect(header.slice(7).map((at) => at - rowsAt)).toEqual([10, 14, 30, 42]);
  const [rows, arrays, index, offsets, text, checksum] = [
    '0101000000 0002012c01',
    '00000000',
    '0a000000 00000000 05000000 00000000',
    '00000000 01000000 03000000',
    '616263',
    '51bb1a95 02cb87f5',
  ];
  expect(packed.toString('hex', rowsAt)).toBe((rows + arrays + index + offsets + text + checksum).replaceAll(' ', ''));
});

test('any rows come back as they went in, under any type of key', () => {
  const values = {
    int: fc.oneof(fc.integer(), fc.integer({ min: -130, max: 130 }), fc.constantFrom(32767, 32768, -32768, -32769)),
    int64: fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }),
    string: fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('\uFEFFa', 'é', '剑', '🗡')),
  };
  const tables = fc.constantFrom('int', 'int64', 'string').chain((type) => {
    const row = fc.record({
      key: values[type],
      count: fc.option(values.int),
      rate: fc.option(fc.double()),
      words: fc.array(values.string, { maxLength: 3 }),
      parts: fc.array(
        fc.record({ on: fc.option(fc.boolean()), ids: fc.array(fc.option(values.int64), { maxLength: 2 }) }),
        { maxLength: 2 },
      ),
    });
    return fc.tuple(
      fc.constant(type),
      fc.uniqueArray(row, { selector: (each) => each.key, maxLength: 30 }),
      values[type],
    );
  });
  const array = (name, type) => ({ name, type: 'array', item: [{ name: '', type }] });
  fc.assert(
    fc.property(tables, ([type, rows, other]) => {
      const fields = [
        { name: 'key', type },
        { name: 'count', type: 'int' },
        { name: 'rate', type: 'float' },
        array('words', 'string'),
        { name: 'parts', type: 'records', item: [{ name: 'on', type: 'bool' }, array('ids', 'int64')] },
      ];
      const source = { fields, key: 'key', size: rows.length, row: (at) => rows[at], keyAt: (at) => rows[at].key };
      const table = openTable(packRows(source).bytes);
      expect(rows.map((row) => toPlain(table.get(row.key)))).toEqual(rows);
      expect(table.has(other)).toBe(rows.some((row) => row.key === other));
    }),
  );
});

test('strings stay right past the size of their cache', () => {
  const names = Array.from({ length: 40_000 }, (_, at) => `n${at}`);
  const table = openTable(packCsv(`name\n${names.join('\n')}`));
  expect(names.filter((name) => table.get(name).name !== name)).toEqual([]);
});

test('a 64-bit key may be given as a number', () => {
  expect(openTable(packCsv('id,name\n5000000000,a')).get(5_000_000_000).name).toBe('a');
});

test('a table without a key says so on a lookup', () => {
  const table = openTable(packCsv('name\na\na', { key: null }));
  expect(table.size).toBe(2);
  expect(() => table.get('a')).toThrow(/without a key/);
});

describe('more indexes', () => {
  test('come from a key function, with composite keys', () => {
    const index = items.indexBy((row) => [row.name, row.price]);
    expect([index.get(['Sword', 0]).id, index.has(['Sword', '0']), index.get(['Axe', 0])]).toEqual([
      1003,
      false,
      undefined,
    ]);
  });

  test('refuse a repeated key, which a grouping takes', () => {
    expect(() => items.indexBy((row) => row.name)).toThrow(/Sword belongs to two rows/);
    const groups = items.groupBy((row) => row.name);
    expect([groups.get('Sword').map((row) => row.id), groups.get('Axe')]).toEqual([[1001, 1003], []]);
  });
});

describe('a set of tables', () => {
  test('runs its hook once all have loaded', async () => {
    const seen = [];
    const tables = await openTables(
      { items: bytes, shops: Promise.resolve(packCsv('id,item\n1,1002')) },
      async (all) => {
        await Promise.resolve();
        seen.push(all.items.get(all.shops.get(1).item).name);
      },
    );
    expect([seen, tables.shops.size]).toEqual([['Potion'], 1]);
  });

  test('names the table that failed', async () => {
    await expect(openTables({ items: bytes, shops: bytes.subarray(0, 99) })).rejects.toThrow(/^shops: .*cut off/);
  });
});

describe('a file is refused', () => {
  test('when cut anywhere, or when bytes follow it', () => {
    for (let size = 4; size < bytes.length; size++) expect(() => openTable(bytes.subarray(0, size))).toThrow(/cut off/);
    expect(() => openTable(new Uint8Array([...bytes, 0]))).toThrow(/damaged/);
  });

  test('when foreign or newer', () => {
    expect(() => openTable(Buffer.from('id,name\n1,a'))).toThrow(/not a packed table/);
    expect(() => openTable(bytes.with(4, 2))).toThrow(/format version 2/);
  });

  test('when any byte after its header is wrong', () => {
    for (let offset = 44; offset < bytes.length; offset++)
      expect(() => openTable(bytes.with(offset, bytes[offset] ^ 1))).toThrow(/damaged/);
  });

  test('when any number in its header is wrong', () => {
    for (let at = 8; at < 44; at += 4)
      expect(() => openTable(bytes.with(at, bytes[at] ^ 1))).toThrow(/damaged|cut off/);
  });
});
