import { basename, dirname } from 'node:path';
import type { Engine } from '../engine.ts';
import { findGameDirectory, type SaveLocation } from '../save-locations.ts';
import { farmNames } from './names.ts';
import { farms, INFO } from './slots.ts';

const name = 'Stardew Valley';
const places: SaveLocation[] = [
  { os: 'windows', path: '<winAppData>/StardewValley/Saves', name },
  { os: 'mac', path: '<home>/.config/StardewValley/Saves', name },
  { os: 'linux', path: '<xdgConfig>/StardewValley/Saves', name },
];

export const stardewValley: Engine = {
  name,
  chineseName: '星露谷物语',
  places,
  async locate({ folder, names, computer }) {
    if (names.includes(INFO) && basename(dirname(folder)) === 'Saves') return { folder: dirname(folder) };
    const isProgram = names.some((one) => /^Stardew ?Valley\.(exe|dll|app)$/.test(one));
    const isBundle = /^Stardew ?Valley(\.app)?$/.test(basename(folder)) && names.includes('Contents');
    return isProgram || isBundle ? findGameDirectory(places, computer) : undefined;
  },
  layout: farms,
  names: { file: /^SaveGameInfo$/, load: farmNames },
};
