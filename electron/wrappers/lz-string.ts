// LZString, as RPG Maker MV, Twine and idle games write it: in base64, in base64 for URLs, or 15 bits a character.
import { SlotkeeperError } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/text.ts';
import { trimWhitespace } from './base64.ts';
import { packLz, unpackLz } from './lz-codec.ts';
import { toUtf8 } from './utf-16.ts';
import { asBuffer, type Layer, type Wrapper } from './wrapper.ts';

interface Spelling {
  /** The compressed bytes, up to the first character that cannot be. */
  packed: Buffer;
  spell(packed: Buffer): Buffer;
}

/** Regroups a run of bits, high bit first, and fills the last group with zeros. */
function regrouped(values: Iterable<number>, from: number, to: number): number[] {
  const groups: number[] = [];
  let [held, bits] = [0, 0];
  for (const value of values) {
    held = (held << from) | value;
    for (bits += from; bits >= to; bits -= to) groups.push((held >> (bits - to)) & ((1 << to) - 1));
    held &= (1 << bits) - 1;
  }
  return bits ? [...groups, held << (to - bits)] : groups;
}

function inBase64(bytes: Buffer): Spelling {
  const { text, around } = trimWhitespace(bytes);
  const foreign = text.search(/[^A-Za-z\d+/=\s-]/);
  const forUrls = text.includes('-');
  // Some writers end on part of a byte, which "A" fills with zeros.
  const digits = `${(foreign < 0 ? text : text.slice(0, foreign)).replaceAll('=', '').replaceAll('-', '/')}A`;
  return {
    packed: Buffer.from(digits, 'base64'),
    spell(packed) {
      const standard = packed.toString('base64');
      return around(forUrls ? standard.replaceAll('/', '-').replaceAll('=', '') : standard);
    },
  };
}

function inCharacters(bytes: Buffer): Spelling {
  const values = Array.from(bytes.toString(), (char) => (char.charCodeAt(0) - 32) & 0x7fff);
  return {
    packed: Buffer.from(regrouped(values, 15, 8)),
    spell(packed) {
      const characters = regrouped(packed, 8, 15).map((value) => String.fromCharCode(value + 32));
      return Buffer.from(`${characters.join('')} `);
    },
  };
}

/** A text that starts in ASCII starts with two zero bits, so with a letter up to P, or a character below U+2020. */
function spellingOf({ head }: Layer): ((bytes: Buffer) => Spelling) | undefined {
  if (/^"?[A-P][A-Za-z\d+/-]{3}/.test(head)) return inBase64;
  return /^(?:[\xc2-\xdf]|[\xe0-\xe2][\x80-\xbf])[\x80-\xbf]/.test(head) ? inCharacters : undefined;
}

export const lzString: Wrapper = {
  id: 'lz-string',
  label: 'LZString',
  probe(layer) {
    const start = spellingOf(layer)?.(layer.bytes.subarray(0, 1024));
    if (!start) return undefined;
    const { text, complete } = unpackLz(start.packed);
    return (complete || text.length >= 16) && layer.recognises(Buffer.from(text)) ? 'likely' : undefined;
  },
  unwrap(layer) {
    const { packed, spell } = (spellingOf(layer) as typeof inBase64)(layer.bytes);
    const { text, complete } = unpackLz(packed, layer.limit);
    if (!complete) {
      throw new SlotkeeperError(
        'damaged',
        msg('The LZString data is cut short or damaged after {textCount} characters of its content.', {
          textCount: text.length,
        }),
      );
    }
    const content = toUtf8(text);
    return content && { content, wrap: (edited) => spell(packLz(asBuffer(edited).toString())) };
  },
};
