import { cpSync, renameSync, rmSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createComputer, createManifestEntry } from '../../backup/testing/library.ts';
import { appManifest, STEAM } from '../testing/computer.ts';
import { planBinding, undoBinding } from './index.ts';

const CELESTE = { 'old/Celeste/Saves/0.celeste': '<a/>', 'old/Celeste/Saves/1.celeste': '<b/>' };
const STARDEW = { 'old/StardewValley/Saves/Ann_1/SaveGameInfo': '<a/>', 'old/StardewValley/Saves/Ann_1/Ann_1': '<a/>' };
const MINECRAFT = { 'old/.minecraft/saves/Island/level.dat': 'level' };
const LANTERN = { 'old/Lantern/slot1.json': '{}' };

test.each([
  [
    'its parent',
    CELESTE,
    'Celeste/Saves',
    ['new/Celeste/Saves/0.celeste', 'new/Celeste/Backups/0.celeste'],
    'new/Celeste',
    'match',
    'new/Celeste/Saves',
  ],
  ['a sibling', CELESTE, 'Celeste', ['new/Saves/0.celeste', 'new/Mods/a.txt'], 'new/Mods', 'match', 'new'],
  ['its own subdirectory', STARDEW, 'StardewValley', ['new/Saves/Bo_2/SaveGameInfo'], 'new/Saves', 'match', 'new'],
  ['its own empty subdirectory', STARDEW, 'StardewValley', ['new/Saves/'], 'new/Saves', 'empty', 'new'],
  [
    'one slot',
    STARDEW,
    'StardewValley/Saves',
    ['new/Farms/Ann_1/SaveGameInfo'],
    'new/Farms/Ann_1',
    'match',
    'new/Farms',
  ],
  [
    'its parent, with other worlds',
    MINECRAFT,
    '.minecraft/saves',
    ['Minecraft/saves/Cave/level.dat'],
    'Minecraft',
    'match',
    'Minecraft/saves',
  ],
  [
    'its parent, before the first world',
    MINECRAFT,
    '.minecraft/saves',
    ['Minecraft/options.txt'],
    'Minecraft',
    'empty',
    'Minecraft/saves',
  ],
  ['an empty directory', LANTERN, 'Lantern', ['new/'], 'new', 'empty', 'new'],
  [
    'Documents, which contains it',
    LANTERN,
    'Lantern',
    ['Documents/Lantern/slot1.json', 'Documents/a.pdf'],
    'Documents',
    'match',
    'Documents/Lantern',
  ],
  [
    'Documents, which contains another game',
    LANTERN,
    'Lantern',
    ['Documents/Harbour/slot1.json'],
    'Documents',
    'shared',
    'Documents',
  ],
  [
    'Documents, with a file of the same name',
    LANTERN,
    'Lantern',
    ['Documents/slot1.json'],
    'Documents',
    'shared',
    'Documents',
  ],
  ['other files with the same extension', LANTERN, 'Lantern', ['Work/budget.json'], 'Work', 'mismatch', 'Work'],
  ['a save among documents', LANTERN, 'Lantern', ['Work/slot1.json', 'Work/taxes.pdf'], 'Work', 'mismatch', 'Work'],
])(
  'a game is bound correctly where the user selects %s',
  async (_, files, linked, existing, selected, verdict, root) => {
    const pc = await createComputer();
    pc.write(files);
    const entry = await pc.link(`old/${linked}`, 'Game');
    rmSync(join(pc.home, 'old'), { recursive: true });
    for (const path of existing) {
      if (path.endsWith('/')) pc.createDirectory(path);
      else pc.write({ [path]: '{}' });
    }
    const plan = await planBinding(pc.catalog, entry, join(pc.home, selected), { computer: pc.computer });
    const roots = plan.bindings.map((binding) => relative(pc.home, binding.root).replaceAll(sep, '/'));
    expect([plan.verdict, roots]).toEqual([verdict, [root]]);
  },
);

test('a mismatch changes nothing, and undoing a forced one removes its files from the history', async () => {
  const pc = await createComputer();
  pc.write({ 'Lantern/slot1.json': '{}', 'Work/notes.txt': 'private' });
  const entry = await pc.link('Lantern', 'Lantern');
  const listIds = () =>
    pc.withGame(entry.id, async (game) =>
      [...(await game.listSlots()), ...(await game.listTrash()).map(({ slot }) => slot)].map(({ id }) => id),
    );
  await expect(pc.bind(entry.id, 'Work')).rejects.toMatchObject({ code: 'folder-mismatch' });
  expect(await pc.catalog.get(entry.id)).toEqual(entry);
  await pc.bind(entry.id, 'Work', { force: true });
  expect(await listIds()).toContain('notes.txt');
  expect((await undoBinding(pc.catalog, entry.id)).sources).toEqual(entry.sources);
  expect([await listIds(), pc.read('Work')]).toEqual([['slot1.json'], { 'notes.txt': 'private' }]);
  await expect(undoBinding(pc.catalog, entry.id)).rejects.toMatchObject({ code: 'stale' });
});

test('undoing a binding retains the history of a save that was played there', async () => {
  const pc = await createComputer();
  pc.write({ 'old/slot1.json': '[1]', 'new/slot1.json': '[1]', 'new/slot2.json': '[2]' });
  const { id } = await pc.link('old', 'Lantern');
  await pc.bind(id, 'new');
  pc.write({ 'new/slot2.json': '[3]' });
  await pc.withGame(id, (game) => game.snapshot());
  await undoBinding(pc.catalog, id);
  expect(await pc.withGame(id, (game) => game.history('slot2.json'))).toHaveLength(2);
});

describe.runIf(process.platform === 'linux')('a protected game', () => {
  const MANIFEST = { Lantern: createManifestEntry(7, '<xdgData>/Lantern/saves/*.json', '<base>/save') };

  test.each(['Lantern/saves', 'Lantern'])('stays one game where the user links %s', async (path) => {
    const pc = await createComputer(undefined, MANIFEST);
    pc.write({ '.local/share/Lantern/saves/slot1.json': '[1]', '.local/share/Lantern/saves/map.dat': 'map' });
    await pc.search();
    const [{ id }] = await pc.listGames();
    expect((await pc.link(`.local/share/${path}`, 'Mine')).id).toBe(id);
    const slotIds = await pc.withGame(id, async (game) => (await game.listSlots()).map((slot) => slot.id).sort());
    expect([slotIds, (await pc.listGames()).length]).toEqual([[expect.stringContaining('map.dat'), 'slot1.json'], 1]);
  });

  test('gets its title once the manifest knows it', async () => {
    const pc = await createComputer(undefined, { 'Lantern: Deluxe': createManifestEntry(7, '<xdgData>/lantern') });
    pc.write({ '.local/share/lantern/slot1.json': '[1]' });
    await pc.link('.local/share/lantern', 'lantern');
    await pc.search();
    expect(await pc.listGames()).toMatchObject([{ name: 'Lantern: Deluxe', key: 'Lantern: Deluxe', steam: 7 }]);
  });

  test('follows Steam to another library, and does not return to the copy left behind while that is unplugged', async () => {
    const pc = await createComputer(undefined, MANIFEST);
    const toAbsolute = (path) => join(pc.home, path);
    pc.write({
      [`${STEAM}/steamapps/libraryfolders.vdf`]: `"libraryfolders"\n{\n"1"\n{\n"path" "${toAbsolute('card')}"\n}\n}\n`,
      [`${STEAM}/steamapps/appmanifest_7.acf`]: appManifest(7, 'Lantern'),
      [`${STEAM}/steamapps/common/Lantern/save/slot1.json`]: '[1]',
    });
    await pc.search();
    cpSync(toAbsolute(`${STEAM}/steamapps/common`), toAbsolute('card/steamapps/common'), {
      recursive: true,
      preserveTimestamps: true,
    });
    renameSync(toAbsolute(`${STEAM}/steamapps/appmanifest_7.acf`), toAbsolute('card/steamapps/appmanifest_7.acf'));
    const expected = [{ sources: [{ name: '', root: toAbsolute('card/steamapps/common/Lantern/save') }] }];
    await pc.search();
    expect(await pc.listGames()).toMatchObject(expected);
    renameSync(toAbsolute('card'), toAbsolute('unplugged'));
    await pc.search();
    expect(await pc.listGames()).toMatchObject(expected);
  });
});
