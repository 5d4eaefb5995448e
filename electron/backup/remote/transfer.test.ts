import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { createTempDirectory } from '../../../testing/directories.ts';
import { DEBOUNCE_INTERVALS } from '../../filesystem/change-tracker.ts';
import { changeSettings, setBackupDirectory, getActiveSettings, retireComputer, setBackupPassword } from '../index.ts';
import { computer, holds, listBundleFiles } from '../testing/computers.ts';
import { updateQueue } from './queue.ts';
import { hasRclone, startWebdav } from './testing/webdav.ts';

DEBOUNCE_INTERVALS.debounce = 0;

/** Each part would be an option or a pattern if it were not passed as data. */
const PATH = '--dry-run/my saves [1] $HOME';
const LOCATION = `rclone:cloud:${PATH}`;
const DAMAGE = 'damaged sector';

afterEach(() => void vi.unstubAllEnvs());

async function startRemote() {
  const webdav = await startWebdav(createTempDirectory());
  onTestFinished(() => webdav.close());
  vi.stubEnv('RCLONE_CONFIG', webdav.configFile);
  return { webdav, remoteDirectory: join(webdav.root, PATH) };
}

/** For the steps without network faults: rclone paces its requests to a server. */
function configureLocalRemote(root) {
  const configFile = join(createTempDirectory(), 'rclone.conf');
  writeFileSync(configFile, `[cloud]\ntype = alias\nremote = ${root}\n`);
  vi.stubEnv('RCLONE_CONFIG', configFile);
  return join(root, PATH);
}

async function startPair() {
  const remote = await startRemote();
  configureLocalRemote(remote.webdav.root);
  const [pc, deck] = [await computer(LOCATION, { 'slot1.json': '[1]' }), await computer(LOCATION, {})];
  for (const one of [pc, deck]) await one.sync({ apply: true });
  expect(deck.files()).toEqual({ 'slot1.json': '[1]' });
  vi.stubEnv('RCLONE_CONFIG', remote.webdav.configFile);
  return { ...remote, pc, deck };
}

describe.skipIf(!hasRclone)('a backup directory on an rclone remote', () => {
  test('catches up after being offline, and never exposes a cut upload or download', async () => {
    const { webdav, remoteDirectory, pc, deck } = await startPair();
    const { lastWorked } = await pc.status();
    const save = JSON.stringify([randomBytes(20_000).toString('hex')]);
    pc.play({ 'slot1.json': save });
    const visibleFiles = () => listBundleFiles(remoteDirectory).filter((file) => !file.includes('.upload-'));
    const previousFiles = visibleFiles();
    for (const mode of ['offline', 'cut-uploads']) {
      webdav.mode = mode;
      await expect(pc.sync()).rejects.toMatchObject({ code: 'backup-missing' });
      expect(await pc.status()).toMatchObject({ folder: LOCATION, lastWorked, problem: { code: 'backup-missing' } });
    }
    expect(listBundleFiles(remoteDirectory).length).toBeGreaterThan(previousFiles.length);
    expect(visibleFiles()).toEqual(previousFiles);

    webdav.mode = 'online';
    expect(await deck.sync({ apply: true })).toMatchObject({ received: 0, failed: 0 });
    await pc.sync();
    expect((await pc.status()).problem).toBeUndefined();
    expect(listBundleFiles(remoteDirectory)).toEqual(visibleFiles());

    webdav.mode = 'cut-downloads';
    await expect(deck.sync({ apply: true })).rejects.toMatchObject({ code: 'backup-missing' });
    expect(deck.files()).toEqual({ 'slot1.json': '[1]' });
    webdav.mode = 'online';
    await deck.sync({ apply: true, only: (await deck.entry()).id });
    expect([deck.files(), (await deck.status()).games]).toEqual([{ 'slot1.json': save }, []]);
  });

  test('holds no lock of the settings while it stalls, and an abort ends rclone', async () => {
    const { webdav, remoteDirectory } = await startRemote();
    const pc = await computer(LOCATION, { 'slot1.json': '[1]' });
    for (const mode of ['stall', 'stall-uploads']) {
      webdav.mode = mode;
      const controller = new AbortController();
      const syncing = pc.sync({ signal: controller.signal });
      await expect.poll(() => webdav.stalledCount, { timeout: 20_000 }).toBeGreaterThan(0);
      await changeSettings(pc.catalog.home, { apply: true });
      controller.abort();
      await expect(syncing).rejects.toMatchObject({ name: 'AbortError' });
      await expect.poll(() => webdav.stalledCount, { timeout: 20_000 }).toBe(0);
    }
    expect((await pc.status()).lastWorked).toBeUndefined();
    webdav.mode = 'online';
    await pc.sync();
    expect(holds(remoteDirectory, 'slot1.json')).toBe(true);
  });

  test('survives the loss of either copy, and damage to the remote is found and repaired', async () => {
    const remoteDirectory = configureLocalRemote(createTempDirectory());
    const pc = await computer(LOCATION, { 'slot1.json': '[1]' });
    await pc.sync();
    const files = listBundleFiles(remoteDirectory);
    const mirrorDirectory = getActiveSettings(pc.catalog.home).folder;
    for (const file of listBundleFiles(mirrorDirectory)) rmSync(file);
    expect((await pc.sync()).sent).toBe(0);
    expect(listBundleFiles(remoteDirectory)).toEqual(files);

    rmSync(remoteDirectory, { recursive: true });
    await pc.sync();
    const bundle = listBundleFiles(remoteDirectory).find((file) => readFileSync(file).includes('"slot":"slot1.json"'));
    writeFileSync(bundle, readFileSync(bundle).fill(DAMAGE, 20, 100));
    await pc.sync({ thorough: true });
    const listDamagedFiles = () =>
      listBundleFiles(remoteDirectory).filter((file) => readFileSync(file).includes(DAMAGE));
    expect(listDamagedFiles()).toEqual([]);

    for (const file of listBundleFiles(remoteDirectory)) writeFileSync(file, readFileSync(file).fill(DAMAGE));
    await updateQueue(dirname(mirrorDirectory), ({ scrub }) => (scrub.time = 0));
    await pc.sync();
    await pc.sync();
    expect(listDamagedFiles()).toEqual([]);
    const deck = await computer(LOCATION, {});
    await deck.sync({ apply: true });
    expect(deck.files()).toEqual({ 'slot1.json': '[1]' });

    await changeSettings(pc.catalog.home, { folder: undefined });
    expect([existsSync(mirrorDirectory), holds(remoteDirectory, 'slot1.json')]).toEqual([false, true]);
  });

  test('gets no queued plain file once another computer has set a password', async () => {
    const { webdav, remoteDirectory, pc, deck } = await startPair();
    const listPlainCopies = () =>
      readdirSync(remoteDirectory, { recursive: true }).filter((path) => path.endsWith('.json'));
    await changeSettings(deck.catalog.home, { plainFiles: true });
    await deck.sync();
    expect(listPlainCopies()).toHaveLength(1);
    deck.play({ 'secret.json': '[2]' });
    webdav.mode = 'stall-uploads';
    const controller = new AbortController();
    const syncing = deck.sync({ signal: controller.signal }).catch(() => {});
    await expect.poll(() => webdav.stalledCount, { timeout: 20_000 }).toBeGreaterThan(0);
    controller.abort();
    await syncing;

    configureLocalRemote(webdav.root);
    await setBackupPassword(pc.catalog.home, 'hunter2');
    await pc.sync();
    await expect(deck.sync()).rejects.toThrow(`${LOCATION} has a password`);
    expect([holds(remoteDirectory, 'secret'), listPlainCopies()]).toEqual([false, []]);
    await setBackupDirectory(deck.catalog, LOCATION, 'hunter2');
    for (const one of [deck, pc]) await one.sync({ apply: true });
    expect(pc.files()).toEqual({ 'slot1.json': '[1]', 'secret.json': '[2]' });
    expect(['secret', 'slot1.json'].filter((text) => holds(remoteDirectory, text))).toEqual([]);

    const [{ id }] = (await pc.status()).computers;
    await retireComputer(pc.catalog, id);
    expect(listBundleFiles(remoteDirectory).filter((file) => file.includes(`/${id}`))).toEqual([]);
  });
});
