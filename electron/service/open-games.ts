import { toProblem } from '../../shared/errors.ts';
import type { AppEvent } from '../../shared/ipc/index.ts';
import { followSteamMoves } from '../discovery/binding/follow-steam.ts';
import type { Catalog, CatalogEntry } from '../games/catalog/catalog.ts';
import type { Game } from '../games/game.ts';
import { getProfilesFingerprint } from '../profiles/installed.ts';

interface Opened {
  password: string | undefined;
  game: Promise<Game>;
  identity?: string;
  parameters?: string;
  stopWatching?: () => void;
}

const parametersOf = (catalog: Catalog, { parameters, corrections, sources, kind }: CatalogEntry) =>
  JSON.stringify([parameters, corrections, sources, kind === 'linked' && getProfilesFingerprint(catalog.home)]);

/** The games that one thread has open. The app's first thread also reports changes to their stores, and captures nothing. */
export class OpenGames {
  readonly #opened = new Map<string, Opened>();

  constructor(
    private readonly catalog: Catalog,
    private readonly emit?: (event: AppEvent) => void,
  ) {}

  async get(id: string, password: string | undefined): Promise<Game> {
    await followSteamMoves(this.catalog, [await this.catalog.get(id)]);
    const known = this.#opened.get(id);
    if (known && known.password === password) {
      const game = await known.game;
      // No thread is told of corrections or sources from another computer, nor a large slot's of a key.
      const parameters = parametersOf(this.catalog, await this.catalog.get(id));
      if ((await game.native?.getIdentity()) === known.identity && parameters === known.parameters) return game;
      if (this.#opened.get(id) !== known) return this.get(id, password);
      // Reopening stops the watcher, which may not have polled this change yet.
      this.emit?.({ type: 'changed', game: id });
    }
    const opened: Opened = {
      password,
      game: this.close(id).then(async () => {
        const entry = await this.catalog.get(id);
        opened.parameters = parametersOf(this.catalog, entry);
        const game = await this.catalog.open(entry, password);
        opened.identity = await game.native?.getIdentity();
        opened.stopWatching = this.#watch(id, game);
        return game;
      }),
    };
    this.#opened.set(id, opened);
    opened.game.catch(() => this.#opened.get(id) === opened && this.#opened.delete(id));
    return opened.game;
  }

  #watch(id: string, game: Game): (() => void) | undefined {
    const { emit } = this;
    const cause = `watch ${id}`;
    let hasFailed = false;
    function onChange(): void {
      if (hasFailed) emit?.({ type: 'resolved', cause });
      hasFailed = false;
      emit?.({ type: 'changed', game: id });
    }
    function onError(error: unknown): void {
      hasFailed = true;
      emit?.({ type: 'trouble', problem: toProblem(error), cause });
    }
    return emit && game.storage.watch(onChange, onError);
  }

  async close(id: string): Promise<void> {
    const opened = this.#opened.get(id);
    this.#opened.delete(id);
    const game = await opened?.game.catch(() => undefined);
    opened?.stopWatching?.();
    await game?.close();
  }

  isOpen(id: string): boolean {
    return this.#opened.has(id);
  }

  async closeAll(): Promise<void> {
    await Promise.all([...this.#opened.keys()].map((id) => this.close(id)));
  }
}
