// One pass over all games. A game whose history and directory are unchanged is not opened.
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import pLimit from 'p-limit';
import type { IncomingChange, RetireResult, SyncResult } from '../../shared/backup.ts';
import { withLocation, SlotkeeperError, toProblem } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/text.ts';
import { DAY } from '../../shared/saves/history/retention.ts';
import { canBindByKey, KeyBinder } from '../discovery/binding/bind-by-key.ts';
import { followSteamMoves } from '../discovery/binding/follow-steam.ts';
import { repairCatalog } from '../discovery/binding/repair-catalog.ts';
import type { Computer } from '../discovery/computer.ts';
import type { Catalog, CatalogEntry } from '../games/catalog/catalog.ts';
import type { Job } from '../games/game.ts';
import { trashArrivingSlots } from './absent-slots.ts';
import { formatCapabilityName, openBackupDirectory, type BackupListing } from './backup-directory.ts';
import { enforceBudget } from './budget.ts';
import { isFormerIdentity, isOwnWriter } from './computer.ts';
import { removeFile, syncDirectory } from './file-io.ts';
import { acceptsFirstFiles, filterInstalledGames } from './first-files.ts';
import { GameDirectory } from './game-directory.ts';
import { reportBackupIssues } from './health-issues.ts';
import type { MatchContext } from './identity/agree.ts';
import { matchGames } from './identity/match-games.ts';
import { describePasswordMismatch } from './password-mismatch.ts';
import { removeDisabledPlainCopies, updatePlainCopy } from './plain-copies.ts';
import { reencryptFiles } from './reencrypt.ts';
import { recordRemoteChanges } from './remote/mirror.ts';
import { withTransfers } from './remote/transfer.ts';
import { Replica } from './replica.ts';
import { getActiveSettings, persistIdentity, readSettings, withBackupLock, type ActiveSettings } from './settings.ts';
import {
  createGameState,
  getUsage,
  listOtherComputers,
  readState,
  writeState,
  type GameState,
  type State,
} from './state.ts';
import { getFingerprint, recordUsage, syncGame, type GameSyncOptions } from './sync-game.ts';

/** This many games wait for the disk together. */
const CONCURRENCY = 8;
const UNWRITABLE_ERRORS = ['ENOSPC', 'EDQUOT', 'EROFS', 'EACCES', 'EPERM', 'EIO'];
/** Both copies are read in full this often, to find corrupt files. */
const CHECK_INTERVAL_MS = 30 * DAY;
/** A search reads all launchers, so an installed game without a directory does not cause one in each pass. */
const SEARCH_INTERVAL_MS = DAY / 24;

export interface SyncOptions extends Job {
  /** Applies what only another computer changed. The default is the user's setting. */
  apply?: boolean;
  /** Limits the pass to the game with this id. */
  only?: string;
  /** The user started this sync, so the directories of games from other computers are searched for. */
  asked?: boolean;
  /** Reads both copies in full and repairs each from the other, as otherwise happens once a month. */
  thorough?: boolean;
  passwordOf?(game: string): string | undefined;
  /** The computer on which games' directories are searched for. */
  computer?: Computer;
}

class SyncPass implements MatchContext {
  readonly result: SyncResult = { sent: 0, received: 0, applied: 0, repaired: 0, failed: 0, broughtBack: [] };
  readonly binder: KeyBinder;
  readonly #acceptedKinds: IncomingChange['kind'][];
  readonly #gamesToBind = new Set<string>();
  /** All games that are not removed, regardless of `options.only`. */
  #entries: CatalogEntry[] = [];
  #listing: BackupListing = { directories: [], markers: [], allowsDeltas: false };

  constructor(
    readonly catalog: Catalog,
    readonly settings: ActiveSettings,
    readonly state: State,
    readonly options: SyncOptions,
  ) {
    this.#acceptedKinds = (options.apply ?? settings.apply) ? ['newer', 'deleted'] : [];
    // A game's first files on this computer need the user's consent, so the setting covers few: see `first-files.ts`.
    if (options.apply) this.#acceptedKinds.push('new');
    this.binder = new KeyBinder(catalog, options.computer);
  }

  shouldBind({ id }: CatalogEntry): boolean {
    return this.options.asked === true || this.#gamesToBind.has(id);
  }

  #getState({ id }: CatalogEntry): GameState {
    return this.state.games[id] as GameState;
  }

  /** Records an error in the game's state. With `isSkippable`, it does nothing if the game's fingerprint is unchanged. */
  async #syncGame(entry: CatalogEntry, overrides: Partial<GameSyncOptions>, isSkippable = false): Promise<void> {
    const { signal } = this.options;
    const { allowsDeltas } = this.#listing;
    const state = this.#getState(entry);
    try {
      signal?.throwIfAborted();
      const fingerprint = getFingerprint(this, entry, state, allowsDeltas);
      if (isSkippable && fingerprint && fingerprint === state.fingerprint) return;
      state.fingerprint = undefined;
      const result = await syncGame(this, entry, {
        acceptedKinds: this.#acceptedKinds,
        allowsDeltas,
        signal,
        ...overrides,
      });
      for (const count of ['sent', 'received', 'applied', 'repaired'] as const) this.result[count] += result[count];
      if (!result.isPostponed) await updatePlainCopy(this, await this.catalog.get(entry.id), signal);
      if (!result.problem && !result.isPostponed) state.fingerprint = fingerprint;
    } catch (error) {
      if (!signal?.aborted) state.problem = toProblem(error);
    }
  }

  /** Syncs a game again, with the entry that its first exchange may have changed. */
  async #resyncGame(id: string, overrides: Partial<GameSyncOptions>): Promise<void> {
    await this.#syncGame(await this.catalog.get(id), overrides);
  }

  #hasPendingWork(entry: CatalogEntry): boolean {
    const isUnplaced = this.options.asked && entry.sources?.some(canBindByKey);
    return (
      isUnplaced ||
      this.#getState(entry).changes.some(
        ({ kind, hold }) => (!hold || hold === 'unconfirmed') && this.#acceptedKinds.includes(kind),
      )
    );
  }

  async #applyFirstFiles(entries: CatalogEntry[]): Promise<void> {
    const hasNewSlot = (entry: CatalogEntry) =>
      this.#getState(entry).changes.some(({ kind, hold }) => kind === 'new' && !hold);
    const isSearchDue = (entry: CatalogEntry) =>
      entry.sources?.every(({ root }) => !root) &&
      Math.abs(Date.now() - (this.#getState(entry).lastSearched ?? 0)) > SEARCH_INTERVAL_MS;
    const candidates = entries.filter((entry) => entry.steam && (isSearchDue(entry) || hasNewSlot(entry)));
    for (const entry of await filterInstalledGames(this, candidates)) {
      if (isSearchDue(entry)) {
        this.#getState(entry).lastSearched = Date.now();
        this.#gamesToBind.add(entry.id);
        await this.#resyncGame(entry.id, {});
      }
      if (hasNewSlot(entry) && (await acceptsFirstFiles(this, await this.catalog.get(entry.id)))) {
        await this.#resyncGame(entry.id, { acceptedKinds: [...this.#acceptedKinds, 'new'] });
      }
    }
  }

  async #reencrypt(): Promise<void> {
    const { catalog, settings, state, options } = this;
    const { directories, markers } = this.#listing;
    state.unprotected = undefined;
    if (settings.generation === 0 && markers.every(({ generation }) => generation === 0)) return;
    const files = await reencryptFiles(catalog.home, settings, directories, options.signal);
    state.unprotected = await describePasswordMismatch(settings, files, markers, listOtherComputers(state));
  }

  /** Measures the directories of the games that were removed from the list, which no exchange opens. */
  async #measureUnlistedGames(): Promise<void> {
    const listedDirectories = new Set(this.#entries.map((entry) => this.#getState(entry).directory));
    for (const [id, game] of Object.entries(this.state.games)) {
      if (this.#entries.some((entry) => entry.id === id)) continue;
      if (listedDirectories.has(game.directory)) Object.assign(game, { ownBytes: 0, computers: [] });
      else
        await GameDirectory.open(this.settings, game.directory).then(
          (directory) => recordUsage(this.settings, directory, game),
          () => {},
        );
    }
  }

  /** Copies all versions of the computer `id` into this computer's files, and removes those of its files that are then redundant. */
  async retire(id: string): Promise<void> {
    const hasFiles = ({ computers }: GameState) => computers.some((computer) => computer.id === id);
    for (const entry of this.#entries.filter((candidate) => hasFiles(this.#getState(candidate)))) {
      await this.#resyncGame(entry.id, { retiredPrefix: id, resendsPruned: true });
    }
    this.options.signal?.throwIfAborted();
    if (Object.values(this.state.games).some(hasFiles)) return;
    for (const { name, computer } of this.#listing.markers) {
      if (!computer.startsWith(id)) continue;
      for (const file of [name, formatCapabilityName(computer)]) await removeFile(join(this.settings.folder, file));
    }
  }

  /** Release 1f154a5 wrote another copy under each host name. Each is retired once, in case it is another computer's. */
  async #mergeFormerIdentities(): Promise<void> {
    const { state, settings } = this;
    for (const { id, name } of listOtherComputers(state)) {
      if (state.mergedComputers?.includes(id) || !isFormerIdentity(settings.secret, id, name)) continue;
      await this.retire(id);
      state.mergedComputers = [...(state.mergedComputers ?? []), id];
    }
  }

  /** `beforeBudget` runs after every game was synced. */
  async run(beforeBudget?: () => Promise<void>): Promise<void> {
    const { catalog, settings, state, options } = this;
    state.problem = undefined;
    state.lastChecked ??= Date.now();
    const verifies =
      options.thorough || (!options.only && Math.abs(Date.now() - state.lastChecked) > CHECK_INTERVAL_MS);
    const isFullPass = verifies || Math.abs(Date.now() - (state.lastFullPass ?? 0)) > DAY;
    const formerComputers = listOtherComputers(state);
    await persistIdentity(catalog.home, settings);
    this.#listing = await openBackupDirectory(settings);
    await removeDisabledPlainCopies(settings);
    await this.#reencrypt();
    // A save from another computer must not be written to a library that Steam has moved its game from.
    if (!options.asked) await followSteamMoves(catalog, await catalog.list(), options.computer);
    const repairErrors = options.asked ? await repairCatalog(catalog, options.computer) : [];
    for (const [name, error] of repairErrors) state.problem ??= toProblem(withLocation(name, error));
    const matched = await matchGames(this, this.#listing.directories);
    this.#entries = matched.entries;
    this.result.broughtBack = matched.broughtBack;

    const selected = this.#entries.filter(({ id }) => id === (options.only ?? id));
    let done = 0;
    await pLimit(CONCURRENCY).map(selected, async (entry) => {
      await this.#syncGame(entry, { verifies }, !isFullPass && !this.#hasPendingWork(entry));
      options.onProgress?.({ done: ++done, total: selected.length });
    });
    if (settings.apply && options.apply === undefined) await this.#applyFirstFiles(selected);
    options.signal?.throwIfAborted();
    const knownDirectories = new Set(this.#listing.directories);
    const isNewDirectory = ({ ownBytes, directory }: GameState) => ownBytes > 0 && !knownDirectories.has(directory);
    if (selected.some((entry) => isNewDirectory(this.#getState(entry)))) await syncDirectory(settings.folder);
    // The exchanges have replaced this computer's files that were too corrupt to re-encrypt.
    if (state.unprotected) await this.#reencrypt();
    if (!options.only && isFullPass) await this.#measureUnlistedGames();
    if (!options.only) await this.#mergeFormerIdentities();
    await beforeBudget?.();

    const computerIds = listOtherComputers(state).map(({ id }) => id);
    const hasMoreRoom = formerComputers.some(({ id }) => !computerIds.includes(id));
    for (const entry of hasMoreRoom ? this.#entries : []) {
      if (this.#getState(entry).isPruned) await this.#resyncGame(entry.id, { resendsPruned: true });
    }
    const gameIds = this.#entries.map(({ id }) => id);
    const budgetError = await enforceBudget(state, settings.budget, gameIds, (id, prune) =>
      this.#resyncGame(id, { prune }),
    );
    if (budgetError) state.problem = toProblem(budgetError);

    const problems = selected.flatMap((entry) => this.#getState(entry).problem ?? []);
    this.result.failed = problems.length;
    if (options.only) return;
    const writeError = problems.find(({ code }) => UNWRITABLE_ERRORS.includes(code));
    if (writeError) state.problem = writeError;
    else state.lastWorked = Date.now();
    if (isFullPass) state.lastFullPass = Date.now();
    if (verifies) state.lastChecked = Date.now();
  }
}

/** Runs `work` under the backup lock, and stores the resulting state, with the error if it throws. */
async function withPass<Result>(catalog: Catalog, options: SyncOptions, work: (pass: SyncPass) => Promise<Result>) {
  const { home } = catalog;
  async function run(): Promise<Result> {
    const state = readState(home);
    const pass = new SyncPass(catalog, getActiveSettings(home), state, options);
    try {
      return await recordRemoteChanges(home, pass.settings, () => work(pass));
    } catch (error) {
      if (!options.signal?.aborted) state.problem = toProblem(error);
      throw error;
    } finally {
      await reportBackupIssues(catalog, state).finally(() => writeState(home, state));
    }
  }
  const { only, signal, thorough: downloadsAll } = options;
  const game = only ? readState(home).games[only] : undefined;
  // Until a game is shared, another computer may have it in any directory.
  const gameDirectory = game && (game.computers.length > 0 || downloadsAll) ? game.directory : undefined;
  // A game's launch waits for a sync that is limited to it.
  const transferOptions = { gameDirectory, downloadsAll, signal, scrubs: !only };
  return withTransfers(catalog, transferOptions, () => withBackupLock(home, run, signal));
}

/** Throws if the backup directory as a whole cannot be used. `backupStatus` reports the errors of single games. */
export function syncGames(catalog: Catalog, options: SyncOptions = {}): Promise<SyncResult> {
  return withPass(catalog, options, async (pass) => {
    await pass.run();
    return pass.result;
  });
}

/** Repairs a game's history and its backup from each other. Returns the number of local versions that were repaired. */
export async function repairFromBackup(
  catalog: Catalog,
  { id }: CatalogEntry,
  password?: string,
  signal?: AbortSignal,
): Promise<number> {
  if (!readSettings(catalog.home)?.folder) return 0;
  const options = { only: id, thorough: true, apply: false, passwordOf: () => password, signal };
  return (await syncGames(catalog, options)).repaired;
}

/** Syncs, and retires the computer that has `nameOrId`. Versions that only it has move to this computer's files first. */
export async function retireComputer(
  catalog: Catalog,
  nameOrId: string,
  options: SyncOptions = {},
): Promise<RetireResult> {
  const computers = listOtherComputers(readState(catalog.home));
  const [computer, another] = computers.filter(({ id, name }) => id === nameOrId || name === nameOrId);
  if (!computer || another) {
    const known = computers.map(({ id, name }) => `${id} (${name})`);
    const text = computer
      ? msg('Several computers are called {name}. Give one of their ids: {known}.', { name: nameOrId, known })
      : msg('No other computer called {name} has files in the backup folder.', { name: nameOrId });
    throw new SlotkeeperError('no-computer', text);
  }
  return withPass(catalog, options, async (pass) => {
    const { state } = pass;
    let freedBytes = 0;
    await pass.run(async () => {
      const previousBytes = getUsage(state).totalBytes;
      await pass.retire(computer.id);
      freedBytes = Math.max(0, previousBytes - getUsage(state).totalBytes);
    });
    const names = new Map((await catalog.list()).map(({ id, name }) => [id, name]));
    const retainedGames = Object.entries(state.games).flatMap(([id, game]) =>
      game.computers.some((other) => other.id === computer.id) ? (names.get(id) ?? game.directory) : [],
    );
    return { name: computer.name, freedBytes, retainedGames };
  });
}

/** Moves this computer's copy of a linked game to a new directory, which ends its exchange with the other computers. */
export async function separateGame(catalog: Catalog, id: string, options: SyncOptions = {}): Promise<SyncResult> {
  const { name, sources } = await catalog.get(id);
  if (!sources || !readState(catalog.home).games[id]?.computers.length) {
    throw new SlotkeeperError(
      'no-computer',
      msg('No other computer shares a linked game {name} with this one.', { name }),
    );
  }
  return withPass(catalog, { ...options, only: id }, async (pass) => {
    const { state, settings } = pass;
    const sharedName = (state.games[id] as GameState).directory;
    const sharedDirectory = await GameDirectory.open(settings, sharedName);
    await trashArrivingSlots(await Replica.open(catalog, await catalog.get(id), settings, options.passwordOf?.(id)));
    state.games[id] = createGameState(randomBytes(8).toString('hex'));
    await pass.run();
    const { problem } = state.games[id];
    if (problem) throw new SlotkeeperError(problem.code, problem.text);
    for (const { writer, subject } of sharedDirectory.files.filter((file) => isOwnWriter(settings, file.writer))) {
      await sharedDirectory.removeFilesBefore(writer, subject, Infinity);
    }
    return pass.result;
  });
}
