import { encode } from 'fast-png';

export type Rgba = readonly [red: number, green: number, blue: number, alpha: number];

export function encodePng(width: number, height: number, getPixel: (x: number, y: number) => Rgba): Uint8Array {
  const data = new Uint8Array(width * height * 4);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) data.set(getPixel(x, y), (y * width + x) * 4);
  }
  return encode({ width, height, data });
}

/** The `bitCount` bits of `color` from bit `shift` on, scaled to 0–255. */
export function getChannel(color: number, shift: number, bitCount: number): number {
  const max = (1 << bitCount) - 1;
  return Math.round((((color >> shift) & max) * 255) / max);
}
