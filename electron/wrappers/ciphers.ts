// What the ciphers share: when one is worth trying, and how a typed key is read.
import { inflatesAsZlib } from './deflate.ts';
import { isGzip } from './gzip.ts';
import { bomLength, startsAsText, type FormatOptions, type Layer } from './wrapper.ts';

export const BLOCK = 16;
/** How much is deciphered to tell whether a key fits. */
export const TRIAL_BYTES = 256;

/** Pictures, sound and archives, which are as even as a cipher's output. */
const PACKED_MEDIA =
  // oxlint-disable-next-line no-control-regex
  /^(?:\x89PNG|\xff\xd8\xff|GIF8|RIFF|OggS|fLaC|ID3|....ftyp|%PDF|PK[\x03\x05]|\x1f\x8b\x08|BZh|\xfd7zXZ|7z\xbc\xaf|Rar!|\x28\xb5\x2f\xfd|\x04\x22\x4d\x18|Unity|GCPF|RSCC|.{8}Pl[MZ])/s;

export const isMedia = (head: string): boolean => PACKED_MEDIA.test(head);

/** No game is known to put one cipher inside another, and looking for that would try every pair of keys. */
export function mayBeCiphered({ head, isDeciphered }: Layer): boolean {
  return !isMedia(head) && !isDeciphered;
}

function isEven(sample: Uint8Array): boolean {
  const counts = new Uint16Array(256);
  const most = 8 + sample.length / 96;
  return sample.every((byte) => ++(counts[byte] as number) <= most);
}

/** A block cipher's output has no header: from its first byte on, no value is much commoner than another. */
export function startsAsNoise(bytes: Uint8Array): boolean {
  const first = bytes.subarray(0, 2 * BLOCK);
  const hasZeros = first.some((byte, at) => byte === 0 && first[at + 1] === 0 && first[at + 2] === 0);
  return first.length >= BLOCK && !hasZeros && isEven(first) && first.some((byte) => byte > 0x7f);
}

/** Nothing marks an encrypted file, but it is whole blocks of noise. */
export function looksEncrypted(bytes: Uint8Array): boolean {
  if (bytes.length < 2 * BLOCK || bytes.length % BLOCK !== 0 || !startsAsNoise(bytes)) return false;
  return isEven(bytes.subarray(0, 4096)) && !startsAsText(bytes);
}

/** A shorter run of random bytes is more likely an id or a digest. */
const MIN_CIPHERTEXT_BYTES = 96;
const ENTROPY_SAMPLE_BYTES = 4096;

/** Whether `bytes` are uniformly random, raw or in base64, as ciphertext and compressed data of any length are. */
export function isHighEntropy(bytes: Buffer): boolean {
  const head = bytes.toString('latin1', bomLength(bytes), ENTROPY_SAMPLE_BYTES);
  const isBase64 = /^(?:[A-Za-z\d+/]{60,}\r?\n)*[A-Za-z\d+/]*={0,2}\s*$/.test(head);
  const sample = isBase64 ? Buffer.from(head, 'base64') : bytes.subarray(0, ENTROPY_SAMPLE_BYTES);
  if (sample.length < MIN_CIPHERTEXT_BYTES || isMedia(head) || !startsAsNoise(sample) || !isEven(sample)) return false;
  const highByteShare = sample.filter((byte) => byte > 0x7f).length / sample.length;
  if (highByteShare < 0.3 || highByteShare > 0.7) return false;
  return isBase64 ? /[a-z]/.test(head) && /[A-Z]/.test(head) : !startsAsText(bytes);
}

/** Whether a trial gave a known kind of content. Noise, which a wrong key gives, has a short mark now and then. */
export function isMarkedContent(layer: Layer, start: Buffer): boolean {
  if (!startsAsNoise(start) || !isEven(start) || startsAsText(start)) return layer.recognises(start);
  return isGzip(start) || inflatesAsZlib(start);
}

/** The same for a block cipher, which no wrong key turns into text. */
export function isContent(layer: Layer, start: Buffer): boolean {
  return (start.length >= 2 * BLOCK && startsAsText(start)) || isMarkedContent(layer, start);
}

/** A player cannot be expected to know whether what was published for a game is a password or a key. */
export function typedKeys({ password, cipherKey }: FormatOptions): string[] {
  return [password, cipherKey].filter((typed) => typed !== undefined);
}

/** Every way to read a typed key: as text, hex, base64, or bytes in decimal. */
export function keyBytes(text: string | undefined): Buffer[] {
  if (!text) return [];
  const hex = text.replace(/0x|[\s,]/gi, '');
  const numbers = /^\d{1,3}(?:[\s,]+\d{1,3})*$/.test(text) ? text.split(/[\s,]+/).map(Number) : [256];
  return [
    Buffer.from(text),
    /^(?:[\da-f]{2})+$/i.test(hex) && Buffer.from(hex, 'hex'),
    /^[A-Za-z\d+/]{2,}={0,2}$/.test(text) && Buffer.from(text, 'base64'),
    numbers.every((number) => number < 256) && Buffer.from(numbers),
  ].filter((key) => key !== false);
}
