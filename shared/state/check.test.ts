import { expect, test } from 'vitest';
import { formatText } from '../messages/format.ts';
import { findDefinitionErrors } from './check.ts';
import { parseDefinitions, StoryState } from './index.ts';
import { gateOpen, groups, reward } from './testing/castle.ts';

const withStatuses = (...statuses) => ({ groups: [{ key: 'k', statuses }] });
const withTrigger = (changes) => ({ groups, triggers: [{ ...reward, ...changes }] });

test('a JSON file, with a BOM or without, gives the same definitions as code', () => {
  const text = JSON.stringify(withTrigger({}));
  const { definitions } = new StoryState(withTrigger({}));
  expect([parseDefinitions(text), parseDefinitions(`\uFEFF${text}`)]).toEqual([definitions, definitions]);
  expect(definitions).toEqual({ format: 1, groups, triggers: [reward] });
});

test.each([
  ['{"groups": [}', /^story\.json: This is not valid JSON/],
  ['{"format": 3, "chapters": []}', /^story\.json: .*newer Slotkeeper/],
  ['{"groups": [{"key": "a"}]}', /^story\.json: .*\n {2}\/groups\/0\/statuses: .*expected array/],
  ['null', /expected object/],
])('the file %s is refused by name', (text, message) => {
  expect(() => parseDefinitions(text, 'story.json')).toThrow(message);
});

test.each([
  [{ groups: [groups[0], groups[0]] }, 'groups.1.key', 'used twice'],
  [{ groups: [{ key: '', statuses: [] }] }, 'groups.0.key', 'cannot be empty'],
  [withStatuses({ id: '__proto__', values: [1] }), 'groups.0.statuses.0.id', 'reserved'],
  [withStatuses({ id: 1, values: [1] }, { id: 1, values: [1] }), 'groups.0.statuses.1.id', 'used twice'],
  [withStatuses({ id: 1, values: [] }), 'groups.0.statuses.0.values', 'at least one value'],
  [withStatuses({ id: 1, values: [1, '1', 1] }), 'groups.0.statuses.0.values.2', 'used twice'],
  [withStatuses({ id: 1, values: [true] }), 'groups.0.statuses.0.values.0', 'a string or a number'],
  [withStatuses({ id: NaN, values: [1] }), 'groups.0.statuses.0.id', 'a string or a number'],
  [withStatuses({ id: 1, values: [1], first: '1' }), 'groups.0.statuses.0.first', 'The valid ones are 1.'],
  [withStatuses({ id: 1, values: [1], frist: 1 }), 'groups.0.statuses.0', 'frist'],
  [{ groups, triggers: [reward, reward] }, 'triggers.1.name', 'used twice'],
  [withTrigger({ conditions: [] }), 'triggers.0.conditions', 'at least one condition'],
  [withTrigger({ conditions: [{ ...gateOpen, group: 'x' }] }), 'triggers.0.conditions.0.group', '"castle", "quests"'],
  [withTrigger({ conditions: [{ ...gateOpen, id: 'x' }] }), 'triggers.0.conditions.0.id', '"gate", "guard"'],
  [withTrigger({ conditions: [{ ...gateOpen, isNot: 'open' }] }), 'triggers.0.conditions.0', 'A condition is'],
  [withTrigger({ actions: [{ group: 'quests', id: 1, set: 9 }] }), 'triggers.0.actions.0.set', '0, 1, 2'],
  [withTrigger({ actions: [{ call: 'pay', with: () => 1 }] }), 'triggers.0.actions.0', 'An action is'],
])('a flaw has its place and its cause in both languages: %#', (definitions, place, cause) => {
  expect(
    findDefinitionErrors(definitions).map(({ path, text }) => [
      path.join('.'),
      formatText(text),
      formatText(text, 'zh'),
    ]),
  ).toEqual([[place, expect.stringContaining(cause), expect.stringMatching(/\p{Script=Han}/u)]]);
  expect(() => new StoryState(definitions)).toThrow(cause);
});
