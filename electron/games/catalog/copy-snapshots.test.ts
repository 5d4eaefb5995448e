import { expect, onTestFinished, test } from 'vitest';
import { createTempDirectory } from '../../../testing/directories.ts';
import { readFiles, createDirectoryWith, LONG_AGO, writeFiles } from '../linked-game/testing/games.ts';
import { Catalog } from './catalog.ts';
import { createPathMapping } from './path-mapping.ts';
import { renameSources } from './rename-sources.ts';

test('snapshots and their pins survive a renaming of the sources', async () => {
  const original = { 'a.json': '{"gold":1}', 'b.json': '{"gold":2}' };
  const [catalog, root] = [new Catalog(createTempDirectory()), createDirectoryWith(original)];
  const entry = await catalog.add({ kind: 'linked', name: 'Lantern', folder: root });
  const before = await catalog.open(entry);
  await before.snapshot();
  const id = await before.timeline.getLatestId();
  await before.timeline.markSnapshot(id, { pinned: true, label: 'Boss' });
  writeFiles(root, { 'a.json': '{"gold":3}' }, LONG_AGO + 30_000);
  writeFiles(root, { 'c.json': '{"gold":4}' }, LONG_AGO + 60_000);
  await before.snapshot();
  await before.close();

  const sources = entry.sources.map((source) => ({ ...source, name: 'saves' }));
  const renamed = await renameSources(catalog, entry, { sources, mapPath: createPathMapping(entry.sources, sources) });
  const game = await catalog.open(renamed);
  onTestFinished(() => game.close());
  await game.snapshot();
  expect(renamed.historyName).toBeDefined();
  expect(await game.timeline.listSnapshots()).toMatchObject([
    { time: LONG_AGO + 60_000 },
    { id, mark: { label: 'Boss' } },
  ]);
  await game.timeline.restore({ id });
  expect(readFiles(root)).toEqual(original);
});
