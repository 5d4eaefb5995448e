// The floor of free space, below which history gives way.
import type { DiskSpace } from '../backend.ts';

const MAX_DEFAULT_MIN_FREE_BYTES = 500e6;

export function getDefaultMinFreeBytes({ totalBytes }: DiskSpace): number {
  return Math.min(MAX_DEFAULT_MIN_FREE_BYTES, Math.floor(totalBytes / 10));
}

/**
 * How much of `historyBytes` to prune so that `minFreeBytes` are free. Half of the floor's size is exempt: a history
 * that small is not what fills the disk, and must survive another program doing so.
 */
export function getBytesToReclaim(usage: { freeBytes: number; minFreeBytes: number; historyBytes: number }): number {
  const { freeBytes, minFreeBytes, historyBytes } = usage;
  return Math.max(0, Math.min(minFreeBytes - freeBytes, historyBytes - minFreeBytes / 2));
}
