// The lists of names in an RPG Maker game's data folder. Every edition has the same ones, in a format of its own.
import { readFile, stat } from 'node:fs/promises';
import { LRUCache } from 'lru-cache';
import { withLocation, SlotkeeperError, toProblem, type Problem } from '../../../shared/errors.ts';
import { MAX_BYTES, tooLarge } from '../../../shared/limits.ts';
import { msg } from '../../../shared/messages/text.ts';
import { parseIndex } from '../../../shared/values/node.ts';
import type { NameList } from '../names.ts';

export const KINDS = {
  items: { file: 'Items', title: msg('Items') },
  weapons: { file: 'Weapons', title: msg('Weapons') },
  armors: { file: 'Armors', title: msg('Armour') },
  switches: { file: 'System', title: msg('Switches') },
  variables: { file: 'System', title: msg('Variables') },
  actors: { file: 'Actors', title: msg('Actors') },
  skills: { file: 'Skills', title: msg('Skills') },
};
export type Kind = keyof typeof KINDS;
export type Lists = Partial<Record<Kind, NameList>>;

export interface Database {
  /** Where the file of this name, without its extension, may be. */
  placesOf(file: string): string[];
  /** By id. Throws for what is not the edition's usual format. */
  namesIn(bytes: Uint8Array, kind: Kind): string[];
}

/** An id is a position, and 0 stands for nothing. Plug-ins use switches and variables beyond those that are listed. */
function listOf(kind: Kind, names: string[]): NameList {
  return {
    title: KINDS[kind].title,
    none: '0',
    open: KINDS[kind].file === 'System',
    get: (id) => (id === '0' ? undefined : names[parseIndex(id, names.length)]),
    entries: () => names.flatMap((name, id) => (name && id > 0 ? [{ id: String(id), name }] : [])),
  };
}

function parsed(database: Database, bytes: Uint8Array, kind: Kind): NameList {
  try {
    return listOf(kind, database.namesIn(bytes, kind));
  } catch (cause) {
    const why = msg("This is not RPG Maker's usual data, and may be encrypted. Its ids show without names.");
    throw new SlotkeeperError('unreadable-names', why, { cause });
  }
}

const known = new LRUCache<string, NameList | Problem>({ max: 32 });

/** Undefined where the game has no such file. */
async function readList(database: Database, kind: Kind): Promise<NameList | Problem | undefined> {
  for (const file of database.placesOf(KINDS[kind].file)) {
    const { size, mtimeMs, ctimeMs } = (await stat(file).catch(() => undefined)) ?? {};
    if (size === undefined) continue;
    const key = [kind, size, mtimeMs, ctimeMs, file].join();
    try {
      if (size > MAX_BYTES) throw tooLarge();
      if (!known.has(key)) known.set(key, parsed(database, await readFile(file), kind));
    } catch (error) {
      known.set(key, toProblem(withLocation(file, error)));
    }
    return known.get(key);
  }
  return undefined;
}

/** The lists that the game has, and why some may be lacking. */
export async function readLists(database: Database): Promise<{ lists: Lists; problem?: Problem }> {
  const lists: Lists = {};
  let problem: Problem | undefined;
  const kinds = Object.keys(KINDS) as Kind[];
  for (const [at, found] of (await Promise.all(kinds.map((kind) => readList(database, kind)))).entries()) {
    if (found && 'code' in found) problem ??= found;
    else lists[kinds[at]!] = found;
  }
  return { lists, problem };
}
