// What the ids in a save stand for: from a linked table, or from a game's own data.
import { z } from 'zod';
import type { Problem } from '../errors.ts';
import type { Text } from '../messages/text.ts';
import type { Path } from '../values/node.ts';
import type { ValueView, SlotState } from './editor.ts';
import { game, language, name, path, slot, version } from './fields.ts';
import { returns } from './operation.ts';
import { linkSchema } from './tables.ts';

export const MAX_CHOICES = 1000;

export interface Choice {
  id: string;
  name: string | Text;
  /** What the branch holds under this id. */
  held?: ValueView;
}

export interface Picker {
  title: string | Text;
  choices: Choice[];
  /** What adding takes beside the id. */
  asks?: 'amount' | 'flag' | 'value';
  /** A new item starts as a copy of the last. */
  copies?: boolean;
}

/** The quick ways into a save whose layout is known. */
export interface Shortcuts {
  /** Words that find all things of a kind. */
  searches: Text[];
  /** The branches that count what the player has. */
  inventories: { path: Path; title: Text }[];
  /** Why some of the game's own names are lacking. */
  problem?: Problem;
}

/** What a link's field finds in the game's newest slots. */
export interface LinkTrial {
  slots: number;
  /** The slots in which it finds an id. */
  matched: number;
  examples: string[];
  /** A field that does better: the id inside the records that this one reaches, or the same in any object. */
  better?: string;
}

export const nameOperations = {
  /** `slot` is tried with its unsaved edits. */
  tryLink: returns<LinkTrial>()({ game, slot: slot.optional(), ...linkSchema.pick({ pattern: true, by: true }).shape }),
  describeNames: returns<Shortcuts>()({ game, slot, version: version.optional() }),
  /** The ids that a leaf may be set to, or that may be added to a branch. Null where the place has no names. */
  listChoices: returns<Picker | null>()({ game, slot, path, text: name, language: language.optional() }),
  /** Adds to the branch at `path`, and gives the new value's path. */
  addNamed: returns<{ state: SlotState; path: Path }>()(
    {
      game,
      slot,
      base: version,
      path,
      id: z.string().min(1),
      text: z.string().optional(),
    },
    { order: 'edit' },
  ),
};
