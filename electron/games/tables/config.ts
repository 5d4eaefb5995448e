// A game's tables and links. They travel with its store and its exports, so they hold no path: see `paths.ts`.
import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import pLimit from 'p-limit';
import { z } from 'zod';
import { SlotkeeperError } from '../../../shared/errors.ts';
import { linkSchema, tableSchema, type Link, type TableEntry } from '../../../shared/ipc/tables.ts';
import { msg } from '../../../shared/messages/text.ts';
import type { TableSettings } from '../../../shared/tables/source/settings.ts';
import type { Catalog } from '../catalog/catalog.ts';
import type { Game } from '../game.ts';
import { rememberPath } from './paths.ts';

const CONFIG_NAME = 'tables';
const configSchema = z.object({ format: z.literal(1), tables: z.array(tableSchema), links: z.array(linkSchema) });
type TablesConfig = z.infer<typeof configSchema>;

const inTurn = pLimit(1);

export async function loadTables(game: Game): Promise<TablesConfig> {
  const stored = await game.storage.loadConfig(CONFIG_NAME);
  if (stored === undefined) return { format: 1, tables: [], links: [] };
  const { data } = configSchema.safeParse(stored);
  if (data) return data;
  throw new SlotkeeperError(
    'damaged',
    msg("This game's list of tables is damaged or from a newer Slotkeeper. It is untouched, and so are the saves."),
  );
}

function change<Result>(game: Game, work: (config: TablesConfig) => Result | Promise<Result>): Promise<Result> {
  return inTurn(async () => {
    const config = await loadTables(game);
    const result = await work(config);
    await game.storage.saveConfig(CONFIG_NAME, config);
    return result;
  });
}

function entryOf({ tables }: TablesConfig, table: string): TableEntry {
  const entry = tables.find(({ id }) => id === table);
  if (entry) return entry;
  throw new SlotkeeperError('table-missing', msg('This table is no longer in the list.'));
}

/** Lists a spreadsheet that the user picked as a table of the game `gameId`, and gives the table's id. */
export function addTable(catalog: Catalog, gameId: string, game: Game, file: string): Promise<string> {
  return change(game, async ({ tables }) => {
    const id = randomUUID();
    await rememberPath(catalog, gameId, id, { source: file });
    tables.push({ id, name: basename(file), settings: {} });
    return id;
  });
}

export function setSource(catalog: Catalog, gameId: string, game: Game, table: string, file: string): Promise<void> {
  return change(game, (config) => {
    entryOf(config, table).name = basename(file);
    return rememberPath(catalog, gameId, table, { source: file });
  });
}

/** Corrections outlive the columns that they are about, as the designer changes the file. */
export function getPersistedSettings(settings: TableSettings): TableSettings {
  return { ...settings, ignoreMissing: true };
}

export function correctTable(game: Game, table: string, settings: TableSettings): Promise<void> {
  return change(game, (config) => void (entryOf(config, table).settings = settings));
}

export function removeTable(game: Game, table: string) {
  return change(game, (config) => {
    const entry = entryOf(config, table);
    const position = config.tables.indexOf(entry);
    const links = config.links.filter((link) => link.table === table);
    config.tables.splice(position, 1);
    config.links = config.links.filter((link) => link.table !== table);
    return { entry, position, links };
  });
}

export function restoreTable(game: Game, entry: TableEntry, position: number, links: Link[]): Promise<void> {
  return change(game, (config) => {
    config.tables = config.tables.filter(({ id }) => id !== entry.id).toSpliced(position, 0, entry);
    for (const link of links) config.links = [...without(config.links, link), link];
  });
}

function without(links: Link[], { pattern, by }: Link): Link[] {
  return links.filter((link) => link.pattern !== pattern || link.by !== by);
}

/** A field has one table, so this takes the place of an earlier link of the same field. */
export function addLink(game: Game, link: Link): Promise<void> {
  return change(game, (config) => {
    entryOf(config, link.table);
    config.links = [...without(config.links, link), link];
  });
}

export function removeLink(game: Game, link: Link): Promise<void> {
  return change(game, (config) => void (config.links = without(config.links, link)));
}
