import { isListed } from '../grouping/survey.ts';
import type { DirectoryTransaction } from '../transaction.ts';
import { compareSlot } from './snapshot.ts';
import { estimateDeletionTime } from './summaries.ts';

/** When the game itself last wrote or deleted a save. Settings and Slotkeeper's own writes do not count. Writes nothing. */
export async function getLastPlayedTime(transaction: DirectoryTransaction): Promise<number> {
  const { heads, history } = transaction;
  let lastTime = 0;
  for (const live of transaction.slots.filter(({ id }) => isListed(id))) {
    const head = heads.get(live.id);
    const times = Array.from(live.files.values(), ({ modified, touched }) => Math.min(modified, touched));
    const writeTime = times.reduce((a, b) => Math.max(a, b), 0);
    // A slot's part of a shared file has not changed just because the file has.
    const isUnchanged =
      head &&
      (head.record.byUs || live.part) &&
      (transaction.matchesHead(live) || (await compareSlot(transaction, live)).same);
    const lastSave = isUnchanged ? (await history.versions(head)).find(({ reason }) => reason === 'save') : undefined;
    lastTime = Math.max(lastTime, isUnchanged ? (lastSave?.time ?? 0) : writeTime);
  }
  for (const absence of transaction.absences()) {
    if (!isListed(absence.head.id) || (absence.reason !== 'deleted' && absence.reason !== 'missing')) continue;
    const observedTime = absence.reason === 'deleted' ? absence.observedTime : undefined;
    lastTime = Math.max(lastTime, Math.min(observedTime ?? Infinity, estimateDeletionTime(transaction, absence.head)));
  }
  return lastTime;
}
