import { crc32, gzipSync, inflateRawSync } from 'node:zlib';
import { badCompression, createTruncatedError, decompressStream } from './deflate.ts';
import { withTail } from './margin.ts';
import type { Unwrapped, Wrapper } from './wrapper.ts';

const FIXED_HEADER = 10;
const TRAILER = 8;
const FLAG = { headerChecksum: 2, extra: 4, name: 8, comment: 16, reserved: 0xe0 };

export function isGzip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b && bytes[2] === 8 && !((bytes[3] ?? 0) & FLAG.reserved);
}

function headerLength(bytes: Buffer): number {
  const flags = bytes[3] as number;
  let end = FIXED_HEADER;
  if (flags & FLAG.extra) end += 2 + (bytes[end] ?? 0) + 256 * (bytes[end + 1] ?? 0);
  if (flags & FLAG.name) end = bytes.indexOf(0, end) + 1 || bytes.length;
  if (flags & FLAG.comment) end = bytes.indexOf(0, end) + 1 || bytes.length;
  return flags & FLAG.headerChecksum ? end + 2 : end;
}

/** Unlike zlib's own gunzip, it accepts and keeps the tail that a game leaves when it overwrites a longer save. */
export function gunzip(bytes: Buffer, limit: number): Unwrapped {
  const parts: Buffer[] = [];
  let rest = bytes;
  do {
    const { content, tail } = decompressStream(inflateRawSync, rest.subarray(headerLength(rest)), limit);
    if (tail.length < TRAILER) throw createTruncatedError();
    if (tail.readUInt32LE() !== crc32(content) || tail.readUInt32LE(4) !== content.length) throw badCompression('CRC');
    parts.push(content);
    limit -= content.length;
    rest = tail.subarray(TRAILER);
  } while (isGzip(rest));
  const header = bytes.subarray(0, headerLength(bytes));
  const level = bytes[8] === 2 ? 9 : bytes[8] === 4 ? 1 : 6;
  const content = parts.length === 1 ? (parts[0] as Buffer) : Buffer.concat(parts);
  const pack = (edited: Uint8Array) => Buffer.concat([header, gzipSync(edited, { level }).subarray(FIXED_HEADER)]);
  return withTail(bytes, rest, content, pack);
}

export const gzip: Wrapper = {
  id: 'gzip',
  label: 'gzip',
  probe: ({ bytes }) => (isGzip(bytes) ? 'sure' : undefined),
  unwrap: ({ bytes, limit }) => gunzip(bytes, limit),
};
