// The encodings in which a string may contain bytes. Each applies only if it gives the string back exactly.

import { unescape as unescapeUrl } from 'node:querystring';

interface Encoding {
  pattern: RegExp;
  decode(text: string): Buffer;
  encode(bytes: Buffer): string;
}

const MIN_LENGTH = 32;
/** How LZString starts a JSON object. It has base64's alphabet, and a wrapper of its own. */
const LZ_STRING = /^N4I/;
const decodeHex = (text: string) => Buffer.from(text, 'hex');
const decodeUrl = (text: string) => Buffer.from(unescapeUrl(text));

const ENCODINGS: readonly Encoding[] = [
  // As GameMaker's `ds_map_write` gives.
  { pattern: /^[\dA-F]+$/, decode: decodeHex, encode: (bytes) => bytes.toString('hex').toUpperCase() },
  { pattern: /^[\da-f]+$/, decode: decodeHex, encode: (bytes) => bytes.toString('hex') },
  { pattern: /%[\dA-F]{2}/, decode: decodeUrl, encode: (bytes) => encodeURIComponent(bytes.toString()) },
  // JavaScript's `escape`, which TyranoScript uses.
  {
    pattern: /%[\dA-F]{2}/,
    decode: (text) => Buffer.from(unescape(text)),
    encode: (bytes) => escape(bytes.toString()),
  },
  {
    pattern: /^[\dA-Za-z+/]+={0,2}$/,
    decode: (text) => Buffer.from(text, 'base64'),
    encode: (bytes) => bytes.toString('base64'),
  },
];

export function decodeString(text: string): { bytes: Buffer; encode: Encoding['encode'] } | undefined {
  if (text.length < MIN_LENGTH || LZ_STRING.test(text)) return undefined;
  for (const { pattern, decode, encode } of ENCODINGS) {
    const bytes = pattern.test(text) ? decode(text) : undefined;
    if (bytes && encode(bytes) === text) return { bytes, encode };
  }
  return undefined;
}
