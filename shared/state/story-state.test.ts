import { describe, expect, test } from 'vitest';
import { StoryState } from './index.ts';
import { castle, groups, reward } from './testing/castle.ts';

describe('values', () => {
  test('start as the first value, or as none', () => {
    expect(castle().list()).toEqual([
      { group: 'castle', id: 'gate', value: 'locked' },
      { group: 'castle', id: 'guard', value: 'awake' },
      { group: 'castle', id: 'banner', value: undefined },
      { group: 'quests', id: 1, value: 0 },
      { group: 'quests', id: '1', value: 'unseen' },
    ]);
  });

  test('of a numeric id and of its string are set and tested apart', () => {
    const story = castle();
    story.set('quests', 1, 2);
    expect([story.is('quests', 1, 2), story.is('quests', 1, 0)]).toEqual([true, false]);
    expect(story.list('quests').map(({ value }) => value)).toEqual([2, 'unseen']);
  });

  test.each([
    [(story) => story.get('keep', 'gate'), 'no group "keep". The valid ones are "castle", "quests".'],
    [(story) => story.list('keep'), 'no group "keep"'],
    [(story) => story.get('quests', 2), 'no status 2. The valid ones are 1, "1".'],
    [(story) => story.set('quests', 1, '2'), 'quests/1 has no value "2". The valid ones are 0, 1, 2.'],
    [(story) => story.is('castle', 'gate', 'ajar'), 'The valid ones are "locked", "open".'],
    [(story) => story.setEnabled('prize', true), 'no trigger "prize". The valid ones are "reward".'],
  ])('an unknown name is an error that lists the valid ones: %#', (misuse, message) => {
    expect(() => misuse(castle(reward))).toThrow(message);
  });
});

describe('the change event', () => {
  test('tells of real changes, until the listener stops', () => {
    const story = castle();
    const heard = [];
    const stop = story.onChange((change) => heard.push(change));
    story.set('castle', 'gate', 'locked');
    story.set('castle', 'gate', 'open');
    stop();
    story.set('castle', 'gate', 'locked');
    expect(heard).toEqual([{ group: 'castle', id: 'gate', from: 'locked', to: 'open', cause: 'set' }]);
  });

  test('a listener that throws costs nobody a reward, and its error reaches the caller', () => {
    const story = castle(reward);
    let gold = 0;
    story.onChange(() => {
      throw new Error('no such door');
    });
    story.onCall('pay', (amount) => (gold += amount));
    expect(() => story.set('castle', 'gate', 'open')).toThrow('no such door');
    expect(gold).toBe(50);
  });
});

describe('saving and loading', () => {
  test('the saved form is plain JSON that tells numeric ids from strings', () => {
    const story = castle(reward);
    story.onCall('pay', () => {});
    story.set('castle', 'gate', 'open');
    expect(JSON.parse(JSON.stringify(story.save()))).toEqual({
      format: 1,
      statuses: { castle: { gate: 'open', guard: 'awake' }, quests: { 1: 0, '"1"': 'unseen' } },
      triggers: { reward: { spent: true } },
    });
  });

  test('loading tells listeners, gives no reward, and keeps a once-only trigger spent', () => {
    const [before, after] = [castle(reward), castle(reward)];
    const heard = [];
    before.onCall('pay', () => {});
    before.set('castle', 'gate', 'open');
    after.onCall('pay', () => heard.push('paid'));
    after.onChange(({ id, to, cause }) => heard.push(`${id} ${to} ${cause}`));
    after.load(before.save());
    after.set('castle', 'gate', 'locked');
    after.set('castle', 'gate', 'open');
    expect(heard).toEqual(['gate open load', 'gate locked set', 'gate open set']);
  });

  test('loading leaves nothing of what was there before', () => {
    const story = castle(reward);
    story.load({ format: 1, statuses: { old: { x: 1 }, castle: { gate: 7 } }, triggers: { reward: { spent: true } } });
    story.set('castle', 'banner', 'red');
    story.setEnabled('reward', false);
    story.load(undefined);
    expect(story.save()).toEqual(castle(reward).save());
  });

  test('under new definitions, new statuses get their first value and unknown ones are kept and reported', () => {
    const story = castle();
    const statuses = { castle: { gate: 'ajar', moat: 'dry' }, quests: { 1: 2, '"1"': 'done' }, town: { '"4"': 1 } };
    const report = story.load({ format: 1, statuses, triggers: { gift: { spent: true } } });
    expect(report.added).toEqual([{ group: 'castle', id: 'guard' }]);
    expect(report.strays).toMatchObject([
      { unknown: 'value', group: 'castle', id: 'gate', value: 'ajar' },
      { unknown: 'status', group: 'castle', id: 'moat', value: 'dry' },
      { unknown: 'group', group: 'town', id: '4', value: 1 },
      { unknown: 'trigger', trigger: 'gift' },
    ]);
    expect(story.get('castle', 'gate')).toBe('locked');
    expect(story.save()).toEqual({
      format: 1,
      statuses: { ...statuses, castle: { ...statuses.castle, guard: 'awake' } },
      triggers: { gift: { spent: true } },
    });
    story.set('castle', 'gate', 'locked');
    expect(story.save().statuses.castle.gate).toBe('locked');
  });

  test('names that every object inherits are ordinary names', () => {
    const definitions = {
      groups: [{ key: 'constructor', statuses: [{ id: 'toString', values: ['a', 'b'], first: 'a' }] }],
    };
    const story = new StoryState(definitions);
    expect(story.load({ format: 1, statuses: { constructor: {} }, triggers: {} }).added).toHaveLength(1);
    story.set('constructor', 'toString', 'b');
    expect(JSON.stringify(story.save().statuses)).toBe('{"constructor":{"toString":"b"}}');
  });

  test.each([
    [{ format: 2 }, 'newer Slotkeeper'],
    [{ format: 1, statuses: { castle: 3 }, triggers: {} }, '/statuses/castle'],
    ['open', 'does not hold story state'],
  ])('%j is refused and changes nothing', (saved, message) => {
    const story = new StoryState({ groups });
    story.set('castle', 'gate', 'open');
    expect(() => story.load(saved)).toThrow(message);
    expect(story.get('castle', 'gate')).toBe('open');
  });
});
