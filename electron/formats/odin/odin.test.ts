import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { toValue } from '../../../shared/values/plain.ts';
import { openDocument } from '../index.ts';
import { at, insert, remove, set, getDocumentText, type } from '../testing/editing.ts';
import { expectTexts } from '../testing/expect-edits.ts';

const open = (content) => openDocument('save', Buffer.from(content));
const fixture = (name) => open(readFileSync(join(import.meta.dirname, 'fixtures', name)));
const save = fixture('save.json');

test('marks are hidden, and values without a name are numbered', () => {
  expect(toValue(save.root)).toEqual({
    name: 'Ada 勇',
    gold: 120,
    position: { 0: 1.5, 1: 0, 2: -2.25 },
    guid: '0f8fad5b-d9cb-469f-a165-70867728950e',
    bag: [{ kind: 'rope' }, { kind: 'sword' }, { kind: 'key' }],
    held: '$iref:3',
    scores: [10, 20],
    icon: '$fstrref:"icons/ada"',
  });
  expect(['/bag', '/bag/2', '/scores'].map((pointer) => at(save, pointer).typeName)).toEqual([
    'List<Item>',
    'Item',
    'Int32[]',
  ]);
});

test('an edit changes only its own bytes', () => {
  expectTexts(save, [
    [type(save, '/name', 'Å"\n'), 'Ada \\u52c7', '\\u00c5\\"\\n'],
    [type(save, '/position/0', '3'), '1.5', '3.0'],
    [remove(save, '/scores/0'), '2,\n        "$pcontent": [\n            10,', '1,\n        "$pcontent": ['],
  ]);
});

test('a type that a removed item introduced is introduced by the next', () => {
  expect(getDocumentText(remove(save, '/bag/0'))).toMatch(
    /"\$rlength": 2,[^}]*"\$id": 3,\s*"\$type": "3\|Game.Item, Assembly-CSharp"/,
  );
});

test('a copy gets an id of its own, and its type spelt out', () => {
  const text = getDocumentText(insert(save, '/bag/0', at(save, '/bag/1')));
  expect(text).toMatch(/"\$rlength": 4,[^}]*"\$id": 6,\s*"\$type": "Game.Item, Assembly-CSharp",\s*"kind": "sword"/);
});

test('no reference is left dangling', () => {
  expect(() => remove(save, '/bag/1')).toThrow('refers');
  expect(() => set(save, '/bag', null)).toThrow('refers');
  expect(() => insert(save, '/bag/0', at(save, '/held'))).toThrow('refers');
  expect(() => type(save, '/held', '$iref:9')).toThrow('reference');
});
