import { expect, test } from 'vitest';
import { createSelection, NO_SELECTION, resolveSelection } from './selection.ts';

const createRows = (ids) => [...ids].map((id) => ({ kind: 'snapshot', entry: { id } }));

test('the selection follows its snapshot when a newer one arrives, also into the next page', () => {
  const selection = createSelection(1, createRows('ba')[1]);
  expect(resolveSelection(selection, [{ start: 0, rows: createRows('ba') }])).toBe(selection);
  expect(resolveSelection(selection, [{ start: 0, rows: createRows('cba') }])).toEqual({ index: 2, key: 'a' });
  const pages = [
    { start: 0, rows: createRows('dc') },
    { start: 2, rows: createRows('ba') },
  ];
  expect(resolveSelection(selection, pages)).toEqual({ index: 3, key: 'a' });
});

test('no other row takes over the selection of a snapshot that was pruned', () => {
  expect(resolveSelection({ index: 1, key: 'b' }, [{ start: 0, rows: createRows('ca') }])).toBeUndefined();
});

test('a selection by index gets its key when its page loads', () => {
  expect(resolveSelection({ index: 101 }, [{ start: 100 }])).toEqual({ index: 101 });
  expect(resolveSelection({ index: 101 }, [{ start: 100, rows: createRows('ba') }])).toEqual({ index: 101, key: 'a' });
  expect(resolveSelection(NO_SELECTION, [{ start: 0, rows: createRows('ba') }])).toBe(NO_SELECTION);
});
