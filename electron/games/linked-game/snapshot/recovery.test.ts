import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../../../../testing/directories.ts';
import { noise } from '../../../store/testing/contents.ts';
import {
  edit,
  readFiles,
  createDirectoryWith,
  listSlotIds,
  link,
  LONG_AGO,
  open,
  listReasons,
} from '../testing/games.ts';
import { easySave, mvFiles, findSlot, copyUnitySlots, readValue, writeFiles } from '../testing/games.ts';
import { matchText } from '../../../../testing/texts.ts';

const saves = () => createDirectoryWith({ 'save1.json': '{"gold":120}', 'save2.json': '{"gold":1}' });

test.each([
  ['cut short', '{"gold":1'],
  ['emptied', ''],
  ['zeroed', '\0'.repeat(64)],
])('a file that the game left %s is damage, which a restore repairs', async (_, content) => {
  const { game, folder, text } = await link(saves());
  await edit(game, 'save1.json', '/save1.json/gold', '950');
  writeFiles(folder, { 'save1.json': content });
  const damaged = {
    damage: { code: 'damaged', lastIntact: 2, text: matchText(expect.stringContaining('save1.json')) },
  };
  expect(await findSlot(game, 'save1.json')).toMatchObject(damaged);
  await game.snapshot();
  expect(await findSlot(game, 'save1.json')).toMatchObject(damaged);
  expect((await game.verify()).problems).toMatchObject([{ slot: 'save1.json' }]);
  expect((await game.history('save1.json')).slice(0, 2)).toMatchObject([
    { damage: {} },
    { pinned: false, milestones: expect.arrayContaining(['break']) },
  ]);

  await game.restore('save1.json', 2);
  expect(text('save1.json')).toBe('{"gold":950}');
  expect((await findSlot(game, 'save1.json')).damage).toBeUndefined();
  expect((await game.verify()).problems).toEqual([]);
});

test.each([
  ['lost its end', noise(20_000, 'old').subarray(0, 19_999), true],
  ['was written anew, up to a page', noise(16_384, 'new'), true],
  ['was saved a little smaller', Buffer.concat([noise(5000, 'old'), noise(14_000, 'new')]), false],
])('a break is told in a file of unknown format that %s, or rightly not', async (_, content, isBreak) => {
  const { game, folder } = await link(createDirectoryWith({ 'hero.bin': noise(20_000, 'old') }));
  writeFiles(folder, { 'hero.bin': content });
  await game.snapshot();
  expect((await game.history('hero.bin'))[1].milestones.includes('break')).toBe(isBreak);
});

test('a file that never could be read is no damage, and is kept, restored and deleted as bytes', async () => {
  const { game, folder, text } = await link(createDirectoryWith({ 'hero.bin': '\x07\x01one' }));
  writeFiles(folder, { 'hero.bin': '\x07\x02' });
  expect((await game.read('hero.bin')).objects.get('hero.bin').open().unreadable.code).toBe('unknown-format');
  expect((await findSlot(game, 'hero.bin')).damage).toBeUndefined();
  await game.restore('hero.bin', 1);
  await game.undelete(await game.deleteSlot('hero.bin'));
  expect(text('hero.bin')).toBe('\x07\x01one');
});

test('verifying names a file that was already broken when it was linked', async () => {
  const { game } = await link(createDirectoryWith({ 'save.json': '{"gold":\n', 'hero.bin': '\x07\x01' }));
  const notices = [matchText(expect.stringMatching(/save\.json.*line 2/is))];
  expect(await game.verify()).toMatchObject({ problems: notices.map((text) => ({ text })) });
});

test('a slot that the game saved again unchanged comes back with the later time', async () => {
  const { game, folder } = await link(saves());
  writeFiles(folder, { 'save2.json': '{"gold":1}' }, LONG_AGO + 60_000);
  const before = readFiles(folder, { times: true });
  await game.undelete(await game.deleteSlot('save2.json'));
  expect(readFiles(folder, { times: true })).toEqual(before);
});

test('a deleted slot comes back with its files, times and history', async () => {
  const { game, folder } = await open(createDirectoryWith({ 'saves/slot1/hero.json': '{}', 'saves/slot1/map/0': 'a' }));
  const before = readFiles(folder, { times: true });
  const entry = await game.deleteSlot('saves/slot1');
  expect(readdirSync(folder, { recursive: true })).toEqual(['saves']);
  expect(await game.listTrash()).toMatchObject([{ entry, slot: { id: 'saves/slot1', name: 'slot1' } }]);
  expect(await game.undelete(entry)).toBe('saves/slot1');
  expect(readFiles(folder, { times: true })).toEqual(before);
  expect(await listReasons(game, 'saves/slot1')).toEqual(['restore', 'save']);
  expect(await game.listTrash()).toEqual([]);
});

test.each([
  ['files', saves],
  ['RPG Maker', () => createDirectoryWith(mvFiles())],
  ['Unity', copyUnitySlots],
  ['Easy Save', () => createDirectoryWith({ 'a.es3': easySave({ 'Save0@gold': 1, 'Save1@gold': 2 }) })],
])('an undeleted slot of %s returns to its place in time', async (_, made) => {
  const { game, reopen } = await link(made());
  const [edited, untouched] = await listSlotIds(game);
  await game.restore(edited, 1);
  const timesOf = async (one) => Object.fromEntries((await one.listSlots()).map(({ id, updated }) => [id, updated]));
  const before = await timesOf(game);
  for (const id of [edited, untouched]) await game.undelete(await game.deleteSlot(id));
  expect(await timesOf(await reopen())).toEqual(before);
});

test("a slot's empty folders are deleted, brought back, restored, copied and exported with it", async () => {
  const { game, folder } = await open(createDirectoryWith({ 'slot1/hero.json': '{}' }));
  const names = (slot) => readdirSync(join(folder, slot), { recursive: true }).sort();
  mkdirSync(join(folder, 'slot1/maps/caves'), { recursive: true });
  const original = names('slot1');
  const entry = await game.deleteSlot('slot1');
  expect(readdirSync(folder)).toEqual([]);
  await game.undelete(entry);
  expect(names('slot1')).toEqual(original);

  rmSync(join(folder, 'slot1/maps'), { recursive: true });
  mkdirSync(join(folder, 'slot1/pets'));
  expect(await game.snapshot()).toEqual(['slot1']);
  await game.restore('slot1', 1);
  const file = join(createTempDirectory(), 'export');
  await game.exportTo(file, ['slot1']);
  const copies = [await game.duplicate('slot1', {}), ...(await game.importFrom(file))];
  expect(['slot1', ...copies].map(names)).toEqual([original, original, original]);
  expect(await game.snapshot()).toEqual([]);
});

test('a run of deletions and returns sees what the game and another program do in between', async () => {
  const files = { 'slot1/a': '1', 'slot2/a': '2', 'slot3/a': '3', 'slot3/x.bak': '' };
  const { game, folder, reopen } = await link(createDirectoryWith(files));
  const first = await game.deleteSlot('slot1');
  writeFiles(folder, { 'slot2/b': 'new', 'slot1/b': 'a new game' });
  const second = await game.deleteSlot('slot2');
  await (await reopen()).setDetails('slot3', { note: 'Cave' });
  const third = await game.deleteSlot('slot3');
  await expect(game.deleteSlot('slot3')).rejects.toMatchObject({ code: 'slot-missing' });
  for (const entry of [third, second]) await game.undelete(entry);
  expect(await game.undelete(first)).toBe('slot4');
  const { 'slot1/a': moved, ...stayed } = files;
  expect(readFiles(folder)).toEqual({ ...stayed, 'slot4/a': moved, 'slot2/b': 'new', 'slot1/b': 'a new game' });
  expect([(await findSlot(game, 'slot3')).note, await game.listTrash()]).toEqual(['Cave', []]);
});

test('a slot whose id was taken meanwhile comes back under a free one, with its earlier versions', async () => {
  const { game, folder, text } = await link(saves());
  await edit(game, 'save1.json', '/save1.json/gold', '950');
  const entry = await game.deleteSlot('save1.json');
  writeFiles(folder, { 'save1.json': '{"gold":0}' });
  expect(await game.undelete(entry)).toBe('save3.json');
  expect(await readValue(game, 'save3.json', '/save3.json/gold', 1)).toBe('120');
  await game.restore('save3.json', 1);
  expect(['save1.json', 'save3.json'].map(text)).toEqual(['{"gold":0}', '{"gold":120}']);
});

test('a slot that the game deleted is in the trash, also after a copy has taken its id', async () => {
  const { game, folder, text } = await link(saves());
  rmSync(join(folder, 'save2.json'));
  expect(await game.listTrash()).toMatchObject([{ byGame: true, slot: { id: 'save2.json' } }]);
  expect(await game.duplicate('save1.json', {})).toBe('save2.json');
  expect(await listReasons(game, 'save2.json')).toEqual(['duplicate']);
  const [{ entry, byGame }] = await game.listTrash();
  expect([byGame, text(await game.undelete(entry))]).toEqual([true, '{"gold":1}']);
});

test('the last save of a slot that the game deleted outlasts a new game under its id', async () => {
  const { game, folder } = await link(saves());
  await game.storage.setRetention({ latest: 1, hourly: 0, daily: 0 });
  for (let gold = 2; gold <= 40; gold++) {
    writeFiles(folder, { 'save2.json': `{"gold":${gold}}` }, LONG_AGO + gold * 1000);
    await game.snapshot();
    if (gold !== 3) continue;
    rmSync(join(folder, 'save2.json'));
    await game.snapshot();
  }
  expect((await game.history('save2.json')).map(({ version }) => version)).not.toContain(4);
  expect(await readValue(game, 'save2.json', '/save2.json/gold', 3)).toBe('3');
});

test('emptying the trash spares a slot that has come back since', async () => {
  const { game, folder } = await link(writeFiles(saves(), { 'Player.log': '' }));
  for (const id of await listSlotIds(game)) rmSync(join(folder, id));
  const entries = (await game.listTrash()).map(({ entry }) => entry);
  writeFiles(folder, { 'save1.json': '{"gold":3}' });
  await game.emptyTrash(entries);
  expect(await game.listTrash()).toEqual([]);
  expect(await readValue(game, 'save1.json', '/save1.json/gold', 1)).toBe('120');
  expect(await game.storage.diskUse()).toMatchObject({ trash: 0 });
});

test('damage to the history is reported, and mended from the folder before a write', async () => {
  const { folder, historyRoot, reopen, text } = await link(createDirectoryWith({ 'big.bin': 'x'.repeat(9000) }));
  const blob = Object.keys(readFiles(historyRoot)).find((path) => /blobs|packs/.test(path));
  writeFileSync(join(historyRoot, blob), 'rot');
  const game = await reopen();
  expect((await game.verify()).problems).toMatchObject([{ slot: 'big.bin', version: 1 }]);
  await game.undelete(await game.deleteSlot('big.bin'));
  expect([text('big.bin').length, readdirSync(folder)]).toEqual([9000, ['big.bin']]);
});

test('a listing clears what a killed write left', async () => {
  const { game, folder } = await open(writeFiles(saves(), { '3/.slotkeeper-0123456789ab.tmp': '', 'game.tmp': '' }));
  await game.listSlots();
  expect(readdirSync(folder).sort()).toEqual(['game.tmp', 'save1.json', 'save2.json']);
});

test('a snapshot can be cancelled, and the next one does the rest', async () => {
  const { game, folder } = await link(saves());
  writeFiles(folder, { 'save1.json': '[1]', 'save2.json': '[2]' });
  const stopping = new AbortController();
  const job = { signal: stopping.signal, onProgress: () => stopping.abort() };
  await expect(game.snapshot(job)).rejects.toMatchObject({ name: 'AbortError' });
  expect(await game.snapshot()).toEqual(['save2.json']);
});

test('a large file that was cut short is damage, although a whole one was checked in the same memory', async () => {
  const save = (gold) => JSON.stringify({ gold, map: 'x'.repeat(9_000_000) });
  const { game, folder } = await link(createDirectoryWith({ 'save1.json': save(1), 'save2.json': save(2) }));
  await game.snapshot();
  writeFiles(folder, { 'save1.json': save(3), 'save2.json': save(3).slice(0, -2) });
  await game.snapshot();
  expect((await findSlot(game, 'save1.json')).damage).toBeUndefined();
  expect((await findSlot(game, 'save2.json')).damage).toMatchObject({ code: 'damaged', lastIntact: 1 });
});
