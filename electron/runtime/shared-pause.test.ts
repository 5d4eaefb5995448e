import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../../testing/directories.ts';
import { Catalog } from '../games/catalog/catalog.ts';
import { writeFiles } from '../games/linked-game/testing/games.ts';
import { startRuntime } from './testing/runtime.ts';

const getMode = ({ events }) => events.findLast(({ type }) => type === 'state').state.mode;
const waitForMode = (service, mode) => expect.poll(() => getMode(service), { timeout: 20_000 }).toBe(mode);

test("the window's pause extends to the service, until it is resumed or quits", async () => {
  const [catalog, saveDirectory] = [new Catalog(createTempDirectory()), createTempDirectory()];
  await catalog.add({ kind: 'linked', name: 'Lantern', folder: writeFiles(saveDirectory, { '1.json': '[1]' }) });
  const [app, service] = [await startRuntime(catalog, { refresh: 500 }), await startRuntime(catalog, { refresh: 500 })];
  for (const [slot, endPause] of [
    ['2.json', () => app.runtime.refresh({ paused: false })],
    ['3.json', () => app.runtime.close()],
  ]) {
    await app.runtime.refresh({ paused: true });
    await waitForMode(service, 'paused');
    await endPause();
    await waitForMode(service, 'guarding');
    await service.runtime.refresh();
    writeFiles(saveDirectory, { [slot]: '[2]' });
    await service.waitForFinding({ slot });
  }
});

test('the pause of a killed process has no effect', async () => {
  const catalog = new Catalog(createTempDirectory());
  const markerFile = join(catalog.home, 'pause', 'active');
  mkdirSync(join(catalog.home, 'pause'));
  writeFileSync(markerFile, '');
  expect([getMode(await startRuntime(catalog)), existsSync(markerFile)]).toEqual(['guarding', false]);
});
