// Gives a slot a state, on disk and in the history, or takes it away.
import { posix } from 'node:path';
import { hasCode } from '../../../../shared/errors.ts';
import type { SlotId } from '../../../../shared/model.ts';
import { DATABASE_PARTS } from '../../../engines/generic/companions.ts';
import type { KnownSlot, Layout, SlotState } from '../../../engines/layout.ts';
import type { VersionChange } from '../../../store/index.ts';
import { listOwners } from '../snapshot/absent.ts';
import type { NewVersion, SlotHead } from '../snapshot/history.ts';
import { compactPaths, unlessEmpty } from '../snapshot/path-sets.ts';
import type { SlotRecord } from '../snapshot/record.ts';
import {
  assertReadable,
  commitVersion,
  snapshotBeforeWrite,
  snapshotSlot,
  createVersion,
  type Snapshot,
} from '../snapshot/snapshot.ts';
import { readChunks } from '../../../filesystem/read-chunks.ts';
import { retryOnFileChange } from '../scan/save-directory.ts';
import { createRefusalError } from '../scan/unreadable-files.ts';
import { createSlotFile, type SlotFile } from '../../../filesystem/slot-file.ts';
import { isListed, listSlotPaths, getSaveTime, type LiveSlot } from '../grouping/survey.ts';
import { describeState } from '../timeline/stored-slot.ts';
import type { DirectoryTransaction } from '../transaction.ts';
import { loadContainerEntries } from './container-swap.ts';
import { replaceEmptyDirectories } from './empty-directories.ts';
import { inTheWay, type Replacement } from './plan.ts';
import { replaceFiles } from './replace-files.ts';
import { wholeFiles } from './shared-file.ts';
import { listEmptyDirectories, getTargetPath, stateAs, withEachFile } from './slot-state.ts';

export interface Target {
  layout: Layout;
  id: SlotId;
  /** The slot as it is now, where the caller has taken that. */
  taken?: Snapshot;
}

export interface Putting {
  /** Runs between the disk and the version, to pick the slot's history. */
  claim?: () => Promise<void>;
  /** By default the slot counts as sound, and as updated now. */
  record?: Partial<SlotRecord>;
  /** Brings the history up to date, in place of a new version. */
  adopt?: () => Promise<SlotHead>;
}

/** A database would replay the journal of another state over its restored file. */
export function staleJournals({ folder }: DirectoryTransaction, written: ReadonlySet<string>): string[] {
  const beside = [...written].flatMap((path) => DATABASE_PARTS.map((ending) => path + ending));
  return beside.filter((path) => folder.listing.files.has(path) && !written.has(path));
}

/** Every file that is about to go is in the history first, and reads back from there. `kept` are known to be. */
export async function secureAll(
  transaction: DirectoryTransaction,
  changes: readonly Replacement[],
  taken?: Snapshot,
  kept: string[] = [],
) {
  const { survey, folder } = transaction;
  const paths = new Set<string>();
  for (const { path, file, isIndex } of changes) {
    const listed = folder.listing.files.get(path);
    transaction.written.add(path);
    if (!listed || (file && folder.knownDigest(listed) === file.digest)) continue;
    if (!isIndex && !survey.shared.has(path) && !kept.includes(path) && listOwners(survey, [path]).length === 0)
      throw inTheWay(path);
    paths.add(path);
  }
  for (const owner of listOwners(survey, paths)) {
    const isTaken = owner.id === taken?.live.id;
    // The other slots of a shared file keep their bytes.
    if (!isTaken && owner.part && transaction.matchesHead(owner)) continue;
    await snapshotBeforeWrite(transaction, isTaken ? taken : await snapshotSlot(transaction, owner), paths);
  }
}

async function indexChange(
  { folder, heads }: DirectoryTransaction,
  { layout, id }: Target,
  state?: SlotState,
): Promise<Replacement[]> {
  if (!layout.index?.update || !isListed(id)) return [];
  const name = (state?.entry ?? heads.get(id)?.record.entry)?.index;
  const [, problem] = [...folder.listing.unreadable].find(([path]) => posix.basename(path) === name) ?? [];
  if (problem) throw createRefusalError(problem);
  const change = await layout.index.update(folder, id, state);
  return change ? [{ path: change.path, file: createSlotFile(change.bytes), isIndex: true }] : [];
}

/** Changes the game's files, and hands the slot as it was written to `record`. The files of `state` have their paths. */
async function write<Result>(
  transaction: DirectoryTransaction,
  target: Target,
  state: SlotState | undefined,
  withIndex: boolean,
  record: (written: SlotState) => Promise<Result>,
): Promise<Result> {
  const { folder, survey, history } = transaction;
  const { layout, id, taken } = target;
  const live = survey.slots.get(id);
  const asChanges = (files: Iterable<SlotFile>) => Array.from(files, (file) => ({ path: file.path as string, file }));
  if (layout.parts) {
    const places = new Map(
      [...(live?.files ?? []), ...(state?.objects ?? [])].map(([name, { path }]) => [name, path as string]),
    );
    // Putting a ruined file together again takes the newest versions of all its slots.
    await secureAll(
      transaction,
      Array.from(places.values(), (path) => ({ path })),
      taken,
    );
    const objects = await wholeFiles(transaction, layout.parts, id, places, state);
    const written = await stateAs({ objects, whole: true, entry: state?.entry }, layout, id, id, folder.options);
    return replaceFiles(folder, asChanges(objects.values()), history.journal, () => record(written));
  }

  const files = asChanges(state?.objects.values() ?? []);
  const wanted = new Set(files.map(({ path }) => path));
  const surplus = [...listSlotPaths(live), ...staleJournals(transaction, wanted)];
  const unseen = state ? taken?.unreadable : undefined;
  const own = [
    ...[...new Set(surplus)].filter((path) => !wanted.has(path) && !unseen?.has(path)).map((path) => ({ path })),
    ...files,
  ];
  const index = withIndex ? await indexChange(transaction, target, state) : [];
  const emptyFolders = [
    listEmptyDirectories(folder, live?.layout ?? layout, id, live),
    listEmptyDirectories(folder, layout, id, state),
  ] as const;
  // Should we be killed halfway, the index never lists a slot that is not there.
  const changes = state ? [...own, ...index] : [...index, ...own];
  await secureAll(transaction, changes, taken);
  const result = await replaceFiles(folder, changes, history.journal, () => record(state ?? { objects: new Map() }));
  replaceEmptyDirectories(folder.paths, ...emptyFolders);
  for (const path of wanted) transaction.written.add(path);
  return result;
}

/** A file that we wrote, for the history to keep. It may have come from that same history, which is busy by then. */
function asWritten({ folder }: DirectoryTransaction, file: SlotFile): SlotFile {
  const { path = '' } = file;
  const listed = folder.listing.files.get(path);
  const stamp = listed?.stamp === file.stamp ? file.stamp : undefined;
  if (folder.split(path).source.container) return { ...file, stamp };
  return { ...file, stamp, link: listed?.link, stream: () => readChunks(folder.paths.placeOf(path)) };
}

/** Sees what the files that we wrote have become. To start over would write them a second time. */
export async function surveyWritten(transaction: DirectoryTransaction, ...known: KnownSlot[]): Promise<void> {
  await retryOnFileChange(() => transaction.catchUp(() => false, ...known)).catch((error: unknown) => {
    if (!hasCode(error, 'file-changed')) throw error;
  });
}

/** Returns the slot's new head. A file without a path goes where the layout says. */
export async function writeSlot(
  transaction: DirectoryTransaction,
  target: Target,
  wanted: SlotState,
  change: VersionChange,
  putting: Putting = {},
) {
  const { layout, id } = target;
  const updated = Date.now();
  const links = new Map(transaction.history.readHealth().links);
  const located = withEachFile(wanted, (file, name) => {
    const path = getTargetPath(transaction.folder, layout, id, name, file.path);
    return { ...file, path, link: links.get(path), modified: file.modified ?? updated };
  });
  const state = await loadContainerEntries(transaction.folder, located);
  const paths = compactPaths(Array.from(state.objects.values(), ({ path }) => path as string));
  // An edit changes neither the index nor which files there are.
  const isEdit = change.reason === 'edit' && target.taken !== undefined;
  let unrecorded: NewVersion | undefined;
  const newHead = await write(transaction, target, state, !isEdit, async (written) => {
    if (!isEdit) await surveyWritten(transaction, { id, layout: layout.name, paths });
    await putting.claim?.();
    if (putting.adopt) return transaction.heads.set(id, await putting.adopt()).get(id) as SlotHead;

    // Only the index is read again. Should the game have saved already, that is the next snapshot's to keep.
    const { folder, survey } = transaction;
    const live: LiveSlot = survey.slots.get(id) ?? { id, name: id, layout, files: new Map(), indexes: [] };
    const entry = isEdit ? undefined : await live.layout.index?.entry(folder, id).catch(() => undefined);
    // An older version may have called its objects otherwise.
    const names = new Map(Array.from(live.files, ([name, { path }]) => [path, name]));
    const objects = new Map(
      Array.from(written.objects, ([name, file]) => [names.get(file.path ?? '') ?? name, asWritten(transaction, file)]),
    );
    const unseen = compactPaths([
      ...(transaction.heads.get(id)?.record.unseen ?? []),
      ...(target.taken?.unreadable.keys() ?? []),
    ]);
    const more = { paths, unseen: unlessEmpty(unseen), updated, byUs: true, ...putting.record };
    const recorded = { ...written, objects, entry: entry ?? written.entry };
    const describe = isEdit ? () => describeState(folder, live, recorded) : undefined;
    const version = await createVersion(transaction, live, recorded, change, more, describe);
    return commitVersion(transaction, version).catch((error: unknown) => {
      // The history has both the restored files and the replaced ones, so a full disk is no reason to roll back.
      const head = transaction.heads.get(id);
      if (!head || change.reason !== 'restore' || !hasCode(error, 'ENOSPC')) throw error;
      unrecorded = version;
      return head;
    });
  });
  // The replaced files have been freed by now. If that is not enough, the next snapshot records the restored ones.
  return unrecorded ? commitVersion(transaction, unrecorded).catch(() => newHead) : newHead;
}

/** Takes the slot out of the folder and the index, and returns its entry in the trash. */
export async function removeSlot(transaction: DirectoryTransaction, taken: Snapshot): Promise<string> {
  const { live, head, state } = taken;
  assertReadable(taken);
  // The same bytes under a later time made no version, but the slot should come back with that time.
  if (!live.part && getSaveTime(live) > head.record.updated) {
    await commitVersion(
      transaction,
      await createVersion(transaction, live, state, { reason: 'details' }, { damage: head.record.damage }),
    );
  }
  return write(transaction, { layout: live.layout, id: live.id, taken }, undefined, true, async () => {
    const entry = await transaction.history.store.deleteSlot(head.stored.id);
    transaction.heads.delete(live.id);
    return entry;
  });
}
