import { describe, expect, test } from 'vitest';
import { MAX_DEPTH } from '../limits.ts';
import { diffNodes } from './diff.ts';
import { areEqual } from './equal.ts';
import { editValue } from './plain-edit.ts';
import { toNode } from './plain.ts';
import { rebaseEdit } from './rebase.ts';
import { searchNodes } from './search.ts';
import { toTaggedJson } from './tagged-json.ts';
import { removeTags } from './tags.ts';
import { nested } from './testing/arbitraries.ts';

describe.each([
  ['objects', (inner) => ({ a: inner })],
  ['lists', (inner) => [inner]],
  ['maps', (inner) => new Map([[1, inner]])],
  ['sets', (inner) => new Set([inner])],
])('nested %s', (name, wrap) => {
  const deep = (innermost, levels = MAX_DEPTH) => nested(levels, innermost, wrap);

  test('are searched, compared, edited, rebased and spelt down to the limit', () => {
    const [before, after] = [toNode(deep('old')), toNode(deep('new'))];
    const [{ path }] = searchNodes({ root: after }, 'new');
    expect(path).toHaveLength(MAX_DEPTH);
    const [{ undo }] = diffNodes(before, after);
    expect(areEqual(toNode(editValue(deep('new'), undo)), before)).toBe(true);
    const { mine, theirs } = rebaseEdit(undo, after, () => before, toNode(deep('other'))).conflict;
    // A Set's member does not turn into another: the other side has removed it.
    expect([mine.text, theirs?.text]).toEqual(['old', name === 'sets' ? undefined : 'other']);
    expect(areEqual(toNode(removeTags(JSON.parse(toTaggedJson(after)))), after)).toBe(true);
  });

  test('are refused far past it, with no overflow of the stack', () => {
    const [a, b] = [toNode(deep(1, 20_000)), toNode(deep(2, 20_000))];
    for (const walk of [
      () => toTaggedJson(a),
      () => searchNodes({ root: a }, 'x'),
      () => areEqual(a, b),
      () => diffNodes(a, b),
    ]) {
      expect(walk).toThrow('nested deeper than the limit');
    }
  });
});
