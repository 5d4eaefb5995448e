// Which directories a linked game's sources are bound to.
import { z } from 'zod';
import type { BindingInfo, BindingPlan } from '../binding.ts';
import { game, grant } from './fields.ts';
import { returns } from './operation.ts';

/** Without a source's name, whichever source the directory matches. */
const selection = { game, source: z.string().max(300).optional(), file: grant('folder') };

export const bindingOperations = {
  getBindingInfo: returns<BindingInfo>()({ game }),
  /** Changes nothing. */
  planBinding: returns<BindingPlan>()(selection),
  /** Throws `folder-mismatch` where the plan requires `force`. */
  bindGame: returns()({ ...selection, force: z.boolean().optional() }),
  undoBinding: returns()({ game }),
};
