// Runs on Linux, and starts Windows' Node.js under Wine. `npm run test:windows` includes it.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { windowsNode } from '../../scripts/windows-node.ts';
import { Catalog } from '../games/catalog/catalog.ts';
import { protonUser, put } from '../discovery/testing/computer.ts';
import { readFiles } from '../games/linked-game/testing/games.ts';
import { backupStatus, setBackupDirectory, setBackupPassword, snapshotChanged, syncGames } from './index.ts';
import { bundlePlayer } from './testing/bundle-player.ts';

test('a save goes from Windows to a Proton prefix and back', { timeout: 600_000 }, async () => {
  const folder = mkdtempSync(join(dirname(windowsNode), 'prefix/drive_c/slotkeeper-'));
  const onC = `C:/${basename(folder)}`;
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  bundlePlayer('windows-player.ts', join(folder, 'player.mjs'));
  function onWindows() {
    const { status, stdout } = spawnSync(windowsNode, [`${onC}/player.mjs`, onC], { encoding: 'utf8' });
    expect(status, stdout).toBe(0);
    return JSON.parse(stdout.trim().split('\n').at(-1));
  }
  const saves = 'AppData/Roaming/Gull/Lantern';
  const [windows, deck] = [join(folder, 'windows/Ada'), join(folder, 'deck')];
  put(windows, {
    'AppData/Roaming/ludusavi/manifest.yaml': {
      Lantern: { files: { '<winAppData>/Gull/Lantern': {} }, steam: { id: 7 } },
    },
    [`${saves}/slot1/hero.json`]: { gold: 1 },
    [`${saves}/slot1/地图.json`]: { seen: [] },
  });
  mkdirSync(join(deck, protonUser(7), 'AppData/Roaming'), { recursive: true });
  const catalog = new Catalog(join(folder, 'deck-app'));
  const computer = { platform: 'linux', home: deck, env: {} };
  const onDeck = () => snapshotChanged(catalog).then(() => syncGames(catalog, { apply: true, asked: true, computer }));
  await setBackupDirectory(catalog, join(folder, 'backup'));
  await setBackupPassword(catalog.home, 'tide');
  await onDeck();

  expect(onWindows()).toMatchObject({ platform: 'win32', sent: 1, games: [] });
  expect(await onDeck()).toMatchObject({ broughtBack: ['Lantern'], applied: 1 });
  const prefix = join(deck, protonUser(7), saves);
  expect(readFiles(prefix)).toEqual(readFiles(join(windows, saves)));

  put(prefix, { 'slot1/hero.json': { gold: 2 }, 'slot2/hero.json': { gold: 9 } });
  await onDeck();
  expect(onWindows()).toMatchObject({ received: 2, applied: 2, games: [] });
  expect(readFiles(join(windows, saves))).toEqual(readFiles(prefix));
  expect([await onDeck(), (await backupStatus(catalog)).games]).toMatchObject([{ applied: 0 }, []]);
});
