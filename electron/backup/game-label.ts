// What another computer needs to list a game and to locate its sources. It contains no absolute path, and none of the
// game's encryption keys.
import { z } from 'zod';
import { portableSourceSchema } from '../../shared/sources.ts';
import { rulesSchema } from './corrections.ts';

const text = z.string().max(4096);

export const gameLabelSchema = z.object({
  computer: text,
  kind: z.enum(['store', 'linked']),
  name: text,
  key: text.optional(),
  system: text.optional(),
  steam: z.int().nonnegative().optional(),
  sources: z
    .array(portableSourceSchema.extend({ samplePaths: z.array(text).max(256).optional() }))
    .max(256)
    .optional(),
  rules: rulesSchema.optional(),
  /** A store that its game keeps in a directory of its own. */
  external: z.boolean().optional(),
  /** The order in which its computer joined a linked game. Later ones adopt the source names of earlier ones. */
  rank: z.int().nonnegative().optional(),
  /** Its computer's earlier writers, whose paths are obsolete. */
  formerWriters: z.array(text).optional(),
  /** Files that are stored with a slot's main file, as its path and their suffix. */
  companions: z
    .array(z.tuple([text, text]))
    .max(256)
    .optional(),
  /** Digests of the top-level keys in the saves of a game that has no title. */
  keyDigests: z.array(text).max(256).optional(),
});

export type GameLabel = z.infer<typeof gameLabelSchema>;
