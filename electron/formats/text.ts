// What the text formats share.
import { isUtf8 } from 'node:buffer';
import { SlotkeeperError } from '../../shared/errors.ts';
import { msg, type Text } from '../../shared/messages/text.ts';
import { invalidValue } from '../../shared/values/leaf.ts';
import { allocateIndex } from './memory-budget.ts';

export const [TAB, LF, CR, SPACE] = [0x09, 0x0a, 0x0d, 0x20];

const MAX_VALUES = 2 ** 26;

/** More room for offsets, of which each value has `width`. */
export function growOffsets(offsets: Int32Array, width = 1): Int32Array {
  if (offsets.length >= MAX_VALUES * width) {
    const limit = MAX_VALUES.toLocaleString('en');
    throw new SlotkeeperError('too-large', msg('The file has more than the limit of {limit} values.', { limit }));
  }
  const larger = allocateIndex(Math.min(offsets.length * 2, MAX_VALUES * width));
  larger.set(offsets);
  return larger;
}

/** A table with 1 for each of these characters' bytes, and for every byte of a non-ASCII one if `high`. */
export function byteSet(pattern: RegExp, high = false): Uint8Array {
  return new Uint8Array(256).map((_, byte) => Number(byte > 0x7f ? high : pattern.test(String.fromCharCode(byte))));
}

export function lineEnd(bytes: Buffer, at: number): number {
  while (at < bytes.length && ((bytes[at] as number) > CR || (bytes[at] !== LF && bytes[at] !== CR))) at++;
  return at;
}

export function nextLine(bytes: Buffer, at: number): number {
  const end = lineEnd(bytes, at);
  return Math.min(bytes.length, end + (bytes[end] === CR && bytes[end + 1] === LF ? 2 : 1));
}

/** The line end that the text uses. */
export function detectLineEnding(bytes: Buffer, otherwise = '\n'): string {
  const at = bytes.indexOf(LF);
  if (at < 0) return bytes.includes(CR) ? '\r' : otherwise;
  return bytes[at - 1] === CR ? '\r\n' : '\n';
}

/** Refuses an edit of the bytes `old` that still holds the mark of characters which could not be decoded. */
export function refuseLoss(text: string, old: Uint8Array): void {
  if (!text.includes('\ufffd') || isUtf8(old)) return;
  throw invalidValue(msg('This text is not stored as UTF-8, so the characters shown as � would be lost.'));
}

/** Refuses text that would not read back as it is, where it replaces the bytes `old`. */
export function toStorableText(text: string, old?: Uint8Array): string {
  if (/\p{Cs}/u.test(text)) {
    throw invalidValue(msg('The text holds half of a character, which this file cannot store.'));
  }
  if (old) refuseLoss(text, old);
  return text;
}

function placeOf(bytes: Buffer, at: number): { line: number; column: number } {
  let line = 1;
  let column = bytes[0] === 0xef ? 0 : 1;
  for (let index = 0; index < at; index++) {
    const byte = bytes[index] as number;
    if (byte === LF) {
      line++;
      column = 1;
    } else if ((byte & 0xc0) !== 0x80) column++;
  }
  return { line, column };
}

function describe(bytes: Buffer, at: number): Text {
  const [char] = bytes.toString('utf8', at, at + 4);
  if (char === undefined) return msg('the text ends, as if cut short');
  if (char === '\n' || char === '\r') return msg('the line ends');
  if (!/[\p{C}\p{Z}\ufffd]/u.test(char)) return msg('found "{char}"', { char });
  const hex = bytes.toString('hex', at, at + 1);
  return msg('found the byte 0x{hex}', { hex });
}

export class BrokenText extends SlotkeeperError {
  /** No text format ends in the middle or runs into zeros, so this is damage whatever the file was meant to be. */
  readonly isCut: boolean;

  constructor(
    language: string,
    bytes: Buffer,
    readonly at: number,
    readonly expected: Text,
  ) {
    const { line, column } = placeOf(bytes, Math.min(at, bytes.length));
    const found = describe(bytes, at);
    super(
      'damaged',
      msg('The {language} is broken at line {line}, column {column}: expected {expected}, but {found}.', {
        language,
        line,
        column,
        expected,
        found,
      }),
    );
    this.isCut = !bytes[at];
  }
}

/** For a format without a mark: text that only starts like it is healthy text of another kind, unless it is cut. */
export function unlessOtherText<Opened>(open: () => Opened): Opened | undefined {
  try {
    return open();
  } catch (error) {
    if (error instanceof BrokenText && !error.isCut) return undefined;
    throw error;
  }
}

/** The place after the string that starts with a quote at `start`, in which a backslash escapes the next byte. */
export function quotedEnd(language: string, bytes: Buffer, start: number, spansLines: boolean): number {
  const quote = bytes[start];
  let at = start + 1;
  for (; at < bytes.length; at++) {
    const byte = bytes[at] as number;
    if (byte === quote) return at + 1;
    if (byte === 0x5c) at += bytes[at + 1] === CR && bytes[at + 2] === LF ? 2 : 1;
    else if (byte === LF && !spansLines) break;
  }
  throw new BrokenText(language, bytes, at, msg('a closing quote'));
}
