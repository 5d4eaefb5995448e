import type { SlotDocument } from '../../games/editing/slot-document.ts';
import { loadGameNames, type LoadedNames } from '../../games/names/load.ts';
import type { Context } from '../context.ts';

export async function loadNames(gameId: string, sample: SlotDocument, context: Context): Promise<LoadedNames> {
  const { catalog } = context;
  const game = await context.game(gameId);
  return loadGameNames({ catalog, game, gameId, getEntry: () => catalog.get(gameId) }, sample);
}
