// Derives a slot's incoming changes from the other computers' heads, by ancestry, and applies those that need no decision.
import type { IncomingChange } from '../../shared/backup.ts';
import { hasCode } from '../../shared/errors.ts';
import { SETTINGS } from '../../shared/model.ts';
import { CONFIG, STANDING } from '../../shared/saves/types.ts';
import { trashAbsentSlot } from './absent-slots.ts';
import { adoptInHistory, commitMerge, createChange, resolveChange } from './apply.ts';
import { compareConfig, mergeConfig } from './config.ts';
import { getDigests, listSameSaveAncestors } from './content-digests.ts';
import type { HoldDetector } from './holds.ts';
import { hasBoundSources } from './placement.ts';
import type { RemoteHead } from './receive.ts';
import type { LocalSlot, Replica } from './replica.ts';

/** The game is saving, holds its files open, or has just saved. The next sync retries. */
const TRANSIENT_ERRORS = ['stale', 'file-changed', 'in-use', 'busy'];

export interface ReconcileContext {
  replica: Replica;
  local: LocalSlot;
  remotes: RemoteHead[];
  holds: HoldDetector;
  /** The kinds of change that the user has agreed to. */
  acceptedKinds: readonly IncomingChange['kind'][];
  /** Whether a version is in another computer's files. */
  isRemoteVersion(versionId: string): boolean;
  /** Whether a computer that has the slot is known to have the same game. */
  isConfirmed(): boolean;
}

/** The local head moved, so the changes must be derived again. */
type Restart = undefined;

/** Relates the remote heads to `local.head`, which it reads at each call. */
async function compareHeads({ replica, local, remotes }: ReconcileContext) {
  const { isAncestor } = await replica.store.ancestry(local.key, local);
  const isWithin = (id: string, tip: string) => id === tip || isAncestor(id, tip);
  const precedes = (id: string, tip: string) =>
    isAncestor(id, tip) ||
    (id !== tip &&
      remotes.some(({ head, earlierHeads }) => head === tip && earlierHeads.some((old) => isWithin(id, old))));
  const tips = remotes.filter(({ head }) => !remotes.some((other) => precedes(head, other.head)));
  const deleted = tips.filter(({ trashed }) => trashed && !STANDING.includes(local.key)).map(({ head }) => head);
  // Each computer retains its own backup files until the save itself changes.
  const otherHeads = tips.map(({ head }) => head).filter((head) => !isWithin(head, local.head));
  const ownAncestors = otherHeads.length > 0 ? await listSameSaveAncestors(replica, local, local.head) : [];
  const unplayedHeads = new Set<string>();
  for (const head of otherHeads) {
    const ancestors = await listSameSaveAncestors(replica, local, head);
    if (ancestors.some((id) => isWithin(id, local.head))) unplayedHeads.add(head);
  }
  return {
    isAncestor,
    deleted,
    live: [...new Set(tips.map(({ head }) => head))].filter((head) => !deleted.includes(head)).sort(),
    /** Whether the game deleted the slot's files on every computer that is at this head. */
    isAbsent: (id: string) => tips.every(({ head, absent }) => head !== id || absent),
    isAhead: (id: string) => !isWithin(id, local.head) && !unplayedHeads.has(id),
    /** Whether it descends from a version since which only the local backup files have changed. */
    continuesSave: (id: string) => ownAncestors.some((ancestor) => isWithin(ancestor, id)),
    /** By recorded ancestry, which the store requires for adopting a version. */
    descends: (id: string) => isWithin(local.head, id),
    /** Also across a gap in the other computer's chain. */
    follows: (id: string) => id === local.head || precedes(local.head, id),
  };
}

type Heads = Awaited<ReturnType<typeof compareHeads>>;

async function getContentDigest(replica: Replica, local: LocalSlot, version: string): Promise<string> {
  return (await getDigests(replica, local, version)).content;
}

/** Joins two heads with equal content. If both computers merged two merges, there would be two heads again. */
async function joinEqualHeads(replica: Replica, local: LocalSlot, version: string, descends: boolean): Promise<void> {
  if (descends) return adoptInHistory(replica, local, version);
  const isMerge = (id: string) => (local.versions.get(id)?.parents?.length ?? 0) > 1;
  if (!isMerge(version) || !isMerge(local.head) || local.head < version) await commitMerge(replica, local, [version]);
}

/** The config is not a save, so it follows automatically, except for the parts that both computers changed. */
async function findConfigChanges(
  { replica, local }: ReconcileContext,
  heads: Heads,
): Promise<IncomingChange[] | Restart> {
  await replica.setArriving(local.identity, false);
  const changes: IncomingChange[] = [];
  const previousHead = local.head;
  for (const id of heads.live.filter(heads.isAhead)) {
    const { isEqual, disputed } = await compareConfig(replica, local, id);
    if (heads.descends(id) || isEqual) await joinEqualHeads(replica, local, id, heads.descends(id));
    else if (disputed.length === 0) await mergeConfig(replica, local, id, 'mine');
    else changes.push({ ...createChange(local, 'conflict', id), parts: disputed });
    if (local.head !== previousHead) return undefined;
  }
  return changes;
}

/** For a slot that came from another computer, and is not among the game's files yet. */
async function findArrivalChanges(context: ReconcileContext, heads: Heads): Promise<IncomingChange[]> {
  const { replica, local, holds } = context;
  if (!context.isRemoteVersion(local.head)) {
    if (heads.live.length === 0) await replica.setArriving(local.identity, false);
    const createConflict = async (id: string) => ({
      ...createChange(local, 'conflict', id),
      hold: await holds.findForNewSlot(local, id),
    });
    return Promise.all(heads.live.map(createConflict));
  }
  const candidates = heads.live.filter(heads.follows);
  const next = candidates.find((id) => !heads.isAbsent(id)) ?? candidates[0] ?? local.head;
  const isAbsent = candidates.length > 0 && heads.live.every(heads.isAbsent) && !STANDING.includes(local.key);
  if (!isAbsent && hasBoundSources(replica, local)) {
    return [{ ...createChange(local, 'new', next), hold: await holds.findForNewSlot(local, next) }];
  }
  if (heads.descends(next)) await adoptInHistory(replica, local, next);
  if (isAbsent) await trashAbsentSlot(replica, local);
  return [];
}

/** Whether the other computer reached the local content by itself, as by the same correction, and then continued. */
async function passesThroughContent({ replica, local }: ReconcileContext, heads: Heads, tip: string, digest: string) {
  const headSize = local.versions.get(local.head)?.size;
  for (const [id, { size, damage }] of local.versions) {
    const isCandidate = !damage && size === headSize && heads.isAhead(id) && heads.isAncestor(id, tip);
    if (isCandidate && (await getContentDigest(replica, local, id)) === digest) return true;
  }
  return false;
}

/** Returns the version in which the user resolved a conflict with the local head on another computer, up to `tip`. */
function findResolution({ local, remotes }: ReconcileContext, { isAncestor }: Heads, tip: string): string | undefined {
  const disputed = remotes.flatMap(({ formerlyDisputed }) => formerlyDisputed);
  // Declining a newer save also makes a merge, but only of a version with its own ancestor.
  const conflicts = (id: string) =>
    id !== local.head && (disputed.includes(id) || (!isAncestor(id, local.head) && !isAncestor(local.head, id)));
  const isResolution = (parents: string[] = []) => parents.includes(local.head) && parents.some(conflicts);
  return [...local.versions].find(
    ([id, { parents }]) => isResolution(parents) && (id === tip || isAncestor(id, tip)),
  )?.[0];
}

/** Whether the local head is the user's decision against a version with this content. */
async function wasDeclined({ replica, local }: ReconcileContext, digest: string): Promise<boolean> {
  const [, ...merged] = local.versions.get(local.head)?.parents ?? [];
  for (const id of merged.filter((parent) => local.versions.has(parent))) {
    if ((await getContentDigest(replica, local, id)) === digest) return true;
  }
  return false;
}

/** For a slot that this computer has too. */
async function findSaveChanges(context: ReconcileContext, heads: Heads): Promise<IncomingChange[] | Restart> {
  const { replica, local, remotes, holds } = context;
  const ahead = heads.live.filter((id) => heads.isAhead(id) && !(local.isAbsent && heads.isAbsent(id)));
  // If the slot was deleted in its local state and then created again, only the other computer has changed it.
  const wasRecreated = heads.deleted.some(heads.descends) && ahead.length === 1;
  const changes: IncomingChange[] = [];
  for (const id of ahead) {
    const { content: ownDigest, save: ownSaveDigest } = await getDigests(replica, local, local.head);
    const { content: digest, save: saveDigest } = await getDigests(replica, local, id);
    if (digest === ownDigest) {
      const previousHead = local.head;
      await joinEqualHeads(replica, local, id, heads.descends(id));
      if (local.head !== previousHead) return undefined;
      continue;
    }
    if (saveDigest === ownSaveDigest) {
      if (heads.descends(id)) continue;
      await commitMerge(replica, local, [id]);
      return undefined;
    }
    const isDisputed = remotes.some(({ head, disputed }) => disputed && head === id);
    const isNewer =
      !isDisputed &&
      (heads.follows(id) ||
        wasRecreated ||
        heads.continuesSave(id) ||
        (await passesThroughContent(context, heads, id, ownDigest)));
    const resolution = isNewer ? findResolution(context, heads, id) : undefined;
    const hold = await holds.find(local, id, isNewer ? (resolution ?? local.head) : id);
    // Each computer may keep its own settings, and would otherwise ask the other again after every answer.
    const isPerComputer = hold === 'signed' || local.slot === SETTINGS;
    if (isPerComputer && (await wasDeclined(context, digest))) continue;
    const isResolved = (resolution === id && !isPerComputer) || undefined;
    changes.push({ ...createChange(local, isNewer ? 'newer' : 'conflict', id), hold, isResolved });
  }
  return changes;
}

async function findChanges(context: ReconcileContext): Promise<IncomingChange[] | Restart> {
  const { replica, local } = context;
  const heads = await compareHeads(context);
  if (local.trashed) {
    // Continuing with a slot outweighs deleting it.
    const isInUse = (id: string) => !heads.isAbsent(id) && (heads.isAhead(id) || (local.isAbsent && id === local.head));
    if (!heads.live.some(isInUse)) return [];
    await replica.setArriving(local.identity, true);
    await replica.load(await replica.withHistoryLock(() => replica.store.undelete(local.key)), false, local);
    local.isAbsent = false;
  }
  if (!local.head) {
    const [first] = heads.live;
    await (first ? adoptInHistory(replica, local, first) : replica.setArriving(local.identity, false));
    if (!first) return [];
  }
  if (local.key === CONFIG) return findConfigChanges(context, heads);
  const isUnopposed = (id: string) => heads.descends(id) || heads.continuesSave(id);
  const deletion = heads.live.some(heads.isAhead) ? undefined : heads.deleted.find(isUnopposed);
  if (deletion) return [createChange(local, 'deleted', deletion)];
  return replica.arriving.has(local.identity) ? findArrivalChanges(context, heads) : findSaveChanges(context, heads);
}

function hasLocalSaves({ entry, arriving, receivedAbsent, slots }: Replica): boolean {
  const hasFiles = ({ identity, head, slot }: LocalSlot) => head && slot && !arriving.has(identity);
  return !entry.sources || slots.some((other) => hasFiles(other) && !receivedAbsent.has(other.identity));
}

/** Holds what would be added to the saves of a game that may only have the same name, unless the user asked for that. */
function holdIfUnconfirmed(context: ReconcileContext, changes: IncomingChange[]): IncomingChange[] {
  const { replica, acceptedKinds, isConfirmed } = context;
  const isAffected = ({ kind, hold, parts }: IncomingChange) =>
    !hold && !parts && (kind === 'conflict' || (kind === 'new' && !acceptedKinds.includes(kind)));
  if (!changes.some(isAffected) || !hasLocalSaves(replica) || isConfirmed()) return changes;
  return changes.map((change) => (isAffected(change) ? { ...change, hold: 'unconfirmed' } : change));
}

function isAutomatic({ replica, local, acceptedKinds }: ReconcileContext, change: IncomingChange): boolean {
  if (change.hold) return false;
  if (change.isResolved || acceptedKinds.includes(change.kind)) return true;
  if (!replica.arriving.has(local.identity)) return false;
  // A new slot replaces nothing. Only the first files that a game gets on this computer need the user's consent.
  return change.kind === 'deleted' || hasLocalSaves(replica);
}

/** Returns the changes that remain for the user. `isPostponed` is set if the game was in the way. */
export async function reconcileSlot(context: ReconcileContext) {
  const { replica, local } = context;
  let wasApplied = false;
  let changes: IncomingChange[] = [];
  try {
    for (;;) {
      const found = await findChanges(context);
      if (!found) continue;
      changes = holdIfUnconfirmed(context, found);
      const change = changes.find(({ kind }) => kind !== 'conflict');
      if (!change || !isAutomatic(context, change)) return { wasApplied, changes, isPostponed: false };
      const isHistoryOnly = replica.arriving.has(local.identity) && change.kind === 'deleted';
      await resolveChange(replica, local, change, 'theirs');
      wasApplied ||= !isHistoryOnly;
    }
  } catch (error) {
    if (!hasCode(error, ...TRANSIENT_ERRORS)) throw error;
    await replica.reload(local);
    if (hasCode(error, 'stale')) changes = (await findChanges(context)) ?? [];
    return { wasApplied, changes, isPostponed: true };
  }
}
