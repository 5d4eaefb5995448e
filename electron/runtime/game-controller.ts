import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import { parseTitleKey } from '../../shared/emulators.ts';
import { hasCode, SlotkeeperError, toProblem, type Problem } from '../../shared/errors.ts';
import type { GuardEvent } from '../../shared/guard.ts';
import type { Catalog, CatalogEntry } from '../games/catalog/catalog.ts';
import { getHealthDirectory, readOverview, getListingFingerprint } from '../games/health/overview.ts';
import { reportIssues } from '../games/health/record.ts';
import type { Reported } from '../games/linked-game/index.ts';
import { ANY_PATH, ChangeTracker, type DebounceIntervals } from '../filesystem/change-tracker.ts';
import { SourcePaths } from '../games/linked-game/scan/source-paths.ts';
import { getStagingKey, StagedRecord } from '../games/linked-game/scan/staged-records.ts';
import { StagingArea, type StagedState } from '../games/linked-game/scan/staging.ts';
import { isNetworkDirectory, SourceWatcher } from '../games/linked-game/scan/watch.ts';
import type { Scheduler } from './scheduler.ts';
import type { TaskRunner } from './task-thread.ts';

/** In milliseconds. */
export interface Intervals extends DebounceIntervals {
  /** Between listings of a game that is being played, since a network disk sends no events. */
  poll: number;
  /** Between retries, checks for a missing source, and listings of idle games. */
  refresh: number;
  /** From a game's last change until it is closed on the snapshot thread. */
  idle: number;
}

/** A game counts as being played for this long after a change. */
const PLAY_SESSION_MS = 30 * 60_000;
/** While this much awaits its snapshot, no further copy is taken. */
const MAX_BACKLOG = { stateCount: 100, byteCount: 1024 ** 3 };

export interface ControllerContext {
  catalog: Catalog;
  scheduler: Scheduler;
  snapshots: TaskRunner;
  intervals: Intervals;
  stagingDirectory: string;
  /** Limits how many idle games are open at once. */
  limitIdleGames: LimitFunction;
  getIdlePollMs(isOnNetwork: boolean): number;
  emit(event: GuardEvent): void;
  onStatusChange(controller: GameController): void;
  /** An emulator wrote a file that may be the first save of a title. */
  onUnknownTitle?: () => void;
}

/** The one owner of a linked game: it watches the sources, copies what changed, and queues a snapshot of each copy. */
export class GameController {
  /** Why its saves are not becoming versions. */
  error?: Problem;
  isOnNetwork = false;
  /** Aborts when closing starts, and `#abort` when its grace period ends. */
  readonly #stop = new AbortController();
  readonly #abort = new AbortController();
  readonly #watcher: SourceWatcher;
  readonly #changes: ChangeTracker;
  readonly #staging: StagingArea;
  readonly #stagingKey: string;
  readonly #abandonedRecords: (Promise<void> | undefined)[] = [];
  readonly #queue = pLimit(1);
  /** Held here, since another process may make a version that this one has yet to report. */
  #reported?: Reported;
  /** Set while the game is open on the snapshot thread between snapshots. */
  #releaseThread?: () => void;
  #isStarted = false;
  #sendsListing = true;
  #lastListing = { time: 0, durationMs: 0 };
  /** The earliest time of the next scan and of the next overview, and the time of the next retry. */
  readonly #times = { scan: 0, overview: 0, retry: Infinity };

  /** `isReconfigured`: the entry or the password is new, so unchanged files may group differently. */
  constructor(
    readonly entry: CatalogEntry,
    readonly password: string | undefined,
    private readonly context: ControllerContext,
    private readonly isReconfigured = false,
  ) {
    const paths = new SourcePaths(entry.sources ?? []);
    const walk = { corrections: entry.corrections, ownFolder: context.catalog.getHistoryDirectory(entry.id) };
    const onUnclaimedEvent = parseTitleKey(entry.key) && context.onUnknownTitle;
    this.#watcher = new SourceWatcher(paths, walk, () => this.#schedulePoll(0), onUnclaimedEvent);
    this.#changes = new ChangeTracker(context.intervals);
    this.#staging = new StagingArea(context.stagingDirectory, paths);
    this.#stagingKey = getStagingKey(entry.id, entry.sources ?? [], entry.corrections);
  }

  get isActive(): boolean {
    return this.#releaseThread !== undefined;
  }

  get #game() {
    return { entry: this.entry, password: this.password, reported: this.#reported };
  }

  /** Resolves when the files' current state has been offered to a snapshot. The first call starts the controller. */
  async flush(): Promise<void> {
    const { scheduler, intervals } = this.context;
    this.#watcher.needsListing = true;
    await scheduler.runNow(this.#poll);
    if (this.#changes.dueTime < Infinity) await sleep(intervals.debounce + 1).then(() => scheduler.runNow(this.#poll));
    await this.#queue(() => {});
  }

  #schedulePoll(time: number): void {
    if (this.#stop.signal.aborted) return;
    this.context.scheduler.schedule(this.#poll, Math.max(time, this.#times.scan) - performance.now());
  }

  /** Queues what changed while no runtime was watching. */
  #findMissedChanges(): void {
    const { listing } = this.#watcher;
    const stored = readOverview(this.context.catalog, this.entry.id);
    this.#reported = stored?.reported;
    this.#isStarted = true;
    if (!this.isReconfigured && getListingFingerprint(listing) === stored?.fingerprint) return;
    const addChange = (path: string, touched: number) => {
      const ageMs = Math.abs(listing.time - touched);
      if (ageMs < this.context.intervals.suspect) this.#changes.add(path, performance.now() - ageMs);
      else if (path !== ANY_PATH && touched > (stored?.overview.lastSaved ?? Infinity))
        this.#changes.add(path, -Infinity);
    };
    for (const { path, touched } of listing.files.values()) addChange(path, touched);
    addChange(
      ANY_PATH,
      [...listing.folders.values()].reduce((a, b) => Math.max(a, b), 0),
    );
    if (this.#changes.paths.length === 0) this.#times.retry = 0;
  }

  get #nextListingTime(): number {
    const { intervals, getIdlePollMs } = this.context;
    const isPlayed = performance.now() - this.#changes.lastChangeTime < PLAY_SESSION_MS;
    const pollMs = isPlayed ? intervals.poll : getIdlePollMs(this.isOnNetwork);
    // Listing gets 1% of the time, or 10% where it mostly waits for a network.
    return this.#lastListing.time + Math.max(pollMs, (this.isOnNetwork ? 10 : 100) * this.#lastListing.durationMs);
  }

  async #scan(): Promise<void> {
    const time = performance.now();
    this.#watcher.needsListing ||= time >= this.#nextListingTime;
    const hasListed = await this.#watcher.scan(this.#changes.paths, (path, isStructural) => {
      if (this.#isStarted) this.#changes.add(path);
      this.#sendsListing ||= isStructural;
    });
    const durationMs = performance.now() - time;
    if (hasListed) {
      this.#lastListing = { time, durationMs };
      // A share may be mounted after the start.
      this.isOnNetwork = this.entry.sources?.some(({ root }) => isNetworkDirectory(root)) ?? false;
    }
    if (!this.#isStarted) this.#findMissedChanges();
    // A game may send thousands of events a second.
    this.#times.scan = performance.now() + Math.max(this.context.intervals.debounce / 10, 2 * durationMs);
  }

  readonly #poll = async (): Promise<void> => {
    const { intervals, snapshots } = this.context;
    if (this.#stop.signal.aborted) return;
    try {
      await this.#scan();
      const now = performance.now();
      const isIdle = now - this.#changes.lastChangeTime >= intervals.idle;
      if (!isIdle && !this.isActive) {
        this.#releaseThread = snapshots.retain();
        // The thread starts and opens the game within the debounce interval. The snapshot reports any error.
        void this.#queue(() => snapshots.call('openSession', this.#game).catch(() => {}));
        this.context.onStatusChange(this);
      }
      const isDue = now >= Math.min(this.#changes.dueTime, this.#times.retry) || (isIdle && this.isActive);
      const isBacklogFull =
        this.#queue.pendingCount >= MAX_BACKLOG.stateCount ||
        (this.#queue.activeCount > 0 && this.#staging.byteCount >= MAX_BACKLOG.byteCount);
      if (isDue && isBacklogFull) this.#times.scan = now + intervals.poll;
      else if (isDue) await this.#capture(now, isIdle);
    } catch (error) {
      this.#setError(error);
      this.#watcher.needsListing = true;
      this.#times.scan = this.#times.retry = performance.now() + intervals.refresh;
    }
    const { needsListing, listing } = this.#watcher;
    const dueTime = Math.min(this.#changes.dueTime, this.#times.retry);
    this.#times.scan = Math.min(this.#times.scan, dueTime > performance.now() ? dueTime : Infinity);
    this.#schedulePoll(needsListing ? 0 : Math.min(dueTime, this.#nextListingTime));
    if (this.isActive) this.#schedulePoll(this.#changes.lastChangeTime + intervals.idle);
    if ([...listing.missing.values()].includes('absent')) this.#schedulePoll(performance.now() + intervals.refresh);
  };

  /** `isFinal`: the game is closed after this snapshot. */
  async #capture(copyTime: number, isFinal: boolean): Promise<void> {
    const { listing } = this.#watcher;
    const { intervals, limitIdleGames, stagingDirectory } = this.context;
    const ages = this.#changes.startCopy(copyTime);
    const files = [...ages.keys()].flatMap((path) => listing.files.get(path) ?? []);
    const frozenListing = { ...listing, files: new Map(listing.files) };
    const sentListing = this.#sendsListing || isFinal ? frozenListing : undefined;
    const changes = { time: listing.time, listing: sentListing, files, ages, intervals };
    [this.#sendsListing, this.#times.retry] = [isFinal, Infinity];
    const state = { ...changes, copies: await this.#staging.stage(changes) };
    const record =
      state.copies.length > 0
        ? new StagedRecord(stagingDirectory, this.#stagingKey, { ...state, listing: frozenListing })
        : undefined;
    const releaseThread = isFinal ? this.#releaseThread : undefined;
    if (isFinal) this.#releaseThread = undefined;
    void this.#queue(async () => {
      const commit = () => this.#commit(state, copyTime, isFinal);
      await (isFinal ? limitIdleGames(commit) : commit());
      releaseThread?.();
      if (releaseThread) this.context.onStatusChange(this);
      // After an abort, the copies stay for the next holder of the game's lock.
      if (this.#abort.signal.aborted) return void this.#abandonedRecords.push(record?.settled);
      record?.remove();
      this.#staging.release(state.copies, this.#changes.paths);
    }).catch((error: unknown) => this.#setError(error));
  }

  async #commit(state: StagedState, copyTime: number, isFinal: boolean): Promise<void> {
    const { snapshots, scheduler, emit, intervals } = this.context;
    const { id: game, name } = this.entry;
    let retryMs = Math.max(intervals.debounce / 2, (copyTime - this.#changes.lastChangeTime) / 8);
    try {
      const result = await snapshots.call('commitState', { ...this.#game, state, isFinal }, this.#abort.signal);
      const { findings, pendingPaths, error } = result;
      this.#reported = result.reported ?? this.#reported;
      if (findings.length > 0) emit({ type: 'findings', game, name, findings });
      if (findings.length > 0 || pendingPaths.size === 0) {
        emit({ type: 'changed', game });
        if (isFinal) emit({ type: 'overview', game });
        else if (!this.#stop.signal.aborted)
          scheduler.schedule(this.#updateOverview, this.#times.overview - performance.now());
      }
      if (error) throw new SlotkeeperError(error.code, error.text);
      this.#changes.acknowledge(copyTime, pendingPaths);
      this.#setError(undefined);
      if (pendingPaths.size === 0) return;
      this.#sendsListing ||= state.listing !== undefined;
    } catch (error) {
      this.#setError(error);
      // Another process has held the game's lock for long. The copies wait for it, in order.
      if (hasCode(error, 'busy') && !this.#abort.signal.aborted) return this.#commit(state, copyTime, isFinal);
      this.#sendsListing = true;
      if (!hasCode(error, 'file-changed')) retryMs = Math.max(retryMs, intervals.refresh);
    }
    this.#times.retry = performance.now() + Math.min(retryMs, intervals.refresh);
    this.#schedulePoll(this.#times.retry);
  }

  readonly #updateOverview = async (): Promise<void> => {
    const start = performance.now();
    // The next compaction adds what this fails to, and reports the error.
    await this.context.snapshots.call('addParity', this.#game, this.#stop.signal).catch(() => {});
    // The final snapshot updates it again, and reports a lasting error.
    await this.context.snapshots.call('updateOverview', this.#game).catch(() => {});
    // A long history is slow to count, and a game may save every second.
    this.#times.overview = start + Math.min(20 * (performance.now() - start), this.context.intervals.idle);
    this.context.emit({ type: 'overview', game: this.entry.id });
  };

  #setError(error: unknown): void {
    if (this.#abort.signal.aborted || hasCode(error, 'file-changed')) return;
    const problem = error === undefined ? undefined : toProblem(error);
    if (problem?.code === this.error?.code) return;
    this.error = problem;
    if (problem) this.context.emit({ type: 'trouble', game: this.entry.id, name: this.entry.name, problem });
    this.context.onStatusChange(this);
    if (!this.#stop.signal.aborted) this.context.scheduler.schedule(this.#storeError);
  }

  /** For `slotkeeper status`. A full disk has an issue of its own. */
  readonly #storeError = async (): Promise<void> => {
    const { error, entry, context } = this;
    const issues = error && error.code !== 'ENOSPC' ? [{ kind: 'capture' as const, text: error.text }] : [];
    // The cause of the error may prevent this write too, and the event has reported it.
    await reportIssues(getHealthDirectory(context.catalog, entry.id), ['capture'], issues).catch(() => {});
    context.emit({ type: 'overview', game: entry.id });
  };

  /** The copies that are already taken get `graceMs` to become versions. The rest stay on disk with their records. */
  async close(graceMs: number): Promise<void> {
    const { scheduler, snapshots } = this.context;
    this.#stop.abort();
    const timer = setTimeout(() => this.#abort.abort(), graceMs);
    await Promise.all([this.#poll, this.#updateOverview, this.#storeError].map((task) => scheduler.cancel(task)));
    this.#watcher.close();
    await this.#queue(() => clearTimeout(timer));
    await Promise.all(this.#abandonedRecords);
    if (this.isActive) await snapshots.call('closeSession', this.#game).catch(() => {});
    this.#releaseThread?.();
    this.#staging.release([], []);
  }
}
