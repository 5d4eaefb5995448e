import { z } from 'zod';
import type { CompactionResult, VerifyReport } from '../model.ts';
import type { StorageStatus } from '../storage-limits.ts';
import { game, password, slot } from './fields.ts';
import { returns } from './operation.ts';

export const storageOperations = {
  /** With `milestones`, versions that would stay for good may go too. */
  fitBudget: returns()({ game, milestones: z.boolean() }),
  compactGame: returns<CompactionResult>()({ game }),
  /** Returns the damage that remains. */
  repairGame: returns<VerifyReport>()({ game }),
  getStorageStatus: returns<StorageStatus>()({}),
  /** An absent limit returns to its default. */
  setStorageLimits: returns()({ maxBytes: z.int().min(1).optional(), minFreeBytes: z.int().min(0).optional() }),
  dismissMeeting: returns()({ game, slot }),
  /** Null for a game whose password is not ours to set. */
  isEncrypted: returns<boolean | null>()({ game }),
  /** Without a password, it removes the one that there is. */
  changePassword: returns()({ game, password: password.min(1).optional() }),
};
