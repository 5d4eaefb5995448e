// How ids get their names, from an engine or from a linked table.
import { msg, type Text } from '../../shared/messages/text.ts';
import type { Branch, Leaf, Path } from '../../shared/values/node.ts';

/** The names of one kind of thing, by id. */
export interface NameList {
  /** A table's file, or our word for the kind. */
  title: string | Text;
  /** Empty for an id that exists and has no name, and undefined for one that does not exist. */
  get(id: string): string | Text | undefined;
  entries(): Iterable<{ id: string; name: string | Text }>;
  /** The id that stands for nothing. */
  none?: string;
  /** Any id is good, so one that the list lacks merely has no name. */
  open?: boolean;
}

/** Says that the values which `pattern` reaches are ids, or that their keys are. `*` stands for any one segment. */
export interface Rule {
  pattern: Path;
  by: 'value' | 'key';
  /** It may depend on a sibling of the value. */
  listFor(parent: Branch): NameList | undefined;
  /** By key: what the game takes an entry for that the save does not hold, or holds as null. */
  unset?: Leaf;
  /** By key: the entries are how many the player has of each. */
  counts?: boolean;
}

/** Our own word for a field, and the other words that find it. */
export interface Label {
  pattern: Path;
  text: Text;
  synonyms?: (string | Text)[];
}

/** Names the values at `pattern` from a list that the game itself fixes. */
export function createChoiceRule(pattern: Path, title: Text, choices: Record<number, Text>): Rule {
  const names = new Map(Object.entries(choices));
  const list: NameList = {
    title,
    open: true,
    get: (id) => names.get(id),
    entries: () => Array.from(names, ([id, name]) => ({ id, name })),
  };
  return { pattern, by: 'value', listFor: () => list };
}

/** Labels for the fields of one record, by their keys. */
export function listLabels(record: Path, fields: Record<string, [Text, ...(string | Text)[]]>): Label[] {
  return Object.entries(fields).map(([key, [text, ...synonyms]]) => {
    return { pattern: [...record, key], text, synonyms };
  });
}

/** For a file that holds the same fields as the save, where an edit has no effect on the game. */
export const BACKUP: Text = msg("the game's own backup");
