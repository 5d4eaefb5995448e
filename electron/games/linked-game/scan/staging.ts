// Private copies of changed files. A snapshot reads these, so it may run late and take long while the game saves again.
import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ChangeAge, DebounceIntervals } from '../../../filesystem/change-tracker.ts';
import type { ListedFile, Listing } from '../../../engines/listing.ts';
import { readChunks } from '../../../filesystem/read-chunks.ts';
import type { SourcePaths } from './source-paths.ts';
import { isFingerprintReliable, getFingerprint, statIfPresent } from '../../../filesystem/fingerprint.ts';

/** A file is not copied if that would leave less than this, and its own size, for the game's next save. */
const MIN_FREE_BYTES = 64 * 1024 * 1024;

/** A game's files at one time. Plain data, since it crosses threads. */
export interface StagedState {
  /** In the clock of `Date.now()`. */
  time: number;
  /** Absent if no path was created or deleted since the previous state. */
  listing?: Listing;
  /** The current entries of the changed files. */
  files: ListedFile[];
  /** Entries with a `copyPath`. A changed file without one is read in place. */
  copies: ListedFile[];
  ages: Map<string, ChangeAge>;
  intervals: DebounceIntervals;
}

/** `listing` at the time of `state`, with each copy in place of its file. */
export function withCopies(listing: Listing, { time, copies }: StagedState): Listing {
  const files = new Map(listing.files);
  for (const copy of copies) files.set(copy.path, copy);
  return { ...listing, time, files };
}

export function getStagingRoot(home: string): string {
  return join(home, 'staging');
}

export class StagingArea {
  /** The newest copy of each path. */
  readonly #latest = new Map<string, ListedFile>();
  /** The copies on disk, with the number of states that use each. */
  readonly #useCounts = new Map<ListedFile, number>();

  constructor(
    private readonly directory: string,
    private readonly paths: SourcePaths,
  ) {}

  get byteCount(): number {
    return [...this.#useCounts.keys()].reduce((sum, { size }) => sum + size, 0);
  }

  /** Undefined if the file cannot be copied. The snapshot then reads it in place, and reports the error. */
  async #copyFile(file: ListedFile, age: ChangeAge): Promise<ListedFile | undefined> {
    const id = randomUUID();
    const [source, copyPath] = [this.paths.placeOf(file.path), join(this.directory, id)];
    try {
      mkdirSync(this.directory, { recursive: true, mode: 0o700 });
      const { bavail, bsize } = statfsSync(this.directory);
      if (bavail * bsize < 2 * file.size + MIN_FREE_BYTES) return undefined;
      const isProven = isFingerprintReliable(file.touched, Date.now());
      let size = 0;
      writeFileSync(copyPath, '');
      for await (const chunk of readChunks(source)) {
        appendFileSync(copyPath, chunk);
        size += chunk.length;
      }
      const stats = statIfPresent(source);
      const isIntact = stats !== undefined && getFingerprint(stats) === file.stamp;
      if (!isIntact) age.unchangedMs = 0;
      // What is cached under a fingerprint must hold for the file itself, so a doubtful copy gets its own.
      return { ...file, size, copyPath, stamp: isIntact && isProven ? file.stamp : id };
    } catch {
      if (existsSync(copyPath)) rmSync(copyPath);
      return undefined;
    }
  }

  /** Copies the files that have no current copy. Sets `unchangedMs` to 0 for one that changes meanwhile. */
  async stage({ files, ages, intervals }: Omit<StagedState, 'copies'>): Promise<ListedFile[]> {
    const isAnyOverdue = [...ages.values()].some(({ isOverdue }) => isOverdue);
    const copies: ListedFile[] = [];
    for (const file of files) {
      if (file.bytes) continue;
      const age = ages.get(file.path) as ChangeAge;
      const isSettled = age.unchangedMs >= intervals.debounce;
      let copy = this.#latest.get(file.path);
      // The slot of an unsettled file is postponed, and any copy will do for grouping the others.
      if (!copy || (isSettled ? copy.stamp !== file.stamp : isAnyOverdue)) copy = await this.#copyFile(file, age);
      if (!copy) continue;
      if (!isSettled && copy.stamp === file.stamp) copy.stamp = randomUUID();
      this.#latest.set(file.path, copy);
      this.#useCounts.set(copy, (this.#useCounts.get(copy) ?? 0) + 1);
      copies.push(copy);
    }
    return copies;
  }

  /** Deletes each copy that no state uses, except the newest of `changedPaths`. */
  release(copies: readonly ListedFile[], changedPaths: readonly string[]): void {
    const retained = new Set(changedPaths);
    for (const copy of copies) this.#useCounts.set(copy, (this.#useCounts.get(copy) ?? 1) - 1);
    for (const path of this.#latest.keys()) if (!retained.has(path)) this.#latest.delete(path);
    for (const [copy, useCount] of this.#useCounts) {
      if (useCount > 0 || this.#latest.get(copy.path) === copy) continue;
      this.#useCounts.delete(copy);
      rmSync(copy.copyPath as string, { force: true, maxRetries: 3 });
    }
  }
}
