// Scans are synchronous, so a hung network share blocks its thread. Each share's games therefore get a `Runtime` of
// their own, on another thread and with their own snapshot thread.
import { setTimeout as sleep } from 'node:timers/promises';
import type { GuardEvent, GuardState } from '../../shared/guard.ts';
import type { CatalogEntry } from '../games/catalog/catalog.ts';
import { createMountFinder } from './network-mounts.ts';
import { STOP_TIMEOUT_MS } from './task-thread.ts';
import { RuntimeThread, type ShareListener, type ShareOptions } from './thread.ts';

/** All bundles lie in one directory. The installed app's are CommonJS. */
const ENTRY = new URL(import.meta.url.endsWith('.cjs') ? 'guard.cjs' : 'worker.js', import.meta.url);

/** By mount point, the ids of its games. `extraPaths` adds their mounts, even without games. */
export async function groupByShare(entries: CatalogEntry[], extraPaths: string[]): Promise<Map<string, string[]>> {
  const findMount = createMountFinder();
  const gameIdsByMount = new Map<string, string[]>();
  for (const mount of await Promise.all(extraPaths.map(findMount))) if (mount) gameIdsByMount.set(mount, []);
  for (const { id, sources = [] } of entries) {
    const mount = (await Promise.all(sources.map(({ root }) => findMount(root)))).find(Boolean);
    if (mount) gameIdsByMount.set(mount, [...(gameIdsByMount.get(mount) ?? []), id]);
  }
  return gameIdsByMount;
}

export class ShareThreads {
  readonly #threads = new Map<string, RuntimeThread>();
  readonly #passwords = new Map<string, string>();
  readonly #closeResults: Promise<boolean>[] = [];

  constructor(
    private readonly home: string,
    private readonly options: ShareOptions,
    private readonly listener: ShareListener & { emit(event: GuardEvent): void },
  ) {}

  get isEmpty(): boolean {
    return this.#threads.size === 0;
  }

  get errors(): GuardState['troubles'] {
    return Object.fromEntries([...this.#threads.values()].flatMap(({ state }) => Object.entries(state.troubles)));
  }

  #closeThread(mount: string, graceMs: number): void {
    const closing = (this.#threads.get(mount) as RuntimeThread).close(0, graceMs);
    this.#threads.delete(mount);
    this.#closeResults.push(Promise.race([closing, sleep(graceMs + STOP_TIMEOUT_MS, false, { ref: false })]));
  }

  /** Resolves when each thread has caught up, which a hung one never does. */
  async update(
    gameIdsByMount: Map<string, string[]>,
    { paused, passwords }: { paused: boolean; passwords: ReadonlyMap<string, string> },
    graceMs: number,
  ): Promise<void> {
    const { home, options, listener } = this;
    this.#passwords.clear();
    for (const [id, password] of passwords) this.#passwords.set(id, password);
    for (const mount of this.#threads.keys()) if (!gameIdsByMount.has(mount)) this.#closeThread(mount, graceMs);
    const refreshes = Array.from(gameIdsByMount, ([mount, gameIds]) => {
      const thread =
        this.#threads.get(mount) ??
        new RuntimeThread(ENTRY, home, this.#passwords, listener.emit, { options, listener });
      this.#threads.set(mount, thread);
      thread.refresh(paused, gameIds);
      return thread.waitForRefresh();
    });
    await Promise.all(refreshes);
  }

  /** Resolves to false if a thread is blocked. */
  async close(graceMs: number): Promise<boolean> {
    for (const mount of this.#threads.keys()) this.#closeThread(mount, graceMs);
    return !(await Promise.all(this.#closeResults)).includes(false);
  }
}
