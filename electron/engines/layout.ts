import type { IgnoredPath } from '../../shared/link.ts';
import type { Text } from '../../shared/messages/text.ts';
import type { SlotId } from '../../shared/model.ts';
import type { ObjectDocument } from '../../shared/values/node.ts';
import type { FormatOptions } from '../formats/format.ts';
import type { Inspection } from '../formats/inspect.ts';
import type { ListedFile } from './listing.ts';
import type { SaveReader } from './save-reader.ts';
import type { SlotFile } from '../filesystem/slot-file.ts';

/** What the game's index says of one slot, and nothing of the others. */
export interface IndexEntry {
  /** The index's file name. */
  index: string;
  bytes: Uint8Array;
}

/** All that a slot is, and all that a version keeps. */
export interface SlotState {
  objects: ReadonlyMap<string, SlotFile>;
  /** By their paths within the slot's folder. A game may save into them without making them first. */
  emptyFolders?: string[];
  entry?: IndexEntry;
  /** The slot owns part of a file that could not be taken apart, so all of that file stands in for it. */
  whole?: boolean;
}

export interface FileChange {
  path: string;
  bytes: Uint8Array;
}

export interface FoundSlot {
  id: SlotId;
  name: string;
  /** By object name. */
  files: ReadonlyMap<string, ListedFile>;
  emptyFolders?: string[];
  /** The folder that is the slot, with all that it holds. */
  folder?: string;
  /** The object to open on, where the layout knows. */
  main?: string;
  /** The slot's entry in the index, spelt so that a change shows. */
  entryText?: string;
  /** Where the slot owns only part of its files: what tells that part's changes, its size, and how it reads. */
  part?: { stamp: string; size: number; inspection: Inspection; bytes?: Uint8Array };
  /** Where the index knows better than the files' times. */
  updated?: number;
  playTime?: number;
  notices?: Text[];
}

export interface Found {
  slots: FoundSlot[];
  indexes?: ListedFile[];
  /** Join the game's settings, under their paths. */
  settings?: ListedFile[];
  /** Files and folders that are no part of any save, unless the user takes them in. */
  ignored?: IgnoredPath[];
}

/** What the game's own load screen says of a slot. */
export interface Description {
  name?: string;
  money?: string;
  /** Seconds. */
  playTime?: number;
}

/** A slot that history knows, which tells a layout its own files when they are too damaged to recognise. */
export interface KnownSlot {
  id: SlotId;
  layout: string;
  paths: readonly string[];
  entry?: IndexEntry;
}

/** For slots that share a file. A part is encrypted if its file is. */
export interface Parts {
  extract(file: Uint8Array, id: SlotId, options: FormatOptions): Uint8Array | undefined;
  replace(file: Uint8Array | undefined, id: SlotId, part: Uint8Array | undefined, options: FormatOptions): Uint8Array;
  rename(part: Uint8Array, from: SlotId, to: SlotId, options: FormatOptions): Uint8Array;
  /** For a part from elsewhere, whose password the folder does not have. */
  decrypt(part: Uint8Array, options: FormatOptions): Uint8Array;
  /** The slots in a save file from elsewhere, as they would be called in the file of `sibling`. */
  idsIn(file: Uint8Array, sibling: SlotId, options: FormatOptions): SlotId[];
}

/** For a slot whose files refer to each other. Paths are relative to its directory. */
export interface Database {
  marker: string;
  /** Whether these files can load without any other. */
  isComplete(paths: readonly string[]): boolean;
  /** The file in the subdirectory `directory` that the marker's bytes refer to. Undefined if they omit that directory. */
  getReferencedPath?(markerBytes: Uint8Array, directory: string): string | undefined;
}

/** How one kind of game arranges its slots. `SETTINGS` and `TEMPLATE` are found and written like slots. */
export interface Layout {
  /** Histories and exports record it, so it never changes, and neither does what `pathOf` gives. */
  readonly name: string;
  readonly title: Text;
  /** Each save writes the same files, so a slot that loses one is damaged. */
  readonly fixedFiles?: boolean;
  /** For a file whose format cannot tell. It counts as damage only where the last intact version was not cut too. */
  isCut?(object: string, file: SlotFile): Promise<boolean>;
  /**
   * Picks its own among the files that no earlier layout took. These may be only a few slots' files, so what else the
   * folder holds is told by its listing. `getSlotRoot` is `slotRoot` with this listing's account directories.
   */
  find(
    folder: SaveReader,
    files: readonly ListedFile[],
    known: readonly KnownSlot[],
    getSlotRoot?: (path: string) => string,
  ): Promise<Found>;
  /** Where an object of a slot lies. Undefined where this layout has no such slot or object. */
  pathOf(folder: SaveReader, id: SlotId, object: string): string | undefined;
  /** Where a slot can be a single object, named after it. */
  objectOf?(id: SlotId): string;
  /** What an object is called in a copy of its slot. By default `objectOf(to)`, or else as before. */
  rename?(object: string, from: SlotId, to: SlotId): string | undefined;
  /** Where the layout serves several engines: whether the folder's one can load this slot. */
  accepts?(folder: SaveReader, id: SlotId): boolean;
  /** Ids that the game can load, best first, for a slot that was or would like to be `like`. */
  newIds(folder: SaveReader, like: SlotId): Promise<Iterable<SlotId>>;
  /** The id that a save file from elsewhere would like, if it can be a slot beside `sibling`. */
  adopt?(name: string, document: ObjectDocument, sibling: SlotId | undefined, folder: SaveReader): SlotId | undefined;
  /** Whether the game has a copy beside these files, and loads the newer. They are then restored with the time of now. */
  hasOtherCopy?(folder: SaveReader, paths: readonly string[]): boolean;
  /** What to know before a slot is added or deleted. */
  caution?(folder: SaveReader): Text | undefined;
  /** Reads the save, so it is asked only for slots that are shown. */
  describe?(folder: SaveReader, slot: FoundSlot): Promise<Description | undefined>;
  /** A picture of the slot. */
  thumbnail?(folder: SaveReader, slot: FoundSlot): (() => Promise<Uint8Array | undefined>) | undefined;

  readonly index?: {
    entry(folder: SaveReader, id: SlotId): Promise<IndexEntry | undefined>;
    /** Gives the slot its entry or, without a state, takes it away. Undefined where the index stays as it is. */
    update?(folder: SaveReader, id: SlotId, state: SlotState | undefined): Promise<FileChange | undefined>;
  };

  readonly parts?: Parts;
  readonly database?: Database;
}
