import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { SETTINGS } from '../../../shared/model.ts';
import { createTempDirectory } from '../../../testing/directories.ts';
import { decrypt } from '../../formats/testing/saves.ts';
import { openDocument } from '../../formats/index.ts';
import { readExport, Store } from '../../store/index.ts';
import {
  easySave,
  edit,
  encrypted,
  createDirectoryWith,
  listSlotIds,
  link,
  newestFirst,
  listReasons,
} from '../../games/linked-game/testing/games.ts';
import { findSlot, readValue, writeFiles } from '../../games/linked-game/testing/games.ts';

const FILE = 'SaveFile.es3';
const [A, B] = [`${FILE}@Save0`, `${FILE}@Save1`];
const VALUES = { volume: 8, 'Save0@gold': 120, 'Save0@hp': 3, 'Save1@gold': 4242 };

describe.each([
  ['plain', Buffer.from, (bytes) => bytes],
  ['gzipped', gzipSync, gunzipSync],
  ['encrypted', (text) => encrypted(text, 'secret'), (bytes) => decrypt(bytes, 'secret')],
])('in a file that is %s', (_, pack, unpack) => {
  async function linked() {
    const opened = await link(createDirectoryWith({ [FILE]: pack(easySave(VALUES)) }), { password: 'secret' });
    const content = () => String(unpack(readFileSync(join(opened.folder, FILE))));
    return { ...opened, content };
  }

  test('editing and restoring a slot leave the others alone', async () => {
    const { game, folder, content } = await linked();
    expect(await listSlotIds(game)).toEqual([A, B]);
    await edit(game, B, `/${FILE}/Save1@gold`, '1');
    expect(await newestFirst(game)).toEqual([B, A]);
    writeFiles(folder, { [FILE]: pack(easySave({ ...VALUES, 'Save1@gold': 1, 'Save0@hp': 0 })) });
    await edit(game, SETTINGS, `/${FILE}/volume`, '2');
    await game.restore(B, 1);
    expect(content()).toBe(easySave({ ...VALUES, volume: 2, 'Save0@hp': 0 }));
    expect(await listReasons(game, B)).toEqual(['restore', 'edit', 'save']);
  });

  test('delete, undelete and duplicate touch one group', async () => {
    const { game, content } = await linked();
    const entry = await game.deleteSlot(B);
    expect(content()).not.toContain('Save1');
    await game.undelete(entry);
    expect(await game.duplicate(A, {})).toBe(`${FILE}@Save2`);
    expect(content()).toBe(easySave({ ...VALUES, 'Save2@gold': 120, 'Save2@hp': 3 }));
    expect(await game.snapshot()).toEqual([]);
  });

  test('when it is cut short, one restore puts every slot together again', async () => {
    const { game, folder, content } = await linked();
    writeFiles(folder, { [FILE]: pack(easySave(VALUES)).subarray(0, 70) });
    expect(await game.listSlots()).toMatchObject([{ damage: { lastIntact: 1 } }, { damage: { lastIntact: 1 } }]);
    await game.restore(A, 1);
    expect(content()).toHaveLength(easySave(VALUES).length);
    expect(JSON.parse(content())).toEqual(JSON.parse(easySave(VALUES)));
    expect((await game.listSlots()).map(({ damage }) => damage)).toEqual([undefined, undefined]);
  });

  test('when it is deleted, a slot comes back in a file of the same kind', async () => {
    const { game, folder, content } = await linked();
    rmSync(join(folder, FILE));
    writeFiles(folder, { 'Player.log': '' });
    await game.undelete((await game.listTrash()).find(({ slot }) => slot.id === B).entry);
    expect(content()).toBe(easySave({ 'Save1@gold': 4242 }));
  });
});

test('an export holds one group, and imports as another', async () => {
  const { game } = await link(createDirectoryWith({ [FILE]: easySave(VALUES) }));
  const file = join(createTempDirectory(), 'export');
  await game.exportTo(file, [A]);
  expect(readFileSync(file, 'latin1')).not.toContain('Save1@');
  const [id] = await game.importFrom(file);
  expect(await readValue(game, id, `/${FILE}/Save2@gold`)).toBe('120');
});

test('the slots of an encrypted file are encrypted in the history, the trash and an export', async () => {
  const { game, historyRoot } = await link(createDirectoryWith({ [FILE]: encrypted(easySave(VALUES), 'a') }), {
    password: 'a',
  });
  await edit(game, A, `/${FILE}/Save0@gold`, '950');
  const file = join(createTempDirectory(), 'export');
  await game.exportTo(file);
  await game.deleteSlot(await game.duplicate(A, {}));

  const store = await Store.open(historyRoot);
  const [{ entry }] = await store.listTrash();
  const [slots, exported] = [await store.listSlots(), await readExport(file)];
  const kept = await Promise.all([
    ...slots.map(({ id }) => store.read(id)),
    store.read('0', { version: 1 }),
    store.read(SETTINGS),
    store.read(entry, { trashed: true }),
    ...exported.map((slot) => slot.load()),
  ]);
  const problems = kept.map(({ objects }) => openDocument(FILE, objects.get(FILE).bytes).unreadable?.code);
  expect(problems).toEqual(Array(8).fill('password-required'));
});

test('an encrypted slot is imported with its own password, and never makes a plain file', async () => {
  const { game } = await link(createDirectoryWith({ [FILE]: encrypted(easySave(VALUES), 'a') }), { password: 'a' });
  const file = join(createTempDirectory(), 'export');
  await game.exportTo(file, [B]);

  const other = await link(createDirectoryWith({ [FILE]: encrypted(easySave(VALUES), 'b') }), { password: 'b' });
  await expect(other.game.importFrom(file)).rejects.toMatchObject({ code: 'wrong-password' });
  const [id] = await other.game.importFrom(file, { password: 'a' });
  expect(await readValue(other.game, id, `/${FILE}/Save2@gold`)).toBe('4242');

  const empty = await link(createTempDirectory());
  await expect(empty.game.importFrom(file)).rejects.toMatchObject({ code: 'password-required' });
  await (await empty.reopen({ password: 'a' })).importFrom(file);
  expect(String(decrypt(readFileSync(join(empty.folder, FILE)), 'a'))).toBe(easySave({ 'Save1@gold': 4242 }));
});

test('without the right password the file is one slot of bytes, and nothing counts as damaged or deleted', async () => {
  const { game, reopen } = await link(createDirectoryWith({ [FILE]: encrypted(easySave(VALUES), 'a') }), {
    password: 'a',
  });
  for (const options of [{}, { password: 'b' }]) {
    const locked = await reopen(options);
    await locked.snapshot();
    expect([await listSlotIds(locked), await locked.listTrash()]).toEqual([[FILE], []]);
    expect((await findSlot(locked, FILE)).damage).toBeUndefined();
    await expect(locked.restore(A, 1)).rejects.toThrow(/password/);
  }
  expect([await listReasons(game, A), await game.listTrash()]).toEqual([['save'], []]);
});

test('a lone key with an @ makes no slot', async () => {
  const { game } = await link(createDirectoryWith({ [FILE]: easySave({ gold: 1, 'me@example.com': 2 }) }));
  expect(await listSlotIds(game)).toEqual([FILE]);
});
