import { decode } from 'fast-png';
import { expect, onTestFinished, test } from 'vitest';
import { checkDefinitions, inspectState } from '../../shared/state/index.ts';
import { openSaves } from '../index.ts';
import { startService } from '../service/testing/service.ts';

async function demo(language) {
  const { call, reading, catalog } = startService();
  const game = await call('createDemo', { language });
  const saves = await openSaves(catalog.getSaveDirectory(await catalog.get(game)));
  onTestFinished(() => saves.close());
  return { call, reading, game, saves, slots: await saves.listSlots() };
}

test('the demo is a sound store whose slots were played over the past week', async () => {
  const { saves, slots } = await demo('en');
  expect(await saves.verify()).toMatchObject({ slots: 6, problems: [] });
  expect(slots.map(({ updated }) => Math.floor((Date.now() - updated) / 86_400_000))).toEqual([0, 1, 2, 3, 5, 6]);
  expect(decode(await saves.loadThumbnail(slots[0])).width).toBeGreaterThan(200);
  const history = await saves.history(slots[0]);
  expect(history.map(({ reason, pinned }) => (pinned ? 'pin' : reason)).join()).toMatch(
    /(save,){4}edit,pin,(save,){5}/,
  );
  expect(await saves.loadObject(await saves.createSlot(), 'player')).toMatchObject({ level: 1 });
});

test('the slot tagged as a bug has a trigger that waits for one condition', async () => {
  const { saves, slots } = await demo('en');
  const state = await saves.loadObject(
    slots.find(({ tags }) => tags.includes('bug')),
    'state',
  );
  const { triggers, strays } = inspectState(checkDefinitions(await saves.loadConfig('state')), state);
  expect(triggers[0].conditions.map(({ holds }) => holds)).toEqual([true, false]);
  expect(strays).toEqual([]);
});

test("in Chinese, every item of the bag has its name from the table, a trigger's reward too", async () => {
  const { call, reading, game, slots } = await demo('zh');
  for (const { name, note, tags } of slots) expect([name, note, ...tags].join()).not.toMatch(/[a-z]/i);
  const [{ id: table }] = await call('listTables', { game });
  await call('indexNames', { ...(await reading(game, table)), column: 'name' });
  const rows = await call('search', { game, slot: String(slots[0].id), text: 'itemId' });
  expect(rows.map(({ value }) => value.name)).toContain('余烬之刃');
  expect(rows.filter(({ value }) => !value.name)).toEqual([]);
});
