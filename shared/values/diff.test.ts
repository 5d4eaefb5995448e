import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffNodes } from './diff.ts';
import { areEqual } from './equal.ts';
import { editValue } from './plain-edit.ts';
import { toNode, toValue } from './plain.ts';
import { toPointer } from './pointer.ts';
import { storable } from './testing/arbitraries.ts';

const changes = (before, after, options) =>
  diffNodes(toNode(before), toNode(after), options).map((change) => [
    toPointer(change.path),
    change.before && toValue(change.before),
    change.after && toValue(change.after),
  ]);
const items = (length) => Array.from({ length }, (_, id) => ({ id, count: 1 }));

test('changed, added and removed members are listed, and the order of keys is no change', () => {
  expect(changes({ gold: 120, hp: 1, old: true }, { hp: 1, gold: 950, pet: 'cat' })).toEqual([
    ['/gold', 120, 950],
    ['/pet', undefined, 'cat'],
    ['/old', true, undefined],
  ]);
});

test('a change of type is a change', () => {
  const before = { a: 1, b: [], c: null, d: 5 };
  const after = { a: '1', b: new Set(), c: undefined, d: 5n };
  expect(changes(before, after).map(([pointer]) => pointer)).toEqual(['/a', '/b', '/c', '/d']);
});

test('one item inserted into or removed from any list is one change', () => {
  const item = fc.oneof(fc.nat(2), fc.record({ id: fc.nat(2) }));
  fc.assert(
    fc.property(fc.array(item), item, fc.nat(), (list, added, at) => {
      const longer = list.toSpliced(at % (list.length + 1), 0, added);
      expect(changes(list, longer)).toEqual([[expect.any(String), undefined, added]]);
      expect(changes(longer, list)).toEqual([[expect.any(String), added, undefined]]);
    }),
  );
});

test('an insertion and an edit far apart in a long list are two changes', () => {
  const after = items(5000).toSpliced(3, 0, { id: -1, count: 1 });
  after[4000].count = 9;
  expect(changes(items(5000), after)).toEqual([
    ['/3', undefined, { id: -1, count: 1 }],
    ['/4000/count', 1, 9],
  ]);
});

test('a row of flags changes in place', () => {
  expect(changes([0, 1, 0], [0, 0, 1])).toEqual([
    ['/1', 1, 0],
    ['/2', 0, 1],
  ]);
});

test('it stops at the limit', () => {
  expect(changes([], items(100), { limit: 5 })).toHaveLength(5);
});

test('a removed member goes back to where it was', () => {
  const [{ undo }] = diffNodes(toNode({ a: 1, b: 2, c: 3 }), toNode({ a: 1, c: 3 }));
  expect(Object.keys(editValue({ a: 1, c: 3 }, undo))).toEqual(['a', 'b', 'c']);
});

const smallSet = fc.uniqueArray(fc.nat(5)).map((members) => new Set(members));
const bag = fc.array(fc.record({ id: fc.nat(4), count: fc.nat(2) }), { maxLength: 8 });

test.each([
  ['any values', storable],
  ['lists of numbers', fc.array(fc.nat(3))],
  ['lists of items', bag],
  ['sets', smallSet],
])('any one change between %s can be taken back, and taking back all gives the older value', (_, value) => {
  fc.assert(
    fc.property(value, value, (before, after) => {
      const found = diffNodes(toNode(before), toNode(after));
      expect(found.length === 0).toBe(isDeepStrictEqual(before, after));
      for (const { undo } of found) expect(areEqual(toNode(editValue(after, undo)), toNode(after))).toBe(false);
      const undone = found.reduceRight((current, { undo }) => editValue(current, undo), after);
      expect(undone).toEqual(before);
    }),
    { numRuns: 400 },
  );
});
