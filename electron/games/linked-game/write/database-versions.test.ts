import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { NO_CORRECTIONS } from '../../../../shared/corrections.ts';
import { readFiles, createDirectoryWith, listSlotIds, link, LONG_AGO, writeFiles } from '../testing/games.ts';

const CONTAINERS = ['00112233445566778899AABBCCDDEEFF', 'F'.repeat(32)];
const GUIDS = ['33221100554477668899aabbccddeeff', 'f'.repeat(32)];

function createState(...numbers) {
  const entries = numbers.map((number, index) => `0${number}01000000${GUIDS[index]}`);
  const containers = numbers.flatMap((number, index) => [
    [`${CONTAINERS[index]}/container.${number}`, 'blob list'],
    [`${CONTAINERS[index]}/${String(number).repeat(32)}`, `gold=${number}`],
  ]);
  return { 'containers.index': Buffer.from(`0e000000${entries.join('')}`, 'hex'), ...Object.fromEntries(containers) };
}

/** Splitting off the index gives the slots that release 1f154a5 stored. */
async function createFormerHistory(...states) {
  const corrections = { ...NO_CORRECTIONS, split: ['containers.index'] };
  const { game, folder, reopen } = await link(createDirectoryWith(states[0]), { corrections });
  for (const [index, state] of states.entries()) {
    for (const container of CONTAINERS) rmSync(join(folder, container), { recursive: true, force: true });
    writeFiles(folder, state, LONG_AGO + index * 60_000);
    await game.snapshot();
  }
  return { folder, game: await reopen({}) };
}

test.each([
  ['containers.index', 1, [1, 1]],
  ['containers.index', 2, [2, 1]],
  [CONTAINERS[0], 2, [2, 1]],
  [CONTAINERS[1], 2, [2, 2]],
])('version %s@%i of a split Game Pass directory restores all files of that time', async (id, version, numbers) => {
  const states = [createState(1, 1), createState(2, 1), createState(2, 2), createState(3, 3)];
  const { game, folder } = await createFormerHistory(...states);
  await game.restore(id, version);
  expect(readFiles(folder)).toEqual(readFiles(createDirectoryWith(createState(...numbers))));
  expect(await listSlotIds(game)).toEqual(['containers.index']);
});

test('a container that no stored index refers to is refused', async () => {
  const torn = { ...createState(2, 1), 'containers.index': createState(1, 1)['containers.index'] };
  const { game, folder } = await createFormerHistory(createState(1, 1), torn, createState(3, 1));
  await expect(game.restore(CONTAINERS[0], 2)).rejects.toThrow('loads only as a whole');
  expect(readFiles(folder)).toEqual(readFiles(createDirectoryWith(createState(3, 1))));
});
