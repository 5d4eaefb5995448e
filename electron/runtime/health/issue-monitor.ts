import type { GameIssue, GuardEvent } from '../../../shared/guard.ts';
import type { IssueKind } from '../../../shared/health.ts';
import type { Catalog, CatalogEntry } from '../../games/catalog/catalog.ts';
import { getHealthDirectory } from '../../games/health/overview.ts';
import { getOpenIssues, readHealthRecord } from '../../games/health/record.ts';
import type { Scheduler } from '../scheduler.ts';

/** The window and other processes change health records without an event. Records with an open issue are polled faster. */
const POLL_MS = { withIssues: 2000, all: 300_000 };
const DEBOUNCE_MS = 50;
/** The kinds that no finding, capture error or backup event reports. */
const ANNOUNCED_KINDS: IssueKind[] = ['index', 'overwritten', 'history', 'disk-space', 'budget'];

/** Emits the open issues of all listed games and of the computer, whenever they change. */
export class IssueMonitor {
  /** The games whose records had no open issue when they were last read. Undefined stands for the computer. */
  readonly #healthyGames = new Set<string | undefined>();
  readonly #polledGames = new Set<string | undefined>();
  /** For each open issue of `ANNOUNCED_KINDS`. Infinity if it has been announced, or predates the first poll of its game. */
  #announceTimes = new Map<string, number>();
  #entries: CatalogEntry[] = [];
  #lastEmitted?: string;
  #nextFullPollTime = 0;
  #isClosed = false;

  constructor(
    private readonly catalog: Catalog,
    private readonly scheduler: Scheduler,
    private readonly emit: (event: GuardEvent) => void,
    /** An index lacks a new slot for a moment in an ordinary save. */
    private readonly announceDelayMs: number,
  ) {}

  /** Polls at once, which reads no record that is known to be healthy. */
  setEntries(entries: CatalogEntry[]): void {
    this.#entries = entries.filter(({ removed }) => !removed);
    this.#schedulePoll(0);
  }

  /** Rereads the records of `game` and of the computer or, without a `game`, all records. */
  invalidate(game?: string): void {
    if (game === undefined) this.#healthyGames.clear();
    for (const key of [game, undefined]) this.#healthyGames.delete(key);
    this.#schedulePoll(DEBOUNCE_MS);
  }

  #schedulePoll(delayMs: number): void {
    if (!this.#isClosed) this.scheduler.schedule(this.#poll, delayMs);
  }

  #announceNewIssues(issues: GameIssue[]): void {
    const now = performance.now();
    const announceTimes = new Map<string, number>();
    for (const gameIssue of issues.filter(({ issue }) => ANNOUNCED_KINDS.includes(issue.kind))) {
      const { game, issue } = gameIssue;
      // The id of an index issue changes with the number of slots.
      const key = `${game} ${issue.kind} ${issue.slot}`;
      if (announceTimes.has(key)) continue;
      const time =
        this.#announceTimes.get(key) ?? (this.#polledGames.has(game) ? now + this.announceDelayMs : Infinity);
      announceTimes.set(key, time <= now ? Infinity : time);
      if (time <= now) this.emit({ type: 'new-issue', ...gameIssue });
      else if (time < Infinity) this.#schedulePoll(time - now);
    }
    this.#announceTimes = announceTimes;
    for (const entry of [undefined, ...this.#entries]) this.#polledGames.add(entry?.id);
  }

  readonly #poll = (): void => {
    if (performance.now() >= this.#nextFullPollTime) {
      this.#nextFullPollTime = performance.now() + POLL_MS.all;
      this.#healthyGames.clear();
    }
    const issues = [undefined, ...this.#entries].flatMap((entry): GameIssue[] => {
      const game = entry?.id;
      if (this.#healthyGames.has(game)) return [];
      const openIssues = getOpenIssues(readHealthRecord(getHealthDirectory(this.catalog, game)));
      if (openIssues.length === 0) this.#healthyGames.add(game);
      return openIssues.map((issue) => ({ game, gameName: entry?.name, issue }));
    });
    if (issues.length > 0) this.#schedulePoll(POLL_MS.withIssues);
    const serialized = JSON.stringify(issues);
    if (serialized !== this.#lastEmitted) this.emit({ type: 'issues', issues });
    this.#lastEmitted = serialized;
    this.#announceNewIssues(issues);
  };

  close(): Promise<void> {
    this.#isClosed = true;
    return this.scheduler.cancel(this.#poll);
  }
}
