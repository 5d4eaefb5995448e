import { toProblem } from '../../shared/errors.ts';
import { serviceOperations, type AppEvent, type Reply, type ServiceName } from '../../shared/ipc/index.ts';
import type { Handlers } from '../../shared/ipc/operation.ts';
import { Catalog } from '../games/catalog/catalog.ts';
import type { Job } from '../games/game.ts';
import { slotKey, type Context } from './context.ts';
import { arrangeHandlers } from './handlers/arrange.ts';
import { backupHandlers } from './handlers/backup.ts';
import { bindingHandlers } from './handlers/binding.ts';
import { editorHandlers } from './handlers/editor.ts';
import { fileHandlers } from './handlers/files.ts';
import { gameHandlers } from './handlers/games.ts';
import { historyHandlers } from './handlers/history.ts';
import { homeHandlers } from './handlers/home.ts';
import { linkHandlers } from './handlers/link.ts';
import { ludusaviHandlers } from './handlers/ludusavi.ts';
import { nameHandlers } from './handlers/names.ts';
import { parameterHandlers } from './handlers/parameters.ts';
import { recoveryHandlers } from './handlers/recovery.ts';
import { slotFieldHandlers } from './handlers/slot-fields.ts';
import { slotHandlers } from './handlers/slots.ts';
import { stateHandlers } from './handlers/state.ts';
import { storageHandlers } from './handlers/storage.ts';
import { tableHandlers } from './handlers/tables.ts';
import { timelineHandlers } from './handlers/timeline.ts';
import { OpenGames } from './open-games.ts';
import { OpenSlot } from './open-slot.ts';
import { OpenTables } from './tables/open-tables.ts';
import { TableWatch } from './tables/watch.ts';

const handlers: Handlers<typeof serviceOperations, Context> = {
  ...gameHandlers,
  ...slotHandlers,
  ...slotFieldHandlers,
  ...editorHandlers,
  ...historyHandlers,
  ...homeHandlers,
  ...linkHandlers,
  ...ludusaviHandlers,
  ...recoveryHandlers,
  ...timelineHandlers,
  ...arrangeHandlers,
  ...backupHandlers,
  ...bindingHandlers,
  ...fileHandlers,
  ...nameHandlers,
  ...parameterHandlers,
  ...stateHandlers,
  ...storageHandlers,
  ...tableHandlers,
};

/** Passwords by game. */
export type Passwords = ReadonlyMap<string, string>;

/** Carries out the window's operations in one thread. With `emit`, it also watches the games. */
export class Service {
  readonly #catalog: Catalog;
  readonly #games: OpenGames;
  readonly #tables: OpenTables;
  readonly #tableWatch?: TableWatch;
  readonly #slots = new Map<string, OpenSlot>();
  readonly #editing = new Set<Promise<Reply>>();

  constructor(home: string, emit?: (event: AppEvent) => void) {
    this.#catalog = new Catalog(home);
    this.#games = new OpenGames(this.#catalog, emit);
    this.#tables = new OpenTables(this.#catalog);
    this.#tableWatch = emit && new TableWatch(emit);
  }

  /** `args` have been checked, and their grants replaced by paths. */
  async call(name: ServiceName, args: unknown, passwords: Passwords = new Map(), job: Job = {}): Promise<Reply> {
    const { order } = serviceOperations[name];
    if (order === 'after-edits' && this.#editing.size) await Promise.all(this.#editing);
    const reply = this.#answer(name, args, passwords, job);
    if (order === 'edit') this.#editing.add(reply);
    return reply.finally(() => this.#editing.delete(reply));
  }

  async #answer(name: ServiceName, args: unknown, passwords: Passwords, job: Job): Promise<Reply> {
    const context: Context = {
      catalog: this.#catalog,
      games: this.#games,
      tables: this.#tables,
      tableWatch: this.#tableWatch,
      job,
      passwordOf: (id) => passwords.get(id),
      game: (id) => this.#games.get(id, passwords.get(id)),
      slot: async (address) => {
        const game = await context.game(address.game);
        const open = this.#slots.get(slotKey(address)) ?? new OpenSlot(game, address.slot);
        this.#slots.set(slotKey(address), open);
        open.useGame(game);
        return open;
      },
      closeSlot: async (address) => {
        if (await this.#slots.get(slotKey(address))?.hasUnsavedEdits()) return false;
        this.#slots.delete(slotKey(address));
        return true;
      },
    };
    try {
      return { value: await handlers[name](args as never, context) };
    } catch (error) {
      return { problem: toProblem(error) };
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.#games.closeAll(), this.#tableWatch?.close()]);
  }
}
