import type { Engine } from '../engine.ts';
import { marshalNames } from './names.ts';
import { isGameDirectory, MARSHAL_FILE, marshalSaves, SAVE } from './slots.ts';

/** XP, VX and VX Ace, which keep their saves beside the program. */
export const rpgMakerXp: Engine = {
  name: 'RPG Maker XP',
  async locate({ folder, names }) {
    if (isGameDirectory(names)) return { folder, exclude: ['Data', 'Graphics', 'Audio', 'Movies', '*.rgss{ad,2a,3a}'] };
    return names.some((name) => SAVE.test(name)) ? { folder } : undefined;
  },
  layout: marshalSaves,
  names: { file: MARSHAL_FILE, load: marshalNames },
};
