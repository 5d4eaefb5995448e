// The window never holds a save. It asks for the rows that it shows, and sends small edits.
import { z } from 'zod';
import type { Problem } from '../errors.ts';
import type { Text } from '../messages/text.ts';
import type { SlotId } from '../model.ts';
import type { Branch, LeafType, Node, Path } from '../values/node.ts';
import type { WorldMap } from '../world-map.ts';
import { game, grant, language, name, path, slot, version } from './fields.ts';
import { returns } from './operation.ts';

/** What an id stands for, or our own word for a field. Null for an id that its table lacks. */
export type Name = string | Text | null;

/** A value, short enough for one line. */
export interface ValueView {
  kind: Node['kind'];
  type: string;
  /** A leaf's text, or a glimpse of a branch's children. */
  text: string;
  /** `text` is only the start. */
  cut: boolean;
  leaf?: LeafType;
  /** A branch's children, or the number of bytes. */
  size?: number;
  name?: Name;
}

export type Mark = 'changed' | 'added' | 'renamed' | 'inside';

export interface Row {
  path: Path;
  /** Of each key in `path`. */
  names?: (Name | undefined)[];
  value: ValueView;
  /** A leaf can be set by name, or a branch added to. */
  picks?: boolean;
  /** The save holds nothing here yet, or null, and `value` is what the game takes that for. */
  unset?: 'absent' | 'null';
  parent: Pick<Branch, 'kind' | 'flexible'>;
  expanded: boolean;
  flexible: boolean;
  /** Several paths reach this value. */
  shared: boolean;
  /** An unsaved edit, with the text that it replaced. */
  mark?: Mark;
  was?: string;
  /** Objects only. */
  format?: Text;
  unreadable?: Problem;
  /** A file in a game's own format, in which a search finds numbers. */
  hasPlaces?: boolean;
}

export interface ConflictView {
  /** What a choice names it by. */
  id: string;
  pointer: string;
  /** Of each key in `pointer`. Only `save` gives names. */
  names?: Row['names'];
  original?: ValueView;
  mine?: ValueView;
  theirs?: ValueView;
  moved: boolean;
  /** Why only the game's value can be kept. */
  refused?: Text;
}

export interface SlotState {
  /** The version under the unsaved edits. */
  version: number;
  /** Changes whenever the rows do. */
  revision: string;
  undoable: number;
  redoable: number;
  objects: number;
  /** Whether objects can be added. */
  flexible: boolean;
  hasMap: boolean;
  /** Where a newer version and the unsaved edits disagree. */
  conflicts: ConflictView[];
  /** Why the edits cannot move to the slot's current version: it is gone, or damaged. */
  stranded?: Problem;
  /** What to know before saving the edits. */
  cautions: Text[];
}

const request = z.discriminatedUnion('op', [
  z.strictObject({ op: z.literal('set'), path, text: z.string() }),
  /** `type` is a position in the list that `listTypes` gave. */
  z.strictObject({ op: z.literal('retype'), path, type: z.int().nonnegative() }),
  z.strictObject({ op: z.literal('insert'), path, type: z.int().nonnegative(), text: z.string().optional() }),
  z.strictObject({ op: z.literal('duplicate'), path, to: z.string() }),
  z.strictObject({ op: z.literal('remove'), path }),
  z.strictObject({ op: z.literal('rename'), path, to: z.string() }),
]);

/** An edit as the user makes it: typed text, to be read by the type that is there. */
export type EditRequest = z.infer<typeof request>;

/** Without a version, the current one with its unsaved edits. */
const view = { game, slot, version: version.optional() };
const choices = z.record(z.string(), z.enum(['mine', 'theirs']));
/** Limits the rows to those of one object. */
const object = z.string().optional();
const position = z.int().nonnegative();

const earlier = z.strictObject({ version, was: z.string().max(40) });

/** Narrows a search to the places in a game's own format that held the number `was` in that version. */
export type Earlier = z.infer<typeof earlier>;

export interface SlotMatch {
  slot: SlotId;
  name?: string;
  hitCount: number;
  /** Why the slot could not be searched. */
  error?: Problem;
}

export const MAX_HITS = 2000;

/** Bytes. A larger slot is opened in a thread of its own. */
export const LARGE_SLOT = 8_000_000;

export const editorOperations = {
  /** A `large` slot gets a thread of its own, which gives its memory back on closing. */
  openSlot: returns<SlotState>()({ game, slot, large: z.boolean() }, { thread: 'opens-slot' }),
  /** False if the slot stays open, for its unsaved edits. */
  closeSlot: returns<boolean>()({ game, slot }, { order: 'after-edits', thread: 'closes-slot' }),
  followSlot: returns<SlotState>()({ game, slot }),

  rows: returns<{ total: number; start: number; rows: Row[] }>()({
    ...view,
    object,
    start: position,
    count: position.max(500),
  }),
  setExpanded: returns<SlotState | null>()({ ...view, path, expanded: z.boolean(), deep: z.boolean() }),
  /** Expands what hides a value, and gives its row or that of its nearest ancestor. */
  reveal: returns<{ index: number; state: SlotState | null }>()({ ...view, object, path }),
  /** The path and the row of what was at `path` in the version `base`. Null where that is no longer known. */
  findRow: returns<{ path: Path; index: number } | null>()({ game, slot, base: version, path }),
  search: returns<Row[]>()({
    ...view,
    text: z.string().min(1).max(1000),
    earlier: earlier.optional(),
    language: language.optional(),
  }),
  /** The game's slots, other than `slot`, whose saved version has hits or cannot be read. */
  searchOtherSlots: returns<SlotMatch[]>()({
    game,
    slot,
    text: z.string().min(1).max(1000),
    language: language.optional(),
  }),
  /** A leaf's whole text, or a branch as JSON. */
  readText: returns<string>()({ ...view, path }),
  readBytes: returns<Uint8Array>()({ ...view, path, start: position, count: position.max(65_536) }),
  exportValue: returns()({ ...view, path, file: grant('save') }),
  /** Null where this version is no world. */
  worldMap: returns<(WorldMap & { object: string }) | null>()({ ...view, level: z.number().optional() }),
  listFormats: returns<Text[]>()({ game, slot }),
  /** The types that the value may change to or, with `inside`, that may be added to it. */
  listTypes: returns<ValueView[]>()({ game, slot, path, inside: z.boolean() }),
  /** What a `retype` would give, and what it would lose. */
  previewType: returns<{ result: ValueView; loss?: Text }>()({ game, slot, path, type: position }),

  /** Fails with `unsafe-integer` for a value that needs the user's consent, which `isForced` gives. */
  edit: returns<SlotState>()(
    { game, slot, base: version, request, isForced: z.boolean().optional() },
    { order: 'edit' },
  ),
  undo: returns<SlotState>()({ game, slot }, { order: 'after-edits' }),
  redo: returns<SlotState>()({ game, slot }, { order: 'after-edits' }),
  /** Undoes every edit, which `redoAll` brings back. */
  discard: returns<SlotState>()({ game, slot }, { order: 'after-edits' }),
  redoAll: returns<SlotState>()({ game, slot }, { order: 'after-edits' }),
  /** Writes nothing while the result has conflicts. */
  save: returns<SlotState>()({ game, slot, choices }, { order: 'after-edits' }),
  saveAsNew: returns<SlotId>()({ game, slot, name }, { order: 'after-edits' }),
};
