import fc from 'fast-check';
import { expect, test } from 'vitest';
import { StoryState } from './index.ts';
import { castle, gateOpen, reward } from './testing/castle.ts';

const is = (id, value) => ({ group: 'castle', id, is: value });
const set = (id, value) => ({ group: 'castle', id, set: value });
const when = (name, condition, ...actions) => ({ name, conditions: [condition], actions });

function calls(story, name = 'pay') {
  const heard = [];
  story.onCall(name, (_, trigger) => heard.push(trigger));
  return heard;
}

function reopen(story) {
  story.set('castle', 'gate', 'locked');
  story.set('castle', 'gate', 'open');
}

function thrownBy(work) {
  try {
    work();
  } catch (error) {
    return error;
  }
}

test('a trigger runs when its last condition becomes true, and not again while they stay true', () => {
  const conditions = [gateOpen, { group: 'castle', id: 'guard', isNot: 'awake' }];
  const story = castle({ name: 'sneak', conditions, actions: [{ call: 'pay' }] });
  const heard = calls(story);
  story.set('castle', 'gate', 'open');
  expect(heard).toEqual([]);
  story.set('castle', 'guard', 'asleep');
  story.set('castle', 'guard', 'gone');
  expect(heard).toEqual(['sneak']);
});

test('a trigger runs once, or each time', () => {
  const story = castle(reward, when('creak', gateOpen, { call: 'pay' }));
  const heard = calls(story);
  reopen(story);
  reopen(story);
  expect(heard).toEqual(['reward', 'creak', 'creak']);
});

test('a trigger that is off misses its moment, and the switch is saved', () => {
  const story = castle({ ...reward, enabled: false });
  const heard = calls(story);
  reopen(story);
  expect(story.explain('reward').reason).toBe('off');
  story.setEnabled('reward', true);
  story.load(story.save());
  expect([heard, story.explain('reward').reason]).toEqual([[], 'holding']);
  reopen(story);
  expect(heard).toEqual(['reward']);
});

test('triggers due together run in their declared order, before those that they set off', () => {
  const story = castle(
    when('third', is('guard', 'gone'), { call: 'pay' }),
    when('first', gateOpen, set('guard', 'gone'), set('gate', 'locked'), { call: 'pay' }),
    when('second', gateOpen, { call: 'pay' }),
  );
  const heard = calls(story);
  story.onChange(({ to, trigger }) => heard.push(`${to} by ${trigger}`));
  story.set('castle', 'gate', 'open');
  expect(heard).toEqual(['open by undefined', 'gone by first', 'locked by first', 'first', 'second', 'third']);
});

test('a loop is reported with only the triggers in it, and nothing happens', () => {
  const story = castle(
    { ...when('start', gateOpen, set('banner', 'red'), { call: 'pay' }), once: true },
    when('to blue', is('banner', 'red'), set('banner', 'blue')),
    when('to red', is('banner', 'blue'), set('banner', 'red'), { call: 'pay' }),
  );
  const heard = calls(story);
  story.onChange((change) => heard.push(change));
  const before = story.save();
  const error = thrownBy(() => story.set('castle', 'gate', 'open'));
  expect(error).toMatchObject({ code: 'loop', triggers: ['to blue', 'to red'] });
  expect(error.message).toContain('"to blue" → "to red" → "to blue"');
  expect([story.save(), heard]).toEqual([before, []]);
});

test('a loop through the game is reported too, and the state works afterwards', () => {
  const story = castle(when('again', gateOpen, { call: 'reopen' }));
  story.onCall('reopen', () => reopen(story));
  expect(thrownBy(() => reopen(story))).toMatchObject({ code: 'loop', triggers: ['again'] });
  story.set('castle', 'guard', 'gone');
  expect(story.get('castle', 'guard')).toBe('gone');
});

test('a loop among listeners alone ends with an error', () => {
  const story = castle();
  story.onChange(({ to }) => story.set('castle', 'gate', to === 'open' ? 'locked' : 'open'));
  expect(() => reopen(story)).toThrow('Listeners set castle/gate without end');
});

test('a trigger that sets itself off a few times is no loop', () => {
  const story = castle(when('retry', gateOpen, { call: 'roll' }));
  let rolls = 0;
  story.onCall('roll', () => ++rolls < 20 && reopen(story));
  reopen(story);
  expect(rolls).toBe(20);
});

test('a chain of 10,000 triggers is no loop', () => {
  const ids = Array.from({ length: 10_001 }, (_, id) => id);
  const story = new StoryState({
    groups: [{ key: 'castle', statuses: ids.map((id) => ({ id, values: [0, 1], first: 0 })) }],
    triggers: ids.slice(1).map((id) => when(`to ${id}`, is(id - 1, 1), set(id, 1))),
  });
  story.set('castle', 0, 1);
  expect(story.get('castle', 10_000)).toBe(1);
});

test('a call that nobody handles is an error, and leaves its reward to be earned', () => {
  const story = castle(reward);
  expect(() => story.set('castle', 'gate', 'open')).toThrow('"reward" calls "pay", which has no handler');
  const heard = calls(story);
  story.set('castle', 'gate', 'open');
  expect(heard).toEqual(['reward']);
});

test('a handler that changes its value does not change the next run', () => {
  const story = castle(when('loot', gateOpen, { call: 'give', with: ['sword'] }));
  const given = [];
  story.onCall('give', (items) => given.push(items.pop()));
  reopen(story);
  reopen(story);
  expect(given).toEqual(['sword', 'sword']);
});

test('a load from inside a chain drops the rewards that were still due', () => {
  const story = castle(when('die', gateOpen, { call: 'restart' }, { call: 'pay' }));
  const heard = calls(story);
  story.onCall('restart', () => story.load(undefined));
  reopen(story);
  expect([heard, story.get('castle', 'gate')]).toEqual([[], 'locked']);
});

test('saving and loading between any two moves changes nothing that happens', () => {
  const bit = fc.nat(1);
  const id = fc.nat(3);
  const trigger = fc.record({
    once: fc.boolean(),
    conditions: fc.array(
      fc.tuple(id, fc.constantFrom('is', 'isNot'), bit).map(([id, test, v]) => ({ group: 'castle', id, [test]: v })),
      { minLength: 1, maxLength: 2 },
    ),
    actions: fc
      .array(fc.tuple(id, bit), { maxLength: 2 })
      .map((all) => [...all.map((a) => set(...a)), { call: 'pay' }]),
  });
  const groups = [{ key: 'castle', statuses: [0, 1, 2, 3].map((id) => ({ id, values: [0, 1] })) }];
  fc.assert(
    fc.property(fc.array(trigger, { maxLength: 5 }), fc.array(fc.tuple(id, bit)), (unnamed, moves) => {
      const definitions = { groups, triggers: unnamed.map((one, at) => ({ ...one, name: `t${at}` })) };
      const steady = new StoryState(definitions);
      const heard = calls(steady);
      let saved;
      for (const move of moves) {
        const reloaded = new StoryState(definitions);
        const heardAfterLoad = calls(reloaded);
        reloaded.load(saved);
        const [one, other] = [steady, reloaded].map((story) => thrownBy(() => story.set('castle', ...move))?.message);
        saved = JSON.parse(JSON.stringify(reloaded.save()));
        expect([other, heardAfterLoad, saved]).toEqual([one, heard.splice(0), steady.save()]);
      }
    }),
  );
});
