import type { BackupTarget } from '../../shared/remotes.ts';
import { runJob } from '../app/jobs.ts';
import { t } from '../app/words.ts';
import { Button } from '../ui/Button.tsx';
import { showDialog } from '../ui/dialogs.ts';
import { NewPasswordDialog } from '../ui/NewPasswordDialog.tsx';

/** A job, so that the user or quitting can cancel it while a remote stalls. */
export function connectBackup(target: BackupTarget, password?: string): Promise<void> {
  return runJob(t('Connecting…'), 'chooseBackup', { ...target, password });
}

function BeginDialog({ target, close }: { target: BackupTarget; close: (done: true) => void }) {
  const begin = (password?: string) => connectBackup(target, password).then(() => close(true));
  return (
    <NewPasswordDialog
      title={t('Protect the backup with a password?')}
      run={begin}
      extra={<Button onPress={() => begin()}>{t('Go on without')}</Button>}
    >
      <p>
        {t(
          'Without one, anyone with these files can read the saves. With one, nobody can open the backup if it is forgotten.',
        )}
      </p>
    </NewPasswordDialog>
  );
}

/** The folder is chosen only with the answer, so the guard copies nothing before it. */
export const beginBackup = (target: BackupTarget) =>
  showDialog<true>((close) => <BeginDialog {...{ target, close }} />);
