import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { editValue } from './plain-edit.ts';
import { toNode, toValue } from './plain.ts';
import { toPath } from './pointer.ts';
import { rebaseEdit, shiftPath } from './rebase.ts';

const set = (pointer, value) => ({ op: 'set', path: toPath(pointer), value: toNode(value) });
const insert = (pointer, value) => ({ ...set(pointer, value), op: 'insert' });
const remove = (pointer) => ({ op: 'remove', path: toPath(pointer) });
const rename = (pointer, to) => ({ op: 'rename', path: toPath(pointer), to });

/** `value` is the result where the edit wins. */
function carry(change, from, onto) {
  const { edit, conflict } = rebaseEdit(change, toNode(from), () => toNode(editValue(from, change)), toNode(onto));
  return { value: edit ? editValue(onto, edit) : onto, conflict };
}

const [sword, potion, rope] = ['sword', 'potion', 'rope'].map((id) => ({ id, count: 1 }));
const nine = { ...potion, count: 9 };

test.each([
  ['beside another change', set('/gold', 9), { gold: 1, hp: 1 }, { gold: 1, hp: 2 }, { gold: 9, hp: 2 }],
  ['that both sides made', set('/gold', 9), { gold: 1 }, { gold: 9 }, { gold: 9 }],
  ['after an insertion', set('/1/count', 9), [sword, potion], [rope, sword, potion], [rope, sword, nine]],
  ['after a removal', set('/1/count', 9), [sword, potion], [potion], [nine]],
  ['after a sort', set('/1/count', 9), [sword, potion, rope], [potion, rope, sword], [nine, rope, sword]],
  ['removing a moved item', remove('/0'), [sword, potion], [rope, sword, potion], [rope, potion]],
  ['removing what is gone', remove('/0'), [sword, potion], [potion], [potion]],
  ['appending', insert('/1', rope), [sword], [sword, potion], [sword, potion, rope]],
  ['inserting before an item', insert('/0', rope), [sword], [potion, sword], [potion, rope, sword]],
  ['renaming a changed value', rename('/a', 'b'), { a: 1 }, { a: 2 }, { b: 2 }],
  ['in a Set', remove('/0'), new Set('ab'), new Set('cab'), new Set('cb')],
])('an edit %s is carried over', (_, edit, from, onto, value) => {
  expect(carry(edit, from, onto)).toEqual({ value, conflict: undefined });
});

test.each([
  ['the same value', set('/gold', 9), { gold: 1 }, { gold: 2 }, { gold: 9 }],
  ['a removed parent', set('/pet/hp', 9), { pet: { hp: 1, age: 2 } }, {}, { pet: { hp: 9, age: 2 } }],
  ['a parent of another type', set('/pet/hp', 9), { pet: { hp: 1 } }, { pet: null }, { pet: { hp: 9 } }],
  ['a removed item', set('/1/count', 9), [sword, potion], [sword], [sword, nine]],
  ['the same new key', insert('/a', 1), {}, { a: 2 }, { a: 1 }],
  ['a removal of what changed', remove('/a'), { a: 1 }, { a: 2 }, {}],
])('%s is a conflict, which the edit can overrule', (_, edit, from, onto, value) => {
  expect(carry(edit, from, onto)).toEqual({ value, conflict: expect.objectContaining({ path: edit.path }) });
});

test('a conflict shows all three values', () => {
  const { original, mine, theirs } = carry(set('/gold', 9), { gold: 1 }, { gold: 2 }).conflict;
  expect([original, mine, theirs].map((node) => toValue(node))).toEqual([1, 9, 2]);
});

test('another item in the same place, with the same count, is not edited in silence', () => {
  expect(carry(set('/0/count', 9), [potion], [rope]).conflict).toMatchObject({ moved: true });
});

test('however the game reorders, adds, removes and wears items, an edit lands on its own item or conflicts', () => {
  const ids = fc.uniqueArray(fc.nat(7), { minLength: 1 });
  fc.assert(
    fc.property(ids, ids, fc.array(fc.nat(7)), fc.nat(), (before, after, worn, pick) => {
      const at = pick % before.length;
      const from = before.map((id) => ({ id, count: 1, wear: 0 }));
      const onto = after.map((id) => ({ id, count: 1, wear: Number(worn.includes(id)) }));
      const { value, conflict } = carry(set(`/${at}/count`, 9), from, onto);
      expect(conflict === undefined).toBe(after.includes(before[at]));
      if (!conflict) expect(value).toEqual(onto.map((item) => (item.id === before[at] ? { ...item, count: 9 } : item)));
    }),
    { numRuns: 1000 },
  );
});

test.each([
  ['flags', (on) => on],
  ['counters', (on) => Number(on)],
  ['records without a name', (on) => ({ done: on })],
])('an edit of one of many %s never lands on another in silence', (_, item) => {
  const flags = fc.array(fc.boolean(), { minLength: 6, maxLength: 12 });
  fc.assert(
    fc.property(flags, flags, fc.nat(), (before, after, pick) => {
      const at = pick % 6;
      fc.pre(before.some((on, index) => on === before[at] && index !== at));
      const { value } = carry(set(`/${at}`, 'edited'), before.map(item), after.map(item));
      expect(value.indexOf('edited')).toBe(at);
    }),
    { numRuns: 1000 },
  );
});

test('a removal from a list of names removes that name or conflicts, wherever it went', () => {
  const names = fc.uniqueArray(fc.constantFrom(...'abcdef'), { minLength: 1 });
  fc.assert(
    fc.property(names, names, fc.nat(), (from, onto, pick) => {
      const at = pick % from.length;
      const { value, conflict } = carry(remove(`/${at}`), from, onto);
      if (!conflict) expect(value).toEqual(onto.filter((name) => name !== from[at]));
    }),
    { numRuns: 1000 },
  );
});

describe('a path', () => {
  test.each([
    [insert('/bag/1', 0), true, '/bag/2/id'],
    [insert('/bag/2', 0), true, '/bag/1/id'],
    [remove('/bag/0'), true, '/bag/0/id'],
    [remove('/box/0'), true, '/bag/1/id'],
    [remove('/bag/1'), true, undefined],
    [rename('/bag', 'sack'), false, '/sack/1/id'],
  ])('follows its value through an edit: %#', (edit, inSequence, pointer) => {
    expect(shiftPath(toPath('/bag/1/id'), edit, inSequence)).toEqual(pointer && toPath(pointer));
  });
});
