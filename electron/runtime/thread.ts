import { Worker } from 'node:worker_threads';
import type { CheckpointAction, GuardEvent, GuardState } from '../../shared/guard.ts';
import { msg } from '../../shared/messages/text.ts';
import type { CatalogEntry } from '../games/catalog/catalog.ts';
import type { Settings } from './background-jobs.ts';
import type { Intervals } from './game-controller.ts';

/** `gameIds` limits the runtime of a share to its games. */
export type RefreshSettings = Settings & { gameIds?: string[] };

/** What the runtime of a network share inherits from its parent. */
export interface ShareOptions {
  intervals?: Partial<Intervals>;
  /** Guards only this game, which need not be listed, and runs no background job. */
  onlyGame?: CatalogEntry;
}

/** What the runtime of a network share reports to its parent, which runs the background jobs. */
export interface ShareListener {
  onActivity(game: string, isActive: boolean): void;
  onUnknownTitle(): void;
}

export type RuntimeRequest =
  | { type: 'refresh'; settings: RefreshSettings; requestId: number }
  | { type: 'search' }
  | { type: 'act'; action: CheckpointAction }
  /** Element 0 of `isClosed` becomes 1, for a caller that cannot wait for a message. */
  | { type: 'close'; isClosed: Int32Array; graceMs?: number };
export type RuntimeMessage =
  | GuardEvent
  | { type: 'refreshed'; requestId: number }
  | { type: 'activity'; game: string; isActive: boolean }
  | { type: 'unknown-title' }
  | { type: 'closed'; canExit: boolean };

const RESTART_MS = { min: 250, max: 60_000 };

/** A `Runtime` on a thread of its own, seen from the app's main thread or from a parent runtime. After a crash it restarts and catches up. */
export class RuntimeThread {
  state: GuardState = { mode: 'guarding', games: 0, troubles: {} };
  readonly #isClosed = new Int32Array(new SharedArrayBuffer(4));
  #worker?: Worker;
  #ended?: Promise<boolean>;
  #restartTimer?: NodeJS.Timeout;
  #restartMs = RESTART_MS.min;
  #isPaused = false;
  #isClosing = false;
  #hasSearched = false;
  #gameIds?: string[];
  #lastRequestId = 0;
  #pendingRefresh?: { promise: Promise<void>; resolve?: () => void };

  constructor(
    private readonly entry: URL,
    private readonly home: string,
    private readonly passwords: ReadonlyMap<string, string>,
    private readonly emit: (event: GuardEvent) => void,
    private readonly share?: { options: ShareOptions; listener: ShareListener },
  ) {
    this.#gameIds = share && [];
    this.#start();
  }

  #start(): void {
    const startTime = performance.now();
    // A small nursery, since the thread idles for days and would keep a large one.
    const workerData = { home: this.home, shareOptions: this.share?.options };
    const worker = new Worker(this.entry, { workerData, resourceLimits: { maxYoungGenerationSizeMb: 4 } });
    this.#worker = worker;
    this.#ended = new Promise((resolve) => {
      worker.on('message', (message: RuntimeMessage) =>
        message.type === 'closed' ? resolve(message.canExit) : this.#receive(message),
      );
      worker.on('exit', () => resolve(true));
    });
    worker.on('error', (error) => console.error(error));
    worker.on('exit', () => {
      this.#worker = undefined;
      if (this.#isClosing) return;
      // A crash that repeats at once must not keep a core busy.
      const ranLong = performance.now() - startTime > RESTART_MS.max;
      this.#restartMs = ranLong ? RESTART_MS.min : Math.min(2 * this.#restartMs, RESTART_MS.max);
      this.#restartTimer = setTimeout(() => this.#start(), this.#restartMs);
      this.#receive({ type: 'state', state: { ...this.state, mode: 'restarting' } });
    });
    this.refresh();
    if (this.#hasSearched) this.searchForGames();
  }

  #receive(message: Exclude<RuntimeMessage, { type: 'closed' }>): void {
    if (message.type === 'activity') return this.share?.listener.onActivity(message.game, message.isActive);
    if (message.type === 'unknown-title') return this.share?.listener.onUnknownTitle();
    if (message.type === 'state') this.state = message.state;
    if (message.type !== 'refreshed') return this.emit(message);
    if (message.requestId !== this.#lastRequestId) return;
    this.#pendingRefresh?.resolve?.();
    this.#pendingRefresh = undefined;
  }

  #send(request: RuntimeRequest): void {
    this.#worker?.postMessage(request);
  }

  /** Makes the runtime reread the catalog and the passwords. */
  refresh(paused = this.#isPaused, gameIds = this.#gameIds): void {
    this.#isPaused = paused;
    this.#gameIds = gameIds;
    const settings = { paused, passwords: this.passwords, gameIds };
    this.#send({ type: 'refresh', settings, requestId: ++this.#lastRequestId });
  }

  /** Call it after `refresh`. Resolves when the runtime has caught up. */
  waitForRefresh(): Promise<void> {
    let resolve: (() => void) | undefined;
    this.#pendingRefresh ??= { promise: new Promise((settle) => (resolve = settle)), resolve };
    return this.#pendingRefresh.promise;
  }

  searchForGames(): void {
    this.#hasSearched = true;
    this.#send({ type: 'search' });
  }

  runCheckpointAction(action: CheckpointAction): void {
    if (this.#worker) this.#send({ type: 'act', action });
    else this.emit({ type: 'done', action, failed: true, text: msg('The guard is starting again. Try once more.') });
  }

  /** As `Runtime.close`. With `blockMs`, it also blocks this thread for up to that long, until the runtime has closed. */
  async close(blockMs = 0, graceMs?: number): Promise<boolean> {
    if (!this.#isClosing) this.#send({ type: 'close', isClosed: this.#isClosed, graceMs });
    this.#isClosing = true;
    clearTimeout(this.#restartTimer);
    if (this.#worker && blockMs > 0) Atomics.wait(this.#isClosed, 0, 0, blockMs);
    return (await this.#ended) ?? true;
  }
}
