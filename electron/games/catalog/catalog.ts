// The games that the app lists. Each has a directory `games/<id>/` in the app's directory, with `game.json` and either
// its own `store/` or, for a linked game, its history store.
import { createHash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readdir, rm, utimes } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { SlotkeeperError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/text.ts';
import { getProvidedParameters } from '../../../shared/parameters.ts';
import { withSources, type NewSource } from '../../../shared/sources.ts';
import { withLock } from '../../filesystem/lock.ts';
import type { FormatOptions } from '../../formats/format.ts';
import { openDocument } from '../../formats/index.ts';
import { readInstalledProfiles } from '../../profiles/installed.ts';
import type { Profile } from '../../profiles/schema.ts';
import { isStoreDirectory } from '../../store/index.ts';
import { createSharedLimits } from '../budget/enforce.ts';
import type { Game } from '../game.ts';
import { gameName } from '../linked-game/grouping/locate.ts';
import { locateSources } from '../linked-game/grouping/preview.ts';
import { assertLinkable, openLinkedGame, previewDirectory } from '../linked-game/index.ts';
import type { SaveDirectoryOptions } from '../linked-game/scan/save-directory.ts';
import { getStagingKey } from '../linked-game/scan/staged-records.ts';
import { getStagingRoot } from '../linked-game/scan/staging.ts';
import { statIfPresent, unlessAbsent } from '../../filesystem/fingerprint.ts';
import { openStoreGame } from '../store-game/store-game.ts';
import { assertDirectory, isSameDirectory, resolveRealPath, withRealRoot } from './directories.ts';
import { DEFAULT_HISTORY_NAME, readEntry, removeEntry, writeEntry } from './entry-file.ts';
import { isAwaitingBinding, type CatalogEntry, type NewGame } from './entry.ts';
import { appendSources, findExistingEntry, mergeEntry } from './merge-entry.ts';
import { listFormerDirectories, moveSource } from './move-source.ts';
import { selectProfiles, withProfileSettings } from './profile-settings.ts';

export type { CatalogEntry, NewGame };

type EntryPatch = Partial<Omit<CatalogEntry, 'id'>>;

function openStore(directory: string, options: { password?: string; create?: boolean }): Promise<Game> {
  return openStoreGame(directory, options, async () => openDocument);
}

/** Electron's userData directory for this app, which the command line has to find without Electron. */
export function getDefaultHome(): string {
  const { SLOTKEEPER_HOME, APPDATA, XDG_CONFIG_HOME } = process.env;
  if (SLOTKEEPER_HOME) return resolve(SLOTKEEPER_HOME);
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'Slotkeeper');
  if (process.platform === 'win32') return join(APPDATA ?? join(homedir(), 'AppData', 'Roaming'), 'Slotkeeper');
  return join(XDG_CONFIG_HOME || join(homedir(), '.config'), 'Slotkeeper');
}

/** An unlisted game has the sources that its directory leads to, such as a mirror of the same saves. */
async function withLocatedSources(entry: CatalogEntry): Promise<CatalogEntry> {
  const root = entry.sources?.[0]?.root ?? '';
  const sources = withSources([], (await locateSources(root).catch(() => [])).map(withRealRoot));
  return sources[0]?.root === root ? { ...entry, sources } : entry;
}

/** Prefers games that are not removed, and then those that have a directory on this computer. Throws if `query` matched several. */
export function selectOnlyEntry(query: string, matches: CatalogEntry[]): CatalogEntry | undefined {
  const active = matches.filter(({ removed }) => !removed);
  const bound = active.filter(({ sources }) => !sources?.every(isAwaitingBinding));
  const candidates = [bound, active].find(({ length }) => length > 0) ?? matches;
  if (candidates.length < 2) return candidates[0];
  const ids = candidates.map(({ id, name }) => `${id} (${name})`).join(', ');
  throw new SlotkeeperError(
    'ambiguous-game',
    msg('{text} means several games. Give one of their ids: {ids}.', { text: query, ids }),
  );
}

export class Catalog {
  constructor(readonly home: string) {}

  #getPath(...names: string[]): string {
    return join(this.home, 'games', ...names);
  }

  /** The path of a file that the app stores about a game. */
  getFilePath(id: string, name: string): string {
    return this.#getPath(id, name);
  }

  /** The directory of the store that contains a linked game's versions. It changes when the game's paths are renamed. */
  getHistoryDirectory(id: string): string {
    return this.#getPath(id, readEntry(this.#getPath(id), id)?.historyName ?? DEFAULT_HISTORY_NAME);
  }

  /** The directories that contain the game's saves. An unbound source's is empty. */
  listSaveDirectories({ id, folder, sources }: CatalogEntry): string[] {
    return sources ? [...new Set(sources.map(({ root }) => root))] : [folder ?? this.#getPath(id, 'store')];
  }

  /** Empty if no source is bound. */
  getSaveDirectory(entry: CatalogEntry): string {
    return this.listSaveDirectories(entry).find(Boolean) ?? '';
  }

  async get(id: string): Promise<CatalogEntry> {
    const entry = readEntry(this.#getPath(id), id);
    if (entry) return entry;
    throw new SlotkeeperError('game-missing', msg('This game is no longer in the list.'));
  }

  /** Oldest first. An entry that cannot be read is still listed, so that opening it reports the error. */
  async list(): Promise<CatalogEntry[]> {
    const ids = (await unlessAbsent(readdir(this.#getPath()))) ?? [];
    const entries = ids.flatMap((id): CatalogEntry | [] => {
      try {
        return readEntry(this.#getPath(id), id) ?? [];
      } catch {
        return { kind: 'store', name: id, added: Infinity, id };
      }
    });
    return entries.sort((a, b) => a.added - b.added || a.id.localeCompare(b.id));
  }

  async put(entry: CatalogEntry): Promise<void> {
    await writeEntry(this.#getPath(entry.id), entry);
    // The runtime watches this directory, and must not continue with the game's former sources or grouping.
    await utimes(this.#getPath(), new Date(), new Date()).catch(() => {});
  }

  /** Changes an entry under the catalog's lock, so that no concurrent change is lost. */
  update(id: string, patch: EntryPatch | ((entry: CatalogEntry) => EntryPatch)): Promise<CatalogEntry> {
    return withLock(this.#getPath(), async () => {
      const entry = await this.get(id);
      const updated = { ...entry, ...(typeof patch === 'function' ? patch(entry) : patch) };
      if (updated.sources !== entry.sources) assertLinkable(updated.sources ?? [], this.getHistoryDirectory(id));
      await this.put(updated);
      return updated;
    });
  }

  /** Creates an empty store in the app's directory. */
  async create(name: string): Promise<CatalogEntry> {
    const entry: CatalogEntry = { kind: 'store', name, added: Date.now(), id: randomUUID().slice(0, 8) };
    await (await openStore(this.getSaveDirectory(entry), { create: true })).close();
    await this.put(entry);
    return entry;
  }

  /**
   * A game's id is a hash of its first directory, so the history that the command line stored for a directory is found
   * without an entry. The id stays when the game moves, and another game in that directory then gets the next hash.
   */
  #deriveId({ root, include = [] }: NewSource, entries: readonly CatalogEntry[]): string {
    for (let input = [root, ...include].join('\0'); ; input += '\0') {
      const id = createHash('sha256').update(input).digest('hex').slice(0, 16);
      if (!entries.some((entry) => entry.id === id)) return id;
    }
  }

  /** Lists a store or a linked game. One that was listed before retains its history, and gains any new source. */
  add(game: NewGame): Promise<CatalogEntry> {
    return this.addBatch((add) => add(game));
  }

  /** Adds many games for the cost of one listing. `work` holds the catalog's lock, and awaits each `add` in turn. */
  addBatch<Result>(work: (add: (game: NewGame) => Promise<CatalogEntry>) => Promise<Result>): Promise<Result> {
    return withLock(this.#getPath(), async () => {
      const entries = await this.list();
      const { profiles } = readInstalledProfiles(this.home);
      return work(async (game) => {
        const entry = this.#createEntry(game, entries, profiles);
        await this.put(entry);
        const index = entries.findIndex(({ id }) => id === entry.id);
        entries[index < 0 ? entries.length : index] = entry;
        return entry;
      });
    });
  }

  #createEntry(newGame: NewGame, entries: readonly CatalogEntry[], profiles: readonly Profile[]): CatalogEntry {
    const { folder, sources: providedSources, ...game } = newGame;
    const added = (providedSources ?? [{ root: folder ?? '' }]).map(withRealRoot);
    const sources = withSources([], added);
    const [main = { root: '' }] = sources;
    const located = entries.map((entry) =>
      entry.sources ? entry : { ...entry, folder: this.getSaveDirectory(entry) },
    );
    const existingId = findExistingEntry(located, game, sources)?.id;
    const existing = entries.find(({ id }) => id === existingId);
    const merged = mergeEntry(existing, { ...game, id: existingId ?? game.id ?? this.#deriveId(main, entries) });
    const entry = existing ? merged : withProfileSettings(merged, profiles);
    if (game.kind === 'linked') {
      entry.sources = appendSources(existing?.sources ?? [], added);
      assertLinkable(entry.sources, this.getHistoryDirectory(entry.id));
    } else if (!existing) entry.folder = main.root;
    return entry;
  }

  /** Sets a store's directory or a source's root, without checking its content. */
  async relocate(id: string, directory: string, sourceName = ''): Promise<CatalogEntry> {
    assertDirectory(directory);
    const root = resolveRealPath(directory);
    return this.update(id, (entry) => {
      if (!entry.sources) return { folder: root, formerDirectories: listFormerDirectories(entry, [{ root }]) };
      const sources = moveSource(entry.sources, sourceName, root);
      return { sources, formerDirectories: listFormerDirectories(entry, sources) };
    });
  }

  /** Removes a game's entry, and retains its history. */
  unlist(id: string): Promise<void> {
    return removeEntry(this.#getPath(id));
  }

  /** Deletes all that the app's directory contains of a game, and nothing outside it. */
  async purge(id: string): Promise<void> {
    await rm(this.#getPath(id), { recursive: true, force: true, maxRetries: 5 });
  }

  /** The game whose saves are in `directory`: a listed one, or one of which only the command line has a history. */
  #findByDirectory(directory: string, entries: readonly CatalogEntry[]): CatalogEntry | undefined {
    const root = resolveRealPath(directory);
    const matches = entries.filter((entry) =>
      this.listSaveDirectories(entry).some((other) => isSameDirectory(other, root)),
    );
    const unlisted = this.#createUnlistedEntry(root, entries);
    return (
      selectOnlyEntry(directory, matches) ?? (existsSync(this.getHistoryDirectory(unlisted.id)) ? unlisted : undefined)
    );
  }

  #createUnlistedEntry(root: string, entries: readonly CatalogEntry[]): CatalogEntry {
    const id = this.#deriveId({ root }, entries);
    const entry: CatalogEntry = {
      id,
      kind: 'linked',
      name: gameName(root),
      sources: [{ name: '', root }],
      added: Date.now(),
    };
    return withProfileSettings(entry, readInstalledProfiles(this.home).profiles);
  }

  /** By its id, its name in any letter case, its directory or a former one. The result may be an unlisted game. */
  async find(query: string): Promise<CatalogEntry | undefined> {
    if (!query) return undefined;
    const entries = await this.list();
    const findOnly = (predicate: (entry: CatalogEntry) => unknown) => selectOnlyEntry(query, entries.filter(predicate));
    return (
      entries.find(({ id }) => id === query) ??
      findOnly(({ name }) => name === query) ??
      findOnly(({ name }) => name.toLowerCase() === query.toLowerCase()) ??
      this.#findByDirectory(query, entries) ??
      findOnly(({ formerDirectories }) =>
        formerDirectories?.some((one) => isSameDirectory(one, resolveRealPath(query))),
      )
    );
  }

  /** The user's profiles that may apply to the game. */
  listProfiles(entry: CatalogEntry): Profile[] {
    return entry.kind === 'linked' ? selectProfiles(readInstalledProfiles(this.home).profiles, entry) : [];
  }

  /** `options` override the entry's parameters. */
  open(entry: CatalogEntry, password?: string, options: SaveDirectoryOptions = {}): Promise<Game> {
    if (!entry.sources)
      return openStore(this.getSaveDirectory(entry), { password, create: entry.folder === undefined });
    // The history comes from the same entry as the sources, since its paths are valid only under those.
    const historyDirectory = this.getFilePath(entry.id, entry.historyName ?? DEFAULT_HISTORY_NAME);
    const { parameters, corrections } = entry;
    const gameOptions = {
      ...parameters,
      ...getProvidedParameters(options),
      password,
      corrections,
      profiles: this.listProfiles(entry),
      staging: { root: getStagingRoot(this.home), key: getStagingKey(entry.id, entry.sources, corrections) },
    };
    return openLinkedGame(entry.sources, historyDirectory, gameOptions, createSharedLimits(this, entry.id), entry);
  }

  /** The game that a save or install directory belongs to. It need not be listed, or have a history yet. */
  async findGameIn(directory: string, options: FormatOptions, { anySize = false } = {}): Promise<CatalogEntry> {
    assertDirectory(directory);
    const entries = await this.list();
    const existing = this.#findByDirectory(directory, entries);
    if (existing) return entries.includes(existing) ? existing : withLocatedSources(existing);
    const { folder: saveDirectory, tooLarge } = await previewDirectory(directory, options);
    const entry = this.#findByDirectory(saveDirectory, entries);
    if (entry && entries.includes(entry)) return entry;
    if (entry || anySize || !tooLarge) {
      return withLocatedSources(entry ?? this.#createUnlistedEntry(resolveRealPath(saveDirectory), entries));
    }
    throw new SlotkeeperError(
      'too-large',
      msg(
        '{chosen} is far too large to be a save folder. Name the folder that holds the saves, or link this one with "slotkeeper link".',
        { chosen: directory },
      ),
    );
  }

  /** What a command's FOLDER means: an existing directory, or else a known game. Undefined for a store's directory. */
  async resolve(query: string, options: FormatOptions): Promise<CatalogEntry | undefined> {
    if (statIfPresent(query)?.isDirectory())
      return isStoreDirectory(query) ? undefined : this.findGameIn(query, options);
    const entry = await this.find(query);
    if (entry) return entry;
    throw new SlotkeeperError(
      'no-folder',
      msg('{chosen} is not a folder, nor the name or id of a listed game.', { chosen: query }),
    );
  }

  /** Opens a store, any game's directory, or a game by its name or id. */
  async openByQuery(query: string, options: FormatOptions): Promise<Game> {
    const entry = await this.resolve(query, options);
    return entry ? this.open(entry, options.password, options) : openStore(query, options);
  }
}
