import type { FormattedProblem } from '../errors.ts';
import type { Computer, Facts, Progress, Reason, SlotDetails, SlotId, SlotSummary, TrashEntry } from '../model.ts';
import { SETTINGS, TEMPLATE } from '../model.ts';

/** What is known about a game as a whole. It is kept and versioned like the settings. */
export const CONFIG: SlotId = '/config';

/** These exist from the start, as version 0. */
export const STANDING = [SETTINGS, TEMPLATE, CONFIG];

export type Encoding = 'cbor' | 'json' | 'bytes';

/** The store keeps `bytes` without copying them, and shares them between reads: never change them. */
export interface StoredObject {
  encoding: Encoding;
  bytes: Uint8Array;
  /** A little JSON that travels with the object, such as a file's time. */
  meta?: unknown;
}

/** A part may be overwritten once the next one is asked for. */
export type ByteStream = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export interface Digested {
  size: number;
  /** SHA-256 of the bytes, in hex. */
  digest: string;
}

export interface StreamedObject {
  encoding: Encoding;
  /** As far as it is known. The stream decides. */
  size: number;
  /** If the slot holds these bytes intact, the stream is not opened. */
  digest?: string;
  /** May be called again. */
  stream(): ByteStream;
  meta?: unknown;
}

/** Bytes that the slot holds already. If it does not, or they are damaged, the write throws `not-kept`. */
export interface CarriedObject extends Digested {
  encoding: Encoding;
  meta?: unknown;
}

export type NewObject = StoredObject | StreamedObject | CarriedObject;

export interface ObjectInfo extends CarriedObject {
  name: string;
}

/** One version of a slot, without its bytes. */
export interface VersionInfo extends SlotDetails {
  /** A label that counts in this store only. */
  version: number;
  /** The same everywhere. Empty for version 0. */
  versionId: string;
  parents: string[];
  computer?: Computer;
  /** The slot's identity, which is the same in every copy of it. */
  uid: string;
  time: number;
  reason: Reason;
  restoredFrom?: number;
  changed: string[];
  created: number;
  /** The time of the last version that did more than change the details. */
  updated: number;
  playTime?: number;
  dataVersion?: number;
  facts?: Facts;
  meta?: unknown;
  /** What its writer said was wrong with its content. */
  flaw?: FormattedProblem;
  objects: ObjectInfo[];
  thumbnail?: ObjectInfo;
}

export type LoadedObjects = Map<string, StoredObject & { digest: string }>;

/** What a new version makes different. Whatever is absent stays as it was. */
export interface VersionChange {
  reason: Reason;
  /** Undefined removes the object. */
  objects?: ReadonlyMap<string, NewObject | undefined>;
  /** Nothing stays but the details. This also works on a slot whose current version cannot be read at all. */
  replace?: boolean;
  details?: Partial<SlotDetails>;
  playTime?: number;
  dataVersion?: number;
  /** Null removes the image. */
  thumbnail?: Uint8Array | null;
  /** For a save menu. They replace the earlier ones. */
  facts?: Facts;
  /** A little JSON about the whole slot, which listings return. */
  meta?: unknown;
  /** By default now. */
  time?: number;
  created?: number;
  updated?: number;
  /** For a new slot. By default a random one. */
  uid?: string;
  restoredFrom?: number;
  /** Throws `stale` unless this version, by id or by number, is the current one. */
  base?: string | number;
  /** The ids of its parents beside the current version. */
  merges?: string[];
  pinBefore?: boolean;
  /** The content is damaged as the game wrote it. History shows that, and keeps the version before for good. */
  flaw?: FormattedProblem;
  /** Whether the version before stays for good. By default it does if the slot shrank sharply or lost an object. */
  breaks?: boolean;
  /** Adds no version if the objects, with their `meta`, and the slot's `meta` would stay as they are. */
  skipUnchanged?: boolean;
}

/** Stores a stream's bytes for the version that is being planned, which can then carry them by their digest. */
export type Keep = (stream: ByteStream, size: number) => Promise<Digested>;

/** Makes a change from the current version. It runs again if another writer gets in first, and must not call the store. */
export type Plan = (
  current: VersionInfo,
  load: () => Promise<LoadedObjects>,
  keep: Keep,
) => VersionChange | Promise<VersionChange>;

export type StoredSlot = SlotSummary & { uid?: string; meta?: unknown };
export type StoredTrashEntry = TrashEntry & { slot: StoredSlot };

export interface Mark {
  pinned: boolean;
  label: string;
}

/** The part of an `AbortSignal` that is needed. */
export interface Signal {
  readonly aborted: boolean;
  throwIfAborted(): void;
}

export interface Job {
  signal?: Signal;
  onProgress?: (progress: Progress) => void;
}

export interface MaintenanceJob extends Job {
  /** Nobody has asked for it, so it gives way to every save that is under way. */
  isIdle?: boolean;
}

export interface ReadOptions extends Job {
  /** By number or by id. By default the current one. */
  version?: number | string;
  /** Chooses the objects to read, by default all. */
  pick?: (name: string, info: VersionInfo) => boolean;
  /** Reads a slot in the trash. */
  trashed?: boolean;
}

/** Bytes that can be read at any place, such as a file or a Blob. */
export interface ByteSource {
  /** For messages. */
  name: string;
  size: number;
  /** Shorter where it ends. */
  read(start: number, length: number): Promise<Uint8Array>;
}
