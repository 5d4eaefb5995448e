import { z } from 'zod';
import type { VersionSummary } from '../model.ts';
import type { Path } from '../values/node.ts';
import type { Row, ValueView, SlotState } from './editor.ts';
import { game, name, slot, version } from './fields.ts';
import { returns } from './operation.ts';

/** `unsaved` is the open slot with its edits. */
const side = z.union([z.strictObject({ slot, version }), z.literal('unsaved')]);
export type Side = z.infer<typeof side>;

export interface ChangeView {
  path: Path;
  names?: Row['names'];
  before?: ValueView;
  after?: ValueView;
}

export interface Comparison {
  changes: ChangeView[];
  /** There are changes past the limit. */
  more: boolean;
}

/** An edit that the game saved other values over. `before` is the edit's value and `after` the game's. */
export interface Overwritten {
  version: number;
  changes: ChangeView[];
}

export const MAX_CHANGES = 20_000;

export const historyOperations = {
  history: returns<VersionSummary[]>()({ game, slot }),
  pinVersion: returns()({ game, slot, version, pinned: z.boolean(), label: name }),
  restoreVersion: returns<number>()({ game, slot, version }),
  /** Without `from`, everything in `to` is new. */
  compare: returns<Comparison>()({
    game,
    slot,
    from: side.optional(),
    to: side,
    limit: z.int().min(1).max(MAX_CHANGES),
  }),
  /** Takes back one change of a comparison, as an unsaved edit. */
  takeBack: returns<SlotState>()({ game, slot, from: side, to: side, index: z.int().nonnegative() }, { order: 'edit' }),
  overwrittenEdit: returns<Overwritten | null>()({ game, slot }),
  /** Makes the edit again, unsaved. */
  reapplyEdit: returns<SlotState>()({ game, slot, version }, { order: 'edit' }),
  dismissOverwritten: returns()({ game, slot, version }),
};
