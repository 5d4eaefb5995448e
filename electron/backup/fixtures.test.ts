import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempCopy, createTempDirectory } from '../../testing/directories.ts';
import { Store } from '../store/index.ts';
import { readValue } from '../games/linked-game/testing/games.ts';
import { getStoreRoot } from './replica.ts';
import { computer } from './testing/computers.ts';

test.each([['plain'], ['encrypted', 'tide']])(
  'a backup folder of format 1 comes back whole: %s',
  async (name, password) => {
    const pc = await computer(tempCopy(join(import.meta.dirname, 'fixtures/format-1', name)), {}, password);
    expect(await pc.sync({ apply: true })).toMatchObject({ broughtBack: ['Voyage'], received: 5 });
    expect([pc.files(), (await pc.status()).games]).toEqual([{ 'slot1.json': '{"gold":2}' }, []]);
    await pc.with(async (game) => {
      expect((await game.history('slot1.json')).map(({ label }) => label)).toEqual(['', 'Start']);
      expect(await game.listTrash()).toMatchObject([{ slot: { id: 'slot2.json' } }]);
    });
    const store = await pc.catalog.open(await pc.catalog.find('Voyage'));
    expect(await readValue(store, '0', '/hero/place').finally(() => store.close())).toBe('harbour');
  },
);

test.each([
  ['store', '../store/fixtures/plain'],
  ['linked', '../games/linked-game/fixtures/format-1/history'],
])('a %s history of format 1 is copied with every version and pin', async (kind, path) => {
  const [backup, original] = [createTempDirectory(), join(import.meta.dirname, path)];
  const [pc, fresh] = [await computer(backup), await computer(backup)];
  const entry = await pc.catalog.add({ kind, name: 'Old', folder: kind === 'store' ? tempCopy(original) : pc.saves });
  if (kind === 'linked') cpSync(original, pc.catalog.getHistoryDirectory(entry.id), { recursive: true });
  for (const one of [pc, fresh, pc]) await one.sync();
  async function versionsOn(one) {
    const store = await Store.open(getStoreRoot(one.catalog, await one.entry()));
    const histories = await Promise.all((await store.listSlots()).map(({ id }) => store.history(id)));
    const { problems } = await store.verify();
    await store.close();
    const failed = (await one.status()).games.flatMap(({ problem }) => problem ?? []);
    return [
      [...problems, ...failed],
      histories
        .flat()
        .map(({ versionId, label }) => versionId + label)
        .sort(),
    ];
  }
  const [, versions] = await versionsOn(pc);
  expect(versions.length).toBeGreaterThan(2);
  for (const one of [pc, fresh]) expect(await versionsOn(one)).toEqual([[], versions]);
});
