import { randomBytes } from 'node:crypto';
import {
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { describe, expect, test } from 'vitest';
import { formatText } from '../../shared/messages/format.ts';
import { tempCopy, createTempDirectory } from '../../testing/directories.ts';
import { getHealthDirectory } from '../games/health/overview.ts';
import { getOpenIssues, readHealthRecord } from '../games/health/record.ts';
import { DEBOUNCE_INTERVALS } from '../filesystem/change-tracker.ts';
import { openSaves } from '../index.ts';
import { Store } from '../store/index.ts';
import { changeSettings, repairFromBackup } from './index.ts';
import { computer, listBundleFiles } from './testing/computers.ts';

DEBOUNCE_INTERVALS.debounce = 0;

const listFiles = (directory) =>
  readdirSync(directory, { recursive: true })
    .map((path) => join(directory, path))
    .filter((path) => statSync(path).isFile());

/** Leaves the modification time, as a failing disk does. */
function flipBit(file, offset) {
  const { atime, mtime } = statSync(file);
  const bytes = readFileSync(file);
  bytes[offset] ^= 1;
  writeFileSync(file, bytes);
  utimesSync(file, atime, mtime);
}

/** Corrupts the one file in `directory` that contains the middle of `save`, and deletes the parity that would repair it. */
function corruptSave(directory, save) {
  for (const file of listFiles(directory)) if (basename(dirname(file)) === 'parity') rmSync(file);
  const needle = save.subarray(save.length >> 1, (save.length >> 1) + 12);
  const files = listFiles(directory).filter((file) => readFileSync(file).includes(needle));
  expect(files).toHaveLength(1);
  flipBit(files[0], readFileSync(files[0]).indexOf(needle));
}

/** One slot whose saves share no bytes, with one bundle file for each. */
async function createBackup(saveCount, password) {
  const saves = Array.from({ length: saveCount }, () => randomBytes(6000));
  const pc = await computer(createTempDirectory(), {}, password);
  for (const save of saves) {
    pc.play({ 'slot.dat': save });
    await pc.sync();
  }
  const bundles = listBundleFiles(pc.backup)
    .filter((file) => !file.includes('-game-'))
    .sort();
  return { pc, saves, bundles, history: pc.catalog.getHistoryDirectory((await pc.entry()).id) };
}

/** Returns the index in `saves` of each readable version. */
async function listSaves(pc, saves) {
  const store = await Store.open(pc.catalog.getHistoryDirectory((await pc.entry()).id));
  const [{ id }] = await store.listSlots();
  const indexes = [];
  for (const { version } of await store.history(id)) {
    const content = await store.read(id, { version }).catch(() => undefined);
    if (content) indexes.push(saves.findIndex((save) => save.equals(content.objects.get('slot.dat').bytes)));
  }
  await store.close();
  return [...new Set(indexes)].sort();
}

const getProblem = async (pc) => (await pc.status()).games[0]?.problem;
const verifyHistory = async (pc) => (await pc.with((game) => game.verify())).problems;
const readLiveSave = (pc) => readFileSync(join(pc.saves, 'slot.dat'));

async function restoreOnNewComputer(backup, password) {
  const fresh = await computer(backup, {}, password);
  await fresh.sync({ apply: true });
  return fresh;
}

describe('a check', () => {
  test('repairs each copy from the other, and keeps a pinned version that only the backup had intact', async () => {
    const { pc, saves, history } = await createBackup(4);
    await pc.with((game) => game.pin('slot.dat', 1, { pinned: true, label: 'Start' }));
    await pc.sync();
    corruptSave(history, saves[0]);
    corruptSave(pc.backup, saves[2]);
    expect(await pc.sync({ thorough: true })).toMatchObject({ repaired: 1, failed: 0 });
    expect([await listSaves(pc, saves), await verifyHistory(pc)]).toEqual([[0, 1, 2, 3], []]);
    const fresh = await restoreOnNewComputer(pc.backup);
    expect([await listSaves(fresh, saves), await getProblem(fresh)]).toEqual([[0, 1, 2, 3], undefined]);
  });

  test('names a version that neither copy has, and deletes no file that contains part of it', async () => {
    const { pc, saves, bundles, history } = await createBackup(3);
    corruptSave(history, saves[1]);
    const intactBundle = readFileSync(bundles[1]);
    corruptSave(pc.backup, saves[1]);
    expect(await pc.sync({ thorough: true })).toMatchObject({ repaired: 0, failed: 1 });
    expect(formatText((await getProblem(pc)).text)).toContain('The backup has no intact copy');
    expect(listBundleFiles(pc.backup)).toContain(bundles[1]);
    writeFileSync(bundles[1], intactBundle);
    expect(await repairFromBackup(pc.catalog, await pc.entry())).toBe(1);
    expect(await listSaves(await restoreOnNewComputer(pc.backup), saves)).toEqual([0, 1, 2]);
  });

  test.each([1, 3])('restores version %i after its manifest was deleted', async (number) => {
    const { pc, saves, history } = await createBackup(3);
    const manifestPath = new RegExp(`(v/${number}/|old/${number}\\.|parity/v-${number}-)[^/]+$`);
    for (const file of listFiles(history)) if (manifestPath.test(file.replaceAll(sep, '/'))) rmSync(file);
    expect(await repairFromBackup(pc.catalog, await pc.entry())).toBe(1);
    expect([await listSaves(pc, saves), await verifyHistory(pc)]).toEqual([[0, 1, 2], []]);
    expect(await pc.sync()).toMatchObject({ sent: 0, failed: 0 });
  });

  test('restores a lost version pack, also where the computers number its versions differently', async () => {
    const { pc, saves, history } = await createBackup(2);
    const deck = await restoreOnNewComputer(pc.backup);
    for (const one of [pc, deck]) one.play({ 'slot.dat': (saves[saves.length] = randomBytes(6000)) });
    for (const one of [pc, deck, pc]) await one.sync();
    await pc.answer('theirs');
    for (const one of [pc, deck]) await one.sync();
    const listVersions = async (one) =>
      (await one.with((game) => game.history('slot.dat'))).map(({ version, time }) => [version, time]);
    for (const one of [pc, deck]) {
      const versions = await listVersions(one);
      await one.with((game) => game.storage.compact());
      const root = one === pc ? history : one.catalog.getHistoryDirectory((await one.entry()).id);
      rmSync(join(root, 'saveData/0/versions'), { recursive: true });
      await repairFromBackup(one.catalog, await one.entry());
      expect([await listVersions(one), await verifyHistory(one)]).toEqual([versions, []]);
    }
  });

  test("repairs the current save of a game's own store", async () => {
    const [pc, root, world] = [
      await computer(createTempDirectory()),
      join(createTempDirectory(), 'Voyage'),
      randomBytes(60_000),
    ];
    const saves = await openSaves(root);
    const slot = await saves.createSlot();
    await saves.saveObject(slot, 'world', world);
    await saves.close();
    await pc.catalog.add({ kind: 'store', name: 'Voyage', folder: root });
    await pc.sync();
    corruptSave(root, world);
    expect(await pc.sync({ thorough: true })).toMatchObject({ repaired: 1, failed: 0 });
    const reopened = await openSaves(root);
    expect(world.equals(await reopened.loadObject(slot, 'world'))).toBe(true);
    await reopened.close();
  });
});

test('an ordinary sync repairs known damage, also before it replaces a truncated backup file', async () => {
  const { pc, saves, bundles, history } = await createBackup(3);
  corruptSave(history, saves[0]);
  truncateSync(bundles[2], 100);
  expect(await pc.sync()).toMatchObject({ repaired: 1, failed: 0 });
  corruptSave(history, saves[1]);
  expect(await verifyHistory(pc)).toHaveLength(1);
  pc.play({ 'slot.dat': (saves[3] = randomBytes(6000)) });
  expect(await pc.sync()).toMatchObject({ repaired: 1, sent: 1 });
  expect(await listSaves(await restoreOnNewComputer(pc.backup), saves)).toEqual([0, 1, 2, 3]);
});

test('a failure is a health issue until a sync works, or the backup is turned off', async () => {
  const { pc, bundles } = await createBackup(2);
  const listIssueKinds = ({ catalog }, id) =>
    getOpenIssues(readHealthRecord(getHealthDirectory(catalog, id))).map(({ kind }) => kind);
  const unplugged = join(createTempDirectory(), 'unplugged');
  renameSync(pc.backup, unplugged);
  await expect(pc.sync()).rejects.toThrow('cannot be reached');
  expect(listIssueKinds(pc)).toEqual(['backup']);
  renameSync(unplugged, pc.backup);
  await pc.sync();
  expect(listIssueKinds(pc)).toEqual([]);

  rmSync(bundles[0]);
  const fresh = await restoreOnNewComputer(pc.backup);
  const { id } = await fresh.entry();
  expect(listIssueKinds(fresh, id)).toEqual(['backup']);
  await changeSettings(fresh.catalog.home, { folder: undefined });
  expect(listIssueKinds(fresh, id)).toEqual([]);
});

describe('a backup that lost a file', () => {
  test.each([0, 2])('gives a new computer all versions but number %i, and that one when it arrives', async (index) => {
    const { pc, saves, bundles } = await createBackup(5);
    const lostBytes = readFileSync(bundles[index]);
    rmSync(bundles[index]);
    const fresh = await restoreOnNewComputer(pc.backup);
    expect(await listSaves(fresh, saves)).toEqual([0, 1, 2, 3, 4].toSpliced(index, 1));
    expect(readLiveSave(fresh)).toEqual(saves[4]);
    expect(await fresh.sync()).toMatchObject({ failed: 1 });
    expect(formatText((await getProblem(fresh)).text)).toContain(basename(bundles[index]));
    writeFileSync(bundles[index], lostBytes);
    expect(await fresh.sync()).toMatchObject({ received: 1, failed: 0 });
    expect([await listSaves(fresh, saves), (await fresh.status()).games]).toEqual([[0, 1, 2, 3, 4], []]);
  });

  test('is no conflict for a computer that has the saves before it', async () => {
    const { pc, saves } = await createBackup(1);
    const deck = await restoreOnNewComputer(pc.backup);
    const before = listBundleFiles(pc.backup);
    for (const index of [1, 2]) {
      pc.play({ 'slot.dat': (saves[index] = randomBytes(6000)) });
      await pc.sync();
    }
    rmSync(
      listBundleFiles(pc.backup)
        .filter((file) => !before.includes(file))
        .sort()[0],
    );
    await deck.sync({ apply: true });
    expect([readLiveSave(deck), await deck.kinds()]).toEqual([saves[2], []]);
    for (const one of [pc, deck, pc]) await one.sync({ apply: true, thorough: true });
    expect([await listSaves(deck, saves), (await deck.status()).games, await pc.kinds()]).toEqual([[0, 1, 2], [], []]);
  });

  test('that describes the game has a second one, and names the directory if both are lost', async () => {
    const { pc, saves } = await createBackup(1);
    const labels = listBundleFiles(pc.backup).filter((file) => file.includes('-game-'));
    rmSync(labels[1]);
    expect(await listSaves(await restoreOnNewComputer(tempCopy(pc.backup)), saves)).toEqual([0]);
    rmSync(labels[0]);
    const [withGame, withoutGame] = [await restoreOnNewComputer(pc.backup), await computer(pc.backup)];
    await withoutGame.sync();
    for (const problem of [await getProblem(withGame), (await withoutGame.status()).problem]) {
      expect(formatText(problem.text)).toContain(`${dirname(labels[0])} holds saves`);
    }
  });

  test('says so when the newest save is lost', async () => {
    const { pc, saves } = await createBackup(2);
    corruptSave(pc.backup, saves[1]);
    const fresh = await restoreOnNewComputer(pc.backup);
    expect(formatText((await getProblem(fresh)).text)).toContain('The newest save is one of them.');
  });

  test('loses only the version with the bad bit, wherever that is in a file of several versions', async () => {
    const { pc, saves, bundles } = await createBackup(3);
    for (const file of bundles) rmSync(file);
    await pc.sync({ thorough: true });
    const file = listBundleFiles(pc.backup).find((path) => !path.includes('-game-'));
    const bytes = readFileSync(file);
    const offsets = [
      17,
      bytes.indexOf('{"version"'),
      bytes.indexOf('{"pack"'),
      bytes.indexOf(saves[1].subarray(0, 12)),
    ];
    for (const offset of offsets) {
      writeFileSync(file, bytes.with(offset, bytes[offset] ^ 1));
      const fresh = await restoreOnNewComputer(pc.backup);
      const lostIndex = [-1, 0, -1, 1][offsets.indexOf(offset)];
      expect(await listSaves(fresh, saves)).toEqual([0, 1, 2].filter((index) => index !== lostIndex));
      for (const added of listBundleFiles(pc.backup)) if (!added.includes(basename(file).slice(0, 8))) rmSync(added);
    }
  });

  test('that is encrypted is recovered likewise', async () => {
    const { pc, saves, bundles } = await createBackup(3, 'tide');
    flipBit(bundles[0], 500);
    const fresh = await restoreOnNewComputer(pc.backup, 'tide');
    expect([await listSaves(fresh, saves), (await getProblem(fresh)).code]).toEqual([[1, 2], 'backup-incomplete']);
  });
});
