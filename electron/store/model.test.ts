import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../../testing/directories.ts';
import { openSaves } from '../index.ts';
import { large } from './testing/files.ts';

const name = fc.constantFrom('player', 'Player', '../x', 'CON', '存档', '', '__proto__');
const value = fc.oneof(fc.integer(), fc.nat(2).map(large));
const pick = fc.nat(1000);
const current = (slot) => slot.versions.at(-1);

/** Each acts on the store and on the model, in which a slot is the list of all its versions. */
const steps = {
  async create({ saves, slots }) {
    expect((await saves.createSlot()).id).toBe(slots.length);
    slots.push({ id: slots.length, place: 'live', versions: [new Map()], pins: new Set() });
  },
  async save({ saves }, slot, { entries }) {
    await saves.saveObjects(slot, entries);
    slot.versions.push(new Map([...current(slot), ...entries]));
  },
  async autosave({ saves }, slot) {
    const counts = Array.from({ length: 9 }, (_, index) => slot.versions.length + index);
    await Promise.all(counts.map((count) => saves.saveObject(slot, 'count', large(count))));
    for (const count of counts) slot.versions.push(new Map([...current(slot), ['count', large(count)]]));
  },
  async remove({ saves }, slot, { key }) {
    await saves.deleteObject(slot, key);
    slot.versions.push(new Map([...current(slot)].filter(([other]) => other !== key)));
  },
  async restore({ saves }, slot, { version }) {
    await saves.restore(slot, version);
    slot.versions.push(slot.versions[version - 1]);
  },
  async pin({ saves }, slot, { version }) {
    await saves.pin(slot, version);
    slot.pins.add(version);
  },
  async duplicate({ saves, slots }, slot, { version }) {
    expect((await saves.duplicateSlot(slot, { version })).id).toBe(slots.length);
    slots.push({ id: slots.length, place: 'live', versions: [slot.versions[version - 1]], pins: new Set() });
  },
  async delete({ saves }, slot) {
    await saves.deleteSlot(slot);
    slot.place = 'trash';
  },
  async undelete({ saves, slots }) {
    const slot = slots.find(({ place }) => place === 'trash');
    if (slot) [, slot.place] = [await saves.undeleteSlot(slot), 'live'];
  },
  async emptyTrash({ saves, slots }) {
    await saves.emptyTrash();
    for (const slot of slots) if (slot.place === 'trash') slot.place = 'gone';
  },
  async reopen(world) {
    await world.saves.close();
    world.saves = await openSaves(world.root);
  },
};

const step = fc.record({
  kind: fc.constantFrom(...Object.keys(steps), 'save', 'autosave', 'autosave'),
  slot: pick,
  version: pick,
  key: name,
  entries: fc.array(fc.tuple(name, value), { maxLength: 3 }),
});

async function compare({ saves, slots }) {
  const ids = (list) => list.map(({ id }) => id).sort((a, b) => a - b);
  const live = slots.filter(({ place }) => place === 'live');
  expect(ids(await saves.listSlots())).toEqual(ids(live));
  expect(ids(await saves.listTrash())).toEqual(ids(slots.filter(({ place }) => place === 'trash')));
  for (const slot of live) {
    const versions = (await saves.history(slot)).map(({ version }) => version);
    expect(versions).toEqual(expect.arrayContaining([1, slot.versions.length, ...slot.pins]));
    for (const version of [undefined, ...versions]) {
      const loaded = new Map(Object.entries(await saves.loadObjects(slot, { version })));
      expect(loaded).toEqual(version ? slot.versions[version - 1] : current(slot));
    }
  }
}

test('after any steps, every slot and every version that remains is what a simple model says', async () => {
  const property = fc.asyncProperty(fc.array(step, { minLength: 15, maxLength: 25 }), async (plan) => {
    const root = createTempDirectory();
    const world = { root, saves: await openSaves(root, { retention: { latest: 2, hourly: 0, daily: 0 } }), slots: [] };
    for (const { kind, ...chosen } of plan) {
      const live = world.slots.filter(({ place }) => place === 'live');
      const slot = live[chosen.slot % live.length];
      const history = slot ? await world.saves.history(slot) : [];
      await steps[slot ? kind : 'create'](world, slot, {
        ...chosen,
        version: history[chosen.version % history.length]?.version,
      });
      await compare(world);
    }
    expect((await world.saves.verify()).problems).toEqual([]);
  });
  await fc.assert(property, { numRuns: 12 });
});
