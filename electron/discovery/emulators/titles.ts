// From the emulators' locations to one search result for each title. Each directory is listed once, for all its titles.
import { sep } from 'node:path';
import { createEmulatorIdentity, createTitleKey, WHOLE_CARD_ROLE } from '../../../shared/emulators.ts';
import { msg } from '../../../shared/messages/text.ts';
import { foldCase, type NewSource } from '../../../shared/sources.ts';
import type { CatalogEntry } from '../../games/catalog/catalog.ts';
import { getIgnoreReason } from '../../games/linked-game/grouping/ignored.ts';
import type { DirectoryCache } from '../directory-cache.ts';
import type { Found } from '../found.ts';
import type { SaveLocation, Selection, TitleItem } from './emulator.ts';
import type { Installation } from './installations.ts';
import { getSystemFamily } from './systems.ts';
import { mergeTitleSources } from './title-sources.ts';

const MAX_DIRECTORY_DEPTH = 16;
const MAX_REPORTED_NAME_COUNT = 5;

export interface LocatedItem {
  item: TitleItem;
  location: SaveLocation;
  installation: Installation;
  /** Without links. */
  realPath: string;
}

interface Totals {
  files: number;
  bytes: number;
  updated: number;
}

const getSystem = ({ item, location }: LocatedItem) => item.system ?? location.system;
const getRank = ({ location }: LocatedItem) => (location.isInactive ? 2 : location.isOverride ? 0 : 1);

/** The items of all locations. Reports the files in a directory of saves that belong to no title. */
export function listTitleItems(installations: Installation[], directories: DirectoryCache): LocatedItem[] {
  const items = new Map<string, LocatedItem>();
  const unknownNames = new Map<string, string[]>();
  for (const installation of installations) {
    for (const location of installation.locations) {
      const names = directories.names(location.directory);
      const realDirectory = names.length > 0 ? directories.real(location.directory) : '';
      const unknown: string[] = [];
      for (const name of names) {
        const identified = location.identify(name);
        if (!identified) unknown.push(name);
        for (const [index, item] of identified?.entries() ?? []) {
          const realPath = realDirectory + item.path.slice(location.directory.length);
          const id = `${realPath}\0${index}`;
          if (!items.has(id)) items.set(id, { item, location, installation, realPath });
        }
      }
      if (location.isDedicated && unknown.length > 0) unknownNames.set(realDirectory, unknown);
    }
  }
  for (const [directory, unknown] of unknownNames) {
    const isReported = (name: string) =>
      !name.startsWith('.') && !getIgnoreReason(name, 'file') && !items.has(`${directory}${sep}${name}\u00000`);
    const names = unknown.filter(isReported);
    if (names.length === 0) continue;
    directories.notes.push(
      msg(
        '{directory}: {count, plural, one {# entry belongs} other {# entries belong}} to no title, and will not be protected: {names}.',
        { directory, count: names.length, names: names.slice(0, MAX_REPORTED_NAME_COUNT) },
      ),
    );
  }
  return [...items.values()];
}

function addToTotals(totals: Totals, directories: DirectoryCache, path: string, partSize?: number, depth = 0): void {
  const stats = directories.stat(path);
  if (stats?.isFile()) {
    totals.files++;
    totals.bytes += partSize ?? stats.size;
    totals.updated = Math.max(totals.updated, Math.round(stats.mtimeMs));
  } else if (depth < MAX_DIRECTORY_DEPTH) {
    for (const child of directories.children(path)) addToTotals(totals, directories, child, undefined, depth + 1);
  }
}

function selectTitle(location: SaveLocation, titleId: string): Selection {
  return { root: location.directory, include: location.getPatterns?.(titleId) };
}

/** The sources that have files, and those where the title's first state or save will appear. */
function listTitleSources(
  items: LocatedItem[],
  directories: DirectoryCache,
): { used: NewSource[]; expected: NewSource[] } {
  const sources = new Map<string, NewSource>();
  function addSource({ emulator }: Installation, role: string, selection: Selection): void {
    const root = directories.real(selection.root);
    const identity = createEmulatorIdentity(emulator.id, role);
    const existing = sources.get(`${identity}\0${root}`);
    if (!existing) sources.set(`${identity}\0${root}`, { ...selection, root, identities: [identity] });
    else if (existing.include) existing.include = [...new Set([...existing.include, ...(selection.include ?? [])])];
  }
  const visited = new Map<SaveLocation, LocatedItem>();
  // The first source of a role gets the identity that other computers know.
  for (const located of items.toSorted((a, b) => getRank(a) - getRank(b))) {
    const { item, location, installation } = located;
    if (!item.selection && visited.has(location)) continue;
    addSource(installation, item.role ?? location.role, item.selection ?? selectTitle(location, item.titleId));
    if (item.role !== WHOLE_CARD_ROLE) visited.set(location, located);
  }
  const usedCount = sources.size;
  for (const [{ group, namespace }, { item, installation }] of visited) {
    for (const other of installation.locations) {
      if (other.group !== group || other.namespace !== (item.namespace ?? namespace) || visited.has(other)) continue;
      if (!other.getPatterns || other.isInactive || other.isOverride || !directories.stat(other.directory)) continue;
      addSource(installation, other.role, selectTitle(other, item.titleId));
    }
  }
  const all = [...sources.values()];
  return { used: all.slice(0, usedCount), expected: all.slice(usedCount) };
}

function readTitleName(items: LocatedItem[]): string | undefined {
  for (const isSaveName of [false, true]) {
    for (const { item } of items) {
      const name = Boolean(item.isSaveName) === isSaveName && item.readName?.();
      if (name) return name;
    }
  }
  return undefined;
}

function groupBy<Item, Key>(items: Item[], getKey: (item: Item) => Key): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) {
    const key = getKey(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

const getTitleKey = ({ item, location }: LocatedItem) =>
  createTitleKey(item.namespace ?? location.namespace, item.titleId);

/** ROMs of one name for several systems are several titles. All but one that is already listed get a longer key. */
function splitBySystem(items: [LocatedItem, ...LocatedItem[]], entries: Map<string, CatalogEntry>) {
  const key = getTitleKey(items[0]);
  const families = groupBy(items, (located) => getSystemFamily(getSystem(located)));
  const isAmbiguous = items[0].location.namespace === 'rom' && families.size - Number(families.has(undefined)) > 1;
  const listed = entries.get(foldCase(key));
  if (!isAmbiguous) {
    const longKey = `${key}/${[...families.keys()].find(Boolean)}`;
    return [{ key: entries.has(foldCase(longKey)) ? longKey : key, items }];
  }
  const isListedFamily = (family?: string) => listed && getSystemFamily(listed.system) === family;
  return Array.from(families, ([family, members]) => ({
    key: isListedFamily(family) ? key : `${key}/${family ?? 'unknown'}`,
    items: members,
  }));
}

/** Where a title is listed, `sources` are all that were found, and `protected` says that its entry has them. */
export function createTitleResults(
  allItems: LocatedItem[],
  entries: CatalogEntry[],
  directories: DirectoryCache,
): Found[] {
  const entriesByKey = new Map(entries.map((entry) => [foldCase(entry.key ?? ''), entry]));
  const cards = new Set(
    entries.flatMap(({ sources = [] }) => sources.flatMap((one) => (one.container ? one.root : []))),
  );
  // A card that is corrupt or half written is a health issue of its titles, and no new game.
  const validItems = allItems.filter(({ item, realPath }) => item.role !== WHOLE_CARD_ROLE || !cards.has(realPath));
  const groups = [...groupBy(validItems, (located) => foldCase(getTitleKey(located))).values()];
  return groups
    .flatMap((items) => splitBySystem(items, entriesByKey))
    .flatMap(({ key, items }): Found[] => {
      const totals = { files: 0, bytes: 0, updated: 0 };
      for (const { item } of items) addToTotals(totals, directories, item.path, item.size);
      if (totals.files === 0) return [];
      const entry = entriesByKey.get(foldCase(key));
      const { used, expected } = listTitleSources(items, directories);
      const installations = [...new Set(items.map(({ installation }) => installation))];
      const found: Found = {
        ...totals,
        key,
        title: entry?.key ?? key,
        name: readTitleName(items) ?? items[0].item.titleId,
        system: items.find(({ item }) => item.system)?.item.system ?? items.map(getSystem).find(Boolean),
        isWholeCard: items[0].item.role === WHOLE_CARD_ROLE || undefined,
        folders: [...new Set(used.map(({ root }) => root))],
        via: [...new Set(installations.flatMap(({ emulator, via }) => (via ? [emulator.name, via] : emulator.name)))],
        sources: [...used, ...expected],
        game: entry?.id,
      };
      if (entry?.removed) found.doubt = 'removed';
      else if (entry) found.protected = mergeTitleSources(entry.sources ?? [], used) === entry.sources;
      return [found];
    });
}
