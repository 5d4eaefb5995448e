import { randomUUID } from 'node:crypto';
import { mkdirSync, watch, type FSWatcher } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate as yieldToEventLoop, setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { toProblem } from '../../shared/errors.ts';
import type { CheckpointAction, GuardEvent } from '../../shared/guard.ts';
import { followSteamMoves, listSteamSearchRoots } from '../discovery/binding/follow-steam.ts';
import type { Catalog, CatalogEntry } from '../games/catalog/catalog.ts';
import { DEBOUNCE_INTERVALS } from '../filesystem/change-tracker.ts';
import { removeUnlessPending } from '../games/linked-game/scan/staged-records.ts';
import { getStagingRoot } from '../games/linked-game/scan/staging.ts';
import { BackupSchedule, DiscoverySchedule, IdleJobSchedule } from './background-jobs.ts';
import { GameController, type ControllerContext, type Intervals } from './game-controller.ts';
import { IssueMonitor } from './health/issue-monitor.ts';
import { isProcessAlive } from './process-tree.ts';
import { Scheduler } from './scheduler.ts';
import { SharedPause } from './shared-pause.ts';
import { groupByShare, ShareThreads } from './share-threads.ts';
import { TaskThread, type TaskRunner, type ThreadOptions } from './task-thread.ts';
import type { RefreshSettings, ShareListener, ShareOptions } from './thread.ts';

const INTERVALS: Intervals = { ...DEBOUNCE_INTERVALS, poll: 1000, refresh: 10_000, idle: 60_000 };
/** Idle games are listed in case an event was lost: this many in each interval. */
const IDLE_POLL_GAME_COUNT = 10;
/** A larger catalog is polled proportionally less often. */
const RECONCILE_GAME_COUNT = 300;
/** A new game's directory is created before its entry. */
const CATALOG_DEBOUNCE_MS = 500;
const CLOSE_GRACE_MS = 10_000;
const SHARE_TIMEOUT_MS = 10_000;

export interface RuntimeOptions extends ShareOptions {
  /** Set for the runtime of a network share, which guards the games that its parent names, and runs no background job. */
  parent?: ShareListener;
  /** See `DiscoverySchedule`. */
  downloadsManifest?: boolean;
  createRunner?: (options: ThreadOptions) => TaskRunner;
}

/**
 * Runs a `GameController` for each linked game. Its own thread only watches and copies: snapshots and each kind of
 * background job have another. Several runtimes may share a home directory, since snapshots take the game's lock.
 */
export class Runtime {
  readonly #controllers = new Map<string, GameController>();
  readonly #scheduler = new Scheduler((error) => this.emit({ type: 'trouble', problem: toProblem(error) }));
  readonly #settings: RefreshSettings = { paused: false, passwords: new Map() };
  readonly #actionQueue = pLimit(1);
  readonly #context: ControllerContext;
  readonly #backup?: BackupSchedule;
  readonly #idleJobs?: IdleJobSchedule;
  readonly #issueMonitor?: IssueMonitor;
  readonly #shares: ShareThreads;
  /** A checkpoint lists every game, so beside a share it must not run on the snapshot thread. */
  readonly #shareActions: TaskRunner;
  readonly #discovery?: DiscoverySchedule;
  readonly #sharedPause?: SharedPause;
  #isPauseRequested = false;
  #catalogWatcher?: FSWatcher;
  #entries: CatalogEntry[] = [];
  #networkGameCount = 0;
  #starts: Promise<void>[] = [];
  #shareUpdate?: Promise<void>;
  #lastState = '';
  #isClosed = false;

  constructor(
    private readonly catalog: Catalog,
    private readonly emit: (event: GuardEvent) => void,
    private readonly options: RuntimeOptions = {},
  ) {
    const { onlyGame, parent, createRunner = (threadOptions) => new TaskThread(catalog.home, threadOptions) } = options;
    const [scheduler, settings, intervals] = [this.#scheduler, this.#settings, { ...INTERVALS, ...options.intervals }];
    const listener: ShareListener = parent ?? {
      onActivity: (game, isActive) => this.#idleJobs?.setActive(game, isActive),
      onUnknownTitle: () => this.#discovery?.scheduleTitleSearch(),
    };
    this.#context = {
      catalog,
      scheduler,
      intervals,
      snapshots: createRunner({ keepAliveMs: 1.5 * intervals.refresh }),
      stagingDirectory: join(getStagingRoot(catalog.home), `${process.pid}-${randomUUID()}`),
      limitIdleGames: pLimit(2),
      getIdlePollMs: (isOnNetwork) =>
        isOnNetwork || onlyGame
          ? intervals.poll * Math.max(1, this.#networkGameCount / IDLE_POLL_GAME_COUNT)
          : intervals.refresh * Math.max(1, this.#entries.length / IDLE_POLL_GAME_COUNT),
      emit: (event) => {
        if (event.type === 'findings') this.#backup?.scheduleSoon();
        if (event.type === 'overview') this.#issueMonitor?.invalidate(event.game);
        emit(event);
      },
      onUnknownTitle: listener.onUnknownTitle,
      onStatusChange: ({ entry, isActive }) => {
        listener.onActivity(entry.id, isActive);
        this.#emitState();
      },
    };
    const emitShareEvent = (event: GuardEvent) =>
      event.type === 'state' ? this.#emitState() : this.#context.emit(event);
    this.#shares = new ShareThreads(catalog.home, { intervals, onlyGame }, { ...listener, emit: emitShareEvent });
    this.#shareActions = createRunner({ keepAliveMs: intervals.idle });
    if (!parent) this.#issueMonitor = new IssueMonitor(catalog, scheduler, emit, intervals.suspect);
    const directory = join(catalog.home, 'games');
    if (!onlyGame && !parent) {
      this.#sharedPause = new SharedPause(catalog.home, directory);
      const emitJobEvent = (event: GuardEvent) => {
        this.#issueMonitor?.invalidate('game' in event ? event.game : undefined);
        emit(event);
      };
      const context = { catalog, scheduler, settings, emit: emitJobEvent, createRunner };
      this.#backup = new BackupSchedule(context);
      this.#idleJobs = new IdleJobSchedule(context);
      this.#discovery = new DiscoverySchedule(context, options.downloadsManifest ?? false, intervals);
    }
    try {
      mkdirSync(directory, { recursive: true });
      const onEvent = () => scheduler.schedule(this.#reconcile, CATALOG_DEBOUNCE_MS);
      this.#catalogWatcher = watch(directory, onEvent).on('error', () => {});
    } catch {
      // The catalog is polled too.
    }
  }

  async #removeAbandonedCopies(): Promise<void> {
    const root = getStagingRoot(this.catalog.home);
    for (const name of await readdir(root)) {
      if (!isProcessAlive(parseInt(name, 10))) await removeUnlessPending(join(root, name));
    }
  }

  #emitState(): void {
    const errors = [...this.#controllers].flatMap(([id, { error }]) => (error ? [[id, error] as const] : []));
    const troubles = { ...Object.fromEntries(errors), ...this.#shares.errors };
    const mode = this.#settings.paused ? 'paused' : 'guarding';
    const state = { mode, games: this.#entries.length, troubles } as const;
    if (JSON.stringify(state) !== this.#lastState && !this.#isClosed) this.emit({ type: 'state', state });
    this.#lastState = JSON.stringify(state);
  }

  async #updatePause(): Promise<void> {
    await this.#sharedPause
      ?.setHeld(this.#isPauseRequested)
      .catch((error: unknown) => this.emit({ type: 'trouble', problem: toProblem(error) }));
    const isPausedElsewhere = (await this.#sharedPause?.isHeldElsewhere()) ?? false;
    this.#settings.paused = this.#isPauseRequested || isPausedElsewhere;
    // No event reports that the pausing process was killed.
    if (isPausedElsewhere) this.#scheduler.schedule(this.#reconcile, this.#context.intervals.refresh);
  }

  /** Returns `entries` as they are afterwards. If Steam has a library on a share, that share's thread follows the moves. */
  async #followSteamMoves(entries: CatalogEntry[]): Promise<{ listed: CatalogEntry[]; searchRoots: string[] }> {
    try {
      const searchRoots = this.options.parent ? [] : await listSteamSearchRoots(this.catalog, entries);
      const isDelegated = (await groupByShare([], searchRoots)).size > 0;
      return { listed: isDelegated ? entries : await followSteamMoves(this.catalog, entries), searchRoots };
    } catch (error) {
      this.emit({ type: 'trouble', problem: toProblem(error) });
      return { listed: entries, searchRoots: [] };
    }
  }

  /** Hands the games on network shares to their threads, and returns those that this runtime guards itself. */
  async #distributeGames(searchRoots: string[]): Promise<CatalogEntry[]> {
    if (this.options.parent) return this.#entries.filter(({ id }) => this.#settings.gameIds?.includes(id));
    const gameIdsByMount = await groupByShare(this.#entries, searchRoots);
    this.#shareUpdate = this.#shares.update(gameIdsByMount, this.#settings, CLOSE_GRACE_MS);
    const sharedIds = new Set([...gameIdsByMount.values()].flat());
    return this.#entries.filter(({ id }) => !sharedIds.has(id));
  }

  /** Makes the controllers match the catalog and the settings. */
  readonly #reconcile = async (): Promise<void> => {
    if (this.#isClosed) return;
    // Reading every entry is most of the idle cost, and the watch on the catalog reports nearly all changes.
    const intervalCount = this.#catalogWatcher ? 3 * Math.max(1, this.#entries.length / RECONCILE_GAME_COUNT) : 1;
    this.#scheduler.schedule(this.#reconcile, intervalCount * this.#context.intervals.refresh);
    await this.#updatePause();
    const { onlyGame } = this.options;
    const stored = onlyGame ? [await this.catalog.get(onlyGame.id).catch(() => onlyGame)] : await this.catalog.list();
    const { listed, searchRoots } = await this.#followSteamMoves(stored);
    this.#entries = listed.filter(({ kind, removed }) => kind === 'linked' && (onlyGame || !removed));
    this.#issueMonitor?.setEntries(listed);
    const { paused, passwords } = this.#settings;
    const entries = new Map((await this.#distributeGames(searchRoots)).map((entry) => [entry.id, entry]));
    const reconfigured = new Set<string>();
    const closing = Array.from(this.#controllers, async ([id, controller]) => {
      const entry = entries.get(id);
      const isSameEntry = entry === controller.entry || JSON.stringify(entry) === JSON.stringify(controller.entry);
      if (!isSameEntry || passwords.get(id) !== controller.password) reconfigured.add(id);
      else if (!paused) return;
      this.#controllers.delete(id);
      // A copy that was taken under a former entry must not become a version under the new one.
      await controller.close(isSameEntry ? CLOSE_GRACE_MS : 0);
      this.#idleJobs?.setActive(id, false);
      this.options.parent?.onActivity(id, false);
    });
    await Promise.all(closing);
    for (const [id, entry] of paused ? [] : entries) {
      if (this.#controllers.has(id)) continue;
      const controller = new GameController(entry, passwords.get(id), this.#context, reconfigured.has(id));
      this.#controllers.set(id, controller);
      this.#starts.push(controller.flush());
      await yieldToEventLoop();
    }
    this.#networkGameCount = [...this.#controllers.values()].filter(({ isOnNetwork }) => isOnNetwork).length;
    this.#emitState();
    void this.#removeAbandonedCopies().catch(() => {});
  };

  /** Applies `settings` and rereads the catalog. Resolves when each new controller has caught up, or a share has timed out. */
  async refresh({ paused = this.#isPauseRequested, ...settings }: Partial<RefreshSettings> = {}): Promise<void> {
    this.#isPauseRequested = paused;
    Object.assign(this.#settings, settings);
    this.#issueMonitor?.invalidate();
    await this.#scheduler.runNow(this.#reconcile);
    await Promise.all(this.#starts.splice(0));
    if (!this.#shares.isEmpty) await Promise.race([this.#shareUpdate, sleep(SHARE_TIMEOUT_MS, 0, { ref: false })]);
  }

  /** Searches now, and periodically from then on. */
  searchForGames(): void {
    this.#discovery?.scheduleNow();
  }

  /** Acts on the game that is being played, also while paused, and emits the result. */
  runCheckpointAction(action: CheckpointAction): Promise<void> {
    return this.#actionQueue(async () => {
      const { passwords } = this.#settings;
      const result = await (this.#shares.isEmpty ? this.#context.snapshots : this.#shareActions)
        .call('runCheckpointAction', { action, passwords })
        .catch((error: unknown) => ({ failed: true, game: undefined, text: toProblem(error).text }));
      if (result.game) this.emit({ type: 'changed', game: result.game });
      this.emit({ type: 'done', action, ...result });
    });
  }

  /**
   * Waits for the writes under way, and for up to `graceMs` for the snapshots of the copies that are already taken.
   * Resolves to false if a thread is blocked, as by a backup directory that hangs.
   */
  async close(graceMs = CLOSE_GRACE_MS): Promise<boolean> {
    this.#isClosed = true;
    this.#catalogWatcher?.close();
    const jobs = Promise.all([this.#backup?.close(), this.#idleJobs?.close(), this.#discovery?.close()]);
    const actionsEnded = this.#actionQueue(() => {});
    await Promise.all([
      this.#scheduler.cancel(this.#reconcile),
      this.#issueMonitor?.close(),
      this.#shares.isEmpty ? actionsEnded : Promise.race([actionsEnded, sleep(graceMs, 0, { ref: false })]),
    ]);
    const shares = Promise.all([this.#shares.close(graceMs), this.#shareActions.close()]);
    await Promise.all(Array.from(this.#controllers.values(), (controller) => controller.close(graceMs)));
    this.#controllers.clear();
    await this.#sharedPause?.setHeld(false).catch(() => {});
    const results = [await this.#context.snapshots.close(), ...(await jobs), ...(await shares)];
    await removeUnlessPending(this.#context.stagingDirectory).catch(() => {});
    return !results.includes(false);
  }
}
