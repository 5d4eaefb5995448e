import { cpSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Keyring } from '../../shared/saves/keyring.ts';
import { tempCopy, createTempDirectory } from '../../testing/directories.ts';
import { nodePlatform } from './platform.ts';
import { intercepting, systemError } from './testing/faults.ts';
import { listFiles, large } from './testing/files.ts';
import { merge, newStore, save, readObjectText } from './testing/stores.ts';

async function twoCopies(options) {
  const first = await newStore(options);
  await first.createSlot(save({ hero: large('start') }));
  return [first, await newStore(options, merge(first.root, createTempDirectory()))];
}

async function play(store, name, times, slot = '0') {
  for (let round = 1; round <= times; round++) await store.commit(slot, save({ hero: large(`${name} ${round}`) }));
}

async function heroes(store, slot = '0') {
  const texts = [];
  for (const { version } of await store.history(slot))
    texts.push((await readObjectText(store, slot, 'hero', version)).split(' .')[0]);
  return texts;
}

test.each([
  [10, 3, {}],
  [3, 10, { compress: true }],
  [2, 2, {}],
  [20, 1, {}],
])(
  'after %d saves in one copy and later %d in the other, the last loads and all are kept',
  async (early, late, options) => {
    const [first, second] = await twoCopies(options);
    await play(first, 'early', early);
    await first.pin('0', 2, { pinned: true, label: 'boss' });
    await play(second, 'late', late);
    merge(second.root, first.root);

    expect(await readObjectText(first, '0', 'hero')).toBe(large(`late ${late}`));
    const [history, slot] = [await first.history('0'), await first.getSlot('0')];
    expect(new Set(await heroes(first)).size).toBe(1 + early + late);
    expect(history).toHaveLength(1 + early + late);
    expect(history.filter(({ aside }) => aside)).toHaveLength(early);
    expect(await readObjectText(first, '0', 'hero', history.find(({ label }) => label === 'boss').version)).toBe(
      large('early 1'),
    );
    expect(await readObjectText(first, '0', 'hero', slot.met)).toBe(large(`early ${early}`));
    expect(slot.notices).toHaveLength(1);
    expect(await first.verify()).toMatchObject({ problems: [], notices: [expect.anything()] });

    // The service goes on copying, both ways, and the game goes on saving.
    await play(first, 'after', 1);
    merge(second.root, first.root);
    merge(first.root, second.root);
    for (const store of [first, second]) {
      expect(await readObjectText(store, '0', 'hero')).toBe(large('after 1'));
      expect(await store.history('0')).toHaveLength(2 + early + late);
    }
    await first.dismissMeeting('0');
    expect(await first.getSlot('0')).not.toHaveProperty('notices');
    expect(await readObjectText(first, '0', 'hero')).toBe(large('after 1'));
  },
);

test('a copy that only went on from the other is no meeting', async () => {
  const [first, second] = await twoCopies();
  await play(second, 'on', 18);
  merge(second.root, first.root);
  expect([await readObjectText(first, '0', 'hero'), (await first.getSlot('0')).notices]).toEqual([
    large('on 18'),
    undefined,
  ]);
});

test('the last version of the other history outlives any thinning', async () => {
  const [first, second] = await twoCopies();
  await play(first, 'early', 3);
  await play(second, 'late', 1);
  merge(second.root, first.root);
  await first.dismissMeeting('0');
  await first.setRetention({ latest: 1, hourly: 0, daily: 0 });
  await play(first, 'after', 2);
  await first.prune('0');
  expect(await heroes(first)).toEqual(['after 2', 'early 3', 'start']);
});

test('where nothing can be written, the one saved last loads all the same', async () => {
  const [first, second] = await twoCopies();
  await play(first, 'early', 4);
  await play(second, 'late', 1);
  merge(second.root, first.root);
  const refuse = (name) => {
    if (name === 'mkdirSync') throw systemError('EROFS', name);
  };
  expect(await intercepting(refuse, () => readObjectText(first, '0', 'hero'))).toBe(large('late 1'));
});

test.each([0, 3])('two slots that were made under one id both stay (%d more saves in the younger)', async (more) => {
  const [first, second] = await twoCopies();
  await first.createSlot(save({ hero: large('mine') }, { details: { name: 'mine' } }));
  await second.createSlot(save({ hero: large('theirs') }, { details: { name: 'theirs' } }));
  await play(second, 'theirs', more, '1');
  for (let round = 0; round < 2; round++) {
    merge(second.root, first.root);
    expect((await first.listSlots()).map(({ name }) => name)).toEqual(['', 'mine', 'theirs']);
    expect(await heroes(first, '1')).toEqual(['mine']);
    expect(await heroes(first, '2')).toHaveLength(1 + more);
    expect(await readObjectText(first, '2', 'hero')).toBe(large(more ? `theirs ${more}` : 'theirs'));
  }
  await play(first, 'next', 1, '1');
  await play(second, 'further', 1, '1');
  merge(second.root, first.root);
  expect(await first.listSlots()).toHaveLength(3);
  expect([(await heroes(first, '1'))[0], (await heroes(first, '2'))[0]]).toEqual(['next 1', 'further 1']);
  expect((await first.verify()).problems).toEqual([]);
});

test.each(['version', 'blob'])('a save whose %s is late is not buried by a recovery', async (late) => {
  const [here, there] = await twoCopies();
  await play(there, 'newer', 1);
  const slot = (store) => join(store.root, 'saveData/0');
  const isHeld = (path) => (late === 'blob' ? basename(path) === 'blobs' : path.endsWith(join('v', '2')));
  cpSync(slot(there), slot(here), { recursive: true, filter: (path) => !isHeld(path) });
  const { lastIntact } = await here.read('0').catch((error) => error);
  await here.restore('0', lastIntact);
  expect(await readObjectText(here, '0', 'hero')).toBe(large('start'));

  merge(there.root, here.root);
  expect(await readObjectText(here, '0', 'hero')).toBe(large('newer 1'));
  expect((await here.getSlot('0')).notices).toHaveLength(1);
  await play(here, 'after', 1);
  expect(await heroes(here)).toEqual(['after 1', 'start', 'newer 1', 'start']);
});

test('what was played after a recovery stays current when the late save arrives, with a notice', async () => {
  const store = await newStore({}, tempCopy(join(import.meta.dirname, 'fixtures/plain')));
  const [folder, held] = [join(store.root, 'saveData/0/v/2'), join(createTempDirectory(), 'held')];
  renameSync(folder, held);
  await store.restore('0', 1);
  await play(store, 'on', 1);
  renameSync(held, folder);
  expect(await readObjectText(store, '0', 'hero')).toBe(large('on 1'));
  const { met } = await store.getSlot('0');
  expect([...(await store.read('0', { version: met })).objects.keys()]).toEqual(['player', 'world']);
  expect((await store.history('0')).find(({ version }) => version === met)).toMatchObject({
    pinned: true,
    label: 'Boss',
  });
});

/** Saves as release 0.1.0 did, on top of its fixture's slot 0. Each save is told by its note. */
async function playInFormat1(root, notes, time) {
  const keyring = await Keyring.open(nodePlatform, root);
  const folder = join(root, 'saveData/0/v');
  const base = await keyring.readFrame('', readFileSync(join(folder, '2/manifest')));
  for (const [index, note] of notes.entries()) {
    const [version, at] = [3 + index, base.time + time + index];
    const frame = await keyring.frame({ ...base, version, note, time: at, updated: at });
    mkdirSync(join(folder, String(version)));
    writeFileSync(join(folder, `${version}/manifest`), Buffer.concat([frame, frame]));
  }
  rmSync(join(folder, '2.newest'), { force: true });
  writeFileSync(join(folder, `${2 + notes.length}.newest`), '');
}

test('of two copies that release 0.1.0 saved to, the last save loads although it has the lower number', async () => {
  const [here, there] = [0, 1].map(() => tempCopy(join(import.meta.dirname, 'fixtures/plain')));
  await playInFormat1(here, ['early 1', 'early 2', 'early 3', 'early 4'], 1000);
  await playInFormat1(there, ['late 1', 'late 2'], 2000);
  cpSync(there, here, { recursive: true });
  const store = await newStore({}, here);
  const { note, met } = await store.getSlot('0');
  expect([note, (await store.describe('0', { version: met })).note]).toEqual(['late 2', 'early 4']);
  await play(store, 'on', 1);
  expect((await store.getSlot('0')).note).toBe('late 2');
  expect((await store.history('0')).filter(({ aside }) => aside)).toHaveLength(2);
  expect((await store.verify()).problems).toEqual([]);
});

test('versions that arrive out of order are no meeting', async () => {
  const [here, there] = await twoCopies();
  await play(there, 'a', 1);
  await play(await newStore({}, there.root), 'b', 2);
  const last = listFiles(join(there.root, 'saveData/0/v')).filter((file) => /v.4/.test(file));
  mkdirSync(join(here.root, 'saveData/0/v/4'));
  for (const file of last) cpSync(file, file.replace(there.root, here.root));
  writeFileSync(join(here.root, 'saveData/0/v/.DS_Store'), '');
  expect((await here.getSlot('0')).met).toBeUndefined();
  merge(there.root, here.root);
  expect(await heroes(here)).toEqual(['b 2', 'b 1', 'a 1', 'start']);
});

test('whatever two copies save, make, tidy and merge, each slot loads its last save and keeps all', async () => {
  const step = fc.record({
    kind: fc.constantFrom('save', 'save', 'save', 'create', 'merge', 'merge', 'prune'),
    side: fc.nat(1),
    pick: fc.nat(9),
  });
  const property = fc.asyncProperty(
    fc.noBias(fc.array(step, { minLength: 14, maxLength: 20 })),
    fc.boolean(),
    async (steps, compress) => {
      const stores = await twoCopies({ compress });
      // For each copy, the saves that it knows of, by the name of their slot.
      const known = [0, 1].map(() => new Map([['', new Set(['start'])]]));
      for (const [index, { kind, side, pick }] of steps.entries()) {
        const [store, hero] = [stores[side], `t${100 + index}`];
        const slots = await store.listSlots();
        const { id, name } = slots[pick % slots.length];
        if (kind === 'save')
          await store.commit(id, save({ hero: large(hero) })).then(() => known[side].get(name).add(hero));
        if (kind === 'create')
          await store
            .createSlot(save({ hero: large(hero) }, { details: { name: hero } }))
            .then(() => known[side].set(hero, new Set([hero])));
        if (kind === 'prune') await store.prune(id);
        if (kind !== 'merge') continue;
        merge(stores[1 - side].root, store.root);
        for (const [slot, saves] of known[1 - side])
          known[side].set(slot, new Set([...(known[side].get(slot) ?? []), ...saves]));
        const merged = await store.listSlots();
        expect(merged.map((slot) => slot.name).sort()).toEqual([...known[side].keys()].sort());
        for (const slot of merged) {
          const [found, expected] = [await heroes(store, slot.id), [...known[side].get(slot.name)].sort()];
          expect([found[0], found.toSorted()]).toEqual([expected.at(-1), expected]);
        }
      }
    },
  );
  await fc.assert(property, { numRuns: Number(process.env.MEETING_RUNS ?? 6), endOnFailure: true });
});
