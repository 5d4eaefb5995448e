import { createContext, useContext, useState, type ChangeEvent, type ReactNode, type SubmitEvent } from 'react';
import { Dialog as AriaDialog, Heading, Modal, ModalOverlay } from 'react-aria-components';
import { hasCode } from '../../shared/errors.ts';
import { formatError, t } from '../app/words.ts';
import { Button } from './Button.tsx';
import { markTypedIn, showDialog, useDialogs } from './dialogs.ts';
import { Field } from './Field.tsx';
import './overlays.css';

const Host = createContext({ id: 0, cancel() {} });

/** A search or a password is no work that could be lost. */
const TEXT_BOX = 'textarea, input:not([type=checkbox], [type=radio], [type=range], [type=search], [type=password])';

export function DialogHost() {
  return useDialogs().open.map(({ id, content, cancel }) => (
    <ModalOverlay key={id} className="backdrop" isOpen onOpenChange={cancel}>
      <Modal className="modal">
        <Host value={{ id, cancel }}>{content}</Host>
      </Modal>
    </ModalOverlay>
  ));
}

interface Props {
  title: string;
  /** The main button. Without one, the dialog only has Close. A failure is explained in the dialog. */
  submit?: { label: string; run: () => unknown; disabled?: boolean; danger?: boolean; autoFocus?: boolean };
  /** More buttons, at the other end. */
  extra?: ReactNode;
  wide?: boolean;
  children: ReactNode;
}

export function Dialog({ title, submit, extra, wide, children }: Props) {
  const { id, cancel } = useContext(Host);
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<unknown>();
  async function onSubmit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (busy || !submit || submit.disabled) return;
    setBusy(true);
    setError(undefined);
    try {
      await submit.run();
    } catch (failure) {
      if (!hasCode(failure, 'cancelled')) setError(failure);
    }
    setBusy(false);
  }
  function onChange({ target }: ChangeEvent): void {
    setError(undefined);
    if (submit && target.matches(TEXT_BOX)) markTypedIn(id);
  }

  return (
    <AriaDialog className={wide ? 'dialog wide' : 'dialog'}>
      <form onSubmit={onSubmit} onChange={onChange}>
        <Heading slot="title">{title}</Heading>
        <div className="dialog-body">{children}</div>
        {error !== undefined && (
          <p className="danger selectable" role="alert">
            {formatError(error)}
          </p>
        )}
        <div className="dialog-buttons">
          {extra}
          <span className="grow" />
          <Button onPress={cancel}>{submit ? t('Cancel') : t('Close')}</Button>
          {submit && (
            <Button
              type="submit"
              look={submit.danger ? 'danger' : 'primary'}
              isDisabled={submit.disabled}
              autoFocus={submit.autoFocus}
            >
              {submit.label}
            </Button>
          )}
        </div>
      </form>
    </AriaDialog>
  );
}

interface Question {
  title: string;
  label: string;
  action: string;
  initial?: string;
  hint?: string;
  /** Whether an empty answer will do. */
  optional?: boolean;
  password?: boolean;
  run: (text: string) => unknown;
}

function TextDialog({ question, close }: { question: Question; close: (done: true) => void }) {
  const { title, label, action, initial = '', hint, optional, password, run } = question;
  const [text, setText] = useState(initial);
  const submit = async () => {
    await run(text);
    close(true);
  };
  return (
    <Dialog title={title} submit={{ label: action, run: submit, disabled: !optional && !text.trim() }}>
      <Field
        label={label}
        hint={hint}
        value={text}
        onChange={setText}
        type={password ? 'password' : 'text'}
        autoFocus
      />
    </Dialog>
  );
}

/** Asks for one line of text, and stays open until `run` has taken it. */
export function askText(question: Question): Promise<true | undefined> {
  return showDialog((close) => <TextDialog question={question} close={close} />);
}

/** Only for what cannot be undone. */
export function confirmForGood(title: string, text: string, action: string): Promise<true | undefined> {
  return showDialog((close) => (
    <Dialog title={title} submit={{ label: action, danger: true, run: () => close(true) }}>
      <p>{text}</p>
    </Dialog>
  ));
}
