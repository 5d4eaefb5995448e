import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../../testing/directories.ts';
import { openSaves } from '../index.ts';
import { startService } from './testing/service.ts';

test('stores in folders of one name are told apart by the nearest folder that differs', async () => {
  const { call } = startService();
  const root = createTempDirectory();
  for (const folder of ['Lantern/data/saves', 'Moth/data/saves', 'Moth/demo/saves', 'Other']) {
    await (await openSaves(join(root, folder))).close();
    await call('addStore', { file: join(root, folder) });
  }
  const places = (await call('listGames')).map(({ place }) => place);
  expect(places.sort()).toEqual([join('Lantern', 'data'), join('Moth', 'data'), 'demo', undefined]);
});
