import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { diffNodes } from '../../../shared/values/diff.ts';
import { toValue } from '../../../shared/values/plain.ts';
import { lacks, written } from '../binary/testing/oracle.ts';
import { openDocument } from '../index.ts';
import { at, insert, listBranchKeys, remove, rename, set, type } from '../testing/editing.ts';
import { GODOT_4_SAVE, storeVar, variant } from './testing/variants.ts';

const open = (bytes) => openDocument('savegame.save', bytes);
const three = open(readFileSync(join(import.meta.dirname, 'fixtures/godot3.save')));
const four = open(GODOT_4_SAVE);

test.skipIf(lacks('godot3-server'))('Godot 3 sees each edit and no other change', () => {
  const cases = [
    [type(three, '/0/gold', '5000000000'), '"gold": 120', '"gold": 5000000000'],
    [type(three, '/0/seed', '-1'), '1099511627776', '-1'],
    [type(three, '/0/name', 'Åsa the Bold'), 'Åsa 勇', 'Åsa the Bold'],
    [type(three, '/0/speed', '5'), '"speed": 1.5', '"speed": 5.0'],
    [type(three, '/0/speed', '0.3'), '"speed": 1.5', '"speed": 0.3'],
    [type(three, '/0/place/y', '-2'), 'Vector2( 3, 4.5 )', 'Vector2( 3, -2 )'],
    [type(three, '/0/door', '../Gate'), '/root/Cave/Door:position:x', '../Gate'],
    [type(three, '/0/map', '0708'), '1, 2, 3, 4, 5', '7, 8'],
    [set(three, '/0/pet', ['cat']), '"pet": null', '"pet": [ "cat" ]'],
    [remove(three, '/0/bag/0'), '"rope", ', ''],
    [insert(three, '/0/friends/1', 'Kai'), '"Bo", ', '"Bo", "Kai", '],
    [insert(three, '/0/scores/2', 30), '10, 20', '10, 20, 30'],
    [rename(three, '/0/levels/1', '2'), '1: "won"', '2: "won"'],
    [type(three, '/1', '42'), ', 41 ]', ', 42 ]'],
  ];
  const files = written([three, ...cases.map(([document]) => document)]);
  const { stdout } = spawnSync(
    'godot3-server',
    ['-s', join(import.meta.dirname, 'testing/game.gd'), 'check', ...files],
    // Godot leaves its logs where it is run.
    { encoding: 'utf8', cwd: dirname(files[0]) },
  );
  const [before, ...after] = stdout.match(/^values: .*/gm);
  expect(after).toEqual(cases.map(([, from, to]) => before.replace(from, to)));
  expect(after).not.toContain(before);
});

test('the version is told by the values', () => {
  expect([three.format, four.format, open(storeVar(41)).format]).toEqual([
    'Godot 3 store_var',
    'Godot 4 store_var',
    'Godot store_var',
  ]);
  expect(toValue(at(four, '/cell'))).toEqual({ x: 3, y: -4 });
  expect(at(four, '/far/x').text).toBe('0.1');
  expect(at(four, '/item/properties/resource_name').text).toBe('Lamp');
});

test('an edit gives the file that is written for the new values', () => {
  const edited = remove(type(open(storeVar({ name: 'a', bag: [1, 2] })), '/name', 'longer'), '/bag/0');
  expect(edited.bytes()).toEqual(storeVar({ name: 'longer', bag: [2] }));
  expect(insert(open(variant({ a: 1 })), '/b', 0.1).bytes()).toEqual(variant({ a: 1, b: 0.1 }));
});

test('a typed array or dictionary takes its own types only', () => {
  expect(toValue(at(insert(four, '/ints/0', 4), '/ints'))).toEqual([4, 5, 6]);
  expect(() => insert(four, '/ints/0', 'four')).toThrow('whole number');
  expect(() => insert(four, '/prices/lamp', 1.5)).toThrow('whole number');
  expect(Buffer.from(insert(four, '/prices/lamp', 9).bytes()).includes('\x15\0\0\0\x04\0\0\0lamp')).toBe(true);
});

test.each([
  [three, '/0'],
  [three, '/0/levels'],
  [four, ''],
])('a removed entry of any type comes back as it was', (save, pointer) => {
  for (const key of listBranchKeys(at(save, pointer))) {
    const without = remove(save, `${pointer}/${key}`);
    expect(without.apply(diffNodes(save.root, without.root)[0].undo).bytes()).toEqual(save.bytes());
  }
});

test('a length that looks like the start of zlib does not mislead', () => {
  const bytes = storeVar({ a: 'x'.repeat(348) });
  expect([bytes.toString('hex', 0, 2), open(bytes).chain]).toEqual(['7801', ['godot-var']]);
});

test("bytes of the game's own after a dictionary are kept, and a dictionary that is cut short is damaged", () => {
  const mixed = (name) => Buffer.concat([storeVar({ name }), Buffer.from('score 12')]);
  expect(type(open(mixed('a')), '/0/name', 'longer').bytes()).toEqual(mixed('longer'));
  expect(open(GODOT_4_SAVE.subarray(0, 90)).unreadable.code).toBe('damaged');
  expect(open(Buffer.of(4, 0, 0, 0, 0, 0, 0, 0, 200, 1, 2, 3)).unreadable.code).toBe('unknown-format');
});
