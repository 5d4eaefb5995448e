import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  readFiles,
  createDirectoryWith,
  listSlotIds,
  link,
  listIssues,
  mvFiles,
  copyUnitySlots,
} from '../games/linked-game/testing/games.ts';

test.each([
  ['RPG Maker', () => createDirectoryWith(mvFiles()), 'file1.rpgsave', 'global.rpgsave'],
  ['Unity', copyUnitySlots, '0', join('saveData', 'SaveManagerData')],
])('%s in a named source is changed as in the unnamed one', async (_, createDirectory, id, indexPath) => {
  const results = [];
  for (const name of ['', 'second']) {
    const [root, prefix] = [createDirectory(), name && `${name}:`];
    const otherSources = name ? [{ name: '', root: createDirectoryWith({}) }] : [];
    const { game } = await link([...otherSources, { name, root }]);
    const readIndex = () => readFiles(root)[indexPath.replaceAll('\\', '/')];
    const indexes = [readIndex()];
    const copyId = await game.duplicate(prefix + id, {});
    indexes.push(readIndex());
    const entry = await game.deleteSlot(prefix + id);
    indexes.push(readIndex());
    await game.undelete(entry);
    expect([new Set(indexes).size, await listIssues(game)]).toEqual([3, []]);
    expect(await listSlotIds(game)).toEqual(expect.arrayContaining([prefix + id, copyId]));
    results.push([indexes, readFiles(root)]);
  }
  expect(results[1]).toEqual(results[0]);
});
