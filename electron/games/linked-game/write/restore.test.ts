import {
  chmodSync,
  closeSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createTempDirectory } from '../../../../testing/directories.ts';
import { Store } from '../../../store/index.ts';
import {
  edit,
  readFiles,
  createDirectoryWith,
  link,
  LONG_AGO,
  mvFiles,
  listReasons,
  writeFiles,
} from '../testing/games.ts';
import { failure, onWindows } from '../testing/obstacles.ts';

test.each([
  ['a slot', 'quick'],
  ['a file of a slot', 'slot/maps'],
])('%s that became a folder is restored, and the folder too', async (_, path) => {
  const { game, folder } = await link(createDirectoryWith({ [path]: 'file', 'slot/hero': 'h' }));
  const [slot] = path.split('/');
  const asFile = readFiles(folder, { times: true });
  rmSync(join(folder, path));
  mkdirSync(join(folder, path, 'empty'), { recursive: true });
  const asFolder = readFiles(writeFiles(folder, { [`${path}/deep/1`]: '1' }), { times: true });
  await game.restore(slot, 1);
  expect(readFiles(folder, { times: true })).toEqual(asFile);
  await game.restore(slot, 2);
  expect(readFiles(folder, { times: true })).toEqual(asFolder);
  expect(await game.snapshot()).toEqual([]);
});

test('a read-only save is restored and stays so, and a version that was read-only does not stop the game', async () => {
  const folder = createDirectoryWith({ save: '1' });
  const file = join(folder, 'save');
  const isWritable = () => Boolean(statSync(file).mode & 0o200);
  chmodSync(file, 0o444);
  const { game, text } = await link(folder);
  chmodSync(file, 0o644);
  writeFiles(folder, { save: '2' });
  await game.restore('save', 1);
  expect([text('save'), isWritable()]).toEqual(['1', true]);
  chmodSync(file, 0o444);
  await game.restore('save', 2);
  expect([readFiles(folder), isWritable()]).toEqual([{ save: '2' }, false]);
});

test.skipIf(onWindows)('a save that is a link comes back as one, unless its target has changed', async () => {
  const [elsewhere, folder] = [createDirectoryWith({ real: '[1]' }), createDirectoryWith({ other: '' })];
  const file = join(folder, 'save.json');
  symlinkSync(join(elsewhere, 'real'), file);
  const { game } = await link(folder);
  await game.undelete(await game.deleteSlot('save.json'));
  expect(lstatSync(file).isSymbolicLink()).toBe(true);
  const entry = await game.deleteSlot('save.json');
  writeFiles(elsewhere, { real: '[2]' });
  await game.undelete(entry);
  expect([readFileSync(file, 'utf8'), readFiles(elsewhere)]).toEqual(['[1]', { real: '[2]' }]);
});

test('a file that the game holds open is not replaced under it', async () => {
  const { game, folder } = await link(createDirectoryWith({ 'save.json': '{"gold":1}' }));
  const held = openSync(join(folder, 'save.json'), 'r+');
  await expect(edit(game, 'save.json', '/save.json/gold', '2').finally(() => closeSync(held))).rejects.toMatchObject({
    code: 'in-use',
    message: expect.stringContaining('Close the game'),
  });
  expect(readFiles(folder)).toEqual({ 'save.json': '{"gold":1}' });
  expect(await edit(game, 'save.json', '/save.json/gold', '2')).toEqual({ version: 2 });
});

test.each([
  ['an edit', 'commit', (game) => edit(game, 'file1.rpgsave', '/file1.rpgsave/party/_gold', '5')],
  ['a copy', 'createSlot', (game) => game.duplicate('file1.rpgsave', {})],
  ['a deletion', 'deleteSlot', (game) => game.deleteSlot('file1.rpgsave')],
])("%s that the history's full disk cannot keep changes nothing", async (_, method, write) => {
  const { game, folder } = await link(createDirectoryWith(mvFiles()));
  const before = readFiles(folder, { times: true });
  const full = vi.spyOn(Store.prototype, method).mockRejectedValue(failure('ENOSPC'));
  onTestFinished(() => full.mockRestore());
  await expect(write(game)).rejects.toMatchObject({ code: 'ENOSPC' });
  expect(readFiles(folder, { times: true })).toEqual(before);
});

async function received(game, from, id) {
  const { store, info } = await from.exclusively(async (store, heads) => ({
    store,
    info: await store.describe(heads.get(id).stored.id),
  }));
  const objects = (await store.read('0')).objects;
  return { objects, meta: info.meta, key: await game.exclusively(async (_, heads) => heads.get(id).stored.id) };
}

test('a version from elsewhere goes onto the disk, unless the slot has changed here or a path leads out', async () => {
  const outer = createDirectoryWith({ 'game/slot/a': 'here' });
  const { game } = await link(join(outer, 'game'));
  const { objects, meta, key } = await received(
    game,
    (await link(writeFiles(createTempDirectory(), { 'slot/b': 'there' }, LONG_AGO + 5))).game,
    'slot',
  );
  const arrive = (path) =>
    game.exclusively(async (store) => {
      const files = new Map([['b', { ...objects.get('b'), meta: { ...objects.get('b').meta, path } }]]);
      const version = await store.commit(key, { reason: 'save', replace: true, objects: files, meta });
      return { version, base: await store.restore(key, 1) };
    });
  const apply = ({ version, base }) =>
    game.applyVersion(key, version, { base, adopt: (store) => store.restore(key, version) });

  await expect(apply(await arrive('../b'))).rejects.toMatchObject({ code: 'bad-name' });
  await expect(apply({ ...(await arrive('slot/b')), base: 1 })).rejects.toMatchObject({ code: 'stale' });
  expect(readFiles(outer)).toEqual({ 'game/slot/a': 'here' });
  await apply(await arrive('slot/b'));
  expect([readFiles(outer), await game.snapshot()]).toEqual([{ 'game/slot/b': 'there' }, []]);
  expect((await listReasons(game, 'slot'))[0]).toBe('restore');
});
