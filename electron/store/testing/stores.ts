import { collectStream } from '../../../shared/saves/bytes.ts';
import { createTempDirectory } from '../../../testing/directories.ts';
import { Store } from '../index.ts';

export * from './contents.ts';

export async function newStore(options = {}, root = createTempDirectory()) {
  return Store.open(root, { create: true, ...options });
}

export async function readObjectBytes(store, slot, name, version) {
  return Buffer.from((await store.read(slot, { version })).objects.get(name).bytes);
}

export const readObjectText = async (...where) => String(await readObjectBytes(...where));

export async function toByteSource(stream) {
  const bytes = await collectStream(stream);
  return {
    name: 'bundle',
    size: bytes.length,
    bytes,
    read: async (start, length) => bytes.subarray(start, start + length),
  };
}
