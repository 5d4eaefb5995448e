// Where a store's bytes lie. A backend knows nothing of what they mean; `testing/conformance.ts` is its contract.
import type { SlotId } from '../model.ts';
import type { Digested } from './types.ts';

export type Awaitable<Value> = Value | Promise<Value>;

export type Area = 'saveData' | 'trash';

/** A slot's files, beside its versions. Their names are lowercase letters, digits and hyphens. */
export type Kind = 'blobs' | 'packs' | 'notes' | 'versions' | 'parity';

export interface FileInfo {
  name: string;
  size: number;
  /** Seconds: what `write` was given, until anything else changes the file. */
  modified: number;
  /** Milliseconds: when it came to this place. */
  arrived: number;
}

/** Only after a tool has merged two copies of a folder do several keys share a number. */
export interface VersionFile {
  number: number;
  key: string;
}

export interface Top {
  /** The highest number that has landed, or 0. */
  number: number;
  /** Absent if that version is lost. */
  key?: string;
  /** There are signs that another copy of the slot was merged into this one. */
  mixed?: boolean;
  /** With those signs: the versions that landed last in each copy. */
  ends?: VersionFile[];
  /** Paths that the store did not write, where they were seen on the way. */
  strays?: string[];
  /** Set by `refreshTop`. While the backend sees this value, the other members still hold. */
  fingerprint?: number;
}

/** The objects that compaction has moved out of all slots of a store, as they were when it was opened. */
export interface ObjectArchive {
  /** Differs once any of its files was added, removed or touched. */
  readonly stamp: string;
  /** The bytes of its files. */
  readonly size: number;
  has(digest: string): boolean;
  /** The bytes that this object adds, or 0 if it is absent. */
  getStoredSize(digest: string): number;
  /** Checks the digest. Returns undefined if there is no intact copy. */
  read(object: Digested): Promise<Uint8Array | undefined>;
}

export interface SlotFiles {
  /** For messages. */
  place(kind?: Kind, name?: string): string;
  placeOf(version: VersionFile): string;
  /** Undefined if there is no such slot. */
  top(): Awaitable<Top | undefined>;
  /** Like `top`, but returns `previous`, an earlier result of either method, where it can prove that nothing has changed. */
  refreshTop?(previous: Top): Top | undefined;
  /** In any order. */
  versions(): Awaitable<VersionFile[]>;
  readVersion(version: VersionFile): Awaitable<Uint8Array | undefined>;
  list(kind: Kind): Awaitable<FileInfo[]>;
  /** Cheaper than `list`, where that takes a system call for each file. */
  listNames?(kind: Kind): string[];
  stat(kind: Kind, name: string): Awaitable<FileInfo | undefined>;
  /** By default all of it. Shorter where the file ends. The caller does not change the bytes. */
  read(kind: Kind, name: string, start?: number, length?: number): Awaitable<Uint8Array | undefined>;
  /**
   * Nobody waits for a lock. A `tidy` session interrupts all earlier sessions of the slot, in any process, and a `write`
   * session interrupts earlier `tidy` ones. Throws `slot-missing`. For an `overdue` one, they may hold back a moment first.
   */
  begin(purpose: 'write' | 'tidy', overdue?: boolean): Promise<Session>;
  /** Undefined if the store has no archive. A session may rely on one that it has opened itself. */
  archive?(): Promise<ObjectArchive | undefined>;
  /** The intact content of a damaged file, from its parity. */
  recover?(kind: Kind, name: string): Uint8Array | undefined;
  recoverVersion?(version: VersionFile): Uint8Array | undefined;
  /** Whether its manifest has no file of its own, and lies in one of the files of the kind `versions`. */
  isPackedVersion?(version: VersionFile): boolean;
  /** Whether one of those files is damaged, so that `versions` may leave some out. */
  hasUnreadableVersions?(): boolean;
  /** Whether a session seems to be under way. */
  busy?(): boolean;
  /** Sets a file's `modified`, by default to now, after which every process reads it before trusting it. */
  retime?(kind: Kind, name: string, modified?: number): void;
  /** Forgets the signs of a merge that these versions left. */
  unmix?(isSettled: (version: VersionFile) => boolean): void;
  /** Files that the store did not write, with their bytes if they may be versions. */
  strays?(): { place: string; bytes?: Uint8Array }[];
  /** Milliseconds: when it was last moved. */
  moved?(): number;
}

/** Once it is interrupted, whatever would change the slot throws instead. */
export interface Session {
  /** Makes or replaces a file, whole or not at all. It may wait for `flush` or `land`, which then report its failure. */
  write(kind: Kind, name: string, parts: readonly Uint8Array[], modified?: number): Promise<void>;
  /** Resolves once all writes are durable. */
  flush(): Promise<void>;
  /** Flushes and adds a version, durably. False if the number is taken; after true, only `end` may follow. */
  land(version: VersionFile, bytes: Uint8Array): Promise<boolean>;
  /** Durable before any later `remove`. Absent files and versions are no error. `keepPacked` spares copies in `versions`. */
  removeVersions(versions: readonly VersionFile[], options?: { keepPacked?: boolean }): Promise<void>;
  replaceVersion(version: VersionFile, bytes: Uint8Array): Promise<void>;
  remove(kind: Kind, name: string): Promise<void>;
  interrupted(): Awaitable<boolean>;
  /** Never throws. Writes that were not flushed may be dropped. */
  end(): Promise<void>;
}

/** A slot that nobody else sees yet. */
export interface DraftSlot {
  files: SlotFiles;
  /** Under the wanted id if no slot has it, in the trash either, and otherwise under one that was never given out. */
  publish(wanted?: SlotId): Promise<SlotId>;
  discard(): Promise<void>;
}

/** Small files of the whole store. */
export type StoreFile = 'marker' | 'budget';

export interface DiskSpace {
  freeBytes: number;
  totalBytes: number;
}

export interface Backend {
  /** Names the store in messages. Writes to one place are queued together. */
  readonly place: string;
  placeOf?(file: StoreFile): string;
  read(file: StoreFile): Awaitable<Uint8Array | undefined>;
  /** Whole and durably. Writing the marker makes the store. With `ifAbsent`, a file that is there stays. */
  write(file: StoreFile, bytes: Uint8Array, options?: { ifAbsent?: boolean }): Promise<void>;
  /** Decimal numbers, ascending. */
  ids(area: Area): Awaitable<SlotId[]>;
  /** Ids that start with a slash always exist in `saveData`, with a top of 0 at first, and `ids` leaves them out. */
  slot(id: SlotId, area: Area): SlotFiles;
  draft(): Promise<DraftSlot>;
  /** To the other area, under its id or else a new one, which it returns. Throws `slot-missing`. */
  move(id: SlotId, from: Area): Promise<SlotId>;
  /** Removes a slot from the trash, in one step. An absent one is no error. */
  erase(id: SlotId): Promise<void>;
  /** Is given the ids of the versions that are about to be erased, so that a backup does not restore them. */
  recordErased?(versionIds: readonly string[]): Promise<void>;
  /** Makes all drafts fail, and removes what unfinished writes left. */
  dropDrafts(): Promise<void>;
  /** Is called after each write, for watchers. */
  announce?(): void;
  /** Paths among the slots that the store did not write. */
  strays?(): string[];
  /** Undefined where the size of the disk is unknown. */
  getDiskSpace?(): DiskSpace | undefined;
  close?(): void;
}
