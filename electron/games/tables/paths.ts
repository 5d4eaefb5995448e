// Where each table's files are on this computer. Only a dialog or a drop adds to this, and it stays in the home
// folder: someone else's store cannot make the app read a file, and an export tells nothing of this user's folders.
import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import pLimit from 'p-limit';
import { z } from 'zod';
import { withLocation, SlotkeeperError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/text.ts';
import { readStateFile, writeStateFile } from '../../filesystem/state-file.ts';
import type { Catalog } from '../catalog/catalog.ts';

const FILE = 'table-paths.json';
const pathsSchema = z.object({ source: z.string(), output: z.string() }).partial();
const fileSchema = z.object({ format: z.literal(1), tables: z.record(z.uuid(), pathsSchema) });
type TablePaths = z.infer<typeof pathsSchema>;

const inTurn = pLimit(1);

/** By table. */
export async function loadPaths(catalog: Catalog, game: string): Promise<Record<string, TablePaths>> {
  const file = catalog.getFilePath(game, FILE);
  const stored = readStateFile(file, fileSchema);
  if (stored || !existsSync(file)) return stored?.tables ?? {};
  const reason = msg('This file is damaged or from a newer Slotkeeper. The tables and the saves are untouched.');
  throw withLocation(file, new SlotkeeperError('damaged', reason));
}

export function rememberPath(catalog: Catalog, game: string, table: string, paths: TablePaths): Promise<void> {
  return inTurn(async () => {
    const tables = await loadPaths(catalog, game);
    tables[table] = { ...tables[table], ...paths };
    await writeStateFile(catalog.getFilePath(game, FILE), { format: 1, tables });
  });
}

export async function pickedPath(catalog: Catalog, game: string, table: string, which: keyof TablePaths) {
  const path = (await loadPaths(catalog, game))[table]?.[which];
  if (path !== undefined) return path;
  throw new SlotkeeperError('not-picked', msg("This table's file has not been chosen on this computer yet."));
}

/** `stamp` changes whenever the file does. Why a file cannot be reached is left for reading it to say. */
export async function fileState(path: string | undefined): Promise<{ stamp: string; size: number }> {
  const found = path === undefined ? undefined : await stat(path).catch(() => undefined);
  if (!found) return { stamp: '', size: 0 };
  return { stamp: `${found.ino} ${found.size} ${found.mtimeMs} ${found.ctimeMs}`, size: found.size };
}
