// Carries out a `RestorePlan` as one write.
import { toProblem } from '../../../../shared/errors.ts';
import { joinSentences, msg } from '../../../../shared/messages/text.ts';
import type { SlotId } from '../../../../shared/model.ts';
import type { RestorePreview } from '../../../../shared/timeline.ts';
import type { SlotState } from '../../../engines/layout.ts';
import { isListed, type LiveSlot } from '../grouping/survey.ts';
import { listOwners } from '../snapshot/absent.ts';
import { compactPaths } from '../snapshot/path-sets.ts';
import { compareSlot, commitVersion, createVersion } from '../snapshot/snapshot.ts';
import type { DirectoryTransaction } from '../transaction.ts';
import { replaceEmptyDirectories } from '../write/empty-directories.ts';
import type { RestoreDemand } from '../write/full-disk.ts';
import { secureAll, surveyWritten } from '../write/put.ts';
import { replaceFiles } from '../write/replace-files.ts';
import { getDamageRecord } from '../write/restore.ts';
import { listEmptyDirectories } from '../write/slot-state.ts';
import type { PlannedSlot, RestorePlan, RestoreTarget } from './plan.ts';
import { recordSnapshots } from './record.ts';
import { VersionFinder } from './versions.ts';

/** What a restore may have to write. Unlike a plan, this needs no snapshot of the files on disk. */
export async function getRestoreDemand(
  transaction: DirectoryTransaction,
  { slots }: RestoreTarget,
): Promise<RestoreDemand> {
  const { history, heads, survey } = transaction;
  const finder = new VersionFinder(history, heads);
  const states: SlotState[] = [];
  for (const [id, versionId] of slots) {
    const live = survey.slots.get(id);
    const isCurrent = live && transaction.matchesHead(live) && heads.get(id)?.stored.versionId === versionId;
    const version = isCurrent ? undefined : await finder.find(id, versionId);
    if (version) states.push(version.state);
  }
  return { states, replacedIds: [...survey.slots.keys()], versionIds: slots.values() };
}

async function addRestoredVersion(
  transaction: DirectoryTransaction,
  live: LiveSlot,
  { version }: Partial<PlannedSlot> = {},
) {
  const { heads, history } = transaction;
  let isOwnVersion = version?.isTrashed === false && version.head.stored.id === heads.get(live.id)?.stored.id;
  if (version?.isTrashed && version.head.id === live.id && !heads.has(live.id)) {
    const id = await history.store.undelete(version.head.stored.id);
    heads.set(live.id, { ...version.head, stored: { ...version.head.stored, id } });
    isOwnVersion = true;
  }
  const { state } = await compareSlot(transaction, live);
  const change = { reason: 'restore' as const, restoredFrom: isOwnVersion ? version?.info.version : undefined };
  const damage = version && getDamageRecord(version.record, { isCopy: !isOwnVersion });
  await commitVersion(
    transaction,
    await createVersion(transaction, live, state, change, { updated: Date.now(), byUs: true, ...damage }),
  );
}

async function recordRestore(transaction: DirectoryTransaction, { slots, preview }: RestorePlan): Promise<void> {
  const knownSlots = slots.flatMap(({ id, layout, state }) => {
    const paths = Array.from(state?.objects.values() ?? [], ({ path }) => path as string);
    return state ? { id, layout: layout.name, paths: compactPaths(paths), entry: state.entry } : [];
  });
  await surveyWritten(transaction, ...knownSlots);
  const { survey, heads, history } = transaction;
  const plannedSlots = new Map(slots.map((slot) => [slot.id, slot]));
  // After a regrouping, the files belong to other slots than the snapshot's.
  const ownPaths = preview.files.map(({ path }) => path).filter((path) => !survey.shared.has(path));
  const changedIds = new Set<SlotId>([...plannedSlots.keys(), ...listOwners(survey, ownPaths).map(({ id }) => id)]);
  for (const id of changedIds) {
    const [live, head, planned] = [survey.slots.get(id), heads.get(id), plannedSlots.get(id)];
    if (live) await addRestoredVersion(transaction, live, planned);
    else if (head && !planned?.version && isListed(id)) {
      await history.store.deleteSlot(head.stored.id);
      heads.delete(id);
    }
  }
  await recordSnapshots(transaction, { observedIds: changedIds, reason: 'restore' });
}

/** The current state must have its snapshot. Either every file changes or none does. */
export async function applyRestore(transaction: DirectoryTransaction, plan: RestorePlan): Promise<RestorePreview> {
  const { folder, history } = transaction;
  const { slots, replacements, preview } = plan;
  const emptyDirectories = slots.map(({ id, layout, live, state }) => ({
    before: listEmptyDirectories(folder, live?.layout ?? layout, id, live),
    after: listEmptyDirectories(folder, layout, id, state),
  }));
  await secureAll(transaction, replacements);
  await replaceFiles(folder, replacements, history.journal, async () => {});
  // The write has happened and the history has both states, so nothing from here on may report a failure.
  try {
    for (const { before, after } of emptyDirectories) replaceEmptyDirectories(folder.paths, before, after);
    if (preview.files.length > 0) await recordRestore(transaction, plan);
    return preview;
  } catch (error) {
    const warning = msg('The files were restored. The next snapshot adds that to the history.');
    return { ...preview, warnings: [...preview.warnings, joinSentences(warning, toProblem(error).text)] };
  }
}
