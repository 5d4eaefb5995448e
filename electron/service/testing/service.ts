import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { SlotkeeperError } from '../../../shared/errors.ts';
import { toPath } from '../../../shared/values/pointer.ts';
import { createTempDirectory } from '../../../testing/directories.ts';
import { Catalog } from '../../games/catalog/catalog.ts';
import { openSaves } from '../../index.ts';
import { Service } from '../service.ts';

/** The window's operations on a home folder, without threads. */
export function startService(home = createTempDirectory()) {
  const events = [];
  const service = new Service(home, (event) => events.push(event));
  onTestFinished(() => service.close());
  async function call(name, args = {}, job?) {
    const { value, problem } = await service.call(name, args, new Map(), job);
    if (problem) throw new SlotkeeperError(problem.code, problem.text);
    return value;
  }
  /** What the Tables page sends to name a table. */
  async function reading(game, table) {
    const { settings, stamp, large } = (await call('listTables', { game })).find(({ id }) => id === table);
    return { game, table, settings, stamp, large };
  }
  return { home, call, reading, events, catalog: new Catalog(home) };
}

/** Operations on one slot, as its editor sends them. */
export function createEditor(call, address) {
  const on = (name, args?) => call(name, { ...address, ...args });
  const edit = async ({ pointer, ...request }) =>
    on('edit', {
      base: (await on('setExpanded', { path: [], expanded: true })).version,
      request: { ...request, path: toPath(pointer) },
    });
  return {
    on,
    edit,
    set: (pointer, text) => edit({ op: 'set', pointer, text }),
    rows: async () => (await on('rows', { start: 0, count: 500 })).rows,
  };
}

/** A slot that a game has saved, open in the editor. */
export async function openSlot(objects) {
  const { call, home } = startService();
  const root = join(createTempDirectory(), 'saves');
  const saves = await openSaves(root);
  onTestFinished(() => saves.close());
  await saves.saveObjects(await saves.createSlot(), objects);
  const game = await call('addStore', { file: root });
  return { saves, call, home, root, game, ...createEditor(call, { game, slot: '0' }) };
}
