// View models of a linked game's slots and trash.
import { posix } from 'node:path';
import { hasCode, type Problem } from '../../../../shared/errors.ts';
import { msg, type Text } from '../../../../shared/messages/text.ts';
import type { SlotId, SlotSummary, TrashEntry, VersionSummary } from '../../../../shared/model.ts';
import type { FieldDefinitions } from '../../../profiles/schema.ts';
import { UnreadableFile } from '../scan/save-directory.ts';
import { retryWhileLocked } from '../scan/unreadable-files.ts';
import { describeSlots, getMainFile } from '../grouping/describe.ts';
import { isListed, getSaveTime, getSlotSize, type LiveSlot } from '../grouping/survey.ts';
import type { DirectoryTransaction } from '../transaction.ts';
import { toHead, type SlotHead } from './history.ts';
import { getVersionKey } from '../../health/record.ts';
import { findUnlistablePaths } from './read-slot.ts';
import type { SlotRecord } from './record.ts';
import { compareSlot, gameSave } from './snapshot.ts';

/** How much a listing reads of the slots that changed since their last version, to detect damage. */
const MAX_CHECKED_BYTES = 8 * 1024 * 1024;
const MAX_NOTICES = 3;

export interface CheckedSlot {
  live: LiveSlot;
  /** Whether the newest version is what is on disk. Undefined if they were not compared. */
  same?: boolean;
  damage?: SlotRecord['damage'];
  unreadable: Map<string, Problem>;
}

/** Opens each file, and reads none. */
async function listUnopenableFiles(
  { folder }: DirectoryTransaction,
  { files }: LiveSlot,
): Promise<[string, Problem][]> {
  const errors: [string, Problem][] = [];
  for (const file of files.values()) {
    await retryWhileLocked(folder, async () => folder.head(file, 0)).catch((error: unknown) => {
      if (!(error instanceof UnreadableFile)) throw error;
      errors.push([file.path, { code: error.code, text: error.text }]);
    });
  }
  return errors;
}

/** A quick check of each slot, which writes nothing. */
export async function checkSlots(transaction: DirectoryTransaction): Promise<CheckedSlot[]> {
  const { folder, heads } = transaction;
  const checkedSlots: CheckedSlot[] = [];
  let remainingBytes = MAX_CHECKED_BYTES;
  for (const live of transaction.slots) {
    const record = heads.get(live.id)?.record;
    const checked: CheckedSlot = {
      live,
      damage: record?.damage,
      unreadable: findUnlistablePaths(folder, live, record),
    };
    checkedSlots.push(checked);
    try {
      if (transaction.matchesHead(live)) checked.same = true;
      else if (record && getSlotSize(live) <= remainingBytes) {
        remainingBytes -= getSlotSize(live);
        const compared = await compareSlot(transaction, live);
        const next = compared.same ? undefined : await gameSave(transaction, compared);
        Object.assign(
          checked,
          { same: compared.same, unreadable: compared.unreadable },
          next && { damage: next.record.damage },
        );
      } else
        for (const [path, problem] of await listUnopenableFiles(transaction, live))
          checked.unreadable.set(path, problem);
    } catch (error) {
      if (!hasCode(error, 'file-changed') && !(error instanceof UnreadableFile)) throw error;
    }
  }
  return checkedSlots;
}

function describeUnreadable({ text }: Problem): Text {
  return msg('{text} It is not being kept, and a restore leaves it alone.', { text });
}

function toSlotSummary({ id, stored, record }: SlotHead): SlotSummary {
  const { note, tags, created, playTime, size, version } = stored;
  const { updated, main: mainFile } = record;
  const name = stored.name || record.name;
  return { id, name, note, tags, created, updated, playTime, mainFile, size, version, hasThumbnail: false };
}

/** A slot whose source is missing or unreadable is listed as in its newest version. */
function listUnavailableSlots(transaction: DirectoryTransaction): SlotSummary[] {
  return transaction.absences().flatMap((absence) => {
    if (!isListed(absence.head.id)) return [];
    if (absence.reason === 'missing') return { ...toSlotSummary(absence.head), missing: true };
    return absence.reason === 'unreadable'
      ? { ...toSlotSummary(absence.head), notices: [describeUnreadable(absence.problem)] }
      : [];
  });
}

export async function listSlotSummaries(
  transaction: DirectoryTransaction,
  pins?: FieldDefinitions,
): Promise<SlotSummary[]> {
  const { folder, heads, history } = transaction;
  const described = await describeSlots(folder, transaction.slots, pins);
  const unreadableNames = new Set(Array.from(folder.listing.unreadable.keys(), (path) => posix.basename(path)));
  const summaries = listUnavailableSlots(transaction);
  for (const { live, same, damage, unreadable } of await checkSlots(transaction)) {
    if (!isListed(live.id)) continue;
    const head = heads.get(live.id);
    const { stored, record } = head ?? {};
    // While the index is locked, its last known entry applies.
    const lastKnown = head && unreadableNames.has(record?.entry?.index ?? '') ? toSlotSummary(head) : undefined;
    const description = lastKnown ?? described.get(live.id) ?? live;
    // The index and a restored file keep the game's time, and a shared file has one time for all of its slots.
    const recordedTime = (live.part || lastKnown) && same ? record?.updated : undefined;
    const updated =
      recordedTime ?? Math.max(getSaveTime(live), record?.byUs && same !== false ? record.updated : -Infinity);
    const notices = [
      ...(stored?.notices ?? []),
      ...(lastKnown ? [] : (live.notices ?? [])),
      ...[...unreadable.values()].slice(0, MAX_NOTICES).map(describeUnreadable),
    ];
    summaries.push({
      id: live.id,
      name: stored?.name || description.name,
      note: stored?.note ?? '',
      tags: stored?.tags ?? [],
      created: Math.min(stored?.created ?? updated, updated),
      updated,
      playTime: description.playTime,
      location: described.get(live.id)?.location,
      mainFile: getMainFile(live),
      size: getSlotSize(live),
      version: stored?.version ?? 0,
      hasThumbnail: !damage && live.layout.thumbnail?.(folder, live) !== undefined,
      damage: head && damage && (await history.shownDamage(head, damage)),
      met: stored?.met,
      notices: notices.length > 0 ? notices : undefined,
    });
  }
  return summaries;
}

/** An unobserved deletion is dated by the nearest remaining directory, which changed then or later. */
export function estimateDeletionTime({ folder }: DirectoryTransaction, { record, stored }: SlotHead): number {
  const times = folder.paths.foldersAbove(record.paths[0] ?? '').map((path) => folder.listing.folders.get(path));
  return Math.floor(Math.max(times.findLast((time) => time !== undefined) ?? 0, stored.updated));
}

/** The settings and the template cannot be erased from a store, so emptying the trash only hides them. */
export const getErasureId = ({ stored }: SlotHead) => `erased ${getVersionKey(stored)}`;

export async function listTrashEntries(transaction: DirectoryTransaction): Promise<TrashEntry[]> {
  const { history } = transaction;
  const { dismissed } = history.readHealth();
  const absent = transaction.absences().flatMap((absence): TrashEntry | [] => {
    const { head, reason } = absence;
    const entry = {
      entry: head.stored.id,
      slot: toSlotSummary(head),
      deleted: estimateDeletionTime(transaction, head),
      hasVersions: reason === 'deleted' && head.stored.version > 1,
    };
    if (dismissed.includes(getErasureId(head))) return [];
    if (reason === 'deleted')
      return { ...entry, deleted: Math.min(absence.observedTime ?? Infinity, entry.deleted), byGame: true };
    return reason === 'left-out' ? { ...entry, leftOut: true } : [];
  });
  const trashed = (await history.store.listTrash()).flatMap((entry) => {
    const head = toHead(entry.slot);
    return head ? { ...entry, slot: toSlotSummary(head) } : [];
  });
  return [...absent, ...trashed].sort((a, b) => b.deleted - a.deleted);
}

/** Also returns each slot's versions, since it has to list them. */
export async function getStatistics(transaction: DirectoryTransaction) {
  const { store } = transaction.history;
  const hidden = transaction
    .absences()
    .filter(({ reason, head }) => isListed(head.id) && (reason === 'missing' || reason === 'unreadable'));
  const saveTimes = [
    ...transaction.slots.filter(({ id }) => isListed(id)).map(getSaveTime),
    ...hidden.map(({ head }) => head.record.updated),
  ];
  const histories = new Map<SlotId, VersionSummary[]>();
  let versions = 0;
  for (const { id, stored } of transaction.heads.values()) {
    const history = await store.history(stored.id);
    if (transaction.survey.slots.has(id)) histories.set(id, history);
    versions += history.length;
  }
  const { current, history, trash } = await store.diskUse();
  const lastSaved = saveTimes.length > 0 ? saveTimes.reduce((a, b) => Math.max(a, b)) : undefined;
  return { statistics: { slots: saveTimes.length, versions, disk: current + history + trash, lastSaved }, histories };
}
