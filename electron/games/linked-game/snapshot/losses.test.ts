import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { noise } from '../../../store/testing/contents.ts';
import {
  edit,
  encrypted,
  readFiles,
  createDirectoryWith,
  listSlotIds,
  link,
  listIssues,
  LONG_AGO,
  copyUnitySlots,
} from '../testing/games.ts';
import { writeFiles } from '../testing/games.ts';

const createSave = (itemCount, more = {}) =>
  JSON.stringify({ gold: 1, ...more, items: Array.from({ length: itemCount }, (_, index) => `item ${index}`) });

/** Links the first of `contents` as the file `name`, and captures each later one. Undefined deletes the file. */
async function play(name, ...contents) {
  const linked = await link(createDirectoryWith({ [name]: contents[0], 'other.json': '{}' }));
  let time = LONG_AGO;
  async function save(content) {
    if (content === undefined) rmSync(join(linked.folder, name));
    else writeFiles(linked.folder, { [name]: content }, (time += 1000));
    await linked.game.snapshot();
  }
  for (const content of contents.slice(1)) await save(content);
  return { ...linked, save };
}

describe('a loss lasts', () => {
  const [large, small] = [createSave(300), createSave(3)];

  test.each([
    ['damaged', [large.slice(0, 900), small, createSave(4), createSave(900)]],
    ['shrunk', [small, createSave(4), createSave(5)]],
    ['deleted', [undefined, large.replace('"gold":1', '"gold":0')]],
  ])('as %s while the game starts afresh, until its last good version is restored', async (kind, later) => {
    const { reopen, text } = await play('save.json', large, ...later);
    const game = await reopen();
    expect(await listIssues(game)).toMatchObject([{ kind, slot: 'save.json', recovery: { version: 1 } }]);
    await edit(game, 'save.json', '/save.json/gold', '7');
    await game.restore('save.json', 2);
    expect(await listIssues(game, kind)).toHaveLength(1);
    await game.restore('save.json', 1);
    await game.setDetails('save.json', { note: 'Back' });
    expect([text('save.json'), await listIssues(game)]).toEqual([large, []]);
  });

  test.each([
    ['advances', '10:05:00', 0],
    ['stands still', '10:00:00', 1],
    ['is reset', '00:01:00', 1],
  ])('by the play time of a smaller next save: where it %s', async (_, playTime, issueCount) => {
    const first = createSave(300, { playTime: '10:00:00' });
    const { game } = await play('save.json', first, first.slice(0, 900), createSave(290, { playTime }));
    expect(await listIssues(game)).toHaveLength(issueCount);
  });

  test.each([
    ['by an hour', '09:00:00', [{ kind: 'rewound', recovery: { version: 1 } }]],
    ['by less', '09:30:00', []],
  ])(
    'while the game goes on from a save of equal size whose play time is set back %s',
    async (_, playTime, expected) => {
      const contents = ['10:00:00', playTime, '09:40:00'].map((time) => createSave(300, { playTime: time }));
      const { game } = await play('save.json', ...contents);
      expect(await listIssues(game)).toMatchObject(expected);
      await game.restore('save.json', 1);
      expect(await listIssues(game)).toEqual([]);
    },
  );

  test('until it is dismissed, which does not hide the next one', async () => {
    const { game, save } = await play('save.json', large, small);
    await game.dismiss((await listIssues(game)).map(({ id }) => id));
    await game.setDetails('save.json', { note: 'New game' });
    expect(await listIssues(game)).toEqual([]);
    await save(createSave(100));
    expect(await listIssues(game)).toEqual([]);
    await save('');
    expect(await listIssues(game)).toMatchObject([{ kind: 'damaged', recovery: { version: 4 } }]);
  });

  test('beside a second loss of the new game', async () => {
    const { game, save } = await play('save.json', large, '', small, '');
    expect((await listIssues(game)).map(({ recovery }) => recovery.version)).toEqual([1, 3]);
    await save(createSave(2));
    expect((await listIssues(game)).map(({ recovery }) => recovery.version)).toEqual([1]);
  });

  test.each([
    ['the same content', large],
    ['more progress', createSave(301)],
  ])('no longer than the next save, if that has %s', async (_, next) => {
    const { game, save } = await play('save.json', large, large.slice(0, 900), next);
    expect(await listIssues(game)).toEqual([]);
    await save(createSave(290));
    expect(await listIssues(game)).toEqual([]);
  });
});

test.each([
  ['the game', ({ save }) => save(undefined)],
  ['the user', ({ game }) => game.deleteSlot('save.json')],
])('a save that was zeroed and then deleted by %s comes back intact', async (_, remove) => {
  const played = await play('save.json', createSave(9), '\0'.repeat(90));
  const { game, text } = played;
  await remove(played);
  await game.undelete((await game.listTrash())[0].entry);
  expect([text('save.json'), await listIssues(game)]).toEqual([createSave(9), []]);
});

test("Unity's zeroed index is an issue and no slot, and is rebuilt", async () => {
  const { game, folder } = await link(copyUnitySlots());
  const ids = await listSlotIds(game);
  writeFiles(folder, { 'saveData/SaveManagerData': '\0'.repeat(readFiles(folder)['saveData/SaveManagerData'].length) });
  await game.snapshot();
  const issues = await listIssues(game);
  expect([await listSlotIds(game), issues]).toMatchObject([ids, [{ kind: 'index' }]]);
  for (const slot of issues[0].recovery.slots) await game.relist(slot);
  expect(await listIssues(game)).toEqual([]);
});

describe('a file without a parser is judged by its past', () => {
  const createNodes = (time, count = 200) =>
    `GAME\n{\n\tUT = ${time}\n${'\tVESSEL\n\t{\n\t\tname = Probe\n\t}\n'.repeat(count)}}\n`;
  const cutAtLine = (text) => text.slice(0, text.indexOf('\n', 0.7 * text.length) + 1);
  const createRecords = (seed, count = 500) =>
    Buffer.concat([
      Buffer.from([7, 1, seed]),
      ...Array.from(noise(count, 'ids'), (id) => Buffer.from([id, 0, 0, 0, 1, 0, 9])),
    ]);
  const createPacked = (seed, size = 9001) => Buffer.concat([Buffer.from('SAVE'), noise(size, seed)]);
  const createSized = (seed, size) =>
    Buffer.concat([Buffer.from('SAVE'), Buffer.from(Uint32Array.of(size).buffer), noise(size, seed)]);
  const createCiphertexts = (count) => Array.from({ length: count }, (_, seed) => noise(4000 + 16 * seed, seed));
  const createXored = (gold) => noise(3000, 'keystream').fill(gold, 100, 104);
  const createIni = (gold) => `[hero]\ngold=${gold}\n${'flag=unset\n'.repeat(200)}`;

  test.each([
    ['nested text cut to 70%', [createNodes(1), cutAtLine(createNodes(2))]],
    ['INI cut inside a line', [createIni(1), createIni(2).slice(0, 1808)]],
    ['text whose end is zeroed', [createNodes(1), createNodes(2).slice(0, 5000).padEnd(6000, '\0')]],
    ['noise in whole cipher blocks over JSON', [createSave(99), noise(1024)]],
    ['JSON lines without the last third', ['{"day":1}\n'.repeat(200), '{"day":1}\n'.repeat(140)]],
    ['noise over records', [createRecords(1), noise(3503)]],
    ['noise over packed data with a signature', [createPacked(1), createPacked(2), noise(9005)]],
    ['packed data cut to 70%', [createPacked(1), createPacked(1).subarray(0, 6300)]],
    [
      'a new save of a fixed size, cut to 80%',
      [createRecords(1), createRecords(2), createRecords(3).subarray(0, 2800)],
    ],
    [
      'a new save that is shorter than its length field',
      [createSized(1, 5000), createSized(2, 5100), createSized(3, 5300).subarray(0, 5211)],
    ],
    ['new ciphertext that ends inside a block', [...createCiphertexts(6), noise(3901, 'cut')]],
    ['noise over a stream cipher', [createXored(1), createXored(2), createXored(3), noise(3000, 'noise')]],
  ])('%s is damage', async (_, contents) => {
    const { game } = await play('save.sfs', ...contents);
    expect(await listIssues(game)).toMatchObject([{ kind: 'damaged', recovery: { version: contents.length - 1 } }]);
  });

  test.each([
    ['nested text with fewer nodes', [createNodes(1), createNodes(2, 150)]],
    ['fewer records', [createRecords(1), createRecords(2, 400)]],
    ['packed data of varying size', [createPacked(1), createPacked(2, 9500), createPacked(3, 7000)]],
    ['ciphertext with a new IV each time', [1, 2, 3, 4].map((seed) => noise(4000 - 16 * seed, seed))],
    ['packed data with a length field', [createSized(1, 5000), createSized(2, 5100), createSized(3, 4000)]],
    ['a stream cipher', [1, 2, 3, 4].map(createXored)],
    ['a list that loses its last line', ['inn\n'.repeat(30), 'inn\n'.repeat(29)]],
    ['JSON that loses its indentation', [JSON.stringify(JSON.parse(createSave(99)), null, 8), createSave(99)]],
    ['a level that ends while play time advances', [createSave(300, { playTime: 5 }), createSave(99, { playTime: 6 })]],
  ])('%s is no issue', async (_, contents) => {
    expect(await listIssues((await play('save.sfs', ...contents)).game)).toEqual([]);
  });

  test.each([
    ['the whole file', (bytes) => noise(bytes.length)],
    ['a sector in the middle', (bytes) => Buffer.concat([bytes.subarray(0, 512), noise(4096), bytes.subarray(4608)])],
    ['the last block', (bytes) => Buffer.concat([bytes.subarray(0, -16), noise(16)])],
  ])('noise over %s of ciphertext with a random IV is damage if the password is known', async (_, corrupt) => {
    const encryptSave = (gold) =>
      encrypted(
        JSON.stringify({ gold: { __type: 'int', value: gold }, log: { __type: 'string', value: 'a'.repeat(9000) } }),
        'tide',
      );
    const { game, folder } = await link(createDirectoryWith({ 'SaveFile.es3': encryptSave(1) }), { password: 'tide' });
    writeFiles(folder, { 'SaveFile.es3': corrupt(encryptSave(2)) }, LONG_AGO + 1000);
    await game.snapshot();
    expect(await listIssues(game)).toMatchObject([{ kind: 'damaged', recovery: { version: 1 } }]);
  });

  const withIv = (seed) => Buffer.concat([noise(16, 'iv'), noise(4000, seed)]);
  const withTrailer = (seed, size) => Buffer.concat([createPacked(seed, size), Buffer.from('END!')]);

  test.each([
    ['a new save that is cut by a fifth', [createPacked(1), createPacked(2, 9100), createPacked(3, 7301)]],
    ['noise over a constant first block', [withIv(1), withIv(2), withIv(3), noise(4016, 4)]],
    ['a lost trailer', [withTrailer(1, 9000), withTrailer(2, 9010), withTrailer(3, 9020), createPacked(4, 8900)]],
  ])('the version before %s stays for good', async (_, contents) => {
    const { game } = await play('save.bin', ...contents);
    const milestones = (await game.history('save.bin')).map(
      (version) => version.milestones?.includes('break') ?? false,
    );
    expect(milestones).toEqual(contents.map((_content, index) => index === 1));
  });

  test.each([
    ['a new game', noise(800), [false, false, true, false]],
    ['a deletion', undefined, [true, true, false]],
  ])('%s after ciphertext that may have been noise pins the version before that', async (_, content, expected) => {
    const { game } = await play('save.bin', ...createCiphertexts(3), content);
    expect((await game.history('save.bin')).map(({ pinned }) => pinned)).toEqual(expected);
  });

  test.each([
    ['is reset', { playTime: 0 }, 99],
    ['advances, but nearly all is gone', { playTime: 6 }, 9],
  ])('a save has shrunk if its play time %s', async (_, more, itemCount) => {
    const { game } = await play('save.json', createSave(300, { playTime: 5 }), createSave(itemCount, more));
    expect(await listIssues(game)).toMatchObject([{ kind: 'shrunk' }]);
  });
});

test('a new autosave excuses the deletion of the oldest one in its series, and no other', async () => {
  const { game, folder } = await link(
    writeFiles(
      createDirectoryWith({ 'auto1_inn.json': '[1]', 'manual.json': '[0]' }),
      { 'auto2_cave.json': '[2]' },
      LONG_AGO + 1000,
    ),
  );
  const captureDeletions = async () =>
    (await game.capture()).flatMap(({ kind, slot }) => (kind === 'deleted' ? slot : []));
  writeFiles(folder, { 'auto3_mill.json': '[3]', 'crash.json': '[]' }, LONG_AGO + 2000);
  await game.snapshot();
  for (const name of ['auto1_inn.json', 'manual.json']) rmSync(join(folder, name));
  expect(await listIssues(game)).toMatchObject([{ slot: 'manual.json' }]);
  expect(await captureDeletions()).toEqual(['manual.json']);
  rmSync(join(folder, 'auto2_cave.json'));
  expect(await captureDeletions()).toEqual(['auto2_cave.json']);
  expect([(await listIssues(game)).length, (await game.listTrash()).length]).toEqual([2, 3]);
  const isPinned = async (slot) => (await game.history(slot))[0].pinned;
  expect([await isPinned('auto1_inn.json'), await isPinned('auto2_cave.json')]).toEqual([false, true]);
});
