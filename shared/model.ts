import type { Problem } from './errors.ts';
import type { Text } from './messages/text.ts';

/** A slot's id within its game: a store's number in decimal, or a linked slot's file or folder name. */
export type SlotId = string;

/** A game's settings and its template are read, edited and versioned like slots. No file can have these names. */
export const SETTINGS: SlotId = '/settings';
export const TEMPLATE: SlotId = '/template';

/** What a user may change about a slot without touching its values. */
export interface SlotDetails {
  name: string;
  note: string;
  tags: string[];
}

/** A few small values for a save menu, such as a level and a place. */
export type Facts = Record<string, string | number | boolean | null>;

export interface Computer {
  id: string;
  name: string;
}

/** Times here are milliseconds since 1970. */
export interface SlotSummary extends SlotDetails {
  id: SlotId;
  created: number;
  updated: number;
  /** Seconds. */
  playTime?: number;
  /** Of a linked slot: where in the game the player saved. */
  location?: string;
  /** Bytes of the current version's objects. */
  size: number;
  /** The current version; 0 for a linked slot that has no snapshot yet. */
  version: number;
  /** The current version's id. Compare it within one slot only: copies share it, and so can slots from release 0.1.0. */
  versionId?: string;
  dataVersion?: number;
  facts?: Facts;
  hasThumbnail: boolean;
  /** Of a linked slot of several files: the object to open on. */
  mainFile?: string;
  /** Another copy of the slot's history met this one. This is the version that the other one ended with. */
  met?: number;
  /** Why the slot cannot be loaded, and the version that can. */
  damage?: Problem & { lastIntact?: number };
  /** Things to know: a sync tool's conflict copy, a slot that the game's index lacks. */
  notices?: Text[];
  /** The folder of this linked slot is gone, so it shows as it was last kept. */
  missing?: boolean;
}

export type Reason = 'create' | 'save' | 'edit' | 'restore' | 'import' | 'migrate' | 'duplicate' | 'reset' | 'details';

/** Why a version stays for good: the first with content, the last of a sitting, before a break, or of another branch. */
export type Milestone = 'first' | 'sitting' | 'break' | 'branch';

/** What a player would notice of a linked slot's version. `playTime` is in seconds. */
export interface VersionFacts {
  location?: string;
  level?: string;
  money?: string;
  playTime?: number;
  /** The user's own pinned fields. */
  pinnedFields?: { label: string; value: string }[];
}

export interface VersionSummary {
  version: number;
  /** The same in every copy of the slot. Absent where the version cannot be read. */
  versionId?: string;
  parents?: string[];
  computer?: Computer;
  milestones?: Milestone[];
  /** The current version does not descend from it. */
  aside?: boolean;
  time: number;
  reason: Reason;
  /** The objects that this version added, changed or removed. */
  changed: string[];
  size: number;
  dataVersion?: number;
  /** The version that a restore brought back. */
  restoredFrom?: number;
  pinned: boolean;
  label: string;
  damage?: Problem;
  /** The game was still writing when its files were copied. */
  mayBeTorn?: boolean;
  facts?: VersionFacts;
  /** The slot gained or lost files because they are grouped differently, and not because the game saved. */
  isRegrouping?: boolean;
}

export interface TrashEntry {
  /** Unique in the trash. In a store it is the slot's id. */
  entry: string;
  slot: SlotSummary;
  deleted: number;
  /** The game itself deleted this linked slot. */
  byGame?: boolean;
  /** Its files are no longer counted as a slot. */
  leftOut?: boolean;
  /** Its versions can be listed and restored under the slot's id, as it is. */
  hasVersions?: boolean;
}

/** How much history stays, beside pinned and protected versions. Older ones thin to one a month. */
export interface Retention {
  /** Keep this many of the newest versions, */
  latest: number;
  /** then one an hour for this many hours, */
  hourly: number;
  /** then one a day for this many days. */
  daily: number;
  /** Never thin. */
  keepAll?: boolean;
  /** Bytes that the history of all slots may take. By default 2 GB, or five times the current saves if that is more. */
  budget?: number;
}

export interface VerifyReport {
  slots: number;
  versions: number;
  problems: (Problem & { slot?: SlotId; version?: number })[];
  notices: Text[];
}

/** The bytes of all of a store's files. */
export interface CompactionResult {
  bytesBefore: number;
  bytesAfter: number;
}

/** Bytes on disk. */
export interface DiskUse {
  current: number;
  history: number;
  trash: number;
  /** What the earlier versions would take as whole copies. */
  wholeCopies: number;
  /** What `history` may take. */
  budget: number;
  /** When the budget last made history thinner than it would be. */
  squeezed?: number;
}

export interface Progress {
  done: number;
  total: number;
}
