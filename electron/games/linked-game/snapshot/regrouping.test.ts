import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { NO_CORRECTIONS } from '../../../../shared/corrections.ts';
import { SETTINGS } from '../../../../shared/model.ts';
import { withSources } from '../../../../shared/sources.ts';
import { tempCopy } from '../../../../testing/directories.ts';
import { openLinkedGame } from '../index.ts';
import {
  readFiles,
  createDirectoryWith,
  listSlotIds,
  link,
  LONG_AGO,
  listReasons,
  writeFiles,
} from '../testing/games.ts';

const corrected = (corrections) => ({ corrections: { ...NO_CORRECTIONS, ...corrections } });
const formerOf = async (game, slot) =>
  (await game.checkHealth()).formerHistories
    .get(slot)
    ?.map(({ id }) => id)
    .sort();

test('after a join, an older version leaves the joined file alone, and its own history is reachable', async () => {
  const { folder, reopen, game: before } = await link(createDirectoryWith({ hero: 'h1', map: 'm1' }));
  writeFiles(folder, { hero: 'h2', map: 'm2' }, LONG_AGO + 1000);
  await before.snapshot();
  const game = await reopen(corrected({ joined: [{ slot: 'hero', paths: ['map'] }] }));
  await game.snapshot();
  expect([await listSlotIds(game), await game.listTrash(), await formerOf(game, 'hero')]).toEqual([
    ['hero'],
    [],
    ['map'],
  ]);
  await game.restore('hero', 1);
  expect(readFiles(folder)).toEqual({ hero: 'h1', map: 'm2' });
  await game.restoreFiles('map', 1, 'hero');
  expect(readFiles(folder)).toEqual({ hero: 'h1', map: 'm1' });
  expect([(await listReasons(game, 'hero'))[0], await game.snapshot()]).toEqual(['restore', []]);
});

test('after a split, a slot gets its own share of an older version, or every slot does', async () => {
  const { folder, reopen } = await link(createDirectoryWith({ 'all/a': 'a1', 'all/b': 'b1' }));
  writeFiles(folder, { 'all/a': 'a2', 'all/b': 'b2', 'all/c': 'c2' });
  const game = await reopen(corrected({ split: ['all'] }));
  expect(await formerOf(game, 'all/a')).toEqual(['all']);
  await game.restoreFiles('all', 1, 'all/a');
  expect(readFiles(folder)).toEqual({ 'all/a': 'a1', 'all/b': 'b2', 'all/c': 'c2' });
  await game.restoreFiles('all', 1);
  expect(readFiles(folder)).toEqual({ 'all/a': 'a1', 'all/b': 'b1', 'all/c': 'c2' });
  await game.restore('all/b', 1);
  expect(readFiles(folder)['all/b']).toBe('b2');
});

test('a file that was left out is neither deleted nor replaced by a restore, before or after', async () => {
  const { folder, reopen } = await link(createDirectoryWith({ 'slot/a': 'a1', 'slot/big': 'b1' }));
  writeFiles(folder, { 'slot/a': 'a2', 'slot/big': 'b2' });
  const without = await reopen(corrected({ leftOut: ['slot/big'] }));
  expect(await without.capture()).toMatchObject([{ kind: 'saved' }]);
  await without.restore('slot', 1);
  expect(readFiles(folder)).toEqual({ 'slot/a': 'a1', 'slot/big': 'b2' });
  await (await reopen()).restore('slot', 2);
  expect(readFiles(folder)).toEqual({ 'slot/a': 'a2', 'slot/big': 'b2' });
});

test('a slot that was left out is in the trash as that, and comes back as a copy', async () => {
  const { folder, reopen } = await link(createDirectoryWith({ 'save1.json': '[1]', 'save2.json': '[2]' }));
  const game = await reopen(corrected({ leftOut: ['save2.json'] }));
  const [{ entry, leftOut }] = await game.listTrash();
  expect([leftOut, (await game.checkHealth()).issues]).toEqual([true, []]);
  expect(await game.undelete(entry)).toBe('save3.json');
  expect(Object.values(readFiles(folder)).sort()).toEqual(['[1]', '[2]', '[2]']);
});

test('settings from before a second folder leave its files alone', async () => {
  const outer = createDirectoryWith({ 'a/settings.json': '[1]', 'a/save': 's', 'b/keys': 'k' });
  const { historyRoot } = await link(join(outer, 'a'));
  const game = await openLinkedGame(
    withSources([], [{ root: join(outer, 'a') }, { root: join(outer, 'b'), role: 'settings' }]),
    historyRoot,
  );
  onTestFinished(() => game.close());
  writeFiles(outer, { 'a/settings.json': '[2]' });
  await game.restore(SETTINGS, 1);
  expect(readFiles(outer)).toEqual({ 'a/settings.json': '[1]', 'a/save': 's', 'b/keys': 'k' });
});

test('a history in format 1 follows its files into the slots that they form today', async () => {
  const root = tempCopy(join(import.meta.dirname, '../fixtures/format-1'));
  const folder = join(root, 'saves');
  cpSync(join(folder, 'save.db'), join(folder, 'save.db-wal'));
  const game = await openLinkedGame(folder, join(root, 'history'));
  onTestFinished(() => game.close());
  expect(await listSlotIds(game)).toEqual(['hero.json', 'save.db', 'slot1.sav']);
  expect([await game.listTrash(), await formerOf(game, SETTINGS)]).toEqual([[], ['settings.json']]);
  expect((await game.history('hero.json')).map(({ damage }) => damage?.code)).toEqual(['damaged', undefined]);
  expect((await game.checkHealth()).issues).toMatchObject([
    { kind: 'damaged', slot: 'hero.json', recovery: { version: 1 } },
  ]);

  for (const slot of ['hero.json', 'save.db', 'slot1.sav']) await game.restore(slot, 1);
  await game.restoreFiles('settings.json', 1, SETTINGS);
  expect(readFiles(folder)).toEqual({
    'hero.json': '{"gold":1}',
    'save.db': 'db 1',
    'settings.json': '{"volume":1}',
    'slot1.sav': 'save 1',
    'slot1.png': 'picture 2',
  });
});

test('files that the game adds to a folder that has joined are removed by a restore like any other', async () => {
  const regions = Object.fromEntries(Array.from({ length: 70 }, (_, index) => [`region/${index}`, 'r']));
  const { folder, reopen } = await link(createDirectoryWith({ hero: 'h', ...regions }));
  const game = await reopen(corrected({ joined: [{ slot: 'hero', paths: ['region'] }] }));
  await game.snapshot();
  writeFiles(folder, { 'region/new': 'n' });
  await game.restore('hero', 2);
  expect(readFiles(folder)).toEqual({ hero: 'h', ...regions });
});
