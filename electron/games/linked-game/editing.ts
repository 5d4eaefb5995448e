// A slot as the editor reads it, and the ways to save what was edited.
import { SlotkeeperError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/text.ts';
import type { SlotId } from '../../../shared/model.ts';
import type { Job, ObjectChanges, SlotContent } from '../game.ts';
import { getObjectDigest, getSlotState, toContent, withChanges, withUnreadable } from './content.ts';
import { unlessLost } from './snapshot/history.ts';
import { contentDigest, getIndexEntry } from './snapshot/record.ts';
import { assertReadable, compareSlot, readSlotHead, snapshotSlot } from './snapshot/snapshot.ts';
import { isListed, layoutNamed } from './grouping/survey.ts';
import type { DirectoryTransaction } from './transaction.ts';
import { addSlot } from './write/new-slots.ts';
import { writeSlot } from './write/put.ts';
import { asNewFiles, stateAs, withEachFile } from './write/slot-state.ts';

/** Without a version, the newest that was kept. */
export async function readVersion(
  transaction: DirectoryTransaction,
  slot: SlotId,
  version: number | undefined,
  job?: Job,
) {
  const { folder, survey, history } = transaction;
  const live = survey.slots.get(slot);
  const { info, record, state } = await history.load(await readSlotHead(transaction, slot), version);
  const isRenamed = live && record.id !== slot;
  const own = isRenamed ? await stateAs(state, layoutNamed(record.layout), record.id, slot, folder.options) : state;
  const now = live && own.objects.size > 1 ? await compareSlot(transaction, live) : undefined;
  return toContent(folder, info.version, own, now, job);
}

/** While its folder is missing, a slot reads as it was last kept. */
export async function readCurrent(transaction: DirectoryTransaction, slot: SlotId, job?: Job): Promise<SlotContent> {
  const { folder, survey, history } = transaction;
  const reason = transaction.absence(slot)?.reason ?? 'deleted';
  if (reason === 'missing') return readVersion(transaction, slot, undefined, job);
  if (!isListed(slot) && !survey.slots.has(slot) && reason === 'deleted') return { version: 0, objects: new Map() };
  const now = await snapshotSlot(transaction, transaction.live(slot), { signal: job?.signal });
  // The history stands in for a file that has not changed and is locked.
  const { objects } = (await history.load(now.head)).state;
  const state = withEachFile(now.state, (file, name) => objects.get(name) ?? file);
  return withUnreadable(await toContent(folder, now.head.stored.version, state, now, job), now);
}

export async function saveEdit(
  transaction: DirectoryTransaction,
  id: SlotId,
  base: SlotContent,
  changes: ObjectChanges,
) {
  const taken = await snapshotSlot(transaction, transaction.live(id));
  const { live, head, state } = taken;
  const names = [...changes.keys()];
  assertReadable(taken, new Set(names.map((name) => live.files.get(name)?.path)));
  const isAsRead = names.every((name) => getObjectDigest(state, name) === base.objects.get(name)?.digest);
  if (head.stored.version !== base.version || !isAsRead) {
    throw new SlotkeeperError('stale', msg('{id} has changed since it was read, and was left as it is.', { id }));
  }
  const edited = withChanges(state, changes, transaction.folder.options);
  if (contentDigest(edited) === contentDigest(state)) return base.version;
  const [target, record] = [{ layout: live.layout, id, taken }, { damage: head.record.damage }];
  const { stored } = await writeSlot(transaction, target, edited, { reason: 'edit' }, { record });
  return stored.version;
}

export async function saveAsNew(
  transaction: DirectoryTransaction,
  from: SlotId,
  base: SlotContent,
  changes: ObjectChanges,
  name: string,
) {
  const { history, heads, folder, survey } = transaction;
  const head = heads.get(from) ?? (await history.trashed(from));
  const kept = async () => head && (await unlessLost(history.load(head, base.version, !heads.has(from))))?.state;
  const edited = withChanges(asNewFiles(await getSlotState(base, kept)), changes, folder.options);
  const layout = head ? layoutNamed(head.record.layout) : survey.layout;
  const state = { ...edited, entry: head && getIndexEntry(head.record) };
  return addSlot(transaction, { layout, from, state }, { reason: 'edit', details: { name } });
}
