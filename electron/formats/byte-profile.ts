// Statistics of a file's bytes. They stand in for a parser where the format is unknown or accepts truncated input.
import { asBuffer, startsAsText } from '../wrappers/wrapper.ts';

const HEADER_BYTES = 64;
const SAMPLE_BYTES = 64 * 1024;
const SECTOR_BYTES = 512;
const ZERO_SECTOR = Buffer.alloc(SECTOR_BYTES);
const [OPEN_BRACE, CLOSE_BRACE, LINE_FEED] = [0x7b, 0x7d, 0x0a];

export interface ByteProfile {
  /** The first four bytes, as Latin-1. */
  magic: string;
  /** The first `HEADER_BYTES` and the last four, as Latin-1. */
  header: string;
  trailer: string;
  /** Of the first `HEADER_BYTES`, in bits per byte. */
  headerEntropy: number;
  /** Of the first `SAMPLE_BYTES`, in bits per byte. */
  entropy: number;
  containsZeroSector: boolean;
  endsWithZeroSector: boolean;
  /** Absent for binary data. */
  text?: TextProfile;
}

interface TextProfile {
  unclosedBraceCount: number;
  /** The last character that is not white space is `}`, at the start of a line. */
  endsWithBrace: boolean;
  endsWithLineFeed: boolean;
}

/** Collision entropy. Unlike Shannon's, its estimate is about 8 for random bytes even in a short sample. */
function getEntropy(bytes: Uint8Array): number {
  const counts = new Uint32Array(256);
  let collisionCount = 0;
  for (const byte of bytes) collisionCount += (counts[byte] as number)++;
  const pairCount = (bytes.length * (bytes.length - 1)) / 2;
  return collisionCount === 0 ? 8 : Math.min(8, Math.log2(pairCount / collisionCount));
}

function getTextProfile(bytes: Buffer): TextProfile {
  let unclosedBraceCount = 0;
  for (let index = 0; index < bytes.length; index++) {
    const byte = bytes[index];
    if (byte === OPEN_BRACE) unclosedBraceCount++;
    else if (byte === CLOSE_BRACE) unclosedBraceCount--;
  }
  const endsWithBrace = /\n\}\s*$/.test(bytes.subarray(-16).toString('latin1'));
  return { unclosedBraceCount, endsWithBrace, endsWithLineFeed: bytes.at(-1) === LINE_FEED };
}

export function getByteProfile(content: Uint8Array): ByteProfile {
  const bytes = asBuffer(content);
  return {
    magic: bytes.toString('latin1', 0, 4),
    header: bytes.toString('latin1', 0, HEADER_BYTES),
    trailer: bytes.subarray(-4).toString('latin1'),
    headerEntropy: getEntropy(bytes.subarray(0, HEADER_BYTES)),
    entropy: getEntropy(bytes.subarray(0, SAMPLE_BYTES)),
    containsZeroSector: bytes.includes(ZERO_SECTOR),
    endsWithZeroSector: bytes.subarray(-SECTOR_BYTES).equals(ZERO_SECTOR),
    text: startsAsText(bytes) ? getTextProfile(bytes) : undefined,
  };
}
