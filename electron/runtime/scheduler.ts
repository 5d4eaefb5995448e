export type Task = () => unknown;

/** Longer delays end on a multiple of this, so that idle games share one wake-up. */
const COALESCING_MS = 2000;

/** The one timer of a runtime. A task never runs concurrently with itself. */
export class Scheduler {
  readonly #dueTimes = new Map<Task, number>();
  readonly #running = new Map<Task, Promise<void>>();
  #timer?: NodeJS.Timeout;
  #timerTime = Infinity;

  constructor(private readonly onError: (error: unknown) => void) {}

  /** If `task` is already scheduled, the earlier time applies. */
  schedule(task: Task, delayMs = 0): void {
    const time = performance.now() + delayMs;
    const rounded = delayMs > 2 * COALESCING_MS ? time - (time % COALESCING_MS) : time;
    const dueTime = Math.min(rounded, this.#dueTimes.get(task) ?? Infinity);
    this.#dueTimes.set(task, dueTime);
    if (!this.#running.has(task)) this.#setTimer(dueTime);
  }

  /** Resolves when a run that starts after this call has ended. */
  async runNow(task: Task): Promise<void> {
    await this.#running.get(task);
    await (this.#running.get(task) ?? this.#start(task));
  }

  /** Resolves when `task` is neither running nor scheduled. */
  async cancel(task: Task): Promise<void> {
    this.#dueTimes.delete(task);
    await this.#running.get(task);
    this.#dueTimes.delete(task);
    if (this.#dueTimes.size > 0) return;
    clearTimeout(this.#timer);
    this.#timerTime = Infinity;
  }

  #setTimer(time: number): void {
    if (time >= this.#timerTime) return;
    clearTimeout(this.#timer);
    this.#timerTime = time;
    this.#timer = setTimeout(() => this.#startDueTasks(), Math.max(0, Math.ceil(time - performance.now())));
  }

  #startDueTasks(): void {
    const now = performance.now();
    let nextTime = (this.#timerTime = Infinity);
    for (const [task, dueTime] of this.#dueTimes) {
      if (this.#running.has(task)) continue;
      if (dueTime <= now) void this.#start(task);
      else nextTime = Math.min(nextTime, dueTime);
    }
    this.#setTimer(nextTime);
  }

  #start(task: Task): Promise<void> {
    this.#dueTimes.delete(task);
    const run = Promise.resolve()
      .then(task)
      .catch(this.onError)
      .then(() => {
        this.#running.delete(task);
        this.#setTimer(this.#dueTimes.get(task) ?? Infinity);
      });
    this.#running.set(task, run);
    return run;
  }
}
