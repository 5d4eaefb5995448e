import { useEffect, useState, type KeyboardEvent } from 'react';
import { CHECKPOINT_ACTIONS } from '../../shared/guard.ts';
import { DEFAULT_HOTKEYS, validateHotkey, type Hotkey } from '../../shared/hotkeys.ts';
import type { Text } from '../../shared/messages/text.ts';
import { Checkbox, Field } from '../ui/Field.tsx';
import { runReportingErrors } from '../ui/toasts.ts';
import { call } from './bridge.ts';
import { setPreferences, useEnvironment } from './environment.ts';
import { useCall } from './queries.ts';
import { ServiceSwitch } from './ServiceSwitch.tsx';
import { say, t } from './words.ts';

const NAMED_KEYS = /^(F\d+|Home|End|PageUp|PageDown|Insert|Space)$/;

/** Undefined for keys that would get in the way of typing: a letter needs more than Shift. */
function acceleratorOf({ code, ctrlKey, altKey, shiftKey, metaKey }: KeyboardEvent): string | undefined {
  const key = NAMED_KEYS.test(code) ? code : /^(?:Key|Digit|Arrow)(.+)$/.exec(code)?.[1];
  if (!key || !(ctrlKey || altKey || metaKey || /^F\d/.test(key))) return undefined;
  return [ctrlKey && 'Ctrl', altKey && 'Alt', shiftKey && 'Shift', metaKey && 'Super', key].filter(Boolean).join('+');
}

const setRecording = (recording: boolean) => void runReportingErrors(() => call('setGuarding', { recording }));

function HotkeyField({ hotkey, refused }: { hotkey: Hotkey; refused: boolean }) {
  const hotkeys = { ...DEFAULT_HOTKEYS, ...useEnvironment().preferences.hotkeys };
  const [inputError, setInputError] = useState<Text>();
  const [focused, setFocused] = useState(false);
  useEffect(() => {
    if (!focused) return;
    setRecording(true);
    return () => setRecording(false);
  }, [focused]);
  function onKeyDown(event: KeyboardEvent): void {
    const keys = ['Backspace', 'Delete'].includes(event.key) ? '' : acceleratorOf(event);
    if (keys === undefined) return;
    event.preventDefault();
    event.stopPropagation();
    const changed = { ...hotkeys, [hotkey]: keys };
    const error = validateHotkey(hotkey, changed);
    setInputError(error);
    if (!error) void setPreferences({ hotkeys: changed });
  }
  const validationError = inputError ?? validateHotkey(hotkey, hotkeys);
  const refusal = refused ? t('These keys are taken. Choose others.') : undefined;
  const hint = validationError ? say(validationError) : refusal;
  return (
    <Field
      label={say(CHECKPOINT_ACTIONS[hotkey])}
      value={hotkeys[hotkey]}
      placeholder={t('Off')}
      readOnly
      onChange={() => {}}
      onFocus={() => setFocused(true)}
      onBlur={() => (setFocused(false), setInputError(undefined))}
      {...{ hint, onKeyDown }}
    />
  );
}

export function GuardPreferences() {
  const { background = true, notifications = true } = useEnvironment().preferences;
  const guard = useCall('guarding', {}).data;
  return (
    <>
      <section className="field">
        <h3>{t('Guarding')}</h3>
        <Checkbox
          label={t('Keep guarding when the window is closed')}
          checked={background}
          onChange={(on) => void setPreferences({ background: on })}
        />
        <Checkbox
          label={t('Start at login')}
          checked={guard?.atLogin ?? false}
          onChange={(atLogin) => void runReportingErrors(() => call('setGuarding', { atLogin }))}
        />
        <Checkbox
          label={t('Notify me when a save is damaged, deleted or shrinks')}
          checked={notifications}
          onChange={(on) => void setPreferences({ notifications: on })}
        />
        <ServiceSwitch />
      </section>
      <section className="field">
        <h3>{t('Hotkeys')}</h3>
        <small>
          {t('They work in any game, on the one that you are playing. Press new keys in a box, or Backspace for none.')}
        </small>
        <div className="fields">
          {(Object.keys(DEFAULT_HOTKEYS) as Hotkey[]).map((hotkey) => (
            <HotkeyField key={hotkey} hotkey={hotkey} refused={guard?.refused.includes(hotkey) ?? false} />
          ))}
        </div>
      </section>
    </>
  );
}
