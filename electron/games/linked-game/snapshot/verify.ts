import { withLocation, hasCode, toProblem } from '../../../../shared/errors.ts';
import { formatText } from '../../../../shared/messages/format.ts';
import { prefixText } from '../../../../shared/messages/text.ts';
import type { VerifyReport } from '../../../../shared/model.ts';
import { isBroken } from '../../../formats/inspect.ts';
import type { Job } from '../../game.ts';
import { isListed, type LiveSlot } from '../grouping/survey.ts';
import type { DirectoryTransaction } from '../transaction.ts';
import { createAbsenceError } from './absent.ts';
import { analyzeSlotFile } from './corruption.ts';
import { toHead } from './history.ts';
import { compareSlot, gameSave } from './snapshot.ts';

async function problemsIn(
  transaction: DirectoryTransaction,
  live: LiveSlot,
  job: Job,
): Promise<VerifyReport['problems']> {
  const head = transaction.heads.get(live.id);
  const compared = await compareSlot(transaction, live, { signal: job.signal });
  const { record } = (compared.same ? head : await gameSave(transaction, compared)) ?? {};
  const damage = head && (await transaction.history.shownDamage(head, record?.damage));
  const problems = [...(damage ? [damage] : []), ...compared.unreadable.values()];
  for (const [name, file] of damage ? [] : compared.state.objects) {
    const { problem } = await analyzeSlotFile(name, file, transaction.folder.options);
    if (problem && isBroken({ problem })) problems.push(problem);
  }
  return problems.map(({ code, text }) => ({ code, text, slot: live.id }));
}

/** Checks every checksum of the history, and that each file of the game is there and can be read. */
export async function verifyHistory(transaction: DirectoryTransaction, job: Job = {}): Promise<VerifyReport> {
  const { history, heads, slots, folder } = transaction;
  const report = await history.store.verify(job);
  const trashed = (await history.store.listTrash()).flatMap(({ slot }) => toHead(slot) ?? []);
  const ids = new Map([...heads.values(), ...trashed].map(({ stored, id }) => [stored.id, id]));
  const problems: VerifyReport['problems'] = report.problems.map((problem) => ({
    ...problem,
    slot: ids.get(problem.slot ?? ''),
  }));
  const notices = [...report.notices];
  for (const live of slots) {
    job.signal?.throwIfAborted();
    const { id: slot } = live;
    try {
      problems.push(...(await problemsIn(transaction, live, job)));
    } catch (error) {
      job.signal?.throwIfAborted();
      if (!hasCode(error, 'file-changed')) problems.push({ ...toProblem(withLocation(slot, error)), slot });
    }
    notices.push(...(live.notices ?? []).map((text) => prefixText(slot, text)));
  }
  const missing = transaction
    .absences()
    .flatMap((absence) => (absence.reason === 'missing' && createAbsenceError(absence)) || []);
  for (const { code, text } of [...folder.listing.unreadable.values(), ...missing]) {
    if (!problems.some((known) => formatText(known.text) === formatText(text))) problems.push({ code, text });
  }
  return { ...report, slots: slots.filter(({ id }) => isListed(id)).length, problems, notices };
}
