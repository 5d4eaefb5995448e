import { rmSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createTempDirectory } from '../../testing/directories.ts';
import { Catalog } from '../games/catalog/catalog.ts';
import { openSaves } from '../index.ts';
import { OpenGames } from './open-games.ts';

test('a remade store is reported once when a call finds it before the watcher does', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const catalog = new Catalog(createTempDirectory());
  const entry = await catalog.create('Run');
  const events = [];
  const games = new OpenGames(catalog, (event) => events.push(event));
  onTestFinished(() => games.closeAll());
  await games.get(entry.id, undefined);

  const root = catalog.getSaveDirectory(entry);
  rmSync(root, { recursive: true });
  const saves = await openSaves(root, { password: 'open sesame' });
  await saves.createSlot();
  await saves.close();
  for (let attempt = 0; attempt < 2; attempt++) {
    await expect(games.get(entry.id, undefined)).rejects.toMatchObject({ code: 'password-required' });
  }
  expect(events).toEqual([{ type: 'changed', game: entry.id }]);
});
