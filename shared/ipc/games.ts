import { z } from 'zod';
import type { Text } from '../messages/text.ts';
import type { DiskUse, Retention, SlotId, VerifyReport } from '../model.ts';
import type { ParameterValues } from '../parameters.ts';
import { game, grant, name, password, slot, language } from './fields.ts';
import { returns } from './operation.ts';

export interface GameSummary {
  id: string;
  /** Empty for a game that was made to hold a first slot, which the window names in the user's language. */
  name: string;
  chineseName?: string;
  /** What tells it from another game of the same name. */
  place?: string;
  kind: 'store' | 'linked';
  folder: string;
  /** The saves are outside the app's own folder, and stay when the game is removed. */
  external: boolean;
  parameters?: ParameterValues;
  /** When the game was removed from the list. */
  removed?: number;
  /** Only an emulated title has one. Empty if it is unknown. */
  system?: string;
  /** Its id on Steam. */
  steam?: number;
}

export interface GameInfo {
  kind: GameSummary['kind'];
  /** Changes when the store is made anew, after which nothing that was read of it holds. */
  identity?: string;
  hasTemplate: boolean;
  /** An empty or deleted template still has its history. */
  hadTemplate: boolean;
  canCreateSlot: boolean;
  canSetTemplate: boolean;
  canSetThumbnail: boolean;
  steamCloud: boolean;
}

const count = z.int().min(0).max(1_000_000);

export const gameOperations = {
  listGames: returns<GameSummary[]>()({}),
  createGame: returns<string>()({ name }),
  createDemo: returns<string>()({ language }),
  addStore: returns<string>()({ file: grant('folder') }),
  /** Gives a store that was moved its new folder. */
  locateStore: returns()({ game, file: grant('folder') }),
  renameGame: returns()({ game, name }),
  setGameRemoved: returns()({ game, removed: z.boolean() }),
  /** Deletes what the app's folder holds of a removed game. */
  purgeGame: returns()({ game }),
  gameInfo: returns<GameInfo>()({ game }),
  /** Throws unless the password opens the game. */
  checkPassword: returns()({ game, password }),
  diskUse: returns<DiskUse>()({ game }),
  getRetention: returns<Retention>()({ game }),
  setRetention: returns()({
    game,
    retention: z.strictObject({
      latest: count.min(1),
      hourly: count,
      daily: count,
      keepAll: z.boolean().optional(),
      budget: z.int().min(1).optional(),
    }),
  }),
  verifyGame: returns<VerifyReport>()({ game }),
  /** Without `slots`, the whole game. */
  exportSlots: returns<{ skipped: Text[] }>()({
    game,
    slots: z.array(slot).optional(),
    history: z.boolean().optional(),
    file: grant('save'),
  }),
  importFile: returns<{ slots: SlotId[]; skipped: Text[] }>()({
    game,
    file: z.union([grant('open'), grant('folder')]),
    password: password.optional(),
    /** Also saves that are unlike the game's own. */
    force: z.boolean().optional(),
  }),
};
