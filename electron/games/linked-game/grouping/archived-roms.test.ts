import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { createDirectoryWith, link } from '../testing/games.ts';

const zipMember = (name) => zipSync({ [name]: new Uint8Array(9) });

test.each([
  ['a ROM', { 'Comet.zip': zipMember('Comet.sfc'), 'Arcade.zip': zipMember('u1.bin'), 'a.dat': 'a' }, ['a.dat']],
  ['an emulator’s save beside them', { 'Comet.zip': zipMember('u1.bin'), 'Comet.dsv': 'a' }, ['Comet.dsv']],
  ['the 7z format', { 'ds/Comet.7z': 'rom', 'ds/Dune.7z': 'rom', 'ds/Comet.sav': 'a' }, ['ds/Comet.sav']],
  ['saves', { 'Base.zip': zipMember('level.dat'), 'Base.sav': 'a' }, ['Base.sav', 'Base.zip']],
  [
    'a save and a game’s own state file',
    { 'Base.zip': zipMember('level.dat'), 'Base.state': 'a' },
    ['Base.state', 'Base.zip'],
  ],
  [
    'a save, beside a player’s 7z copy',
    { 'Base.zip': zipMember('Base/world'), 'a.7z': 'a', 'a.sav': 'a' },
    ['Base.zip', 'a.sav'],
  ],
  [
    'an emulator’s saves, beside a ROM',
    { 'Comet.zip': zipMember('Comet.sfc'), 'old.zip': zipMember('Comet.srm') },
    ['old.zip'],
  ],
])('of archives that have %s, only saves are copied', async (_, files, expectedPaths) => {
  const { game } = await link(createDirectoryWith(files));
  const { files: paths } = await game.timeline.extractSnapshot({ time: Infinity }, createDirectoryWith({}));
  expect(paths.toSorted()).toEqual(expectedPaths);
});
