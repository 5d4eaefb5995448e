import type { Problem } from '../../shared/errors.ts';
import type { IgnoredPath } from '../../shared/link.ts';
import type { Branch, ObjectDocument } from '../../shared/values/node.ts';
import type { WorldMap } from '../../shared/world-map.ts';
import type { Layout } from './layout.ts';
import type { Label, Rule } from './names.ts';
import type { Computer, SaveLocation } from './save-locations.ts';

/** A folder that the user picked, or the inside of a macOS `.app` in it. */
export interface Picked {
  folder: string;
  names: string[];
  computer: Computer;
}

/** Where a game's saves are. */
export interface Located {
  folder: string;
  /** Globs for the game's own files, where the saves lie among them. */
  exclude?: string[];
  /** Other folders in which the game keeps the same saves. */
  mirrors?: string[];
}

/** What the ids in a slot are called, and why some names may be lacking. */
export interface EngineNames {
  rules: Rule[];
  labels: Label[];
  problem?: Problem;
}

/** All that is known of one kind of game. It is a folder here and a line in `index.ts`. */
export interface Engine {
  readonly name: string;
  /** Where the engine is one game: what that is called in Chinese. */
  readonly chineseName?: string;
  /** Where its games usually keep their saves. */
  readonly places?: readonly SaveLocation[];
  /** Undefined where the folder is neither one of its games nor near their saves. */
  locate?(picked: Picked): Promise<Located | undefined>;
  /** Whether it writes this file to several folders. `locate` finds them all, where a list of games may name one. */
  isMirrored?(file: string): boolean;
  readonly layout?: Layout;
  /** The names of folders that the engine makes beside the saves. One that looks like a slot is one all the same. */
  readonly ownFolders?: readonly [IgnoredPath['reason'], RegExp][];
  /** For the slots that have an object matching `file`. `saves` is the game's save folder, and `slot` holds the objects. */
  readonly names?: { file: RegExp; load(saves: string, slot: Branch): EngineNames | Promise<EngineNames> };
  /** Draws the world with everything above `level` cut away. Undefined for a document that is none of its worlds. */
  map?(document: ObjectDocument): ((level?: number) => WorldMap) | undefined;
}
