import fc from 'fast-check';
import { expect, test } from 'vitest';
import { getEndPosition, getPosition, applyScroll } from './long-scroll.ts';

const end = getEndPosition(26_000_000, 600);

test('the wheel moves a million rows pixel for pixel', () => {
  const from = getPosition(13_000_013, end);
  expect(applyScroll(from, from.scrollTop - 120, end).top).toBe(13_000_013 - 120);
});

test('the scroll bar stands for all rows in proportion', () => {
  const from = getPosition(0, end);
  expect(applyScroll(from, end.scrollTop / 2, end).top).toBe(end.top / 2);
  expect(applyScroll(from, end.scrollTop, end)).toEqual(end);
});

test('the wheel reaches the first and the last row without a leap', () => {
  const [nearStart, nearEnd] = [getPosition(1500, end), getPosition(end.top - 1500, end)];
  expect(applyScroll(nearStart, nearStart.scrollTop - 1500, end)).toEqual({ top: 0, scrollTop: 0 });
  expect(applyScroll(nearEnd, nearEnd.scrollTop + 1500, end)).toEqual(end);
});

test('a list that fits in an element scrolls as the element does', () => {
  fc.assert(
    fc.property(fc.nat(5_000_000), fc.nat(5_000_000), fc.nat(5_000_000), (full, start, wanted) => {
      const last = getEndPosition(full, 600);
      const scrollTop = Math.min(wanted, last.scrollTop);
      expect(applyScroll(getPosition(start, last), scrollTop, last)).toEqual({ top: scrollTop, scrollTop });
    }),
  );
});
