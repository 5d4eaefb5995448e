import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { resolveKey } from './resolve-key.ts';
import { protonUser } from '../testing/computer.ts';
import { computerWith, saves } from '../testing/scanned.ts';

test('a source finds its place on another computer, where the game has not saved yet, and never one that is too wide', async () => {
  const { home, computer, catalog } = computerWith({ A: saves('<xdgData>/A') });
  const place = async (key) => (await resolveKey(catalog, { key: 'Lantern', steam: 7 }, { key }, computer))?.root;
  expect(await place('<winAppData>/Lantern/saves')).toBeUndefined();
  expect(await place('<xdgData>/Lantern')).toBe(join(home, '.local/share/Lantern'));
  mkdirSync(join(home, protonUser(7), 'AppData/Roaming/LANTERN'), { recursive: true });
  const root = await place('<winAppData>/Lantern/saves');
  expect([root.toLowerCase(), existsSync(root)]).toEqual([
    join(home, protonUser(7), 'AppData/Roaming/LANTERN/saves').toLowerCase(),
    false,
  ]);
  // The game now has a Proton prefix, and reads nothing from the native directory.
  expect(await place('<xdgData>/Lantern')).toBeUndefined();
  for (const key of ['<home>', '<home>/.ssh', '<xdgData>/../../../x', '/etc', '<xdgConfig>/autostart']) {
    expect(await place(key), key).toBeUndefined();
  }
});

test.each([
  ['win32', 'AppData/Roaming/.minecraft/saves'],
  ['darwin', 'Library/Application Support/minecraft/saves'],
  ['linux', '.minecraft/saves'],
])("a game that an engine found on %s is placed at that engine's folder on any system", async (platform, folder) => {
  const there = computerWith({}, { [`${folder}/World/level.dat`]: 'level' }, { platform });
  const [{ name, sources }] = (await there.scan()).found;
  for (const [system, its] of [
    ['linux', '.minecraft/saves'],
    ['win32', 'AppData/Roaming/.minecraft/saves'],
  ]) {
    const { home, computer, catalog } = computerWith({}, {}, { platform: system });
    const place = async () => (await resolveKey(catalog, { name }, sources[0], computer))?.root;
    expect(await place()).toBe(system === platform ? join(home, its) : undefined);
    mkdirSync(join(home, its), { recursive: true });
    expect(await place()).toBe(join(home, its));
  }
});

test.each(['linux', 'darwin'])(
  'a place that two systems share is found on %s before the game has saved',
  async (platform) => {
    const { home, computer, catalog } = computerWith({}, {}, { platform });
    const source = { key: '<xdgConfig>/StardewValley/Saves' };
    const placed = await resolveKey(catalog, { name: 'Stardew Valley' }, source, computer);
    expect(placed?.root).toBe(join(home, '.config/StardewValley/Saves'));
  },
);
