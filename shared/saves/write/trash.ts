import { hasCode, SlotkeeperError } from '../../errors.ts';
import { msg } from '../../messages/text.ts';
import type { SlotId } from '../../model.ts';
import { slotMissing } from '../errors.ts';
import { isNumber, getSlotHandle, listSlotHandles, type Context, type Slot } from '../read/slot.ts';
import { summariseSlot } from '../read/summary.ts';
import type { StoredTrashEntry } from '../types.ts';
import { inSession } from './session.ts';

const DELETED = 'deleted';

interface Deletion {
  deleted: number;
  byGame?: boolean;
}

export async function deleteSlot(context: Context, id: SlotId, deletion: Deletion): Promise<string> {
  const slot = getSlotHandle(context, id);
  if (slot.startsEmpty) throw slotMissing(id);
  await inSession(slot, 'write', async (session) => {
    // A slot that shares the folder after a merge must not go along. One that cannot be read can still be deleted.
    await slot.head().catch((error: unknown) => {
      if (hasCode(error, 'stale')) throw error;
    });
    await session.write('notes', DELETED, [await slot.keyring.frame(deletion)]);
    await session.flush();
  }).catch((error: unknown) => {
    // A full disk is a good reason to delete a slot, and the folder's own time can stand in for the note.
    if (!hasCode(error, 'ENOSPC', 'EDQUOT', 'quota')) throw error;
  });
  return context.backend.move(id, 'saveData');
}

async function readDeletion(slot: Slot): Promise<Deletion | undefined> {
  const bytes = await slot.files.read('notes', DELETED);
  return bytes && ((await slot.keyring.readFrame(slot.files.place('notes', DELETED), bytes)) as Deletion);
}

export async function listTrash(context: Context): Promise<StoredTrashEntry[]> {
  const entries: StoredTrashEntry[] = [];
  for (const trashed of (await listSlotHandles(context, 'trash')).reverse()) {
    const slot = await summariseSlot(trashed);
    // With a damaged note the slot can be brought back all the same, and `verify` reports it.
    const deletion = await readDeletion(trashed).catch(() => undefined);
    if (slot)
      entries.push({ entry: trashed.id, slot, ...(deletion ?? { deleted: trashed.files.moved?.() ?? slot.updated }) });
  }
  return entries.sort((a, b) => b.deleted - a.deleted);
}

export async function undeleteSlot(context: Context, entry: string): Promise<SlotId> {
  try {
    if (!isNumber(entry)) throw slotMissing(entry);
    const id = await context.backend.move(entry, 'trash');
    // The note means nothing outside the trash.
    await inSession(getSlotHandle(context, id), 'write', (session) => session.remove('notes', DELETED)).catch(() => {});
    return id;
  } catch (error) {
    if (!hasCode(error, 'slot-missing')) throw error;
    throw new SlotkeeperError('slot-missing', msg('Slot {entry} is not in the trash.', { entry }));
  }
}

/** Erases `entries`, or by default the whole trash. */
export async function emptyTrash(context: Context, entries?: string[]): Promise<void> {
  const { backend } = context;
  const ids = entries?.filter(isNumber) ?? (await backend.ids('trash'));
  const versionIds: string[] = [];
  // Neither an unreadable slot nor a full disk may prevent erasing.
  for (const id of backend.recordErased ? ids : []) {
    const versions = await getSlotHandle(context, id, 'trash')
      .versions()
      .catch(() => []);
    versionIds.push(...versions.flatMap(({ manifest }) => manifest?.versionId ?? []));
  }
  if (versionIds.length > 0) await backend.recordErased?.(versionIds).catch(() => {});
  for (const id of ids) await backend.erase(id);
}
