// A listed game, in memory. `entry-file.ts` has its stored form.
import { existsSync } from 'node:fs';
import type { Corrections } from '../../../shared/corrections.ts';
import type { ParameterValues } from '../../../shared/parameters.ts';
import type { NewSource, Source } from '../../../shared/sources.ts';

export interface PreviousBinding {
  /** The sources that the binding changed, as they were before it. */
  sources: Source[];
  /** The uids of the slots that the history had before it. */
  slotUids: string[];
  /** The selected directory did not match the game's known files. */
  isForced: boolean;
}

export interface CatalogEntry {
  id: string;
  kind: 'store' | 'linked';
  /** Empty for the first game, which the window names in the user's language. */
  name: string;
  /** The directory of a store that lies outside the app's directory. */
  folder?: string;
  /** Of a linked game. */
  sources?: Source[];
  /** Where its sources or its store were before they moved. */
  formerDirectories?: string[];
  /** What undoing the user's last binding restores. */
  previousBinding?: PreviousBinding;
  /** The directory of a linked game's history store, within the game's directory. By default `history`. */
  historyName?: string;
  /** The history stores that were replaced when the game's paths were renamed. */
  formerHistories?: { name: string; identity: string }[];
  /** Its history was copied into another entry of the same game. */
  isMerged?: boolean;
  /** Identifies the game on every computer: its title in a manifest. */
  key?: string;
  /** The console of an emulated title, where it is known. */
  system?: string;
  /** From a manifest: its id on Steam. */
  steam?: number;
  parameters?: ParameterValues;
  corrections?: Corrections;
  /** Milliseconds since 1970. */
  added: number;
  removed?: number;
}

export type NewGame = Omit<CatalogEntry, 'id' | 'added' | 'sources'> & { id?: string; sources?: NewSource[] };

/** Whether the runtime captures the game's saves. A store makes its own versions. */
export function isGuarded({ kind, removed }: CatalogEntry): boolean {
  return kind === 'linked' && !removed;
}

/** A guessed root that the game never created is replaced by the one that it turns out to use. */
export function isAwaitingBinding({ root, guessed = false }: Pick<Source, 'root' | 'guessed'>): boolean {
  return !root || (guessed && !existsSync(root));
}
