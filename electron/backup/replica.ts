// This computer's copy of a game's history, for a store and a linked game alike.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SlotId } from '../../shared/model.ts';
import type { StoredVersion } from '../../shared/saves/read/summary.ts';
import { STANDING } from '../../shared/saves/types.ts';
import { writeStateFile } from '../filesystem/state-file.ts';
import type { Catalog, CatalogEntry } from '../games/catalog/catalog.ts';
import type { Game } from '../games/game.ts';
import { withLock } from '../filesystem/lock.ts';
import { isLinked } from '../games/linked-game/index.ts';
import { getReceiveStatePath, readReceiveState } from '../games/linked-game/snapshot/receive-state.ts';
import { toRecord } from '../games/linked-game/snapshot/record.ts';
import { updateOverview } from '../games/health/overview.ts';
import { statPath } from '../filesystem/disk.ts';
import { getArchiveDirectory } from '../store/archive/directory.ts';
import { computeDigest, Store, type StoredSlot } from '../store/index.ts';
import { getSlotIdentity } from './chain.ts';
import { getWriterId } from './computer.ts';
import { AppliedChanges } from './applied-changes.ts';
import type { ActiveSettings } from './settings.ts';

export interface LocalSlot {
  /** Its id in the store, or its entry in the trash. */
  key: SlotId;
  uid: string;
  /** A linked slot's id. */
  slot?: SlotId;
  /** See `getSlotIdentity`. */
  identity: string;
  trashed: boolean;
  stored: StoredSlot;
  /** The current version's id. Empty for the settings, template and config before their first version. */
  head: string;
  /** By id: the current version, and then the others, newest first. */
  versions: Map<string, StoredVersion>;
  /** Some version is known to be damaged in the history, as opposed to having been saved damaged by its game. */
  isCorrupt: boolean;
  /** Some version's manifest is unreadable, so `versions` lacks it. */
  hasLostManifest: boolean;
  /** The game deleted the slot's files, here or on the computer that the slot came from. */
  isAbsent?: boolean;
  /** The game saved over a save from another computer, and the user has not chosen yet. */
  disputed?: boolean;
}

export function getStoreRoot(catalog: Catalog, entry: CatalogEntry): string {
  return entry.sources ? catalog.getHistoryDirectory(entry.id) : catalog.getSaveDirectory(entry);
}

/** When compaction last changed the store's archives. Undefined if it has none. */
export function getCompactedTime(storeRoot: string): number | undefined {
  return statPath(getArchiveDirectory(storeRoot))?.mtimeMs;
}

export class Replica {
  readonly slots: LocalSlot[] = [];
  /**
   * The identities of slots that came from another computer and are not among the game's files yet. A save that the game
   * writes there meanwhile only appears to descend from them, so such a slot is not sent.
   */
  readonly arriving: Set<string>;
  /** The identities of slots that went straight to the trash, because their game had deleted them elsewhere. */
  readonly receivedAbsent: Set<string>;
  /** By identity: the slots of which versions are missing from the backup, with the ids that were received. */
  readonly incompleteSlots: Map<string, string[]>;
  readonly appliedChanges: AppliedChanges;
  readonly #stateFile: string;
  #game?: Promise<Game>;
  #isGameRunning?: Promise<boolean>;

  private constructor(
    readonly catalog: Catalog,
    readonly entry: CatalogEntry,
    readonly store: Store,
    /** Names its files. A history that was lost and restarted is another writer, and so receives the old one's versions. */
    readonly writer: string,
    readonly password: string | undefined,
  ) {
    this.appliedChanges = new AppliedChanges(catalog.getFilePath(entry.id, 'taken.json'));
    const gameDirectory = catalog.getFilePath(entry.id, '');
    this.#stateFile = getReceiveStatePath(gameDirectory);
    const state = readReceiveState(gameDirectory);
    this.arriving = new Set(state?.slots);
    this.receivedAbsent = new Set(state?.absent);
    this.incompleteSlots = new Map(state?.incomplete);
  }

  static async open(catalog: Catalog, entry: CatalogEntry, { computer }: ActiveSettings, password?: string) {
    const options = entry.sources
      ? { create: true, compress: true }
      : { password, create: entry.folder === undefined, allowPlain: true };
    const store = await Store.open(getStoreRoot(catalog, entry), options);
    try {
      const writer = getWriterId(computer, await store.identity());
      const replica = new Replica(catalog, entry, store, writer, password);
      for (const stored of await store.listSlots()) replica.slots.push(await replica.#describe(stored, false));
      for (const key of STANDING) await replica.load(key);
      for (const { entry: key } of await store.listTrash()) await replica.load(key, true);
      return replica;
    } catch (error) {
      await store.close();
      throw error;
    }
  }

  /** Persists `arriving`, `receivedAbsent` and `incompleteSlots`. */
  saveState(): Promise<void> {
    return writeStateFile(this.#stateFile, {
      format: 1,
      slots: [...this.arriving],
      absent: [...this.receivedAbsent],
      incomplete: [...this.incompleteSlots],
    });
  }

  async setArriving(identity: string, isArriving: boolean): Promise<void> {
    if (this.arriving.has(identity) === isArriving) return;
    this.arriving[isArriving ? 'add' : 'delete'](identity);
    await this.saveState();
  }

  /** Present for an encrypted store. It changes with the store's password. */
  get passwordFingerprint(): string | undefined {
    return this.store.encrypted
      ? computeDigest(readFileSync(join(this.store.root, 'store.json'))).slice(0, 16)
      : undefined;
  }

  async #describe(stored: StoredSlot, trashed: boolean): Promise<LocalSlot> {
    const key = stored.id;
    const history =
      stored.version || this.arriving.has(key) ? await this.store.history(key, { trashed, meta: true }) : [];
    const versions = new Map(history.flatMap((version) => (version.versionId ? [[version.versionId, version]] : [])));
    const uid = STANDING.includes(key) ? key : (stored.uid ?? '');
    const slot = this.entry.sources && toRecord(stored.meta)?.id;
    const head = (stored.version && history[0]?.versionId) || '';
    const isCorrupt =
      stored.damage !== undefined || history.some(({ damage, meta }) => damage && !toRecord(meta)?.damage);
    const hasLostManifest = versions.size < history.length;
    const identity = getSlotIdentity({ uid, slot });
    return { key, uid, slot, identity, trashed, stored, head, versions, isCorrupt, hasLostManifest };
  }

  /** Reads a slot. `known` is the same slot before a change, and is updated in place. */
  async load(key: SlotId, trashed = false, known?: LocalSlot): Promise<LocalSlot | undefined> {
    const stored = await this.store.head(key, { trashed });
    if (!stored) return undefined;
    const local = await this.#describe(stored, trashed);
    if (known) return Object.assign(known, local);
    this.slots.push(local);
    return local;
  }

  async reload(local: LocalSlot): Promise<void> {
    await this.load(local.key, local.trashed, local);
  }

  /** Opens the game on first use. */
  game(): Promise<Game> {
    return (this.#game ??= this.catalog.open(this.entry, this.password));
  }

  /** As of the first call, since listing the processes may take a second. False for a store. */
  isGameRunning(): Promise<boolean> {
    const detect = async (game: Game) => isLinked(game) && (await game.timeline.detectActivity()) === 'running';
    return (this.#isGameRunning ??= this.game().then(detect));
  }

  /** The runtime recomputes a game's overview only when its files change. */
  async updateOverview(): Promise<void> {
    if (this.entry.sources) await updateOverview(this.catalog, this.entry.id, await this.game());
  }

  /** A linked game's list of versions changes only under its lock. */
  withHistoryLock<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.entry.sources ? withLock(this.store.root, work) : work();
  }

  async close(): Promise<void> {
    await (await this.#game?.catch(() => undefined))?.close();
    await this.store.close();
  }
}
