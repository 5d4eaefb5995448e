import type { Syntax } from './scan.ts';

const CONTROLS: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };
const LETTERS = Object.fromEntries(Object.entries(CONTROLS).map(([letter, char]) => [char, letter]));

const SHORT = 12;

/** Most keys and numbers are so short that a call into native code costs more than their bytes do. */
export function decodeString(bytes: Buffer, start: number, end: number): string {
  if (end - start > SHORT) return bytes.toString('utf8', start, end);
  let text = '';
  for (let at = start; at < end; at++) {
    const byte = bytes[at] as number;
    if (byte > 0x7f) return bytes.toString('utf8', start, end);
    text += String.fromCharCode(byte);
  }
  return text;
}

/** The text of a string that `scan` has accepted, given without its quotes. */
export function unescapeString(body: string, syntax: Syntax): string {
  if (!body.includes('\\')) return body;
  if (syntax === 'easy-save') return body.replace(/\\(.)/gs, (_, char: string) => CONTROLS[char] ?? char);
  try {
    return JSON.parse(`"${body}"`) as string;
  } catch {
    // Godot writes \v, and leaves other control characters raw.
    return body.replace(/\\(?:u(.{4})|(.))/g, (_, hex: string | undefined, char: string) =>
      hex ? String.fromCharCode(parseInt(hex, 16)) : char === 'v' ? '\v' : (CONTROLS[char] ?? char),
    );
  }
}

/** Easy Save does not decode \uXXXX, and ends a string at a curly quote. */
export function quoteString(text: string, syntax: Syntax): string {
  if (syntax === 'json') return JSON.stringify(text);
  return `"${text.replace(/["\\/“”\b\f\n\r\t]/g, (char) => `\\${LETTERS[char] ?? char}`)}"`;
}
