import { withLocation, hasCode, SlotkeeperError, toProblem } from '../../errors.ts';
import { msg } from '../../messages/text.ts';
import type { VerifyReport } from '../../model.ts';
import { badChecksum, strayNotice, versionsLost } from '../errors.ts';
import { lostVersions } from '../history/removed.ts';
import { UNDO_PERIOD } from '../history/retention.ts';
import { parseMarker } from '../marker.ts';
import { OLD_MANIFEST } from '../manifest.ts';
import type { Job, Signal } from '../types.ts';
import { readBudgetRecord } from '../history/budget-record.ts';
import { eachOnce, listAllSlots, listSlotHandles, type Context, type Slot } from './slot.ts';
import { createDivergenceNotice } from './summary.ts';

export async function verifySlot(slot: Slot, report: VerifyReport, signal?: Signal): Promise<void> {
  const head = await slot.head();
  const versions = await slot.withHead(head);
  const pieces = await slot.objects.refresh(true);
  for (const pack of pieces.packs.values()) {
    signal?.throwIfAborted();
    await pieces.audit(pack);
  }
  const [distrust, before] = [eachOnce(), report.problems.length];
  for (const version of versions) {
    const { file, manifest, error } = version;
    signal?.throwIfAborted();
    try {
      if (error || !manifest) throw error;
      await slot.objects.check(manifest, distrust);
      if (file.key === OLD_MANIFEST) await slot.mark(file);
    } catch (thrown) {
      const isCurrent = version === versions[0] && (await slot.top()).number === head.top;
      if (!isCurrent && !(await slot.files.readVersion(file))) continue;
      report.problems.push({ ...toProblem(thrown), slot: slot.id, version: file.number });
    }
    report.versions++;
  }
  // Damage that spoils no version, such as in one copy of an index, is still a sign of a failing disk.
  for (const { name, flawed, written } of report.problems.length > before ? [] : pieces.packs.values()) {
    if (!flawed || !(await slot.files.stat('packs', name))) continue;
    const problem = toProblem(badChecksum(slot.files.place('packs', name)));
    if (written === undefined) report.notices.push(problem.text);
    else report.problems.push({ ...problem, slot: slot.id });
  }
  // The current version was looked for above.
  for (const [first, end] of await lostVersions(slot, head.top)) {
    const last = end === head.file.number ? end - 1 : end;
    if (first > last) continue;
    report.problems.push({ ...toProblem(versionsLost(slot.files.place(), first, last)), slot: slot.id, version: last });
  }
  for (const { name } of await slot.files.list('notes')) {
    try {
      const bytes = await slot.files.read('notes', name);
      if (bytes) await slot.keyring.readFrame(slot.files.place('notes', name), bytes);
    } catch (error) {
      const version = versions.find(({ file }) => name === `mark-${file.key}`)?.file.number;
      report.problems.push({ ...toProblem(error), slot: slot.id, version });
    }
  }
  if (head.met)
    report.notices.push(
      withLocation(slot.files.place(), new SlotkeeperError('met', createDivergenceNotice(head.met))).text,
    );
  report.notices.push(...(slot.files.strays?.() ?? []).map(({ place }) => strayNotice(place)));
}

/** Reads every file of the store from the disk, the trash included. */
export async function verifyStore(context: Context, { signal, onProgress }: Job = {}): Promise<VerifyReport> {
  const { backend, platform } = context;
  const notices = (backend.strays?.() ?? []).map(strayNotice);
  const report: VerifyReport = { slots: (await backend.ids('saveData')).length, versions: 0, problems: [], notices };
  const squeezed = (await readBudgetRecord(context.backend)).prunedTime;
  if (squeezed && Date.now() - squeezed < UNDO_PERIOD) {
    const day = new Date(squeezed).toISOString().slice(0, 10);
    notices.push(msg('History reached its disk budget and was thinned evenly, last on {day}.', { day }));
  }
  const marker = await backend.read('marker');
  if (marker && !(await parseMarker(platform, marker)))
    report.problems.push(toProblem(badChecksum(backend.placeOf?.('marker') ?? backend.place)));
  // Sorting out histories that met may add slots.
  for (const slot of await listSlotHandles(context, 'saveData')) await slot.head({ thorough: true }).catch(() => {});
  const slots = await listAllSlots(context);
  for (const [index, slot] of slots.entries()) {
    await verifySlot(slot, report, signal).catch((error: unknown) => {
      signal?.throwIfAborted();
      if (hasCode(error, 'slot-missing')) return;
      report.problems.push({ ...toProblem(withLocation(slot.files.place(), error)), slot: slot.id });
    });
    onProgress?.({ done: index + 1, total: slots.length });
    await platform.pause();
  }
  return report;
}
