import type { Engine } from '../engine.ts';
import { findGameDirectory, type SaveLocation } from '../save-locations.ts';
import { oneSave } from './slots.ts';

const name = 'Undertale';
const places: SaveLocation[] = [
  { os: 'windows', path: '<winLocalAppData>/UNDERTALE', name },
  { os: 'mac', path: '<home>/Library/Application Support/com.tobyfox.undertale', name },
  { os: 'linux', path: '<xdgConfig>/UNDERTALE*', name },
];

export const undertale: Engine = {
  name,
  chineseName: '传说之下',
  places,
  async locate({ folder, names, computer }) {
    const isProgram = names.some((one) => /^UNDERTALE\.(exe|app)$/i.test(one));
    // On Linux and macOS the program has GameMaker's name, and only its folder has the game's.
    const isRunner = /undertale/i.test(folder) && names.some((one) => /^(runner|game\.ios)$/.test(one));
    return isProgram || isRunner ? findGameDirectory(places, computer) : undefined;
  },
  layout: oneSave,
};
