import type { Text } from './messages/text.ts';

/** The limits that all games share, in bytes. An absent one has its default. */
export interface StorageLimits {
  /** For the histories of all linked games together. */
  maxBytes?: number;
  /** What history leaves free on its disk. */
  minFreeBytes?: number;
}

export interface StorageStatus {
  configured: StorageLimits;
  effective: Required<StorageLimits>;
  /** What the linked games' histories take on disk, with their copies of the current saves. */
  usedBytes: number;
  /** Absent if the disk reports no size. */
  freeBytes?: number;
  /** The text of the open health issue about `maxBytes`. */
  warning?: Text;
}
