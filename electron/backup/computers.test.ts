// Each computer's identity, its share of the budget, and its retirement.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { hostname } from 'node:os';
import { basename, join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { formatText } from '../../shared/messages/format.ts';
import { createTempDirectory } from '../../testing/directories.ts';
import { DEBOUNCE_INTERVALS } from '../filesystem/change-tracker.ts';
import { getComputerIdForHost, nodePlatform } from '../store/index.ts';
import { parseMachineId, resolveIdentity } from './computer.ts';
import {
  assertContainsBackup,
  changeSettings,
  setBackupDirectory,
  retireComputer,
  setBackupPassword,
} from './index.ts';
import { sumBundleBytes, computer, pairWith, listBundleFiles } from './testing/computers.ts';

DEBOUNCE_INTERVALS.debounce = 0;

const save = (gold) => ({ 'slot1.json': JSON.stringify({ gold }) });
const listPrefixes = (backup) => [...new Set(listBundleFiles(backup).map((file) => basename(file).slice(0, 8)))];
const countVersions = (pc, slot) => pc.with(async (game) => (await game.history(slot)).length);
const countBackedUp = async (backup) => {
  const before = fs.readdirSync(backup, { recursive: true });
  const { received } = await (await computer(backup)).sync();
  for (const path of fs.readdirSync(backup, { recursive: true }))
    if (!before.includes(path)) fs.rmSync(join(backup, path));
  return received;
};

async function playNoise(pc, count) {
  for (let index = 0; index < count; index++) {
    pc.play({ 'slot.dat': randomBytes(20_000) });
    await pc.with((game) => game.snapshot());
  }
  await pc.sync();
}

describe("a computer's identity", () => {
  function mockHostName() {
    const spy = vi.spyOn(nodePlatform, 'computer', 'get');
    onTestFinished(() => spy.mockRestore());
    return (name) => spy.mockReturnValue({ id: getComputerIdForHost(name), name });
  }

  test('survives a change of host name', async () => {
    const setHostName = mockHostName();
    const pc = await computer(createTempDirectory(), save(0));
    for (const [gold, name] of ['mac.local', 'mac.office.example'].entries()) {
      setHostName(name);
      pc.play(save(gold + 1));
      await pc.sync();
    }
    expect([listPrefixes(pc.backup).length, (await pc.status()).computers]).toEqual([1, []]);
  });

  test('takes over the copies that an earlier release wrote under other host names', async () => {
    const setHostName = mockHostName();
    const { backup, pc, deck, settle } = await pairWith(save(0));
    const file = join(pc.catalog.home, 'backup.json');
    setHostName('mac.office.example');
    // The earlier release stored no id.
    fs.writeFileSync(file, JSON.stringify({ ...JSON.parse(fs.readFileSync(file, 'utf8')), computer: undefined }));
    pc.play(save(1));
    await pc.sync();
    expect([listPrefixes(backup).length, (await pc.status()).computers.length]).toEqual([2, 1]);
    expect([await settle(), deck.files(), await countBackedUp(backup)]).toEqual([[], save(1), 2]);
  });

  test("differs in a copy of the app's directory on another machine", () => {
    const home = createTempDirectory();
    const own = resolveIdentity(home, 'secret');
    expect(resolveIdentity(home, 'secret', { ...own, id: 'stored' }).id).toBe('stored');
    expect(resolveIdentity(home, 'secret', { id: 'stored', machine: 'other', inode: '0' }).id).not.toBe('stored');
  });

  test.each([
    '    "IOPlatformSerialNumber" = "C02X"\n    "IOPlatformUUID" = "5A1B2C3D-0000-4F5E-8899-AABBCCDDEEFF"\n',
    '\r\nHKEY_LOCAL_MACHINE\\SOFTWARE\\Microsoft\\Cryptography\r\n    MachineGuid    REG_SZ    5A1B2C3D-0000-4F5E-8899-AABBCCDDEEFF\r\n',
  ])('is read from the output of ioreg and reg', (output) => {
    expect(parseMachineId(output)).toBe('5A1B2C3D-0000-4F5E-8899-AABBCCDDEEFF');
  });
});

describe('the budget', () => {
  test('prunes only a few versions for one save past it', async () => {
    const pc = await computer(createTempDirectory(), {});
    await playNoise(pc, 20);
    const budget = sumBundleBytes(pc.backup) + 1000;
    await changeSettings(pc.catalog.home, { budget });
    await playNoise(pc, 1);
    expect(sumBundleBytes(pc.backup)).toBeLessThanOrEqual(budget);
    expect(await countBackedUp(pc.backup)).toBeGreaterThanOrEqual(17);
  });

  test('leaves this computer its share beside an unused one, which can be retired without loss', async () => {
    const old = await computer(createTempDirectory(), {});
    await playNoise(old, 8);
    const pc = await computer(old.backup, {});
    await changeSettings(pc.catalog.home, { budget: 200_000 });
    await pc.sync({ apply: true });
    const { problem, computers } = await pc.status();
    expect(formatText(problem.text)).toContain(`${hostname()} (0.2 MB, last backed up on`);
    expect(sumBundleBytes(old.backup) - computers[0].bytes).toBeGreaterThan(60_000);
    await pc.with(async (game) => {
      await game.storage.setRetention({ ...(await game.storage.getRetention()), budget: 1 });
      await game.storage.fitBudget({ milestones: true });
    });
    expect(await retireComputer(pc.catalog, computers[0].id)).toMatchObject({ retainedGames: [] });
    expect(await pc.status()).toMatchObject({ problem: undefined, thinned: false, computers: [] });
    expect([await countVersions(pc, 'slot.dat'), fs.readdirSync(old.backup).length]).toEqual([8, 3]);
    expect(await countBackedUp(old.backup)).toBeGreaterThanOrEqual(8);
  });
});

test('retiring keeps the files of a game without a directory here, and of an open conflict', async () => {
  const { backup, pc, deck } = await pairWith(save(1));
  pc.play(save(2));
  deck.play(save(3));
  const fresh = await computer(backup);
  for (const one of [deck, pc, fresh]) await one.sync();
  const before = listBundleFiles(backup);
  for (const one of [pc, fresh]) {
    const [{ id }] = (await one.status()).computers;
    expect(await retireComputer(one.catalog, id)).toMatchObject({ retainedGames: ['Lantern'] });
  }
  expect([listBundleFiles(backup), await pc.kinds()]).toEqual([before, ['conflict slot1.json']]);
  await expect(retireComputer(pc.catalog, 'nobody')).rejects.toMatchObject({ code: 'no-computer' });
});

test('a password that is set or removed elsewhere gives one message with the right advice', async () => {
  const { backup, pc, deck } = await pairWith(save(1));
  async function getAdvice(one) {
    await one.sync();
    const { games, unprotected } = await one.status();
    expect(games.flatMap(({ problem }) => problem ?? [])).toEqual([]);
    return unprotected && formatText(unprotected.text);
  }
  await setBackupPassword(pc.catalog.home, 'tide');
  expect(await getAdvice(pc)).toContain(`The backup of ${hostname()} is not under the current password`);
  await setBackupDirectory(deck.catalog, backup, 'tide');
  await deck.sync();
  await setBackupPassword(pc.catalog.home, undefined);
  expect(await getAdvice(pc)).toBeUndefined();
  expect(await getAdvice(deck)).toContain(`was removed on ${hostname()}`);
  expect(await getAdvice(await computer(backup))).toContain('is still encrypted');
  await setBackupPassword(deck.catalog.home, undefined);
  expect(await getAdvice(deck)).toBeUndefined();
});

test('opening a backup fails in a directory that has none, and names one nearby', async () => {
  const parent = createTempDirectory();
  expect(() => assertContainsBackup(parent)).toThrow('holds no backup.');
  await (await computer(join(parent, 'Backup'), save(1))).sync();
  expect(() => assertContainsBackup(parent)).toThrow(`but ${join(parent, 'Backup')} does`);
  assertContainsBackup(join(parent, 'Backup'));
});

test('a backup works on a drive whose real path the system cannot give', async () => {
  const backup = createTempDirectory();
  const { native } = fs.realpathSync;
  const spy = vi.spyOn(fs.realpathSync, 'native').mockImplementation((path, encoding) => {
    if (String(path).startsWith(backup)) throw Object.assign(new Error('realpath'), { code: 'EISDIR' });
    return native(path, encoding);
  });
  onTestFinished(() => spy.mockRestore());
  expect(await (await computer(backup, save(1))).sync()).toMatchObject({ sent: 1, failed: 0 });
});
