// The ways in which a version comes back.
import { SlotkeeperError } from '../../../../shared/errors.ts';
import { msg } from '../../../../shared/messages/text.ts';
import type { SlotId } from '../../../../shared/model.ts';
import { attachedPath } from '../../../engines/attached.ts';
import { isBackup } from '../../../engines/generic/companions.ts';
import type { SlotState } from '../../../engines/layout.ts';
import type { Store } from '../../../store/index.ts';
import { isInFormerSource, listOwners } from '../snapshot/absent.ts';
import { slotMissing, type KeptVersion, type SlotHead } from '../snapshot/history.ts';
import { containsPath } from '../snapshot/path-sets.ts';
import { diskFile, isNear } from '../snapshot/read-slot.ts';
import { contentDigest, getIndexEntry, type SlotRecord } from '../snapshot/record.ts';
import { couldNotSee, listVersionPaths } from '../snapshot/regrouping.ts';
import {
  compareSlot,
  gameSave,
  readSlotHead,
  commitVersion,
  snapshotSlot,
  type Snapshot,
} from '../snapshot/snapshot.ts';
import { fileChanged } from '../scan/save-directory.ts';
import { DEBOUNCE_INTERVALS } from '../../../filesystem/change-tracker.ts';
import type { SlotFile } from '../../../filesystem/slot-file.ts';
import { layoutNamed } from '../grouping/survey.ts';
import type { DirectoryTransaction } from '../transaction.ts';
import { createIncompleteVersionError, listDatabaseChanges, listRegroupedDatabases } from './database-versions.ts';
import { restoreBelowFloor } from './full-disk.ts';
import type { Replacement } from './plan.ts';
import { writeSlot, secureAll, staleJournals, surveyWritten, type Putting } from './put.ts';
import { replaceFiles } from './replace-files.ts';
import { isWritable, getTargetPath, stateAs, withEachFile } from './slot-state.ts';

/** What a new version inherits from the one whose files it has. In another history, no version is its last intact one. */
export function getDamageRecord({ damage }: SlotRecord, { isCopy = false } = {}): Pick<SlotRecord, 'damage'> {
  return { damage: damage && isCopy ? { ...damage, lastIntact: undefined } : damage };
}

/** A version's files, each with the place where the slot `id` has it. */
export async function getRestoredState(
  { folder }: DirectoryTransaction,
  kept: KeptVersion,
  id: SlotId,
): Promise<SlotState> {
  const { record, state } = kept;
  const layout = layoutNamed(record.layout);
  const paths = listVersionPaths(folder, kept);
  const gone = [...paths.values()].find((path) => isInFormerSource(folder, record, path));
  if (gone !== undefined && [...paths.values()].every((path) => isInFormerSource(folder, record, path))) {
    throw new SlotkeeperError(
      'no-source',
      msg('{gone} lay in a folder that is no longer part of this game. Add that folder again, then restore it.', {
        gone,
      }),
    );
  }
  const own = withEachFile(state, (file, name) => ({ ...file, path: paths.get(name) }));
  // Another system's patterns can include backup files that this one's do not.
  const isOmitted = (path: string) =>
    isInFormerSource(folder, record, path) ||
    (isBackup(path) && folder.paths.covers(record.id) && !folder.paths.covers(path));
  const objects = new Map([...own.objects].filter(([, { path = '' }]) => !isOmitted(path)));
  return stateAs({ ...own, objects }, layout, record.id, id, folder.options);
}

/**
 * The version's files, less those that have since left the slot by regrouping, and with the slot's present files that
 * the version could not know of.
 */
function merged(
  transaction: DirectoryTransaction,
  { record }: KeptVersion,
  state: SlotState,
  taken: Snapshot,
): SlotState {
  const { folder, survey } = transaction;
  const { live, head } = taken;
  if (live.part) return state;
  const isAnothers = ({ path }: SlotFile) => {
    if (path === undefined) return false;
    if (folder.listing.files.has(path)) return !listOwners(survey, [path]).includes(live);
    return containsPath(head.record.ceded, path) && !containsPath(record.ceded, path) && !isWritable(folder, path);
  };
  const objects = new Map([...state.objects].filter(([, file]) => !isAnothers(file)));
  const paths = new Set(
    Array.from(objects, ([name, { path }]) => path ?? live.layout.pathOf(folder, live.id, name) ?? ''),
  );
  const stale = staleJournals(transaction, paths);
  for (const [name, listed] of live.files) {
    const { path } = listed;
    const file = taken.state.objects.get(name);
    // A database would replay a newer log over the restored tables.
    if (live.layout.database && attachedPath(name) === undefined) continue;
    const joinedLater = containsPath(head.record.joined, path) && !containsPath(record.joined, path);
    if (!file || paths.has(path) || stale.includes(path)) continue;
    if (joinedLater || (record.id === live.id && couldNotSee(folder, record, listed)))
      objects.set(objects.has(name) ? `/${path}` : name, file);
  }
  return { ...state, objects };
}

async function putVersion(
  transaction: DirectoryTransaction,
  id: SlotId,
  kept: KeptVersion,
  taken: Snapshot | undefined,
  putting?: Putting,
) {
  const layout = layoutNamed(kept.record.layout);
  let own = await getRestoredState(transaction, kept, id);
  const paths = Array.from(own.objects.values(), ({ path }) => path ?? id);
  // A slot that is new to this computer has no other copy here to outdo.
  const isNewHere = putting && !taken;
  if (!isNewHere && layout.hasOtherCopy?.(transaction.folder, paths))
    own = withEachFile(own, (file) => ({ ...file, modified: undefined }));
  const state = taken ? merged(transaction, kept, own, taken) : own;
  const change = { reason: 'restore' as const, restoredFrom: kept.info.version };
  const record = kept.record.whole ? {} : getDamageRecord(kept.record);
  return writeSlot(transaction, { layout, id, taken }, state, change, {
    record,
    ...putting,
  });
}

/** Returns the number of the new version, or `version` if the disk has no room to record one. */
export function restore(transaction: DirectoryTransaction, id: SlotId, version: number): Promise<number> {
  return restoreBelowFloor(transaction, { id, version }, () => restoreVersion(transaction, id, version));
}

async function restoreVersion(transaction: DirectoryTransaction, id: SlotId, version: number): Promise<number> {
  const live = transaction.survey.slots.get(id);
  const reason = transaction.absence(id)?.reason;
  if (reason === 'regrouped' || reason === 'left-out') return restoreFiles(transaction, id, version);
  if (reason === 'locked' || reason === 'unreadable') transaction.live(id);
  const taken = live && (await snapshotSlot(transaction, live));
  const head = await readSlotHead(transaction, id);
  const kept = await transaction.history.load(head, version);
  if (listRegroupedDatabases(transaction, kept).length > 0) return restoreFiles(transaction, id, version);
  const newHead = await putVersion(transaction, id, kept, taken);
  return newHead.stored.version === head.stored.version ? version : newHead.stored.version;
}

/** Files that are in no slot at present are kept in the history that they once belonged to. */
async function keepOwnerless(
  transaction: DirectoryTransaction,
  head: SlotHead,
  paths: readonly string[],
): Promise<string[]> {
  const { survey, folder, history } = transaction;
  const ownerless = paths.flatMap(
    (path) => (listOwners(survey, [path]).length === 0 && folder.listing.files.get(path)) || [],
  );
  if (ownerless.length === 0 || survey.slots.has(head.id)) return [];
  const objects = new Map<string, SlotFile>();
  for (const file of ownerless) objects.set(`/${file.path}`, await diskFile(folder, file));
  const state = { objects };
  const record = {
    ...head.record,
    stamp: undefined,
    damage: undefined,
    content: contentDigest(state),
    updated: Date.now(),
  };
  transaction.heads.set(head.id, await history.add(head, { record, state, change: { reason: 'save' } }));
  return ownerless.map(({ path }) => path);
}

/**
 * Puts back the files of a version from before a regrouping, all of them or those of the slot `into`, and removes none
 * outside a database. Each slot that has one of them gets a version. Returns the number of one of those.
 */
export async function restoreFiles(
  transaction: DirectoryTransaction,
  former: SlotId,
  version: number,
  into?: SlotId,
): Promise<number> {
  const { history, folder, survey } = transaction;
  const head = await readSlotHead(transaction, former);
  const kept = await history.load(head, version);
  const live = into === undefined ? undefined : transaction.live(into);
  const isWanted = (path: string) => {
    const owners = listOwners(survey, [path]);
    return !live || (owners.length > 0 ? owners.includes(live) : isNear(live, path));
  };
  const layout = layoutNamed(kept.record.layout);
  const files = [...(await getRestoredState(transaction, kept, kept.record.id)).objects]
    .filter(
      ([, { path = '' }]) =>
        isWanted(path) &&
        (isWritable(folder, path) ||
          !containsPath(
            folder.listing.ignored.map((one) => one.path),
            path,
          )),
    )
    .map(([name, file]) => ({ path: getTargetPath(folder, layout, former, name, file.path), file }));
  const databases = listRegroupedDatabases(transaction, kept).filter((slot) => slot.live === (live ?? slot.live));
  const replacements = new Map<string, Replacement>(files.map((change) => [change.path, change]));
  for (const database of databases) {
    for (const change of await listDatabaseChanges(transaction, database)) {
      if (change.file) getTargetPath(folder, database.live.layout, database.live.id, change.path, change.path);
      replacements.set(change.path, change);
    }
  }
  if (replacements.size === 0) {
    throw new SlotkeeperError('version-missing', msg("None of this version's files is part of the slot now."));
  }
  const paths = new Set(replacements.keys());
  const changes = [...staleJournals(transaction, paths).map((path) => ({ path })), ...replacements.values()];
  await secureAll(
    transaction,
    changes,
    undefined,
    await keepOwnerless(
      transaction,
      head,
      changes.map(({ path }) => path),
    ),
  );
  return replaceFiles(folder, changes, history.journal, async () => {
    await surveyWritten(transaction);
    let newest = head.stored.version;
    for (const owner of listOwners(transaction.survey, paths)) {
      const compared = await compareSlot(transaction, owner);
      const next = compared.same ? undefined : await gameSave(transaction, compared);
      const record = next && { ...next.record, updated: Date.now(), byUs: true, shrunkFrom: undefined };
      if (next && record)
        await commitVersion(transaction, {
          ...next,
          record,
          change: { ...next.change, reason: 'restore', time: undefined },
        });
      newest = transaction.heads.get(owner.id)?.stored.version ?? newest;
    }
    return newest;
  });
}

/** Lists a slot in the game's index again, with the entry that history has of it. Its files stay as they are. */
export async function relistSlot(transaction: DirectoryTransaction, id: SlotId): Promise<void> {
  const taken = await snapshotSlot(transaction, transaction.live(id));
  const { live, head, state } = taken;
  const { updated, byUs, damage } = head.record;
  const target = { layout: live.layout, id, taken };
  await writeSlot(
    transaction,
    target,
    { ...state, entry: getIndexEntry(head.record) },
    { reason: 'restore', restoredFrom: head.stored.version },
    { record: { updated, byUs, damage } },
  );
}

export interface Applying {
  /** The version that must be the slot's newest once the disk has been looked at. */
  base?: number;
  /** Makes the version current in the store, once its files are in place. If it throws, they are taken back. */
  adopt(store: Store): Promise<unknown>;
}

/** Another computer may group the files otherwise, and its version of one slot must not replace another slot here. */
async function assertOwnFiles(transaction: DirectoryTransaction, kept: KeptVersion): Promise<void> {
  const { folder, survey } = transaction;
  const { id } = kept.record;
  const layout = layoutNamed(kept.record.layout);
  for (const [name, file] of (await getRestoredState(transaction, kept, id)).objects) {
    const path = getTargetPath(folder, layout, id, name, file.path);
    const other = listOwners(survey, [path]).find((owner) => owner.id !== id && !(owner.part && layout.parts));
    const listed = other && folder.listing.files.get(path);
    if (!listed || (await folder.digest(listed)) === file.digest) continue;
    throw new SlotkeeperError(
      'in-the-way',
      msg(
        "{path} is part of {id} here, and of {otherId} on another computer, so it was left as it is. Group the game's files alike on both.",
        { path, id: other.id, otherId: id },
      ),
    );
  }
}

/** Puts a version from elsewhere, which the store's slot `key` has received, on the disk. */
export async function applyVersion(
  transaction: DirectoryTransaction,
  key: SlotId,
  version: number | string,
  { base, adopt }: Applying,
) {
  const { history, survey } = transaction;
  const known = await history.head(key);
  if (!known) throw slotMissing(key);
  const kept = await history.load(known, version);
  const { id } = kept.record;
  const live = survey.slots.get(id);
  const [now, touched] = [Date.now(), [...(live?.files.values() ?? []), ...(live?.indexes ?? [])]];
  if (
    live &&
    !transaction.heads.get(id)?.record.byUs &&
    touched.some((file) => Math.abs(now - file.touched) < DEBOUNCE_INTERVALS.debounce)
  )
    throw fileChanged(id);
  const reason = transaction.absence(id)?.reason;
  if (reason === 'locked' || reason === 'unreadable') transaction.live(id);
  const taken = live && (await snapshotSlot(transaction, live));
  const head = transaction.heads.get(id);
  if ((head && head.stored.id !== key) || (base !== undefined && (head?.stored.version ?? 0) !== base)) {
    throw new SlotkeeperError(
      'stale',
      msg('{id} has changed on this computer meanwhile, and was left as it is.', { id }),
    );
  }
  await assertOwnFiles(transaction, kept);
  const incomplete = listRegroupedDatabases(transaction, kept).find((slot) => slot.live === live && !slot.isComplete);
  if (incomplete) throw createIncompleteVersionError(incomplete);
  // Another computer's permissions mean nothing here.
  const state = withEachFile(kept.state, (file) => ({ ...file, mode: undefined, stamp: undefined }));
  const adopted = async () => (await adopt(history.store), (await history.head(key)) as SlotHead);
  return putVersion(transaction, id, { ...kept, state }, taken, { adopt: adopted });
}
