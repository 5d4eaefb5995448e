import { expect, test } from 'vitest';
import { createTempDirectory } from '../../testing/directories.ts';
import { DEBOUNCE_INTERVALS } from '../filesystem/change-tracker.ts';
import { readFiles } from '../games/linked-game/testing/games.ts';
import { changeSettings, setBackupPassword } from './index.ts';
import { computer } from './testing/computers.ts';

DEBOUNCE_INTERVALS.debounce = 0;

test.each([
  ['turning it off', (home) => changeSettings(home, { plainFiles: false })],
  ['a password', (home) => setBackupPassword(home, 'correct horse')],
])('the backup holds the latest saves as plain files on request, until %s', async (_, disable) => {
  const backup = createTempDirectory();
  const pc = await computer(backup, { 'slot1.json': '{"gold":1}' });
  async function syncAndListCopies() {
    expect((await pc.sync()).failed).toBe(0);
    return Object.entries(readFiles(backup)).filter(([path]) => path.endsWith('slot1.json'));
  }
  expect(await syncAndListCopies()).toEqual([]);
  await changeSettings(pc.catalog.home, { plainFiles: true });
  expect(await syncAndListCopies()).toEqual([[expect.stringMatching(/^latest-saves-\w+\/Lantern /), '{"gold":1}']]);
  pc.play({ 'slot1.json': '{"gold":2}' });
  expect(await syncAndListCopies()).toEqual([[expect.any(String), '{"gold":2}']]);
  await disable(pc.catalog.home);
  expect(await syncAndListCopies()).toEqual([]);
});
