// Definitions cross as JSON text: thousands of triggers are then one string to copy, and to compare with the last one.
import { z } from 'zod';
import { MAX_BYTES } from '../limits.ts';
import type { StateRequest, TriggerRun } from '../state/edit-state.ts';
import type { SavedState } from '../state/saved.ts';
import type { SlotState } from './editor.ts';
import { game, grant, slot, version } from './fields.ts';
import { returns } from './operation.ts';

const scalar = z.union([z.string(), z.number()]);
const json = z.string().max(MAX_BYTES);

const request = z.union([
  z.strictObject({
    group: z.string(),
    key: z.string(),
    value: scalar.optional(),
    withoutTriggers: z.boolean().optional(),
  }),
  z.strictObject({ trigger: z.string(), mark: z.enum(['enabled', 'spent']), on: z.boolean() }),
  z.strictObject({ trigger: z.string() }),
]) satisfies z.ZodType<StateRequest>;

export const stateOperations = {
  /** `hasReplaced`: the game's own definitions, or a file's, took the place of some that were made in the app. */
  readStory: returns<{ json: string; hasReplaced: boolean }>()({ game }),
  /**
   * Gives the text as it is now stored. Refuses if `base` is no longer that, and any change to what the game published.
   * Saving that unchanged makes it an editable copy. `keep` sets the old ones aside, for `readReplacedStory`.
   */
  saveStory: returns<string>()({ game, base: json, json, keep: z.boolean().optional() }),
  readReplacedStory: returns<string>()({ game }),
  readStoryFile: returns<string>()({ file: grant('open') }),
  exportStory: returns()({ game, replaced: z.boolean(), file: grant('save') }),

  /** A value that is neither a string nor a number comes as `Shown`. `before` is what unsaved edits started from. */
  readState: returns<{ saved: SavedState; before?: SavedState }>()({ game, slot, version: version.optional() }),
  /** Consecutive requests with one `gesture` replace each other, and leave one step to undo. */
  editState: returns<SlotState & { runs: TriggerRun[] }>()(
    { game, slot, request, gesture: z.uuid().optional() },
    { order: 'edit' },
  ),
};
