// Finds the directories of sources that a search found on another computer.
import { existsSync } from 'node:fs';
import { sep } from 'node:path';
import { listEmulatorIdentities, parseTitleKey } from '../../../shared/emulators.ts';
import { areSourcesEqual, type Source } from '../../../shared/sources.ts';
import { REGISTRY_KIND } from '../../containers/registry.ts';
import { listDirectory } from '../../filesystem/disk.ts';
import type { Catalog, CatalogEntry } from '../../games/catalog/catalog.ts';
import { isSameBinding } from '../../games/catalog/directories.ts';
import { isAwaitingBinding } from '../../games/catalog/entry.ts';
import { listIdentities, listKeys } from '../../games/catalog/source-identity.ts';
import { thisComputer, type Computer } from '../computer.ts';
import type { Installation } from '../emulators/installations.ts';
import { findInstallations } from '../emulators/search.ts';
import { bindTitle, locateUnplayedSources } from '../emulators/title-sources.ts';
import { DirectoryCache } from '../directory-cache.ts';
import type { Found } from '../found.ts';
import { resolveHive } from './resolve-hive.ts';
import { resolveKey } from './resolve-key.ts';
import { scanGames } from '../scan.ts';
import { bindDiscovered } from './bind-discovered.ts';
import { findOverlappingGame } from './plan-binding.ts';

export function canBindByKey(source: Source): boolean {
  const keyCount = listKeys(source).length + listEmulatorIdentities(source).length;
  return isAwaitingBinding(source) && (keyCount > 0 || source.container !== undefined);
}

/** Searches this computer at most once, however many games it binds. */
export class KeyBinder {
  #searchResults?: Promise<Found[]>;
  #installations?: Promise<Installation[]>;

  constructor(
    private readonly catalog: Catalog,
    private readonly computer?: Computer,
  ) {}

  /** The keys come from the backup directory, so they alone never lead into a directory with another program's files. */
  async #findRoot(entry: CatalogEntry, source: Source): Promise<Source | undefined> {
    if (source.container) {
      const root =
        source.container.kind === REGISTRY_KIND && (await resolveHive(this.catalog, entry, source, this.computer));
      return root ? { ...source, root, identities: listIdentities(source) } : undefined;
    }
    const candidates: Source[] = [];
    for (const key of listKeys(source)) {
      const { root, isEngineDirectory } =
        (await resolveKey(this.catalog, entry, { ...source, key }, this.computer)) ?? {};
      const isGamesOwn = isEngineDirectory || root?.includes(`${sep}compatdata${sep}${entry.steam}${sep}`);
      if (!root || !(isGamesOwn || listDirectory(root).length === 0)) continue;
      candidates.push({
        ...source,
        root,
        key,
        identities: listIdentities(source),
        guessed: !existsSync(root) || undefined,
      });
    }
    return candidates.find(({ guessed }) => !guessed) ?? candidates[0];
  }

  async #bindTitle(listed: CatalogEntry, found: Found | undefined): Promise<CatalogEntry> {
    const { catalog, computer = thisComputer() } = this;
    const entry = found ? await bindTitle(catalog, listed, found) : listed;
    const installations = await (this.#installations ??= findInstallations(catalog, computer, new DirectoryCache()));
    if (areSourcesEqual(locateUnplayedSources(entry, installations), entry.sources)) return entry;
    return catalog.update(entry.id, (current) => ({ sources: locateUnplayedSources(current, installations) }));
  }

  /** Returns `entry` itself if no directory is found. */
  async bindSources(entry: CatalogEntry): Promise<CatalogEntry> {
    const { catalog, computer } = this;
    if (!entry.sources?.some(canBindByKey)) return entry;
    this.#searchResults ??= scanGames(catalog, { computer }).then(({ found }) => found);
    const results = (await this.#searchResults).filter(({ game, doubt }) => game === entry.id && !doubt);
    if (parseTitleKey(entry.key)) return this.#bindTitle(entry, results[0]);
    const entries = await catalog.list();
    const foundSources = results
      .flatMap(({ sources }) => sources)
      .filter((source) => !findOverlappingGame(entries, entry, source));
    let bound = await bindDiscovered(catalog, entry, foundSources, { addsSources: false });
    for (const source of bound.sources?.filter(canBindByKey) ?? []) {
      const located = await this.#findRoot(bound, source);
      if (!located || located.root === source.root || findOverlappingGame(entries, bound, located)) continue;
      if (bound.sources?.some((other) => isSameBinding(other, located))) continue;
      bound = await catalog.update(entry.id, ({ sources = [] }) => ({
        sources: sources.map((other) => (other.name === source.name && isAwaitingBinding(other) ? located : other)),
      }));
    }
    return bound;
  }
}
