// A slot's fields, and the profiles that declare them.
import { z } from 'zod';
import type { Problem } from '../errors.ts';
import type { FieldCandidate, SlotField } from '../slot-fields.ts';
import type { SlotState } from './editor.ts';
import { game, grant, name, path, slot, version } from './fields.ts';
import { returns } from './operation.ts';

export interface SlotOverview {
  fields: SlotField[];
  /** No field is the money, but `listFallbackMoney` has candidates. */
  hasFallbackMoney: boolean;
  /** One for each installed profile that cannot be read. */
  profileErrors: Problem[];
}

export interface ProfileSummary {
  id: string;
  games: string[];
}

export const slotFieldOperations = {
  /** With the unsaved edits. */
  getSlotOverview: returns<SlotOverview>()({ game, slot }),
  /** The numbers that may be the money although no key names it, best first. */
  listFallbackMoney: returns<FieldCandidate[]>()({ game, slot }),
  /** Sets the field and its copies as one step. */
  setField: returns<SlotState>()(
    { game, slot, base: version, id: name, text: z.string(), isForced: z.boolean().optional() },
    { order: 'edit' },
  ),
  /** `name` is a standard field's id, or the label of a new field. */
  pinField: returns()({ game, slot, path, name: z.string().min(1).max(200) }),
  unpinField: returns()({ game, id: name }),
  exportProfile: returns<{ hasKey: boolean }>()({ game, file: grant('save') }),
  importProfile: returns()({ game, file: grant('open') }),
  /** The installed profiles that may apply to the game. */
  listProfiles: returns<ProfileSummary[]>()({ game }),
  removeProfile: returns()({ id: name }),
  /** Undoes `removeProfile`. */
  restoreProfile: returns()({ id: name }),
};
