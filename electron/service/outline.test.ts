import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toNode } from '../../shared/values/plain.ts';
import { Outline } from './outline.ts';

const isBranch = (value) => typeof value === 'object' && value !== null;

function visiblePaths(value, isOpen, path = []) {
  return Object.entries(value).flatMap(([key, child]) => {
    const here = [...path, key];
    return [here, ...(isBranch(child) && isOpen(here) ? visiblePaths(child, isOpen, here) : [])];
  });
}

const trees = fc.array(fc.jsonValue({ maxDepth: 4 }), { minLength: 1, size: 'small' });

test('any range of rows is that part of the tree written out in full', () => {
  fc.assert(
    fc.property(trees, fc.array(fc.nat()), fc.nat(30), fc.nat(12), (value, picks, start, count) => {
      const all = visiblePaths(value, () => true);
      const opened = picks.map((pick) => all[pick % all.length]);
      const outline = new Outline();
      for (const path of opened) outline.expand(path);
      const visible = visiblePaths(value, (path) => opened.some((other) => path.every((key, i) => other[i] === key)));
      const { total, places } = outline.rows(toNode(value), start, count);
      expect(total).toBe(visible.length);
      expect(places.map(({ path }) => path)).toEqual(visible.slice(start, start + count));
    }),
    { numRuns: 300 },
  );
});

test('revealing a value gives the row that shows it', () => {
  fc.assert(
    fc.property(trees, fc.array(fc.nat(), { minLength: 1 }), (value, picks) => {
      const [all, root, outline] = [visiblePaths(value, () => true), toNode(value), new Outline()];
      for (const pick of picks) {
        const path = all[pick % all.length];
        expect(outline.rows(root, outline.reveal(root, path), 1).places[0].path).toEqual(path);
      }
    }),
  );
});

test('revealing a value that is gone gives its nearest ancestor', () => {
  const [root, outline] = [toNode({ a: 1, b: { c: [] } }), new Outline()];
  expect(outline.reveal(root, ['b', 'c', '3', 'id'])).toBe(2);
});

test('expanding all leaves a huge list shut', () => {
  const [root, outline] = [toNode({ small: { inner: [1, 2] }, huge: Array(100_000).fill(0) }), new Outline()];
  outline.expandBelow(root, []);
  expect(outline.rows(root, 0, 0).total).toBe(5);
});
