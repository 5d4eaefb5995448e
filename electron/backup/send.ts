// Updates this computer's chain of a slot. It removes only this computer's files, and only after replacing them.
import { hasCode, SlotkeeperError } from '../../shared/errors.ts';
import { DAY } from '../../shared/saves/history/retention.ts';
import { getSubject, isLinear, type Bundle, type Chain, type SlotLabel } from './chain.ts';
import type { Rules } from './corrections.ts';
import { GAME_SUBJECT } from './file-names.ts';
import type { GameDirectory } from './game-directory.ts';
import type { Agreement } from './identity/agree.ts';
import { createGameLabel } from './identity/create-label.ts';
import { packMarks, sameMarks, type Marks } from './marks.ts';
import { getCompactedTime, type LocalSlot, type Replica } from './replica.ts';
import type { ActiveSettings } from './settings.ts';

/** A chain restarts at this length if more than half of its versions were pruned locally. */
const MIN_RESTART_LENGTH = 32;
const MAX_CHAIN_LENGTH = 512;
/** Fewer bytes are not worth rewriting as deltas. */
const MIN_COMPACTED_BYTES = 16 * 1024;

export interface SendContext {
  replica: Replica;
  directory: GameDirectory;
  settings: ActiveSettings;
  /** Every computer in the backup directory reads bundles of deltas. */
  allowsDeltas: boolean;
  /** Also sends the versions that were pruned for the budget. */
  resendsPruned?: boolean;
  signal?: AbortSignal;
}

export interface SlotUpdate {
  local: LocalSlot;
  /** This computer's chain of the slot. */
  ownChain?: Chain;
  marks: Marks;
  /** The marks in `ownChain`. */
  sentMarks: Marks;
  /** The ids of the versions to remove from the chain for the budget. */
  pruneIds?: ReadonlySet<string>;
  /** Repairs the local slot. It is called before a chain is replaced, which may hold the only intact copy. */
  repair(): Promise<void>;
}

type BundleContent = Pick<SlotLabel, 'versions' | 'marks' | 'deltas' | 'floor' | 'budget'>;

/** A chain from before a change of the backup's or the store's password must be replaced. */
function hasCurrentKeys({ replica, settings }: SendContext, { bundles }: Chain): boolean {
  const fingerprint = replica.passwordFingerprint;
  return bundles.every(({ lock, label }) => lock === settings.lock && label.sealed === fingerprint);
}

/**
 * Whether to rewrite the chain as deltas: its plain bundles that local compaction has processed since outweigh half of
 * its delta bundle. Waiting for compaction lets the new bundle reuse those deltas, and keeps this out of play time.
 */
function isCompactable({ replica, allowsDeltas }: SendContext, { bundles, versions }: Chain): boolean {
  const compactedTime = allowsDeltas && versions.size > 1 && getCompactedTime(replica.store.root);
  if (!compactedTime) return false;
  const [first] = bundles;
  const plainBundles = bundles.filter(({ label, number }) => !label.deltas && number < compactedTime);
  const plainBytes = plainBundles.reduce((sum, { body }) => sum + body.size, 0);
  return plainBytes > Math.max(MIN_COMPACTED_BYTES, first.label.deltas ? first.body.size / 2 : 0);
}

function isAppendable(context: SendContext, chain: Chain): boolean {
  if (chain.bundles[0].label.deltas && !context.allowsDeltas) return false;
  if (chain.last.erased || !isLinear(chain) || !hasCurrentKeys(context, chain)) return false;
  return !context.directory.hasFaultyFile(chain.writer, chain.subject);
}

/** A slot that is in the trash only because its game deleted it elsewhere must not be deleted on other computers. */
function getSlotState({ head, trashed, isAbsent, disputed }: LocalSlot) {
  return {
    head,
    trashed: (trashed && !isAbsent) || undefined,
    absent: isAbsent || undefined,
    disputed: disputed || undefined,
  };
}

function writeBundle(context: SendContext, local: LocalSlot, content: BundleContent, previous?: Bundle) {
  const { replica, directory, signal } = context;
  const { key, uid, slot, trashed } = local;
  const label = {
    uid,
    slot,
    ...getSlotState(local),
    after: previous?.number,
    sealed: replica.passwordFingerprint,
    ...content,
  };
  const options = {
    versions: content.versions,
    deltas: content.deltas,
    since: previous && [previous.label.head],
    trashed,
    signal,
  };
  const body = content.versions.length > 0 ? replica.store.bundle(key, options) : undefined;
  return directory.addFile(replica.writer, getSubject(label), label, body);
}

async function filterIntact({ store }: Replica, { key, trashed }: LocalSlot, ids: string[]): Promise<string[]> {
  const intactIds: string[] = [];
  for (const id of ids) {
    try {
      for await (const _ of store.bundle(key, { versions: [id], trashed }));
      intactIds.push(id);
    } catch (error) {
      if (!hasCode(error, 'damaged', 'version-missing')) throw error;
    }
  }
  return intactIds;
}

/** Calls `write` with `ids`, or with the intact ones if some are damaged locally. Throws if the head is damaged. */
async function writeIntact(
  replica: Replica,
  local: LocalSlot,
  ids: string[],
  write: (ids: string[]) => Promise<number>,
) {
  try {
    return await write(ids);
  } catch (error) {
    if (!hasCode(error, 'damaged', 'version-missing')) throw error;
    const intactIds = await filterIntact(replica, local, ids);
    await replica.reload(local);
    if (ids.includes(local.head) && !intactIds.includes(local.head)) throw error;
    return write(intactIds);
  }
}

/**
 * Removes the files that precede the chain starting at `startNumber`, which contains `currentIds`. They all stay while
 * they may contain the last copy of a version that is damaged locally.
 */
async function removeSuperseded(
  context: SendContext,
  update: SlotUpdate,
  startNumber: number,
  currentIds: Set<string>,
) {
  const { replica, directory } = context;
  const { local, ownChain } = update;
  const subject = getSubject(local);
  const files = directory.listFiles(replica.writer, subject).filter(({ number }) => number < startNumber);
  const bundles = [...(ownChain?.superseded ?? []), ...(ownChain?.bundles ?? [])];
  const isOnlyThere = (id: string) => {
    const version = local.versions.get(id);
    return !currentIds.has(id) && (version ? version.damage !== undefined : local.hasLostManifest);
  };
  const mayHoldLastCopy = files.some(({ name }) => {
    const label = bundles.find((bundle) => bundle.name === name)?.label;
    return (label?.versions ?? [...local.versions.keys()]).some(isOnlyThere);
  });
  if (!mayHoldLastCopy) await directory.removeFilesBefore(replica.writer, subject, startNumber);
}

/** Returns the ids, oldest first, that the chain should contain. `floor` is that of `chain`, if it still applies. */
async function selectVersions(replica: Replica, { local, pruneIds }: SlotUpdate, chain?: Chain, floor?: string) {
  const ancestry = floor ? await replica.store.ancestry(local.key, local) : undefined;
  const wasPruned = (id: string) => floor !== undefined && !chain?.versions.has(id) && ancestry?.isAncestor(id, floor);
  const selected = [...local.versions].filter(
    ([id, { pinned }]) => id === local.head || pinned || !(pruneIds?.has(id) || wasPruned(id)),
  );
  return selected.map(([id]) => id).reverse();
}

/** Returns the number of versions that the backup did not have from this computer. */
export async function sendSlot(context: SendContext, update: SlotUpdate): Promise<number> {
  const { replica, settings } = context;
  const { local, ownChain, marks, sentMarks, pruneIds } = update;
  const { damage } = local.stored;
  if (damage) throw new SlotkeeperError(damage.code, damage.text);
  const chain = ownChain && isAppendable(context, ownChain) ? ownChain : undefined;
  const start = chain?.bundles[0].label;
  const hasMoreRoom = start?.floor !== undefined && (context.resendsPruned || settings.budget > (start.budget ?? 0));
  const floor = hasMoreRoom ? undefined : start?.floor;
  const selectedIds = await selectVersions(replica, update, chain, floor);
  const packAllMarks = async () => (marks.size > 0 ? packMarks(replica, marks) : undefined);

  async function restartChain(): Promise<number> {
    const hasFiles = context.directory.listFiles(replica.writer, getSubject(local)).length > 0;
    if (hasFiles) await update.repair();
    const ids = hasFiles ? await selectVersions(replica, update, chain, floor) : selectedIds;
    return writeIntact(replica, local, ids, async (versions) => {
      const newFloor = pruneIds?.size ? local.head : floor;
      const budget = newFloor ? settings.budget : undefined;
      const isCompacted = context.allowsDeltas && versions.length > 1 && getCompactedTime(replica.store.root);
      const number = await writeBundle(context, local, {
        deltas: isCompacted ? true : undefined,
        versions,
        marks: await packAllMarks(),
        floor: newFloor,
        budget,
      });
      if (hasFiles && (!chain || pruneIds || hasMoreRoom))
        await removeSuperseded(context, update, number, new Set(versions));
      return versions.filter((id) => !ownChain?.versions.has(id)).length;
    });
  }

  if (!chain) return restartChain();
  // A sync tool may deliver a removal before the file that replaces it, so superseded files stay for a day.
  const settledStart = [...chain.superseded, chain.bundles[0]].findLast(
    ({ label, number }) => label.after === undefined && (pruneIds || Math.abs(Date.now() - number) > DAY),
  );
  if (settledStart) await removeSuperseded(context, update, settledStart.number, chain.versions);
  const obsoleteCount = chain.versions.size - selectedIds.filter((id) => chain.versions.has(id)).length;
  const maxLength = 2 * obsoleteCount > chain.versions.size ? MIN_RESTART_LENGTH : MAX_CHAIN_LENGTH;
  if (
    chain.bundles.length >= maxLength ||
    isCompactable(context, chain) ||
    hasMoreRoom ||
    (pruneIds && obsoleteCount > 0)
  )
    return restartChain();

  const hasSameMarks = sameMarks(marks, sentMarks);
  const isUnchanged = Object.entries(getSlotState(local)).every(
    ([key, value]) => value === (chain.last[key as keyof SlotLabel] || undefined),
  );
  const newIds = selectedIds.filter((id) => !chain.versions.has(id));
  return writeIntact(replica, local, newIds, async (versions) => {
    if (versions.length === 0 && hasSameMarks && isUnchanged) return 0;
    const content = { versions, marks: hasSameMarks ? undefined : await packMarks(replica, marks) };
    await writeBundle(context, local, content, chain.bundles.at(-1));
    return versions.length;
  });
}

/**
 * Only the version ids of an erased slot remain, so that no other computer restores it. With `wasPruned` no user deleted
 * it, so the other computers are not asked to.
 */
export async function sendErasure(context: SendContext, chain: Chain, wasPruned: boolean): Promise<void> {
  const { replica, directory } = context;
  if (chain.last.erased && hasCurrentKeys(context, chain)) return;
  const { uid, slot, head, erased = [...chain.versions] } = chain.last;
  const state = wasPruned && !chain.last.trashed ? { absent: true } : { trashed: true };
  const label = { uid, slot, head, ...state, versions: [], erased, sealed: replica.passwordFingerprint };
  const number = await directory.addFile(replica.writer, chain.subject, label);
  await directory.removeFilesBefore(replica.writer, chain.subject, number);
}

/** Writes two copies, because no other computer can use any of the game's bundles without the label. */
export async function sendGameLabel(
  { replica, directory, settings }: SendContext,
  agreement: Agreement,
  rules: Rules,
): Promise<void> {
  const { writer } = replica;
  const sent = directory.games.get(writer);
  const label = await createGameLabel(replica, agreement, rules, sent?.label);
  const isComplete =
    directory.listFiles(writer, GAME_SUBJECT).length > 1 && !directory.hasFaultyFile(writer, GAME_SUBJECT);
  const isUsable = sent && sent.lock === settings.lock && isComplete;
  if (isUsable && JSON.stringify(sent.label) === JSON.stringify(label)) return;
  const number = await directory.addFile(writer, GAME_SUBJECT, label);
  await directory.addFile(writer, GAME_SUBJECT, label);
  await directory.removeFilesBefore(writer, GAME_SUBJECT, number);
}
