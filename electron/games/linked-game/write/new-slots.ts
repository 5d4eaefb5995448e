// The ways in which a slot comes to be. None replaces a live one.
import { SlotkeeperError } from '../../../../shared/errors.ts';
import { msg } from '../../../../shared/messages/text.ts';
import { TEMPLATE, type SlotId } from '../../../../shared/model.ts';
import { foldCase } from '../../../../shared/sources.ts';
import type { Layout, SlotState } from '../../../engines/layout.ts';
import type { VersionChange, ExportedSlot } from '../../../store/index.ts';
import { createAbsenceError } from '../snapshot/absent.ts';
import { unlessLost, toHead } from '../snapshot/history.ts';
import type { SlotRecord } from '../snapshot/record.ts';
import { snapshotSlot, type Snapshot } from '../snapshot/snapshot.ts';
import { freeId } from '../grouping/free-id.ts';
import { isListed, layoutNamed, type Survey } from '../grouping/survey.ts';
import type { DirectoryTransaction } from '../transaction.ts';
import { writeSlot } from './put.ts';
import { getDamageRecord, getRestoredState } from './restore.ts';
import { isWritable, stateAs } from './slot-state.ts';

/** A slot that the game deleted gives up its id, and stays in the trash with its history. */
async function vacate({ heads, history }: DirectoryTransaction, id: SlotId): Promise<void> {
  const former = heads.get(id);
  if (former) await history.store.deleteSlot(former.stored.id, { byGame: true });
  heads.delete(id);
}

/** A slot that is only out of sight keeps its id. */
function withHiddenSlots(transaction: DirectoryTransaction): Survey {
  const { survey } = transaction;
  const hidden = transaction.absences().flatMap(({ reason, head }) => (reason === 'deleted' ? [] : head.id));
  const ignored = [...survey.folder.listing.ignored, ...hidden.map((path) => ({ path, reason: 'no-slot' as const }))];
  return { ...survey, folder: survey.folder.withListing({ ...survey.folder.listing, ignored }) };
}

export interface Original {
  layout: Layout;
  /** The slot that `state` is of, which need not be in this folder. */
  from: SlotId;
  like?: SlotId;
  state: SlotState;
  record?: SlotRecord;
  /** An export of it with its history, which the new slot goes on with. */
  past?: ExportedSlot;
  /** The time to list it by. By default now. */
  updated?: number;
  /** Whether `from` is its id if that is free. */
  retainsId?: boolean;
}

export async function addSlot(
  transaction: DirectoryTransaction,
  original: Original,
  change: VersionChange,
): Promise<SlotId> {
  const { layout, from, like = from, state, record, past, updated = Date.now(), retainsId } = original;
  // The folder that would be made is most likely not where the game looks.
  const missing = transaction.absences().find(({ reason, head }) => reason === 'missing' && isListed(head.id));
  if (missing) throw createAbsenceError(missing);
  const id = await freeId(withHiddenSlots(transaction), layout, like, {
    from,
    objects: state.objects.keys(),
    retainsId,
  });
  const own = await stateAs(state, layout, from, id, transaction.folder.options);
  async function claim(): Promise<void> {
    await vacate(transaction, id);
    const head = past && toHead(await transaction.history.store.importSlot(past));
    if (head) transaction.heads.set(id, { ...head, id });
  }
  const putting = { claim, record: { updated, ...(record && getDamageRecord(record, { isCopy: true })) } };
  await writeSlot(transaction, { layout, id }, own, change, putting);
  return id;
}

export function findTemplate(transaction: DirectoryTransaction, layout?: Layout): Promise<Snapshot> {
  const template = transaction.survey.slots.get(TEMPLATE);
  if (template && (layout ?? template.layout) === template.layout) return snapshotSlot(transaction, template);
  throw new SlotkeeperError(
    'no-template',
    msg('This game has no template for such a slot. Save in the game, or duplicate a slot.'),
  );
}

/** Whether the slot could return under its own id without replacing anything. */
function canReturn({ folder, slots }: Survey, id: SlotId, state: SlotState, layout: Layout): boolean {
  if ([...slots.keys()].some((other) => foldCase(other) === foldCase(id))) return false;
  if ([...state.objects.values()].some(({ path }) => path !== undefined && !isWritable(folder, path))) return false;
  const own = new Set(Array.from(state.objects.values(), ({ path = '' }) => foldCase(path)));
  return layout.parts !== undefined || ![...folder.listing.files.keys()].some((path) => own.has(foldCase(path)));
}

/** Also brings back a slot whose folder is missing, and the settings and the template. */
export async function undeleteSlot(transaction: DirectoryTransaction, entry: string): Promise<SlotId> {
  const { history, survey, heads } = transaction;
  const vanished = transaction.absences().find(({ head }) => head.stored.id === entry)?.head;
  const head = vanished ?? (await history.inTrash(entry));
  if (!head) {
    throw new SlotkeeperError('slot-missing', msg('This slot is no longer in the trash.'));
  }
  const { lastIntact } = head.record.damage ?? {};
  const intact = lastIntact ? await unlessLost(history.load(head, lastIntact, !vanished)) : undefined;
  const kept = intact ?? (await history.load(head, undefined, !vanished));
  const { record, state, info } = kept;
  const layout = layoutNamed(record.layout);
  const former = head.record.id;
  const isFree =
    !isListed(former) || canReturn(survey, former, await getRestoredState(transaction, kept, former), layout);
  const id = isFree
    ? former
    : await freeId(withHiddenSlots(transaction), layout, former, { from: record.id, objects: state.objects.keys() });
  const claim = async () => {
    if (heads.get(id) !== head) await vacate(transaction, id);
    if (vanished) heads.delete(vanished.id);
    heads.set(id, vanished ?? { ...head, stored: { ...head.stored, id: await history.store.undelete(entry) } });
  };
  // The slot has not changed, so it returns to its place in time.
  const more = { updated: record.updated, byUs: record.byUs, ...getDamageRecord(record) };
  const change = { reason: 'restore' as const, restoredFrom: info.version };
  await writeSlot(transaction, { layout, id }, await getRestoredState(transaction, kept, id), change, {
    claim,
    record: more,
  });
  return id;
}
