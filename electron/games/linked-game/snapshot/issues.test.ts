import { mkdirSync, readFileSync, renameSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { formatText } from '../../../../shared/messages/format.ts';
import { SETTINGS, TEMPLATE } from '../../../../shared/model.ts';
import { createTempDirectory } from '../../../../testing/directories.ts';
import { noise } from '../../../store/testing/contents.ts';
import {
  easySave,
  edit,
  encrypted,
  readFiles,
  createDirectoryWith,
  listSlotIds,
  link,
  listIssues,
  LONG_AGO,
  mvFiles,
  mvSave,
} from '../testing/games.ts';
import { createConfirmedRoot } from '../scan/absent-root.ts';
import { listReasons, findSlot, copyUnitySlots, unpackMv, readValue, world, writeFiles } from '../testing/games.ts';

const saves = () => createDirectoryWith({ 'save1.json': '{"gold":120}', 'save2.json': '{"gold":1}' });

test.each([
  ['missing', (folder) => rmSync(folder, { recursive: true })],
  ['emptied', (folder) => (rmSync(folder, { recursive: true }), mkdirSync(folder))],
])('a %s folder is said to be that, keeps its slots listed, and can be filled again', async (_, lose) => {
  const { game, folder } = await link(saves());
  const before = readFiles(folder, { times: true });
  lose(folder);
  expect(await game.capture()).toMatchObject([{ kind: 'missing', name: folder }]);
  expect(await game.listSlots()).toMatchObject([{ missing: true }, { missing: true }]);
  expect(await game.listTrash()).toEqual([]);
  expect((await game.history('save1.json'))[0].pinned).toBe(false);
  expect((await game.verify()).problems).toMatchObject([{ code: 'folder-missing' }]);
  await expect(edit(game, 'save1.json', '/save1.json/gold', '5')).rejects.toMatchObject({ code: 'folder-missing' });
  await expect(game.duplicate('save1.json', { version: 1 })).rejects.toMatchObject({ code: 'folder-missing' });

  const [source] = (await game.checkHealth()).missingSources;
  await createConfirmedRoot(source);
  for (const entry of source.entries) await game.undelete(entry);
  expect(readFiles(folder, { times: true })).toEqual(before);
  expect(await game.checkHealth()).toMatchObject({ missingSources: [], issues: [] });
});

test('history goes on when a disk is plugged in again, and what the game had deleted stays deleted', async () => {
  const { game, folder } = await link(saves());
  rmSync(join(folder, 'save2.json'));
  await game.snapshot();
  const away = join(createTempDirectory(), 'away');
  renameSync(folder, away);
  await game.snapshot();
  expect(await listSlotIds(game)).toEqual(['save1.json']);
  renameSync(writeFiles(away, { 'save1.json': '{"gold":2}' }), folder);
  expect(await listReasons(game, 'save1.json')).toEqual(['save', 'save']);
});

test.each([
  ['a slot', saves, (folder) => rmSync(join(folder, 'save2.json')), 'save2.json'],
  ['the settings', () => createDirectoryWith(mvFiles()), (folder) => rmSync(join(folder, 'config.rpgsave')), SETTINGS],
  [
    'the template',
    () => createDirectoryWith({ 'test0.txt': world(1), 'template.txt': world(2) }),
    (folder) => rmSync(join(folder, 'template.txt')),
    TEMPLATE,
  ],
  [
    'the keys without @',
    () => createDirectoryWith({ 'a.es3': easySave({ 'Save0@gold': 1, 'Save1@gold': 2, volume: 3 }) }),
    (folder) => writeFiles(folder, { 'a.es3': easySave({ 'Save0@gold': 1, 'Save1@gold': 2 }) }),
    SETTINGS,
  ],
])('the deletion of %s is announced once, and one step undoes it', async (_, made, lose, slot) => {
  const { game, folder } = await link(made());
  const before = readFiles(folder);
  lose(folder);
  expect([await game.capture(), await game.capture()]).toMatchObject([[{ kind: 'deleted', slot }], []]);
  const [{ recovery }] = await listIssues(game, 'deleted');
  expect(await game.undelete(recovery.entry)).toBe(slot);
  expect([readFiles(folder), await listIssues(game)]).toEqual([before, []]);
});

test('an edit is the last save, but not the last play', async () => {
  const { game } = await link(saves());
  await edit(game, 'save1.json', '/save1.json/gold', '950');
  const { lastSaved, lastPlayed } = (await game.getStatistics()).statistics;
  expect(lastPlayed).toBeCloseTo(LONG_AGO, -1);
  expect(lastSaved).toBeGreaterThan(LONG_AGO + 1000);
});

test('a dismissed deletion stays in the trash, and the next one is announced again', async () => {
  const { game, folder, reopen } = await link(saves());
  rmSync(join(folder, 'save2.json'));
  await game.dismiss((await listIssues(game)).map(({ id }) => id));
  expect(await listIssues(await reopen())).toEqual([]);
  expect((await game.getStatistics()).statistics).toMatchObject({ slots: 1, versions: 2 });
  await game.undelete((await game.listTrash())[0].entry);
  rmSync(join(folder, 'save2.json'));
  expect(await listIssues(game)).toMatchObject([{ kind: 'deleted', slot: 'save2.json' }]);
});

test.each([
  ['lost', (index) => rmSync(index)],
  ['zeroed', (index) => writeFiles(join(index, '..'), { 'global.rpgsave': '\0'.repeat(40) })],
  ['random', (index) => writeFileSync(index, noise(300, 1))],
  ['random, block-aligned', (index) => writeFileSync(index, noise(320, 2))],
  ['truncated', (index) => truncateSync(index, 60)],
  ['almost empty', (index) => truncateSync(index, 10)],
])("RPG Maker's %s index is made again from history", async (_, lose) => {
  const { game, folder, text } = await link(createDirectoryWith(mvFiles()));
  const { 'global.rpgsave': __, ...slots } = readFiles(folder, { times: true });
  lose(join(folder, 'global.rpgsave'));
  await game.snapshot();
  expect(await listSlotIds(game)).toEqual(['file1.rpgsave', 'file2.rpgsave']);
  for (const slot of (await listIssues(game, 'index'))[0].recovery.slots) await game.relist(slot);
  expect(unpackMv(text('global.rpgsave'))).toEqual(unpackMv(mvFiles()['global.rpgsave']));
  expect(readFiles(folder, { times: true })).toMatchObject(slots);
  expect([await listIssues(game), await game.listTrash()]).toEqual([[], []]);
});

test('a lost index is an issue although the first slot is damaged too', async () => {
  const { game, folder } = await link(createDirectoryWith(mvFiles()));
  writeFiles(folder, { 'global.rpgsave': '', 'file1.rpgsave': '' }, LONG_AGO + 1000);
  await game.snapshot();
  for (const slot of (await listIssues(game, 'index'))[0].recovery.slots) await game.relist(slot);
  expect(await listIssues(game)).toMatchObject([{ kind: 'damaged', slot: 'file1.rpgsave' }]);
});

test("an index in a plug-in's text encoding is stored, and never edited as lines", async () => {
  const index = `v2.${noise(200, 1).toString('hex')}`;
  const { game, text } = await link(createDirectoryWith({ ...mvFiles(), 'global.rpgsave': index }));
  await game.duplicate('file1.rpgsave', {});
  expect([text('global.rpgsave'), await listIssues(game)]).toEqual([index, []]);
  expect(await game.history('global.rpgsave')).toHaveLength(1);
});

test('an index is left alone if it was never readable, or is encrypted along with the latest save', async () => {
  const foreign = await link(createDirectoryWith({ ...mvFiles(), 'global.rpgsave': noise(300, 1) }));
  const updated = await link(createDirectoryWith(mvFiles()));
  writeFiles(updated.folder, { 'global.rpgsave': noise(300, 1), 'file1.rpgsave': noise(900, 2) }, LONG_AGO + 60_000);
  for (const { game } of [foreign, updated]) {
    expect([await listIssues(game, 'index'), await listSlotIds(game)]).toEqual([
      [],
      expect.arrayContaining(['global.rpgsave']),
    ]);
  }
});

test("random bytes over Unity's index are an issue and no slot", async () => {
  const { game, folder } = await link(copyUnitySlots());
  const before = await listSlotIds(game);
  writeFiles(folder, { 'saveData/SaveManagerData': noise(700, 1) });
  expect(await listSlotIds(game)).toEqual(before);
  for (const slot of (await listIssues(game, 'index'))[0].recovery.slots) await game.relist(slot);
  expect(await listIssues(game)).toEqual([]);
});

test.each([
  ['emptied', (folder) => rmSync(join(folder, 'save1.json'))],
  ['deleted', (folder) => rmSync(folder, { recursive: true })],
])('a new game in a directory that was %s is an issue, and the return of the old one is not', async (_, wipe) => {
  const { game, folder } = await link(createDirectoryWith({ 'save1.json': '{"gold":120}' }));
  async function refill(content, time) {
    wipe(folder);
    await game.snapshot();
    writeFiles(folder, { 'save1.json': content }, time);
    await game.snapshot();
  }
  await refill('{"gold":120}', LONG_AGO + 1000);
  writeFiles(folder, { 'save1.json': '{"gold":900}' }, LONG_AGO + 2000);
  await game.snapshot();
  expect(await listIssues(game)).toEqual([]);
  await refill('{"gold":100}', LONG_AGO + 3000);
  expect(await listIssues(game)).toMatchObject([{ kind: 'deleted', recovery: { action: 'restore', version: 2 } }]);
  expect((await game.history('save1.json')).map(({ pinned }) => pinned)).toEqual([false, true, false]);
  await game.restore('save1.json', 2);
  expect(await listIssues(game)).toEqual([]);
});

test('a running game that writes its index over a slot that we added is noticed', async () => {
  const { game, folder, text } = await link(createDirectoryWith(mvFiles()));
  expect((await game.checkHealth()).warning).toBeUndefined();
  expect(formatText(await game.files.caution())).toMatch(/^Close the game .* global.rpgsave/);
  const copy = await game.duplicate('file1.rpgsave', {});
  writeFiles(folder, { ...mvFiles(), 'file1.rpgsave': mvSave(5) }, LONG_AGO + 1000);
  expect(await listIssues(game)).toMatchObject([{ kind: 'index', recovery: { slots: [copy] } }]);
  await game.relist(copy);
  expect(unpackMv(text('global.rpgsave'))[3].playtime).toBe('01:02:03');
});

test("Unity's lost index is made again, and a slot that loses a file is damaged", async () => {
  const { game, folder } = await link(copyUnitySlots());
  const before = await game.listSlots();
  rmSync(
    join(
      folder,
      Object.keys(readFiles(folder)).find((path) => /Save\w+Data/.test(path.split('/').at(-1))),
    ),
  );
  for (const slot of (await listIssues(game, 'index'))[0].recovery.slots) await game.relist(slot);
  const shown = ({ id, updated, notices }) => ({ id, updated, notices });
  expect((await game.listSlots()).map(shown)).toEqual(before.map(shown));

  const inSlot = (id) => Object.keys(readFiles(folder)).filter((path) => path.startsWith(`saveData/${id}/`));
  const { id } = before.find((slot) => inSlot(slot.id).length > 1);
  rmSync(join(folder, inSlot(id)[0]));
  expect(await game.capture()).toMatchObject([{ kind: 'damaged', slot: id, lastGood: 2 }]);
  await game.restore(id, 2);
  expect((await findSlot(game, id)).damage).toBeUndefined();
});

test('a slot that shrinks sharply, or only loses a file, is reported with the version before', async () => {
  const { game, folder } = await link(
    createDirectoryWith({ 'a.json': `["${'x'.repeat(5000)}"]`, 'b/1': '1', 'b/2': '2', 'c/1': '1' }),
  );
  writeFiles(folder, { 'a.json': '[]', 'c/2': 'rotated' });
  for (const path of ['b/2', 'c/1']) rmSync(join(folder, path));
  const kinds = Object.fromEntries((await game.capture()).map(({ slot, kind }) => [slot, kind]));
  expect(kinds).toEqual({ 'a.json': 'shrunk', b: 'shrunk', c: 'saved' });
  expect(await listIssues(game)).toMatchObject(Array(2).fill({ kind: 'shrunk', recovery: { version: 1 } }));
});

test('a cut gzip is damage, and so is a copy or an export of it, until the game saves there', async () => {
  const packed = gzipSync(JSON.stringify({ log: Array.from({ length: 500 }, (_, index) => index) }));
  const { game, folder } = await link(createDirectoryWith({ 'save1.gz': packed }));
  writeFiles(folder, { 'save1.gz': packed.subarray(0, 200) });
  const file = join(createTempDirectory(), 'export');
  await game.exportTo(file, ['save1.gz']);
  const copies = [await game.duplicate('save1.gz', {}), ...(await game.importFrom(file))];
  expect((await findSlot(game, 'save1.gz')).damage.lastIntact).toBe(1);
  for (const id of copies)
    expect((await findSlot(game, id)).damage).toMatchObject({ code: 'damaged', lastIntact: undefined });
  writeFiles(folder, { [copies[0]]: packed });
  expect((await findSlot(game, copies[0])).damage).toBeUndefined();
});

test('saves that were kept without the password are in the history once it is given, also after a cut', async () => {
  const file = (gold) => encrypted(easySave({ 'Save0@gold': gold, 'Save1@gold': 7 }), 'sesame');
  const { folder, reopen } = await link(createDirectoryWith({ 'a.es3': file(1) }), { password: 'sesame' });
  const locked = await reopen({});
  for (const gold of [2, 3]) {
    writeFiles(folder, { 'a.es3': file(gold) }, LONG_AGO + gold * 1000);
    await locked.snapshot();
  }
  writeFiles(folder, { 'a.es3': readFileSync(join(folder, 'a.es3')).subarray(0, 41) }, LONG_AGO + 9000);
  await locked.snapshot();
  expect(await locked.checkHealth()).toMatchObject({
    needsPassword: true,
    issues: [{ kind: 'damaged', slot: 'a.es3', recovery: { version: 2 } }],
  });

  const game = await reopen();
  await game.snapshot();
  const golds = [1, 2, 3].map((version) => readValue(game, 'a.es3@Save0', '/a.es3/Save0@gold', version));
  expect(await Promise.all(golds)).toEqual(['1', '2', '3']);
  await game.restore('a.es3@Save0', (await findSlot(game, 'a.es3@Save0')).damage.lastIntact);
  expect(await readValue(game, 'a.es3@Save0', '/a.es3/Save0@gold')).toBe('3');
  expect(await readValue(game, 'a.es3@Save1', '/a.es3/Save1@gold')).toBe('7');
});
