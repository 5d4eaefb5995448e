import type { backupOperations } from '../../../shared/ipc/backup.ts';
import type { Handlers } from '../../../shared/ipc/operation.ts';
import { isRemoteLocation, type BackupTarget } from '../../../shared/remotes.ts';
import {
  answerChanges,
  backupStatus,
  changeSettings,
  setBackupDirectory,
  getActiveSettings,
} from '../../backup/index.ts';
import { setBackupPassword, snapshotChanged, syncGames, wouldStartUnencrypted } from '../../backup/index.ts';
import { assertContainsBackup, retireComputer, separateGame } from '../../backup/index.ts';
import { createRemote, getLocation, listRemotes, wouldStartRemoteUnencrypted } from '../../backup/index.ts';
import { pictureOf } from '../../backup/picture.ts';
import type { Context } from '../context.ts';

function resolveTarget(home: string, { file, remote }: BackupTarget): string {
  return file ?? remote ?? getLocation(getActiveSettings(home));
}

export const backupHandlers: Handlers<typeof backupOperations, Context> = {
  backupStatus: (_, { catalog }) => backupStatus(catalog),
  listRemotes: (_, { job }) => listRemotes(job.signal),
  createRemote: ({ provider }, { job }) => createRemote(provider, job.signal),
  isNewBackup({ mustExist, ...target }, { catalog, job }) {
    const location = resolveTarget(catalog.home, target);
    if (isRemoteLocation(location)) return wouldStartRemoteUnencrypted(catalog.home, location, mustExist, job.signal);
    if (mustExist) assertContainsBackup(location);
    return wouldStartUnencrypted(catalog.home, location);
  },
  chooseBackup: ({ password, ...target }, { catalog, job }) =>
    setBackupDirectory(catalog, resolveTarget(catalog.home, target), password, password, job.signal),
  setBackup: (changes, { catalog }) => changeSettings(catalog.home, changes),
  setBackupPassword: ({ password }, { catalog, job }) => setBackupPassword(catalog.home, password, job.signal),
  stopBackup: (_, { catalog }) => changeSettings(catalog.home, { folder: undefined }),

  async syncNow({ thorough }, { catalog, job, passwordOf }) {
    // The guard reports the games that cannot be read.
    await snapshotChanged(catalog, passwordOf);
    return syncGames(catalog, { ...job, passwordOf, thorough, asked: true });
  },

  retireComputer: ({ computer }, { catalog, job, passwordOf }) =>
    retireComputer(catalog, computer, { ...job, passwordOf }),

  separateGame: ({ game }, { catalog, job, passwordOf }) => separateGame(catalog, game, { ...job, passwordOf }),

  answerChanges: ({ game, changes, choice }, { catalog, passwordOf }) =>
    answerChanges(catalog, game, changes, choice, passwordOf(game)),

  async versionPicture({ game, key, version }, { catalog, passwordOf }) {
    const image = await pictureOf(catalog, await catalog.get(game), key, version, passwordOf(game));
    return image ? new Uint8Array(image) : null;
  },
};
