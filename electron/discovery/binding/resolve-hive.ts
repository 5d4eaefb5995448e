// Binds the registry key of a source from another computer to a registry on this one.
import type { Source } from '../../../shared/sources.ts';
import type { Catalog, CatalogEntry } from '../../games/catalog/catalog.ts';
import { thisComputer } from '../computer.ts';
import { DirectoryCache } from '../directory-cache.ts';
import { measureSource } from '../found.ts';
import { findSites } from '../launchers/index.ts';
import { Manifests } from '../manifests.ts';
import { isWideKey, toManifestKey } from '../registry-keys.ts';
import { findHive } from '../registry-saves.ts';
import { readSettings } from '../settings.ts';
import { listOwnSites } from './resolve-key.ts';

/**
 * The hive of the game's own prefix, or else Windows' own. The selector comes from the backup directory, so it alone
 * never binds a wide key, nor one that exists in a registry which other programs use.
 */
export async function resolveHive(catalog: Catalog, game: CatalogEntry, source: Source, computer = thisComputer()) {
  const keyPath = source.container?.selector ?? '';
  const manifests = [...(await new Manifests(catalog.home).inUse(computer)).values()];
  if (toManifestKey(keyPath) !== keyPath || isWideKey(keyPath, game.key, manifests)) return undefined;
  const directories = new DirectoryCache();
  const sites = await findSites(computer, readSettings(catalog.home).roots, directories);
  for (const site of [...listOwnSites(sites, game), sites[0]]) {
    const root = findHive(site, keyPath, computer, directories);
    if (!root) continue;
    if (site.user && !site.isSharedPrefix) return root;
    const { files, unreadable } = await measureSource({ ...source, root });
    return files.size + unreadable.size === 0 ? root : undefined;
  }
  return undefined;
}
