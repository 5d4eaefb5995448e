import { deflate } from 'pako';
import { computeDigest } from '../index.ts';
import { newStore, prose, save } from './stores.ts';

/** A save that changes a little everywhere from one `round` to the next, so that no chunk repeats. */
export function createSave(round, length = 24_000, seed = '') {
  const bytes = prose(length, seed);
  for (let offset = 0; offset < length - 8; offset += 1500) bytes.write(String(round * 7 + offset).padEnd(8), offset);
  return bytes;
}

export const createCompressedSave = (round, length) => Buffer.from(deflate(createSave(round, length, 'compressed')));

export const createChange = (round) => save({ 'world.dat': createSave(round), 'map.z': createCompressedSave(round) });

/** A linked game's kind of store, with one slot of `versionCount` versions. */
export async function createHistory(versionCount, options = {}) {
  const store = await newStore({ compress: true, ...options });
  await store.createSlot(createChange(1));
  for (let round = 2; round <= versionCount; round++) await store.commit('0', createChange(round));
  return store;
}

/** The mark and the digests of the bytes read, for every version of every slot, those in the trash included. */
export async function readAllVersions(store) {
  const slots = [
    ...(await store.listSlots()).map(({ id }) => [id, false]),
    ...(await store.listTrash()).map(({ entry }) => [entry, true]),
  ];
  const versions = {};
  for (const [id, trashed] of slots) {
    for (const { version, versionId, pinned } of await store.history(id, { trashed })) {
      const { objects } = await store.read(id, { version, trashed });
      versions[versionId] = [pinned, ...Array.from(objects.values(), ({ bytes }) => computeDigest(bytes))];
    }
  }
  return versions;
}
