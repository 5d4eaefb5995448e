import { setTimeout } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { openSaves } from '../../electron/index.ts';
import { createTempDirectory } from '../../testing/directories.ts';
import { checkDefinitions, SaveEvents, StoryState } from './index.ts';
import { castle, groups, reward } from './testing/castle.ts';

async function openStore() {
  const saves = await openSaves(createTempDirectory());
  onTestFinished(() => saves.close());
  return saves;
}

/** A system that holds one value. */
function holder(value) {
  const system = { value, save: () => system.value, load: (saved) => void (system.value = saved) };
  return system;
}

async function start(saves) {
  saves ??= await openStore();
  const story = castle(reward);
  const events = new SaveEvents(saves, story);
  const purse = holder({ gold: 0 });
  events.register('purse', purse);
  story.onCall('pay', (gold) => (purse.value.gold += gold));
  return { saves, story, events, purse };
}

async function play() {
  const game = await start();
  return { ...game, slot: (await game.events.newSlot({ name: 'First' })).slot };
}

describe('saving', () => {
  test('gathers everything into one version, which a later run loads without a second reward', async () => {
    const { saves, story, events, slot } = await play();
    story.set('castle', 'gate', 'open');
    await events.save({ playTime: 90 });
    expect((await saves.history(slot)).map(({ changed }) => changed.toSorted())).toEqual([['purse', 'state'], []]);
    expect(await saves.getSlot(slot)).toMatchObject({ name: 'First', playTime: 90 });

    const later = await start(saves);
    const seen = [];
    later.events.onLoad((loaded) => seen.push(loaded.slot, later.story.get('castle', 'gate'), later.purse.value.gold));
    await later.events.load({ id: slot });
    expect(seen).toEqual([slot, 'open', 50]);
  });

  test.each([
    ['throws', () => JSON.parse(''), 'broken: '],
    ['gives a function', () => ({ attack() {} }), 'attack'],
    ['gives a promise', async () => 1, 'not a promise'],
  ])('writes nothing if one system %s', async (_, save, message) => {
    const { saves, events, slot } = await play();
    events.register('broken', { save, load() {}, first() {} });
    await expect(events.save()).rejects.toThrow(message);
    await expect(events.saveAsNew()).rejects.toThrow(message);
    expect([await saves.loadObjects(slot), (await saves.listSlots()).length]).toEqual([{}, 1]);
  });

  test('a system that cannot be saved is named when it registers', async () => {
    const { events } = await start();
    expect(() => events.register('hero', holder({ attack() {} }))).toThrow(/^hero: /);
  });

  test('takes the game as it is at the call', async () => {
    const { saves, events, purse, slot } = await play();
    const saved = [1, 2].map((gold) => ((purse.value.gold = gold), events.save()));
    purse.value.gold = 3;
    await Promise.all(saved);
    expect(await saves.loadObject(slot, 'purse')).toEqual({ gold: 2 });
  });

  test('from a listener includes the reward of the trigger that it marks as spent', async () => {
    const { saves, story, events, slot } = await play();
    let saved;
    story.onChange(() => (saved = events.save()));
    story.set('castle', 'gate', 'open');
    await saved;
    expect(await saves.loadObjects(slot)).toMatchObject({
      purse: { gold: 50 },
      state: { triggers: { reward: { spent: true } } },
    });
  });

  test('needs a current slot, and a key of its own for each system', async () => {
    const { events } = await start();
    await expect(events.save()).rejects.toThrow('no current slot');
    for (const key of ['purse', 'state']) expect(() => events.register(key, holder(0))).toThrow('is taken');
  });

  test("as a new slot carries the closed scenes' objects along, and leaves the old slot alone", async () => {
    const { saves, events, purse, slot } = await play();
    await saves.saveObject(slot, 'cave', ['bat']);
    await events.load(slot);
    purse.value.gold = 7;
    const copy = await events.saveAsNew({ name: 'Second' });
    expect(events.slot).toBe(copy);
    expect(await saves.loadObjects(copy)).toMatchObject({ cave: ['bat'], purse: { gold: 7 } });
    expect(await saves.loadObjects(slot)).toEqual({ cave: ['bat'] });
  });

  test('as a new slot leaves no empty slot behind when the write fails', async () => {
    const { saves, events, slot } = await play();
    await expect(events.saveAsNew({ playTime: 'long' })).rejects.toThrow('playTime');
    expect([events.slot, (await saves.listSlots()).length]).toEqual([slot, 1]);
  });
});

describe('switching slots', () => {
  test('leaks nothing from the slot before', async () => {
    const { saves, story, events } = await play();
    const leave = events.register('cave', holder(['bat']));
    story.set('castle', 'gate', 'open');
    leave();
    const { slot } = await events.newSlot();
    await events.save();
    expect(await saves.loadObjects(slot)).toEqual({ purse: { gold: 0 }, state: castle(reward).save() });
  });

  test('keeps the order of calls that nobody awaited', async () => {
    const { saves, events, purse, slot } = await play();
    const other = await saves.createSlot();
    await saves.saveObject(other, 'purse', { gold: 2 });
    purse.value.gold = 1;
    await Promise.all([events.save(), events.load(other), events.save(), events.load(slot)]);
    expect([purse.value, await saves.loadObject(other, 'purse')]).toEqual([{ gold: 1 }, { gold: 2 }]);
  });

  test('to one that cannot be read leaves the game where it was', async () => {
    const { saves, events, purse, slot } = await play();
    const newer = await saves.createSlot();
    await saves.saveObject(newer, 'state', { format: 3 });
    purse.value.gold = 5;
    await expect(events.load(99)).rejects.toMatchObject({ code: 'slot-missing' });
    await expect(events.load(newer)).rejects.toMatchObject({ code: 'too-new' });
    expect([events.slot, purse.value.gold]).toEqual([slot, 5]);
  });

  test('that fails half way lets no mixture of two slots be saved', async () => {
    const { saves, events, slot } = await play();
    events.register('map', { save: () => [], load: (rooms) => rooms.sort() });
    const odd = await saves.createSlot();
    await saves.saveObject(odd, 'map', null);
    await expect(events.load(odd)).rejects.toThrow(/^map: /);
    await expect(events.save()).rejects.toThrow('no current slot');
    await expect(events.saveAsNew()).rejects.toThrow('"map" failed to load');
    await events.load(slot);
    await events.save();
    expect(await saves.loadObject(slot, 'map')).toEqual([]);
  });
});

describe('a system that comes and goes', () => {
  test('is loaded on arrival, and a save waits for it', async () => {
    const { saves, events, slot } = await play();
    await saves.saveObject(slot, 'cave', ['bat']);
    await events.load(slot);
    const cave = holder([]);
    events.register('cave', { save: cave.save, load: (saved) => setTimeout(30).then(() => cave.load(saved)) });
    await events.save();
    expect([cave.value, await saves.loadObject(slot, 'cave')]).toEqual([['bat'], ['bat']]);
  });

  test('is still saved after leaving, and gets that back on returning', async () => {
    const { saves, events, slot } = await play();
    const [cave, again] = [holder([]), holder([])];
    const leave = events.register('cave', cave);
    cave.value.push('torch');
    leave();
    await events.save();
    events.register('cave', again);
    expect([again.value, await saves.loadObject(slot, 'cave')]).toEqual([['torch'], ['torch']]);
  });

  test('makes its own first value for each new slot', async () => {
    const { events } = await start();
    let seeds = 0;
    const world = Object.assign(holder(), { first: () => ++seeds });
    events.register('world', world);
    await events.newSlot();
    await events.newSlot();
    expect(world.value).toBe(2);
  });
});

test('new slots start from the template, and a reset to it can be undone', async () => {
  const { saves, story, events, purse } = await start();
  purse.value.gold = 10;
  story.set('castle', 'guard', 'asleep');
  await events.saveTemplate();
  const { slot } = await events.newSlot();
  story.set('castle', 'gate', 'open');
  await events.save();
  const [{ version }] = await saves.history(slot);
  const now = () => [purse.value.gold, story.get('castle', 'gate'), story.get('castle', 'guard')];
  await events.reset();
  expect(now()).toEqual([10, 'locked', 'asleep']);
  await saves.restore(slot, version);
  await events.load(slot);
  expect(now()).toEqual([60, 'open', 'asleep']);
});

describe('definitions', () => {
  test('are published with no set-up, and again only when they change', async () => {
    const { saves, slot } = await play();
    expect(await saves.loadConfig('state')).toEqual({ format: 1, published: true, groups, triggers: [reward] });
    const saveConfig = vi.spyOn(saves, 'saveConfig');
    await (await start(saves)).events.load(slot);
    expect(saveConfig).not.toHaveBeenCalled();
    await new SaveEvents(saves, castle()).load(slot);
    expect((await saves.loadConfig('state')).triggers).toEqual([]);
  });

  test('made in the app can drive a game, and stay editable', async () => {
    const saves = await openStore();
    await saves.saveConfig('state', { format: 1, groups });
    await new SaveEvents(saves, new StoryState(checkDefinitions(await saves.loadConfig('state')))).newSlot();
    expect(await saves.loadConfig('state')).toEqual({ format: 1, groups });
  });

  test('in a newer format stay untouched, and the game still saves', async () => {
    const { saves, events } = await start();
    await saves.saveConfig('state', { format: 3 });
    expect(await saves.loadObject(await events.saveAsNew(), 'purse')).toEqual({ gold: 0 });
    await expect(events.publish()).rejects.toMatchObject({ code: 'too-new' });
    expect(await saves.loadConfig('state')).toEqual({ format: 3 });
  });
});

test("a misspelt option of a system is refused, and the system's own members are not", async () => {
  const events = new SaveEvents(await openStore());
  for (const slip of ['frist', 'First', 'firt', 'firsst']) {
    expect(() => events.register('bag', { ...holder([]), [slip]: () => ['rope'] })).toThrow(`no option "${slip}"`);
  }
  expect(() => events.register('bag', { save: () => 1, laod() {} })).toThrow('save and load');
  events.register('bag', { ...holder([]), fist: 3, sort() {} });
});
