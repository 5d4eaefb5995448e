import type { Problem } from '../../shared/errors.ts';
import type { Finding } from '../../shared/game-status.ts';
import type { GameHealth, GameStatistics } from '../../shared/health.ts';
import type { Text } from '../../shared/messages/text.ts';
import type {
  Progress,
  SlotDetails,
  SlotId,
  SlotSummary,
  TrashEntry,
  VerifyReport,
  VersionSummary,
} from '../../shared/model.ts';
import type { Node, ObjectDocument } from '../../shared/values/node.ts';
import type { Profile } from '../profiles/schema.ts';
import type { GameStorage } from './game-storage.ts';
import type { Reported } from './health/record.ts';

export interface Job {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface Transfer extends Job {
  /** Is told of each thing that is left out, or that arrives under another id. */
  onSkip?: (note: Text) => void;
}

export interface ImportOptions extends Transfer {
  password?: string;
  /** For a linked game: throws `other-game` for saves that are unlike its own. */
  rejectsOtherGame?: boolean;
  /** For a store: the file is a slot's objects as JSON, of this data version or else the game's newest. */
  objects?: boolean;
  dataVersion?: number;
}

export interface SlotObject {
  /** Equal for equal content, in any slot or version of the game. */
  readonly digest: string;
  /** Of a linked game's file, in bytes. */
  readonly size?: number;
  /** Parses on the first call, and returns the same document after that. */
  open(): ObjectDocument;
}

/** One version of a slot, read into memory. */
export interface SlotContent {
  readonly version: number;
  /** Given where numbers can repeat: a store that is made anew counts from 1 again. */
  readonly id?: string;
  /** Given where a merge can move the slot and leave another under its id. */
  readonly uid?: string;
  readonly dataVersion?: number;
  readonly objects: ReadonlyMap<string, SlotObject>;
}

/** New documents by object name; undefined removes the object. */
export type ObjectChanges = ReadonlyMap<string, ObjectDocument | undefined>;

/** What a linked game lacks, because its own files determine its objects, thumbnails, template and password. */
export interface NativeSaves {
  newObject(value: Node): ObjectDocument;
  /** Differs once the directory is gone or contains another store. The game must then be opened again. */
  getIdentity(): Promise<string>;
  /** The current id of the slot with this `uid`. */
  findIdByUid(uid: string): Promise<SlotId | undefined>;
  /** Of several slots with this name, the oldest, as in the library. */
  findIdByName(name: string): Promise<SlotId | undefined>;
  /** Undefined removes the image. */
  setThumbnail(slot: SlotId, image: Uint8Array | undefined): Promise<void>;
  setTemplate(slot: SlotId): Promise<void>;
  isEncrypted(): boolean;
  /** Undefined removes the password. */
  setPassword(password: string | undefined, job?: Job): Promise<void>;
}

/** What a store lacks, because each of its saves is a version already. */
export interface LiveFiles {
  /** The user's profiles that may apply to the game. */
  readonly profiles?: readonly Profile[];
  /** Makes a version of every slot that changed on disk, and returns those slots. */
  snapshot(job?: Job): Promise<SlotId[]>;
  /** Like `snapshot`, but returns the findings that are not in `reported`, and updates it. */
  capture(job?: Job, reported?: Reported): Promise<Finding[]>;
  /** The sources that are absent or empty and, with `unreadable`, the files that no snapshot can read. */
  missing(options?: { unreadable?: boolean }): Promise<Problem[]>;
  /** The warning before a slot is added or deleted. Undefined for a `slot` that exists and remains. */
  caution(slot?: SlotId): Promise<Text | undefined>;
  usesSteamCloud(): boolean;
  /** Updates the stored issues that a scan of the files can determine. */
  checkHealth(): Promise<GameHealth>;
  getStatistics(): Promise<{ statistics: GameStatistics; histories: Map<SlotId, VersionSummary[]> }>;
}

/**
 * A store or a linked folder, as the window and the command line see it. Several threads and processes may hold the
 * same game. `SETTINGS` and `TEMPLATE` stand for a slot in `read`, `write`, `history`, `pin` and `restore`; where the
 * game has none yet, they read as version 0 without objects. An unknown slot throws `slot-missing`.
 */
export interface Game {
  readonly kind: 'store' | 'linked';
  readonly storage: GameStorage;
  /** Present where the saves are in Slotkeeper's own format. */
  readonly native?: NativeSaves;
  /** Present where another program writes the saves, and the store contains their history. */
  readonly files?: LiveFiles;

  /** In no particular order. */
  listSlots(): Promise<SlotSummary[]>;
  /** The bytes of a PNG, JPEG or WebP image. */
  thumbnail(slot: SlotId): Promise<Uint8Array | undefined>;
  /** Starts from the template where there is one. */
  createSlot(name: string): Promise<SlotId>;
  /** Copies a version, by default the current one, into a new slot. */
  duplicate(slot: SlotId, options: { name?: string; version?: number }): Promise<SlotId>;
  /** Keeps edited content as a new slot, also when the slot that it was read from is gone. */
  saveAsNew(from: SlotId, base: SlotContent, changes: ObjectChanges, name: string): Promise<SlotId>;
  setDetails(slot: SlotId, details: Partial<SlotDetails>): Promise<void>;

  /** By default the current version. A linked slot that changed on disk is snapshotted first. */
  read(slot: SlotId, version?: number, job?: Job): Promise<SlotContent>;
  /** Saves a manual edit as one version and returns its number. Throws `stale` if `base` is no longer current. */
  write(slot: SlotId, base: SlotContent, changes: ObjectChanges): Promise<number>;

  /** Newest first. */
  history(slot: SlotId): Promise<VersionSummary[]>;
  pin(slot: SlotId, version: number, mark: { pinned: boolean; label: string }): Promise<void>;
  /** Makes an earlier version current, as a new version, whose number it returns. Also repairs a damaged slot. */
  restore(slot: SlotId, version: number): Promise<number>;
  hasTemplate(): Promise<boolean>;
  /** Gives a slot the template's objects, as a new version. */
  reset(slot: SlotId): Promise<number>;

  /** Returns the trash entry. */
  deleteSlot(slot: SlotId): Promise<string>;
  /** Newest first. */
  listTrash(): Promise<TrashEntry[]>;
  undelete(entry: string): Promise<SlotId>;
  /** Removes these entries for good. */
  emptyTrash(entries: string[]): Promise<void>;

  /** Writes slots or, without a list, the whole game with its settings, template and config, as one file. */
  exportTo(file: string, slots?: SlotId[], options?: Transfer & { history?: boolean }): Promise<void>;
  /** Adds the slots of an export, or makes a slot from a save file of a kind that this game takes. Overwrites nothing. */
  importFrom(file: string, options?: ImportOptions): Promise<SlotId[]>;

  verify(job?: Job): Promise<VerifyReport>;
  /** Ends the notice that two histories of the slot diverged. */
  dismissMeeting(slot: SlotId): Promise<void>;
  close(): Promise<void>;
}
