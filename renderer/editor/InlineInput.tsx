import { X } from 'lucide-react';
import { useEffect, useEffectEvent, useId, useRef, useState, type KeyboardEvent } from 'react';
import { createPortal } from 'react-dom';
import { numberText, withDay } from '../../shared/values/leaf.ts';
import type { LeafType } from '../../shared/values/node.ts';
import { formatError, t } from '../app/words.ts';
import { exactTime } from '../ui/Time.tsx';
import { reportError } from '../ui/toasts.ts';
import { useTouch } from '../ui/touch.ts';
import { returnTo, useCommitBeforeLeaving } from './unsaved.ts';

interface Props {
  label: string;
  initial: string;
  /** The key that started the typing, which replaces the value. */
  typed?: string;
  /** Absent for a key. */
  type?: LeafType;
  /** Throws what is wrong with the text. */
  apply: (text: string) => Promise<void>;
  close: () => void;
}

/** What a type accepts, where that is not plain to see. */
export function typeHint(type: LeafType | undefined, text: string): string | undefined {
  if (type?.input === 'bytes') return t('Pairs of hex digits, such as 00 ff 1a');
  if (type?.input === 'date' && /(Z|[+-]\d\d:\d\d)$/.test(text) && !Number.isNaN(Date.parse(text))) {
    const local = exactTime(Date.parse(text));
    return t('Your time: {local}', { local });
  }
  if (type?.input === 'number' && !type.finite && /^-?\d{16,}$/.test(text) && String(Number(text)) !== text) {
    const nearest = numberText(Number(text));
    return t('The nearest number that it can hold is {nearest}', { nearest });
  }
  if (type?.input !== 'integer' || type.min === undefined) return undefined;
  return t('From {min} to {max}', { min: type.min, max: type.max });
}

/** Edits a value or a key in its row. Enter or leaving takes the text, and only Escape drops it. */
export function InlineInput({ label, initial, typed, type, apply, close }: Props) {
  const [text, setText] = useState(typed ?? initial);
  const [error, setError] = useState<string>();
  const ended = useRef(false);
  const box = useRef<HTMLInputElement>(null);
  const noteId = useId();

  function end(): void {
    ended.current = true;
    close();
  }
  async function tryText(): Promise<boolean> {
    if (ended.current) return true;
    try {
      if (text !== initial) await apply(text);
      end();
      return true;
    } catch (failure) {
      setError(formatError(failure));
      returnTo(box.current);
      // The box is gone, and cannot say it.
      if (!box.current) reportError(failure);
      return false;
    }
  }
  const commit = useCommitBeforeLeaving({ commit: tryText, drop: end }, true);
  // The row can also go without the user, as when the game deletes the slot.
  const onGone = useEffectEvent(() => void (box.current ?? commit()));
  useEffect(() => () => onGone(), []);

  function change(to: string): void {
    setText(to);
    setError(undefined);
  }

  function onKeyDown(event: KeyboardEvent): void {
    // Enter and Escape belong to a Chinese input method while it is composing.
    if (event.nativeEvent.isComposing) return;
    const step = { ArrowUp: 1n, ArrowDown: -1n }[event.key];
    if (event.key === 'Enter') void commit();
    else if (event.key === 'Escape') end();
    else if (step && /^(integer|number)$/.test(type?.input ?? '') && /^-?\d+$/.test(text)) {
      setText(String(BigInt(text) + step * (event.shiftKey ? 10n : 1n)));
    } else return;
    event.preventDefault();
  }

  const { isTouch } = useTouch();
  const errorNote = isTouch ? error : `${error} ${t('Esc keeps the old value.')}`;
  const note = error ? errorNote : typeHint(type, text);
  return (
    <div
      className="inline-input"
      onMouseDown={(event) => event.stopPropagation()}
      onClick={(event) => event.stopPropagation()}
      onContextMenu={(event) => event.stopPropagation()}
      onBlur={(event) => document.hasFocus() && !event.currentTarget.contains(event.relatedTarget) && commit()}
    >
      <input
        className="figures"
        aria-label={label}
        aria-invalid={error !== undefined}
        aria-describedby={note && noteId}
        ref={box}
        autoFocus
        value={text}
        onFocus={(event) => typed === undefined && text === initial && event.target.select()}
        onKeyDown={onKeyDown}
        onChange={(event) => change(event.target.value)}
      />
      {type?.input === 'date' && (
        <input
          type="date"
          aria-label={t('Pick a day')}
          value={/^\d{4}-\d\d-\d\d/.exec(text)?.[0] ?? ''}
          onChange={({ target }) => target.value && change(withDay(target.value, text, initial))}
          onKeyDown={({ key }) => (key === 'Enter' ? commit() : key === 'Escape' && end())}
        />
      )}
      {isTouch && (
        // Taking the focus would commit the text.
        <button
          type="button"
          className="button icon"
          aria-label={t('Cancel')}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => end()}
        >
          <X />
        </button>
      )}
      {note &&
        createPortal(
          <div id={noteId} key={error} className="input-note" role={error ? 'alert' : undefined}>
            {note}
          </div>,
          document.querySelector('main') ?? document.body,
        )}
    </div>
  );
}
