// Each packed file belongs to one table, or building one would replace another's rows.
import { realpath } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { SlotkeeperError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/text.ts';
import type { Catalog } from '../catalog/catalog.ts';
import type { Game } from '../game.ts';
import { loadTables } from './config.ts';
import { loadPaths, rememberPath } from './paths.ts';

/** Letter case is ignored, since the game may ship on a system that ignores it. */
async function identityOf(file: string): Promise<string> {
  return join(await realpath(dirname(file)).catch(() => dirname(file)), basename(file)).toLowerCase();
}

async function tablesBuildingTo(catalog: Catalog, game: string, file: string): Promise<string[]> {
  const wanted = await identityOf(file);
  const found = [];
  for (const [table, { output }] of Object.entries(await loadPaths(catalog, game))) {
    if (output !== undefined && (await identityOf(output)) === wanted) found.push(table);
  }
  return found;
}

async function refuseSharedOutput(catalog: Catalog, gameId: string, game: Game, table: string, file: string) {
  const sharing = await tablesBuildingTo(catalog, gameId, file);
  const other = (await loadTables(game)).tables.find(({ id }) => id !== table && sharing.includes(id));
  if (!other) return;
  const name = other.settings.sheet ? `${other.name} · ${other.settings.sheet}` : other.name;
  throw new SlotkeeperError(
    'output-taken',
    msg('{name} builds to {file}, so this table would replace it. Build to another file.', { name, file }),
  );
}

/** The tables that share their file with another one. They ask for a file at their next build. */
export function sharingOutputs(tables: { id: string; output?: string }[]): Set<string> {
  const isShared = (file?: string) =>
    tables.filter(({ output }) => output?.toLowerCase() === file?.toLowerCase()).length > 1;
  return new Set(tables.flatMap(({ id, output }) => (output !== undefined && isShared(output) ? id : [])));
}

/** A removed table, or one of another game, gives the file up, and asks for another at its next build. */
export async function setOutput(catalog: Catalog, gameId: string, game: Game, table: string, file: string) {
  await refuseSharedOutput(catalog, gameId, game, table, file);
  for (const { id } of await catalog.list()) {
    for (const former of await tablesBuildingTo(catalog, id, file).catch(() => [])) {
      await rememberPath(catalog, id, former, { output: undefined });
    }
  }
  await rememberPath(catalog, gameId, table, { output: file });
}
