// Finds the PlayerPrefs keys that no manifest names. Unity names a game's key as it does its directory in `LocalLow`.
import { basename } from 'node:path';
import { stripUnityHash } from '../formats/registry/codecs.ts';
import { foldName, getKeySuffix } from '../formats/registry/model.ts';
import { isWithin, type DirectoryCache } from './directory-cache.ts';
import { toFound, type Found, type Measured } from './found.ts';
import type { Owners } from './owners.ts';
import { splitSoftwareKey, USER_SOFTWARE } from './registry-keys.ts';
import { mergeResult, readMeasuredKeys, type RegistrySearch } from './registry-saves.ts';
import type { Site } from './site.ts';

/** The player writes these in every game. */
const ENGINE_VALUE_NAME = /^(Screenmanager |unity[._]|Unity(SelectMonitor|GraphicsQuality)$)/;

/** A directory's name has an underscore for each character that Windows forbids. */
const toComparablePath = (keyPath: string) => foldName(keyPath.replace(/[<>:"/|?*]/g, '_'));

function hasGameValues(part: Measured): boolean {
  const names = readMeasuredKeys(part).flatMap(({ values }) => values.map(({ name }) => stripUnityHash(name)));
  return names.some((name) => name !== undefined && !ENGINE_VALUE_NAME.test(name));
}

function listProductDirectories(site: Site, directories: DirectoryCache): { keyPath: string; directory: string }[] {
  const roots = site.spots('<winLocalAppDataLow>').flatMap((spot) => directories.findAll(...spot));
  return roots
    .flatMap((root) => directories.children(root))
    .flatMap((company) =>
      directories.children(company).map((product) => ({
        keyPath: [USER_SOFTWARE, basename(company), basename(product)].join('\\'),
        directory: directories.real(product),
      })),
    );
}

/** A questioned key covers only itself, so that the games within it are still found. */
function isKeyCovered(results: readonly Found[], hive: string, keyPath: string): boolean {
  return results.some(({ sources, doubt }) =>
    sources.some(({ root, container }) => {
      if (root !== hive || !container) return false;
      const isNested = getKeySuffix(keyPath, container.selector) !== undefined;
      return isNested || (!doubt && getKeySuffix(container.selector, keyPath) !== undefined);
    }),
  );
}

export interface UnityKeySearch {
  sites: readonly Site[];
  owners: Owners;
  registry: RegistrySearch;
  directories: DirectoryCache;
  /** The results with files that a manifest names. If those include saves, the PlayerPrefs are taken to be settings. */
  manifestResults: readonly Found[];
}

/** Adds each key to the result that has the game's directory or owns its prefix, or else as a result of its own. */
export async function addUnityKeys(results: Found[], search: UnityKeySearch): Promise<void> {
  const { sites, owners, registry, directories, manifestResults } = search;
  const sitesByHive = new Map<string, Site[]>();
  for (const site of sites) {
    const hive = registry.findUserHive(site);
    if (hive) sitesByHive.set(hive, [...(sitesByHive.get(hive) ?? []), site]);
  }
  for (const [hive, hiveSites] of sitesByHive) {
    const site = hiveSites[0] as Site;
    const products = hiveSites.flatMap((one) => listProductDirectories(one, directories));
    // On Windows, listing each company's key would start a process, and garble names outside ASCII.
    const keyPaths = site.user ? await registry.listProductKeys(site) : products.map(({ keyPath }) => keyPath);
    const parts = new Map<string, Measured>();
    for (const keyPath of keyPaths.filter((one) => !isKeyCovered(results, hive, one))) {
      const part = await registry.measureUnlistedKey(site, keyPath);
      if (part && hasGameValues(part)) parts.set(keyPath, part);
    }
    const prefixOwners = parts.size === 1 ? hiveSites.map((one) => owners.getPrefixOwner(one)) : [];
    const owner = prefixOwners.find((one) => one?.isGame);
    for (const [keyPath, part] of parts) {
      const ownProducts = products.filter((one) => toComparablePath(one.keyPath) === toComparablePath(keyPath));
      const hasDirectory = ({ sources }: Found) =>
        sources.some(({ root }) => ownProducts.some(({ directory }) => isWithin(root, directory)));
      const certain = results.filter(({ doubt }) => !doubt);
      const result = certain.find(hasDirectory) ?? certain.find(({ name }) => name === owner?.name);
      if (result && manifestResults.includes(result) && result.sources.some(({ role }) => !role)) continue;
      const name = owner?.name ?? (splitSoftwareKey(keyPath)?.names.at(-1) as string);
      const found = { ...toFound(name, [part]), title: owner?.title, steam: owner?.steam };
      if (result && !found.doubt) mergeResult(result, found);
      else results.push(found);
    }
  }
}
