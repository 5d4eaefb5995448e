// Finds a manifest's registry keys in Windows' registry and in Wine prefixes, and makes a source of each.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { withLocation } from '../../shared/errors.ts';
import { describeRegistrySource, getHiveName, getWineHiveFileName } from '../containers/registry.ts';
import { listSubkeyNames } from '../containers/windows-registry.ts';
import { WineHive } from '../containers/wine-hive.ts';
import { stripUnityHash } from '../formats/registry/codecs.ts';
import { foldName, getKeySuffix, type RegistryKey } from '../formats/registry/model.ts';
import { readRegKeys } from '../formats/registry/reg-file.ts';
import { asBuffer } from '../wrappers/wrapper.ts';
import type { Computer } from './computer.ts';
import type { DirectoryCache } from './directory-cache.ts';
import { measureSource, type Found, type Measured } from './found.ts';
import type { ManifestGame, ManifestIndex } from './manifest-index.ts';
import { isWideKey, listGameKeys, listRedirectedKeys, SOFTWARE_ROOTS, splitSoftwareKey } from './registry-keys.ts';
import { toIndexKey, toLookupName, USER_SOFTWARE } from './registry-keys.ts';
import type { Site } from './site.ts';

/** The root of a source for `keyPath` in the site's registry. Undefined if the site has none. */
export function findHive(
  site: Site,
  keyPath: string,
  computer: Computer,
  directories: DirectoryCache,
): string | undefined {
  if (!site.user) return site.windows ? computer.userHive : undefined;
  // A user's directory is `drive_c/users/NAME` in its prefix.
  const hiveFile = directories.child(join(site.user, '../../..'), getWineHiveFileName(keyPath));
  return hiveFile && directories.real(hiveFile);
}

export function readMeasuredKeys({ files }: Measured): RegistryKey[] {
  return [...files.values()].flatMap(({ bytes }) => (bytes ? readRegKeys(asBuffer(bytes)) : []));
}

/** Unity gives each game a key of its own, so two keys with PlayerPrefs are two games. */
function hasSeveralUnityGames(part: Measured): boolean {
  const keys = readMeasuredKeys(part);
  return keys.filter(({ values }) => values.some(({ name }) => stripUnityHash(name) !== undefined)).length > 1;
}

/** Adds the sources of `added` to `target`. */
export function mergeResult(target: Found, added: Found): void {
  target.sources = [...target.sources, ...added.sources];
  target.folders = [...target.folders, ...added.folders];
  target.files += added.files;
  target.bytes += added.bytes;
  target.updated = Math.max(target.updated, added.updated);
}

/** Adds a game that was found only by its keys to `results`, joined with the result that has its files, if any. */
export function addRegistryResult(results: Found[], game: Found): void {
  // Unity names a game's directory as it does its key.
  const unityKeys = game.sources.map(({ container }) =>
    foldName(`<winLocalAppDataLow>/${splitSoftwareKey(container?.selector ?? '')?.names.join('/')}/`),
  );
  const isSameGame = ({ title, sources }: Found) =>
    title
      ? title === game.title
      : sources.some(({ key }) => unityKeys.some((unityKey) => foldName(`${key}/`).startsWith(unityKey)));
  const withFiles = game.doubt ? undefined : results.find((other) => !other.doubt && isSameGame(other));
  if (!withFiles) return void results.push(game);
  Object.assign(withFiles, { name: game.name, title: game.title, steam: game.steam });
  mergeResult(withFiles, game);
}

/** One search's view of every registry. Each list of subkeys is read once, since on Windows that starts a process. */
export class RegistrySearch {
  readonly #subkeyNames = new Map<string, Promise<string[]>>();
  readonly #wineKeyPaths = new Map<string, string[]>();

  constructor(
    private readonly computer: Computer,
    private readonly manifests: readonly ManifestIndex[],
    private readonly directories: DirectoryCache,
  ) {}

  #listWineKeyPaths(hiveFile: string, hiveName: string): string[] {
    let keyPaths = this.#wineKeyPaths.get(hiveFile);
    try {
      keyPaths ??= new WineHive(readFileSync(hiveFile), hiveName).keyPaths;
    } catch (error) {
      this.directories.notes.push(withLocation(hiveFile, error).text);
    }
    this.#wineKeyPaths.set(hiveFile, keyPaths ?? []);
    return keyPaths ?? [];
  }

  async #readSubkeyNames(hive: string, keyPath: string): Promise<string[]> {
    if (hive !== this.computer.userHive) {
      const suffixes = this.#listWineKeyPaths(hive, getHiveName(keyPath)).map((path) => getKeySuffix(keyPath, path));
      return [...new Set(suffixes.flatMap((suffix) => suffix?.split('\\')[1] ?? []))];
    }
    const names = await listSubkeyNames(keyPath).catch((error: unknown) => {
      this.directories.notes.push(withLocation(keyPath, error).text);
    });
    return names ?? [];
  }

  #listSubkeyNames(site: Site, keyPath: string): Promise<string[]> {
    const hive = findHive(site, keyPath, this.computer, this.directories);
    const cacheKey = `${hive}\0${foldName(keyPath)}`;
    const names =
      this.#subkeyNames.get(cacheKey) ?? (hive ? this.#readSubkeyNames(hive, keyPath) : Promise.resolve([]));
    this.#subkeyNames.set(cacheKey, names);
    return names;
  }

  /** False only if the key's company or product is certainly missing. */
  async #mayExist(site: Site, keyPath: string): Promise<boolean> {
    const { root = '', names = [] } = splitSoftwareKey(keyPath) ?? {};
    for (const [depth, name] of names.slice(0, 2).entries()) {
      const siblings = await this.#listSubkeyNames(site, [root, ...names.slice(0, depth)].join('\\'));
      if (!siblings.map(toLookupName).includes(toLookupName(name))) return false;
    }
    return true;
  }

  /** The games of the companies that have a key in the site's registry, installed or not. */
  async findSuspects(site: Site): Promise<Set<ManifestGame>> {
    const games = new Set<ManifestGame>();
    for (const root of this.manifests.length > 0 ? SOFTWARE_ROOTS : []) {
      for (const company of await this.#listSubkeyNames(site, root)) {
        for (const game of this.manifests.flatMap((manifest) => manifest.find(toIndexKey(company)))) games.add(game);
      }
    }
    return games;
  }

  findUserHive(site: Site): string | undefined {
    return findHive(site, USER_SOFTWARE, this.computer, this.directories);
  }

  /** Each `Software\Company\Product` of the site's user. */
  async listProductKeys(site: Site): Promise<string[]> {
    const listSubkeys = async (keyPath: string) =>
      (await this.#listSubkeyNames(site, keyPath)).map((name) => `${keyPath}\\${name}`);
    return (await Promise.all((await listSubkeys(USER_SOFTWARE)).map(listSubkeys))).flat();
  }

  async #measureKey(site: Site, root: string, keyPath: string, role?: 'settings'): Promise<Measured | undefined> {
    const part = await measureSource({ ...describeRegistrySource(keyPath), root, role });
    this.directories.reportUnreadable(part.unreadable);
    if (part.files.size === 0) return undefined;
    return { ...part, via: site.via, doubt: hasSeveralUnityGames(part) ? 'shared-key' : part.doubt };
  }

  /** Undefined if the user's key is missing or wide. */
  async measureUnlistedKey(site: Site, keyPath: string): Promise<Measured | undefined> {
    const root = this.findUserHive(site);
    if (!root || isWideKey(keyPath, undefined, this.manifests) || !(await this.#mayExist(site, keyPath))) return;
    return this.#measureKey(site, root, keyPath);
  }

  /** The game's keys that exist in `sites`: saves before settings, and none that lies within another. */
  async measureKeys(game: ManifestGame, sites: Iterable<Site>): Promise<Measured[]> {
    const parts: Measured[] = [];
    const isSave = (keyPath: string) => game.registrySaves?.includes(keyPath) ?? false;
    const listedKeys = listGameKeys(game).sort((a, b) => a.length - b.length);
    for (const site of sites) {
      for (const listedKey of listedKeys) {
        const containsSaves = listedKeys.some((other) => isSave(other) && getKeySuffix(listedKey, other) !== undefined);
        for (const keyPath of listRedirectedKeys(listedKey)) {
          const root = findHive(site, keyPath, this.computer, this.directories);
          const isCovered = ({ source, doubt }: Measured) => {
            const suffix = source.root === root ? getKeySuffix(source.container?.selector ?? '', keyPath) : undefined;
            return suffix === '' || (suffix !== undefined && !doubt);
          };
          if (!root || parts.some(isCovered) || !(await this.#mayExist(site, keyPath))) continue;
          const part = await this.#measureKey(site, root, keyPath, containsSaves ? undefined : 'settings');
          if (part)
            parts.push(isWideKey(keyPath, game.title, this.manifests) ? { ...part, doubt: 'shared-key' } : part);
        }
      }
    }
    return parts;
  }
}
