import { expect, test } from 'vitest';
import { toNode } from '../../../shared/values/plain.ts';
import { tryLink } from '../../games/names/link-trial.ts';
import { Names } from '../../games/names/names.ts';

const bag = [{ count: 2, itemId: 1001 }];
const roots = [toNode({ one: { bag, held: 5 } }), toNode({ two: { bag, held: 6 } })];

test.each([
  ['/bag/*', { matched: 0, better: '/bag/*/itemId' }],
  ['/bag/*/itemId', { matched: 2, examples: ['1001'], better: undefined }],
  ['/one/held', { matched: 1, examples: ['5'], better: '/*/held' }],
  ['/purse/*/gold', { matched: 0, better: undefined }],
])('%s is tried on the slots', (pattern, trial) => {
  expect(tryLink(roots, { pattern, by: 'value' })).toMatchObject({ slots: 2, ...trial });
});

test('a link to the items of a list of records adds no bare id to it', () => {
  const names = new Names({ root: roots[0] }, [{ pattern: ['one', 'bag', '*'], by: 'value' }], []);
  expect(names.ruleInside(['one', 'bag'], toNode(bag))).toBeUndefined();
  expect(names.ruleInside(['one', 'bag'], toNode([1001]))).toBeDefined();
});
