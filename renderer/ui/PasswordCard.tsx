import { KeyRound } from 'lucide-react';
import { useState, type ComponentType, type ReactNode } from 'react';
import { t } from '../app/words.ts';
import { Button } from './Button.tsx';
import { Dialog } from './Dialog.tsx';
import { showDialog } from './dialogs.ts';
import { NewPasswordDialog } from './NewPasswordDialog.tsx';
import { showToast } from './toasts.ts';

interface Props {
  encrypted: boolean;
  /** What a password protects, as a sentence. */
  protects: string;
  /** What to know before setting one, and before removing it. */
  onSetting: ReactNode;
  onRemoving?: ReactNode;
  /** The tick box that offers to remember it. */
  Remember?: ComponentType<{ checked: boolean; onChange: (checked: boolean) => void }>;
  /** False calls the change off. */
  before?: () => Promise<boolean>;
  /** Without a password, removes it. */
  change: (password: string | undefined, remember: boolean) => Promise<void>;
}

type DialogProps = Props & { close: (done: true) => void };

const titleOf = ({ encrypted }: Props) => (encrypted ? t('Change the password') : t('Set a password'));

function SetPassword(props: DialogProps) {
  const { onSetting, Remember, change, close } = props;
  const [remember, setRemember] = useState(false);
  async function run(password: string): Promise<void> {
    await change(password, remember);
    showToast({ text: t('The password is set.') });
    close(true);
  }
  const below = Remember && <Remember checked={remember} onChange={setRemember} />;
  return (
    <NewPasswordDialog title={titleOf(props)} {...{ run, below }}>
      {onSetting}
    </NewPasswordDialog>
  );
}

function RemovePassword({ onRemoving, change, close }: DialogProps) {
  async function run(): Promise<void> {
    await change(undefined, false);
    showToast({ text: t('The password was removed.') });
    close(true);
  }
  return (
    <Dialog title={t('Remove the password?')} submit={{ label: t('Remove'), run, danger: true }}>
      <p>{t('Anyone with these files can then read every slot and its history.')}</p>
      {onRemoving}
    </Dialog>
  );
}

export function PasswordCard(props: Props) {
  const { encrypted, protects, before } = props;
  async function ask(Question: ComponentType<DialogProps>): Promise<void> {
    if ((await before?.()) !== false) await showDialog<true>((close) => <Question {...props} close={close} />);
  }
  return (
    <section className="card">
      <div className="buttons">
        <div className="grow">
          <h3>{t('Password')}</h3>
          <small>{encrypted ? protects : t('Anyone with these files can read the saves.')}</small>
        </div>
        {encrypted && <Button onPress={() => ask(RemovePassword)}>{t('Remove…')}</Button>}
        <Button icon={KeyRound} onPress={() => ask(SetPassword)}>
          {titleOf(props)}…
        </Button>
      </div>
    </section>
  );
}
