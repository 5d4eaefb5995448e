// What the engines add to a slot that is open.
import { listKeys, type Branch, type ObjectDocument } from '../../shared/values/node.ts';
import type { WorldMap } from '../../shared/world-map.ts';
import type { EngineNames } from './engine.ts';
import { engines } from './index.ts';

/** `slot` holds the slot's objects, and `saves` gives the game's save folder. */
export async function engineNames(slot: Branch, saves: () => Promise<string>): Promise<EngineNames | undefined> {
  const objects = listKeys(slot);
  const names = engines.find((engine) => objects.some((object) => engine.names?.file.test(object)))?.names;
  return names?.load(await saves(), slot);
}

/** Draws the slot's world, if its first object is one. */
export function getWorldMap(slot: { root: Branch; object(name: string): ObjectDocument | undefined }) {
  const object = slot.root.size === 1 ? slot.root.keyAt(0) : '';
  const document = slot.object(object);
  const draw = document && engines.map((engine) => engine.map?.(document)).find(Boolean);
  return draw && ((level?: number): WorldMap & { object: string } => ({ ...draw(level), object }));
}

export function getChineseName(game: string): string | undefined {
  return engines.find(({ name }) => name === game)?.chineseName;
}
