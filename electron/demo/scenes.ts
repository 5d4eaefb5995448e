// The demo's thumbnails: ranges of hills that fade into the sky's colour with distance.
import { Canvas, parseColour, HEIGHT, mixColours, WIDTH, type Colour } from './canvas.ts';

interface Range {
  /** The row of its mean height, how far it strays from that, and the width of one hill. */
  level: number;
  rise: number;
  span: number;
  jagged?: boolean;
  /** The height of its trees. */
  trees?: number;
  /** The column where a beacon stands. */
  beacon?: number;
}

interface Scene {
  sky: [zenith: number, middle: number, horizon: number];
  land: [far: number, near: number];
  sun: [x: number, y: number, radius: number, colour: number];
  stars?: boolean;
  /** The row where water begins. */
  shore?: number;
  /** From far to near. */
  ranges: Range[];
}

const scenes = {
  harbour: {
    sky: [0x3d8fd1, 0x9fd3ee, 0xffeccb],
    land: [0x86b4d4, 0x1d4f63],
    sun: [84, 66, 15, 0xfffbe6],
    shore: 146,
    ranges: [
      { level: 122, rise: 24, span: 110 },
      { level: 140, rise: 34, span: 190, beacon: 236 },
    ],
  },
  woods: {
    sky: [0x63b7a4, 0xc4e6b8, 0xfdf6c3],
    land: [0x93c9a2, 0x0d3b32],
    sun: [214, 58, 17, 0xffffe0],
    ranges: [
      { level: 104, rise: 28, span: 120 },
      { level: 138, rise: 16, span: 130, trees: 20 },
      { level: 166, rise: 16, span: 150, trees: 34 },
      { level: 200, rise: 10, span: 160, trees: 62 },
    ],
  },
  dunes: {
    sky: [0xe8744f, 0xf9b572, 0xffe9b0],
    land: [0xf0a868, 0x8a3520],
    sun: [110, 92, 27, 0xfff6d8],
    ranges: [
      { level: 122, rise: 14, span: 120 },
      { level: 144, rise: 22, span: 140, beacon: 238 },
      { level: 166, rise: 24, span: 170 },
      { level: 190, rise: 20, span: 200 },
    ],
  },
  gorge: {
    sky: [0x4a4a9c, 0xb583c4, 0xffcdb8],
    land: [0xb58cc0, 0x271c4d],
    sun: [226, 84, 14, 0xfff0e0],
    ranges: [
      { level: 108, rise: 40, span: 80, jagged: true },
      { level: 146, rise: 38, span: 100, jagged: true },
      { level: 190, rise: 26, span: 130, trees: 30 },
    ],
  },
  lake: {
    sky: [0x0a1440, 0x1d4a86, 0x5fc2cf],
    land: [0x3f83b0, 0x0a1d3d],
    sun: [92, 50, 14, 0xf0f8ff],
    stars: true,
    shore: 146,
    ranges: [
      { level: 108, rise: 36, span: 84, jagged: true },
      { level: 140, rise: 8, span: 120, trees: 19, beacon: 226 },
    ],
  },
  peak: {
    sky: [0x2b1b5a, 0xd1496b, 0xffc266],
    land: [0xc75a72, 0x1e1033],
    sun: [96, 92, 23, 0xfff0bd],
    stars: true,
    ranges: [
      { level: 124, rise: 34, span: 90, jagged: true },
      { level: 150, rise: 34, span: 110, jagged: true },
      { level: 176, rise: 30, span: 210, beacon: 222 },
      { level: 204, rise: 8, span: 140, trees: 34 },
    ],
  },
} satisfies Record<string, Scene>;

export type SceneName = keyof typeof scenes;

const FLAME = parseColour(0xffd98a);

/** From 0 to 1, and the same for the same number. */
function scatter(seed: number): number {
  return Math.abs(Math.sin(seed * 12.9898) * 43_758.5453) % 1;
}

function outline({ level, rise, span, jagged, beacon }: Range): (x: number) => number {
  const wave = jagged ? (turn: number) => Math.asin(Math.sin(turn)) / 1.4 : Math.sin;
  const weights = jagged ? [0.7, 0.3, 0.14, 0.06] : [0.75, 0.25];
  return (x) => {
    const turn = (x / span) * Math.PI * 1.4;
    const hills = weights.reduce((sum, weight, at) => sum + weight * wave(turn * 2.3 ** at + level * (at + 1)), 0);
    // A beacon stands on a hill of its own.
    const summit = beacon === undefined ? 0 : Math.exp(-(((x - beacon) / 60) ** 2));
    return level - rise * (hills * (1 - summit) * (beacon === undefined ? 1 : 0.5) + summit * 1.2);
  };
}

function paintBeacon(canvas: Canvas, x: number, ground: number, stone: Colour): void {
  const lamp = ground - 44;
  canvas.round(x, lamp, 34, FLAME, (distance) => 0.8 * (1 - distance / 34) ** 2.5);
  canvas.upright(x, lamp + 6, ground + 4, stone, (down) => 5 + down * 3.5);
  canvas.upright(x, lamp - 4, lamp + 4, FLAME, () => 4);
  canvas.upright(x, lamp + 4, lamp + 7, stone, () => 8);
  canvas.upright(x, lamp - 14, lamp - 4, stone, (down) => down * 8.5);
}

function paintTrees(canvas: Canvas, tallest: number, ground: (x: number) => number, paint: Colour): void {
  for (let x = 2; x < WIDTH; x += tallest * (0.18 + 0.55 * scatter(x + tallest))) {
    const height = tallest * (0.55 + 0.45 * scatter(x * 3));
    const boughs = (down: number) => height * 0.24 * down * (0.65 + 0.35 * ((down * 5) % 1));
    canvas.upright(x, ground(x) - height + 3, ground(x) + 3, paint, boughs);
  }
}

export function drawThumbnail(place: SceneName): Uint8Array {
  const { sky, land, sun, stars, shore, ranges }: Scene = scenes[place];
  const [zenith, middle, horizon] = [parseColour(sky[0]), parseColour(sky[1]), parseColour(sky[2])];
  const canvas = new Canvas();
  canvas.below(
    () => 0,
    (y) => (y < 72 ? mixColours(zenith, middle, y / 72) : mixColours(middle, horizon, (y - 72) / 56)),
  );
  for (let star = 1; stars && star < 70; star++) {
    const y = scatter(star + 0.5) * 70;
    canvas.round(scatter(star) * WIDTH, y, 1.3, parseColour(0xffffff), (distance) => (1.3 - distance) * (1 - y / 70));
  }
  const [x, y, radius, light] = sun;
  canvas.round(x, y, radius * 4, parseColour(light), (distance) =>
    Math.max(radius + 0.5 - distance, 0.6 * (1 - distance / radius / 4) ** 2),
  );

  for (const [at, range] of ranges.entries()) {
    const nearness = at / (ranges.length - 1);
    const paint = mixColours(parseColour(land[0]), parseColour(land[1]), nearness);
    const ground = outline(range);
    if (range.trees) paintTrees(canvas, range.trees, ground, paint);
    if (range.beacon) paintBeacon(canvas, range.beacon, ground(range.beacon), paint);
    // Mist gathers at the foot of each far range.
    canvas.below(ground, (row) => mixColours(paint, horizon, ((row - range.level) / HEIGHT) * 2 * (1 - nearness)));
  }
  if (shore) canvas.mirror(shore, zenith);
  return canvas.png();
}
