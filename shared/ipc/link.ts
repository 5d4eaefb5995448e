import { z } from 'zod';
import type { ProtectResult, TitlesPreview } from '../discovery.ts';
import type { LinkPreview } from '../link.ts';
import { arrangement } from './arrange.ts';
import { grant, name, password } from './fields.ts';
import { returns } from './operation.ts';
import { parameterValues } from './parameters.ts';

const file = grant('folder', 'open');

export const linkOperations = {
  /** `store` for a folder in Slotkeeper's own format, which is added and not linked. */
  previewLink: returns<LinkPreview | 'store'>()({ file }),
  /** Without titles for a directory that is no emulator's. */
  previewTitles: returns<TitlesPreview>()({ file }),
  linkTitles: returns<ProtectResult>()({ file }),
  /** Takes the first snapshot, and gives the game's id. */
  linkDirectory: returns<string>()({
    ...arrangement,
    file,
    name,
    /** Accepts a `sharedRoot`. */
    force: z.boolean().optional(),
    password: password.optional(),
    parameters: parameterValues.optional(),
  }),
};
