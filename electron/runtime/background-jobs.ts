// When the backup, the idle jobs and discovery run. Each has a thread of its own, so none can delay a capture or a snapshot.
import { setTimeout as sleep } from 'node:timers/promises';
import { toProblem } from '../../shared/errors.ts';
import type { GuardEvent } from '../../shared/guard.ts';
import { readSettings } from '../backup/settings.ts';
import { isRefreshDue } from '../discovery/download.ts';
import { readSettings as readDiscoverySettings } from '../discovery/settings.ts';
import type { Catalog } from '../games/catalog/catalog.ts';
import { isGuarded } from '../games/catalog/entry.ts';
import type { Intervals } from './game-controller.ts';
import type { Scheduler, Task } from './scheduler.ts';
import type { TaskRunner, ThreadOptions } from './task-thread.ts';

/** Stores and other computers send no events, so the backup directory is polled. Saves in quick succession share a sync. */
const BACKUP_MS = { poll: 30_000, debounce: 2000, maxPoll: 5 * 60_000 };
/** Listing a remote costs a request for each game, and providers limit those. Polls take at most this share of the time. */
const MAX_POLL_DUTY_CYCLE = 0.1;
const DISCOVERY_MS = 10 * 60_000;
const IDLE_JOBS_MS = { first: 10 * 60_000, interval: 24 * 3_600_000 };
/** How long idle jobs wait for a time when no game saves: those of a game that has saved, and the daily ones. */
const MAX_JOB_DELAY_MS = { saved: 10 * 60_000, daily: 6 * 3_600_000 };
/** After this long, a job that has not reacted to its signal is terminated. All of them survive a kill. */
const ABORT_TIMEOUT_MS = 10_000;

export interface Settings {
  paused: boolean;
  /** By game id. */
  passwords: ReadonlyMap<string, string>;
}

interface Context {
  catalog: Catalog;
  scheduler: Scheduler;
  settings: Settings;
  emit(event: GuardEvent): void;
  createRunner(options: ThreadOptions): TaskRunner;
}

async function stopThread({ scheduler }: Context, thread: TaskRunner, ...tasks: Task[]): Promise<boolean> {
  const cancelled = Promise.all(tasks.map((task) => scheduler.cancel(task)));
  await Promise.race([cancelled, sleep(ABORT_TIMEOUT_MS, undefined, { ref: false })]);
  return thread.close().finally(() => cancelled);
}

export class BackupSchedule {
  readonly #abort = new AbortController();
  readonly #thread: TaskRunner;
  #reportedVersions = new Set<string>();
  #reportedErrorCode?: string;
  #lastSync = { time: 0, pollMs: 0 };

  constructor(private readonly context: Context) {
    this.#thread = context.createRunner({ keepAliveMs: 2 * BACKUP_MS.poll });
    this.scheduleSoon();
  }

  scheduleSoon(): void {
    if (!this.#abort.signal.aborted) this.context.scheduler.schedule(this.#sync, BACKUP_MS.debounce);
  }

  /** It reads the wall clock, which unlike timers advances during a suspend: a handheld that wakes syncs at its next poll. */
  readonly #poll = (): void => {
    const { time, pollMs } = this.#lastSync;
    if (Math.abs(Date.now() - time) >= pollMs) this.context.scheduler.schedule(this.#sync);
    else this.context.scheduler.schedule(this.#poll, BACKUP_MS.poll);
  };

  /** Reports each incoming change and each error once. */
  readonly #sync = async (): Promise<void> => {
    const { catalog, scheduler, settings, emit } = this.context;
    const { signal } = this.#abort;
    const startTime = performance.now();
    const sync = async () =>
      !settings.paused && readSettings(catalog.home)?.folder
        ? this.#thread.call('syncBackup', { passwords: settings.passwords }, signal)
        : undefined;
    const result = await sync().catch((error: unknown) => ({ games: [], problem: toProblem(error) }));
    if (signal.aborted) return;
    const isUnreachable = result?.problem?.code === 'backup-missing';
    const pollMs = isUnreachable ? 0 : (performance.now() - startTime) / MAX_POLL_DUTY_CYCLE;
    this.#lastSync = { time: Date.now(), pollMs: Math.min(pollMs, BACKUP_MS.maxPoll) };
    scheduler.schedule(this.#poll, BACKUP_MS.poll);
    if (!result) return;
    const { games, problem } = result;
    const all = games.flatMap(({ game, name, changes }) => changes.map((change) => ({ game, name, change })));
    const changes = all.filter(({ change }) => !this.#reportedVersions.has(change.theirs.versionId));
    emit({ type: 'backup', changes, problem: problem?.code === this.#reportedErrorCode ? undefined : problem });
    this.#reportedVersions = new Set(all.map(({ change }) => change.theirs.versionId));
    this.#reportedErrorCode = problem?.code;
  };

  async close(): Promise<boolean> {
    this.#abort.abort();
    await this.context.scheduler.cancel(this.#poll);
    return stopThread(this.context, this.#thread, this.#sync);
  }
}

/**
 * Runs `IDLE_JOBS` for one game at a time: after a game has saved, and daily for all. They yield to any game that is
 * saving, but only until their deadline.
 */
export class IdleJobSchedule {
  readonly #thread: TaskRunner;
  readonly #activeGames = new Set<string>();
  /** By the id of each game that is due, in the clock of `performance.now()`. */
  readonly #deadlines = new Map<string, number>();
  #running?: { abort: AbortController; isOverdue: boolean };
  #isClosed = false;

  constructor(private readonly context: Context) {
    this.#thread = context.createRunner({ keepAliveMs: 1000, isLowPriority: true });
    context.scheduler.schedule(this.#queueAllGames, IDLE_JOBS_MS.first);
  }

  #queueGame(game: string, maxDelayMs: number): void {
    this.#deadlines.set(game, Math.min(this.#deadlines.get(game) ?? Infinity, performance.now() + maxDelayMs));
  }

  setActive(game: string, isActive: boolean): void {
    if (isActive) {
      this.#activeGames.add(game);
      this.#queueGame(game, MAX_JOB_DELAY_MS.saved);
      if (!this.#running?.isOverdue) this.#running?.abort.abort();
    } else if (!this.#activeGames.delete(game)) return;
    if (!this.#isClosed) this.context.scheduler.schedule(this.#runJobs);
  }

  readonly #queueAllGames = async (): Promise<void> => {
    const { catalog, scheduler } = this.context;
    scheduler.schedule(this.#queueAllGames, IDLE_JOBS_MS.interval);
    for (const { id } of await catalog.list()) this.#queueGame(id, MAX_JOB_DELAY_MS.daily);
    if (!this.#isClosed) scheduler.schedule(this.#runJobs);
  };

  readonly #runJobs = async (): Promise<void> => {
    const { catalog, scheduler, settings, emit } = this.context;
    for (const [game, deadline] of [...this.#deadlines].sort((a, b) => a[1] - b[1])) {
      const isOverdue = performance.now() >= deadline;
      const isDeferred = () => this.#activeGames.size > 0 && !isOverdue;
      const entry = isDeferred() ? undefined : await catalog.get(game).catch(() => undefined);
      if (settings.paused || this.#isClosed) return;
      if (isDeferred()) {
        scheduler.schedule(this.#runJobs, deadline - performance.now());
        continue;
      }
      const abort = new AbortController();
      const { signal } = abort;
      this.#running = { abort, isOverdue };
      this.#deadlines.delete(game);
      if (this.#activeGames.has(game)) this.setActive(game, true);
      if (entry && isGuarded(entry)) {
        await this.#thread
          .call('runIdleJobs', { entry, password: settings.passwords.get(game) }, signal)
          .catch(
            (error: unknown) =>
              signal.aborted || emit({ type: 'job-failed', game, name: entry.name, problem: toProblem(error) }),
          );
      }
      this.#running = undefined;
      if (signal.aborted) this.#queueGame(game, deadline - performance.now());
    }
  };

  async close(): Promise<boolean> {
    this.#isClosed = true;
    this.#running?.abort.abort();
    await this.context.scheduler.cancel(this.#queueAllGames);
    return stopThread(this.context, this.#thread, this.#runJobs);
  }
}

/** Searches for games that were installed since the user's last search. It starts with the first `scheduleNow`. */
export class DiscoverySchedule {
  readonly #abort = new AbortController();
  readonly #thread: TaskRunner;
  #lastDownloadTime = -Infinity;
  #nextTitleSearchTime = 0;

  /** Without `downloadsManifest`, the client downloads it on the event `manifest-due`, and then calls `scheduleNow`. */
  constructor(
    private readonly context: Context,
    private readonly downloadsManifest: boolean,
    private readonly intervals: Intervals,
  ) {
    this.#thread = context.createRunner({ keepAliveMs: 0 });
  }

  scheduleNow(): void {
    if (!this.#abort.signal.aborted) this.context.scheduler.schedule(this.#search);
  }

  /** Waits until the emulator has finished its write, and searches at most once in each idle interval. */
  scheduleTitleSearch(): void {
    const delayMs = Math.max(this.intervals.suspect, this.#nextTitleSearchTime - performance.now());
    if (!this.#abort.signal.aborted) this.context.scheduler.schedule(this.#searchTitles, delayMs);
  }

  readonly #searchTitles = async (): Promise<void> => {
    const { settings, emit } = this.context;
    const { signal } = this.#abort;
    if (settings.paused || signal.aborted) return;
    this.#nextTitleSearchTime = performance.now() + this.intervals.idle;
    await this.#thread.call('protectNewTitles', undefined, signal).then(
      (names) => emit({ type: 'new-games', offered: [], protected: names }),
      (error: unknown) => signal.aborted || emit({ type: 'job-failed', problem: toProblem(error) }),
    );
  };

  readonly #search = async (): Promise<void> => {
    const { catalog, scheduler, emit } = this.context;
    const { signal } = this.#abort;
    const reportError = (error: unknown) => signal.aborted || emit({ type: 'job-failed', problem: toProblem(error) });
    scheduler.schedule(this.#search, DISCOVERY_MS);
    if (isRefreshDue(catalog.home, this.#lastDownloadTime)) {
      this.#lastDownloadTime = performance.now();
      if (!this.downloadsManifest) return emit({ type: 'manifest-due' });
      // The stored manifest serves while the computer is offline.
      await this.#thread.call('downloadManifest', undefined, signal).catch(reportError);
    }
    const { seen, emulatorDirectories } = readDiscoverySettings(catalog.home);
    if (!seen) return emulatorDirectories.length > 0 ? scheduler.runNow(this.#searchTitles) : undefined;
    await this.#thread
      .call('findNewGames', undefined, signal)
      .then((games) => emit({ type: 'new-games', ...games }), reportError);
  };

  close(): Promise<boolean> {
    this.#abort.abort();
    return stopThread(this.context, this.#thread, this.#search, this.#searchTitles);
  }
}
