import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../../testing/directories.ts';
import { DEBOUNCE_INTERVALS } from '../filesystem/change-tracker.ts';
import { hasRclone } from './remote/testing/webdav.ts';
import { computer } from './testing/computers.ts';

DEBOUNCE_INTERVALS.debounce = 0;

test.skipIf(!hasRclone)('rclone carries the folder both ways, and never meets a file that has changed', async () => {
  const [cloud, config] = [createTempDirectory(), join(createTempDirectory(), 'rclone.conf')];
  // With --immutable, rclone fails on a file that differs from the copy that is there.
  const rclone = (from, to) => execFileSync('rclone', ['copy', '--immutable', '--config', config, '-q', from, to]);
  async function turn(pc) {
    rclone(cloud, pc.backup);
    await pc.sync({ apply: true });
    rclone(pc.backup, cloud);
  }
  const [pc, deck] = [
    await computer(createTempDirectory(), { 'slot1.json': '[1]' }),
    await computer(createTempDirectory(), {}),
  ];
  for (const one of [pc, deck]) await turn(one);
  expect(deck.files()).toEqual({ 'slot1.json': '[1]' });
  pc.play({ 'slot1.json': '[2]' });
  deck.play({ 'slot1.json': '[3]', 'slot2.json': '[4]' });
  for (const one of [deck, pc]) await turn(one);
  expect(await pc.kinds()).toEqual(['conflict slot1.json']);
  await pc.answer('mine');
  for (const one of [pc, deck]) await turn(one);
  for (const one of [pc, deck])
    expect([one.files(), (await one.status()).games]).toEqual([{ 'slot1.json': '[2]', 'slot2.json': '[4]' }, []]);
});
