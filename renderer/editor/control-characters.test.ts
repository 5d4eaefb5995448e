import { expect, test } from 'vitest';
import { escapeControlCharacters } from './control-characters.ts';

test('every control character has a visible form, and other text is unchanged', () => {
  expect(escapeControlCharacters('Ève\0\x01\x7f\t勇者\r\n')).toBe(String.raw`Ève\0\x01\x7f→勇者↵`);
});
