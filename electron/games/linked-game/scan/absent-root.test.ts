import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../../../../testing/directories.ts';
import { Catalog } from '../../catalog/catalog.ts';
import { writeFiles } from '../testing/games.ts';
import { createConfirmedRoot } from './absent-root.ts';

test.each([
  ['Games/Lantern/Saves', 'Games/Lantern', false],
  ['Games/Lantern', 'Games/Lantern', false],
  ['me/Documents/Games/Lantern/Saves', 'me/Documents/Games/Lantern', false],
  ['prefix/drive_c/users/me/AppData/Roaming/Lantern', 'prefix', false],
  ['Games/Lantern/Saves', 'Games/Lantern/Saves', true],
  ['Games/Emptied/Saves', 'Games/Emptied/Saves', false],
  ['me/AppData/LocalLow/Studio/Lantern', 'me/AppData/LocalLow/Studio', true],
])('a restore to %s, once %s has moved, creates it: %s', async (path, movedPath, isCreated) => {
  const [base, catalog] = [createTempDirectory(), new Catalog(createTempDirectory())];
  const root = writeFiles(join(base, path), { 'save.json': '{}' });
  writeFiles(base, { 'Games/Lantern/game.exe': '' });
  const game = await catalog.open(await catalog.add({ kind: 'linked', name: 'Lantern', folder: root }));
  await game.snapshot();
  renameSync(join(base, movedPath), join(base, 'moved'));
  const errorCode = await game.restore('save.json', 1).then(
    () => undefined,
    ({ code }) => code,
  );
  expect([errorCode, existsSync(join(base, movedPath))]).toEqual([isCreated ? undefined : 'folder-missing', isCreated]);
  mkdirSync(root, { recursive: true });
  await game.restore('save.json', 1).finally(() => game.close());
  expect(existsSync(join(root, 'save.json'))).toBe(true);
});

test('a confirmed root is created only where its parent exists', async () => {
  const base = createTempDirectory();
  await createConfirmedRoot({ name: '', root: join(base, 'Lantern') });
  expect(existsSync(join(base, 'Lantern'))).toBe(true);
  const unplugged = createConfirmedRoot({ name: '', root: join(base, 'disk/Lantern') });
  await expect(unplugged).rejects.toMatchObject({ code: 'folder-missing' });
});
