import { MAX_BYTES } from '../../../shared/limits.ts';
import type { ObjectDocument } from '../../../shared/values/node.ts';
import { gunzip, gzip, isGzip } from '../../wrappers/gzip.ts';
import { fromUtf16, utf16 } from '../../wrappers/utf-16.ts';
import { asBuffer } from '../../wrappers/wrapper.ts';
import { ChainedDocument, type Peeled } from '../chained.ts';
import type { Format } from '../format.ts';
import { BrokenText } from '../text.ts';
import { JsonDocument } from './document.ts';
import { plainJson, STARTS_LIKE_ARRAY } from './plain.ts';
import { readJson } from './span.ts';
import { EXPECTED, syntaxError } from './syntax-error.ts';
import { taggedJson } from './tagged.ts';

/** One encrypted file in 256 starts with a brace too, but goes on with control characters and broken UTF-8. */
function isNoise(bytes: Buffer): boolean {
  const start = bytes.toString('utf8', 0, 64);
  return start.includes('\ufffd') && /\p{Cc}/u.test(start.replace(/\s/g, ''));
}

export function startsLikeJson(head: string): boolean {
  return /^\s*\{\s*(?:["}]|$)/.test(head) || STARTS_LIKE_ARRAY.test(head);
}

/** Whether the reader stopped at a separator between records, a constant of Python, a constructor or a bare key. */
function isDialect({ at }: BrokenText, bytes: Buffer): boolean {
  const before = bytes.toString('latin1', Math.max(0, at - 64), at);
  const rest = bytes.toString('latin1', at, at + 4096);
  return (
    (/[\]}]\s*$/.test(before) && /^[|@;~^&%*$!]{1,8}\s*(?:\{"|\[\{)/.test(rest)) ||
    (/[:,[]\s*$/.test(before) && /^(?:(?:True|False|None)\s*[,\]}]|[A-Z]\w+\()/.test(rest)) ||
    (/[,{]\s*$/.test(before) && /^\w+ ?:/.test(rest))
  );
}

/** Throws if `bytes` end inside brackets, which is truncation in every dialect. */
function assertClosedBrackets(bytes: Buffer): void {
  const openBrackets: string[] = [];
  let quote: string | undefined;
  const text = bytes.toString('latin1');
  for (let offset = 0; offset < text.length; offset++) {
    const character = text.charAt(offset);
    if (quote) {
      if (character === '\\') offset++;
      else if (character === quote) quote = undefined;
    } else if (character === '"' || (character === "'" && /[\s:,[{(]/.test(text.charAt(offset - 1)))) quote = character;
    else if (character === '{' || character === '[') openBrackets.push(character);
    else if (character === '}' || character === ']') openBrackets.pop();
  }
  if (openBrackets.length === 0) return;
  throw syntaxError(bytes, bytes.length, openBrackets.at(-1) === '{' ? EXPECTED.nextMember : EXPECTED.nextItem);
}

/** Whether JSON's reader stopped at what healthy files have: a comment, a checksum, the rest of a log's line. */
function isOtherText({ at, expected, isCut }: BrokenText, bytes: Buffer, head: string): boolean {
  if (isCut) return false;
  const rest = bytes.toString('latin1', at, at + 4096);
  if (/^(?:\/[/*]|#|--|=)/.test(rest)) return true;
  const followsValue =
    expected === EXPECTED.end || (expected === EXPECTED.value && /[\]}]\s*$/.test(head.slice(0, at)));
  return followsValue && (/^\s*\[[^[{]/.test(head) || !/["\]}]/.test(rest));
}

export const json: Format = {
  id: 'json',
  label: 'JSON',
  probe: ({ bytes, head }) => (startsLikeJson(head) && !isNoise(bytes) ? 'likely' : undefined),
  open({ bytes, head }) {
    try {
      return new JsonDocument(readJson(bytes, 'json'), plainJson);
    } catch (error) {
      if (!(error instanceof BrokenText)) throw error;
      if (isDialect(error, bytes)) assertClosedBrackets(bytes);
      else if (!isOtherText(error, bytes, head)) throw error;
      return undefined;
    }
  },
};

/** A file that is imported as JSON may be gzipped, and in UTF-16. */
function unpack(file: Uint8Array): { content: Uint8Array; wrappers: Peeled[] } {
  const gzipped = isGzip(file) ? { ...gzip, ...gunzip(asBuffer(file), MAX_BYTES) } : undefined;
  const wide = fromUtf16(asBuffer(gzipped?.content ?? file));
  const wrappers = [gzipped, wide && { ...utf16, ...wide }].filter((wrapper) => wrapper !== undefined);
  return { content: wrappers.at(-1)?.content ?? file, wrappers };
}

/** JSON that was imported into a store. Every type that a store holds can be set in it, and is written as a tag. */
export function openTaggedJson(bytes: Uint8Array): ObjectDocument {
  const { content, wrappers } = unpack(bytes);
  return new ChainedDocument(new JsonDocument(readJson(content, 'json'), taggedJson), json, wrappers, bytes);
}
