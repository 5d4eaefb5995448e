import { dirname, resolve } from 'node:path';
import { watch, type FSWatcher } from 'chokidar';
import { toProblem } from '../../../shared/errors.ts';
import type { AppEvent } from '../../../shared/ipc/index.ts';

/** Tells the window when the file of a table changes. */
export class TableWatch {
  readonly #watched = new Map<string, { files: string; watcher?: FSWatcher }>();

  constructor(private readonly emit: (event: AppEvent) => void) {}

  /** Watches these files for the game, in place of its earlier ones. */
  async follow(game: string, sources: string[]): Promise<void> {
    const files = JSON.stringify(sources);
    const old = this.#watched.get(game);
    if (old?.files === files) return;
    this.#watched.set(game, { files, watcher: sources.length ? this.#start(game, sources) : undefined });
    await old?.watcher?.close();
  }

  #start(game: string, sources: string[]): FSWatcher {
    // Excel saves by putting a new file in the old one's place, which only a watch on the folder survives.
    const folders = [...new Set(sources.map((source) => dirname(source)))];
    const wanted = new Set([...sources, ...folders].map((path) => resolve(path)));
    const changed = () => this.emit({ type: 'changed', game });
    return (
      watch(folders, {
        ignored: (path) => !wanted.has(resolve(path)),
        depth: 0,
        ignoreInitial: true,
        // A team's spreadsheets are often on a network disk, which sends no events.
        usePolling: true,
        interval: 300,
        awaitWriteFinish: { stabilityThreshold: 300 },
      })
        .on('all', changed)
        // A file may have changed between being listed and being watched.
        .on('ready', changed)
        .on('error', (error) => this.emit({ type: 'trouble', problem: toProblem(error) }))
    );
  }

  async close(): Promise<void> {
    await Promise.all([...this.#watched.keys()].map((game) => this.follow(game, [])));
  }
}
