// Just enough painting for a landscape, with smooth edges.
import { encode } from 'fast-png';

export const WIDTH = 312;
export const HEIGHT = 204;

export type Colour = readonly [red: number, green: number, blue: number];

export function parseColour(hex: number): Colour {
  return [hex >> 16, (hex >> 8) & 255, hex & 255];
}

const clamp = (share: number) => (share < 0 ? 0 : share > 1 ? 1 : share);

export function mixColours(from: Colour, to: Colour, share: number): Colour {
  const part = clamp(share);
  return [from[0] + (to[0] - from[0]) * part, from[1] + (to[1] - from[1]) * part, from[2] + (to[2] - from[2]) * part];
}

export class Canvas {
  readonly #pixels = new Uint8ClampedArray(WIDTH * HEIGHT * 3);

  #blend(x: number, y: number, paint: Colour, cover: number): void {
    if (cover <= 0 || x < 0 || x >= WIDTH || y < 0 || y >= HEIGHT) return;
    for (let channel = 0, at = (y * WIDTH + x) * 3; channel < 3; channel++, at++) {
      const under = this.#pixels[at] as number;
      this.#pixels[at] = under + ((paint[channel] as number) - under) * clamp(cover);
    }
  }

  /** Paints everything below a line, in a colour for each row. */
  below(edge: (x: number) => number, paintAt: (y: number) => Colour): void {
    const paints = Array.from({ length: HEIGHT }, (_, y) => paintAt(y));
    for (let x = 0; x < WIDTH; x++) {
      const top = edge(x);
      for (let y = Math.max(0, Math.floor(top)); y < HEIGHT; y++) this.#blend(x, y, paints[y] as Colour, y + 1 - top);
    }
  }

  /** `cover` says how much of the paint lands at a distance from the centre, up to `reach`. */
  round(centreX: number, centreY: number, reach: number, paint: Colour, cover: (distance: number) => number): void {
    for (let y = Math.floor(centreY - reach); y <= centreY + reach; y++) {
      for (let x = Math.floor(centreX - reach); x <= centreX + reach; x++) {
        const distance = Math.sqrt((x - centreX) ** 2 + (y - centreY) ** 2);
        if (distance < reach) this.#blend(x, y, paint, cover(distance));
      }
    }
  }

  /** A shape that is the same to the left and right. `halfWidth` takes 0 at its top and 1 at its foot. */
  upright(centre: number, top: number, foot: number, paint: Colour, halfWidth: (down: number) => number): void {
    for (let y = Math.round(top); y < foot; y++) {
      const half = halfWidth(clamp((y - top) / (foot - top)));
      for (let x = Math.floor(centre - half - 1); x <= centre + half + 1; x++) {
        this.#blend(x, y, paint, half + 0.5 - Math.abs(x - centre));
      }
    }
  }

  /** Turns everything below a row into rippled water that mirrors what is above. */
  mirror(shore: number, water: Colour): void {
    for (let y = shore; y < HEIGHT; y++) {
      const depth = y - shore;
      const ripple = Math.round(Math.sin(depth * 1.7) * (1 + depth / 14));
      const row = Math.max(0, Math.round(shore - 1 - depth * 1.4));
      for (let x = 0; x < WIDTH; x++) {
        const from = (row * WIDTH + Math.max(0, Math.min(WIDTH - 1, x + ripple))) * 3;
        this.#pixels.copyWithin((y * WIDTH + x) * 3, from, from + 3);
        this.#blend(x, y, water, 0.25 + depth / 160);
      }
    }
  }

  png(): Uint8Array {
    return encode({ width: WIDTH, height: HEIGHT, channels: 3, data: new Uint8Array(this.#pixels.buffer) });
  }
}
