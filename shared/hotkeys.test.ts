import { expect, test } from 'vitest';
import { DEFAULT_HOTKEYS, validateHotkey } from './hotkeys.ts';

const isValid = (checkpoint) => validateHotkey('checkpoint', { ...DEFAULT_HOTKEYS, checkpoint }) === undefined;

test.each(['', 'F6', 'Ctrl+F6', 'Ctrl+Alt+K', DEFAULT_HOTKEYS.checkpoint])('"%s" is accepted', (keys) => {
  expect(isValid(keys)).toBe(true);
});

test.each(['Ctrl+C', 'Super+V', 'Alt+Left', 'Alt+F4', 'K', DEFAULT_HOTKEYS.goBack])('"%s" is refused', (keys) => {
  expect(isValid(keys)).toBe(false);
});
