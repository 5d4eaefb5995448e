// From the folder that the user picked to the one that holds the saves.
import { basename, dirname, join, resolve } from 'node:path';
import { SlotkeeperError } from '../../../../shared/errors.ts';
import { msg } from '../../../../shared/messages/text.ts';
import type { Located } from '../../../engines/engine.ts';
import { engines } from '../../../engines/index.ts';
import { SAVES_DIRECTORY } from '../../../engines/paths.ts';
import { isDirectory, letters, listNames, type Computer } from '../../../engines/save-locations.ts';
import { PROGRAM } from './ignored.ts';

const NO_TITLE = /^(www|app\.nw|Resources|Contents|remote|game|autorun|Saved|\d+)$/;

function savesInside(game: string, names: string[]): string | undefined {
  for (const place of ['', ...names.filter((name) => /(^|_)Data$/.test(name))]) {
    for (const name of listNames(join(game, place))) {
      if (SAVES_DIRECTORY.test(name) && isDirectory(join(game, place, name))) return join(game, place, name);
    }
  }
  return undefined;
}

export async function locateSaves(picked: string, computer: Computer): Promise<Located> {
  const chosen = resolve(picked);
  if (!isDirectory(chosen)) {
    throw new SlotkeeperError('no-folder', msg('{picked} is not a folder.', { picked }));
  }
  const own = listNames(chosen);
  const isBundle = chosen.endsWith('.app') && own.includes('Contents');
  const bundles = isBundle ? [''] : own.filter((name) => name.endsWith('.app'));
  for (const folder of [chosen, ...bundles.map((bundle) => join(chosen, bundle, 'Contents', 'Resources'))]) {
    const names = folder === chosen ? own : listNames(folder);
    const inside = (folder !== chosen || names.some((name) => PROGRAM.test(name))) && savesInside(folder, names);
    if (inside) return locateSaves(inside, computer);
    for (const engine of engines) {
      const located = await engine.locate?.({ folder, names, computer });
      if (located) return located;
    }
  }
  if (!isBundle) return { folder: chosen };
  throw new SlotkeeperError(
    'no-saves',
    msg(
      '{picked} is a program, and its saves were not found. Save once in the game, or choose the folder that holds the saves.',
      { picked },
    ),
  );
}

/** The nearest folder name that is more than `save`, without the time at which some engines' projects were begun. */
export function gameName(folder: string): string {
  const name = basename(folder);
  const generic = SAVES_DIRECTORY.test(name) || NO_TITLE.test(name);
  const known = engines
    .flatMap(({ places }) => places ?? [])
    .find((place) => place.name && letters(place.name) === letters(name));
  return (generic && gameName(dirname(folder))) || (known?.name ?? name.replace(/(\.app|-\d{10})$/, ''));
}
