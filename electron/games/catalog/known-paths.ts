// The paths that a linked game is known to use, against which a binding is checked.
import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { Source } from '../../../shared/sources.ts';
import { letters } from '../../engines/save-locations.ts';
import { Store } from '../../store/index.ts';
import { gameName } from '../linked-game/grouping/locate.ts';
import { listSources } from '../linked-game/scan/listing.ts';
import { SourcePaths } from '../linked-game/scan/source-paths.ts';
import { History } from '../linked-game/snapshot/history.ts';
import type { SlotRecord } from '../linked-game/snapshot/record.ts';

/** By source name, the paths relative to that source's root. */
export type PathsBySource = Map<string, string[]>;

const MAX_DIRECTORY_NAMES = 3;

export function groupBySource(sources: readonly Source[], paths: Iterable<string>): PathsBySource {
  const sourcePaths = new SourcePaths(sources);
  const groups: PathsBySource = new Map(sources.map(({ name }) => [name, []]));
  for (const path of paths) {
    const { source, inner } = sourcePaths.split(path);
    groups.get(source.name)?.push(inner);
  }
  return groups;
}

/** A record abbreviates a large slot to its directory, for which the slot's main file stands in. */
export function listRecordPaths({ id, paths, main }: SlotRecord): string[] {
  return paths.flatMap((path) => {
    if (!path.endsWith('/')) return path;
    return main && path === `${id}/` ? path + main : [];
  });
}

export async function withHistoryStore<Result>(directory: string, operation: (store: Store) => Promise<Result>) {
  const store = await Store.open(directory, { create: true, compress: true });
  return operation(store).finally(() => store.close());
}

/** The files of the newest version of each slot in the history store at `historyDirectory`. */
export async function readKnownPaths(historyDirectory: string, sources: readonly Source[]): Promise<PathsBySource> {
  if (!existsSync(historyDirectory)) return groupBySource(sources, []);
  const heads = await withHistoryStore(historyDirectory, (store) => new History(store).heads());
  const paths = [...heads.values()].flatMap(({ record }) => listRecordPaths(record));
  return groupBySource(sources, paths);
}

export async function listCurrentPaths(sources: readonly Source[]): Promise<PathsBySource> {
  return groupBySource(sources, (await listSources(sources)).files.keys());
}

/** The last names of `root`, from the game's own directory on: `Celeste` and `Saves`. Contains no user name. */
export function getDirectoryNames(root: string): string[] {
  const title = letters(gameName(root));
  const names: string[] = [];
  for (
    let directory = root;
    basename(directory) && names.length < MAX_DIRECTORY_NAMES;
    directory = dirname(directory)
  ) {
    names.unshift(basename(directory));
    if (letters(basename(directory)).startsWith(title)) return names;
  }
  return names.slice(-1);
}
