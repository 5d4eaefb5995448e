import { useEffect, useState } from 'react';
import { REMOTE_PREFIX, REMOTE_PROVIDERS, type RemoteProvider } from '../../shared/remotes.ts';
import { call } from '../app/bridge.ts';
import { useCall } from '../app/queries.ts';
import { formatError, t } from '../app/words.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { showDialog } from '../ui/dialogs.ts';
import { Field, Select } from '../ui/Field.tsx';
import { ProgressBar } from '../ui/Status.tsx';

const DEFAULT_PATH = 'Slotkeeper';
/** No remote's name contains a colon. */
const NEW_REMOTE_PREFIX = ':';

export interface RemoteChoice {
  /** `rclone:REMOTE:PATH` */
  remote: string;
  /** The result of `isNewBackup`. */
  isNew: boolean;
}

function RemoteDialog({ mustExist, close }: { mustExist: boolean; close: (choice: RemoteChoice) => void }) {
  const query = useCall('listRemotes', {});
  const [selection, setSelection] = useState<string>();
  const [path, setPath] = useState(DEFAULT_PATH);
  const [status, setStatus] = useState<string>();
  const [controller, setController] = useState<AbortController>();
  // Closing the dialog ends rclone.
  useEffect(() => () => controller?.abort(), [controller]);
  const title = t('Back up to a cloud service');

  if (query.error) {
    return (
      <Dialog title={title} extra={<Button onPress={() => query.refetch()}>{t('Check again')}</Button>}>
        <p className="selectable" role="alert">
          {formatError(query.error)}
        </p>
      </Dialog>
    );
  }

  const options = [
    ...(query.data ?? []).map((name) => [name, name] as const),
    ...Object.entries(REMOTE_PROVIDERS).map(
      ([type, provider]) => [NEW_REMOTE_PREFIX + type, t('Sign in to {provider}…', { provider })] as const,
    ),
  ];
  const selected = selection ?? options[0]?.[0] ?? '';

  async function createRemote(signal: AbortSignal): Promise<string> {
    setStatus(t('Sign in on the page that has opened in your browser.'));
    const provider = selected.slice(NEW_REMOTE_PREFIX.length) as RemoteProvider;
    const name = await call('createRemote', { provider }, { signal });
    await query.refetch();
    setSelection(name);
    return name;
  }

  async function submit(): Promise<void> {
    const attemptController = new AbortController();
    setController(attemptController);
    const { signal } = attemptController;
    try {
      const name = selected.startsWith(NEW_REMOTE_PREFIX) ? await createRemote(signal) : selected;
      setStatus(t('Connecting…'));
      const remote = `${REMOTE_PREFIX}${name}:${path.trim()}`;
      close({ remote, isNew: await call('isNewBackup', { remote, mustExist }, { signal }) });
    } finally {
      setStatus(undefined);
    }
  }

  return (
    <Dialog title={title} submit={{ label: t('Connect'), run: submit, disabled: !query.data || !path.trim() }}>
      <p>{t('The program rclone copies the files, and keeps your sign-in. Slotkeeper never sees it.')}</p>
      <Select
        label={t('Remote')}
        hint={t('For any other service or server, add a remote with “rclone config”.')}
        value={selected}
        options={options}
        onChange={setSelection}
        disabled={!query.data}
      />
      <Field
        label={t('Folder on the remote')}
        hint={t('Use the same one on every computer.')}
        value={path}
        onChange={setPath}
      />
      {status && <p role="status">{status}</p>}
      {status && <ProgressBar label={status} />}
    </Dialog>
  );
}

/** With `mustExist`, the dialog stays open unless the remote contains a backup. */
export function askForRemote(mustExist: boolean): Promise<RemoteChoice | undefined> {
  return showDialog<RemoteChoice>((close) => <RemoteDialog {...{ mustExist, close }} />);
}
