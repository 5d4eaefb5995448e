import { msg, type Text } from './messages/text.ts';

/** In Electron's accelerator syntax. An empty string turns a hotkey off. */
export const DEFAULT_HOTKEYS = { checkpoint: 'Alt+Shift+F5', goBack: 'Alt+Shift+F9' };

export type Hotkey = keyof typeof DEFAULT_HOTKEYS;

/** Why `hotkey` cannot have its accelerator in `hotkeys`. A global hotkey takes its keys from every other program. */
export function validateHotkey(hotkey: Hotkey, hotkeys: Record<Hotkey, string>): Text | undefined {
  const keys = hotkeys[hotkey];
  if (keys === '') return undefined;
  const parts = keys.split('+');
  const isFunctionKey = /^F\d+$/.test(parts.at(-1) ?? '');
  if (isFunctionKey ? keys === 'Alt+F4' : parts.length < 3) {
    return msg('Other programs need {keys}. Use a function key, or two modifiers such as Ctrl+Alt.', { keys });
  }
  const isDuplicate = Object.entries(hotkeys).some(([other, otherKeys]) => other !== hotkey && otherKeys === keys);
  return isDuplicate ? msg('The other hotkey already has {keys}.', { keys }) : undefined;
}
