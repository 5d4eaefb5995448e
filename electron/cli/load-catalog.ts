import { toProblem } from '../../shared/errors.ts';
import type { Catalog } from '../games/catalog/catalog.ts';
import { printWarning } from './output.ts';

/** Rebinds the games that Steam has moved. The imports are deferred, since commands on a store need neither. */
export async function loadCatalog(): Promise<Catalog> {
  const { Catalog, getDefaultHome } = await import('../games/catalog/catalog.ts');
  const { followSteamMoves } = await import('../discovery/binding/follow-steam.ts');
  const catalog = new Catalog(getDefaultHome());
  await catalog
    .list()
    .then((entries) => followSteamMoves(catalog, entries))
    .catch((error: unknown) => printWarning(toProblem(error).text));
  return catalog;
}
