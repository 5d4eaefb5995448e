// The input and output of every container that is one file. Its format supplies two pure functions.
import { readFileSync, renameSync } from 'node:fs';
import { chmod } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { MAX_BYTES, tooLarge } from '../../shared/limits.ts';
import {
  discardPath,
  ensureDirectories,
  retryTransient,
  statPath,
  syncDirectory,
  writeSynced,
} from '../filesystem/disk.ts';
import { resolveRealPath } from '../filesystem/real-path.ts';
import { sha256 } from '../filesystem/slot-file.ts';
import { fileChanged, readBackDiffers } from '../filesystem/write-errors.ts';
import { areEntriesEqual, type ContainerAdapter, type ContainerEntry } from './container.ts';

export interface ContainerFormat {
  /** Throws if the container is corrupt. */
  listEntries(bytes: Buffer, selector: string): ContainerEntry[];
  /** The container with the selected part made exactly `entries`. `bytes` is undefined if it does not exist yet. */
  replaceEntries(bytes: Buffer | undefined, selector: string, entries: ContainerEntry[]): Uint8Array;
}

function readContainer(path: string): Buffer | undefined {
  const stats = statPath(path);
  if (stats && stats.size > MAX_BYTES) throw tooLarge();
  return stats && readFileSync(path);
}

/** A container that is a symbolic link stays one. */
const resolveTarget = (root: string) => (statPath(root) ? resolveRealPath(root) : root);

/** Each selector has its own name, since two games may write to one container at once. */
function getTemporaryPath(target: string, selector: string): string {
  return join(dirname(target), `.slotkeeper-part-${sha256(`${target}\0${selector}`).slice(0, 12)}.tmp`);
}

export function defineFileContainer({ listEntries, replaceEntries }: ContainerFormat): ContainerAdapter {
  return {
    isFile: () => true,
    async readEntries(root, selector) {
      const bytes = readContainer(root);
      // A copy, so that an entry does not retain the whole container.
      return bytes && listEntries(bytes, selector).map((entry) => ({ ...entry, bytes: new Uint8Array(entry.bytes) }));
    },
    async writeEntries(root, selector, entries) {
      const target = resolveTarget(root);
      const temporaryPath = getTemporaryPath(target, selector);
      const original = readContainer(target);
      const replaced = replaceEntries(original && Buffer.from(original), selector, [...entries]);
      try {
        await ensureDirectories(dirname(target));
        await writeSynced(temporaryPath, [replaced]);
        const mode = statPath(target)?.mode;
        // A file system without permissions, such as FAT, may refuse.
        if (mode !== undefined) await chmod(temporaryPath, mode).catch(() => undefined);
        const written = readFileSync(temporaryPath);
        if (!written.equals(replaced) || !areEntriesEqual(listEntries(written, selector), entries))
          throw readBackDiffers();
        await retryTransient(() => {
          const current = readContainer(target);
          const isUnchanged = current && original ? current.equals(original) : current === original;
          if (!isUnchanged) throw fileChanged(root);
          renameSync(temporaryPath, target);
        });
      } finally {
        await discardPath(temporaryPath);
      }
      await syncDirectory(dirname(target));
    },
    removeTemporaryFiles: (root, selector) => discardPath(getTemporaryPath(resolveTarget(root), selector)),
  };
}
