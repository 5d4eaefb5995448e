import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../../../testing/directories.ts';
import { listHistories } from './histories.ts';
import { invalidateStoreSize } from './size-cache.ts';

function createHome() {
  const home = createTempDirectory();
  const getHistoryDirectory = (gameId) => join(home, 'games', gameId, 'history');
  const setSize = (gameId, byteCount) =>
    writeFileSync(join(getHistoryDirectory(gameId), 'data'), Buffer.alloc(byteCount));
  const listSizes = () => listHistories({ home, getHistoryDirectory }).map(({ directoryBytes }) => directoryBytes);
  for (const gameId of ['a', 'b']) {
    mkdirSync(join(getHistoryDirectory(gameId), 'saveData'), { recursive: true });
    mkdirSync(join(getHistoryDirectory(gameId), 'tmp'));
    utimesSync(join(getHistoryDirectory(gameId), 'tmp'), 1, 1);
    setSize(gameId, 100);
  }
  expect(listSizes()).toEqual([100, 100]);
  return { home, getHistoryDirectory, setSize, listSizes };
}

test('only a history with a new commit or an invalidated size is measured again', () => {
  const { getHistoryDirectory, setSize, listSizes } = createHome();
  setSize('a', 300);
  setSize('b', 50);
  utimesSync(join(getHistoryDirectory('a'), 'saveData'), 1, 1);
  expect(listSizes()).toEqual([300, 100]);
  invalidateStoreSize(getHistoryDirectory('b'));
  expect(listSizes()).toEqual([300, 50]);
});

test('a corrupt cache is ignored', () => {
  const { home, setSize, listSizes } = createHome();
  setSize('b', 50);
  writeFileSync(join(home, 'history-sizes.json'), '{"format": 1, "sizes": [');
  expect(listSizes()).toEqual([100, 50]);
});
