// A slot that its game deleted keeps its history, but must not reappear in the game's directory on another computer.
import { STANDING } from '../../shared/saves/types.ts';
import { getHealthDirectory } from '../games/health/overview.ts';
import { getVersionKey, readHealthRecord } from '../games/health/record.ts';
import type { LocalSlot, Replica } from './replica.ts';

/** Sets `isAbsent` on each slot. */
export async function markAbsentSlots(replica: Replica): Promise<void> {
  const { catalog, entry, slots, receivedAbsent, arriving } = replica;
  if (!entry.sources) return;
  const { deletions } = readHealthRecord(getHealthDirectory(catalog, entry.id));
  const candidates = slots.filter(
    ({ key, identity, trashed, stored }) =>
      !trashed && !STANDING.includes(key) && !arriving.has(identity) && deletions[getVersionKey(stored)],
  );
  // The record can be older than the last write to the game's directory.
  const trash = candidates.length > 0 ? await (await replica.game()).listTrash() : [];
  const deletedKeys = new Set(trash.flatMap((item) => (item.byGame ? item.entry : [])));
  for (const local of candidates) local.isAbsent = deletedKeys.has(local.key);

  const stillInTrash = slots.filter(({ identity, trashed }) => trashed && receivedAbsent.has(identity));
  for (const local of stillInTrash) local.isAbsent = true;
  if (stillInTrash.length === receivedAbsent.size) return;
  receivedAbsent.clear();
  for (const { identity } of stillInTrash) receivedAbsent.add(identity);
  await replica.saveState();
}

/** Moves an arriving slot to the trash, without writing its files. */
export async function trashAbsentSlot(replica: Replica, local: LocalSlot): Promise<void> {
  replica.receivedAbsent.add(local.identity);
  await replica.saveState();
  const entry = await replica.withHistoryLock(() => replica.store.deleteSlot(local.key, { byGame: true }));
  await replica.load(entry, true, local);
  local.isAbsent = true;
  await replica.setArriving(local.identity, false);
}

/** Moves the slots that were received but never written to the trash, and closes `replica`. */
export async function trashArrivingSlots(replica: Replica): Promise<void> {
  try {
    for (const local of replica.slots) {
      const isArriving = replica.arriving.has(local.identity) && !STANDING.includes(local.key);
      if (isArriving && !local.trashed) await trashAbsentSlot(replica, local);
    }
  } finally {
    await replica.close();
  }
}
