// What a search for games finds.
import type { Problem } from './errors.ts';
import { msg, type Text } from './messages/text.ts';

/** Why saves are not protected unless the user asks for them. */
export type Ambiguity =
  | 'shared-folder'
  | 'private'
  | 'installed-game'
  | 'large'
  | 'same-files'
  | 'removed'
  | 'excluded'
  | 'shared-key'
  | 'unlisted';

export const AMBIGUITY_TEXTS: Record<Ambiguity, Text> = {
  'shared-folder': msg('This would take in a folder that other programs use too.'),
  private: msg('This would take in private files that are no saves.'),
  'installed-game': msg('This would take in the installed game itself.'),
  large: msg('This is far larger than saves usually are.'),
  'same-files': msg('Another game that was found has the same files.'),
  removed: msg('You removed this game from the list.'),
  excluded: msg('You excluded this game in Ludusavi.'),
  unlisted: msg('The list of games does not name this folder, but it may hold saves.'),
  'shared-key': msg('This would take in a registry key that other games or programs use too.'),
};

/** A game's saves or, with a `doubt`, a part of them. */
export interface FoundSaves {
  /** Unique in one search. */
  key: string;
  name: string;
  /** The manifest's title. Absent for a game that an engine's usual place led to. */
  title?: string;
  folders: string[];
  /** Launchers, layers and engines, such as Steam, Proton and Unity. */
  via: string[];
  files: number;
  bytes: number;
  /** There is more than was counted. */
  partial?: boolean;
  /** The time of the newest file. */
  updated: number;
  steam?: number;
  /** The console of an emulated title, where it is known. */
  system?: string;
  /** A memory card that cannot be split by title. */
  isWholeCard?: boolean;
  doubt?: Ambiguity;
  /** All of it belongs to a listed game already. */
  protected?: boolean;
}

export interface SearchResult<Found = FoundSaves> {
  /** Last played first. */
  found: Found[];
  /** What could not be read. */
  notes: Text[];
  /** How many were used. */
  manifests: number;
}

/** The emulated titles in a directory that the user selected. */
export interface TitlesPreview {
  titles: FoundSaves[];
  notes: Text[];
}

export interface ProtectResult {
  games: string[];
  /** These are listed, and the guard tries them again. */
  failed: { name: string; problem: Problem }[];
  cancelled: boolean;
}

export interface ManifestInfo {
  origin: 'download' | 'file' | 'ludusavi';
  games: number;
  time: number;
}

export interface DiscoveryInfo {
  /** The user agreed to downloading the manifest. */
  download: boolean;
  /** More folders to look in. */
  roots: string[];
  newGames: 'offer' | 'protect' | 'ignore';
  manifests: ManifestInfo[];
}
