// A store's `archives/` directory, which all its slots share. Each file is immutable, and has a parity file in `parity/`.
import fs from 'node:fs';
import { sep } from 'node:path';
import { RANDOM_NAME } from '../../../shared/saves/manifest.ts';
import { Recent } from '../../../shared/saves/recent.ts';
import { tryOperation, listDirectory, statPath, touchFile } from '../../filesystem/disk.ts';
import { readRangeOrEmpty, recoverFile } from '../parity/recovery.ts';
import { computeDigest } from '../platform.ts';
import { readArchiveFile, type ArchiveFile } from './archive-file.ts';
import { Archive, auditArchiveFile } from './archive.ts';

interface CachedArchive {
  archive: Archive;
  /** By the name, size and modification time that each file had. */
  files: Map<string, ArchiveFile>;
}

/** By the store's path, weighted by the number of records. */
const cachedArchives = new Recent<CachedArchive>(200_000);
const MIN_CACHE_WEIGHT = 5000;

export const getArchiveDirectory = (root: string) => `${root}${sep}archives`;
export const getArchivePath = (root: string, name: string) => getArchiveDirectory(root) + sep + name;
export const getParityDirectory = (root: string) => `${root}${sep}parity`;
export const getParityPath = (root: string, name: string) => getParityDirectory(root) + sep + name;

export function listArchiveNames(root: string): string[] {
  return listDirectory(getArchiveDirectory(root))
    .filter((name) => RANDOM_NAME.test(name))
    .sort();
}

export function forgetArchive(root: string): void {
  cachedArchives.delete(root);
}

/** A file whose modification time differs from the one in its index is read in full before it is trusted. */
async function loadFile(root: string, name: string, { size, mtimeMs }: fs.Stats, isDistrusted: boolean) {
  const path = getArchivePath(root, name);
  let isTrusted = false;
  const file = await readArchiveFile(name, {
    size,
    read: (start, length) => readRangeOrEmpty(path, start, length),
    recover() {
      const bytes = recoverFile(path, getParityPath(root, name));
      // The new time makes every process audit the file, and so list the versions that it spoils as damaged.
      if (!bytes && isTrusted) touchFile(path);
      isTrusted &&= bytes !== undefined;
      return bytes;
    },
  });
  const isTouched = mtimeMs !== file.written * 1000;
  isTrusted = !isTouched;
  if ((isTouched || isDistrusted) && (await auditArchiveFile(file)) && isTouched) {
    isTrusted = tryOperation(() => fs.utimesSync(path, file.written, file.written));
  }
  return file;
}

/** Returns undefined if the store has no archive file. With `distrust`, every byte is read and checked. */
export async function openArchive(root: string, { distrust = false } = {}): Promise<Archive | undefined> {
  if (!statPath(getArchiveDirectory(root))) return undefined;
  for (;;) {
    const cached = distrust ? undefined : cachedArchives.get(root);
    const names = listArchiveNames(root);
    const files = new Map<string, ArchiveFile>();
    let loadedCount = 0;
    for (const name of names) {
      const stats = statPath(getArchivePath(root, name));
      if (!stats) break;
      const key = `${name} ${stats.size} ${stats.mtimeMs}`;
      const known = cached?.files.get(key);
      if (!known) loadedCount++;
      files.set(key, known ?? (await loadFile(root, name, stats, distrust)));
    }
    if (names.length === 0) return undefined;
    if (cached && !loadedCount && files.size === names.length && files.size === cached.files.size)
      return cached.archive;
    // Compaction has replaced a file meanwhile. It adds the new one first, so a stable listing is complete.
    if (listArchiveNames(root).join() !== names.join()) continue;
    const archive = new Archive([...files.values()], computeDigest([...files.keys()].join()));
    const weight = archive.files.reduce((sum, { records }) => sum + records.length, MIN_CACHE_WEIGHT);
    cachedArchives.set(root, { archive, files }, Math.min(weight, cachedArchives.limit));
    return archive;
  }
}
