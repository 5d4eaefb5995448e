// XOR with a repeating key. C# games often apply it to a string's characters, and store the result as UTF-8.
import { isAscii, isUtf8 } from 'node:buffer';
import { msg } from '../../shared/messages/text.ts';
import { invalidValue } from '../../shared/values/leaf.ts';
import { detectChecksum } from './checksums.ts';
import { isMarkedContent, keyBytes, mayBeCiphered, TRIAL_BYTES, typedKeys } from './ciphers.ts';
import { knownKeys } from './known-keys.ts';
import { createSignedError } from './margin.ts';
import { asBuffer, bomLength, startsAsText, type Layer, type Unwrapped, type Wrapper } from './wrapper.ts';
import { generateXorKeys } from './xor-key-recovery.ts';

type Key = ArrayLike<number>;

interface TrailerLayout {
  length: number;
  checksumOffset: number;
}

const CHECKSUM_BYTES = 4;
const JSON_TRAILER: TrailerLayout = { length: 4, checksumOffset: 0 };
const ISHIN_TRAILER: TrailerLayout = { length: 16, checksumOffset: 8 };
const ISHIN_TRAILER_MAGIC = 0xfc0239ff;

function xorInPlace(values: Uint8Array | Uint16Array, key: Key): void {
  for (let at = 0, place = 0; at < values.length; at++) {
    values[at] = (values[at] as number) ^ (key[place] as number);
    if (++place === key.length) place = 0;
  }
}

export function xorBytes(bytes: Uint8Array, key: Key): Buffer {
  const copy = Buffer.from(bytes);
  xorInPlace(copy, key);
  return copy;
}

function xorCharacters(bytes: Uint8Array, key: Key): Buffer {
  const text = asBuffer(bytes).toString();
  const units = new Uint16Array(text.length);
  Buffer.from(units.buffer).write(text, 'utf16le');
  xorInPlace(units, key);
  return Buffer.from(Buffer.from(units.buffer).toString('utf16le'));
}

const VARIANTS = [xorBytes, xorCharacters];

/** Enough of a start that a key of one value cannot give it by chance. */
const PLAIN_START = /^(?:\[\s*)?\{\s*"[\w$@ .-]{2,}"\s*:|^<\?xml /;

function find(layer: Layer): { key: Key; isKnown: boolean } | undefined {
  const { bytes, options } = layer;
  if (bytes.length < 2 || !mayBeCiphered(layer)) return undefined;
  const start = bytes.subarray(0, TRIAL_BYTES);
  const trials = (key: Key) => VARIANTS.map((xor) => xor(start, key));
  const isLines = (trial: Buffer) => !startsAsText(start) && startsAsText(trial) && trial.includes('\n');
  const given = typedKeys(options)
    .flatMap(keyBytes)
    .find((key) => trials(key).some((trial) => isMarkedContent(layer, trial) || isLines(trial)));
  if (given) return { key: given, isKnown: false };

  const isPlain = (key: Key) => trials(key).some((trial) => PLAIN_START.test(trial.toString('latin1')));
  const known = knownKeys('xor')
    .map((key) => Buffer.from(key))
    .find(isPlain);
  if (known) return { key: known, isKnown: true };
  // A key of one value follows from the first character.
  const firsts = new Set([bytes[0] as number, start.toString().charCodeAt(0)]);
  const single = [...firsts].flatMap((first) => [...'{[<'].map((char) => [first ^ char.charCodeAt(0)]));
  const key = single.find((one) => one[0] !== 0 && isPlain(one));
  return key && { key, isKnown: false };
}

/** XOR of two printable characters is often a control character, so a file without any is not worth the analysis. */
function mayHaveRecoverableKey(layer: Layer): boolean {
  // oxlint-disable-next-line no-control-regex
  return mayBeCiphered(layer) && /[\0-\x08\x0e-\x1f]|[\x80-\xff]{16}/.test(layer.head);
}

function recoverKey({ bytes }: Layer): ReturnType<typeof find> {
  for (const key of generateXorKeys(bytes, JSON_TRAILER.length)) {
    const start = xorBytes(bytes.subarray(0, TRIAL_BYTES), key);
    if (PLAIN_START.test(start.toString('latin1', bomLength(start)))) return { key, isKnown: false };
  }
  return undefined;
}

/** Any key fits binary content, so a declared one has a single reading: hex after `0x`, or else text. */
function getDeclaredKey(layer: Layer): ReturnType<typeof find> {
  const { step } = layer;
  if (!step?.key || !mayBeCiphered(layer)) return undefined;
  const hex = /^0x((?:[\da-f]{2})+)$/i.exec(step.key)?.[1];
  return { key: hex ? Buffer.from(hex, 'hex') : Buffer.from(step.key), isKnown: true };
}

function hasTrailerAfterJson(plaintext: Buffer): boolean {
  const end = plaintext.toString('latin1', Math.max(0, plaintext.length - JSON_TRAILER.length - 1));
  if (!end.startsWith('}') || /^[\s\]}\0]*$/.test(end)) return false;
  try {
    JSON.parse(plaintext.toString('utf8', bomLength(plaintext), plaintext.length - JSON_TRAILER.length));
    return true;
  } catch {
    return false;
  }
}

/** Yakuza appends an unenciphered trailer with a checksum of the content. Undefined if the checksum does not match. */
function unwrapWithTrailer(file: Buffer, plaintext: Buffer, key: Key, layout: TrailerLayout): Unwrapped | undefined {
  const content = plaintext.subarray(0, -layout.length);
  const trailer = file.subarray(-layout.length);
  const checksumEnd = layout.checksumOffset + CHECKSUM_BYTES;
  const getChecksum = detectChecksum(trailer.subarray(layout.checksumOffset, checksumEnd), 'inBytes', content);
  if (!getChecksum) return undefined;
  const [before, after] = [trailer.subarray(0, layout.checksumOffset), trailer.subarray(checksumEnd)];
  return { content, wrap: (edited) => Buffer.concat([xorBytes(edited, key), before, getChecksum(edited), after]) };
}

function refuseSignedEdit(): never {
  throw createSignedError();
}

/** If the checksum's algorithm is unknown, the file is read-only. */
function unwrapJsonWithTrailer(file: Buffer, plaintext: Buffer, key: Key): Unwrapped {
  const content = plaintext.subarray(0, -JSON_TRAILER.length);
  const readOnly = { content, wrap: refuseSignedEdit, check: refuseSignedEdit };
  return unwrapWithTrailer(file, plaintext, key, JSON_TRAILER) ?? readOnly;
}

/** Like a Dragon: Ishin! enciphers binary content, so only its checksum confirms a key. */
function unwrapIshin({ bytes }: Layer): Unwrapped | undefined {
  const trailerOffset = bytes.length - ISHIN_TRAILER.length;
  if (trailerOffset <= 0 || bytes.readUInt32LE(trailerOffset) !== ISHIN_TRAILER_MAGIC) return undefined;
  return knownKeys('xor')
    .map((text) => Buffer.from(text))
    .map((key) => unwrapWithTrailer(bytes, xorBytes(bytes, key), key, ISHIN_TRAILER))
    .find(Boolean);
}

function refuseOtherScripts(content: Uint8Array): void {
  if (isAscii(content)) return;
  throw invalidValue(
    msg('This file does not show how its game stores characters outside ASCII, so they cannot be written safely.'),
  );
}

export const xor: Wrapper = {
  id: 'xor',
  label: 'XOR',
  isCipher: true,
  probe(layer) {
    if (unwrapIshin(layer)) return 'sure';
    return find(layer) ? 'likely' : mayHaveRecoverableKey(layer) ? 'maybe' : undefined;
  },
  unwrap(layer) {
    const { bytes, outer } = layer;
    const ishin = unwrapIshin(layer);
    if (ishin) return ishin;
    const match = find(layer) ?? getDeclaredKey(layer) ?? recoverKey(layer);
    if (!match) return undefined;
    const { key, isKnown } = match;
    const isEither = isAscii(bytes);
    const ofCharacters =
      !isKnown && !isEither && isUtf8(bytes) && startsAsText(xorCharacters(bytes.subarray(0, 1024), key));
    const apply = ofCharacters ? xorCharacters : xorBytes;
    const content = apply(bytes, key);
    if (!ofCharacters && hasTrailerAfterJson(content)) return unwrapJsonWithTrailer(bytes, content, key);
    return {
      content,
      wrap: (edited) => apply(edited, key),
      // In ASCII the two ways give the same bytes. Base64 around them is a sign that the game works on bytes.
      check: isEither && isAscii(content) && !isKnown && !outer.includes('base64') ? refuseOtherScripts : undefined,
    };
  },
};
