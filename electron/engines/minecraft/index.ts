import { basename, dirname, join } from 'node:path';
import type { Engine } from '../engine.ts';
import { listNames, type SaveLocation } from '../save-locations.ts';
import { minecraftNames } from './names.ts';
import { LEVEL, worlds } from './slots.ts';

const BEDROCK = 'games/com.mojang/minecraftWorlds';
const java = (os: SaveLocation['os'], game: string): SaveLocation => ({ os, path: `${game}/saves`, name: 'Minecraft' });
const bedrock = (os: SaveLocation['os'], data: string): SaveLocation => ({
  os,
  path: `${data}/${BEDROCK}`,
  name: 'Minecraft Bedrock',
});

const holdsWorld = (folder: string) => listNames(folder).some((name) => listNames(join(folder, name)).includes(LEVEL));

export const minecraft: Engine = {
  name: 'Minecraft',
  chineseName: '我的世界',
  places: [
    java('windows', '<winAppData>/.minecraft'),
    java('mac', '<home>/Library/Application Support/minecraft'),
    java('linux', '<home>/.minecraft'),
    java('linux', '<home>/.var/app/com.mojang.Minecraft/.minecraft'),
    bedrock('windows', '<winAppData>/Minecraft Bedrock/Users/*'),
    bedrock('windows', '<winLocalAppData>/Packages/Microsoft.MinecraftUWP_8wekyb3d8bbwe/LocalState'),
    bedrock('linux', '<xdgData>/mcpelauncher'),
  ],
  async locate({ folder, names }) {
    // Beside the other worlds, a copy of this one has a place.
    if (names.includes(LEVEL) && /^(saves|minecraftWorlds)$/.test(basename(dirname(folder)))) {
      return { folder: dirname(folder) };
    }
    for (const inner of ['saves', '.minecraft/saves', 'minecraft/saves', 'minecraftWorlds', BEDROCK]) {
      if (holdsWorld(join(folder, inner))) return { folder: join(folder, inner) };
    }
    return undefined;
  },
  layout: worlds,
  names: { file: /^level\.dat$/, load: minecraftNames },
};
