import { z } from 'zod';
import type { BackupStatus, RetireResult, SyncResult } from '../backup.ts';
import { REMOTE_PREFIX, REMOTE_PROVIDERS, type RemoteProvider } from '../remotes.ts';
import { game, grant, name, password, slot } from './fields.ts';
import { returns } from './operation.ts';

/** A `BackupTarget`. */
const target = { file: grant('folder').optional(), remote: name.startsWith(REMOTE_PREFIX).optional() };

export const backupOperations = {
  /** The names of the remotes of the user's rclone. */
  listRemotes: returns<string[]>()({}),
  /** Lasts until the user has signed in, and returns the remote's name. */
  createRemote: returns<string>()({ provider: z.enum(Object.keys(REMOTE_PROVIDERS) as RemoteProvider[]) }),
  /** Null while no folder is chosen. */
  backupStatus: returns<BackupStatus | null>()({}),
  /** Whether the folder holds no backup yet, and would get no password. With `mustExist`, no backup is an error. */
  isNewBackup: returns<boolean>()({ ...target, mustExist: z.boolean().optional() }),
  /** The password opens the folder, or protects it if it has none. */
  chooseBackup: returns()({ ...target, password: password.optional() }),
  setBackup: returns()({
    budget: z.number().min(1).optional(),
    apply: z.boolean().optional(),
    plainFiles: z.boolean().optional(),
  }),
  /** Without a password, removes it. */
  setBackupPassword: returns()({ password: password.optional() }),
  /** Leaves the folder as it is. */
  stopBackup: returns()({}),
  syncNow: returns<SyncResult>()({ thorough: z.boolean().optional() }),
  /** `computer` is an id from the status. */
  retireComputer: returns<RetireResult>()({ computer: name }),
  separateGame: returns<SyncResult>()({ game }),
  /** By their `getChangeId`. */
  answerChanges: returns()({ game, changes: z.array(name), choice: z.enum(['mine', 'theirs']) }),
  /** `key` is the slot's id in its store. */
  versionPicture: returns<Uint8Array | null>()({ game, key: slot, version: name }),
};
