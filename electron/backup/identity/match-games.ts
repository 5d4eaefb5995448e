// Matches the listed games with the directories in the backup.
import { toProblem, type Problem } from '../../../shared/errors.ts';
import { toUnboundSource } from '../../discovery/binding/align-sources.ts';
import { compareGames } from '../../discovery/keys.ts';
import type { CatalogEntry } from '../../games/catalog/catalog.ts';
import { isAwaitingBinding } from '../../games/catalog/entry.ts';
import { computeDigest } from '../../store/index.ts';
import { GameDirectory } from '../game-directory.ts';
import { describeMissingLabel } from '../missing-versions.ts';
import { createGameState, type GameState } from '../state.ts';
import type { MatchContext } from './agree.ts';
import { listPeers, type Peer } from './peers.ts';
import { compareWithBackup, getMatchingName } from './same-game.ts';

/** A game that came from the backup and has never had a directory here. A recovered entry was `added` at 0. */
function isPlaceholder({ sources, formerDirectories, removed, added }: CatalogEntry): boolean {
  return !removed && !formerDirectories && added > 0 && sources?.every(isAwaitingBinding) === true;
}

/** A linked game starts unbound, since the backup alone must not make this computer read or write anywhere. */
function createEntry(id: string, [{ label, sources }, ...others]: [Peer, ...Peer[]]): CatalogEntry {
  const { kind, name } = label;
  const entry: CatalogEntry = { id, kind, name, added: Date.now() };
  if (kind === 'store') return entry;
  const titled = [label, ...others.map((peer) => peer.label)].find(({ key }) => key);
  const byName = new Map([{ name: '' }, ...sources].map((source) => [source.name, toUnboundSource(source)]));
  return { ...entry, key: titled?.key, system: titled?.system, steam: titled?.steam, sources: [...byName.values()] };
}

class GameMatcher {
  /** By directory name. */
  readonly problems = new Map<string, Problem | undefined>();
  readonly #peers = new Map<string, Peer[]>();
  /** By directory name, the game that has it. */
  readonly #owners = new Map<string, CatalogEntry>();

  constructor(
    private readonly context: MatchContext,
    private readonly directoryNames: string[],
    public entries: CatalogEntry[],
  ) {
    for (const entry of entries) {
      const name = context.state.games[entry.id]?.directory;
      if (name && !(entry.isMerged && this.#owners.has(name))) this.#owners.set(name, entry);
    }
  }

  async readPeers(name: string): Promise<Peer[]> {
    if (this.#peers.has(name) || !this.directoryNames.includes(name)) return this.#peers.get(name) ?? [];
    try {
      const directory = await GameDirectory.open(this.context.settings, name);
      this.#peers.set(name, listPeers(directory));
      if (directory.games.size === 0) this.problems.set(name, describeMissingLabel(directory));
    } catch (error) {
      this.#peers.set(name, []);
      this.problems.set(name, toProblem(error));
    }
    return this.#peers.get(name) ?? [];
  }

  async #removePlaceholder(placeholder: CatalogEntry): Promise<void> {
    const { catalog } = this.context;
    // A guessed directory may have existed in between, so that history may have versions of its own.
    if (catalog.getSaveDirectory(placeholder))
      await catalog.update(placeholder.id, { removed: Date.now(), isMerged: true });
    else await catalog.purge(placeholder.id);
    this.entries = this.entries.filter((entry) => entry !== placeholder);
  }

  /**
   * Computers that list a game independently agree on its directory: by title or key, or else by its name and files.
   * A second game of one name gets the next hash of that name.
   */
  async #selectDirectory(entry: CatalogEntry): Promise<string> {
    const isFree = (name: string) => {
      const owner = this.#owners.get(name);
      return !owner || (isPlaceholder(owner) && entry.sources !== undefined && !entry.removed);
    };
    if (this.directoryNames.includes(entry.id) && isFree(entry.id)) return entry.id;
    for (const name of this.directoryNames.filter(isFree).sort()) {
      const peers = await this.readPeers(name);
      const isNamesake = peers.some(({ label }) => getMatchingName(label) === getMatchingName(entry));
      if ((await compareWithBackup(entry, peers, isNamesake)) === 'same') return name;
    }
    for (let input = getMatchingName(entry); ; input += '\0') {
      const name = computeDigest(input).slice(0, 16);
      if (isFree(name) && (await compareWithBackup(entry, await this.readPeers(name), true)) !== 'other') return name;
    }
  }

  async assignDirectory(entry: CatalogEntry): Promise<void> {
    const { games } = this.context.state;
    const name = await this.#selectDirectory(entry);
    const placeholder = this.#owners.get(name);
    if (placeholder) await this.#removePlaceholder(placeholder);
    games[entry.id] = createGameState(name);
    this.#owners.set(name, entry);
  }

  /** Release 1f154a5 gave one game two directories where two computers rooted its paths at different levels. */
  async joinSplitDirectories(): Promise<void> {
    const { games } = this.context.state;
    const boundEntries = this.entries.filter((entry) => !entry.removed && !isPlaceholder(entry));
    for (const placeholder of this.entries.filter(isPlaceholder)) {
      const [twin, another] = boundEntries.filter((entry) => compareGames(entry, placeholder) === 'nested');
      if (!twin || another) continue;
      const names = [twin, placeholder].map(({ id }) => (games[id] as GameState).directory);
      const [retained, abandoned] = names.toSorted() as [string, string];
      await this.#removePlaceholder(placeholder);
      if (retained !== names[0]) games[twin.id] = createGameState(retained);
      // The state of a purged game keeps its directory from being listed again.
      games[placeholder.id] = createGameState(abandoned);
    }
  }
}

/** Gives each game a directory, and each directory a game. `broughtBack` names the games that were added to the list. */
export async function matchGames(context: MatchContext, directoryNames: string[]) {
  const { catalog, state, options } = context;
  const matcher = new GameMatcher(context, directoryNames, await catalog.list());
  for (const entry of matcher.entries.filter(({ id }) => !state.games[id])) {
    if (matcher.entries.includes(entry)) await matcher.assignDirectory(entry);
  }
  const assignedNames = new Set(Object.values(state.games).map(({ directory }) => directory));
  const added: CatalogEntry[] = [];
  for (const name of options.only ? [] : directoryNames.filter((candidate) => !assignedNames.has(candidate))) {
    const [first, ...others] = await matcher.readPeers(name);
    state.problem ??= matcher.problems.get(name);
    if (!first || matcher.entries.some(({ id }) => id === name)) continue;
    const entry = createEntry(name, [first, ...others]);
    await catalog.put(entry);
    state.games[name] = createGameState(name);
    added.push(entry);
  }
  matcher.entries.push(...added);
  if (!options.only) await matcher.joinSplitDirectories();
  const entries = matcher.entries.filter(({ removed }) => !removed);
  return { entries, broughtBack: added.filter((entry) => entries.includes(entry)).map(({ name }) => name) };
}
