import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { libraryChecks } from '../../shared/saves/library/testing/checks.ts';
import { StoredSaves } from '../../shared/saves/library/stored-saves.ts';
import { createTempDirectory } from '../../testing/directories.ts';
import { openSaves } from '../index.ts';
import { nodePlatform } from '../store/index.ts';

test.each(Object.entries(libraryChecks))('%s', async (_, check) => {
  const opener = (root) => (options) => openSaves(root, options);
  await check(opener(createTempDirectory()), opener(createTempDirectory()));
});

test("a damaged slot is left out of a whole game's export and named, but not out of its own", async () => {
  const [root, file] = [createTempDirectory(), join(createTempDirectory(), 'export')];
  const writer = await openSaves(root);
  await writer.saveObject('damaged', 'noise', crypto.getRandomValues(new Uint8Array(60_000)));
  await writer.saveObject('intact', 'gold', 1);
  await writer.close();
  const files = readdirSync(root, { recursive: true }).map((name) => join(root, name));
  rmSync(files.find((path) => statSync(path).size > 50_000));
  const [saves, notes] = [await openSaves(root), []];
  await saves.exportTo(file, undefined, { onSkip: ({ en }) => notes.push(en) });
  expect(notes).toEqual([expect.stringMatching(/^Left out.*slot 0 is damaged/)]);
  expect(await (await openSaves(createTempDirectory())).importFrom(file)).toMatchObject([{ id: 1, name: 'intact' }]);
  await expect(saves.exportTo(file, ['damaged'])).rejects.toMatchObject({ code: 'damaged' });
});

test('the rehearsal of a save, whose failure a game never sees, runs to its end', async () => {
  await expect(StoredSaves.rehearse(nodePlatform)).resolves.toBeUndefined();
});
