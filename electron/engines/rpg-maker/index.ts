import { join } from 'node:path';
import type { Engine } from '../engine.ts';
import { inNamedSources } from '../named-sources.ts';
import { isDirectory, listNames } from '../save-locations.ts';
import { rpgMakerNames } from './names.ts';
import { numberedFiles, RPG_MAKER_FILE } from './slots.ts';

const isSave = (name: string) => RPG_MAKER_FILE.test(name);

/** MV and MZ, which keep their saves in the game's own folder. */
export const rpgMaker: Engine = {
  name: 'RPG Maker',
  async locate({ folder, names }) {
    if (names.some(isSave)) return { folder };
    for (const place of ['', 'www', 'app.nw']) {
      const saves = join(folder, place, 'save');
      const isGame = () => listNames(join(folder, place, 'data')).includes('System.json');
      if (listNames(saves).some(isSave) || (isDirectory(saves) && isGame())) return { folder: saves };
    }
    return undefined;
  },
  layout: inNamedSources(numberedFiles, RPG_MAKER_FILE),
  names: { file: RPG_MAKER_FILE, load: rpgMakerNames },
};
