import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { formatText } from '../../shared/messages/format.ts';
import { createTempDirectory } from '../../testing/directories.ts';
import { createEditor, openSlot } from './testing/service.ts';

test('an edit changes no type unasked', async () => {
  const bytes = { buffer: Buffer.of(1), plain: Uint8Array.of(1), other: Buffer.of(2) };
  const { on, set, edit, saves } = await openSlot({ hero: { ...bytes, gold: 5, seed: 5n }, raw: Buffer.of(1), top: 1 });
  for (const pointer of ['/hero/buffer', '/hero/plain', '/raw']) await set(pointer, 'ff');
  await set('/hero/seed', '99999999999999999');
  for (const pointer of ['/hero/gold', '/top']) await set(pointer, '100000000000000000');
  await edit({ op: 'rename', pointer: '/hero/other', to: 'renamed' });
  await edit({ op: 'insert', pointer: '/hero/added', type: 1, text: '100000000000000000' });
  await on('save', { choices: {} });
  expect(await saves.loadObjects(0)).toStrictEqual({
    hero: {
      buffer: Buffer.of(255),
      plain: Uint8Array.of(255),
      renamed: Buffer.of(2),
      gold: 1e17,
      seed: 99999999999999999n,
      added: 1e17,
    },
    raw: Buffer.of(255),
    top: 1e17,
  });
});

test('a number that would come back as another is refused by its path', async () => {
  const { on, set, edit, saves } = await openSlot({ hero: { gold: 5, at: Float32Array.of(0, 0) }, top: 1 });
  for (const text of ['99999999999999999', '-9007199254740993', '9007199254740993.0', '9.007199254740993e15']) {
    await expect(set('/hero/gold', text)).rejects.toThrow(/^\/hero\/gold: .*would be rounded.*make it a bigint/);
    await expect(set('/top', text)).rejects.toThrow(/^\/top: .*would be rounded/);
    await expect(edit({ op: 'insert', pointer: '/hero/new', type: 1, text })).rejects.toThrow('would be rounded');
  }
  await expect(set('/hero/at/0', '16777217')).rejects.toThrow(/fits is 16777216\.$/);
  await expect(set('/hero/at/0', '1000000.01')).rejects.toThrow(/fits is 1000000\.$/);
  await expect(set('/hero/at/0', '1e-60')).rejects.toThrow(/fits is 0\.$/);
  await expect(set('/top', '0.99999999999999999999')).rejects.toThrow(/fits is 1\.$/);
  await set('/top', '1000000.01');
  await set('/hero/gold', '9223372036854775808');
  await set('/top', '1e300');
  await set('/hero/at/1', '0.1');
  await on('save', { choices: {} });
  expect(await saves.loadObjects(0)).toEqual({ hero: { gold: 2 ** 63, at: Float32Array.of(0, 0.1) }, top: 1e300 });
});

test("a Map's key is not rounded either", async () => {
  const { on, edit, saves } = await openSlot({ ids: new Map([[1, 'a']]) });
  const rename = (to) => edit({ op: 'rename', pointer: '/ids/1', to });
  await expect(rename('99999999999999999')).rejects.toThrow('would be rounded');
  await rename('{"$bigint":"99999999999999999"}');
  await on('save', { choices: {} });
  expect(await saves.loadObject(0, 'ids')).toEqual(new Map([[99999999999999999n, 'a']]));
});

test('in imported JSON, a number stays a number and a long id keeps its digits', async () => {
  const { call, game, saves } = await openSlot({ a: 1 });
  const file = join(createTempDirectory(), 'hero.json');
  writeFileSync(file, '{"gold": 5, "id": 9007199254740993}');
  await call('importFile', { game, file });
  const { on, set } = createEditor(call, { game, slot: '1' });
  await expect(set('/hero/gold', '99999999999999999')).rejects.toThrow('would be rounded');
  await set('/hero/gold', '100000000000000000');
  await set('/hero/id', '9007199254740995');
  await on('save', { choices: {} });
  expect(await saves.loadObject(1, 'hero')).toEqual({ gold: 1e17, id: 9007199254740995n });
});

const pairs = [
  ['x', 1],
  [2, 'y'],
];

test.each([
  [['a', 'b'], 'Set', new Set('ab')],
  [new Set('ab'), 'array', ['a', 'b']],
  [
    { x: 1, 2: [3] },
    'Map',
    new Map([
      ['2', [3]],
      ['x', 1],
    ]),
  ],
  [
    new Map([
      ['x', 1],
      ['1', 2],
    ]),
    'object',
    { x: 1, 1: 2 },
  ],
  [new Map(pairs), 'array', pairs],
  [pairs, 'Map', new Map(pairs)],
  [['a'], 'object', { 0: 'a' }],
  [{ 0: 'a' }, 'array', ['a']],
  [Int16Array.of(-1), 'array', [-1]],
  [Uint8Array.of(1, 2), 'array', [1, 2]],
  [[1, 2], 'bytes', Uint8Array.of(1, 2)],
  ['剑', 'bytes', Uint8Array.of(0xe5, 0x89, 0x91)],
  [Uint8Array.of(0xe5, 0x89, 0x91), 'string', '剑'],
  ['5.0', 'bigint', 5n],
  [1e21, 'bigint', 10n ** 21n],
  ['12345678901234567891.00', 'bigint', 12345678901234567891n],
  [5n, 'number', 5],
  [1710015300000, 'Date', new Date(1710015300000)],
  ['2024-03-09T20:15:00Z', 'Date', new Date(1710015300000)],
  [new Date(1710015300000), 'number', 1710015300000],
  [1, 'boolean', true],
  ['0', 'boolean', false],
  [true, 'number', 1],
  [5, 'array', [5]],
  [[5], 'number', 5],
  [{ x: [1] }, 'string', '{"x":[1]}'],
  ['{"x":[1]}', 'object', { x: [1] }],
  [null, 'Set', new Set()],
  [5.7, 'bigint', 5n, 'exactly'],
  [7, 'boolean', true, 'exactly'],
  [2n ** 53n + 1n, 'number', 2 ** 53, 'exactly'],
  [['a', 'a', 1, '1'], 'Set', new Set(['a', 1, '1']), 'only once'],
  [{ x: 1 }, 'array', [1], 'keys are lost'],
  [new Map([[1, 'a']]), 'object', { 1: 'a' }, 'become text'],
  ['Mira', 'bigint', 0n, 'it is lost'],
  [NaN, 'bigint', 0n, 'it is lost'],
  [[1, 300], 'bytes', new Uint8Array(), 'it is lost'],
  [5, 'null', null, 'it is lost'],
])('%o as %s is %o, and any loss is told first', async (old, name, value, loss?) => {
  const { on, edit, rows, saves } = await openSlot({ hero: { old } });
  const path = ['hero', 'old'];
  const type = (await on('listTypes', { path, inside: false })).findIndex((shown) => shown.type === name);
  const preview = await on('previewType', { path, type });
  expect(preview.loss && formatText(preview.loss)).toEqual(loss && expect.stringContaining(loss));
  await edit({ op: 'retype', pointer: '/hero/old', type });
  expect((await rows())[1].value).toMatchObject(preview.result);
  await on('save', { choices: {} });
  expect((await saves.loadObject(0, 'hero')).old).toStrictEqual(value);
});

test('a change of type in imported JSON keeps every digit inside', async () => {
  const { call, game, saves } = await openSlot({ a: 1 });
  const file = join(createTempDirectory(), 'hero.json');
  writeFileSync(file, '{"gold": 5.0, "ids": [9007199254740993, 1], "flags": {"x": 1}}');
  await call('importFile', { game, file });
  const { on, edit } = createEditor(call, { game, slot: '1' });
  const types = (await on('listTypes', { path: ['hero', 'gold'], inside: false })).map(({ type }) => type);
  for (const [key, name] of Object.entries({ gold: 'bigint', ids: 'Set', flags: 'Map' })) {
    await edit({ op: 'retype', pointer: `/hero/${key}`, type: types.indexOf(name) });
  }
  await on('save', { choices: {} });
  const ids = new Set([9007199254740993n, 1]);
  expect(await saves.loadObject(1, 'hero')).toEqual({ gold: 5n, ids, flags: new Map([['x', 1]]) });
});
