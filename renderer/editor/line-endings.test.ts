import { expect, test } from 'vitest';
import { restoreLineEndings } from './line-endings.ts';

test.each([
  ['a\r\nb\nc', 'a\nb\nX', 'a\r\nb\nX'],
  ['a\r\nb\nc', 'X\nY\nc', 'X\r\nY\nc'],
  ['a\r\nb\nc', 'b\nc', 'b\nc'],
  ['a\r\nb\nc\rd', 'a\nnew\nb\nc\nX', 'a\r\nnew\r\nb\nc\rX'],
  ['a\r\nb', 'a\nb\nc\n', 'a\r\nb\r\nc\r\n'],
  ['a', 'a\nb', 'a\nb'],
])('editing %j to %j retains the line endings', (original, edited, expected) => {
  expect(restoreLineEndings(original, edited)).toBe(expected);
});
