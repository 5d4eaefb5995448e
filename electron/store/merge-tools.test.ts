// What sync tools do to a store while it is in use: files come in any order, and from copies that are behind.
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { formatText } from '../../shared/messages/format.ts';
import { createTempDirectory } from '../../testing/directories.ts';
import { Store } from './index.ts';
import { listFiles, large } from './testing/files.ts';
import { merge, newStore, save, readObjectText } from './testing/stores.ts';

async function play(store, name, times, slot = '0') {
  for (let round = 1; round <= times; round++) await store.commit(slot, save({ hero: large(`${name} ${round}`) }));
}

async function twoCopies(options) {
  const first = await newStore(options);
  await first.createSlot(save({ hero: large('start') }));
  await play(first, 'shared', 2);
  return [first, await newStore(options, merge(first.root, createTempDirectory()))];
}

async function heroes(store, slot = '0') {
  const texts = [];
  for (const { version } of await store.history(slot))
    texts.push((await readObjectText(store, slot, 'hero', version)).split(' .')[0]);
  return texts;
}

const isWitness = (file) => file.endsWith('.newest');
const deliver = (file, from, to) => cpSync(file, file.replace(from.root, to.root), { preserveTimestamps: true });
const missing = (from, to) => {
  const present = new Set(listFiles(to.root).map((file) => file.replace(to.root, from.root)));
  return listFiles(from.root).filter((file) => !present.has(file));
};

test.each([
  ['by name', (files) => files],
  ['backwards', (files) => files.toReversed()],
  ['witness first', (files) => files.toSorted((a, b) => isWitness(b) - isWitness(a))],
])('the last save loads although the slot is read after each file that arrives, %s', async (_, order) => {
  for (const [early, late] of [
    [5, 2],
    [2, 2],
    [1, 3],
  ]) {
    const [here, there] = await twoCopies();
    await play(here, 'early', early);
    await play(there, 'late', late);
    for (const file of order(missing(there, here))) {
      deliver(file, there, here);
      await here.listSlots();
    }
    expect(await readObjectText(here, '0', 'hero')).toBe(large(`late ${late}`));
    expect(await readObjectText(here, '0', 'hero', (await here.getSlot('0')).met)).toBe(large(`early ${early}`));
    expect(new Set(await heroes(here)).size).toBe(3 + early + late);
  }
});

test('a save between a witness and its version does not hide the meeting', async () => {
  const [here, there] = await twoCopies();
  await play(here, 'early', 3);
  await play(there, 'late', 1);
  deliver(missing(there, here).find(isWitness), there, here);
  await play(here, 'on', 2);
  for (const file of missing(there, here)) if (!isWitness(file)) deliver(file, there, here);
  expect(await readObjectText(here, '0', 'hero', (await here.getSlot('0')).met)).toBe(large('late 1'));
});

test('verify finds a meeting although the tool skips empty files', async () => {
  const [here, there] = await twoCopies();
  await play(here, 'early', 4);
  await play(there, 'late', 1);
  for (const file of missing(there, here)) if (!isWitness(file)) deliver(file, there, here);
  expect(await here.verify()).toMatchObject({ problems: [], notices: [expect.anything()] });
  expect(await readObjectText(here, '0', 'hero')).toBe(large('late 1'));
});

test('a slot that shares its id moves once its files are here, says so, and takes no save meanwhile', async () => {
  const [here, there] = await twoCopies();
  await here.createSlot(save({ hero: large('mine') }));
  await there.createSlot(save({ hero: large('theirs') }));
  for (const file of missing(there, here)) if (!file.includes('blobs')) deliver(file, there, here);
  await play(here, 'on', 1, '1');
  merge(there.root, here.root);
  const [, , moved] = await here.listSlots();
  expect([await heroes(here, '1'), await heroes(here, '2')]).toEqual([['on 1', 'mine'], ['theirs']]);
  expect([moved.met, formatText(moved.notices[0])]).toEqual([undefined, expect.stringContaining('each made a slot 1')]);
});

test('a slot that shares its id moves although its bytes never come, and leaves after a week', async () => {
  const [here, there] = await twoCopies();
  await here.createSlot(save({ hero: large('mine') }));
  await there.createSlot(save({ hero: large('theirs') }));
  await play(there, 'lost', 1, '1');
  rmSync(listFiles(join(there.root, 'saveData/1/blobs')).find((file) => readFileSync(file).includes('lost 1')));
  merge(there.root, here.root);
  expect((await here.listSlots()).map(({ damage }) => damage?.lastIntact)).toEqual([undefined, undefined, 1]);
  await here.restore('2', 1);
  expect([await readObjectText(here, '1', 'hero'), await readObjectText(here, '2', 'hero')]).toEqual([
    large('mine'),
    large('theirs'),
  ]);
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 8 * 86_400_000 });
  onTestFinished(() => vi.useRealTimers());
  expect(await heroes(here, '1')).toEqual(['mine']);
  expect((await here.verify()).problems).toMatchObject([{ slot: '2', version: 2 }]);
});

test('a later save of a slot that has moved follows it, although no other file comes with it', async () => {
  const [here, there] = await twoCopies();
  await here.createSlot(save({ hero: large('mine') }));
  await there.createSlot(save({ hero: large('theirs') }));
  merge(there.root, here.root);
  await here.listSlots();
  const sent = new Set(listFiles(there.root));
  await play(there, 'later', 3, '1');
  for (const file of listFiles(there.root)) if (!sent.has(file)) deliver(file, there, here);
  expect(await here.listSlots()).toHaveLength(3);
  expect(await heroes(here, '1')).toEqual(['mine']);
  expect(await heroes(here, '2')).toEqual(['later 3', 'later 2', 'later 1', 'theirs']);
  expect((await here.verify()).problems).toEqual([]);
});

test.each([
  ['old', 'new', false],
  ['old', undefined, true],
  [undefined, 'new', true],
])('a copy from before the password went from %s to %s spoils nothing', async (password, next, compress) => {
  const [here, there] = await twoCopies({ password, compress });
  await here.setPassword(next);
  merge(there.root, here.root);
  await here.prune('0');
  expect(await heroes(here)).toEqual(['shared 2', 'shared 1', 'start']);
  expect((await here.verify()).problems).toEqual([]);
});

test.each([
  ['old', false],
  [undefined, true],
])('saves from a copy that still had the password %s wait until it is set again', async (password, compress) => {
  const [here, there] = await twoCopies({ password, compress });
  await here.setPassword('new');
  await play(there, 'late', 2);
  merge(there.root, here.root);
  await expect(here.read('0')).rejects.toMatchObject({ lastIntact: 3, message: expect.stringContaining('It opens') });
  await here.restore('0', 3);
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 10 * 86_400_000 });
  onTestFinished(() => vi.useRealTimers());
  await here.prune('0');
  await expect(here.setPassword('third')).rejects.toThrow('It opens');
  await here.setPassword(password);
  expect(await heroes(here)).toEqual(expect.arrayContaining(['late 1', 'late 2', 'shared 1', 'start']));
  expect(await readObjectText(here, '0', 'hero')).toBe(large('late 2'));
});

test('a slot from a store with another password is not called damaged, and is not saved over', async () => {
  const [[other], here] = [await twoCopies({ password: 'other' }), await newStore()];
  cpSync(join(other.root, 'saveData'), join(here.root, 'saveData'), { recursive: true });
  const refused = { code: 'password-required' };
  await expect(here.read('0')).rejects.toMatchObject(refused);
  await expect(here.commit('0', save({ hero: 'new' }, { replace: true }))).rejects.toMatchObject(refused);
});

test('a change of password keeps what came from a store with the same password and another salt', async () => {
  const password = 'same';
  const [here, there] = [await newStore({ password }), await newStore({ password })];
  await there.commit('/settings', save({ hero: large('theirs') }));
  await here.commit('/settings', save({ hero: large('mine') }));
  rmSync(join(there.root, 'store.json'));
  merge(there.root, here.root);
  await here.read('/settings');
  await (await Store.open(here.root, { password })).setPassword('new');
  expect(await heroes(await Store.open(here.root, { password: 'new' }), '/settings')).toEqual(['mine', 'theirs']);
});
