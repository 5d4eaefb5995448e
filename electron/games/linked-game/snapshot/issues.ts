// The health issues of a linked game, from its files, its history and its health record.
import { posix } from 'node:path';
import type { Problem } from '../../../../shared/errors.ts';
import type { GameHealth, IssueKind, IssueReport, MissingSource, Recovery } from '../../../../shared/health.ts';
import { getSlotLabel } from '../../../../shared/health.ts';
import { msg, type Text } from '../../../../shared/messages/text.ts';
import { getLossId, getOpenIssues, getVersionKey, replaceIssues, type Loss } from '../../health/record.ts';
import { isListed } from '../grouping/survey.ts';
import { getRootState } from '../scan/absent-root.ts';
import type { DirectoryTransaction } from '../transaction.ts';
import { createMissingSourceError } from './absent.ts';
import { getSlotName, type SlotHead } from './history.ts';
import { findSupersededLoss, listCurrentLosses } from './losses.ts';
import { readSlot } from './read-slot.ts';
import { getIndexEntry } from './record.ts';
import { formerHistories } from './regrouping.ts';
import { selectRotatedHeads } from './rotation.ts';
import { checkSlots, type CheckedSlot } from './summaries.ts';

const SCANNED_KINDS: IssueKind[] = ['damaged', 'shrunk', 'rewound', 'deleted', 'missing', 'unreadable', 'index'];
/** Stored in released records. */
const WARNING_ID = 'caution';

/** For a command that adds or deletes a slot. The window reports an overwritten index as an issue instead. */
export function getIndexWarning({ slots }: DirectoryTransaction): Text | undefined {
  const [index] = slots.find(({ layout, indexes }) => layout.index?.update && indexes.length > 0)?.indexes ?? [];
  return (
    index &&
    msg(
      'Close the game before you copy, import, delete or bring back a slot. While it runs, it may write its list of saves, {index}, from memory and undo that.',
      { index: posix.basename(index.path) },
    )
  );
}

export function getWarning({ survey, folder, history }: DirectoryTransaction): GameHealth['warning'] {
  const text = survey.layout.caution?.(folder);
  return text && !history.readHealth().dismissed.includes(WARNING_ID) ? { id: WARNING_ID, text } : undefined;
}

export function listMissingSources(transaction: DirectoryTransaction): MissingSource[] {
  const { folder, slots } = transaction;
  const absences = transaction.absences();
  return folder.sources.flatMap((source) => {
    const state = folder.listing.missing.get(source.name);
    const own = absences.flatMap((absence) =>
      absence.reason === 'missing' && absence.source.name === source.name ? absence : [],
    );
    const entries = own.map(({ head }) => head.stored.id);
    const isExpected = own.length > 0 ? own.every((absence) => absence.isExpected) : source.guessed === true;
    const isRelevant = entries.length > 0 || (state === 'absent' && slots.length === 0 && !source.name);
    if (!isRelevant) return [];
    return { ...source, rootState: getRootState(source), isEmpty: state === 'empty', entries, isExpected };
  });
}

/** By path. */
export function listUnreadable({ folder }: DirectoryTransaction, checkedSlots: CheckedSlot[]): Map<string, Problem> {
  return new Map([...folder.listing.unreadable, ...checkedSlots.flatMap(({ unreadable }) => [...unreadable])]);
}

/** The slots that the game's index lacks, if its engine can add them. */
async function findIndexIssue(
  { slots, heads, folder }: DirectoryTransaction,
  checkedSlots: CheckedSlot[],
): Promise<IssueReport | []> {
  const unlisted = slots.filter(
    ({ id, layout, entryText }) => isListed(id) && layout.index?.update && entryText === undefined,
  );
  // The first slot recreates a lost index, which requires an entry from the history and an intact save.
  const damagedIds = new Set(checkedSlots.flatMap(({ live, damage }) => (damage ? live.id : [])));
  const intact = unlisted.filter(({ id }) => !damagedIds.has(id));
  const first = intact.find(({ id }) => heads.get(id)?.record.entry) ?? intact[0] ?? unlisted[0];
  if (!first) return [];
  const record = heads.get(first.id)?.record;
  const change = await readSlot(folder, first, undefined)
    .then(({ state }) =>
      first.layout.index?.update?.(folder, first.id, { ...state, entry: record && getIndexEntry(record) }),
    )
    .catch(() => undefined);
  if (!change || folder.listing.unreadable.has(change.path)) return [];
  const ids = [...new Set([first, ...unlisted])].map(({ id }) => id);
  const text = msg(
    "The game's own list of saves, {index}, lacks {slotCount, plural, one {# slot} other {# slots}}. Close the game first, or it may write its list over ours.",
    { index: posix.basename(change.path), slotCount: ids.length },
  );
  return { kind: 'index', subject: `${change.path} ${ids.length}`, text, recovery: { action: 'relist', slots: ids } };
}

function describeLoss(kind: Loss['kind'], subject: Text, isSuperseded: boolean): Text {
  if (kind === 'shrunk') return msg('A file, or much of the content, is gone from {subject}.', { subject });
  if (kind === 'rewound')
    return msg('A save with at least an hour less play time has replaced {subject}.', { subject });
  if (kind === 'damaged') {
    return isSuperseded
      ? msg('Damage was found in {subject}, and the game has since saved over it.', { subject })
      : msg('Damage was found in {subject}.', { subject });
  }
  return isSuperseded
    ? msg('Another save has replaced {subject}, which had been deleted.', { subject })
    : msg('The game or another program deleted {subject}. A copy is in the trash.', { subject });
}

function toIssue(head: SlotHead, { kind, lastGood }: Loss, isSuperseded: boolean): IssueReport {
  let recovery: Recovery | undefined = lastGood === undefined ? undefined : { action: 'restore', version: lastGood };
  if (kind === 'deleted' && !isSuperseded) recovery = { action: 'undelete', entry: head.stored.id };
  const text = describeLoss(kind, getSlotLabel(head.id, getSlotName(head).name), isSuperseded);
  return { id: getLossId(head.stored.id, lastGood), kind, slot: head.id, text, recovery };
}

async function listLossIssues(transaction: DirectoryTransaction, checkedSlots: CheckedSlot[]): Promise<IssueReport[]> {
  const { heads, history } = transaction;
  const record = history.readHealth();
  const present = checkedSlots.flatMap(({ live }) => heads.get(live.id) ?? []);
  const deleted = transaction.absences().flatMap(({ reason, head }) => (reason === 'deleted' ? head : []));
  const damages = new Map(checkedSlots.map(({ live, damage }) => [live.id, damage]));
  const uncaptured = deleted.filter(({ stored }) => !record.deletions[getVersionKey(stored)]);
  const { rotated } = selectRotatedHeads(transaction, uncaptured, record);
  const arriving = history.selectArrivingHeads(deleted);
  const dismissedIds = new Set(record.dismissed);
  const issues = new Map<string | undefined, IssueReport>();
  for (const head of [...present, ...deleted.filter((one) => !rotated.has(one) && !arriving.has(one))]) {
    const isDeleted = !damages.has(head.id);
    const damage = damages.get(head.id) ?? head.record.damage;
    const superseded = await findSupersededLoss(history, head, record);
    const reports = superseded ? [toIssue(head, superseded, true)] : [];
    for (const loss of await listCurrentLosses(history, head, { damage, isDeleted }))
      reports.push(toIssue(head, loss, false));
    for (const report of reports) if (!dismissedIds.has(report.id as string)) issues.set(report.id, report);
  }
  return [...issues.values()];
}

/** Updates the stored issues that a scan can determine. It changes no file of the game and adds no version. */
export async function checkHealth(transaction: DirectoryTransaction): Promise<GameHealth> {
  const { history } = transaction;
  const checkedSlots = await checkSlots(transaction);
  const missingSources = listMissingSources(transaction);
  const unreadable = listUnreadable(transaction, checkedSlots);
  const reports = [
    await listLossIssues(transaction, checkedSlots),
    await findIndexIssue(transaction, checkedSlots),
    // Saves that were never on this computer are not missing from it.
    missingSources
      .filter(({ root, isExpected }) => root && !isExpected)
      .map((source): IssueReport => ({
        kind: 'missing',
        subject: source.root,
        text: createMissingSourceError(source).text,
      })),
    Array.from(unreadable, ([path, { text }]): IssueReport => ({ kind: 'unreadable', subject: path, text })),
  ].flat();
  await history.updateHealth((record) => replaceIssues(record, SCANNED_KINDS, reports));
  return {
    issues: getOpenIssues(history.readHealth()),
    missingSources,
    formerHistories: formerHistories(transaction),
    needsPassword: transaction.absences().some(({ reason }) => reason === 'locked'),
    warning: getWarning(transaction),
  };
}
