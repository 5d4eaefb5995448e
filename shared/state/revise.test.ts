import { expect, test } from 'vitest';
import { findDefinitionErrors } from './check.ts';
import { hasContradiction, movePart, triggersUsing, withGroup, removePart, withStatus } from './revise.ts';
import { gateOpen, groups, reward } from './testing/castle.ts';

const finish = {
  name: 'finish',
  conditions: [{ group: 'quests', id: '1', isNot: 'done' }],
  actions: [{ group: 'castle', id: 'gate', set: 'locked' }],
};
const story = { groups, triggers: [reward, finish] };
const names = (triggers) => triggers.map(({ name }) => name);

test('triggers follow a renamed group', () => {
  const revised = withGroup(story, { key: 'keep' }, 'castle');
  expect(findDefinitionErrors(revised)).toEqual([]);
  expect(names(triggersUsing(revised, { group: 'keep' }))).toEqual(['reward', 'finish']);
});

test('triggers follow a status to its new group, id and values', () => {
  const door = { id: 7, values: ['locked', 'wide'] };
  const revised = withStatus(story, 'quests', door, gateOpen, new Map([['open', 'wide']]));
  expect(revised.groups.map(({ statuses }) => statuses.map(({ id }) => id))).toEqual([
    ['guard', 'banner'],
    [1, '1', 7],
  ]);
  expect(revised.triggers[0].conditions).toEqual([{ group: 'quests', id: 7, is: 'wide' }]);
  expect(revised.triggers[1].actions).toEqual([{ group: 'quests', id: 7, set: 'locked' }]);
});

test('a removal takes the triggers that use the part, and no others', () => {
  expect(names(removePart(story, { group: 'quests', id: 1 }).triggers)).toEqual(['reward', 'finish']);
  expect(names(removePart(story, { group: 'quests', id: '1' }).triggers)).toEqual(['reward']);
  expect(removePart(story, { group: 'castle' })).toMatchObject({ groups: [groups[1]], triggers: [] });
  expect(removePart(story, { trigger: 'reward' })).toMatchObject({ groups, triggers: [finish] });
});

test('a part moves within its list, and stops at the ends', () => {
  expect(names(movePart(story, { trigger: 'finish' }, -1).triggers)).toEqual(['finish', 'reward']);
  expect(movePart(story, { group: 'castle', id: 'gate' }, 1).groups[0].statuses[1].id).toBe('gate');
  expect(movePart(story, { group: 'castle' }, -1)).toEqual(story);
});

test('conditions contradict each other when they rule out every value of a status', () => {
  const isNot = (id, value) => ({ group: 'castle', id, isNot: value });
  expect(hasContradiction(story, [gateOpen, isNot('gate', 'open')])).toBe(true);
  expect(hasContradiction(story, [isNot('gate', 'locked'), isNot('gate', 'open')])).toBe(true);
  expect(hasContradiction(story, [gateOpen, isNot('guard', 'awake'), isNot('guard', 'gone')])).toBe(false);
});
