import { join } from 'node:path';
import { zipSync } from 'fflate';
import { expect, onTestFinished, test } from 'vitest';
import { NO_CORRECTIONS } from '../../../../shared/corrections.ts';
import { tempCopy } from '../../../../testing/directories.ts';
import { SlotDocument } from '../../editing/slot-document.ts';
import { pinField, unpinField } from '../../fields/pins.ts';
import { openLinkedGame } from '../index.ts';
import { edit, createDirectoryWith, link, LONG_AGO, mvFiles, writeFiles } from '../testing/games.ts';

async function listEntries({ timeline }, filter = {}) {
  while (await timeline.updateSummaries());
  return (await timeline.listRows(filter, 0, 99)).rows.flatMap(({ entry }) => entry ?? []);
}

test('the versions of an earlier release get their facts', async () => {
  const root = tempCopy(join(import.meta.dirname, '../fixtures/format-1'));
  const game = await openLinkedGame(join(root, 'saves'), join(root, 'history'));
  onTestFinished(() => game.close());
  await game.snapshot();
  const { versionId, facts } = (await game.history('hero.json')).at(-1);
  expect([facts, await game.timeline.readVersionFacts('hero.json', versionId)]).toEqual([undefined, { money: '1' }]);
});

test.each([
  ['slot1.json', '/slot1.json/gold', { 'slot1.json': '{"gold":120}' }],
  ['file1.rpgsave', '/file1.rpgsave/party/_gold', mvFiles()],
])('an edit of %s is listed with the edited money', async (slot, pointer, files) => {
  const { game } = await link(createDirectoryWith(files));
  await edit(game, slot, pointer, '5000');
  await game.snapshot();
  expect((await game.history(slot)).map(({ facts }) => facts.money)).toEqual(['5000', '120']);
  expect((await listEntries(game))[0]).toMatchObject({ reason: 'edit', facts: { money: '5000' } });
});

test('a pinned field shows in earlier rows and is searched, until it is unpinned', async () => {
  const createSave = (boss) => JSON.stringify({ location: 'Level_MonocoStation', boss });
  const { game, folder } = await link(createDirectoryWith({ 'slot1.json': createSave('Goblu') }));
  writeFiles(folder, { 'slot1.json': createSave('Renoir') }, LONG_AGO + 60_000);
  await game.snapshot();
  const { root } = new SlotDocument((await game.read('slot1.json')).objects);
  const id = await pinField(game, 'slot1.json', root, ['slot1.json', 'boss'], 'Next boss');
  expect((await listEntries(game)).map(({ facts }) => facts.pinnedFields)).toEqual(
    ['Renoir', 'Goblu'].map((value) => [{ label: 'Next boss', value }]),
  );
  expect(await listEntries(game, { query: 'goblu' })).toMatchObject([{ time: LONG_AGO }]);
  for (const query of ['monoco station', 'Level_Monoco']) expect(await listEntries(game, { query })).toHaveLength(2);
  await unpinField(game, id);
  expect((await listEntries(game))[0].facts).toEqual({ location: 'Level_MonocoStation' });
});

test('each snapshot has the picture inside its own save, also once the slot is gone', async () => {
  const createSave = (picture) =>
    zipSync({ 'screenshot.png': Buffer.from(picture), json: Buffer.from('{"_save_name":""}'), log: Buffer.from('.') });
  const { game, folder } = await link(createDirectoryWith({ '1-1-LT1.save': createSave('first'), persistent: 'p' }));
  writeFiles(folder, { '1-1-LT1.save': createSave('second') }, LONG_AGO + 60_000);
  await game.snapshot();
  await game.deleteSlot('1-1-LT1.save');
  await game.snapshot();
  const pictures = [];
  for (const { id, hasPicture } of await listEntries(game))
    pictures.push(hasPicture && Buffer.from(await game.timeline.readPicture(id)).toString());
  expect(pictures).toEqual([undefined, 'second', 'first']);
});

test('joining two slots is a regrouping, and no save of the game', async () => {
  const { reopen } = await link(createDirectoryWith({ hero: 'h1', map: 'm1' }));
  const game = await reopen({ corrections: { ...NO_CORRECTIONS, joined: [{ slot: 'hero', paths: ['map'] }] } });
  await game.snapshot();
  for (const rows of [await listEntries(game), await game.history('hero')])
    expect(rows.map(({ isRegrouping }) => isRegrouping)).toEqual([true, undefined]);
});

test('the first rows are those of the whole list, without reading the older notes', async () => {
  const { game, reopen } = await link(createDirectoryWith({ 'slot1.json': '{}' }));
  const snapshots = Array.from({ length: 400 }, (_, index) => ({
    id: index.toString(16).padStart(16, '0'),
    time: LONG_AGO + index * 600_000,
    slots: new Map([['slot1.json', `version ${index}`]]),
    summary: { reason: 'save', sequence: index + 2, clock: { played: 0, sitting: Math.floor(index / 50), breaks: 0 } },
  }));
  await game.exclusively((store) => store.appendSnapshots(snapshots));
  const reopened = await reopen();
  const newestLog = await reopened.exclusively((store) => store.readSnapshotLog(({ length }) => length > 20));
  expect(newestLog.notes.size).toBe(2);
  const firstRows = await reopened.timeline.listFirstRows(10);
  expect(firstRows).toEqual((await reopened.timeline.listRows({}, 0, 10)).rows);
});
