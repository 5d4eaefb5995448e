import type { Store } from './store.ts';

/** For a slot that the user has never seen. */
export async function discardSlot(store: Store, id: string): Promise<void> {
  await store.emptyTrash([await store.deleteSlot(id)]);
}
