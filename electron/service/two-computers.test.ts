import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { getChangeId } from '../../shared/backup.ts';
import { createTempDirectory } from '../../testing/directories.ts';
import { homeEnv, protonUser, put } from '../discovery/testing/computer.ts';
import { saves } from '../discovery/testing/scanned.ts';
import { writeFiles } from '../games/linked-game/testing/games.ts';
import { startService } from './testing/service.ts';

const UNITY = '.config/unity3d/Gull/Lantern';
const PROTON = `${protonUser(7)}/AppData/LocalLow/Gull/Lantern`;
const onLinux = test.runIf(process.platform === 'linux');
let clock = Date.UTC(2025, 0, 1);

/** A user's folder and a service. The game saves in `folder`, and the list of games calls that `listed`. */
function computer(backup, folder, listed?) {
  const [home, service] = [createTempDirectory(), startService()];
  if (listed) put(home, { '.config/ludusavi/manifest.yaml': { 'Lantern: Deluxe': saves(listed) } });
  onTestFinished(() => void vi.unstubAllEnvs());
  function call(name, args?) {
    for (const [variable, value] of Object.entries(homeEnv(home))) vi.stubEnv(variable, value);
    return service.call(name, args);
  }
  const games = () => service.catalog.list();
  const pending = async () => (await call('backupStatus')).games;
  const sync = () => call('syncNow');
  const pc = {
    home,
    call,
    games,
    pending,
    sync,
    play: (gold, file = 'hero.json') => writeFiles(join(home, folder), { [file]: `{"gold":${gold}}` }, (clock += 1000)),
    gold: (file = 'hero.json') => JSON.parse(readFileSync(join(home, folder, file), 'utf8')).gold,
    kinds: async () =>
      (await pending()).flatMap(({ changes, problem }) => problem?.code ?? changes.map(({ kind }) => kind)),
    overviews: async () => Object.values(await call('keptOverviews')),
    async scan() {
      const { found } = await call('searchGames');
      const keys = found.filter((one) => !one.doubt && !one.protected).map(({ key }) => key);
      expect((await call('protectGames', { keys })).failed).toEqual([]);
    },
    async join(password?) {
      await call('chooseBackup', { file: backup, password });
      return sync();
    },
    async answer(choice) {
      for (const { game, changes } of await pending())
        await call('answerChanges', { game, changes: changes.map(getChangeId), choice });
      await sync();
    },
  };
  return pc;
}

async function firstComputer(folder, listed?, file?) {
  const backup = createTempDirectory();
  const pc = computer(backup, folder, listed);
  pc.play(1, file);
  await pc.scan();
  await pc.join();
  return { backup, pc };
}

onLinux('a player takes a game that its engine found to a second computer, and settles two conflicts', async () => {
  const backup = createTempDirectory();
  const [pc, deck] = [computer(backup, UNITY), computer(backup, UNITY)];
  pc.play(1);
  await pc.scan();
  await pc.join('tide');
  await expect(deck.join()).rejects.toMatchObject({ code: 'backup-password' });
  expect(await deck.join('tide')).toMatchObject({ broughtBack: ['Lantern'], received: 1 });
  expect(await deck.overviews()).toMatchObject([{ slots: 1, versions: 1 }]);
  await deck.answer('theirs');
  expect([deck.gold(), await deck.overviews()]).toMatchObject([1, [{ slots: 1, issues: [] }]]);

  for (const [choice, gold] of [
    ['mine', 20],
    ['theirs', 30],
  ]) {
    pc.play(gold + (choice === 'mine' ? 1 : 0));
    deck.play(gold + (choice === 'mine' ? 0 : 1));
    for (const one of [pc, deck, pc]) await one.sync();
    expect([await pc.kinds(), await deck.kinds()]).toEqual([['conflict'], ['conflict']]);
    await deck.answer(choice);
    await pc.sync();
    expect(await pc.kinds()).not.toContain('conflict');
    await pc.answer('theirs');
    await deck.sync();
    expect([pc.gold(), deck.gold(), await pc.pending(), await deck.pending()]).toEqual([gold, gold, [], []]);
    for (const one of [pc, deck])
      expect(await one.overviews()).toEqual(
        Object.values(await one.call('freshOverviews', { game: (await one.games())[0].id })),
      );
  }
});

onLinux('a game without a folder shows its slots, and finds its place once it has been started', async () => {
  const backup = createTempDirectory();
  const [pc, deck] = [computer(backup, PROTON), computer(backup, UNITY)];
  pc.play(1, 'slot1/save.json');
  pc.play(2, 'slot1/map.json');
  await pc.scan();
  await pc.join();
  await deck.join();
  const [{ game, unplaced }] = await deck.pending();
  expect([unplaced, await deck.overviews()]).toMatchObject(['', [{ slots: 1, versions: 1 }]]);
  expect(await deck.call('listSlots', { game })).toMatchObject([{ missing: true, mainFile: 'save.json' }]);
  put(deck.home, { [`${UNITY}/Player.log`]: 'started' });
  await deck.sync();
  await deck.answer('theirs');
  expect(deck.gold('slot1/save.json')).toBe(1);
  expect((await deck.call('listSlots', { game }))[0].missing).toBeUndefined();
});

const WHOLE = '<xdgConfig>/unity3d/Gull/Lantern';
const WINE = '.wine/drive_c/users/ada/AppData/Roaming';
const WITHIN = [`${UNITY}/saves`, `${WHOLE}/saves`];

onLinux.each([
  ['its engine on both', 'before', [UNITY], [PROTON]],
  ['its engine on both', 'after', [UNITY], [PROTON]],
  ['the list, then its engine', 'before', [UNITY, `${WHOLE}/*.json`], [UNITY]],
  ['the list, then its engine', 'never', [UNITY, WHOLE], [PROTON]],
  ['its engine, then the list', 'after', [PROTON], [UNITY, WHOLE]],
  ['the list on two systems', 'never', [`${WINE}/Lamp`, '<winAppData>/Lamp'], ['.local/share/lamp', '<xdgData>/lamp']],
  ['the list in a folder within, then its engine', 'before', WITHIN, [`${PROTON}/saves`]],
  ['the list in a folder within, then its engine', 'after', WITHIN, [`${PROTON}/saves`]],
  ['its engine, then the list in a folder within', 'before', [`${PROTON}/saves`], WITHIN],
])('a game found by %s is one game (searched: %s)', async (_, when, first, second) => {
  const { backup, pc } = await firstComputer(...first);
  const deck = computer(backup, ...second);
  if (when !== 'before') await deck.join();
  deck.play(5, 'other.json');
  if (when !== 'never') await deck.scan();
  await deck.join();
  await deck.answer('theirs');
  await deck.scan();
  await deck.sync();
  await pc.sync();
  await pc.answer('theirs');
  for (const one of [pc, deck]) {
    expect((await one.games()).map(({ sources }) => sources.length)).toEqual([1]);
    expect([one.gold(), one.gold('other.json'), await one.pending()]).toEqual([1, 5, []]);
  }
});

onLinux('two games of one name stay two games', async () => {
  const { backup } = await firstComputer(UNITY);
  const deck = computer(backup, '.config/unity3d/Heron/Lantern');
  deck.play(5, 'other.json');
  await deck.scan();
  await deck.join();
  await deck.answer('theirs');
  expect(await deck.games()).toHaveLength(2);
  expect(existsSync(join(deck.home, '.config/unity3d/Heron/Lantern/hero.json'))).toBe(false);
});

onLinux("a history whose paths start at another folder joins the other computer's, with all its versions", async () => {
  const { backup } = await firstComputer(...WITHIN);
  const deck = computer(backup, `${UNITY}/saves`);
  deck.play(5);
  await deck.scan();
  deck.play(6);
  await deck.join();
  expect(await deck.overviews()).toMatchObject([{ slots: 1, versions: 3 }]);
  expect([deck.gold(), await deck.kinds()]).toEqual([6, ['conflict']]);
});
