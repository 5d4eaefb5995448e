import { useState, type ReactNode } from 'react';
import { t } from '../app/words.ts';
import { Dialog } from './Dialog.tsx';
import { Field } from './Field.tsx';

interface Props {
  title: string;
  run: (password: string) => unknown;
  /** Above the fields. */
  children: ReactNode;
  below?: ReactNode;
  /** More buttons. */
  extra?: ReactNode;
}

/** Asks for it twice. */
export function NewPasswordDialog({ title, run, children, below, extra }: Props) {
  const [password, setPassword] = useState('');
  const [again, setAgain] = useState('');
  const disabled = !password || password !== again;
  return (
    <Dialog {...{ title, extra }} submit={{ label: t('Set the password'), run: () => run(password), disabled }}>
      {children}
      <Field label={t('New password')} type="password" value={password} onChange={setPassword} autoFocus />
      <Field
        label={t('Once more')}
        type="password"
        value={again}
        onChange={setAgain}
        hint={password.startsWith(again) ? undefined : t('The two passwords differ.')}
      />
      {below}
    </Dialog>
  );
}
