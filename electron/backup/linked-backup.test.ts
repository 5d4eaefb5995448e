import { expect, test } from 'vitest';
import { createTempDirectory } from '../../testing/directories.ts';
import { computer } from './testing/computers.ts';

test('a backup directory that is linked as a game is not copied into itself', async () => {
  const pc = await computer(createTempDirectory(), { 'a.json': '[1]' });
  expect(await pc.sync()).toMatchObject({ sent: 1 });
  await pc.catalog.add({ kind: 'linked', name: 'Wrong pick', folder: pc.backup });
  expect([await pc.sync(), await pc.sync()]).toMatchObject([{ sent: 0 }, { sent: 0 }]);
});
