// Which folders a linked game has, and how their files make slots.
import { z } from 'zod';
import { correctionsSchema } from '../corrections.ts';
import type { LinkPreview } from '../link.ts';
import { game, grant, name } from './fields.ts';
import { returns } from './operation.ts';

const arrangementSchema = z.object({
  /** Folders to add. The window sends grants, and the handler receives their paths. */
  more: z.array(grant('folder')).max(64).optional(),
  /** The names of sources to drop. */
  without: z.array(name).max(64).optional(),
  /** A glob that selects the files of the first source. Empty for all. */
  pattern: name.optional(),
  corrections: correctionsSchema.optional(),
});

/** What the user changes about a preview, or about a game that is linked. */
export type Arrangement = z.infer<typeof arrangementSchema>;
export const arrangement = arrangementSchema.shape;

export const arrangeOperations = {
  /** Of a picked folder or of a listed game. Nothing is changed. */
  previewArranged: returns<LinkPreview>()({
    file: grant('folder', 'open').optional(),
    game: game.optional(),
    ...arrangement,
  }),
  arrangeGame: returns()({ game, ...arrangement }),
};
