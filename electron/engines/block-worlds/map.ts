import { getChild, type Node } from '../../../shared/values/node.ts';
import type { MapCell, WorldMap } from '../../../shared/world-map.ts';

function textOf(parent: Node | undefined, key: string): string | undefined {
  const child = getChild(parent, key);
  return child?.kind === 'leaf' ? child.text : undefined;
}

function positionOf(thing: Node | undefined): { x: number; y: number; z: number } | undefined {
  const position = getChild(thing, 'position');
  const along = (axis: string) => Number(textOf(position, axis));
  const [x, y, z] = [along('x'), along('y'), along('z')];
  return Number.isFinite(x + y + z) ? { x, y, z } : undefined;
}

function playerOf(root: Node): WorldMap['player'] {
  const player = getChild(root, 'player');
  const position = positionOf(player);
  const part = (axis: string) => Number(textOf(getChild(player, 'rotation'), axis));
  const [x, y, z, w] = [part('x'), part('y'), part('z'), part('w')];
  const radians = Math.atan2(2 * (w * y + x * z), w * w - x * x - y * y + z * z) || 0;
  return position && { ...position, heading: (Math.round((radians * 180) / Math.PI) + 360) % 360, path: ['player'] };
}

/** Adding 0 turns -0 into 0. */
function toGrid(coordinate: number): number {
  return Math.round(coordinate) + 0;
}

/** The world with everything above `level` cut away. By default nothing is. */
export function blockMap(root: Node, level?: number): WorldMap {
  const player = playerOf(root);
  const blocks = getChild(root, 'blocks');
  const heights = new Set<number>();
  const cells = new Map<string, MapCell>();
  let bounds: WorldMap['bounds'] | undefined;
  function include(x: number, z: number): void {
    bounds ??= { minX: x, maxX: x, minZ: z, maxZ: z };
    bounds.minX = Math.min(bounds.minX, x);
    bounds.maxX = Math.max(bounds.maxX, x);
    bounds.minZ = Math.min(bounds.minZ, z);
    bounds.maxZ = Math.max(bounds.maxZ, z);
  }

  if (player) include(toGrid(player.x), toGrid(player.z));
  for (let index = 0; blocks?.kind === 'list' && index < blocks.size; index++) {
    const block = blocks.at(index);
    const position = positionOf(block);
    if (!position) continue;
    const [x, y, z] = [toGrid(position.x), toGrid(position.y), toGrid(position.z)];
    include(x, z);
    heights.add(y);
    const column = `${x} ${z}`;
    if (y > (level ?? Infinity) || y < (cells.get(column)?.y ?? -Infinity)) continue;
    const id = textOf(block, 'id') ?? '';
    cells.set(column, { x, z, y, id, on: textOf(block, 'on') === 'true', path: ['blocks', String(index)] });
  }
  const levels = [...heights].sort((a, b) => a - b);
  return {
    levels,
    level: level ?? levels.at(-1) ?? 0,
    bounds: bounds ?? { minX: 0, maxX: 0, minZ: 0, maxZ: 0 },
    cells: [...cells.values()],
    player,
  };
}
