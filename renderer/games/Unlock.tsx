import { Lock } from 'lucide-react';
import { useState } from 'react';
import { call } from '../app/bridge.ts';
import { removeQueries, useCall } from '../app/queries.ts';
import { t } from '../app/words.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { showDialog } from '../ui/dialogs.ts';
import { Checkbox, Field } from '../ui/Field.tsx';
import { Empty } from '../ui/Status.tsx';

/** Offered only where the system has a real key store. */
export function RememberPassword(props: { checked: boolean; onChange: (checked: boolean) => void }) {
  const { data: possible } = useCall('canRememberPasswords', {});
  if (possible) return <Checkbox label={t('Remember it on this computer')} {...props} />;
  return (
    <small>
      {possible === false && t('This computer has no key store, so the password is kept only until you quit.')}
    </small>
  );
}

function PasswordDialog({ game, close }: { game: string; close: (unlocked: true) => void }) {
  const [password, setPassword] = useState('');
  const [remember, setRemember] = useState(false);
  async function unlock(): Promise<void> {
    await call('unlockGame', { game, password, remember });
    close(true);
    await removeQueries(game);
  }
  return (
    <Dialog title={t('Enter the password')} submit={{ label: t('Unlock'), run: unlock, disabled: !password }}>
      <Field label={t('Password')} type="password" value={password} onChange={setPassword} autoFocus />
      <RememberPassword checked={remember} onChange={setRemember} />
    </Dialog>
  );
}

export function askPassword(game: string): Promise<true | undefined> {
  return showDialog((close) => <PasswordDialog {...{ game, close }} />);
}

export function Locked({ game }: { game: string }) {
  return (
    <Empty icon={Lock} title={t('This game has a password')} text={t('Its saves, settings and history are encrypted.')}>
      <Button look="primary" onPress={() => askPassword(game)}>
        {t('Enter the password…')}
      </Button>
    </Empty>
  );
}
