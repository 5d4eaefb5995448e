import type { Catalog } from '../games/catalog/catalog.ts';
import type { Game, Job } from '../games/game.ts';
import type { OpenGames } from './open-games.ts';
import type { OpenSlot } from './open-slot.ts';
import type { OpenTables } from './tables/open-tables.ts';
import type { TableWatch } from './tables/watch.ts';

export interface SlotAddress {
  game: string;
  slot: string;
}

/** What a handler works with during one call. */
export interface Context {
  catalog: Catalog;
  games: OpenGames;
  tables: OpenTables;
  /** Only in the thread that watches. */
  tableWatch?: TableWatch;
  job: Job;
  /** The open game, with the password that the user gave for it. */
  game(id: string): Promise<Game>;
  passwordOf(id: string): string | undefined;
  /** Opens the slot if it is not open yet. */
  slot(address: SlotAddress): Promise<OpenSlot>;
  /** False if the slot has unsaved edits, and so stays. */
  closeSlot(address: SlotAddress): Promise<boolean>;
}

export function slotKey({ game, slot }: SlotAddress): string {
  return `${game}/${slot}`;
}
