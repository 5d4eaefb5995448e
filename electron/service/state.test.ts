import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { checkDefinitions, SaveEvents, StoryState } from '../../shared/state/index.ts';
import { castle, groups, reward } from '../../shared/state/testing/castle.ts';
import { createTempDirectory } from '../../testing/directories.ts';
import { openSaves } from '../index.ts';
import { startService } from './testing/service.ts';

async function setUp() {
  const folder = createTempDirectory();
  const saves = await openSaves(join(folder, 'saves'));
  onTestFinished(() => saves.close());
  const window = startService();
  const game = await window.call('addStore', { file: join(folder, 'saves') });
  const call = (name, args) => window.call(name, { game, ...args });
  const define = async (definitions) =>
    call('saveStory', { base: (await call('readStory')).json, json: JSON.stringify(definitions) });
  return { folder, saves, call, define };
}

test('definitions are not saved over a change that the window has not seen, nor with a flaw', async () => {
  const { call, define } = await setUp();
  const { json: base } = await call('readStory');
  const json = await define({ groups });
  await expect(call('saveStory', { base, json: base })).rejects.toMatchObject({ code: 'stale' });
  await expect(define({ groups: [], triggers: [reward] })).rejects.toMatchObject({ code: 'invalid-definitions' });
  expect((await call('readStory')).json).toBe(json);
});

test('a copy of published definitions can be edited, until the game publishes again', async () => {
  const { saves, call, define } = await setUp();
  await new SaveEvents(saves, castle()).publish();
  const { json } = await call('readStory');
  await call('saveStory', { base: json, json });
  await define({ groups: [groups[1]] });
  await new SaveEvents(saves, castle()).publish();
  expect(await call('readStory')).toEqual({ json, hasReplaced: true });
});

test('definitions from a newer Slotkeeper are left untouched', async () => {
  const { saves, define } = await setUp();
  await saves.saveConfig('state', { format: 3 });
  await expect(define({ groups })).rejects.toMatchObject({ code: 'too-new' });
  expect(await saves.loadConfig('state')).toEqual({ format: 3 });
});

test("a game that loads the app's definitions leaves them editable, and one with its own keeps them aside", async () => {
  const { folder, saves, call, define } = await setUp();
  await define({ groups });
  await new SaveEvents(saves, new StoryState(checkDefinitions(await saves.loadConfig('state')))).publish();
  await define({ groups: [groups[1]] });

  await new SaveEvents(saves, castle(reward)).publish();
  await new SaveEvents(saves, castle()).publish();
  await expect(define({ groups })).rejects.toMatchObject({ code: 'published' });
  expect(await call('readStory')).toMatchObject({ hasReplaced: true });
  const file = join(folder, 'story.json');
  await call('exportStory', { replaced: true, file });
  expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual({ format: 1, groups: [groups[1]] });
});

test("a game that holds an older copy of the app's definitions leaves the newer ones alone", async () => {
  const { folder, saves, call, define } = await setUp();
  await define({ groups });
  const file = join(folder, 'story.json');
  await call('exportStory', { replaced: false, file });
  const copies = [await saves.loadConfig('state'), JSON.parse(readFileSync(file, 'utf8'))];
  await define({ groups: [groups[0]] });
  const json = await define({ groups: [groups[1]] });
  for (const copy of copies) await new SaveEvents(saves, new StoryState(checkDefinitions(copy))).saveAsNew();
  expect(await call('readStory')).toEqual({ json, hasReplaced: false });
});

test('definitions that an import replaces are kept', async () => {
  const { call, define } = await setUp();
  const base = await define({ groups });
  await call('saveStory', { base, json: JSON.stringify({ groups: [groups[1]] }), keep: true });
  expect(await call('readReplacedStory')).toBe(base);
});

test("a blank template keeps the old one's history in reach", async () => {
  const { saves, call } = await setUp();
  const blank = String((await saves.createSlot()).id);
  expect(await call('gameInfo')).toMatchObject({ hadTemplate: false });
  await saves.saveTemplate({ hero: { gold: 5 } });
  await call('setTemplate', { slot: blank });
  expect(await call('gameInfo')).toMatchObject({ hasTemplate: false, hadTemplate: true });
});

test('a status set in the app lands on top of what the game saved meanwhile', async () => {
  const { saves, call } = await setUp();
  const story = castle(reward);
  const events = new SaveEvents(saves, story);
  const slot = String(await events.saveAsNew());
  await call('editState', { slot, request: { group: 'castle', key: 'gate', value: 'open', withoutTriggers: true } });
  await call('editState', { slot, request: { trigger: 'reward', mark: 'enabled', on: false } });
  story.set('castle', 'guard', 'gone');
  await events.save();
  expect(await call('save', { slot, choices: {} })).toMatchObject({ undoable: 0, conflicts: [] });
  await events.load(Number(slot));
  expect(story.list('castle').map(({ value }) => value)).toEqual(['open', 'gone', undefined]);
  expect(story.explain('reward').reason).toBe('off');
});

test('an object that only shares the name is not edited as story state', async () => {
  const { saves, call } = await setUp();
  await saves.saveObject(await saves.createSlot(), 'state', { level: 3 });
  const request = { group: 'castle', key: 'gate', value: 'open' };
  await expect(call('editState', { slot: '0', request })).rejects.toMatchObject({ code: 'invalid-state' });
});

test('a file of definitions in another encoding is refused, not garbled', async () => {
  const { folder, call } = await setUp();
  const file = join(folder, 'story.json');
  writeFileSync(file, JSON.stringify({ groups: [{ key: 'café', statuses: [] }] }), 'latin1');
  await expect(call('readStoryFile', { file })).rejects.toThrow(/story\.json: This is not UTF-8/);
});

test('of the values that one gesture passes, only the last runs its triggers, as one step to undo', async () => {
  const { saves, call, define } = await setUp();
  const statuses = [{ id: 'gate', values: ['locked', 'open', 'broken'], first: 'locked' }];
  const trigger = { name: 'Toll', once: true, conditions: [{ group: 'castle', id: 'gate', is: 'open' }], actions: [] };
  await define({ groups: [{ key: 'castle', statuses }], triggers: [trigger] });
  const slot = String((await saves.createSlot()).id);
  const setGate = (value, gesture) =>
    call('editState', { slot, request: { group: 'castle', key: 'gate', value }, gesture });
  const readTriggers = async () => (await call('readState', { slot })).saved.triggers;

  const gesture = crypto.randomUUID();
  await setGate('open', gesture);
  expect(await readTriggers()).toEqual({ Toll: { spent: true } });
  expect(await setGate('broken', gesture)).toMatchObject({ undoable: 1, runs: [] });
  expect(await readTriggers()).toEqual({});
  expect(await setGate('open', crypto.randomUUID())).toMatchObject({ undoable: 2 });
});
