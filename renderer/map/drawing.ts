import { blockColour, type WorldMap } from '../../shared/world-map.ts';

export const PLAYER_COLOUR = '#e5484d';
export const SWITCHED_ON_COLOUR = '#fff7ae';
const LARGEST_CELL = 44;

export interface MapPoint {
  x: number;
  z: number;
}

/** Fits the world into a box, with north at the top. */
export function createProjection({ bounds }: WorldMap, width: number, height: number) {
  const [columns, rows] = [bounds.maxX - bounds.minX + 1, bounds.maxZ - bounds.minZ + 1];
  const fitting = Math.min(width / (columns + 1), height / (rows + 1), LARGEST_CELL);
  const size = fitting > 2 ? Math.floor(fitting) : fitting;
  const [left, top] = [Math.round((width - columns * size) / 2), Math.round((height - rows * size) / 2)];
  return {
    size,
    /** The top left corner of a cell. */
    toPixel: ({ x, z }: MapPoint) => [left + (x - bounds.minX) * size, top + (bounds.maxZ - z) * size] as const,
    toSpot: (px: number, py: number): MapPoint => ({
      x: bounds.minX + Math.floor((px - left) / size),
      z: bounds.maxZ - Math.floor((py - top) / size),
    }),
  };
}

const playerRadius = (size: number) => Math.max(size * 0.45, 7);

/** Whether a pixel is on the player's arrow. The corners of its cell are left to the block under it. */
export function isOnPlayer(
  { player }: WorldMap,
  { size, toPixel }: ReturnType<typeof createProjection>,
  px: number,
  py: number,
) {
  const [x, y] = player ? toPixel(player) : [NaN, NaN];
  return Math.hypot(px - x - size / 2, py - y - size / 2) <= playerRadius(size);
}

export function drawMap(canvas: HTMLCanvasElement, map: WorldMap, cursor: MapPoint | undefined): void {
  const { clientWidth: width, clientHeight: height } = canvas;
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
  pen.scale(devicePixelRatio, devicePixelRatio);
  const { size, toPixel } = createProjection(map, width, height);
  const side = size > 6 ? size - 1 : Math.max(size, 1);
  const outlined = (fill: string) => {
    Object.assign(pen, { fillStyle: fill, strokeStyle: '#1b2127', lineWidth: 1.25, globalAlpha: 1 });
    pen.fill();
    pen.stroke();
  };

  for (const cell of map.cells) {
    const [x, y] = toPixel(cell);
    // Blocks below the level fade.
    pen.globalAlpha = cell.y === map.level ? 1 : 0.55;
    pen.fillStyle = blockColour(cell.id);
    pen.fillRect(x, y, side, side);
    if (!cell.on) continue;
    pen.beginPath();
    pen.arc(x + side / 2, y + side / 2, Math.max(size / 5, 2), 0, 2 * Math.PI);
    outlined(SWITCHED_ON_COLOUR);
  }
  if (cursor) {
    Object.assign(pen, { strokeStyle: getComputedStyle(canvas).color, lineWidth: 2, globalAlpha: 1 });
    pen.strokeRect(...toPixel(cursor), side, side);
  }
  if (map.player) {
    const [x, y] = toPixel(map.player);
    const r = playerRadius(size);
    pen.translate(x + side / 2, y + side / 2);
    pen.rotate((map.player.heading * Math.PI) / 180);
    pen.beginPath();
    for (const [across, along] of [
      [0, -1],
      [0.75, 0.8],
      [0, 0.4],
      [-0.75, 0.8],
    ] as const)
      pen.lineTo(across * r, along * r);
    pen.closePath();
    outlined(PLAYER_COLOUR);
  }
}
