// A loss is marked on the version that shows it. When a later version supersedes that one, the health record takes over.
import { addDismissals, getLossId, getVersionKey, type HealthRecord, type Loss } from '../../health/record.ts';
import type { DirectoryTransaction } from '../transaction.ts';
import { isWiped, type Absence } from './absent.ts';
import { pinBeforeUnverifiable } from './damage.ts';
import { unlessLost, type History, type SlotHead } from './history.ts';
import { toRecord, type SlotRecord } from './record.ts';
import { selectRotatedHeads } from './rotation.ts';

interface SlotCondition {
  damage: SlotRecord['damage'];
  isDeleted: boolean;
}

/** The losses that the slot shows now. */
export async function listCurrentLosses(history: History, head: SlotHead, { damage, isDeleted }: SlotCondition) {
  const { version } = head.stored;
  const { shrunkFrom, isRewound, torn } = head.record;
  const lastGood = damage ? await history.numberOf(head, damage.lastIntact) : version;
  const losses: Loss[] = [];
  // A copy that was taken while the game wrote proves nothing. Its successor has the marks if they are real.
  if (torn && !isDeleted) return losses;
  if (isDeleted || damage) losses.push({ kind: isDeleted ? 'deleted' : 'damaged', version, lastGood });
  if (!damage && shrunkFrom !== undefined) {
    losses.push({
      kind: isRewound ? 'rewound' : 'shrunk',
      version,
      lastGood: await history.numberOf(head, shrunkFrom),
    });
  }
  return losses;
}

/** A new game over a ruined save resolves nothing. It takes the old content, or a save that evidently continues it. */
async function isResolved(history: History, { stored, record }: SlotHead, loss: Loss): Promise<boolean> {
  const versions = await history.store.history(stored.id);
  const later = versions.filter(({ version, aside, damage }) => version > loss.version && !aside && !damage);
  if (loss.lastGood === undefined) return later.length > 0;
  if (later.some(({ restoredFrom = Infinity }) => restoredFrom <= (loss.lastGood as number))) return true;
  const lastGood = await unlessLost(history.store.describe(stored.id, { version: loss.lastGood }));
  if (!lastGood || toRecord(lastGood.meta)?.content === record.content) return true;
  const next = later.find(({ version }) => version === loss.version + 1);
  if (!next) return false;
  const { playTime } = (await unlessLost(history.store.describe(stored.id, { version: next.version }))) ?? {};
  if (
    playTime !== undefined &&
    lastGood.playTime !== undefined &&
    playTime !== lastGood.playTime &&
    loss.kind !== 'shrunk'
  ) {
    return playTime > lastGood.playTime;
  }
  // In a format of fixed size, a new game is as large as the old one.
  const growth = next.size - lastGood.objects.reduce((sum, { size }) => sum + size, 0);
  return loss.kind === 'shrunk' ? growth >= 0 : growth > 0;
}

/** The slot's stored loss, unless it is resolved. */
export async function findSupersededLoss(history: History, head: SlotHead, { losses }: HealthRecord) {
  const loss = losses[head.stored.id];
  return loss && !(await isResolved(history, head, loss)) ? loss : undefined;
}

/** Whether the game writes into the directory that had lost `head`. After a move to another root, nothing was lost. */
function isReplacingWipedSave({ folder }: DirectoryTransaction, head: SlotHead, { wipes }: HealthRecord): boolean {
  const wipedRoot = wipes[getVersionKey(head.stored)];
  return folder.sources.some(({ root }) => root === wipedRoot);
}

/** Call it before `head` gets a successor. Of several open losses, the one with the largest last good version is stored. */
export async function storeLoss(
  transaction: DirectoryTransaction,
  head: SlotHead,
  successor: SlotRecord,
): Promise<void> {
  const { history } = transaction;
  const record = history.readHealth();
  const slotKey = head.stored.id;
  const wasWiped = !successor.byUs && isReplacingWipedSave(transaction, head, record);
  if (wasWiped) await history.protect(head);
  const condition = {
    damage: head.record.damage,
    isDeleted: wasWiped || getVersionKey(head.stored) in record.deletions,
  };
  const candidates = await listCurrentLosses(history, head, condition);
  if (candidates.length === 0 && !record.losses[slotKey]) return;
  const superseded = await findSupersededLoss(history, head, record);
  const sizes = new Map((await history.store.history(slotKey)).map(({ version, size }) => [version, size]));
  const getSize = ({ lastGood = 0 }: Loss) => sizes.get(lastGood) ?? 0;
  const [loss] = [...candidates, ...(superseded ? [superseded] : [])]
    .filter(({ lastGood }) => !record.dismissed.includes(getLossId(slotKey, lastGood)))
    .sort((a, b) => getSize(b) - getSize(a));
  await history.updateHealth(({ losses: { [slotKey]: _replaced, ...losses } }) => ({
    losses: loss ? { ...losses, [slotKey]: loss } : losses,
  }));
}

/**
 * Stores which slots the game has deleted, and which went with their source. A new deletion is either part of a rotation,
 * and no issue, or its last version is pinned: a new game under the same id would continue the history, and in time prune
 * it. The `postponed` slots have files that await their version, and `storeLoss` then needs what is stored of them now.
 */
export async function storeAbsences(
  transaction: DirectoryTransaction,
  absences: readonly Absence[],
  postponed: readonly SlotHead[],
): Promise<void> {
  const { history } = transaction;
  const record = history.readHealth();
  const deleted = absences.flatMap(({ reason, head }) => (reason === 'deleted' ? head : []));
  const arriving = history.selectArrivingHeads(deleted);
  const newlyDeleted = deleted.filter((head) => !record.deletions[getVersionKey(head.stored)] && !arriving.has(head));
  const { rotated, additions } = selectRotatedHeads(transaction, newlyDeleted, record);
  for (const head of newlyDeleted.filter((one) => !rotated.has(one))) {
    await history.protect(head);
    await unlessLost(pinBeforeUnverifiable(history, head, transaction.folder.options));
  }

  const postponedKeys = new Set(postponed.map(({ stored }) => getVersionKey(stored)));
  const selectPostponed = <Value>(byKey: Record<string, Value>) =>
    Object.fromEntries(Object.entries(byKey).filter(([key]) => postponedKeys.has(key)));
  const deletions = selectPostponed(record.deletions);
  const wipes = selectPostponed(record.wipes);
  for (const absence of absences) {
    const key = getVersionKey(absence.head.stored);
    if (absence.reason === 'deleted') deletions[key] = record.deletions[key] ?? Date.now();
    else if (absence.reason === 'missing' && isWiped(absence.source)) wipes[key] = absence.source.root;
  }
  const rotatedIds = Array.from(rotated, ({ stored }) => getLossId(stored.id, stored.version));
  await history.updateHealth((current) => ({
    deletions,
    wipes,
    additions,
    dismissed: addDismissals(current, rotatedIds),
  }));
}
