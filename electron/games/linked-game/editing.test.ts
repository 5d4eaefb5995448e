import { chmodSync, lstatSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SETTINGS, TEMPLATE } from '../../../shared/model.ts';
import { createTempDirectory } from '../../../testing/directories.ts';
import { Draft } from '../editing/draft.ts';
import { openLinkedGame } from './index.ts';
import {
  edit,
  readFiles,
  createDirectoryWith,
  link,
  LONG_AGO,
  newestFirst,
  open,
  listReasons,
} from './testing/games.ts';
import { set, findSlot, readValue, writeFiles } from './testing/games.ts';
import { onOpen } from './testing/obstacles.ts';

const SAVE = '\ufeff{\r\n  "gold": 120,\r\n  "hp": 1.0\r\n}';
const saves = () => createDirectoryWith({ 'save1.json': SAVE, 'save2.json': '{"gold":1}' });

test('an edit changes that value only, after a snapshot, and leaves no other file touched or behind', async () => {
  const { game, folder, text } = await open(saves());
  const before = readFiles(folder, { times: true });
  await edit(game, 'save1.json', '/save1.json/gold', '950');
  expect(text('save1.json')).toBe(SAVE.replace('120', '950'));
  expect(readFiles(folder, { times: true })).toEqual({ ...before, 'save1.json': expect.any(String) });
  expect(await listReasons(game, 'save1.json')).toEqual(['edit', 'save']);
  expect(await readValue(game, 'save1.json', '/save1.json/gold', 1)).toBe('120');
});

test('a restore gives back the exact files with their times, and can itself be undone', async () => {
  const { game, folder } = await link(
    createDirectoryWith({ 'a/hero.json': SAVE, 'a/maps/1.bin': '\x01\x02', 'b/x': 'x' }),
  );
  const original = readFiles(folder, { times: true });
  rmSync(join(folder, 'a/maps'), { recursive: true });
  writeFiles(folder, { 'a/hero.json': '{"gold":5}', 'a/new/2.bin': 'new' }, LONG_AGO + 60_000);
  const later = readFiles(folder, { times: true });

  expect(await game.restore('a', 1)).toBe(3);
  expect(readFiles(folder, { times: true })).toEqual(original);
  expect(statSync(join(folder, 'a/new'), { throwIfNoEntry: false })).toBeUndefined();
  await game.restore('a', 2);
  expect(readFiles(folder, { times: true })).toEqual(later);
  expect((await game.history('a')).map(({ restoredFrom }) => restoredFrom)).toEqual([2, 1, undefined, undefined]);
});

test('when another program changes another value during an edit, both changes are kept', async () => {
  const { game, folder, text } = await link(saves());
  const draft = set(await Draft.open(game, 'save1.json'), '/save1.json/gold', '950');
  // The same size and the same time: only the bytes tell.
  writeFiles(folder, { 'save1.json': SAVE.replace('1.0', '7.5') });
  expect(await draft.save()).toEqual({ version: 3 });
  expect(text('save1.json')).toBe(SAVE.replace('120', '950').replace('1.0', '7.5'));
});

test('when another program changes the same value, nothing is written until the user chooses', async () => {
  const { game, folder, text } = await link(saves());
  const draft = set(await Draft.open(game, 'save1.json'), '/save1.json/gold', '950');
  writeFiles(folder, { 'save1.json': '{"gold":7}' });
  expect((await draft.save()).conflicts).toHaveLength(1);
  expect(text('save1.json')).toBe('{"gold":7}');
  await draft.save({ '/save1.json/gold': 'mine' });
  expect(text('save1.json')).toBe('{"gold":950}');
  expect(await readValue(game, 'save1.json', '/save1.json/gold', 2)).toBe('7');
});

test('a save that the game is halfway through is waited for, and never becomes a version', async () => {
  const { game, folder } = await link(saves());
  writeFileSync(join(folder, 'save2.json'), '{"go');
  // The game finishes once the listing has seen the truncated file.
  const stop = onOpen((path) => {
    if (path !== join(folder, 'save2.json')) return;
    stop();
    setImmediate(() => writeFileSync(path, '{"gold":2}'));
  });
  expect(await readValue(game, 'save2.json', '/save2.json/gold')).toBe('2');
  expect(await listReasons(game, 'save2.json')).toEqual(['save', 'save']);
});

test('history shows a save after the edit only when the game overwrote it', async () => {
  const { game, folder, reopen } = await link(saves());
  await edit(game, 'save1.json', '/save1.json/gold', '950');
  expect(await (await reopen()).snapshot()).toEqual([]);
  writeFiles(folder, { 'save1.json': SAVE });
  expect(await (await reopen()).snapshot()).toEqual(['save1.json']);
  expect(await listReasons(game, 'save1.json')).toEqual(['save', 'edit', 'save']);
});

test('two programs that edit one slot at once both get in', async () => {
  const { game, reopen, text } = await link(saves());
  const first = set(await Draft.open(game, 'save1.json'), '/save1.json/gold', '950');
  const second = set(await Draft.open(await reopen(), 'save1.json'), '/save1.json/hp', '2.5');
  await Promise.all([first.save(), second.save()]);
  expect(text('save1.json')).toBe(SAVE.replace('120', '950').replace('1.0', '2.5'));
});

test('bytes that do not read back as the edited values never replace the file', async () => {
  const { game, text } = await link(saves());
  const draft = set(await Draft.open(game, 'save1.json'), '/save1.json/gold', '950');
  const faulty = { root: draft.document.object('save1.json').root, bytes: () => Buffer.from('{"gold":95') };
  const write = game.write('save1.json', draft.base, new Map([['save1.json', faulty]]));
  await expect(write).rejects.toMatchObject({ code: 'read-back' });
  expect(text('save1.json')).toBe(SAVE);
});

test('edits to a slot that was deleted meanwhile can be kept as a new slot', async () => {
  const { game, text } = await link(saves());
  const draft = set(await Draft.open(game, 'save1.json'), '/save1.json/gold', '950');
  await game.deleteSlot('save1.json');
  await expect(draft.save()).rejects.toMatchObject({ code: 'slot-missing' });
  const id = await draft.saveAsNew('Rescued');
  expect(text(id)).toBe(SAVE.replace('120', '950'));
  expect(await findSlot(game, id)).toMatchObject({ name: 'Rescued' });
});

test.skipIf(process.platform === 'win32')('a linked file stays a link, and keeps its permissions', async () => {
  const target = join(createDirectoryWith({ real: SAVE }), 'real');
  const folder = createTempDirectory();
  chmodSync(target, 0o600);
  symlinkSync(target, join(folder, 'save.json'));
  await edit((await link(folder)).game, 'save.json', '/save.json/gold', '5');
  expect(lstatSync(join(folder, 'save.json')).isSymbolicLink()).toBe(true);
  expect(readFileSync(target, 'utf8')).toContain('"gold": 5');
  expect(statSync(target).mode & 0o777).toBe(0o600);
});

test('a restored slot comes first although its files are old again', async () => {
  const { game } = await link(writeFiles(saves(), { 'save2.json': '{}' }, LONG_AGO + 5000));
  expect(await newestFirst(game)).toEqual(['save2.json', 'save1.json']);
  await edit(game, 'save1.json', '/save1.json/gold', '950');
  await game.restore('save1.json', 1);
  expect(await newestFirst(game)).toEqual(['save1.json', 'save2.json']);
});

test('details, pins, retention and config last, and touch nothing in the folder', async () => {
  const { game, folder, reopen } = await open(saves());
  const before = readFiles(folder, { times: true });
  await game.setDetails('save1.json', { name: 'Before the boss', tags: ['boss'] });
  await game.pin('save1.json', 1, { pinned: true, label: 'Start' });
  await game.storage.setRetention({ latest: 3, hourly: 0, daily: 0 });
  await game.storage.saveConfig('links', { '/bag': 'items' });
  const later = await reopen();
  expect(await findSlot(later, 'save1.json')).toMatchObject({
    name: 'Before the boss',
    tags: ['boss'],
    updated: LONG_AGO,
  });
  expect((await later.history('save1.json')).at(-1)).toMatchObject({ pinned: true, label: 'Start' });
  expect(await later.storage.getRetention()).toEqual({ latest: 3, hourly: 0, daily: 0 });
  expect(await later.storage.loadConfig('links')).toEqual({ '/bag': 'items' });
  expect(await later.snapshot()).toEqual(['save2.json']);
  expect(readFiles(folder, { times: true })).toEqual(before);
});

test('a folder that holds the history itself is refused', async () => {
  const folder = saves();
  await expect(openLinkedGame(folder, join(folder, 'home'))).rejects.toMatchObject({ code: 'holds-history' });
});

test('a game without settings or a template reads them as empty, and an unknown slot is an error', async () => {
  const { game } = await open(saves());
  for (const id of [SETTINGS, TEMPLATE]) {
    expect(await game.read(id)).toEqual({ version: 0, objects: new Map() });
    expect(await game.history(id)).toEqual([]);
  }
  await expect(game.createSlot('New')).rejects.toMatchObject({ code: 'no-template' });
  await expect(game.read('../save1.json')).rejects.toMatchObject({ code: 'slot-missing' });
});

test.skipIf(process.platform === 'win32')(
  'a large slot is read as its files are opened, and never gives the bytes of a later save',
  async () => {
    const big = (mark) => Buffer.alloc(20 * 1024 * 1024, mark);
    const { game, folder, text } = await link(
      createDirectoryWith({ 'w/a': big(1), 'w/b': big(2), 'w/c': big(3), 'w/hero.json': '{"gold":1}' }),
    );
    const draft = set(await Draft.open(game, 'w'), '/hero.json/gold', '2');
    writeFiles(folder, { 'w/c': big(4) });
    expect(draft.document.object('b').bytes()[0]).toBe(2);
    expect(draft.document.object('c').unreadable.code).toBe('stale');
    const copy = await draft.saveAsNew('Copy');
    expect([text(`${copy}/hero.json`), readFileSync(join(folder, copy, 'c'))[0]]).toEqual(['{"gold":2}', 3]);
  },
);
