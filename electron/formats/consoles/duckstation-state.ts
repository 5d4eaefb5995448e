// The header of a DuckStation save state names the game and locates a screenshot of RGBA pixels.
import { inflateSync } from 'node:zlib';
import { decodeZstdFrame } from '../../wrappers/zstd-frame.ts';
import { encodePng } from './image.ts';
import { decodeField } from './text.ts';

export const DUCKSTATION_HEADER_SIZE = 200;
const MAX_SCREENSHOT_SIZE = 16 * 1024 ** 2;
/** Earlier versions have no field for the screenshot's compression. */
const MIN_COMPRESSED_VERSION = 69;
const DECODERS: ((bytes: Buffer, size: number) => Buffer)[] = [
  (bytes) => bytes,
  (bytes, size) => inflateSync(bytes, { maxOutputLength: size }),
  decodeZstdFrame,
];

function isState(bytes: Buffer): boolean {
  return bytes.length >= DUCKSTATION_HEADER_SIZE && bytes.toString('latin1', 0, 4) === 'DUCC';
}

export function readDuckStationTitle(header: Buffer): string | undefined {
  return isState(header) ? decodeField(header.subarray(8, 136), 'utf-8') : undefined;
}

/** A PNG. Undefined without a screenshot, and for one that is compressed with XZ. */
export function readDuckStationScreenshot(bytes: Buffer): Uint8Array | undefined {
  if (!isState(bytes)) return undefined;
  const decode = DECODERS[bytes.readUInt32LE(4) >= MIN_COMPRESSED_VERSION ? bytes.readUInt32LE(180) : 0];
  const [width, height] = [bytes.readUInt32LE(184), bytes.readUInt32LE(188)];
  const size = width * height * 4;
  if (!decode || size === 0 || size > MAX_SCREENSHOT_SIZE) return undefined;
  const offset = bytes.readUInt32LE(196);
  const pixels = decode(bytes.subarray(offset, offset + bytes.readUInt32LE(192)), size);
  if (pixels.length < size) return undefined;
  return encodePng(width, height, (x, y) => {
    const index = (y * width + x) * 4;
    return [pixels.readUInt8(index), pixels.readUInt8(index + 1), pixels.readUInt8(index + 2), 255];
  });
}
