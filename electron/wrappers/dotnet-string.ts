// A BinaryFormatter stream whose one object is a string, in which games such as Hollow Knight keep the real save.
import { msg } from '../../shared/messages/text.ts';
import { sevenBits } from './header.ts';
import type { Wrapper } from './wrapper.ts';

/** The stream's header, then the type and the id of a string's record. */
const OPENING = Buffer.from('0001000000ffffffff01000000000000000601000000', 'hex');
const MESSAGE_END = 11;

function textOf(bytes: Buffer): { start: number; end: number } {
  let [start, length] = [OPENING.length, 0];
  for (let scale = 1; start < OPENING.length + 5; scale *= 128) {
    const byte = bytes[start++] ?? 0;
    length += (byte & 0x7f) * scale;
    if (byte < 0x80) break;
  }
  return { start, end: start + length };
}

export const dotnetString: Wrapper = {
  id: 'dotnet-string',
  label: msg('.NET string'),
  probe({ bytes, recognises }) {
    if (!OPENING.equals(bytes.subarray(0, OPENING.length))) return undefined;
    const { start, end } = textOf(bytes);
    return recognises(bytes.subarray(start, Math.min(end, start + 4096))) ? 'sure' : undefined;
  },
  unwrap({ bytes }) {
    const { start, end } = textOf(bytes);
    // BinaryFormatter's own reader says what is wrong with a cut stream, and lists several streams in a row.
    if (bytes[end] !== MESSAGE_END || bytes[end + 1] === 0) return undefined;
    return {
      content: bytes.subarray(start, end),
      wrap: (edited) => Buffer.concat([OPENING, sevenBits(edited.length), edited, bytes.subarray(end)]),
    };
  },
};
