// Classifies a slot that has a history but no files. A deletion by the game is only one of the reasons.
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { SlotkeeperError, type Problem } from '../../../../shared/errors.ts';
import { msg } from '../../../../shared/messages/text.ts';
import type { SlotId } from '../../../../shared/model.ts';
import { formatSourceLocation, type Source } from '../../../../shared/sources.ts';
import { isBackup } from '../../../engines/generic/companions.ts';
import type { SaveDirectory } from '../scan/save-directory.ts';
import { layouts, type LiveSlot, type Survey } from '../grouping/survey.ts';
import type { SlotHead } from './history.ts';
import { getLossId, getVersionKey, type HealthRecord } from '../../health/record.ts';
import { containsPath } from './path-sets.ts';
import type { SlotRecord } from './record.ts';

export type Absence = { head: SlotHead } & (
  | { reason: 'deleted'; observedTime?: number }
  /** `isExpected` if its newest version was imported, and never was in the source. */
  | { reason: 'missing'; source: Source; isExpected: boolean }
  | { reason: 'unreadable'; problem: Problem }
  /** Its files now belong to these slots. */
  | { reason: 'regrouped'; owners: SlotId[] }
  /** It is part of a file that cannot be split without the password. */
  | { reason: 'locked' }
  /** Its files are no longer part of any slot. */
  | { reason: 'left-out' }
  /** Its file is the game's index, and was a slot only while it was corrupt. */
  | { reason: 'index' }
);

const ownersBySurvey = new WeakMap<Survey['slots'], Map<string, LiveSlot[]>>();

function indexOwnersByPath({ slots }: Survey): Map<string, LiveSlot[]> {
  let owners = ownersBySurvey.get(slots);
  if (owners) return owners;
  ownersBySurvey.set(slots, (owners = new Map()));
  for (const live of slots.values()) {
    for (const { path } of live.files.values()) owners.set(path, [...(owners.get(path) ?? []), live]);
  }
  return owners;
}

/** The slots that have a file among these paths, which may be in the form of `compact`. */
export function listOwners(survey: Survey, entries: Iterable<string>): LiveSlot[] {
  const byPath = indexOwnersByPath(survey);
  const owners = new Set<LiveSlot>();
  for (const entry of entries) {
    const paths = entry.endsWith('/') ? [...byPath.keys()].filter((path) => path.startsWith(entry)) : [entry];
    for (const path of paths) for (const owner of byPath.get(path) ?? []) owners.add(owner);
  }
  return [...owners];
}

/** The paths to pass to `listOwners`. A slot that was a backup directory outlasts the game's rotation of its files. */
export function listClaimedPaths({ id, record }: SlotHead): readonly string[] {
  return isBackup(`${id}/`) ? [...record.paths, `${id}/`] : record.paths;
}

/** Whether `path` was in a source that the game no longer has. */
export function isInFormerSource(
  { sources }: Pick<SaveDirectory, 'sources'>,
  record: SlotRecord,
  path: string,
): boolean {
  return record.sources.some(
    (name) => name && path.startsWith(`${name}:`) && !sources.some((source) => source.name === name),
  );
}

export function getAbsence(survey: Survey, head: SlotHead, { deletions, dismissed }: HealthRecord): Absence {
  const { folder, shared, ignored } = survey;
  const { listing } = folder;
  const { paths, layout } = head.record;
  const owners = listOwners(survey, listClaimedPaths(head));
  if (owners.length > 0 && !layouts[layout]?.parts)
    return { head, reason: 'regrouped', owners: owners.map(({ id }) => id) };
  if (owners.some(({ part }) => !part)) return { head, reason: 'locked' };
  if (!layouts[layout]?.parts && paths.some((path) => shared.has(path))) return { head, reason: 'index' };

  const observedTime = deletions[getVersionKey(head.stored)];
  const ancestors = new Set(paths.flatMap((path) => folder.paths.foldersAbove(path)));
  const problem = [...listing.unreadable].find(([path]) => ancestors.has(path) || containsPath(paths, path))?.[1];
  if (problem && !observedTime) return { head, reason: 'unreadable', problem };

  // Another system's patterns can include files that this one's do not.
  const isExcluded = (path: string) => !path.endsWith('/') && folder.paths.placeOf(path) && !folder.paths.covers(path);
  const isLeftOut = (path: string) =>
    isExcluded(path) ||
    isInFormerSource(folder, head.record, path) ||
    ignored.some(
      (entry) => containsPath([entry.path], path) && (listing.files.has(path) || !listing.folders.has(entry.path)),
    );
  if (paths.some(isLeftOut)) return { head, reason: 'left-out' };

  const source = paths.map((path) => folder.split(path).source).find(({ name }) => listing.missing.has(name));
  if (!source || observedTime) return { head, reason: 'deleted', observedTime };
  return {
    head,
    reason: 'missing',
    source,
    isExpected: dismissed.includes(getLossId(head.stored.id, head.stored.version)),
  };
}

/** Of a missing source: whether it was emptied or deleted. An unplugged disk takes the parent directory along. */
export function isWiped({ root }: Source): boolean {
  return root !== '' && existsSync(dirname(root));
}

export function createMissingSourceError(source: Source): SlotkeeperError {
  const root = formatSourceLocation(source);
  return new SlotkeeperError(
    'folder-missing',
    root
      ? msg('The save folder {root} is missing or empty. Its history is safe.', { root })
      : msg('The save folder is missing or empty. Its history is safe.'),
  );
}

/** Undefined if the slot was deleted or regrouped, which is no error. */
export function createAbsenceError(absence: Absence): SlotkeeperError | undefined {
  if (absence.reason === 'missing') return createMissingSourceError(absence.source);
  if (absence.reason === 'unreadable') return new SlotkeeperError(absence.problem.code, absence.problem.text);
  if (absence.reason !== 'locked') return undefined;
  return new SlotkeeperError(
    'password-required',
    msg("{id} lies in an encrypted file. Enter the game's password.", { id: absence.head.id }),
  );
}
