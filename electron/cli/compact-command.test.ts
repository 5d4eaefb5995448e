import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createDirectoryWith, writeFiles } from '../games/linked-game/testing/games.ts';
import { listFiles, flipByte } from '../store/testing/files.ts';
import { createCompressedSave, createHistory } from '../store/testing/histories.ts';
import { builtProgram } from './testing/program.ts';

const { env, run, json } = builtProgram();

test('compact shrinks all linked games or one, and verify --repair repairs a flipped bit in the result', async () => {
  expect(await json('compact')).toEqual({ bytesBefore: 0, bytesAfter: 0 });
  const saves = createDirectoryWith({ 'world.sav': createCompressedSave(1, 200_000) });
  await json('link', saves);
  for (const round of [2, 3]) {
    writeFiles(saves, { 'world.sav': createCompressedSave(round, 200_000) }, Date.UTC(2025, 0, round));
    await json('snapshot', saves);
  }
  const { bytesBefore, bytesAfter } = await json('compact');
  expect(bytesAfter).toBeLessThan(0.6 * bytesBefore);
  expect(await json('compact', saves)).toEqual({ bytesBefore: bytesAfter, bytesAfter });

  flipByte(listFiles(env.SLOTKEEPER_HOME).find((file) => file.includes('archives')));
  await json('restore', saves, 'world.sav', 1);
  expect(readFileSync(join(saves, 'world.sav')).equals(createCompressedSave(1, 200_000))).toBe(true);
  expect(await run('verify', saves)).toMatchObject({ status: 1, stderr: expect.stringContaining('Nothing is lost') });
  expect(await json('verify', saves, '--repair')).toMatchObject({
    problems: [],
    notices: ['1 damaged item was repaired.'],
  });
});

test("a game's own store is repaired from the parity that compact gave it", async () => {
  const { root } = await createHistory(3, { compress: false });
  await json('compact', root);
  flipByte(listFiles(join(root, 'saveData/0/blobs'))[0]);
  expect((await run('verify', root)).status).toBe(1);
  expect((await json('verify', root, '--repair')).problems).toEqual([]);
});
