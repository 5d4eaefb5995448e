import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { NO_CORRECTIONS } from '../../shared/corrections.ts';
import { formatText } from '../../shared/messages/format.ts';
import { createTempDirectory } from '../../testing/directories.ts';
import { intercepting, systemError } from '../store/testing/faults.ts';
import { DEBOUNCE_INTERVALS } from '../filesystem/change-tracker.ts';
import { readFiles } from '../games/linked-game/testing/games.ts';
import { setBackupDirectory, setBackupPassword } from './index.ts';
import { computer, holds, pairWith, listBundleFiles } from './testing/computers.ts';

DEBOUNCE_INTERVALS.debounce = 0;

const save = (gold, slot = 'slot1') => ({ [`${slot}.json`]: JSON.stringify({ gold }) });
const problems = async (pc) => (await pc.status()).games.flatMap(({ problem }) => problem?.code ?? []);

const pair = () => pairWith(save(1));

describe('a slot', () => {
  test('that is imported with its history is not taken for its original', async () => {
    const { pc, deck, settle } = await pair();
    const file = join(createTempDirectory(), 'slot.slotkeeper');
    await pc.with((game) => game.exportTo(file, ['slot1.json'], { history: true }));
    await pc.with((game) => game.importFrom(file));
    pc.play(save(2));
    expect([await settle(), deck.files()]).toEqual([[], { ...save(2), ...save(1, 'slot2') }]);
  });

  test('that is deleted and begun anew is no conflict, and the old one can come back beside it', async () => {
    const { pc, deck, settle } = await pair();
    const entry = await pc.with((game) => game.deleteSlot('slot1.json'));
    pc.play(save(2));
    for (const one of [pc, deck, pc]) await one.sync();
    expect([await pc.kinds(), await deck.kinds(), deck.files()]).toEqual([[], ['newer slot1.json'], save(1)]);
    expect([await settle(), deck.files()]).toEqual([[], save(2)]);
    await pc.with((game) => game.undelete(entry));
    expect([await settle(), deck.files()]).toEqual([[], { ...save(2), ...save(1, 'slot2') }]);
    deck.play({ ...save(3), ...save(4, 'slot2') });
    expect([await settle(), pc.files()]).toEqual([[], { ...save(3), ...save(4, 'slot2') }]);
  });

  test('that is deleted and begun anew is a conflict where the old one was played on', async () => {
    const { pc, deck, settle } = await pair();
    await pc.with((game) => game.deleteSlot('slot1.json'));
    pc.play(save(2));
    deck.play(save(3));
    await settle();
    expect([await deck.kinds(), pc.files(), deck.files()]).toEqual([['conflict slot1.json'], save(2), save(3)]);
  });

  test("never replaces a file that is another slot's here", async () => {
    const { backup, pc, deck } = await pair();
    const joined = [{ slot: 'hero.json', paths: ['world.json'] }];
    const listLabels = () => listBundleFiles(backup).filter((file) => file.includes('-game-'));
    const oldLabels = listLabels().map((file) => [file, readFileSync(file)]);
    await pc.catalog.update((await pc.entry()).id, { corrections: { ...NO_CORRECTIONS, joined } });
    pc.play({ ...save(5, 'hero'), ...save(6, 'world') });
    deck.play(save(7, 'world'));
    await pc.sync();
    // The correction is late.
    for (const file of listLabels()) rmSync(file);
    for (const [file, bytes] of oldLabels) writeFileSync(file, bytes);
    await deck.sync();
    expect([deck.files(), await problems(deck)]).toEqual([{ ...save(1), ...save(7, 'world') }, ['in-the-way']]);
    for (const one of [pc, deck]) await one.sync({ apply: true });
    expect([deck.files()['world.json'], await deck.kinds()]).toEqual(['{"gold":7}', ['conflict hero.json']]);
  });
});

describe('a game', () => {
  test('whose folder has moved gets nothing until it is found, and then all', async () => {
    const { pc, deck, settle } = await pair();
    const moved = `${deck.saves}-moved`;
    renameSync(deck.saves, moved);
    pc.play({ ...save(2), ...save(7, 'slot2') });
    await settle();
    expect([existsSync(deck.saves), await problems(deck)]).toEqual([false, ['folder-missing']]);
    await deck.catalog.relocate((await deck.entry()).id, moved);
    const played = { ...save(2), ...save(7, 'slot2') };
    expect([await settle(), pc.files(), readFiles(moved)]).toEqual([[], played, played]);
  });

  test('that came from the folder is the one that is then linked under its name', async () => {
    const { backup, pc } = await pair();
    const fresh = await computer(backup);
    await fresh.sync();
    await fresh.catalog.add({ kind: 'linked', name: 'Lantern', folder: fresh.play(save(9)) });
    for (const one of [fresh, pc]) await one.sync();
    expect([(await fresh.catalog.list()).length, (await pc.catalog.list()).length]).toEqual([1, 1]);
    expect([await fresh.kinds(), fresh.files()]).toEqual([['conflict slot1.json'], save(9)]);
  });

  test('on a disk that was put back to an earlier day gets its later saves back', async () => {
    const [pc, image] = [await computer(createTempDirectory(), save(1)), createTempDirectory()];
    await pc.sync();
    cpSync(pc.catalog.home, image, { recursive: true });
    pc.play(save(2));
    await pc.sync();
    rmSync(pc.catalog.home, { recursive: true });
    cpSync(image, pc.catalog.home, { recursive: true });
    pc.play(save(1));
    expect(await pc.sync()).toMatchObject({ received: 1 });
    await pc.sync({ thorough: true });
    expect([await pc.kinds(), pc.files()]).toEqual([['newer slot1.json'], save(1)]);
    await pc.answer('theirs');
    await pc.sync();
    expect([await pc.kinds(), pc.files()]).toEqual([[], save(2)]);
  });
});

describe('the backup folder', () => {
  test('has not worked while it may not be written to', async () => {
    const { backup, pc } = await pair();
    const { lastWorked } = await pc.status();
    pc.play(save(2));
    const refuse = (name, path) => {
      if (name === 'writeSync' && path.startsWith(backup)) throw systemError('EACCES', name);
    };
    await intercepting(refuse, () => pc.sync());
    expect(await pc.status()).toMatchObject({ lastWorked, problem: { code: 'EACCES' } });
  });

  test('has a file that went bad replaced, once its writer checks', async () => {
    const { backup, pc, deck } = await pair();
    const before = listBundleFiles(backup);
    pc.play(save(2));
    await pc.sync();
    const file = listBundleFiles(backup).find((one) => !before.includes(one));
    const bytes = readFileSync(file);
    writeFileSync(file, bytes.with(200, bytes[200] ^ 1));
    pc.play(save(3));
    for (const one of [pc, deck]) await one.sync({ apply: true });
    expect([deck.files(), await problems(deck)]).toEqual([save(3), ['backup-incomplete']]);
    await pc.sync({ thorough: true });
    await deck.sync({ apply: true });
    expect([deck.files(), (await deck.status()).games]).toEqual([save(3), []]);
  });

  test('asks a new computer for its password although no marker has arrived', async () => {
    const backup = createTempDirectory();
    const pc = await computer(backup, save(1));
    await setBackupPassword(pc.catalog.home, 'tide');
    await pc.sync();
    for (const name of readdirSync(backup).filter((one) => one.endsWith('.backup'))) rmSync(join(backup, name));
    await expect(computer(backup, save(2))).rejects.toMatchObject({ code: 'backup-password' });
    const fresh = await computer(backup, {}, 'tide');
    for (const one of [fresh, pc, fresh]) await one.sync({ apply: true });
    expect([fresh.files(), await problems(pc)]).toEqual([save(1), []]);
  });

  test('gets no password from a computer that would shut itself out of the games there', async () => {
    const { backup } = await pair();
    const fresh = await computer(backup);
    await expect(setBackupPassword(fresh.catalog.home, 'tide')).rejects.toMatchObject({ code: 'not-synced' });
    expect(await fresh.sync()).toMatchObject({ broughtBack: ['Lantern'] });
    await setBackupPassword(fresh.catalog.home, 'tide');
  });
});

describe("the folder's password", () => {
  test('that is given with the folder is in force from the first copy, and its key is private', async () => {
    const pc = await computer(createTempDirectory(), save(1), 'tide');
    await pc.sync();
    expect([listBundleFiles(pc.backup).length, holds(pc.backup, 'slot1.json')]).toEqual([4, false]);
    if (process.platform !== 'win32') expect(statSync(join(pc.catalog.home, 'backup.json')).mode & 0o077).toBe(0);
  });

  test('covers a game that was deleted here, also after a kill, and that game still comes back elsewhere', async () => {
    const pc = await computer(createTempDirectory(), save(1));
    await pc.sync();
    pc.play(save(2));
    await pc.sync();
    await pc.catalog.purge((await pc.entry()).id);
    await setBackupPassword(pc.catalog.home, 'tide');
    let left = 2;
    const dying = (name, path) => {
      if (name === 'writeSync' && path.startsWith(pc.backup) && left-- <= 0) throw systemError('ENOSPC', name);
    };
    await expect(intercepting(dying, () => pc.sync())).rejects.toMatchObject({ code: 'ENOSPC' });
    await pc.sync();
    expect([holds(pc.backup, 'slot1.json'), (await pc.status()).unprotected]).toEqual([false, undefined]);
    const fresh = await computer(pc.backup, {}, 'tide');
    expect([await fresh.sync({ apply: true }), fresh.files()]).toMatchObject([{ received: 2 }, save(2)]);
  });

  test("names another computer's plain files until that one has the password", async () => {
    const { backup, pc, deck } = await pair();
    for (const one of [pc, deck]) await one.catalog.update((await one.entry()).id, { removed: 1 });
    await setBackupPassword(pc.catalog.home, 'tide');
    await pc.sync();
    expect(formatText((await pc.status()).unprotected.text)).toContain(`The backup of ${hostname()} is not under`);
    await setBackupDirectory(deck.catalog, backup, 'tide');
    for (const one of [deck, pc]) await one.sync();
    expect([holds(backup, 'slot1.json'), (await pc.status()).unprotected]).toEqual([false, undefined]);
  });
});
