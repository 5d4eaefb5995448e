// Which of a directory's copies in several Steam libraries the game uses.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { foldCase, hasSameSelection, type NewSource, type Source } from '../../../shared/sources.ts';
import type { CatalogEntry } from '../../games/catalog/entry.ts';
import { selectBest } from '../../games/catalog/file-match.ts';
import { listSources } from '../../games/linked-game/scan/listing.ts';
import { parseLibraryPath } from '../../games/linked-game/scan/steam-library.ts';
import { DirectoryCache } from '../directory-cache.ts';
import { listInstalledApps } from '../launchers/steam.ts';

/** A copy's modification times are rounded to the precision of the tool and the file system. FAT's is the coarsest. */
const COPIED_TIME_TOLERANCE_MS = 2000;

/** Whether the library that contains `root` has the game's manifest. A game that the user linked has no known id. */
export function isInstalledAt(root: string, { steam }: CatalogEntry): boolean {
  const parsed = parseLibraryPath(root);
  if (!parsed) return false;
  const { library, gameDirectory, isPrefix } = parsed;
  const name = basename(gameDirectory);
  const appId = isPrefix ? name : steam;
  if (appId !== undefined) return existsSync(join(library, `appmanifest_${appId}.acf`));
  const apps = listInstalledApps(dirname(library), new DirectoryCache());
  return apps.some(({ directory }) => foldCase(basename(directory)) === foldCase(name));
}

/** Whether the sources are one directory of one game, in two libraries. */
export function isSameSteamDirectory(a: NewSource, b: NewSource): boolean {
  const [inA, inB] = [parseLibraryPath(a.root), parseLibraryPath(b.root)];
  if (!inA || !inB || a.role !== b.role || !hasSameSelection(a, b) || inA.library === inB.library) return false;
  return foldCase(inA.gameDirectory + inA.rest) === foldCase(inB.gameDirectory + inB.rest);
}

/** `source` and its counterpart in each other library that has the game's directory. */
export function listLibraryCopies(source: Source, libraries: Iterable<string>): Source[] {
  const { library: ownLibrary, gameDirectory = '', rest = '' } = parseLibraryPath(source.root) ?? {};
  const others = [...libraries].filter((library) => library !== ownLibrary && existsSync(join(library, gameDirectory)));
  return [
    source,
    ...(ownLibrary ? others : []).map((library) => ({ ...source, root: join(library, gameDirectory, rest) })),
  ];
}

/** `-Infinity` if `source` has no files. */
async function getLastWriteTime(source: NewSource): Promise<number> {
  const { files } = await listSources([{ ...source, name: '' }]);
  return [...files.values()].reduce((time, { modified }) => Math.max(time, modified), -Infinity);
}

/**
 * Of one directory's copies, the one that the game uses: that of the library where it is installed, or else the one that
 * was written last. A Proton prefix can stay in another library than its game. The first copy is the bound one.
 */
export async function selectActiveCopy<Item extends NewSource>(copies: Item[], entry: CatalogEntry): Promise<Item> {
  const scores = new Map<Item, (number | boolean)[]>();
  const isBoundCopyMissing = !existsSync(copies[0]?.root ?? '');
  const boundLibrary = parseLibraryPath(copies[0]?.root ?? '')?.library;
  const isUnplugged = boundLibrary !== undefined && !existsSync(boundLibrary);
  const writeTimes = new Map<Item, number>();
  for (const copy of copies) writeTimes.set(copy, await getLastWriteTime(copy));
  const latestWriteTime = Math.max(...writeTimes.values());
  for (const [copy, writeTime] of writeTimes) {
    const { library = '', gameDirectory = '', isPrefix } = parseLibraryPath(copy.root) ?? {};
    const hasManifest = isInstalledAt(copy.root, entry);
    // An unplugged disk must not make the outdated copy that an earlier move left behind current again.
    const isLeftover =
      library !== '' &&
      isBoundCopyMissing &&
      !hasManifest &&
      (isUnplugged || entry.formerDirectories?.includes(copy.root));
    const hasGameDirectory = existsSync(library ? join(library, gameDirectory) : copy.root);
    const isOutdated = isLeftover === true && copy !== copies[0];
    scores.set(copy, [
      !isOutdated,
      hasManifest && !isPrefix,
      Math.min(writeTime, latestWriteTime - COPIED_TIME_TOLERANCE_MS),
      hasGameDirectory,
      hasManifest,
    ]);
  }
  return selectBest(copies, (copy) => scores.get(copy) ?? []) as Item;
}
