// Recovers a repeating XOR key from the byte frequencies of enciphered JSON or XML.
import { isAscii } from 'node:buffer';

const MAX_KEY_BYTES = 32;
const SAMPLE_BYTES = 8192;
/** A longer key is looked for only if it is text, and only at the length that the file's autocorrelation suggests. */
const MAX_TEXT_KEY_BYTES = 256;
const TEXT_KEY_SAMPLE_BYTES = 60_000;
/** With fewer samples for each key byte, the frequencies do not determine it. */
const MIN_SAMPLES_PER_KEY_BYTE = 24;
const FIRST_BYTES = Buffer.from('{[<\xef', 'latin1');

/** Approximate relative frequencies in saves. The first match applies, and control characters never occur. */
const FREQUENCIES: readonly [pattern: RegExp, frequency: number][] = [
  [/"/, 100],
  [/[ ,:0aeit]/, 45],
  [/[1lmnors<>_]/, 25],
  [/[2-9bcdfghpuv{}./\t\r\n]/, 10],
  [/[a-zA-Z[\]=\\-]/, 3],
  [/[ -~\x80-\xff]/, 0.1],
];

const LOG_FREQUENCIES = Float64Array.from({ length: 256 }, (_, byte) =>
  Math.log(FREQUENCIES.find(([pattern]) => pattern.test(String.fromCharCode(byte)))?.[1] ?? 0),
);

/** The most likely key byte for the offsets `keyIndex + n * keyLength`, or undefined if none yields text. */
function estimateKeyByte(sample: Uint8Array, keyIndex: number, keyLength: number): number | undefined {
  const counts = new Uint16Array(256);
  const values: number[] = [];
  for (let offset = keyIndex; offset < sample.length; offset += keyLength) {
    const value = sample[offset] as number;
    if (counts[value] === 0) values.push(value);
    (counts[value] as number)++;
  }
  let bestKeyByte: number | undefined;
  let bestScore = -Infinity;
  for (let keyByte = 0; keyByte < 256; keyByte++) {
    let score = 0;
    for (let index = 0; index < values.length && score > -Infinity; index++) {
      const value = values[index] as number;
      score += (counts[value] as number) * (LOG_FREQUENCIES[value ^ keyByte] as number);
    }
    if (score > bestScore) [bestKeyByte, bestScore] = [keyByte, score];
  }
  return bestKeyByte;
}

function estimateKey(sample: Uint8Array, keyLength: number): Buffer | undefined {
  const key = Buffer.alloc(keyLength);
  for (let keyIndex = 0; keyIndex < keyLength; keyIndex++) {
    const keyByte = estimateKeyByte(sample, keyIndex, keyLength);
    if (keyByte === undefined) return undefined;
    if (keyIndex === 0 && !FIRST_BYTES.includes((sample[0] as number) ^ keyByte)) return undefined;
    key[keyIndex] = keyByte;
  }
  return key.some(Boolean) ? key : undefined;
}

/** Bytes that are a key's length apart are equal as often as those of the plaintext, and others much less often. */
export function estimateKeyLength(sample: Uint8Array, minLength: number): number | undefined {
  let [bestLength, bestCount] = [0, 0];
  const maxLength = Math.min(MAX_TEXT_KEY_BYTES, sample.length / MIN_SAMPLES_PER_KEY_BYTE);
  for (let length = minLength; length <= maxLength; length++) {
    let count = 0;
    for (let offset = 0; offset + length < sample.length; offset++) {
      if (sample[offset] === sample[offset + length]) count++;
    }
    if (count > bestCount) [bestLength, bestCount] = [length, count];
  }
  return bestLength || undefined;
}

/** The candidate keys, shortest first. The last `trailerLength` bytes are ignored, since they may be a checksum. */
export function* generateXorKeys(bytes: Uint8Array, trailerLength: number): Generator<Buffer> {
  const sample = bytes.subarray(0, Math.min(SAMPLE_BYTES, Math.max(0, bytes.length - trailerLength)));
  const maxKeyLength = Math.min(MAX_KEY_BYTES, sample.length / MIN_SAMPLES_PER_KEY_BYTE);
  for (let keyLength = 2; keyLength <= maxKeyLength; keyLength++) {
    const key = estimateKey(sample, keyLength);
    if (key) yield key;
  }
  // ASCII under a text key is ASCII, with a zero only where the two agree. Binary formats have many.
  if (!isAscii(sample) || sample.filter((byte) => byte === 0).length > sample.length / 8) return;
  const longLength = estimateKeyLength(sample, MAX_KEY_BYTES + 1);
  const longSample = bytes.subarray(0, Math.min(TEXT_KEY_SAMPLE_BYTES, bytes.length - trailerLength));
  const longKey = longLength && estimateKey(longSample, longLength);
  if (longKey) yield longKey;
}
