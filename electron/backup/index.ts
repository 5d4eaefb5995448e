export { answerChanges } from './answer.ts';
export { createRemote, listRemotes } from './remote/remotes.ts';
export { changeSettings, getActiveSettings, getLocation, readSettings } from './settings.ts';
export { assertContainsBackup, setBackupDirectory, setBackupPassword, wouldStartUnencrypted } from './setup.ts';
export { wouldStartRemoteUnencrypted } from './setup.ts';
export { snapshotChanged } from './snapshots.ts';
export { backupStatus } from './status.ts';
export { repairFromBackup, retireComputer, separateGame, syncGames } from './sync.ts';
