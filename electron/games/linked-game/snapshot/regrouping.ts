// A new engine, a correction or another source changes which files form a slot, and the game has no part in that.
import { MAX_BYTES } from '../../../../shared/limits.ts';
import type { SlotId } from '../../../../shared/model.ts';
import { BACKUP, isBackup } from '../../../engines/generic/companions.ts';
import { getRealPath } from '../../../filesystem/file-names.ts';
import type { ListedFile } from '../scan/listing.ts';
import type { SaveDirectory } from '../scan/save-directory.ts';
import { getRelativePath } from '../scan/source-paths.ts';
import { layouts, listSlotPaths, type LiveSlot } from '../grouping/survey.ts';
import type { DirectoryTransaction } from '../transaction.ts';
import { listClaimedPaths, listOwners } from './absent.ts';
import type { KeptVersion, SlotHead } from './history.ts';
import { compactPaths, containsPath, unlessEmpty } from './path-sets.ts';
import { isNear } from './read-slot.ts';
import type { SlotRecord } from './record.ts';

/** Where each object of a version lay. Format 1 leaves that to the layout. */
export function listVersionPaths(
  folder: SaveDirectory,
  { record, state }: Pick<KeptVersion, 'record' | 'state'>,
): Map<string, string> {
  const pathOf = (name: string) => layouts[record.layout]?.pathOf(folder, record.id, name) ?? name;
  return new Map(Array.from(state.objects, ([name, { path }]) => [name, path ?? pathOf(name)]));
}

/** Format 1 passed over huge files, backups, names that are no UTF-8, and links to folders. */
function wasPassedOver({ paths }: SaveDirectory, { path, size, bytes }: ListedFile): boolean {
  if (bytes || size > MAX_BYTES || BACKUP.test(path) || path.includes('\uFFFD')) return true;
  const parent = paths.foldersAbove(path).at(-1) ?? '';
  return getRelativePath(getRealPath(paths.placeOf('')), getRealPath(paths.placeOf(parent))) !== parent;
}

/** Whether a version's lack of this file says nothing about the game's own state at that time. */
export function couldNotSee(folder: SaveDirectory, record: SlotRecord, file: ListedFile): boolean {
  if (!record.sources.includes(file.source) || containsPath(record.unseen, file.path)) return true;
  return record.format === 1 && wasPassedOver(folder, file);
}

export interface Regrouping extends Pick<SlotRecord, 'unseen' | 'joined' | 'ceded'> {
  /** The names of the objects that the game itself removed. */
  lost: string[];
  /** Some objects are gone for another reason. */
  isNarrower: boolean;
}

const PASSING = ['temporary', 'system', 'backup'];

export function detectRegrouping(
  { survey, heads, folder }: DirectoryTransaction,
  live: LiveSlot,
  unreadable: Iterable<string>,
  previous: KeptVersion | undefined,
): Regrouping {
  const { listing } = folder;
  const leftOut = survey.ignored.filter(
    ({ path, reason }) => !PASSING.includes(reason) && isNear(live, path, previous?.record),
  );
  const unseen = [...unreadable, ...leftOut.map(({ path }) => path)];
  if (!previous) return { unseen: unlessEmpty(compactPaths(unseen)), lost: [], isNarrower: false };

  const { record } = previous;
  const [before, now] = [listVersionPaths(folder, previous), new Set(listSlotPaths(live))];
  const had = new Set(before.values());
  const gained = [...live.files.values()].filter(({ path }) => !had.has(path));
  const isIn = ({ record: { paths, ceded } }: SlotHead, path: string) =>
    containsPath(paths, path) || containsPath(ceded, path);
  // Once a history has joined the slot, more files in its folders are the game's doing.
  const isNewcomer = (other: SlotHead) =>
    other.id !== live.id && gained.some(({ path }) => isIn(other, path)) && ![...had].some((path) => isIn(other, path));
  const others = gained.length > 0 ? [...heads.values()].filter(isNewcomer) : [];
  const wasAnothers = (path: string) => others.some((other) => isIn(other, path));
  // An earlier release left out backups, and what only an engine knows to be part of a save.
  const hasNewEngine = record.layout !== live.layout.name && ![layouts.files, layouts.folders].includes(live.layout);
  const wasLeftOut = (path: string) => hasNewEngine || (!live.folder && isBackup(path));
  const joined = gained.filter(
    (file) => wasAnothers(file.path) || wasLeftOut(file.path) || couldNotSee(folder, record, file),
  );

  const gone = [...before].filter(([, path]) => !now.has(path));
  const ceded = gone
    .map(([, path]) => path)
    .filter((path) => listing.files.has(path) || leftOut.some((one) => containsPath([one.path], path)));
  const isAway = (path: string) => !folder.paths.covers(path) || listing.missing.has(folder.split(path).source.name);
  const lost = gone.filter(([, path]) => !listing.files.has(path) && !containsPath(unseen, path) && !isAway(path));
  return {
    unseen: unlessEmpty(compactPaths(unseen)),
    joined: unlessEmpty(compactPaths([...(record.joined ?? []), ...joined.map(({ path }) => path)])),
    ceded: unlessEmpty(compactPaths([...(record.ceded ?? []), ...ceded])),
    lost: lost.map(([name]) => name),
    isNarrower: lost.length < gone.length,
  };
}

/** Whether files have joined or left the slot, and each file that it had before has the same bytes. */
export function isOnlyRegrouped(
  { record, state: previousState }: KeptVersion,
  { objects }: KeptVersion['state'],
  { joined, ceded }: Pick<Regrouping, 'joined' | 'ceded'>,
): boolean {
  if (JSON.stringify([joined, ceded]) === JSON.stringify([record.joined, record.ceded])) return false;
  const previousDigests = new Set(Array.from(previousState.objects.values(), ({ digest }) => digest));
  return [...objects.values()].every(
    ({ path = '', digest }) => previousDigests.has(digest) || containsPath(joined, path),
  );
}

/** For each slot, the other histories that have earlier versions of its files. */
export function formerHistories(transaction: DirectoryTransaction): Map<SlotId, { id: SlotId; name: string }[]> {
  const { survey, heads } = transaction;
  const former = new Map<SlotId, { id: SlotId; name: string }[]>();
  for (const head of heads.values()) {
    const { id, record, stored } = head;
    const live = survey.slots.get(id);
    if (layouts[record.layout]?.parts || (live && !record.ceded && transaction.matchesHead(live))) continue;
    for (const owner of listOwners(survey, [...listClaimedPaths(head), ...(record.ceded ?? [])])) {
      if (owner.id === id || owner.part) continue;
      former.set(owner.id, [...(former.get(owner.id) ?? []), { id, name: stored.name || record.name }]);
    }
  }
  return former;
}
