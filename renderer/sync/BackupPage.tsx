import { FolderSync, KeyRound, RefreshCw } from 'lucide-react';
import { useState } from 'react';
import type { BackupStatus } from '../../shared/backup.ts';
import { SlotkeeperError } from '../../shared/errors.ts';
import type { GameSummary } from '../../shared/ipc/games.ts';
import { msg } from '../../shared/messages/text.ts';
import { isRemoteLocation } from '../../shared/remotes.ts';
import { call } from '../app/bridge.ts';
import { runJob } from '../app/jobs.ts';
import { refreshQueries, useCall } from '../app/queries.ts';
import { byteSize, t } from '../app/words.ts';
import { gameName } from '../games/game-actions.ts';
import { Button } from '../ui/Button.tsx';
import { askText } from '../ui/Dialog.tsx';
import { Checkbox } from '../ui/Field.tsx';
import { PasswordCard } from '../ui/PasswordCard.tsx';
import { Empty, Pending, ProgressBar } from '../ui/Status.tsx';
import { runReportingErrors } from '../ui/toasts.ts';
import { chooseBackup, chooseRemoteBackup, syncNow, unlockBackup } from './actions.ts';
import { Arrivals } from './Arrivals.tsx';
import { BackupLine } from './BackupLine.tsx';
import { IncomingChanges } from './IncomingChanges.tsx';
import { OtherComputers } from './OtherComputers.tsx';

async function setPassword(password?: string): Promise<void> {
  await runJob(t('Connecting…'), 'setBackupPassword', { password });
  await syncNow({ quiet: true });
}

function askBudget(budget: number) {
  async function run(text: string): Promise<void> {
    const bytes = Number(text.replace(',', '.')) * 1e9;
    if (!(bytes >= 1 && Number.isFinite(bytes)))
      throw new SlotkeeperError('invalid-value', msg('Type a number, such as 10 or 0.5.'));
    await call('setBackup', { budget: bytes });
    await refreshQueries();
  }
  const [title, label] = [t('Change the budget'), t('Budget in GB')];
  return askText({ title, label, action: t('Change'), initial: String(budget / 1e9), run });
}

function Cards({ status }: { status: BackupStatus }) {
  const { folder, budget, used, encrypted, computers, problem } = status;
  const isLocked = problem?.code === 'backup-password';
  // A check of a remote downloads all of it.
  const thorough = !isRemoteLocation(folder) || status.games.some((game) => game.problem);
  const [apply, setApply] = useState(status.apply);
  // Installing the service changes the setting too.
  const [storedApply, setStoredApply] = useState(status.apply);
  if (storedApply !== status.apply) {
    setStoredApply(status.apply);
    setApply(status.apply);
  }
  async function changeApply(wanted: boolean): Promise<void> {
    setApply(wanted);
    await call('setBackup', { apply: wanted });
    await syncNow({ quiet: true });
  }
  const [plainFiles, setPlainFiles] = useState(status.plainFiles ?? false);
  async function changePlainFiles(isEnabled: boolean): Promise<void> {
    setPlainFiles(isEnabled);
    await call('setBackup', { plainFiles: isEnabled });
    await syncNow({ quiet: true });
  }
  const use = t('{used} of {budget}', { used: byteSize(used), budget: byteSize(budget) });
  return (
    <>
      <section className="card">
        <h2>{t('Backup folder')}</h2>
        <code className="selectable muted data">{folder}</code>
        <BackupLine status={status} />
        <div className="buttons">
          {isLocked ? (
            <Button look="primary" icon={KeyRound} onPress={() => unlockBackup()}>
              {t('Enter the password…')}
            </Button>
          ) : (
            <Button icon={RefreshCw} onPress={() => syncNow({ thorough })}>
              {t('Sync now')}
            </Button>
          )}
          <Button onPress={() => chooseBackup()}>{t('Choose another folder…')}</Button>
          <Button onPress={() => chooseRemoteBackup()}>{t('Use a cloud service…')}</Button>
          <Button onPress={() => call('stopBackup', {}).then(() => refreshQueries())}>{t('Stop backing up')}</Button>
        </div>
        {!encrypted && (
          <Checkbox
            label={t("Also keep each game's latest saves as plain files")}
            checked={plainFiles}
            onChange={(isEnabled) => void runReportingErrors(() => changePlainFiles(isEnabled))}
          />
        )}
      </section>
      <section className="card">
        <h2>{t('Other computers')}</h2>
        <OtherComputers computers={computers} />
        <Checkbox
          label={t('Take saves that only another computer changed, without asking')}
          checked={apply}
          onChange={(wanted) => void runReportingErrors(() => changeApply(wanted))}
        />
        <small>{t('Where both have changed a slot, you always choose.')}</small>
      </section>
      <section className="card">
        <div className="buttons">
          <div className="grow">
            <h3>{t('Budget')}</h3>
            <small>
              {t('{usage}. Past that, older versions leave the folder. Current saves and pins stay.', { usage: use })}
            </small>
          </div>
          <Button onPress={() => askBudget(budget)}>{t('Change the budget')}…</Button>
        </div>
        <ProgressBar label={use} progress={{ done: used, total: budget }} />
      </section>
      {!isLocked && (
        <PasswordCard
          encrypted={encrypted}
          protects={t('What this computer writes there is encrypted.')}
          onSetting={
            <p>
              {t(
                'Each computer asks for it once, and then writes its files again. Nobody can open the backup if it is forgotten.',
              )}
            </p>
          }
          change={setPassword}
        />
      )}
    </>
  );
}

export function BackupPage({ games }: { games: GameSummary[] }) {
  const query = useCall('backupStatus', {});
  const status = query.data;
  const titleOf = (id: string) => games.filter((game) => game.id === id).map(gameName)[0] ?? id;
  return (
    <section className="column backup" aria-label={t('Backup')} data-pane>
      <div className="heading">
        <h1 className="grow">{t('Backup')}</h1>
      </div>
      {status === undefined ? (
        <Pending query={query} />
      ) : status ? (
        <div className="sheet">
          <div className="backup-changes">
            {status.games.map((backup) => (
              <IncomingChanges key={backup.game} backup={backup} title={titleOf(backup.game)} />
            ))}
          </div>
          <Arrivals games={status.games.map((backup) => ({ ...backup, name: titleOf(backup.game) }))} />
          <Cards status={status} />
        </div>
      ) : (
        <Empty
          icon={FolderSync}
          title={t('A second copy, and the same saves on every computer')}
          text={t(
            'Choose a folder on another disk, on a network share, or one that Dropbox, OneDrive or Syncthing carries. If it holds a backup already, its games come back with their history.',
          )}
        >
          <Button look="primary" onPress={() => chooseBackup()}>
            {t('Choose a backup folder…')}
          </Button>
          <Button onPress={() => chooseRemoteBackup()}>{t('Use a cloud service…')}</Button>
        </Empty>
      )}
    </section>
  );
}
