import { mkdirSync, rmdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { slotRoot } from '../../../engines/paths.ts';
import { toNativePath } from '../../../filesystem/file-names.ts';
import type { SourcePaths } from '../scan/source-paths.ts';
import { statIfPresent } from '../../../filesystem/fingerprint.ts';

/** From `innermost` outwards, up to the first that holds something. `outer` stays. */
export function removeEmptyDirectories(innermost: string, outer: string): void {
  for (let place = innermost; place.length > outer.length; place = dirname(place)) {
    // Windows would remove a link to a folder, whatever that holds.
    if (statIfPresent(place, { followLink: false })?.isSymbolicLink()) return;
    try {
      rmdirSync(toNativePath(place));
    } catch {
      if (statIfPresent(place)) return;
    }
  }
}

/** Games take a numbered folder for a slot even if it is empty, but expect the folder that holds the slots. */
export function removeEmptyAbove(paths: SourcePaths, path: string): void {
  const above = paths.foldersAbove(path);
  const outer = above.findLast((folder, depth) => depth === 0 || slotRoot(`${folder}/file`).length > folder.length);
  removeEmptyDirectories(paths.placeOf(above.at(-1) ?? ''), paths.placeOf(outer ?? ''));
}

/** Gives a slot that had the empty folders `former` exactly the `wanted` ones. */
export function replaceEmptyDirectories(
  paths: SourcePaths,
  former: readonly string[],
  wanted: readonly string[],
): void {
  for (const path of former) if (!wanted.includes(path)) removeEmptyAbove(paths, `${path}/file`);
  for (const path of wanted) {
    try {
      mkdirSync(toNativePath(paths.placeOf(path)), { recursive: true });
    } catch {
      // The files are in place, and the next snapshot shows what the slot has.
    }
  }
}
