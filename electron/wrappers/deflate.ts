import { constants, deflateRawSync, deflateSync, inflateRawSync, inflateSync } from 'node:zlib';
import { hasCode, SlotkeeperError } from '../../shared/errors.ts';
import { tooLarge } from '../../shared/limits.ts';
import { msg } from '../../shared/messages/text.ts';
import { withTail } from './margin.ts';
import { startsAsText, type Wrapper } from './wrapper.ts';

type Inflate = typeof inflateSync;

export function createTruncatedError(cause?: unknown): SlotkeeperError {
  const text = msg('The compressed data is cut short.');
  return new SlotkeeperError('damaged', text, { cause });
}

export function badCompression(why: string, cause?: unknown): SlotkeeperError {
  const text = msg('The compressed data is damaged ({why}).', { why });
  return new SlotkeeperError('damaged', text, { cause });
}

/** The file is intact, so this is `unknown-format` and not `damaged`. */
export function unsupportedCompression(algorithm: string): SlotkeeperError {
  return new SlotkeeperError(
    'unknown-format',
    msg('This file is compressed with {algorithm}, which Slotkeeper cannot read.', { algorithm }),
  );
}

/** Unpacks the stream at the start of `bytes`, and gives the bytes that follow it too. */
export function decompressStream(inflate: Inflate, bytes: Buffer, limit: number): { content: Buffer; tail: Buffer } {
  try {
    const chunkSize = Math.min(256 * 1024, 1024 + bytes.length * 8);
    const result: unknown = inflate(bytes, { maxOutputLength: Math.max(1, limit), chunkSize, info: true });
    const { buffer, engine } = result as { buffer: Buffer; engine: { bytesWritten: number } };
    return { content: buffer, tail: bytes.subarray(engine.bytesWritten) };
  } catch (cause) {
    if (hasCode(cause, 'ERR_BUFFER_TOO_LARGE')) throw tooLarge(limit);
    throw hasCode(cause, 'Z_BUF_ERROR') ? createTruncatedError(cause) : badCompression((cause as Error).message, cause);
  }
}

export function inflateStart(inflate: Inflate, bytes: Buffer): Buffer | undefined {
  try {
    const start = inflate(bytes.subarray(0, 1024), { finishFlush: constants.Z_SYNC_FLUSH });
    return start.length > 0 ? start : undefined;
  } catch {
    return undefined;
  }
}

/** Text can start with zlib's rarer headers, such as "x^". */
const USUAL_HEADERS = [0x7801, 0x789c, 0x78da];

export function inflatesAsZlib(bytes: Buffer): boolean {
  return (
    bytes.length > 2 && USUAL_HEADERS.includes(bytes.readUInt16BE()) && inflateStart(inflateSync, bytes) !== undefined
  );
}

/** By the two bits in which zlib's header declares them. */
const LEVELS = [1, 5, 6, 9];

export const zlib: Wrapper = {
  id: 'zlib',
  label: 'zlib',
  probe({ bytes, recognises }) {
    if (bytes.length < 3 || ((bytes[0] as number) & 0x8f) !== 8 || bytes.readUInt16BE() % 31 !== 0) return undefined;
    if (inflatesAsZlib(bytes)) return 'sure';
    const start = inflateStart(inflateSync, bytes);
    return start && (recognises(start) ? 'likely' : 'maybe');
  },
  unwrap({ bytes, limit }) {
    const { content, tail } = decompressStream(inflateSync, bytes, limit);
    const settings = {
      level: LEVELS[(bytes[1] as number) >> 6],
      windowBits: Math.max(9, 8 + ((bytes[0] as number) >> 4)),
    };
    return withTail(bytes, tail, content, (edited) => deflateSync(edited, settings));
  },
};

/** It has neither a mark nor a checksum, so only what it holds tells it from other bytes. */
export const deflate: Wrapper = {
  id: 'deflate',
  label: 'deflate',
  probe({ bytes, recognises }) {
    const start = startsAsText(bytes) ? undefined : inflateStart(inflateRawSync, bytes);
    return start && (recognises(start) || (start.length >= 32 && startsAsText(start)) ? 'likely' : 'maybe');
  },
  unwrap({ bytes, limit }) {
    const { content, tail } = decompressStream(inflateRawSync, bytes, limit);
    return tail.length > 0 ? undefined : { content, wrap: (edited) => deflateRawSync(edited) };
  },
};
