import { describe, expect, test } from 'vitest';
import { diffNodes } from '../../../shared/values/diff.ts';
import { searchNodes } from '../../../shared/values/search.ts';
import { openDocument } from '../index.ts';
import { at, insert, listBranchKeys, remove, rename, set, type } from '../testing/editing.ts';
import { smallSave, unreal } from './testing/saves.ts';

const open = (bytes) => openDocument('Slot1.sav', bytes);
const QUEST = `/Quests/${'ab'.repeat(16)}`;

describe.each([
  [4, 18],
  [5, 3],
  [5, 5],
])('Unreal %i.%i', (major, minor) => {
  const save = open(smallSave(major, minor));

  test('values are shown by their types', () => {
    const texts = ['/Slots[3]', '/Place/y', '/Hero/Luck', '/Mode', '/Title/text', '/Saved', '/Secret'].map(
      (pointer) => at(save, pointer).text,
    );
    expect(texts).toEqual(['2', '2.5', '0.1', 'EMode::Hard', '勇者', '2024-03-09T20:15:00', '0908070605']);
  });

  test.each(['Easy', 'EMode::Easy'])('an enum takes its name as %s', (name) => {
    expect(at(open(Buffer.from(type(save, '/Mode', name).bytes())), '/Mode').text).toBe('EMode::Easy');
  });

  test.each([
    [{ gold: -7 }, () => type(save, '/Gold', '-7')],
    [{ alive: false }, () => type(save, '/Alive', 'false')],
    [{ names: ['长长的绳子', 'lamp'] }, () => type(save, '/Hero/Bag/0/Name', '长长的绳子')],
    [{ names: ['lamp'] }, () => remove(save, '/Hero/Bag/0')],
    [{ names: ['lamp', 'rope', 'lamp'] }, () => insert(save, '/Hero/Bag/0', at(save, '/Hero/Bag/1'))],
    [{ names: ['a', 'b', 'c'] }, () => set(save, '/Hero/Bag', [{ Name: 'a' }, { Name: 'b' }, { Name: 'c' }])],
    [{ quest: '' }, () => type(save, `${QUEST}/Stage`, '')],
    [{ tags: ['a', 'b', 'new'] }, () => insert(save, '/Tags/2', 'new')],
    [
      {
        more: [
          ['Gems', 3],
          ['Won', true],
          ['Motto', 'On!'],
        ],
      },
      () => insert(insert(insert(save, '/Gems', 3), '/Won', true), '/Motto', 'On!'),
    ],
    [{ more: [['Silver', 3]] }, () => rename(insert(save, '/Gems', 3), '/Gems', 'Silver')],
  ])('an edit gives the file that is written for %j', (changes, edit) => {
    expect(Buffer.from(edit().bytes())).toEqual(smallSave(major, minor, changes));
  });

  test("a search finds text in either encoding, and a vector's fields", () => {
    const found = (text) =>
      searchNodes(type(save, '/Hero/Bag/0/Name', '长 Lamp'), text).map(({ path }) => path.join('/'));
    expect(found('LAMP')).toEqual(['Hero/Bag/0/Name', 'Hero/Bag/1/Name']);
    expect(found('y')).toEqual(['Place/y']);
    expect(found('true')).toEqual(['Alive']);
  });

  test('a removed property of any type comes back as it was', () => {
    for (const pointer of [...listBranchKeys(save.root).map((key) => `/${key}`), QUEST]) {
      const without = remove(save, pointer);
      const [{ undo }] = diffNodes(save.root, without.root);
      expect(without.apply(undo).bytes()).toEqual(save.bytes());
    }
  });

  test('what could break the file is refused', () => {
    expect(() => type(save, '/Secret', '00')).toThrow('exactly 5 bytes');
    expect(() => type(save, '/Gold', '2147483648')).toThrow('2147483647');
    expect(() => insert(save, '/Tags/0', 'b')).toThrow('twice');
    expect(() => insert(save, '/None', 1)).toThrow('cannot be named');
    expect(open(smallSave(major, minor).subarray(0, 400)).unreadable.code).toBe('damaged');
  });

  test("a type of the game's own, and what it wrote after the properties, stay as bytes", () => {
    const { file, tagged, string } = unreal(major, minor);
    const make = (name) =>
      Buffer.concat([file(tagged('Odd', ['OwnProperty'], Buffer.of(1, 2)), string('Name', name)), Buffer.of(7)]);
    expect(listBranchKeys(open(make('a')).root)).toEqual(['Odd', 'Name', '(rest)']);
    expect(Buffer.from(type(open(make('a')), '/Name', 'longer').bytes())).toEqual(make('longer'));
    expect(set(open(make('a')), '', open(make('b')).root).bytes()).toEqual(make('b'));
  });
});
