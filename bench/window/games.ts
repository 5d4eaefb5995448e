// The games that the window is timed on. Each home folder starts with an empty game, so that nothing opens by itself.
import { cpSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { largeSaves } from '../../electron/formats/testing/large-saves.ts';
import { Catalog } from '../../electron/games/catalog/catalog.ts';
import { openSaves } from '../../electron/index.ts';
import { createScratchDirectory } from '../measure.ts';

const scratch = createScratchDirectory();
export const createDirectory = () => mkdtempSync(join(scratch, 'part-'));

export async function newHome() {
  const catalog = new Catalog(createDirectory());
  await catalog.create('Empty');
  return catalog;
}

/** A linked folder of JSON saves, by name and size. Gives their paths. */
export async function linkSaves(catalog, sizes) {
  const folder = createDirectory();
  const paths = {};
  for (const [name, size] of Object.entries(sizes)) {
    paths[name] = join(folder, `${name}.json`);
    writeFileSync(paths[name], `{"title":"the ${name}",`);
    writeFileSync(paths[name], largeSaves.JSON(size).subarray(1), { flag: 'a' });
  }
  const game = await catalog.open(await catalog.add({ kind: 'linked', name: 'Linked', folder }));
  await game.snapshot();
  await game.close();
  return paths;
}

export function world(name, items) {
  const item = (_, id) => ({
    id,
    name: `Rope ${id}`,
    position: { x: id % 997, y: id % 64, z: id % 991 },
    worn: id % 3 === 0,
  });
  return { title: `the ${name}`, gold: 120, items: Array.from({ length: items }, item) };
}

/** A store that `fill` saves to through the library. Gives its folder. */
export async function addStore(catalog, name, fill) {
  const entry = await catalog.create(name);
  const game = await catalog.open(entry);
  await game.storage.setRetention({ ...(await game.storage.getRetention()), keepAll: true });
  await game.close();
  const saves = await openSaves(catalog.getSaveDirectory(entry));
  await fill(saves);
  await saves.close();
  return catalog.getSaveDirectory(entry);
}

export async function addSlot(saves, name, items) {
  const slot = await saves.createSlot({ name });
  await saves.saveObject(slot, 'world', world(name, items));
  return slot;
}

export async function addSlots(catalog, name, count) {
  const root = await addStore(catalog, name, (saves) => addSlot(saves, name, 2));
  const folder = (id) => join(root, 'saveData', String(id));
  for (let id = 1; id < count; id++) cpSync(folder(0), folder(id), { recursive: true, preserveTimestamps: true });
}
