import { createCipheriv } from 'node:crypto';
import { copyFileSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { createTempDirectory } from '../../testing/directories.ts';
import { builtProgram } from '../cli/testing/program.ts';
import { FIXTURE_PASSWORD } from '../formats/testing/saves.ts';
import { setBackupDirectory, snapshotChanged, syncGames } from '../backup/index.ts';
import { OpenGames } from './open-games.ts';
import { createEditor, startService } from './testing/service.ts';
import { matchText } from '../../testing/texts.ts';

const { text, run, error } = builtProgram();
const fixture = (path) => join(import.meta.dirname, '../formats', path);
const hidden = (content) => Buffer.from(content).map((byte, at) => byte ^ 'hush'.charCodeAt(at % 4));
const noise = (length) =>
  createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16)).update(Buffer.alloc(length));

async function linked(fill) {
  const folder = createTempDirectory();
  fill(folder);
  const service = startService();
  const { id: game } = await service.catalog.add({ kind: 'linked', name: 'Game', folder });
  return { ...service, folder, game };
}

const withHidden = (folder) => writeFileSync(join(folder, 'a.sav'), hidden('{"gold":120}'));

test('a key is tried, and then opens the game in every thread and after a restart', async () => {
  const { call, game, home, catalog, folder } = await linked(withHidden);
  const otherThread = new OpenGames(catalog);
  onTestFinished(() => otherThread.closeAll());
  const chain = async () => (await (await otherThread.get(game)).read('a.sav')).objects.get('a.sav').open().chain;
  expect(await chain()).toEqual(['bytes']);
  expect((await call('tryParameters', { game, parameters: { cipherKey: 'hash' } })).lines).toEqual([]);
  const parameters = { cipherKey: 'hush' };
  expect(await call('tryParameters', { game, parameters })).toEqual({
    format: matchText('XOR › JSON'),
    lines: ['gold = 120'],
  });
  await call('setParameters', { game, parameters });
  expect(await chain()).toEqual(['xor', 'json']);

  const editor = createEditor(startService(home).call, { game, slot: 'a.sav' });
  await editor.set('/a.sav/gold', '9500');
  await editor.on('save');
  expect(readFileSync(join(folder, 'a.sav'))).toEqual(hidden('{"gold":9500}'));
});

test("a key is for its owner's eyes, and reaches neither an export nor the backup folder", async () => {
  const { call, game, catalog, home } = await linked(withHidden);
  await call('setParameters', { game, parameters: { cipherKey: 'hush' } });
  const [backup, exported] = [createTempDirectory(), createTempDirectory()];
  await setBackupDirectory(catalog, backup);
  await snapshotChanged(catalog);
  expect((await syncGames(catalog, { asked: true })).sent).toBeGreaterThan(0);
  const opened = await catalog.open(await catalog.get(game));
  await opened.exportTo(join(exported, 'a.slotkeeper'), ['a.sav'], { history: true }).finally(() => opened.close());
  const holding = (folder) =>
    readdirSync(folder, { recursive: true })
      .map((path) => join(folder, path))
      .filter((file) => statSync(file).isFile() && readFileSync(file).includes('hush'));
  expect([...holding(backup), ...holding(exported)]).toEqual([]);
  const modes = holding(home).map((file) => [
    basename(file),
    process.platform === 'win32' ? 0 : statSync(file).mode & 0o77,
  ]);
  expect(Object.fromEntries(modes)).toEqual({ 'game.json': 0, 'game.copy.json': 0 });
});

test('the shift in a game.json of format 1 still opens its records', async () => {
  const { call, game, catalog, folder } = await linked((into) =>
    copyFileSync(fixture('shifted/fixtures/record-shift-7.sav'), join(into, 'a.sav')),
  );
  rmSync(catalog.getFilePath(game, 'game.copy.json'));
  const released = { format: 1, kind: 'linked', name: 'Game', folder, shift: 7, added: 1 };
  writeFileSync(catalog.getFilePath(game, 'game.json'), JSON.stringify(released));
  await call('renameGame', { game, name: 'Renamed' });
  const rows = await createEditor(call, { game, slot: 'a.sav' }).rows();
  expect(rows.map(({ value }) => value.text)).toContain('gold=1500');
});

test('noise beside the saves does not make the right password fail', async () => {
  const { call, game } = await linked((folder) => {
    copyFileSync(fixture('es3/fixtures/gzip-encrypted.es3'), join(folder, 'a.es3'));
    writeFileSync(join(folder, 'b.es3'), noise(320));
  });
  await expect(call('checkPassword', { game, password: 'wrong' })).rejects.toThrow('does not open');
  await expect(call('checkPassword', { game, password: FIXTURE_PASSWORD })).resolves.toBeUndefined();
});

test('the command line takes a key, and link remembers it', async () => {
  const folder = createTempDirectory();
  withHidden(folder);
  expect(await error('get', folder, 'a.sav', '/a.sav/gold')).toContain('a.sav');
  expect(await text('get', folder, 'a.sav', '/a.sav/gold', '--cipher-key', 'hush')).toBe('120\n');
  await text('link', folder, '--cipher-key', 'hush');
  await text('set', folder, 'a.sav', '/a.sav/gold', '7');
  expect(readFileSync(join(folder, 'a.sav'))).toEqual(hidden('{"gold":7}'));
});

test('a cut gzip of an unknown format is a damaged slot', async () => {
  const folder = createTempDirectory();
  const packed = gzipSync(noise(3000));
  writeFileSync(join(folder, 'a.sav'), packed);
  await text('snapshot', folder);
  writeFileSync(join(folder, 'a.sav'), packed.subarray(0, 1600));
  const { status, stdout, stderr } = await run('verify', folder);
  expect([status, stdout + stderr]).toEqual([1, expect.stringContaining('cut short')]);
  await text('snapshot', folder);
  expect(await text('list', folder)).toContain('damaged');
});
