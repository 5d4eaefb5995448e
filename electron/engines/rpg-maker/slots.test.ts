import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync, inflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { formatText } from '../../../shared/messages/format.ts';
import { SETTINGS } from '../../../shared/model.ts';
import {
  edit,
  readFiles,
  createDirectoryWith,
  link,
  LONG_AGO,
  mvEntry,
  mvFiles,
  mvSave,
  newestFirst,
} from '../../games/linked-game/testing/games.ts';
import { open, packMv, findSlot, unpackMv, writeFiles } from '../../games/linked-game/testing/games.ts';

const [ONE, TWO, GLOBAL] = ['file1.rpgsave', 'file2.rpgsave', 'global.rpgsave'];
const [, first, second] = unpackMv(mvFiles()[GLOBAL]);

test('slots take their title and times from global, and one that we edit comes first without touching it', async () => {
  const { game, text } = await link(createDirectoryWith(mvFiles()));
  expect(await findSlot(game, ONE)).toMatchObject({
    name: 'file1 · Lantern',
    playTime: 3723,
    updated: LONG_AGO - 9000,
  });
  expect(await newestFirst(game)).toEqual([TWO, ONE]);
  await edit(game, ONE, `/${ONE}/party/_gold`, '950');
  await edit(game, SETTINGS, '/config.rpgsave/bgmVolume', '20');
  expect(await newestFirst(game)).toEqual([ONE, TWO]);
  expect([ONE, GLOBAL, 'config.rpgsave'].map(text)).toEqual([
    mvSave(950),
    mvFiles()[GLOBAL],
    packMv({ bgmVolume: 20 }),
  ]);
});

test('delete, undelete and duplicate keep global in step', async () => {
  const { game, folder, text } = await open(createDirectoryWith(mvFiles()));
  const entry = await game.deleteSlot(ONE);
  expect(unpackMv(text(GLOBAL))).toEqual([null, null, second]);
  await game.undelete(entry);
  expect(readFiles(folder)).toEqual(mvFiles());
  expect(await game.duplicate(ONE, {})).toBe('file3.rpgsave');
  expect(unpackMv(text(GLOBAL))).toEqual([null, first, second, first]);
});

test("a restore brings back the slot's entry and leaves the others' alone", async () => {
  const { game, folder, text } = await link(createDirectoryWith(mvFiles()));
  const later = mvEntry(LONG_AGO + 9000, '05:00:00');
  writeFiles(folder, { [ONE]: mvSave(1), [TWO]: mvSave(2), [GLOBAL]: packMv([null, later, later]) });
  await game.restore(ONE, 1);
  expect([text(ONE), text(TWO), unpackMv(text(GLOBAL))]).toEqual([mvSave(120), mvSave(2), [null, first, later]]);
});

test.each([
  ['deleted', (folder) => rmSync(join(folder, GLOBAL))],
  ['cut short', (folder) => writeFiles(folder, { [GLOBAL]: mvFiles()[GLOBAL].slice(0, 60) })],
])('restoring lists slots again in a global that was %s', async (_, lose) => {
  const { game, folder } = await link(createDirectoryWith(mvFiles()));
  lose(folder);
  await game.snapshot();
  expect(formatText((await findSlot(game, ONE)).notices[0])).toContain('does not list this slot');
  for (const id of [TWO, ONE]) await game.restore(id, 1);
  expect(readFiles(folder)).toEqual(mvFiles());
  expect(await game.listTrash()).toEqual([]);
});

test("MZ's global reads the same after an edit, a restore, and a deletion that is undone", async () => {
  const pack = (json) => deflateSync(json, { level: 1 }).toString('latin1');
  const entry = (timestamp) => `{"title":"灯笼","faces":[["Actor1",0]],"playtime":"00:01:00","timestamp":${timestamp}}`;
  const index = (...entries) => `[${entries}]`;
  const [slot, global] = ['file1.rmmzsave', 'global.rmmzsave'];
  const save = pack('{"system":{},"party":{"_gold":120}}');
  const files = { 'file0.rmmzsave': save, [slot]: save, 'file3.rmmzsave': save };
  const original = index(entry(1), entry(2), 'null', entry(3));
  const { game, folder, text } = await link(createDirectoryWith({ ...files, [global]: pack(original) }));
  const content = () => String(inflateSync(Buffer.from(text(global), 'latin1')));

  await edit(game, slot, `/${slot}/party/_gold`, '950');
  await game.restore(slot, 1);
  expect([text(slot), text(global)]).toEqual([save, pack(original)]);
  const deleted = await game.deleteSlot(slot);
  expect(content()).toBe(index(entry(1), 'null', 'null', entry(3)));
  await game.undelete(deleted);
  expect(content()).toBe(original);
  writeFiles(folder, { [global]: pack(index(entry(7), entry(8), 'null', entry(9))) }, LONG_AGO + 5000);
  await game.restore(slot, 1);
  expect(content()).toBe(index(entry(7), entry(2), 'null', entry(9)));
});

test('a save file from a friend gets the entry that the game would have written', async () => {
  const { game, text } = await link(createDirectoryWith(mvFiles()));
  expect(await game.importFrom(join(createDirectoryWith({ [ONE]: mvSave(9) }), ONE))).toEqual(['file3.rpgsave']);
  const entry = { globalId: 'RPGMV', title: 'Lantern', playtime: '01:01:01', characters: [['Actor1', 2]] };
  expect(unpackMv(text(GLOBAL))).toMatchObject([null, first, second, entry]);
});

test('files named in another letter case are the same game', async () => {
  const shouted = Object.entries(mvFiles()).map(([name, content]) => [name.toUpperCase(), content]);
  const { game, text } = await open(createDirectoryWith(Object.fromEntries(shouted)));
  expect(await game.duplicate('FILE1.RPGSAVE', {})).toBe('file3.rpgsave');
  expect(unpackMv(text('GLOBAL.RPGSAVE'))).toEqual([null, first, second, first]);
});

test('with every slot of the save screen taken, a copy is refused', async () => {
  const full = Array.from({ length: 20 }, (_, index) => [`file${index + 1}.rpgsave`, mvSave(index)]);
  const { game, folder } = await open(createDirectoryWith(Object.fromEntries(full)));
  await expect(game.duplicate(ONE, {})).rejects.toMatchObject({ code: 'no-free-slot' });
  expect(readFiles(folder)).toEqual(Object.fromEntries(full));
});
