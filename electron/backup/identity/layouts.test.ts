import { describe, expect, test } from 'vitest';
import { SETTINGS } from '../../../shared/model.ts';
import { createTempDirectory } from '../../../testing/directories.ts';
import { undoBinding } from '../../discovery/binding/index.ts';
import { appManifest, protonUser, STEAM } from '../../discovery/testing/computer.ts';
import { DEBOUNCE_INTERVALS } from '../../filesystem/change-tracker.ts';
import { holds } from '../testing/computers.ts';
import { createComputer, createManifestEntry, syncAll } from '../testing/library.ts';

DEBOUNCE_INTERVALS.debounce = 0;

const [ADA, BEN] = ['76561198000000001', '76561198000000002'];
const gold = (amount) => JSON.stringify({ gold: amount });

async function createPair(manifest = {}) {
  const backup = createTempDirectory();
  return { backup, computers: [await createComputer(backup, manifest), await createComputer(backup, manifest)] };
}

describe.runIf(process.platform === 'linux')('a game from a manifest', () => {
  const [NATIVE, PROTON] = ['.local/share/Lantern', `${protonUser(7)}/Documents/My Games/Lantern`];
  const LANTERN = {
    Lantern: createManifestEntry(
      7,
      '<winDocuments>/My Games/Lantern',
      '<xdgData>/Lantern/Players/*.plr',
      '<xdgData>/Lantern/Worlds/*.wld',
    ),
  };
  const COMET = { Comet: createManifestEntry(9, '<xdgData>/Comet/<storeUserId>') };

  test.each(['native', 'Proton'])(
    'keeps its subdirectories between native and Proton, if %s joins first',
    async (first) => {
      const { computers } = await createPair(LANTERN);
      const [native, proton] = computers;
      native.write({ [`${NATIVE}/Players/a.plr`]: gold(1), [`${NATIVE}/Worlds/a.wld`]: gold(2) });
      proton.write({
        [`${PROTON}/Players/b.plr`]: gold(3),
        [`${PROTON}/Worlds/b.wld`]: gold(4),
        [`${PROTON}/Worlds/b.wld.bak`]: gold(0),
        [`${PROTON}/windows.only`]: '1',
      });
      for (const pc of computers) await pc.search();
      await syncAll(first === 'native' ? computers : computers.toReversed());
      const saves = {
        'Players/a.plr': gold(1),
        'Worlds/a.wld': gold(2),
        'Players/b.plr': gold(3),
        'Worlds/b.wld': gold(4),
        'Worlds/b.wld.bak': gold(0),
      };
      expect([native.read(NATIVE), proton.read(PROTON)]).toEqual([saves, { ...saves, 'windows.only': '1' }]);
      expect([await native.listProblems(), await proton.listProblems()]).toEqual([[], []]);
      // The file that the native game does not load was not deleted by it either.
      expect(await native.withGame('Lantern', (game) => game.listTrash())).not.toContainEqual(
        expect.objectContaining({ byGame: true }),
      );
    },
  );

  test('gets its saves in a prefix where it has never saved, and none in the native directory', async () => {
    const { backup, computers } = await createPair(LANTERN);
    const [native, proton] = computers;
    native.write({ [`${NATIVE}/Players/a.plr`]: gold(1) });
    proton.write({ [`${PROTON}/Players/b.plr`]: gold(3) });
    for (const pc of computers) await pc.search();
    await syncAll(computers);
    const fresh = await createComputer(backup, LANTERN);
    fresh.write({ [`${STEAM}/steamapps/appmanifest_7.acf`]: appManifest(7, 'Lantern') });
    fresh.createDirectory(protonUser(7));
    await fresh.sync();
    expect([fresh.read(PROTON), fresh.read(NATIVE)]).toEqual([
      { 'Players/a.plr': gold(1), 'Players/b.plr': gold(3) },
      {},
    ]);
  });

  test("keeps two people's saves apart, and gives each account its own once it plays on the other computer", async () => {
    const { computers } = await createPair(COMET);
    const [ada, ben] = computers;
    ada.write({ [`.local/share/Comet/${ADA}/slot1.json`]: gold(1) });
    ben.write({ [`.local/share/Comet/${BEN}/slot1.json`]: gold(2) });
    for (const pc of computers) await pc.search();
    await syncAll(computers);
    expect(computers.map((pc) => pc.read('.local/share/Comet'))).toEqual([
      { [`${ADA}/slot1.json`]: gold(1) },
      { [`${BEN}/slot1.json`]: gold(2) },
    ]);
    expect([await ada.listPending(), await ben.listPending()]).toEqual([[], []]);
    ben.write({ [`.local/share/Comet/${ADA}/slot2.json`]: gold(3) });
    await syncAll([ben, ada]);
    expect(ben.read(`.local/share/Comet/${ADA}`)).toEqual({ 'slot1.json': gold(1), 'slot2.json': gold(3) });
    expect(ada.read('.local/share/Comet')).toEqual({ [`${ADA}/slot1.json`]: gold(1), [`${ADA}/slot2.json`]: gold(3) });
  });

  test('has one slot for two spellings of a file, whichever computer creates it first', async () => {
    const { computers } = await createPair(LANTERN);
    const [pc, deck] = computers;
    for (const one of computers) one.write({ [`${PROTON}/first.sav`]: gold(0) });
    for (const one of computers) await one.search();
    await syncAll(computers);
    deck.write({ [`${PROTON}/quick.sav`]: gold(2) });
    pc.write({ [`${PROTON}/Quick.sav`]: gold(1) });
    await syncAll([deck, pc]);
    expect(await deck.listChanges()).toEqual(['conflict Quick.sav']);
    await deck.answerAll('theirs');
    deck.write({ [`${PROTON}/first.sav`]: gold(5) });
    await syncAll(computers);
    expect([pc.read(PROTON), deck.read(PROTON)]).toEqual([
      { 'first.sav': gold(5), 'Quick.sav': gold(1) },
      { 'first.sav': gold(5), 'quick.sav': gold(1) },
    ]);
    expect([await pc.listPending(), await deck.listPending()]).toEqual([[], []]);
    // The slot whose path did not change still has one ancestry on both computers.
    const listIds = (one) =>
      one.withGame('Lantern', async (game) =>
        (await game.history('first.sav')).map(({ versionId }) => versionId).sort(),
      );
    expect(await listIds(deck)).toEqual(await listIds(pc));
  });
});

describe('a game that the user linked', () => {
  test('retains its versions, pins, names, trash and settings when it adopts paths from another level', async () => {
    const { computers } = await createPair();
    const [pc, deck] = computers;
    pc.write({ 'Valley/Saves/Ann_1/SaveGameInfo': gold(1) });
    deck.write({
      'Valley/Saves/Bo_2/SaveGameInfo': gold(2),
      'Valley/Saves/Cy_3/SaveGameInfo': gold(3),
      'Valley/Saves/settings.json': gold(0),
    });
    await pc.link('Valley', 'Valley');
    await deck.link('Valley/Saves', 'Valley');
    deck.write({ 'Valley/Saves/Bo_2/SaveGameInfo': gold(20), 'Valley/Saves/settings.json': gold(9) });
    await deck.withGame('Valley', async (game) => {
      await game.snapshot();
      await game.pin('Bo_2', 1, { pinned: true, label: 'Spring' });
      await game.setDetails('Bo_2', { name: 'Main farm' });
      await game.deleteSlot('Cy_3');
    });
    await syncAll(computers);
    await deck.withGame('Valley', async (game) => {
      expect((await game.listSlots()).find(({ id }) => id === 'Saves/Bo_2').name).toBe('Main farm');
      await game.restore(
        'Saves/Bo_2',
        (await game.history('Saves/Bo_2')).find(({ label }) => label === 'Spring').version,
      );
      await game.restore(SETTINGS, 1);
      await game.undelete((await game.listTrash())[0].entry);
    });
    await syncAll([deck, pc]);
    const farms = {
      'Saves/Ann_1/SaveGameInfo': gold(1),
      'Saves/Bo_2/SaveGameInfo': gold(2),
      'Saves/Cy_3/SaveGameInfo': gold(3),
    };
    const expected = { ...farms, 'Saves/settings.json': gold(0) };
    expect([pc.read('Valley'), deck.read('Valley')]).toEqual([expected, expected]);
  });

  test.each([
    ['has worlds', [0, 1]],
    ['has none', [1, 0]],
  ])('gets its worlds in saves/ where both link Minecraft, and the first to sync %s', async (_, order) => {
    const { computers } = await createPair();
    const [pc, deck] = computers;
    pc.write({ 'Minecraft/saves/Island/level.dat': 'level' });
    deck.write({ 'Minecraft/options.txt': 'fov:70' });
    for (const one of computers) await one.link('Minecraft', 'Minecraft');
    await syncAll(order.map((index) => computers[index]));
    expect(deck.read('Minecraft')).toEqual({ 'options.txt': 'fov:70', 'saves/Island/level.dat': 'level' });
    expect(pc.read('Minecraft')).toEqual({ 'saves/Island/level.dat': 'level' });
  });

  test.each([
    ['file names', { 'Alpha/hero.json': gold(1) }, { 'Beta/world.json': gold(2) }],
    ['content', { 'Alpha/save1.json': gold(1) }, { 'Beta/save2.json': '{"depth":2}' }],
  ])('is not mixed with another game of its name, which differs in its %s', async (_, first, second) => {
    const { computers } = await createPair();
    const [pc, deck] = computers;
    pc.write(first);
    deck.write(second);
    await pc.link('Alpha', 'Game');
    await deck.link('Beta', 'Game');
    await syncAll(computers);
    expect([Object.keys(pc.read('Alpha')).length, Object.keys(deck.read('Beta')).length]).toEqual([1, 1]);
    expect([(await pc.listGames()).length, (await deck.listGames()).length]).toEqual([2, 2]);
  });

  test('takes the files of a forced wrong pick out of the backup and off the other computer when that is undone', async () => {
    const { backup, computers } = await createPair();
    const [pc, deck] = computers;
    for (const one of computers) one.write({ 'Lantern/slot1.json': gold(1), 'Work/notes.txt': 'private' });
    const { id } = await pc.link('Lantern', 'Lantern');
    await deck.link('Lantern', 'Lantern');
    await pc.bind(id, 'Work', { force: true });
    await syncAll(computers);
    await undoBinding(pc.catalog, id);
    await syncAll(computers);
    expect([pc.read('Lantern'), deck.read('Lantern'), pc.read('Work')]).toEqual([
      { 'slot1.json': gold(1) },
      { 'slot1.json': gold(1) },
      { 'notes.txt': 'private' },
    ]);
    expect(await pc.withGame(id, (game) => game.listTrash())).toEqual([]);
    await deck.withGame('Lantern', async (game) => game.emptyTrash((await game.listTrash()).map(({ entry }) => entry)));
    await deck.sync();
    expect(holds(backup, 'private')).toBe(false);
  });
});
