import { describe, expect, test } from 'vitest';
import { createTempDirectory } from '../../testing/directories.ts';
import { appManifest, protonUser, STEAM } from '../discovery/testing/computer.ts';
import { DEBOUNCE_INTERVALS } from '../filesystem/change-tracker.ts';
import { markAsRunning } from '../games/running.ts';
import { enableAutomaticApply } from './settings.ts';
import { createComputer, createManifestEntry } from './testing/library.ts';

DEBOUNCE_INTERVALS.debounce = 0;

const SAVES = { 'slot1.json': '{"gold":1}' };

async function createPair(manifestPath, saveDirectory) {
  const [backup, manifest] = [createTempDirectory(), { Lantern: createManifestEntry(8, manifestPath) }];
  const [pc, deck] = [await createComputer(backup, manifest), await createComputer(backup, manifest)];
  pc.write({ [`${saveDirectory}/slot1.json`]: SAVES['slot1.json'] });
  await pc.search();
  await pc.sync();
  return {
    deck,
    async syncUnattended() {
      await deck.sync({ asked: false, apply: undefined });
      return deck.read(saveDirectory);
    },
    install: (stateFlags, program = 'Lantern.exe') =>
      deck.write({
        [`${STEAM}/steamapps/appmanifest_8.acf`]: appManifest(8, 'Lantern').replace(
          '}',
          `"StateFlags" "${stateFlags}"\n}`,
        ),
        [`${STEAM}/steamapps/common/Lantern/${program}`]: 'program',
      }),
  };
}

describe.runIf(process.platform === 'linux')("a game's first files, in a background sync", () => {
  const PROTON = ['<winDocuments>/My Games/Lantern', `${protonUser(8)}/Documents/My Games/Lantern`];

  test('enter its Proton prefix once it is installed, but not while it runs', async () => {
    const { deck, syncUnattended, install } = await createPair(...PROTON);
    await enableAutomaticApply(deck.catalog.home);
    expect(await syncUnattended()).toEqual({});
    install(1026);
    expect(await syncUnattended()).toEqual({});
    install(4);
    const [{ id }] = await deck.listGames();
    const syncing = syncUnattended();
    await markAsRunning(deck.catalog.getFilePath(id, ''), syncing);
    expect(await syncing).toEqual({});
    expect(await syncUnattended()).toEqual(SAVES);
    expect(await deck.listPending()).toEqual([]);
  });

  test('wait without the setting', async () => {
    const { syncUnattended, install } = await createPair(...PROTON);
    install(4);
    expect(await syncUnattended()).toEqual({});
  });

  test('wait if they belong outside its prefix', async () => {
    const { deck, syncUnattended, install } = await createPair('<xdgData>/Lantern', '.local/share/Lantern');
    await enableAutomaticApply(deck.catalog.home);
    install(4, 'Lantern.x86_64');
    expect(await syncUnattended()).toEqual({});
    expect(await deck.listChanges()).toEqual(['new slot1.json']);
  });
});
