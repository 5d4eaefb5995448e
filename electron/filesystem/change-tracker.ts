/** In milliseconds. */
export interface DebounceIntervals {
  /** A slot is captured once its files have been unchanged for this long. */
  debounce: number;
  /** The same for a slot that looks damaged or deleted, as it also does while a game pauses within a save. */
  suspect: number;
  /** A slot that keeps changing is captured after this long, and its version is marked as possibly torn. */
  maxWait: number;
}

export const DEBOUNCE_INTERVALS: DebounceIntervals = { debounce: 500, suspect: 3000, maxWait: 10_000 };

/** Stands for a change whose path is unknown, and so delays every slot. */
export const ANY_PATH = '';

/** The state of a changed path at the time of a copy. */
export interface ChangeAge {
  unchangedMs: number;
  isOverdue: boolean;
}

interface Change {
  /** The start of the wait that `maxWait` limits. */
  firstTime?: number;
  lastTime: number;
  /** Infinity once a copy has been taken for it. */
  dueTime: number;
}

/** Tracks each changed path until a snapshot has covered it. Times are those of `performance.now()`. */
export class ChangeTracker {
  lastChangeTime = -Infinity;
  readonly #changes = new Map<string, Change>();

  constructor(private readonly intervals: DebounceIntervals) {}

  get paths(): string[] {
    return [...this.#changes.keys()];
  }

  /** When the next copy is due. */
  get dueTime(): number {
    let dueTime = Infinity;
    for (const change of this.#changes.values()) dueTime = Math.min(dueTime, change.dueTime);
    return dueTime;
  }

  add(path: string, lastTime = performance.now()): void {
    const { debounce, maxWait } = this.intervals;
    const firstTime = this.#changes.get(path)?.firstTime ?? performance.now();
    this.#changes.set(path, { firstTime, lastTime, dueTime: Math.min(lastTime + debounce, firstTime + maxWait) });
    this.lastChangeTime = Math.max(this.lastChangeTime, lastTime);
  }

  /** For a copy that is taken at `time`. Each overdue path starts a new wait. */
  startCopy(time: number): Map<string, ChangeAge> {
    const { debounce, maxWait } = this.intervals;
    const isSettled = time - this.lastChangeTime >= debounce;
    const ages = new Map<string, ChangeAge>();
    for (const [path, change] of this.#changes) {
      const isOverdue = time >= (change.firstTime ?? Infinity) + maxWait;
      ages.set(path, { unchangedMs: time - change.lastTime, isOverdue });
      if (isOverdue || isSettled) change.firstTime = undefined;
      change.dueTime = change.lastTime + debounce > time ? change.lastTime + debounce : Infinity;
    }
    return ages;
  }

  /** Forgets the changes that had settled at `copyTime`, except those of `pendingPaths`. */
  acknowledge(copyTime: number, pendingPaths: ReadonlySet<string>): void {
    for (const [path, change] of this.#changes) {
      if (pendingPaths.has(path)) continue;
      if (change.lastTime + this.intervals.debounce <= copyTime) this.#changes.delete(path);
      else if (change.firstTime !== undefined) change.firstTime = Math.max(change.firstTime, copyTime);
    }
  }
}
