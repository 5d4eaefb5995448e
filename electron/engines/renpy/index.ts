import { readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Engine } from '../engine.ts';
import { findDirectories, listNames, readTextOrEmpty, type Computer, type SaveLocation } from '../save-locations.ts';
import { ENDING, pagedSaves } from './slots.ts';

const isOurs = (name: string) => name.endsWith(ENDING) || name === 'persistent';
const confirm: SaveLocation['confirm'] = ({ folder }) => listNames(folder).some(isOurs);

const places: SaveLocation[] = [
  { os: 'windows', path: '<winAppData>/RenPy/<game>', confirm },
  { os: 'mac', path: '<home>/Library/RenPy/<game>', confirm },
  { os: 'linux', path: '<home>/.renpy/<game>', confirm },
];

/** The game's folder in the usual place: by its script or, since that is mostly compiled, by a file that both hold. */
async function userFolderOf(game: string, computer: Computer): Promise<string | undefined> {
  const named = /config\.save_directory\s*=\s*["'](.+?)["']/.exec(
    await readTextOrEmpty(join(game, 'options.rpy')),
  )?.[1];
  const candidates = await findDirectories(places, computer);
  if (named) return candidates.find(({ name }) => name === named)?.folder;
  const read = (...path: string[]) => readFile(join(...path)).catch(() => undefined);
  for (const name of listNames(join(game, 'saves')).filter(isOurs).reverse().slice(0, 3)) {
    const own = await read(game, 'saves', name);
    for (const { folder } of own?.length ? candidates : []) {
      if (own && (await read(folder, name))?.equals(own)) return folder;
    }
  }
  return undefined;
}

export const renpy: Engine = {
  name: "Ren'Py",
  places,
  async locate({ folder, computer }) {
    const above = basename(folder) === 'saves' ? [dirname(folder)] : [];
    for (const game of [...above, folder, join(folder, 'game'), join(folder, 'autorun', 'game')]) {
      if (basename(game) !== 'game') continue;
      const saves = join(game, 'saves');
      const hasSaves = listNames(saves).some(isOurs);
      const user = await userFolderOf(game, computer);
      if (hasSaves) return { folder: saves, mirrors: user ? [user] : [] };
      if (user) return { folder: user };
    }
    return undefined;
  },
  isMirrored: (file) => file.endsWith(ENDING),
  layout: pagedSaves,
};
