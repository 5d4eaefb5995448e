import { z } from 'zod';
import type { GameHealth, HealthIssue } from '../health.ts';
import { game, slot, version } from './fields.ts';
import { returns } from './operation.ts';

export const recoveryOperations = {
  gameHealth: returns<GameHealth>()({ game }),
  /** The open issues that concern no single game. */
  computerIssues: returns<HealthIssue[]>()({}),
  /** Without a game, of the whole computer. */
  dismissIssues: returns()({ game: game.optional(), ids: z.array(z.string().max(10_000)).max(100_000) }),
  /** Creates the missing root of a source, after the user has confirmed that the game still loads from it. */
  createSourceRoot: returns()({ game, source: z.string().max(10_000) }),
  /** Lists slots in the game's index again. */
  relistSlots: returns()({ game, slots: z.array(slot) }),
  /** Puts back the files of a version of `former`, a history from before a regrouping: those of `into`, or all. */
  restoreFiles: returns<number>()({ game, former: slot, version, into: slot.optional() }),
};
