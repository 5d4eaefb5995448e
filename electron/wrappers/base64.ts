import { SlotkeeperError } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/text.ts';
import { asBuffer, bomLength, startsAsText, type Wrapper } from './wrapper.ts';

/** A text editor may have added a BOM and a line end, and a web page quotes. */
export function trimWhitespace(bytes: Buffer): { text: string; around(text: string): Buffer } {
  const isEdge = (at: number) => ' \t\r\n"\0'.includes(String.fromCharCode(bytes[at] as number));
  let [start, end] = [bomLength(bytes), bytes.length];
  while (start < end && isEdge(start)) start++;
  while (end > start && isEdge(end - 1)) end--;
  return {
    text: bytes.toString('latin1', start, end),
    around: (text) => Buffer.concat([bytes.subarray(0, start), Buffer.from(text), bytes.subarray(end)]),
  };
}

/** Lines, where it has them, are at least as long as those of PEM, which tells them from a list of words. */
const START = /^\s*"?(?:[\w+/-]{60,}\r?\n)*[\w+/-]*={0,2}"?[\s\0]*$/;

export const base64: Wrapper = {
  id: 'base64',
  label: 'base64',
  probe({ head, recognises }) {
    const start = head.slice(0, 1024);
    if (start.length < 4 || !START.test(start)) return undefined;
    const content = Buffer.from(start, 'base64');
    return recognises(content) || (content.length >= 16 && startsAsText(content)) ? 'likely' : 'maybe';
  },
  unwrap({ bytes }) {
    const { text, around } = trimWhitespace(bytes);
    const foreign = text.search(/[^\w+/\r\n=-]|=[^=\r\n]/);
    // What follows may be a checksum, or another field of a format that is not ours to judge.
    if (foreign >= 0 && startsAsText(bytes.subarray(foreign))) return undefined;
    if (foreign >= 0) {
      throw new SlotkeeperError(
        'damaged',
        msg('The base64 is damaged at character {foreign}.', { foreign: foreign + 1 }),
      );
    }
    const content = Buffer.from(text, 'base64');
    return {
      content,
      wrap(edited) {
        const forUrls = /[_-]/.test(text);
        const padded = text.endsWith('=') || (content.length % 3 === 0 && !forUrls);
        let digits = asBuffer(edited).toString(forUrls ? 'base64url' : 'base64');
        digits = padded ? digits.padEnd(Math.ceil(digits.length / 4) * 4, '=') : digits.replaceAll('=', '');
        const lineEnd = /\r?\n/.exec(text);
        if (lineEnd) digits = digits.replace(new RegExp(`.{${lineEnd.index}}(?!$)`, 'g'), `$&${lineEnd[0]}`);
        return around(digits);
      },
    };
  },
};
