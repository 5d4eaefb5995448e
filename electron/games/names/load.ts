// The names of a game's ids, from its linked tables and from its engine.
import { LRUCache } from 'lru-cache';
import type { Problem } from '../../../shared/errors.ts';
import type { Link } from '../../../shared/ipc/tables.ts';
import { engineNames } from '../../engines/views.ts';
import type { Catalog, CatalogEntry } from '../catalog/catalog.ts';
import type { SlotDocument } from '../editing/slot-document.ts';
import type { Game } from '../game.ts';
import { listTables } from '../tables/list.ts';
import { indexFile, readIndex, type NameIndex } from '../tables/name-index.ts';
import { getFieldPattern } from './link-trial.ts';
import { Names } from './names.ts';
import type { NameList } from './rule.ts';

export interface NameSource {
  catalog: Catalog;
  game: Game;
  gameId: string;
  /** Called only for an engine that reads names from the game's directory. */
  getEntry(): Promise<CatalogEntry>;
}

export interface LoadedNames {
  of(document: SlotDocument): Names;
  problem?: Problem;
}

const indexes = new LRUCache<string, NameIndex>({
  max: 64,
  ttl: 60_000,
  updateAgeOnGet: true,
  ttlAutopurge: true,
  fetchMethod: readIndex,
});

async function loadLinkedLists({ catalog, game, gameId }: NameSource): Promise<{ link: Link; list: NameList }[]> {
  // A save stays editable whatever is wrong with the tables, which the window reports from its own listing.
  const tables = await listTables(catalog, gameId, game).catch(() => []);
  const linked = [];
  for (const { id: table, name: title, settings, stamp, links } of tables) {
    for (const link of links.filter(({ indexed }) => indexed)) {
      const index = await indexes.fetch(indexFile(catalog, { game: gameId, table, settings, stamp }, link.column));
      if (index) linked.push({ link, list: { title, get: (id: string) => index.get(id)?.name, entries: () => index } });
    }
  }
  return linked;
}

/** Reads what names the ids in a slot like `sample`. `of` then serves any version of it. */
export async function loadGameNames(source: NameSource, sample: SlotDocument): Promise<LoadedNames> {
  const { catalog, game, getEntry } = source;
  const [linked, own] = await Promise.all([
    loadLinkedLists(source),
    game.files ? engineNames(sample.root, async () => catalog.getSaveDirectory(await getEntry())) : undefined,
  ]);
  return {
    problem: own?.problem,
    of(document) {
      const rules = linked.map(({ link, list }) => ({
        pattern: getFieldPattern(link, document.root),
        by: link.by,
        listFor: () => list,
      }));
      return new Names(document, [...rules, ...(own?.rules ?? [])], own?.labels ?? []);
    },
  };
}
