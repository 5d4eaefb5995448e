import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Keyring } from '../../shared/saves/keyring.ts';
import { createTempDirectory } from '../../testing/directories.ts';
import { openSaves } from '../index.ts';
import { nodePlatform, Store } from './index.ts';
import { cutEnd, flipByte, large } from './testing/files.ts';

async function exported() {
  const [file, saves] = [join(createTempDirectory(), 'game.slotkeeper'), await openSaves(createTempDirectory())];
  await saves.saveTemplate({ gold: 1 });
  await saves.createSlot({ name: 'one', tags: ['a'], playTime: 3, thumbnail: Uint8Array.of(7) });
  await saves.saveObject(await saves.createSlot({ name: 'two' }), 'world', large('two'));
  await Promise.all([
    saves.saveSetting('audio', 'theirs'),
    saves.saveSetting('keys', 'theirs'),
    saves.saveConfig('state', 1),
  ]);
  await saves.exportTo(file);
  return { file, source: saves, target: await openSaves(createTempDirectory()) };
}

test('importing a whole game adds its slots and what is lacking, and overwrites nothing', async () => {
  const { file, source, target } = await exported();
  await target.createSlot({ name: 'mine' });
  await target.saveSetting('audio', 'mine');
  await target.saveTemplate({ pet: 'cat' });
  const { created } = await source.getSlot(0);
  const notes = [];
  expect(await target.importFrom(file, { onSkip: ({ en }) => notes.push(en) })).toMatchObject([
    { id: 2, name: 'one', tags: ['a'], playTime: 3, created },
    { id: 1 },
  ]);
  expect(notes.join('\n')).toMatch(/settings were skipped.*: audio\.\nThe template was skipped.*\nSlot 0 .* is slot 2/);
  expect(await target.loadObjects(1)).toEqual({ gold: 1, world: large('two') });
  expect(await target.loadThumbnail(2)).toEqual(Uint8Array.of(7));
  expect([
    await target.loadSetting('audio'),
    await target.loadSetting('keys'),
    await target.loadConfig('state'),
  ]).toEqual(['mine', 'theirs', 1]);
  expect(await target.loadObjects(await target.createSlot())).toEqual({ pet: 'cat' });
});

test('an export with a flipped byte or a cut end is refused whole', async () => {
  const { file, target } = await exported();
  const intact = readFileSync(file);
  for (const harm of [flipByte, cutEnd]) {
    for (const place of [0.001, 0.0012, 0.01, 0.1, 0.5, 0.99, 1]) {
      writeFileSync(file, intact);
      harm(file, place);
      await expect(target.importFrom(file)).rejects.toMatchObject({
        code: 'damaged',
        message: expect.stringContaining(file),
      });
    }
  }
  expect([await target.listSlots(), await target.loadSetting('keys')]).toEqual([[], undefined]);
});

test('an export whose index has a valid checksum and a wrong shape is refused with the place', async () => {
  const { file, target } = await exported();
  const index = await (await Keyring.open(nodePlatform, file)).frame({ version: { name: 5 } });
  writeFileSync(file, Buffer.concat([readFileSync(file).subarray(0, 8), index]));
  await expect(target.importFrom(file)).rejects.toThrow('/version/name');
});

test.each([
  ['uses a packed table', Buffer.from('d83384808080e0', 'hex'), 'tag 51'],
  ['is nested too deep', Buffer.concat([Buffer.alloc(1201, 0x81), Buffer.of(0)]), 'nested deeper'],
  ['uses a part twice', Buffer.from('d9d34e82d9d34f8082d9d35000d9d35000', 'hex'), 'used twice'],
  ['claims many long lists inside each other', Buffer.from('9a01f00000'.repeat(300), 'hex'), 'more items than bytes'],
  ['claims a length that it lacks', Buffer.of(0x9a, 0x06, 0xff, 0xff, 0xff), 'not valid CBOR'],
  ['holds a huge bigint', Buffer.concat([Buffer.of(0xc2, 0x5a, 0, 0x10, 0, 0), Buffer.alloc(1 << 20, 1)]), 'bigint'],
])('an export with an object that %s is refused', async (_, bytes, message) => {
  const [file, store] = [
    join(createTempDirectory(), 'export'),
    await Store.open(createTempDirectory(), { create: true }),
  ];
  await store.createSlot({ reason: 'create', objects: new Map([['a', { encoding: 'cbor', bytes }]]) });
  await store.exportTo(file);
  await expect((await openSaves(createTempDirectory())).importFrom(file)).rejects.toThrow(message);
});

test('a cancelled export leaves the file that was there', async () => {
  const { file, source } = await exported();
  const before = readFileSync(file);
  await expect(source.exportTo(file, [1], { signal: AbortSignal.abort() })).rejects.toThrow('aborted');
  expect([readFileSync(file), readdirSync(join(file, '..'))]).toEqual([before, ['game.slotkeeper']]);
});
