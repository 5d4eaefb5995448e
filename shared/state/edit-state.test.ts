import { expect, test } from 'vitest';
import { editValue } from '../values/plain-edit.ts';
import { checkDefinitions } from './check.ts';
import { editState } from './edit-state.ts';
import { inspectState } from './inspect.ts';
import { withGroup, withStatus, withTrigger } from './revise.ts';
import { StoryState } from './story-state.ts';

const gate = { id: 'gate', values: ['locked', 'open'], first: 'locked' };
const quest = { id: '1', values: ['new', 'done'], first: 'new' };
const reward = {
  name: 'Reward',
  once: true,
  conditions: [{ group: 'castle', id: 'gate', is: 'open' }],
  actions: [
    { group: 'quests', id: '1', set: 'done' },
    { call: 'pay', with: 50 },
  ],
};
const groups = [
  { key: 'castle', statuses: [gate] },
  { key: 'quests', statuses: [quest] },
];
const definitions = { groups, triggers: [reward] };
const saved = (statuses, triggers = {}) => ({ format: 1, statuses, triggers });
const played = saved({ castle: { gate: 'open' }, quests: { '"1"': 'done' } }, { Reward: { spent: true } });
const open = { group: 'castle', key: 'gate', value: 'open' };

function edited(state, request, declared = definitions) {
  const { edits, runs } = editState(declared, state, request);
  return { runs, state: edits.reduce(editValue, state ? { state } : {}).state };
}

test.each([[undefined], [saved({})], [saved({ castle: { gate: 'locked' }, quests: { '"1"': 'new' } })]])(
  'setting a status runs its chain as the game would, from %j',
  (state) => {
    const runs = [{ trigger: 'Reward', calls: [{ call: 'pay', with: 50 }] }];
    expect(edited(state, open)).toEqual({ state: played, runs });
  },
);

test('a status can be set without triggers, and a spent one does not run again', () => {
  expect(edited(undefined, { ...open, withoutTriggers: true }).state).toEqual(saved({ castle: { gate: 'open' } }));
  const shut = edited(played, { ...open, value: 'locked' }).state;
  expect(edited(shut, open)).toEqual({ state: played, runs: [] });
});

test('a trigger is switched off and armed again, and strays are removed', () => {
  const off = edited(saved({ old: { 1: new Map() } }, { Cut: {} }), { trigger: 'Reward', mark: 'enabled', on: false });
  expect(inspectState(definitions, off.state).triggers[0].reason).toBe('off');
  const tidy = edited(edited(off.state, { group: 'old', key: '1' }).state, { trigger: 'Cut' });
  expect(inspectState(definitions, tidy.state).strays).toEqual([]);
  expect(edited(played, { trigger: 'Reward', mark: 'spent', on: false }).state.triggers.Reward.spent).toBe(false);
});

const statusIn = (revised, key) => revised.groups.find((group) => group.key === key).statuses.at(-1);
const renamings = [
  (now) => withGroup(now, { key: 'keep' }, 'castle'),
  (now) => withStatus(now, 'keep', { ...gate, id: 7 }, { group: 'keep', id: 'gate' }),
  (now) => {
    const status = { ...statusIn(now, 'keep'), values: ['locked', 'wide'] };
    return withStatus(now, 'keep', status, { group: 'keep', id: 7 }, new Map([['open', 'wide']]));
  },
  (now) => withTrigger(now, { ...now.triggers[0], name: 'Prize' }, 'Reward'),
  (now) => {
    const status = { ...statusIn(now, 'keep'), values: ['locked', 'ajar'] };
    return withStatus(now, 'quests', status, { group: 'keep', id: 7 }, new Map([['wide', 'ajar']]));
  },
  (now) => withGroup(now, { key: 'tasks' }, 'quests'),
];

test('a save from before any renaming keeps its progress in the game and the app, and pays no reward twice', () => {
  const saves = [played];
  let revised = definitions;
  for (const rename of renamings) {
    revised = checkDefinitions(rename(revised));
    const story = new StoryState(revised);
    const [{ group, id, is }] = revised.triggers[0].conditions;
    for (const save of saves) {
      expect(story.load(save)).toEqual({ added: [], strays: [] });
      expect(story.get(group, id)).toBe(is);
      expect(story.explain(revised.triggers[0].name).reason).toBe('spent');
      expect(inspectState(revised, save)).toEqual(inspectState(revised, story.save()));
      expect(story.save()).toEqual(played);
    }
    saves.push(story.save());
  }
});

test('a former name that is declared late wins over the first value that the game saved meanwhile', () => {
  const story = new StoryState({
    groups: [{ key: 'castle', statuses: [{ ...gate, id: 'door', formerly: ['gate'] }] }],
  });
  story.load(saved({ castle: { gate: 'open', door: 'locked' } }));
  expect(story.save().statuses).toEqual({ castle: { door: 'open' } });
});

test('a declared former name cannot go to another part', () => {
  const renamed = { groups: [{ key: 'keep', formerly: ['castle'], statuses: [gate] }] };
  expect(() => checkDefinitions(withGroup(renamed, { key: 'castle' }))).toThrow(/"castle" is a former name of "keep"/);
});

test('a slot from before a declared former name still follows it after a renaming in the app', () => {
  const declared = {
    groups: [{ key: 'keep', formerly: ['castle'], statuses: [{ ...gate, id: 'door', formerly: ['gate'] }] }],
  };
  const story = new StoryState(withGroup(declared, { key: 'fort', formerly: ['castle'] }, 'keep'));
  story.load(saved({ castle: { gate: 'open' } }));
  expect(story.get('fort', 'door')).toBe('open');
});

test('a renamed status is edited under its saved name, and its chain runs', () => {
  const revised = renamings.reduce((previous, rename) => rename(previous), definitions);
  const { state, runs } = edited(undefined, { ...open, value: 'ajar' }, revised);
  expect(state).toEqual(played);
  expect(runs).toMatchObject([{ trigger: 'Prize' }]);
});

test('removing the value of a status runs the triggers that wait for that', () => {
  const declared = {
    groups: [{ key: 'castle', statuses: [{ id: 'gate', values: ['open'] }] }, groups[1]],
    triggers: [{ ...reward, conditions: [{ group: 'castle', id: 'gate', isNot: 'open' }] }],
  };
  const { state } = edited(saved({ castle: { gate: 'open' } }), { group: 'castle', key: 'gate' }, declared);
  expect(state).toEqual({ ...played, statuses: { ...played.statuses, castle: {} } });
});
