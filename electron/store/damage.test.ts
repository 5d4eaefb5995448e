import { copyFileSync, cpSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { formatText } from '../../shared/messages/format.ts';
import { rounds } from '../../testing/rounds.ts';
import { createTempDirectory } from '../../testing/directories.ts';
import { openSaves } from '../index.ts';
import { computeDigest } from './index.ts';
import { readContents, cutEnd, listFiles, flipByte, large } from './testing/files.ts';

const state = (round) => ({ small: round, large: large(round) });

async function twoSlots(options = {}) {
  const root = createTempDirectory();
  const saves = await openSaves(root, options);
  for (const name of ['hurt', 'spared']) {
    const slot = await saves.createSlot({ name });
    for (const round of [2, 3]) await saves.saveObjects(slot, state(round));
  }
  const blobs = listFiles(join(root, 'saveData/0/blobs'));
  const blob = blobs.find((file) => readFileSync(file).includes(large(3)));
  return { root, saves, blob, manifest: listFiles(join(root, 'saveData/0/v/3'))[0] };
}

describe.each([{}, { password: 'open sesame' }])('with options %o', (options) => {
  test('a byte flipped in, or the end cut off, any file is found by verify and never loads as other data', async () => {
    const { root, saves } = await twoSlots(options);
    await saves.pin(0, 2, 'boss');
    await saves.saveSetting('audio', 0.8);
    await saves.deleteSlot(1);
    const files = listFiles(root).filter((file) => statSync(file).size);
    expect(files).toHaveLength(14);
    for (const file of files) {
      const intact = readFileSync(file);
      for (const [harm, place] of [flipByte, cutEnd].flatMap((how) =>
        rounds([0, 0.01, 0.3, 0.5, 0.8, 1], [0.5]).map((at) => [how, at]),
      )) {
        harm(file, place);
        const { problems } = await saves.verify();
        expect(new Set(problems.map(({ code }) => code)), `${file} ${harm.name} ${place}`).toEqual(
          new Set(['damaged']),
        );
        expect(formatText(problems[0].text)).toContain(file);
        expect(await saves.loadObjects(0).catch(({ lastIntact }) => lastIntact)).toBeOneOf([state(3), 2]);
        expect(await saves.loadSetting('audio').catch(({ code }) => code)).toBeOneOf([0.8, 'damaged']);
        expect(
          [await saves.listSlots(), await saves.listTrash(), await saves.history(0)].map(({ length }) => length),
        ).toEqual([1, 1, 3]);
        writeFileSync(file, intact);
      }
    }
  });

  test('a store outlives its damaged marker, and writes it again', async () => {
    const { root } = await twoSlots(options);
    cutEnd(join(root, 'store.json'));
    const saves = await openSaves(root, options);
    expect(await saves.loadObjects(0)).toEqual(state(3));
    await saves.createSlot();
    expect((await saves.verify()).problems).toEqual([]);
  });
});

describe.each(['blob', 'manifest'])('a damaged %s', (kind) => {
  test.each([flipByte, cutEnd, rmSync])(
    'names the last intact version, spares the others and is restored (%o)',
    async (harm) => {
      const { saves, ...files } = await twoSlots();
      await saves.loadObjects(0);
      harm(files[kind]);
      expect(await saves.listSlots({ by: 'id' })).toMatchObject([
        { name: 'hurt', version: 3, damage: { code: 'damaged', lastIntact: 2 } },
        { name: 'spared' },
      ]);
      await expect(saves.loadObject(0, 'large')).rejects.toThrow('The last intact version is 2.');
      expect(await saves.loadObjects(1)).toEqual(state(3));
      expect((await saves.history(0)).map(({ damage }) => damage?.code)).toEqual(['damaged', undefined, undefined]);
      expect(await saves.restore(0, 2)).toBe(4);
      expect(await saves.loadObjects(0)).toEqual(state(2));
      expect(await saves.getSlot(0)).not.toHaveProperty('damage');
    },
  );

  test.each([0.1, 0.9])('is repaired by saving the unchanged value (at %d)', async (place) => {
    const { saves, ...files } = await twoSlots();
    flipByte(files[kind], place);
    await saves.saveObject(0, 'large', large(3));
    expect(await saves.loadObjects(0)).toEqual(state(3));
  });
});

test('a save never builds on older objects in place of a manifest that is lost', async () => {
  const { saves, manifest } = await twoSlots();
  writeFileSync(manifest, '');
  await expect(saves.saveObject(0, 'small', 4)).rejects.toMatchObject({ code: 'damaged', lastIntact: 2 });
});

test.each([3, 16, 17])('the loss of the whole folder of the newest version, %d, is damage', async (newest) => {
  const { root, saves } = await twoSlots();
  for (let round = 4; round <= newest; round++) await saves.saveObjects(0, state(round));
  rmSync(join(root, `saveData/0/v/${newest}`), { recursive: true });
  const damage = { code: 'damaged', lastIntact: newest - 1 };
  await expect(saves.loadObjects(0)).rejects.toMatchObject(damage);
  await expect(saves.saveObject(0, 'small', 0)).rejects.toMatchObject(damage);
  expect(await saves.listSlots({ by: 'id' })).toMatchObject([{ name: 'hurt', damage }, { name: 'spared' }]);
  expect(await saves.verify()).toMatchObject({ problems: [{ slot: '0', version: newest }], notices: [] });
  expect(await saves.restore(0, newest - 1)).toBe(newest + 1);
  expect([await saves.loadObjects(0), (await saves.verify()).problems]).toEqual([state(newest - 1), []]);
});

test('a high-water file that lags, as after a kill, hides no version and is cleared away', async () => {
  const { root, saves } = await twoSlots();
  const folder = join(root, 'saveData/0/v');
  rmSync(listFiles(folder).find((file) => file.endsWith('.newest')));
  for (const number of ['1', '2'])
    writeFileSync(join(folder, `${number}.${readdirSync(join(folder, number))[0]}.newest`), '');
  expect(await saves.loadObjects(0)).toEqual(state(3));
  await saves.saveObjects(0, state(4));
  expect(readdirSync(folder).sort()).toEqual(['1', '2', '3', '4', expect.stringMatching(/^4\..*\.newest$/)]);
});

test('a game gets back its settings, template and config, also where their only version is lost', async () => {
  const options = { retention: { latest: 5 } };
  const { root, saves: before } = await twoSlots(options);
  await Promise.all([before.saveSetting('audio', 1), before.saveSetting('audio', 2), before.saveTemplate({ a: 1 })]);
  for (const version of ['setting/v/2', 'template/v/1', 'config/v/1'])
    writeFileSync(listFiles(join(root, version))[0], '');

  const saves = await openSaves(root, options);
  const uses = {
    '/settings': () => saves.loadSetting('audio'),
    '/template': async () => saves.loadObjects(await saves.createSlot()),
    '/config': () => saves.loadConfig('state'),
  };
  const results = [];
  for (const [place, use] of Object.entries(uses)) {
    await saves.restore(place, await use().catch(({ lastIntact }) => lastIntact));
    results.push(await use());
  }
  expect(results).toEqual([1, {}, undefined]);
  expect(await saves.history('/settings')).toMatchObject([{ reason: 'restore' }, { damage: {} }, { version: 1 }]);
});

test('a version that is no number is refused, and not taken for damage or a path', async () => {
  const { saves } = await twoSlots();
  const attempts = [
    saves.restore(0, '2'),
    saves.restore(0),
    saves.pin(0, '..'),
    saves.loadObjects(0, { version: '2' }),
  ];
  expect((await Promise.allSettled(attempts)).map(({ reason }) => reason?.code)).toEqual(
    Array(4).fill('invalid-value'),
  );
});

test('an older manifest put in the place of the current one is damage', async () => {
  const { root, saves, manifest } = await twoSlots();
  copyFileSync(listFiles(join(root, 'saveData/0/v/2'))[0], manifest);
  await expect(saves.loadObjects(0)).rejects.toMatchObject({ code: 'damaged', lastIntact: 2 });
});

test('rot that leaves the length and time of a blob is found by verify, and listed from then on', async () => {
  const { saves, blob } = await twoSlots();
  await saves.loadObjects(0);
  const { mtime } = statSync(blob);
  flipByte(blob);
  utimesSync(blob, mtime, mtime);
  expect((await saves.verify()).problems).toMatchObject([{ slot: '0', version: 3 }]);
  expect((await saves.getSlot(0)).damage.lastIntact).toBe(2);
});

test('a version in a newer format is refused and left untouched', async () => {
  const { root, saves, manifest } = await twoSlots();
  const frame = readFileSync(manifest).subarray(0, statSync(manifest).size / 2);
  frame[8] = 3;
  frame.write(computeDigest(frame.subarray(4, -32)), frame.length - 32, 'hex');
  writeFileSync(manifest, Buffer.concat([frame, frame]));
  const before = readContents(root);
  for (const attempt of [() => saves.loadObjects(0), () => saves.saveObject(0, 'a', 1), () => saves.restore(0, 2)]) {
    await expect(attempt()).rejects.toMatchObject({ code: 'too-new' });
  }
  expect((await saves.getSlot(0)).damage.code).toBe('too-new');
  expect(readContents(root)).toEqual(before);
});

test('a store in a newer format is refused and left untouched', async () => {
  const { root } = await twoSlots();
  writeFileSync(join(root, 'store.json'), '{"slotkeeper":"store","format":4}');
  const before = readContents(root);
  await expect(openSaves(root)).rejects.toMatchObject({ code: 'too-new' });
  expect(readContents(root)).toEqual(before);
});

test("a sync tool's conflict copies are reported, and outlive thinning with their blobs", async () => {
  const { root, saves, manifest, blob } = await twoSlots({ retention: { latest: 1, hourly: 0, daily: 0 } });
  const slot = join(root, 'saveData/0');
  cpSync(join(slot, 'v/3'), join(slot, 'v/3 (conflicted copy)'), { recursive: true });
  copyFileSync(manifest, join(slot, 'v/2/manifest.sync-conflict-20260101'));
  cpSync(slot, `${slot} (1)`, { recursive: true });
  writeFileSync(join(slot, 'v/.DS_Store'), '');
  writeFileSync(join(slot, 'blobs', 'a'.repeat(32)), 'delivered ahead of its manifest');
  for (let round = 4; round <= 16; round++) await saves.saveObjects(0, state(round));

  expect((await saves.history(0)).map(({ version }) => version)).toEqual([16, 2, 1]);
  expect((await saves.getSlot(0)).notices).toMatchObject([{ en: expect.stringContaining('3 (conflicted copy)') }]);
  expect((await saves.verify()).notices).toHaveLength(3);
  expect(readdirSync(join(slot, 'blobs'))).toHaveLength(4);
  expect(statSync(blob).size).toBeGreaterThan(0);
});

test('verify tells a version that was deleted from those that were thinned', async () => {
  const { root, saves } = await twoSlots({ retention: { latest: 4, hourly: 0, daily: 0 } });
  for (let round = 4; round <= 10; round++) await saves.saveObjects(0, state(round));
  await saves.prune(0);
  expect((await saves.history(0)).map(({ version }) => version)).toEqual([10, 9, 8, 7, 2, 1]);
  expect((await saves.verify()).problems).toEqual([]);
  rmSync(listFiles(join(root, 'saveData/0/old')).find((file) => /old.7\./.test(file)));
  for (let round = 11; round <= 14; round++) await saves.saveObjects(0, state(round));
  await saves.prune(0);
  expect((await saves.verify()).problems).toMatchObject([{ code: 'damaged', slot: '0', version: 7 }]);
});
