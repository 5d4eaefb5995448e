// The top-level keys of a game's saves tell two games of one name apart where their file names do not.
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Source } from '../../../shared/sources.ts';
import { openWithCheckLimits } from '../../formats/index.ts';
import { samplePaths } from '../../games/catalog/file-match.ts';
import type { PathsBySource } from '../../games/catalog/known-paths.ts';
import { statIfPresent } from '../../filesystem/fingerprint.ts';
import { computeDigest } from '../../store/index.ts';

const MAX_FILE_COUNT = 8;
const MAX_FILE_BYTES = 1024 * 1024;
const MAX_KEYS_PER_FILE = 16;

async function listTopLevelKeys(file: string): Promise<string[]> {
  if ((statIfPresent(file)?.size ?? Infinity) > MAX_FILE_BYTES) return [];
  const { root, unreadable } = openWithCheckLimits(basename(file), readFileSync(file), {});
  if (unreadable || root.kind === 'leaf' || root.kind === 'list') return [];
  return Array.from({ length: Math.min(root.size, MAX_KEYS_PER_FILE) }, (_, index) => String(root.keyAt(index)));
}

/** Short digests of the keys in a few of the files. Empty where none can be parsed, and undefined where none exists. */
export async function readKeyDigests(sources: readonly Source[], paths: PathsBySource): Promise<string[] | undefined> {
  const files = sources
    .filter(({ root, role }) => root && !role)
    .flatMap(({ name, root }) => samplePaths(paths.get(name) ?? [], MAX_FILE_COUNT).map((path) => join(root, path)));
  if (!files.some((file) => statIfPresent(file))) return undefined;
  // A file that cannot be read is reported by the snapshot, and is no evidence here.
  const keys = await Promise.all(files.slice(0, MAX_FILE_COUNT).map((file) => listTopLevelKeys(file).catch(() => [])));
  return [...new Set(keys.flat().map((key) => computeDigest(key).slice(0, 4)))].sort();
}
