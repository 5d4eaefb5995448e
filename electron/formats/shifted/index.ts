// A Java game's obfuscation: a number is added to each UTF-16 unit of a line, the line is form-encoded, and the lines
// are gzipped.
import { SlotkeeperError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/text.ts';
import type { Format } from '../format.ts';
import { linesDocument, type Coding } from '../lines/index.ts';
import { toStorableText } from '../text.ts';

const NOT_FORM_ENCODED = /[^\w*\-.+%\r\n]|%(?![\da-f]{2})/i;

function shiftUnits(text: string, by: number): string {
  const units = Buffer.from(text, 'utf16le');
  for (let at = 0; at < units.length; at += 2) units.writeUInt16LE((units.readUInt16LE(at) + by) & 0xffff, at);
  return units.toString('utf16le');
}

function formCoding(shift: number): Coding {
  return {
    decode: (line) => shiftUnits(decodeURIComponent(line.replaceAll('+', ' ')), -shift),
    // URLSearchParams leaves the same characters unescaped as Java's URLEncoder.
    encode: (text) => String(new URLSearchParams({ '': toStorableText(shiftUnits(text, shift)) })).slice(1),
  };
}

function checkEscapes(text: string): void {
  let number = 1;
  for (const [line] of text.matchAll(/.*(?:\r\n?|\n|$)/g)) {
    try {
      if (line.includes('%')) decodeURIComponent(line);
      number++;
    } catch (cause) {
      const why = msg('Line {number} of these shifted records has %-escapes that are not UTF-8.', { number });
      throw new SlotkeeperError('malformed', why, { cause });
    }
  }
}

export const shifted: Format = {
  id: 'shifted',
  label: msg('Shifted records'),
  probe: ({ head, outer }) => (outer.at(-1) === 'gzip' && /^[\w*\-.+%\r\n]*$/.test(head) ? 'last' : undefined),
  open({ bytes, options: { shift } }) {
    const text = bytes.toString('latin1');
    // Lines of bare words or numbers are valid records too, but nothing about them suggests it.
    if (NOT_FORM_ENCODED.test(text) || (shift === undefined && !text.includes('%'))) return undefined;
    const document = linesDocument(bytes, formCoding(shift ?? 0));
    checkEscapes(text);
    if (shift !== undefined) return document;
    throw new SlotkeeperError(
      'shift-required',
      msg("These records are shifted by a number that is not in the file. Choose the game's shift to read them."),
    );
  },
};
