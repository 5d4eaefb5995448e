// The checksums that games use, and the ways in which they write them.
import { createHash } from 'node:crypto';
import { crc32 } from 'node:zlib';

/** Gives the checksum of some content, as the game writes it. */
export type Summing = (content: Uint8Array) => Buffer;

type Way = (digest: Buffer) => Buffer;

interface Checksum {
  /** Of the digest, in bytes. A number is big-endian there. */
  readonly width: number;
  readonly of: Summing;
  readonly inBytes: readonly Way[];
  readonly inText: readonly Way[];
}

const asItIs: Way = (digest) => digest;
const IN_HEX: Way[] = [
  (digest) => Buffer.from(digest.toString('hex')),
  (digest) => Buffer.from(digest.toString('hex').toUpperCase()),
];

function number(width: 2 | 4, sum: (bytes: Uint8Array) => number): Checksum {
  return {
    width,
    of(bytes) {
      const digest = Buffer.alloc(width);
      digest.writeUIntBE(sum(bytes) % 256 ** width, 0, width);
      return digest;
    },
    inBytes: [(digest) => Buffer.from(digest.toReversed()), asItIs],
    inText: [
      ...IN_HEX,
      (digest) => Buffer.from(String(digest.readUIntBE(0, width))),
      (digest) => Buffer.from(String(digest.readIntBE(0, width))),
    ],
  };
}

function hash(name: string, width: number): Checksum {
  return {
    width,
    of: (bytes) => createHash(name).update(bytes).digest(),
    inBytes: [asItIs],
    inText: [...IN_HEX, (digest) => Buffer.from(digest.toString('base64'))],
  };
}

/** The standard's `initialValue` is 1. Yakuza 6 and Kiwami 2 use 0. */
function adler32(bytes: Uint8Array, initialValue = 1): number {
  let [low, high] = [initialValue, 0];
  for (let at = 0; at < bytes.length; at++) high = (high + (low = (low + (bytes[at] as number)) % 65_521)) % 65_521;
  return high * 65_536 + low;
}

function sumOfBytes(bytes: Uint8Array): number {
  let sum = 0;
  for (let at = 0; at < bytes.length; at++) sum += bytes[at] as number;
  return sum;
}

function crc16(polynomial: number, first: 'low bit' | 'high bit', start: number, flip = 0): Checksum {
  const isLow = first === 'low bit';
  const table = Uint16Array.from({ length: 256 }, (_, byte) => {
    let crc = isLow ? byte : byte << 8;
    for (let bit = 0; bit < 8; bit++) crc = (isLow ? crc >> 1 : crc << 1) ^ (crc & (isLow ? 1 : 0x8000) && polynomial);
    return crc;
  });
  return number(2, (bytes) => {
    let crc = start;
    for (let at = 0; at < bytes.length; at++) {
      const entry = table[(isLow ? crc & 255 : crc >> 8) ^ (bytes[at] as number)] as number;
      crc = entry ^ (isLow ? crc >> 8 : (crc & 255) << 8);
    }
    return crc ^ flip;
  });
}

const SUM_32 = number(4, sumOfBytes);

const CHECKSUMS: readonly Checksum[] = [
  number(4, crc32),
  // JAMCRC, which omits the final inversion.
  number(4, (bytes) => ~crc32(bytes) >>> 0),
  number(4, adler32),
  number(4, (bytes) => adler32(bytes, 0)),
  SUM_32,
  hash('md5', 16),
  hash('sha1', 20),
  hash('sha256', 32),
  hash('sha512', 64),
  number(2, sumOfBytes),
  // ARC, MODBUS, KERMIT, X-25, XMODEM and CCITT-FALSE.
  crc16(0xa001, 'low bit', 0),
  crc16(0xa001, 'low bit', 0xffff),
  crc16(0x8408, 'low bit', 0),
  crc16(0x8408, 'low bit', 0xffff, 0xffff),
  crc16(0x1021, 'high bit', 0),
  crc16(0x1021, 'high bit', 0xffff),
];

/** The checksums of `content` that are too long to be found by chance, wherever in some bytes they are looked for. */
export function* longChecksums(content: Uint8Array): Generator<{ written: Buffer; summing: Summing }> {
  for (const checksum of CHECKSUMS.filter(({ width }) => width > 2)) {
    const digest = checksum.of(content);
    for (const way of [...(checksum === SUM_32 ? [] : checksum.inText), ...checksum.inBytes]) {
      yield { written: way(digest), summing: (edited) => way(checksum.of(edited)) };
    }
  }
}

/** How the game came by `written`, if that is a checksum of `content`. Only those of its length are worked out. */
export function detectChecksum(written: Buffer, form: 'inBytes' | 'inText', content: Uint8Array): Summing | undefined {
  const text = written.toString('latin1');
  if (/^[\0 0]*$/.test(text)) return undefined;
  const fits = ({ width }: Checksum) =>
    form === 'inBytes'
      ? text.length === width
      : text.length === 2 * width ||
        (width > 4 ? text.length === 4 * Math.ceil(width / 3) : Math.abs(Number(text)) < 256 ** width);
  for (const checksum of CHECKSUMS.filter(fits)) {
    const digest = checksum.of(content);
    const way = checksum[form].find((one) => one(digest).equals(written));
    if (way) return (edited) => way(checksum.of(edited));
  }
  return undefined;
}

/** The widths of checksums in bytes, the least likely to match by chance first. */
export const WIDTHS = [32, 20, 16, 4, 2];

/** For a 32-bit checksum that follows a magic number or a version, and covers all that comes after it. */
function withHeaderChecksumRepaired(before: Buffer, after: Buffer): Buffer {
  for (const end of [8, 12, 16]) {
    const written = before.subarray(end - 4, end);
    if (written.filter(Boolean).length < 3 || !written.equals(after.subarray(end - 4, end))) continue;
    const checksum = detectChecksum(written, 'inBytes', before.subarray(end))?.(after.subarray(end));
    if (checksum) return Buffer.concat([after.subarray(0, end - 4), checksum, after.subarray(end)]);
  }
  return after;
}

/** Where `before` starts or ends with a checksum of its other bytes, `after` gets its own, unless the edit was of that. */
export function withChecksumRepaired(before: Buffer, after: Buffer): Buffer {
  for (const width of WIDTHS.filter((bytes) => bytes > 2 && bytes < Math.min(before.length, after.length))) {
    for (const isLast of [true, false]) {
      const checksumIn = (file: Buffer) => (isLast ? file.subarray(-width) : file.subarray(0, width));
      const restOf = (file: Buffer) => (isLast ? file.subarray(0, -width) : file.subarray(width));
      const written = checksumIn(before);
      // In a file of mostly zeros, a small number may well be the sum of the others.
      if (written.filter(Boolean).length < 3 || !written.equals(checksumIn(after))) continue;
      const mended = detectChecksum(written, 'inBytes', restOf(before))?.(restOf(after));
      if (mended) return Buffer.concat(isLast ? [restOf(after), mended] : [mended, restOf(after)]);
    }
  }
  return withHeaderChecksumRepaired(before, after);
}
