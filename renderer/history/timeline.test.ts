import { expect, test } from 'vitest';
import { getBaseVersion, countChangedFacts, foldRuns, versionBefore } from './timeline.ts';

/** Newest first: a game's save, an edit, a pinned save or a damaged one. */
function historyOf(letters) {
  return [...letters].map((letter, index) => ({
    version: letters.length - index,
    reason: letter === 'e' ? 'edit' : 'save',
    pinned: letter === 'p',
    damage: letter === 'd' ? {} : undefined,
  }));
}

const sizes = (letters, unfolded = []) =>
  foldRuns(historyOf(letters), new Set(unfolded)).map(({ versions }) => versions.length);

test('three saves in a row fold, but never the current version or one that stands out', () => {
  expect(sizes('ssss')).toEqual([1, 3]);
  expect(sizes('sss')).toEqual([1, 1, 1]);
  expect(sizes('essspsssdss')).toEqual([1, 3, 1, 3, 1, 1, 1]);
});

test('a run ends with its day, and a regrouping is no part of one', () => {
  const history = historyOf('ssssssss').map((version, index) => ({
    ...version,
    time: new Date(2024, 2, index < 4 ? 6 : 5, 12, 30 - index).getTime(),
  }));
  const listSizes = () => foldRuns(history, new Set()).map(({ versions }) => versions.length);
  expect(listSizes()).toEqual([1, 3, 4]);
  history[4].isRegrouping = true;
  expect(listSizes()).toEqual([1, 3, 1, 3]);
});

test('a run stays unfolded while the game adds to it', () => {
  expect(sizes('ssss', ['run 1'])).toEqual([1, 3, 1, 1, 1]);
  expect(sizes('sssss', ['run 1'])).toEqual([1, 4, 1, 1, 1, 1]);
});

test('a run that includes the first version shows what changed since that one', () => {
  const history = historyOf('ssss');
  expect(getBaseVersion(history, { newest: history[1], oldest: history[3] })).toBe(1);
  expect(getBaseVersion(history, { newest: history[3], oldest: history[3] })).toBeUndefined();
});

test('a version is compared with the nearest one that can be read', () => {
  expect(versionBefore(historyOf('sds'), 3)).toBe(1);
  expect(versionBefore(historyOf('sds'), 1)).toBeUndefined();
});

test('only the facts that differ count as named changes', () => {
  const createFacts = (money, boss) => ({ level: '3', money, pinnedFields: [{ label: 'Boss', value: boss }] });
  expect(countChangedFacts(createFacts('1', 'Goblu'), createFacts('1', 'Goblu'))).toBe(0);
  expect(countChangedFacts(createFacts('1', 'Goblu'), createFacts('2', 'Renoir'))).toBe(2);
});
