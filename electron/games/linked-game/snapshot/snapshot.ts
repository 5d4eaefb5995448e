// From a slot on disk to its next version.
import { hasCode, SlotkeeperError } from '../../../../shared/errors.ts';
import type { SlotId } from '../../../../shared/model.ts';
import type { SlotState } from '../../../engines/layout.ts';
import type { VersionChange } from '../../../store/index.ts';
import type { Job } from '../../game.ts';
import { createRefusalError, retryWhileLocked } from '../scan/unreadable-files.ts';
import { digestChunks, sha256 } from '../../../filesystem/slot-file.ts';
import { describeSlot, getMainFile } from '../grouping/describe.ts';
import { layouts, listSlotPaths, getSaveTime, getWriteTime, type LiveSlot } from '../grouping/survey.ts';
import type { DirectoryTransaction } from '../transaction.ts';
import { stateAs } from '../write/slot-state.ts';
import { assessSave, markIfRewound, pinBeforeUnverifiable } from './damage.ts';
import { storeLoss } from './losses.ts';
import { slotMissing, unlessLost, type KeptVersion, type NewVersion, type SlotHead } from './history.ts';
import { compactPaths, containsPath } from './path-sets.ts';
import { readSlot, type ReadSlot } from './read-slot.ts';
import { contentDigest, RECORD_FORMAT, type SlotRecord } from './record.ts';
import { isOnlyRegrouped, listVersionPaths, detectRegrouping } from './regrouping.ts';

export interface Compared extends ReadSlot {
  live: LiveSlot;
  /** The newest version, unless there is none or it cannot be read. */
  previous?: KeptVersion;
  /** That version has all that can be read of the slot. */
  same: boolean;
}

export interface Snapshot extends Compared {
  head: SlotHead;
}

/** Throws if one of these paths of the slot, or by default any, could not be read. */
export function assertReadable({ unreadable }: ReadSlot, paths?: ReadonlySet<string | undefined>): void {
  for (const [path, problem] of unreadable) if (paths?.has(path) ?? true) throw createRefusalError(problem);
}

export async function compareSlot(transaction: DirectoryTransaction, live: LiveSlot, job?: Job): Promise<Compared> {
  const { history, folder } = transaction;
  const head = transaction.heads.get(live.id);
  const previous = head && (await unlessLost(history.load(head)));
  const { state, unreadable } = await readSlot(folder, live, previous, job);
  const objects = new Map(state.objects);
  for (const [name, path] of previous && unreadable.size > 0 ? listVersionPaths(folder, previous) : []) {
    const file = previous?.state.objects.get(name);
    if (file && containsPath([...unreadable.keys()], path)) objects.set(name, file);
  }
  const content = contentDigest({ ...state, objects });
  if (unreadable.size === 0) transaction.remember(live, content);
  return { live, state, unreadable, previous, same: previous !== undefined && transaction.headHas(live, content) };
}

/** `more` overrules what follows from the slot and its newest version. */
export async function createVersion(
  { heads, folder }: Pick<DirectoryTransaction, 'heads' | 'folder'>,
  live: LiveSlot,
  state: SlotState,
  change: VersionChange,
  more: Partial<SlotRecord> = {},
  describe = describeSlot,
): Promise<NewVersion> {
  const before = heads.get(live.id)?.record;
  const { entry, whole, emptyFolders } = state;
  const { name, playTime, location, level, money } = await describe(folder, live);
  const facts = { location, level, money, playTime };
  const record: SlotRecord = {
    format: RECORD_FORMAT,
    id: live.id,
    layout: live.layout.name,
    name,
    paths: compactPaths(listSlotPaths(live)),
    emptyFolders,
    main: getMainFile(live),
    content: contentDigest(state),
    // An index that is lost must not take the slot's entry with it.
    entry: entry
      ? {
          index: entry.index,
          base64: Buffer.from(entry.bytes).toString('base64'),
          digest: sha256(live.entryText ?? ''),
        }
      : before?.entry,
    whole,
    facts: Object.values(facts).some((fact) => fact !== undefined) ? facts : undefined,
    updated: getSaveTime(live),
    sources: folder.sources.map((source) => source.name).filter((own) => folder.listing.missing.get(own) !== 'absent'),
    unseen: before?.unseen,
    joined: before?.joined,
    ceded: before?.ceded,
    ...more,
  };
  return { record, state, change: { playTime, ...change } };
}

/** The version that a save by the game makes. Undefined where none of its files can be read. */
export async function gameSave(transaction: DirectoryTransaction, compared: Compared): Promise<NewVersion | undefined> {
  const { history, folder } = transaction;
  const { live, state, unreadable, previous } = compared;
  if (state.objects.size === 0 && unreadable.size > 0) return undefined;
  const head = transaction.heads.get(live.id);
  const { lost, isNarrower, ...grouping } = detectRegrouping(transaction, live, unreadable.keys(), previous);
  const save = head && previous && { history, head, layout: live.layout, state, previous, lostNames: lost, isNarrower };
  const { damage, shrunkFrom, isSuspect } = save ? await assessSave(save, folder.options) : {};

  // A save that was made while nobody watched is dated by its files, unless an old file was put back.
  const saved = getWriteTime(live);
  const time = saved > (head?.stored.updated ?? 0) && saved < Date.now() ? saved : undefined;
  const created = head ? undefined : Math.min(getSaveTime(live), time ?? Date.now());
  const stamp = unreadable.size === 0 ? transaction.provenStamp(live) : undefined;
  // A file that is only locked for now has not been lost.
  let breaks = isNarrower && lost.length === 0 ? unreadable.size === 0 : undefined;
  if (isSuspect || shrunkFrom !== undefined) breaks = true;
  const change: VersionChange = { reason: 'save', time, created, breaks };
  const isRegrouping = (previous && lost.length === 0 && isOnlyRegrouped(previous, state, grouping)) || undefined;
  const marks = { ...grouping, damage, shrunkFrom, stamp, isRegrouping };
  const version = await createVersion(transaction, live, state, change, marks);
  return previous && !isNarrower ? markIfRewound(version, previous) : version;
}

export async function commitVersion(transaction: DirectoryTransaction, version: NewVersion): Promise<SlotHead> {
  const { history, heads, folder } = transaction;
  const { id } = version.record;
  const previousHead = heads.get(id);
  if (previousHead) await storeLoss(transaction, previousHead, version.record);
  if (previousHead && version.record.shrunkFrom !== undefined)
    await unlessLost(pinBeforeUnverifiable(history, previousHead, folder.options));
  const head = await retryWhileLocked(folder, () => history.add(previousHead, version));
  heads.set(id, head);
  return head;
}

/** Without the password, a file of several slots is kept as one. Each slot gets its part of those versions later. */
export async function takeOverWholeVersions(transaction: DirectoryTransaction, live: LiveSlot): Promise<void> {
  const { history, heads, folder } = transaction;
  const [[name, file] = [], second] = live.files;
  const whole = file && live.part && !second ? heads.get(file.path) : undefined;
  if (!whole || !file || !name || layouts[whole.record.layout]?.parts) return;
  await folder.fact({ ...file, stamp: String(whole.stored.version) }, `taken over by ${live.id}`, async () => {
    const since = heads.get(live.id)?.stored.updated ?? -Infinity;
    for (const { version, time, reason } of (await history.versions(whole)).reverse()) {
      if (time <= since) continue;
      try {
        const [bytes] = (await history.load(whole, version)).state.objects.values();
        const objects = new Map(bytes ? [[name, bytes]] : []);
        const state = await stateAs({ objects, whole: true }, live.layout, live.id, live.id, folder.options);
        if (state.objects.size === 0 || contentDigest(state) === heads.get(live.id)?.record.content) continue;
        state.entry = await live.layout.index?.entry(folder, live.id);
        await commitVersion(
          transaction,
          await createVersion(transaction, live, state, { reason, time }, { updated: time }),
        );
      } catch (error) {
        // A version that was cut short has no parts.
        if (!(error instanceof SlotkeeperError) || hasCode(error, 'file-changed', 'ENOSPC')) throw error;
      }
    }
  });
}

/** Makes sure that the slot's newest version holds what can be read of it. Throws where that is nothing. */
export async function snapshotSlot(transaction: DirectoryTransaction, live: LiveSlot, job?: Job): Promise<Snapshot> {
  await takeOverWholeVersions(transaction, live);
  const compared = await compareSlot(transaction, live, job);
  const [problem] = compared.unreadable.values();
  if (problem && compared.state.objects.size === 0) throw new SlotkeeperError(problem.code, problem.text);
  const head = transaction.heads.get(live.id);
  if (head && compared.same) return { ...compared, head };
  const version = (await gameSave(transaction, compared)) as NewVersion;
  if (version.record.damage) transaction.waitIfSaving(live.id, live.files.values());
  return { ...compared, head: await commitVersion(transaction, version) };
}

/** Before these files of a snapshot are replaced, reads history's copies of them, and keeps them again if they are spoilt. */
export async function snapshotBeforeWrite(
  transaction: DirectoryTransaction,
  taken: Snapshot,
  paths: ReadonlySet<string>,
): Promise<void> {
  const { live, state } = taken;
  assertReadable(taken, paths);
  const kept = await unlessLost(transaction.history.load(taken.head));
  for (const [name, { path = '', digest }] of state.objects) {
    if (!paths.has(path) && !live.part) continue;
    const copy = kept?.state.objects.get(name);
    if (copy && (await unlessLost(digestChunks(copy.stream()))) === digest) continue;
    return void (await commitVersion(transaction, (await gameSave(transaction, taken)) as NewVersion));
  }
}

/** The history of a slot that is in the folder, brought up to date as far as it can be read, or of one that is not. */
export async function readSlotHead(transaction: DirectoryTransaction, id: SlotId): Promise<SlotHead> {
  const live = transaction.survey.slots.get(id);
  if (live) await takeOverWholeVersions(transaction, live);
  if (live && !transaction.matchesHead(live)) {
    await snapshotSlot(transaction, live).catch((error: unknown) => {
      if (!transaction.heads.has(id) || !hasCode(error, 'EBUSY', 'EPERM', 'EACCES', 'ENOSPC')) throw error;
    });
  }
  const head = transaction.heads.get(id);
  if (!head) throw slotMissing(id);
  return head;
}
