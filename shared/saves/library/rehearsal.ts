// V8 compiles a function when it is first called, which would make up half of a game's first save. So a save is
// rehearsed soon after opening, in short steps, on a slot that forgets what it is given.
import type { Backend, Session, SlotFiles, Top } from '../backend.ts';
import type { Platform } from '../platform.ts';
import { openStore, type Store } from '../store.ts';

function forgetfulBackend(platform: Platform): Backend {
  const later = <Value>(value?: Value) =>
    new Promise<Value>((resolve) => platform.later(2, () => resolve(value as Value)));
  let marker: Uint8Array | undefined;
  let manifest: Uint8Array | undefined;
  let top: Top = { number: 0 };
  const session: Partial<Session> = {
    write: () => later(),
    land: (version, bytes) => (([top, manifest] = [version, bytes]), later(true)),
    flush: () => later(),
    interrupted: () => false,
    end: () => later(),
  };
  const files: Partial<SlotFiles> = {
    place: () => '',
    placeOf: () => '',
    top: () => later(top),
    versions: () => [],
    list: () => [],
    readVersion: () => later(manifest),
    begin: () => later(session as Session),
  };
  const backend: Partial<Backend> = {
    place: '',
    read: () => later(marker),
    write: async (_file, bytes) => void (marker = bytes),
    ids: () => [],
    slot: () => files as SlotFiles,
  };
  return backend as Backend;
}

export async function warmUpEncoder(
  platform: Platform,
  save: (store: Store, bytes: Uint8Array) => Promise<unknown>,
): Promise<void> {
  const store = await openStore(forgetfulBackend(platform), platform, { create: true });
  for (const size of [5000, 5001, 5002]) await save(store, new Uint8Array(size));
  await store.close();
}
