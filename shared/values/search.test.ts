import fc from 'fast-check';
import { expect, test } from 'vitest';
import { editValue } from './plain-edit.ts';
import { toNode } from './plain.ts';
import { getNode, toPath, toPointer } from './pointer.ts';
import { searchNodes } from './search.ts';
import { storable } from './testing/arbitraries.ts';

const find = (value, text, options) =>
  searchNodes({ root: toNode(value) }, text, options).map(({ path }) => toPointer(path));
const save = { Gold: 10, bag: ['golden key', 'rope'], goldMine: { depth: 3 } };

test('keys and values are found in any letter case, and positions in a list are not', () => {
  expect(find(save, 'gOLD')).toEqual(['/Gold', '/bag/0']);
  expect(find(save, '1')).toEqual(['/Gold']);
});

test('branches are found on request, up to the limit', () => {
  expect(find(save, 'gold', { branches: true })).toEqual(['/Gold', '/bag/0', '/goldMine']);
  expect(find(save, 'gold', { limit: 1 })).toEqual(['/Gold']);
});

test('every pointer that a search returns can be read and set', () => {
  fc.assert(
    fc.property(storable, (value) => {
      for (const path of find({ value }, '').map(toPath)) {
        const edited = editValue({ value }, { op: 'set', path, value: toNode(4711) });
        expect(getNode(toNode(edited), path).text).toBe('4711');
      }
    }),
    { numRuns: 300 },
  );
});
