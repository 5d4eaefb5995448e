import { z } from 'zod';
import type { Problem } from '../errors.ts';
import type { Text } from '../messages/text.ts';
import { PARAMETERS, type ParameterValues } from '../parameters.ts';
import { game, grant, slot } from './fields.ts';
import { returns } from './operation.ts';

export const parameterValues = z.object(
  Object.fromEntries(
    PARAMETERS.map(({ id, range }) => [
      id,
      (range ? z.int().min(range.min).max(range.max) : z.string().max(4096)).optional(),
    ]),
  ),
) as z.ZodType<ParameterValues>;

/** How one file reads with some parameters. */
export interface Trial {
  format: Text;
  /** Its first values. */
  lines: string[];
  problem?: Problem;
}

export const parameterOperations = {
  /** Tries them on the file that most depends on them, in a picked folder or in a listed game. Null without one. */
  tryParameters: returns<Trial | null>()({
    file: grant('folder', 'open').optional(),
    game: game.optional(),
    preferredSlot: slot.optional(),
    parameters: parameterValues,
  }),
  setParameters: returns()({ game, parameters: parameterValues }),
};
