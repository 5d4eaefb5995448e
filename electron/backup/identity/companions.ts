// A slot is written whole or not at all. Where this computer's patterns include only a slot's main file, as
// `Worlds/*.wld` does, they are extended to the files that another computer stores with it, such as `.wld.bak`.
import { dirname, posix } from 'node:path';
import { foldCase, joinSourcePath, type Source } from '../../../shared/sources.ts';
import type { DirectoryTest } from '../../discovery/binding/shared-directory.ts';
import { splitExtension } from '../../engines/paths.ts';
import { SourcePaths } from '../../games/linked-game/scan/source-paths.ts';
import type { SlotRecord } from '../../games/linked-game/snapshot/record.ts';

const MAX_COMPANION_COUNT = 32;
const SUFFIX = /^[._-][\w.-]{1,32}$/;

/** The path of a slot's main file, and what follows its stem in the name of a file beside it. */
export type Companion = [mainPath: string, suffix: string];

/** One for each directory, extension and suffix. */
export function listCompanions(records: SlotRecord[]): Companion[] {
  const companions = new Map<string, Companion>();
  for (const { id, paths } of records.toSorted((a, b) => a.id.localeCompare(b.id))) {
    const { stem, extension } = splitExtension(id);
    for (const path of paths.includes(id) ? paths : []) {
      const suffix = path.slice(stem.length);
      const key = [posix.dirname(id.replace(':', '/')), extension, suffix].join('\0');
      const isCompanion = path !== id && path.startsWith(stem) && SUFFIX.test(suffix);
      if (isCompanion && !companions.has(key)) companions.set(key, [id, suffix]);
    }
  }
  return [...companions.values()].slice(0, MAX_COMPANION_COUNT);
}

/** `companions` are untrusted, so they extend no pattern in a directory that other programs use. */
export function includeCompanions(
  sources: readonly Source[],
  companions: Companion[],
  isShared: DirectoryTest,
): Source[] {
  let extended = [...sources];
  for (const [mainPath, suffix] of companions) {
    const paths = new SourcePaths(extended);
    const { source, inner } = paths.split(mainPath);
    const { stem, extension } = splitExtension(inner);
    if (!SUFFIX.test(suffix) || !paths.covers(mainPath) || paths.covers(joinSourcePath(source, stem + suffix)))
      continue;
    if (!extension || isShared(dirname(paths.placeOf(mainPath)))) continue;
    const includesMain = (pattern: string) => new SourcePaths([{ ...source, include: [pattern] }]).covers(mainPath);
    const pattern = source.include?.find((one) => foldCase(one).endsWith(foldCase(extension)) && includesMain(one));
    if (!pattern) continue;
    const include = [...(source.include ?? []), pattern.slice(0, -extension.length) + suffix];
    extended = extended.map((other) => (other.name === source.name ? { ...other, include } : other));
  }
  return extended;
}
