import { statfsSync } from 'node:fs';
import { join } from 'node:path';
import type { DiskSpace } from '../../shared/saves/backend.ts';
import { listDirectory, statPath } from './disk.ts';

/** The total size of the files below `path`. */
export function measureDirectory(path: string): number {
  let byteCount = 0;
  for (const name of listDirectory(path)) {
    const stats = statPath(join(path, name));
    byteCount += stats?.isDirectory() ? measureDirectory(join(path, name)) : (stats?.size ?? 0);
  }
  return byteCount;
}

/** Of the file system that contains `path`. Undefined if it reports no size, as some FUSE and network mounts do. */
export function getDiskSpace(path: string): DiskSpace | undefined {
  const { bavail, blocks, bsize } = statfsSync(path);
  return blocks > 0 ? { freeBytes: bavail * bsize, totalBytes: blocks * bsize } : undefined;
}
