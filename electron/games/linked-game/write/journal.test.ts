import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createTempDirectory } from '../../../../testing/directories.ts';
import { openLinkedGame } from '../index.ts';
import {
  readFiles,
  createDirectoryWith,
  listSlotIds,
  link,
  LONG_AGO,
  mvEntry,
  mvFiles,
  mvSave,
} from '../testing/games.ts';
import { packMv, listReasons, writeFiles } from '../testing/games.ts';

function copy(from, to) {
  for (const path of fs.readdirSync(from, { recursive: true })) {
    // On Windows the game's lock is a file, which cannot be read while it is held.
    if (path === 'lock' || !fs.statSync(join(from, path)).isFile()) continue;
    const { atime, mtimeMs } = fs.statSync(join(from, path));
    fs.mkdirSync(dirname(join(to, path)), { recursive: true });
    fs.copyFileSync(join(from, path), join(to, path));
    fs.utimesSync(join(to, path), atime, (mtimeMs + 0.0005) / 1000);
  }
}

/** Runs `work`, then puts the disk back as a kill before its nth rename in the game's folder would have left it. */
async function killed({ folder, historyRoot }, nth, work) {
  const images = [folder, historyRoot].map((place) => [place, createTempDirectory()]);
  const { renameSync } = fs;
  let calls = 0;
  fs.renameSync = (from, to) => {
    if (to.startsWith(folder) && ++calls === nth) for (const [place, image] of images) copy(place, image);
    renameSync(from, to);
  };
  syncBuiltinESMExports();
  await work().finally(() => {
    fs.renameSync = renameSync;
    syncBuiltinESMExports();
  });
  for (const [place, image] of images) {
    fs.rmSync(place, { recursive: true });
    copy(image, place);
  }
  const game = await openLinkedGame(folder, historyRoot);
  onTestFinished(() => game.close());
  return game;
}

async function playedOn() {
  const linked = await link(createDirectoryWith({ 'slot/a': 'a', 'slot/b': 'b', 'slot/maps/c': 'c' }));
  fs.rmSync(join(linked.folder, 'slot/maps'), { recursive: true });
  writeFiles(linked.folder, { 'slot/a': 'A', 'slot/b': 'B', 'slot/d': 'D' }, LONG_AGO + 5000);
  return linked;
}

test.each([1, 2, 3, 4])('a restore that was killed at rename %i is taken back by the next listing', async (nth) => {
  const linked = await playedOn();
  const before = readFiles(linked.folder, { times: true });
  const game = await killed(linked, nth, () => linked.game.restore('slot', 1));
  expect(readFiles(linked.folder, { times: true })).not.toEqual(before);
  await game.listSlots();
  expect(readFiles(linked.folder, { times: true })).toEqual(before);
  expect(fs.readdirSync(join(linked.folder, 'slot')).sort()).toEqual(['a', 'b', 'd']);
  expect(await listReasons(game, 'slot')).toEqual(['save', 'save']);
});

test('a slot that the game has saved to since the kill is left as the game has it', async () => {
  const linked = await playedOn();
  const game = await killed(linked, 3, () => linked.game.restore('slot', 1));
  writeFiles(linked.folder, { 'slot/b': 'played on' }, LONG_AGO + 9000);
  await game.snapshot();
  expect(readFiles(linked.folder)).toEqual({ 'slot/a': 'a', 'slot/b': 'played on' });
  await game.restore('slot', 2);
  expect(readFiles(linked.folder)).toEqual({ 'slot/a': 'A', 'slot/b': 'B', 'slot/d': 'D' });
});

test("a deletion that was killed after the index was written gets the slot's entry back", async () => {
  const linked = await link(createDirectoryWith(mvFiles()));
  const game = await killed(linked, 2, () => linked.game.deleteSlot('file1.rpgsave'));
  expect(await listSlotIds(game)).toEqual(['file1.rpgsave', 'file2.rpgsave']);
  expect(readFiles(linked.folder)).toEqual(mvFiles());
});

test('a copy that was killed before its entry is taken back, and what the game wrote to the index stays', async () => {
  const linked = await link(createDirectoryWith(mvFiles()));
  const game = await killed(linked, 2, () => linked.game.duplicate('file1.rpgsave', {}));
  const played = { 'file2.rpgsave': mvSave(7), 'global.rpgsave': packMv([null, null, mvEntry(1, '09:00:00')]) };
  writeFiles(linked.folder, played, LONG_AGO + 9000);
  await game.snapshot();
  expect(readFiles(linked.folder)).toEqual({ ...mvFiles(), ...played });
});

test("a newer Slotkeeper's unfinished write is left untouched", async () => {
  const { game, historyRoot } = await link(createDirectoryWith(mvFiles()));
  writeFiles(historyRoot, { 'writing.json': '{"format":4}' });
  await expect(game.deleteSlot('file1.rpgsave')).rejects.toMatchObject({ code: 'too-new' });
  expect(readFiles(historyRoot)['writing.json']).toBe('{"format":4}');
});
