// Carries out the decision on an incoming change.
import type { ChangeSide, Choice, IncomingChange } from '../../shared/backup.ts';
import { createStaleError } from '../../shared/saves/errors.ts';
import type { StoredVersion } from '../../shared/saves/read/summary.ts';
import { CONFIG } from '../../shared/saves/types.ts';
import { isLinked } from '../games/linked-game/index.ts';
import { toRecord } from '../games/linked-game/snapshot/record.ts';
import type { Store } from '../store/index.ts';
import { mergeConfig } from './config.ts';
import { assertNotMoved } from './placement.ts';
import type { LocalSlot, Replica } from './replica.ts';

function describeSide({ versions }: LocalSlot, versionId: string): ChangeSide {
  const { version, computer, time, size } = versions.get(versionId) as StoredVersion;
  return { version, versionId, computer: computer?.name ?? '', time, size };
}

export function createChange(local: LocalSlot, kind: IncomingChange['kind'], theirs: string): IncomingChange {
  const { key, slot = key, stored, head } = local;
  const name = stored.name || (toRecord(stored.meta)?.name ?? '');
  return { kind, slot, key, name, mine: describeSide(local, head), theirs: describeSide(local, theirs) };
}

/** Writes `version` to the game's files, while `adopt` makes it current. Throws `stale` if the slot changed meanwhile. */
async function writeVersion(
  replica: Replica,
  local: LocalSlot,
  version: string,
  adopt: (store: Store) => Promise<unknown>,
) {
  assertNotMoved(replica, local);
  const game = replica.entry.sources && local.key !== CONFIG ? await replica.game() : undefined;
  if (game && isLinked(game)) await game.applyVersion(local.key, version, { base: local.stored.version, adopt });
  else await adopt(replica.store);
  await replica.reload(local);
}

/** Applies a descendant of the current version under its own id, and any other version as a merge. */
async function applyVersion(replica: Replica, local: LocalSlot, version: string, kind?: IncomingChange['kind']) {
  const { key, stored, head } = local;
  const base = stored.version;
  const { isAncestor } = await replica.store.ancestry(key, local);
  if (kind !== 'conflict' && (version === head || isAncestor(head, version))) {
    return writeVersion(replica, local, version, (store) => store.adopt(key, version, { base }));
  }
  const { name, note, tags, version: restoredFrom } = await replica.store.describe(key, { version });
  const details = { name: name || stored.name, note: note || stored.note, tags: tags.length > 0 ? tags : stored.tags };
  const change = { reason: 'restore' as const, restoredFrom, merges: [version], base, details };
  await writeVersion(replica, local, version, (store) => store.overwrite(key, { slot: key, version }, change));
}

/** Makes a descendant current in the history, and leaves the game's files unchanged. */
export async function adoptInHistory(replica: Replica, local: LocalSlot, version: string): Promise<void> {
  await replica.withHistoryLock(() => replica.store.adopt(local.key, version, { base: local.stored.version }));
  await replica.reload(local);
}

/** Adds a version with the current content, whose parents are the current version and `merges`. */
export async function commitMerge(replica: Replica, local: LocalSlot, merges: string[]): Promise<void> {
  const change = { reason: 'details' as const, merges, base: local.stored.version };
  await replica.withHistoryLock(() => replica.store.commit(local.key, change));
  await replica.reload(local);
}

async function moveToTrash(replica: Replica, local: LocalSlot, version: string): Promise<void> {
  let entry: string;
  if (local.slot === undefined || replica.arriving.has(local.identity)) {
    await adoptInHistory(replica, local, version);
    entry = await replica.withHistoryLock(() => replica.store.deleteSlot(local.key));
  } else {
    await applyVersion(replica, local, version);
    entry = await (await replica.game()).deleteSlot(local.slot);
  }
  await replica.load(entry, true, local);
}

/** A `new` change has only one side, so `choice` does not apply to it. */
export async function resolveChange(replica: Replica, local: LocalSlot, change: IncomingChange, choice: Choice) {
  const { kind, mine, theirs } = change;
  if (local.head !== mine.versionId) throw createStaleError(change.slot);
  if (local.key === CONFIG) return mergeConfig(replica, local, theirs.versionId, choice);
  if (kind === 'new') await applyVersion(replica, local, theirs.versionId);
  else if (choice === 'mine') {
    // The files of an arriving slot may be absent, or newer than its last version.
    if (replica.arriving.has(local.identity) && kind !== 'deleted') await applyVersion(replica, local, local.head);
    await commitMerge(replica, local, [theirs.versionId]);
  } else if (kind === 'deleted') await moveToTrash(replica, local, theirs.versionId);
  else {
    await applyVersion(replica, local, theirs.versionId, kind);
    const versionIds = { before: mine.versionId, theirs: theirs.versionId, taken: local.head };
    await replica.appliedChanges.set(local, { ...versionIds, wasRunning: await replica.isGameRunning() });
  }
  await replica.setArriving(local.identity, false);
}
