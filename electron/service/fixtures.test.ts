// The app's folder as format 1 wrote it. Later releases must open these very files.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempCopy } from '../../testing/directories.ts';
import { createEditor, startService } from './testing/service.ts';

const game = 'ca5cceb0450674ed';

test('a linked game opens with its details, history, pins, trash, table and link', async () => {
  const root = tempCopy(join(import.meta.dirname, 'fixtures'));
  // Where the user's own paths would be, the fixture has a placeholder.
  for (const file of ['game.json', 'table-paths.json'].map((name) => join(root, 'home/games', game, name))) {
    const folder = JSON.stringify(join(root, 'Lantern')).slice(1, -1);
    writeFileSync(file, readFileSync(file, 'utf8').replaceAll('LANTERN', folder));
  }
  const { call, reading } = startService(join(root, 'home'));
  const { on, rows } = createEditor(call, { game, slot: 'a.json' });

  expect(await call('listGames')).toMatchObject([{ id: game, name: 'Lantern', kind: 'linked' }]);
  expect(await call('listSlots', { game })).toMatchObject([{ name: 'Harbour', note: 'A note', tags: ['main'] }]);
  expect((await on('history')).at(-1)).toMatchObject({ version: 1, pinned: true, label: 'Before the market' });
  const [table] = await call('listTables', { game });
  await call('indexNames', { ...(await reading(game, table.id)), column: 'name' });
  expect((await rows()).at(-1).value).toMatchObject({ text: '1001', name: 'Iron sword' });
  expect((await call('verifyGame', { game })).problems).toEqual([]);

  await on('restoreVersion', { version: 1 });
  await call('undeleteSlots', { game, entries: (await call('listTrash', { game })).map(({ entry }) => entry) });
  const saved = (name) => readFileSync(join(root, 'Lantern/saves', name), 'utf8');
  expect([saved('a.json'), saved('b.json')]).toEqual(['{"gold":120,"weapon":1001}', '{"gold":7}']);
});
