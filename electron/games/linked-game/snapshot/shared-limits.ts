import type { SlotState } from '../../../engines/layout.ts';

export interface SpaceRequest {
  /** The most that the history may grow. */
  byteCount: number;
  largestFileBytes: number;
  /** When the game wrote the newest of the files. */
  saveTime: number;
}

/** The limits that a game's history shares with the others: their total size, and the disk's floor of free space. */
export interface SharedLimits {
  /** Cheap. If it is true, `reserveSpace` has nothing to do. */
  hasAmpleSpace(request: Omit<SpaceRequest, 'saveTime'>): boolean;
  /** Prunes histories if the disk is nearly full. Throws `ENOSPC` if that is not enough. */
  reserveSpace(request: SpaceRequest): Promise<void>;
  /** Prunes histories until `byteCount` is free, if that is possible, regardless of the floor. */
  reclaimSpace(byteCount: number, retainedVersionIds: ReadonlySet<string>): Promise<void>;
  /** Prunes histories to the limit for all games, and ends a warning about a disk that has room again. */
  enforceLimits(): Promise<void>;
}

/** For the files of `states` that `previous` does not have. */
export function createSpaceRequest(states: readonly SlotState[], previous?: SlotState): SpaceRequest {
  const storedDigests = new Set(Array.from(previous?.objects.values() ?? [], ({ digest }) => digest));
  const request = { byteCount: 0, largestFileBytes: 0, saveTime: 0 };
  for (const { digest, size, modified = 0 } of states.flatMap(({ objects }) => [...objects.values()])) {
    if (storedDigests.has(digest)) continue;
    request.byteCount += size;
    request.saveTime = Math.max(request.saveTime, Math.min(Math.round(modified), Date.now()));
    request.largestFileBytes = Math.max(request.largestFileBytes, size);
  }
  return request;
}
