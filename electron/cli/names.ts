import type { Path } from '../../shared/values/node.ts';
import type { FormatOptions } from '../formats/format.ts';
import { Catalog, getDefaultHome } from '../games/catalog/catalog.ts';
import type { SlotDocument } from '../games/editing/slot-document.ts';
import { loadSearchCatalogs } from '../games/editing/synonyms.ts';
import type { Game } from '../games/game.ts';
import { loadGameNames } from '../games/names/load.ts';
import type { Names } from '../games/names/names.ts';
import { findIdByName } from '../games/names/search.ts';
import { userLanguage } from './output.ts';

/** The names that the window shows. Undefined for a store that is not listed, since it has no indexed tables. */
export async function loadCommandNames(
  game: Game,
  query: string,
  options: FormatOptions,
  document: SlotDocument,
): Promise<Names | undefined> {
  const catalog = new Catalog(getDefaultHome());
  const entry = (await catalog.resolve(query, options)) ?? (await catalog.find(query));
  if (!entry) return undefined;
  await loadSearchCatalogs(userLanguage);
  const names = await loadGameNames({ catalog, game, gameId: entry.id, getEntry: async () => entry }, document);
  return names.of(document);
}

/** The id that is called `name` for the value at `path`, such as 1 for Minecraft's game mode Creative. */
export function resolveValueName(names: Names | undefined, path: Path, name: string): string | undefined {
  const list = names?.listAt(path, 'value');
  return list && findIdByName(list, name, userLanguage);
}
