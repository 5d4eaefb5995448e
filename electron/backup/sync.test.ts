import { randomBytes } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync, truncateSync } from 'node:fs';
import { writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { SETTINGS } from '../../shared/model.ts';
import { createTempDirectory } from '../../testing/directories.ts';
import { openSaves } from '../index.ts';
import { Store } from '../store/index.ts';
import { intercepting, systemError } from '../store/testing/faults.ts';
import { startRuntime } from '../runtime/testing/runtime.ts';
import { DEBOUNCE_INTERVALS } from '../filesystem/change-tracker.ts';
import {
  edit,
  readFiles,
  mvEntry,
  mvFiles,
  mvSave,
  packMv,
  unpackMv,
  readValue,
  writeFiles,
} from '../games/linked-game/testing/games.ts';
import { changeSettings, setBackupDirectory, setBackupPassword } from './index.ts';
import { sumBundleBytes, computer, holds, listBundleFiles } from './testing/computers.ts';

// These saves are finished when they are written.
DEBOUNCE_INTERVALS.debounce = 0;

const gold = (amount) => JSON.stringify({ gold: amount });
const save = (amount, slot = 'slot1') => ({ [`${slot}.json`]: gold(amount) });
const problems = async (pc) => (await pc.status()).games.flatMap(({ problem }) => problem?.code ?? []);

async function pair() {
  const backup = createTempDirectory();
  const [pc, deck] = [await computer(backup, save(1)), await computer(backup, save(1))];
  for (const one of [pc, deck, pc, deck]) await one.sync();
  return { backup, pc, deck };
}

describe('two computers', () => {
  test('a save that only the other changed is offered, and applied only when asked', async () => {
    const { pc, deck } = await pair();
    expect([...(await pc.kinds()), ...(await deck.kinds())]).toEqual([]);
    // Its clock is years behind.
    pc.play(save(2), Date.UTC(2001, 0, 1));
    expect(await pc.sync()).toMatchObject({ sent: 1 });
    expect(await deck.sync()).toMatchObject({ received: 1, applied: 0 });
    expect([await deck.kinds(), deck.files()]).toEqual([['newer slot1.json'], save(1)]);
    expect(await deck.sync({ apply: true })).toMatchObject({ applied: 1 });
    expect([await deck.kinds(), deck.files()]).toEqual([[], save(2)]);
    expect(await pc.sync({ apply: true })).toMatchObject({ sent: 0, received: 0, applied: 0 });
  });

  test.each(['mine', 'theirs'])(
    'where both changed, nothing is overwritten, and keeping %s settles both',
    async (side) => {
      const { pc, deck } = await pair();
      pc.play(save(2));
      deck.play(save(3));
      for (const one of [pc, deck, pc]) await one.sync({ apply: true });
      expect([await pc.kinds(), pc.files(), deck.files()]).toEqual([['conflict slot1.json'], save(2), save(3)]);
      const [{ mine, theirs }] = await pc.listChanges();
      expect(await pc.with((game) => readValue(game, 'slot1.json', '/slot1.json/gold', theirs.version))).toBe('3');
      await pc.answer(side);
      for (const one of [pc, deck]) await one.sync({ apply: true });
      const kept = save(side === 'mine' ? 2 : 3);
      expect([await pc.kinds(), await deck.kinds(), pc.files(), deck.files()]).toEqual([[], [], kept, kept]);
      const [newest] = await deck.with((game) => game.history('slot1.json'));
      expect(newest.parents).toEqual([mine.versionId, theirs.versionId]);
    },
  );

  test('an answer is refused once the game has saved again', async () => {
    const { pc, deck } = await pair();
    pc.play(save(2));
    for (const one of [pc, deck]) await one.sync();
    deck.play(save(3));
    await expect(deck.answer('theirs')).rejects.toMatchObject({ code: 'stale' });
    expect(deck.files()).toEqual(save(3));
  });

  test('nothing is applied while the game is saving, and a ruined save never unasked', async () => {
    const { pc, deck } = await pair();
    pc.play(save(2));
    await pc.sync();
    deck.play(save(5));
    deck.play(save(1));
    DEBOUNCE_INTERVALS.debounce = 600_000;
    await deck.sync({ apply: true }).finally(() => (DEBOUNCE_INTERVALS.debounce = 0));
    expect([await deck.kinds(), deck.files()]).toEqual([['newer slot1.json'], save(1)]);
    pc.play({ 'slot1.json': '{"gol' });
    for (const one of [pc, deck]) await one.sync({ apply: true });
    expect([await deck.listChanges(), deck.files()]).toMatchObject([[{ kind: 'newer', hold: 'suspect' }], save(1)]);
  });

  test('pins, names, new slots, settings and the trash travel, and what was emptied stays away', async () => {
    const { pc, deck } = await pair();
    pc.play({ ...save(7, 'slot2'), 'settings.json': '{"volume":3}' });
    await pc.with(async (game) => {
      await game.pin('slot1.json', 1, { pinned: true, label: 'Before the boss' });
      await game.setDetails('slot1.json', { name: 'Main run' });
    });
    for (const one of [pc, deck]) await one.sync();
    expect([deck.files(), await problems(deck)]).toEqual([pc.files(), []]);
    const labels = (one) =>
      one.with(async (game) => (await game.history('slot1.json')).flatMap(({ label }) => label || []));
    expect(await labels(deck)).toEqual(['Before the boss']);
    expect((await deck.with((game) => game.listSlots())).map(({ name }) => name)).toContain('Main run');
    await deck.with(async (game) => {
      const { version } = (await game.history('slot1.json')).find(({ pinned }) => pinned);
      await game.pin('slot1.json', version, { pinned: false, label: '' });
      await game.deleteSlot('slot2.json');
    });
    for (const one of [deck, pc]) await one.sync();
    expect([await labels(pc), await pc.kinds()]).toEqual([[], ['deleted slot2.json']]);
    await pc.answer('theirs');
    await pc.sync();
    await pc.with(async (game) => game.emptyTrash((await game.listTrash()).map(({ entry }) => entry)));
    for (const one of [pc, deck, pc]) await one.sync({ apply: true });
    expect([await pc.with((game) => game.listTrash()), pc.files()]).toEqual([[], deck.files()]);
    expect(await deck.with((game) => game.listTrash())).toHaveLength(1);
  });

  test("an RPG Maker slot brings its entry in the game's index, and leaves the other entries", async () => {
    const backup = createTempDirectory();
    const [pc, deck] = [await computer(backup, mvFiles()), await computer(backup, mvFiles())];
    for (const one of [pc, deck, pc, deck]) await one.sync();
    const [, ...entries] = unpackMv(mvFiles()['global.rpgsave']);
    const played = [mvEntry(5, '09:00:00'), mvEntry(6, '00:20:00')];
    pc.play({ 'file1.rpgsave': mvSave(500), 'global.rpgsave': packMv([null, played[0], entries[1]]) });
    deck.play({ 'file2.rpgsave': mvSave(60), 'global.rpgsave': packMv([null, entries[0], played[1]]) });
    for (const one of [pc, deck, pc, deck]) await one.sync({ apply: true });
    expect([unpackMv(pc.files()['global.rpgsave']), await pc.kinds()]).toEqual([[null, ...played], []]);
    expect([deck.files(), await deck.kinds()]).toEqual([pc.files(), []]);
  });

  test('a full backup folder blocks no save, and gets it later', async () => {
    const { backup, pc } = await pair();
    pc.play(save(2));
    const full = (name, path) => {
      if (name === 'writeSync' && path.startsWith(backup)) throw systemError('ENOSPC', name);
    };
    await intercepting(full, () => pc.sync());
    expect((await pc.status()).problem.code).toBe('ENOSPC');
    expect([await pc.sync(), await pc.status()]).toMatchObject([{ sent: 1 }, { problem: undefined }]);
  });

  test('a new computer gets the history before the game has a place, and a save found there is a conflict', async () => {
    const { backup, pc } = await pair();
    pc.play({ ...save(2), ...save(7, 'slot2') });
    await pc.sync();
    const fresh = await computer(backup);
    expect(await fresh.sync({ apply: true })).toMatchObject({ broughtBack: ['Lantern'], applied: 0 });
    expect((await fresh.status()).games).toMatchObject([{ unplaced: '', changes: [], problem: undefined }]);
    expect(await fresh.with((game) => readValue(game, 'slot1.json', '/slot1.json/gold'))).toBe('2');
    await fresh.catalog.relocate((await fresh.entry()).id, fresh.play(save(0)));
    for (const one of [fresh, pc]) await one.sync({ apply: true });
    expect([await fresh.kinds(), await pc.kinds()]).toEqual([['conflict slot1.json'], []]);
    expect([fresh.files(), pc.files()['slot1.json']]).toEqual([{ ...save(0), ...save(7, 'slot2') }, gold(2)]);
    await fresh.answer('theirs');
    expect(fresh.files()).toEqual(pc.files());
  });
});

describe('a game from a manifest', () => {
  const source = (name, key, files = {}) => ({ name, key, root: writeFiles(createTempDirectory(), files) });
  async function withSources(backup, ...sources) {
    const pc = await computer(backup);
    await pc.catalog.add({ kind: 'linked', name: 'Lantern', key: 'Lantern', sources });
    return pc;
  }

  test("finds its places for another user, but takes no other program's files for saves", async () => {
    const [backup, home] = [
      createTempDirectory(),
      writeFiles(createTempDirectory(), { '.local/share/Mail/inbox.json': '["private"]' }),
    ];
    const pc = await withSources(backup, source('', '<xdgData>/Lantern', save(1)));
    const fresh = await computer(backup);
    const options = { computer: { platform: 'linux', home, env: {} } };
    await changeSettings(fresh.catalog.home, { apply: true });
    await pc.sync();
    await fresh.sync(options);
    expect(await fresh.kinds()).toEqual(['new slot1.json']);
    await fresh.answer('theirs');
    for (const name of ['Worlds', 'Mail'])
      await pc.catalog.update((await pc.entry()).id, ({ sources }) => ({
        sources: [...sources, source(name, `<xdgData>/${name}`, save(2, name))],
      }));
    await pc.sync();
    await fresh.sync(options);
    expect(Object.keys(readFiles(join(home, '.local/share'))).sort()).toEqual([
      'Lantern/slot1.json',
      'Mail/inbox.json',
      'Worlds/Worlds.json',
    ]);
    expect((await fresh.status()).games).toMatchObject([{ unplaced: 'Mail', problem: undefined }]);
  });

  test('exchanges saves with a computer that had called one of its sources by another name', async () => {
    const backup = createTempDirectory();
    const pc = await withSources(backup, source('', '<xdgData>/A', save(1)), source('B', '<xdgData>/B'));
    const deck = await withSources(backup, source('', '<xdgData>/B', save(2, 'slot2')));
    await pc.sync();
    const [deckRoot, pcRoot] = [(await deck.entry()).sources[0].root, (await pc.entry()).sources[1].root];
    for (const one of [deck, pc])
      await one.sync({ apply: true, computer: { platform: 'linux', home: createTempDirectory(), env: {} } });
    expect([await problems(deck), await problems(pc)]).toEqual([[], []]);
    expect([readFiles(deckRoot), readFiles(pcRoot)]).toEqual([save(2, 'slot2'), save(2, 'slot2')]);
  });
});

describe('the backup folder', () => {
  test('missing, it fails and deletes nothing; emptied, it is filled again; and a lost history comes back', async () => {
    const backup = join(createTempDirectory(), 'Backup');
    const pc = await computer(backup, save(1));
    await pc.sync();
    renameSync(backup, `${backup}-away`);
    pc.play(save(2));
    await expect(pc.sync()).rejects.toMatchObject({ code: 'backup-missing' });
    expect(await pc.status()).toMatchObject({ problem: { code: 'backup-missing' }, lastWorked: expect.any(Number) });
    mkdirSync(backup);
    expect(await pc.sync()).toMatchObject({ sent: 2 });
    rmSync(pc.catalog.getHistoryDirectory((await pc.entry()).id), { recursive: true });
    expect(await pc.sync()).toMatchObject({ received: 2, applied: 0 });
    expect([await pc.kinds(), await problems(pc), pc.files()]).toEqual([[], [], save(2)]);
  });

  test('a file that is cut or changed counts for nothing, and its writer replaces it', async () => {
    const { backup, pc, deck } = await pair();
    const before = listBundleFiles(backup);
    pc.play(save(2));
    await pc.sync();
    const [file, ...more] = listBundleFiles(backup).filter(
      (one) => !one.includes('-timeline-') && !before.includes(one),
    );
    expect(more).toEqual([]);
    const bytes = readFileSync(file);
    writeFileSync(file, bytes.with(200, bytes[200] ^ 1));
    expect(await deck.sync({ apply: true })).toMatchObject({ received: 0 });
    truncateSync(file, bytes.length - 1);
    expect(await deck.sync({ apply: true })).toMatchObject({ received: 0 });
    expect((await deck.status()).games).toMatchObject([{ waiting: 1 }]);
    await pc.sync({ thorough: true });
    await deck.sync({ apply: true });
    expect([deck.files(), (await deck.status()).games]).toEqual([save(2), []]);
  });

  test("nothing in it leads a write outside the game's sources, or outside itself", async () => {
    const { backup, pc, deck } = await pair();
    const store = await Store.open(pc.catalog.getHistoryDirectory((await pc.entry()).id), { compress: true });
    const evil = { encoding: 'bytes', bytes: Buffer.from('{}'), meta: { path: '../evil.json' } };
    await store.commit('0', { reason: 'save', objects: new Map([['evil.json', evil]]) });
    await store.close();
    for (const one of [pc, deck]) await one.sync({ apply: true });
    expect([await problems(deck), readdirSync(dirname(deck.saves))]).toEqual([['bad-name'], ['Lantern']]);

    const [shelf, elsewhere] = [dirname(listBundleFiles(backup)[0]), createTempDirectory()];
    rmSync(shelf, { recursive: true });
    symlinkSync(elsewhere, shelf, 'junction');
    await pc.sync();
    expect([await problems(pc), readdirSync(elsewhere)]).toEqual([['damaged'], []]);
    await expect(setBackupDirectory(pc.catalog, join(pc.saves, 'Backup'))).rejects.toMatchObject({
      code: 'backup-inside',
    });
  });

  test('stays within its budget, and keeps the current save and the pins', async () => {
    const backup = createTempDirectory();
    const noise = () => ({ 'slot1.dat': randomBytes(20_000) });
    const pc = await computer(backup, noise());
    await changeSettings(pc.catalog.home, { budget: 100_000 });
    await pc.with((game) => game.pin('slot1.dat', 1, { pinned: true, label: 'Start' }));
    for (let round = 0; round < 8; round++) {
      pc.play(noise());
      await pc.sync();
      expect(sumBundleBytes(backup)).toBeLessThanOrEqual(100_000);
    }
    expect(await pc.with((game) => game.history('slot1.dat'))).toHaveLength(9);
    expect((await pc.status()).thinned).toBe(true);
    const fresh = await computer(backup, {});
    await fresh.sync({ apply: true });
    expect(fresh.files()).toEqual(pc.files());
    expect((await fresh.with((game) => game.history('slot1.dat'))).at(-1).label).toBe('Start');
    await changeSettings(pc.catalog.home, { budget: 1000 });
    await pc.sync();
    expect((await pc.status()).problem.code).toBe('over-budget');
    await changeSettings(pc.catalog.home, { budget: 1e6 });
    for (const one of [pc, pc]) await one.sync();
    expect(await (await computer(backup)).sync()).toMatchObject({ received: 9 });
    expect((await pc.status()).thinned).toBe(false);
  });

  test('with a password it shows nothing, and the other computer writes nothing until it has it', async () => {
    const { backup, pc, deck } = await pair();
    expect(holds(backup, 'slot1.json')).toBe(true);
    await setBackupPassword(pc.catalog.home, 'tide');
    const large = { 'slot2.dat': randomBytes(600_000) };
    pc.play(large);
    await pc.sync();
    await expect(deck.sync()).rejects.toMatchObject({ code: 'backup-password' });
    await expect(setBackupDirectory(deck.catalog, backup, 'tied')).rejects.toMatchObject({ code: 'wrong-password' });
    await setBackupDirectory(deck.catalog, backup, 'tide');
    for (const one of [deck, pc]) await one.sync();
    expect([deck.files(), await problems(deck), await problems(pc)]).toEqual([pc.files(), [], []]);
    expect(['slot1.json', 'Lantern'].filter((text) => holds(backup, text))).toEqual([]);
    expect(readFileSync(join(deck.catalog.home, 'backup.json'), 'utf8')).not.toContain('tide');
  });

  test('the guard copies a new version by itself', async () => {
    const backup = createTempDirectory();
    const pc = await computer(backup, save(1));
    await startRuntime(pc.catalog);
    await vi.waitFor(() => expect(holds(backup, 'slot1.json')).toBe(true), 45_000);
  });
});

describe('a store', () => {
  async function withStore(password) {
    const [backup, root] = [createTempDirectory(), join(createTempDirectory(), 'Voyage')];
    const saves = await openSaves(root, { password });
    onTestFinished(() => saves.close());
    await saves.deleteSlot(await saves.createSlot({ name: 'Old' }));
    const slot = await saves.createSlot({ name: 'Main' });
    await saves.saveObject(slot, 'hero', { place: 'harbour' });
    const [pc, deck] = [await computer(backup), await computer(backup)];
    await pc.catalog.add({ kind: 'store', name: basename(root), folder: root });
    return { backup, saves, slot, pc: Object.assign(pc, { password }), deck };
  }
  const placeOn = (pc) => pc.with((game) => readValue(game, '1', '/hero/place'));

  test('comes back with its ids, settings, config and trash, and follows from then on', async () => {
    const { saves, slot, pc, deck } = await withStore();
    await pc.with(async (game) => {
      await game.storage.saveConfig('note', 'kept');
      await game.native.setTemplate('1');
      await game.setDetails(SETTINGS, { note: 'loud' });
    });
    for (const one of [pc, deck]) await one.sync();
    expect([await problems(deck), await placeOn(deck)]).toEqual([[], 'harbour']);
    await deck.with(async (game) => {
      expect([await game.storage.loadConfig('note'), await game.hasTemplate()]).toEqual(['kept', true]);
      expect(await game.listTrash()).toMatchObject([{ slot: { name: 'Old' } }]);
      await game.undelete('0');
    });
    await saves.saveObject(slot, 'hero', { place: 'reef' });
    for (const one of [pc, deck, pc, deck]) await one.sync({ apply: true });
    expect(await placeOn(deck)).toBe('reef');
    for (const one of [pc, deck]) expect(await one.with((game) => game.listSlots())).toHaveLength(2);
  });

  test('that both changed keeps both saves, and takes the one that is chosen', async () => {
    const { saves, slot, pc, deck } = await withStore();
    for (const one of [pc, deck]) await one.sync();
    await saves.saveObject(slot, 'hero', { place: 'reef' });
    await deck.with((game) => edit(game, '1', '/hero/place', 'cliff'));
    for (const one of [deck, pc]) await one.sync({ apply: true });
    expect([await pc.kinds(), await placeOn(pc)]).toEqual([['conflict 1'], 'reef']);
    await pc.answer('theirs');
    expect(await saves.loadObject(slot, 'hero')).toEqual({ place: 'cliff' });
    for (const one of [pc, deck]) await one.sync();
    expect([await pc.kinds(), await deck.kinds()]).toEqual([[], []]);
  });

  test('that is encrypted stays so in the folder and on the other computer', async () => {
    const { backup, pc, deck } = await withStore();
    await pc.with((game) => game.pin('1', 2, { pinned: true, label: 'Secret cove' }));
    await pc.sync();
    expect(holds(backup, 'Main')).toBe(true);
    await pc.with((game) => game.native.setPassword('anchor'));
    pc.password = 'anchor';
    await pc.sync();
    expect(['Main', 'harbour', 'Secret cove'].filter((text) => holds(backup, text))).toEqual([]);
    await deck.sync();
    expect(await problems(deck)).toEqual(['password-required']);
    deck.password = 'anchor';
    await deck.sync();
    expect([await problems(deck), await placeOn(deck)]).toEqual([[], 'harbour']);
    expect(await deck.with(async (game) => game.native.isEncrypted())).toBe(true);
  });
});

test("a linked slot's export can hold its history, which an import goes on with", async () => {
  const [pc, other] = [await computer(createTempDirectory(), save(1)), await computer(createTempDirectory(), save(9))];
  const file = join(createTempDirectory(), 'slot.slotkeeper');
  await pc.with((game) => game.pin('slot1.json', 1, { pinned: true, label: 'Start' }));
  pc.play(save(2));
  await pc.with((game) => game.exportTo(file, ['slot1.json'], { history: true }));
  await other.with(async (game) => {
    const [slot] = await game.importFrom(file);
    const history = await game.history(slot);
    expect(history.map(({ reason, label }) => reason + label)).toEqual(['import', 'save', 'saveStart']);
    await game.restore(slot, 1);
    expect(other.files()).toEqual({ ...save(9), [slot]: gold(1) });
  });
});
