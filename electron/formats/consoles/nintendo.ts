// The names and banners in a GameCube's GCI file and in a Wii's banner.bin. Both are big-endian, with tiled textures.
import { encodePng, getChannel, type Rgba } from './image.ts';
import { decodeField } from './text.ts';

export const GCI_HEADER_SIZE = 0x40;
export const GCI_COMMENT_SIZE = 64;
const GCI_BLOCK_SIZE = 8192;
const PALETTE_SIZE = 512;
/** The formats of a GCI's banner and icon frames. Frames of format 1 share a palette, which follows the last frame. */
const [INDEXED, RGB5A3, INDEXED_OWN_PALETTE] = [1, 2, 3];
const ICON_FRAME_SIZES = [0, 1024, 2048, 1024 + PALETTE_SIZE];
export const WII_HEADER_SIZE = 0xa0;

function decodeRgb5a3(color: number): Rgba {
  return color & 0x8000
    ? [getChannel(color, 10, 5), getChannel(color, 5, 5), getChannel(color, 0, 5), 255]
    : [getChannel(color, 8, 4), getChannel(color, 4, 4), getChannel(color, 0, 4), getChannel(color, 12, 3)];
}

/** Tiles are 4 pixels high, and 8 wide with a `palette` or 4 without. Undefined if the data is truncated. */
function decodeTexture(texture: Buffer, width: number, height: number, palette?: Buffer): Uint8Array | undefined {
  if (texture.length < width * height * (palette ? 1 : 2) || (palette && palette.length < PALETTE_SIZE))
    return undefined;
  const tileWidth = palette ? 8 : 4;
  return encodePng(width, height, (x, y) => {
    const index = (y - (y % 4)) * width + (x - (x % tileWidth)) * 4 + (y % 4) * tileWidth + (x % tileWidth);
    return decodeRgb5a3(palette ? palette.readUInt16BE(2 * texture.readUInt8(index)) : texture.readUInt16BE(2 * index));
  });
}

/** Undefined unless `header` is that of a GCI file of `fileSize` bytes. */
export function readGciHeader(header: Buffer, fileSize: number) {
  const gameCode = header.toString('latin1', 0, 4);
  if (header.length < GCI_HEADER_SIZE || !/^[A-Z\d]{4}$/.test(gameCode)) return undefined;
  if (GCI_HEADER_SIZE + header.readUInt16BE(0x38) * GCI_BLOCK_SIZE !== fileSize) return undefined;
  return { gameCode, commentOffset: GCI_HEADER_SIZE + header.readUInt32BE(0x3c) };
}

/** The game's name and the save's description. */
export function decodeGciComment(comment: Buffer, gameCode: string): [string, string] {
  const encoding = gameCode.endsWith('J') ? 'shift_jis' : 'latin1';
  return [decodeField(comment.subarray(0, 32), encoding), decodeField(comment.subarray(32, 64), encoding)];
}

/** The banner as a PNG or, without one, the first frame of the icon. */
export function readGciImage(bytes: Buffer): Uint8Array | undefined {
  if (!readGciHeader(bytes, bytes.length)) return undefined;
  const images = bytes.subarray(GCI_HEADER_SIZE + bytes.readUInt32BE(0x2c));
  const bannerFormat = bytes.readUInt8(7) & 3;
  if (bannerFormat === INDEXED) return decodeTexture(images, 96, 32, images.subarray(96 * 32));
  if (bannerFormat === RGB5A3) return decodeTexture(images, 96, 32);
  const frameFormats = Array.from({ length: 8 }, (_, index) => (bytes.readUInt16BE(0x30) >> (2 * index)) & 3);
  if (frameFormats[0] === RGB5A3) return decodeTexture(images, 32, 32);
  if (frameFormats[0] === INDEXED_OWN_PALETTE) return decodeTexture(images, 32, 32, images.subarray(32 * 32));
  const framesSize = frameFormats.reduce((sum, format) => sum + (ICON_FRAME_SIZES[format] ?? 0), 0);
  return frameFormats[0] === INDEXED ? decodeTexture(images, 32, 32, images.subarray(framesSize)) : undefined;
}

const isWiiBanner = (bytes: Buffer) => bytes.toString('latin1', 0, 4) === 'WIBN';

export function readWiiTitle(header: Buffer): string | undefined {
  return isWiiBanner(header) ? decodeField(header.subarray(0x20, 0x60), 'utf-16be') : undefined;
}

export function readWiiImage(bytes: Buffer): Uint8Array | undefined {
  return isWiiBanner(bytes) ? decodeTexture(bytes.subarray(WII_HEADER_SIZE), 192, 64) : undefined;
}
