// A few bytes before the content: its length, or a word or a version that the game puts first.
import { inflateSync } from 'node:zlib';
import { msg } from '../../shared/messages/text.ts';
import { isMedia, startsAsNoise } from './ciphers.ts';
import { decompressStream, inflateStart } from './deflate.ts';
import { gunzip, isGzip } from './gzip.ts';
import {
  cannotResize,
  decimal,
  findField,
  createFixedEncoder,
  MAY_BE_CHECKSUM,
  readMargin,
  createSignedError,
  WIDE,
  withoutIds,
} from './margin.ts';
import type { Field, Forms, Margin, LengthEncoder } from './margin.ts';
import { asBuffer, type Layer, type Unwrapped, type Wrapper } from './wrapper.ts';

const LONGEST = 64;
const MIN_PADDING = 16;
const UNREAL_PACKAGE_TAG = '\xc1\x83\x2a\x9e';

/** As .NET's BinaryWriter and Protocol Buffers write a length. */
export function sevenBits(value: number): Buffer {
  const bytes: number[] = [];
  for (; value > 0x7f; value >>>= 7) bytes.push(0x80 | (value & 0x7f));
  return Buffer.from([...bytes, value]);
}

/** The content's length, or the file's. A short number could be anything, so it counts only right before the content. */
export function findLengthFields(header: Buffer, content: Uint8Array): Field[] {
  const find = (spelling: LengthEncoder, more = 0) =>
    findField(header, [content], ([{ length }]) => spelling(length + more));
  const isLast = (field?: Field) => field && field.end === header.length;
  const [little, big] = WIDE.map((spelling) => find(spelling));
  const inDigits = find(decimal);
  const own =
    [big, little].find(isLast) ??
    little ??
    big ??
    [sevenBits, createFixedEncoder(2, 'BE'), createFixedEncoder(2, 'LE')]
      .map((spelling) => find(spelling))
      .filter(isLast)
      .sort((a, b) => (a as Field).start - (b as Field).start)[0] ??
    (inDigits && header.toString('latin1').match(/\d+/g)?.includes(String(content.length)) ? inDigits : undefined);
  const ofFile = WIDE.map((spelling) => find(spelling, header.length)).find(Boolean);
  return [own, ofFile].filter((field) => field !== undefined);
}

/** Where JSON, XML, gzip, zlib, or BinaryFormatter or gzip in base64, may start. */
// oxlint-disable-next-line no-control-regex
const MARK = /\[?\s{0,8}\{\s*"|\["|<\?xml|\x1f\x8b\x08|x[\x01^\x9c\xda]|AAEAAAD|H4sI|eyJ|\0\x01\0\0\0\xff{4}/y;

/** A version in plain text. What follows has no mark, since it is text under a XOR key. */
// oxlint-disable-next-line no-control-regex
const LINE_BEFORE_CIPHERTEXT = /^version\W{1,3}[\d.]{1,12}\r?\n(?=[\0-\x7f]{64})(?=[^]{0,16}[\x01-\x08])/i;

/** A file of a fixed size has zeros after the content, whose length is then in the header. */
function withoutPadding(header: Buffer, rest: Buffer): Buffer {
  if (rest.length < MIN_PADDING || rest.subarray(-MIN_PADDING).some(Boolean)) return rest;
  const minLength = rest.findLastIndex(Boolean) + 1;
  for (let offset = 0; offset + 4 <= header.length; offset += 4) {
    // The content may itself end in zeros, as gzip's length field does.
    const length = [header.readUInt32LE(offset), header.readUInt32BE(offset)].find(
      (value) => value >= minLength && value <= minLength + 4,
    );
    if (length) return rest.subarray(0, length);
  }
  return rest;
}

function split({
  bytes,
  head,
  outer,
  recognises,
}: Layer): { header: Buffer; content: Buffer; fields: Field[] } | undefined {
  if (outer.includes('header') || isMedia(head)) return undefined;
  const lineLength = LINE_BEFORE_CIPHERTEXT.exec(head)?.[0].length;
  if (lineLength) return { header: bytes.subarray(0, lineLength), content: bytes.subarray(lineLength), fields: [] };
  const start = bytes.toString('latin1', 0, LONGEST + 32);
  let plain;
  for (let length = 1; length <= LONGEST && length < bytes.length; length++) {
    // The zlib stream after this tag is only the first of Unreal's chunks.
    if (start.startsWith(UNREAL_PACKAGE_TAG, length)) break;
    MARK.lastIndex = length;
    const isMarked = MARK.test(start);
    if (!isMarked && length > 8) continue;
    const [header, rest] = [bytes.subarray(0, length), bytes.subarray(length)];
    const content = isMarked ? withoutPadding(header, rest) : rest;
    const isPrefix = () => [sevenBits, ...WIDE].some((spell) => spell(content.length)?.equals(header.subarray(-4)));
    if (!(isMarked || isPrefix()) || !recognises(content.subarray(0, 4096))) continue;
    const fields = findLengthFields(header, content);
    if (fields.length > 0) return { header, content, fields };
    // A line break belongs to the header, since a checksum there is of what follows it.
    if (!/\s/.test(start.charAt(length))) plain ??= { header, content, fields };
  }
  // What is left of a cut `{"a":{"b":1}` is no header before JSON.
  return plain && !recognises(bytes.subarray(0, 4096)) ? plain : undefined;
}

function formsOf(content: Uint8Array, limit: number): Forms {
  const bytes = asBuffer(content);
  if (isGzip(bytes)) return [bytes, gunzip(bytes, limit).content];
  return inflateStart(inflateSync, bytes) ? [bytes, decompressStream(inflateSync, bytes, limit).content] : [bytes];
}

/** Digits may be a size or a checksum, but a few are a version. */
function isWord(bytes: Buffer): boolean {
  return (
    /^(?:\xef\xbb\xbf)?[\s -~]*$/.test(bytes.toString('latin1')) && !/\d{4}|\b[\da-f]{8}\b/i.test(bytes.toString())
  );
}

/** No header has as many as 16 bytes of noise in a row, unless they are a digest or an id. */
function isNoiseAt(bytes: Buffer, at: number): boolean {
  const run = bytes.subarray(at, at + 16);
  return startsAsNoise(run) && new Set(run).size >= 13 && run.filter((byte) => byte > 0x7f).length >= 3;
}

/** A random UUID has its version in the seventh byte, or in .NET's order the eighth, and its variant in the ninth. */
function withoutId(header: Buffer): Buffer {
  const bytes = Buffer.from(withoutIds(header.toString('latin1')), 'latin1');
  const top = (at: number, bits: number) => (bytes[at] ?? 0) >> (8 - bits);
  const start = bytes.findIndex(
    (_, at) => (top(at + 6, 4) === 4 || top(at + 7, 4) === 4) && top(at + 8, 2) === 2 && isNoiseAt(bytes, at),
  );
  return start < 0 ? bytes : Buffer.concat([bytes.subarray(0, start), bytes.subarray(start + 16)]);
}

function unwrap(layer: Layer): Unwrapped | undefined {
  const found = split(layer);
  if (!found) return undefined;
  const { header, content, fields: lengths } = found;
  const isPadded = header.length + content.length < layer.bytes.length;
  let read: (Margin & { isSized: boolean }) | undefined;
  function margin() {
    if (read) return read;
    const forms = formsOf(content, layer.limit);
    const isSized =
      lengths.length > 0 || WIDE.some((spell) => forms[1] && header.includes(spell(forms[1].length) as Buffer));
    return (read = { ...readMargin(header, forms, lengths), isSized });
  }
  function headerFor(edited: Uint8Array): Buffer {
    const [{ isSized }, unexplained] = [margin(), withoutId(margin().unexplained)];
    if (unexplained.some((_, at) => isNoiseAt(unexplained, at))) throw createSignedError();
    if (isPadded && header.length + edited.length > layer.bytes.length) throw cannotResize();
    const written = margin().for(formsOf(edited, layer.limit));
    if (!isSized && !isWord(unexplained) && edited.length !== content.length) throw cannotResize();
    return written;
  }
  return {
    content,
    check: headerFor,
    wrap: (edited) => Buffer.concat([headerFor(edited), edited], isPadded ? layer.bytes.length : undefined),
    // The upper half of a 64-bit length is zeros.
    caution: () => (isWord(asBuffer(margin().unexplained.filter(Boolean))) ? undefined : MAY_BE_CHECKSUM),
  };
}

export const header: Wrapper = {
  id: 'header',
  label: msg('Header'),
  // Any text may have JSON in its first line, so a failure inside says nothing of the file.
  probe: (layer) => split(layer) && 'maybe',
  unwrap,
};
