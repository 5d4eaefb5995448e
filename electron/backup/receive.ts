// Adds other computers' versions to the local history. No current save changes here.
import { hasCode, SlotkeeperError } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/text.ts';
import type { Retention } from '../../shared/model.ts';
import { badChecksum } from '../../shared/saves/errors.ts';
import { checkRetention, DEFAULT_RETENTION } from '../../shared/saves/history/retention.ts';
import { CONFIG, STANDING, type ByteSource, type VersionInfo } from '../../shared/saves/types.ts';
import { toRecord } from '../games/linked-game/snapshot/record.ts';
import { getSlotIdentity, type Bundle, type Chain, type SlotLabel } from './chain.ts';
import { prefetchSources } from './file-io.ts';
import type { GameDirectory } from './game-directory.ts';
import { readMarks } from './marks.ts';
import type { LocalSlot, Replica } from './replica.ts';

/** The errors of a bundle that is corrupt, or that depends on a missing one. */
const UNUSABLE_BUNDLE = ['damaged', 'incomplete', 'ENOENT', 'EIO', 'unknown-format'];

/** The state of a slot on another computer, as far as its versions are here. */
export interface RemoteHead {
  head: string;
  trashed: boolean;
  /** Its game deleted the slot's files. */
  absent?: boolean;
  /** Its game saved over a save that it had applied. */
  disputed?: boolean;
  /** The heads that were disputed earlier. */
  formerlyDisputed: string[];
  /** If its chain has a gap: its earlier heads, from which `head` descends although ancestry cannot show it. */
  earlierHeads: string[];
}

/** The result of receiving one chain. `local` is undefined if no version of a new slot could be recovered. */
export interface Receipt {
  chain: Chain;
  local?: LocalSlot;
  remote?: RemoteHead;
  /** Whether a version is in the local history, or was pruned from it. */
  isKnown(versionId: string): boolean;
}

/**
 * Two computers that each created a linked slot match it by its id alone, and afterwards by the versions that they share.
 * Under another id, as after an import with history, the same versions belong to another slot.
 */
export function findCounterpart({ slots }: Replica, { last, versions }: Chain): LocalSlot | undefined {
  if (STANDING.includes(last.uid)) return slots.find(({ key }) => key === last.uid);
  const candidates = slots.filter(({ key, slot = last.slot }) => !STANDING.includes(key) && slot === last.slot);
  const ids = [...versions, ...(last.erased ?? [])];
  const sharesVersion = (local: LocalSlot) => local.slot !== undefined && ids.some((id) => local.versions.has(id));
  const findRelated = (group: LocalSlot[]) => group.find(({ uid }) => uid === last.uid) ?? group.find(sharesVersion);
  const hadHead = (local?: LocalSlot) => local?.versions.has(last.head) && !local.versions.get(last.head)?.aside;
  const live = candidates.filter(({ trashed }) => !trashed);
  const related = findRelated(live);
  const inTrash = findRelated(candidates.filter(({ trashed }) => trashed));
  if (hadHead(inTrash) && !hadHead(related)) return inTrash;
  const isLive = !last.trashed && !last.absent;
  return related ?? (isLive ? live.find(({ slot }) => slot !== undefined) : undefined) ?? inTrash;
}

/** The versions would be stored unencrypted on one of the computers. */
function createEncryptionMismatchError(): SlotkeeperError {
  return new SlotkeeperError(
    'other-password',
    msg(
      'This game has a password on one computer and none on another, so they exchange no saves. Give it the same password on both, under Storage.',
    ),
  );
}

function getRemoteHead({ writer, bundles, orphans }: Chain, local: LocalSlot, ownWriter: string) {
  const labels = bundles.map(({ label }) => label);
  // This computer's own chain matters only for a save that the local history was rolled back from.
  const abandoned = writer === ownWriter ? labels.findLast(({ head }) => local.versions.get(head)?.aside) : undefined;
  const label = abandoned ?? labels.findLast(({ head }) => local.versions.has(head));
  if (!label) return undefined;
  const earlier = labels.slice(0, labels.indexOf(label));
  return {
    head: label.head,
    trashed: label.trashed === true,
    absent: label.absent,
    disputed: label.disputed,
    formerlyDisputed: earlier.flatMap(({ head, disputed }) => (disputed ? head : [])),
    earlierHeads: orphans.length > 0 ? earlier.map(({ head }) => head) : [],
  } satisfies RemoteHead;
}

export class Receiver {
  receivedCount = 0;

  constructor(
    private readonly replica: Replica,
    private readonly directory: GameDirectory,
    /** Whether the chain is of a slot that was deleted permanently on this computer. */
    private readonly isErased: (chain: Chain) => boolean,
    private readonly signal?: AbortSignal,
  ) {}

  /** The options under which the store rejects a version that does not match `label`. */
  #getOptions(label: SlotLabel, fileName: string, local: LocalSlot | undefined) {
    const isLinked = this.replica.entry.sources !== undefined;
    const check = ({ meta, uid, versionId }: VersionInfo) => {
      if (isLinked && label.uid !== CONFIG && !toRecord(meta)) throw badChecksum(fileName);
      if (label.uid === CONFIG) checkRetention((meta as { retention?: Retention })?.retention ?? DEFAULT_RETENTION);
      const matchesLabel = uid === label.uid && (!isLinked || toRecord(meta)?.id === label.slot);
      if (!local && versionId === label.head && !matchesLabel) throw badChecksum(fileName);
    };
    return { trashed: local?.trashed, check, signal: this.signal };
  }

  /** Returns the slot's key, or undefined if the bundle cannot be used by itself. */
  async #receiveBundle(chain: Chain, { body, label }: Bundle, local?: LocalSlot): Promise<string | undefined> {
    const { replica } = this;
    const since = chain.bundles.filter(({ number }) => number === label.after).map((bundle) => bundle.label.head);
    const options = { ...this.#getOptions(label, body.name, local), since };
    try {
      const [source] = (await prefetchSources([body], this.signal)) as [ByteSource];
      const { slot, added } = await replica.withHistoryLock(() => replica.store.receive(local?.key, source, options));
      this.receivedCount += added.length;
      return slot;
    } catch (error) {
      if (!hasCode(error, ...UNUSABLE_BUNDLE)) throw error;
      return undefined;
    }
  }

  /** Recovers those of `versions` whose bytes exist in any file of the slot. Returns the slot's key. */
  async #salvage(chain: Chain, versions: string[], local?: LocalSlot): Promise<string | undefined> {
    const { replica, directory } = this;
    const heads = chain.bundles.map(({ label }) => label.head);
    const options = { ...this.#getOptions(chain.last, chain.bundles[0].body.name, local), versions, heads };
    const sources = await prefetchSources(directory.openBodies([chain.subject]), this.signal);
    const { slot, added } = await replica.withHistoryLock(() => replica.store.salvage(local?.key, sources, options));
    this.receivedCount += added.length;
    return slot;
  }

  async #createSlot(chain: Chain): Promise<LocalSlot | undefined> {
    const { replica } = this;
    const identity = getSlotIdentity(chain.last);
    // Nothing was pruned from a new slot, so it receives every version of every chain.
    replica.incompleteSlots.set(identity, []);
    await replica.setArriving(identity, true);
    const first = chain.orphans.length === 0 ? await this.#receiveBundle(chain, chain.bundles[0]) : undefined;
    const key = first ?? (await this.#salvage(chain, [...chain.versions]));
    if (key !== undefined) return replica.load(key);
    await replica.setArriving(identity, false);
    return undefined;
  }

  /** Receives the chain's versions for which `isSelected` holds, and that `local` lacks. */
  async #receiveVersions(chain: Chain, local: LocalSlot, isSelected: (id: string) => boolean): Promise<void> {
    const isPending = (id: string) => !local.versions.has(id) && isSelected(id);
    const bundles = chain.bundles.filter(({ label }) => label.versions.some(isPending));
    if (bundles.length === 0) return;
    let hasFailed = false;
    for (const bundle of bundles) hasFailed ||= (await this.#receiveBundle(chain, bundle, local)) === undefined;
    // A bundle is corrupt, or depends on a version that was pruned here or whose file is missing.
    if (hasFailed) await this.#salvage(chain, [...chain.versions].filter(isPending), local);
    await this.replica.reload(local);
  }

  /**
   * A version that was pruned here is not received again, unless it was pinned since or `includesPruned` is set.
   * Returns undefined for a chain that has nothing for this computer.
   */
  async receiveChain(chain: Chain, includesPruned = false): Promise<Receipt | undefined> {
    const { replica } = this;
    if (Boolean(chain.last.sealed) !== replica.store.encrypted) throw createEncryptionMismatchError();
    const existing = findCounterpart(replica, chain);
    if (!existing && (chain.last.erased || this.isErased(chain))) return undefined;
    const local = existing ?? (await this.#createSlot(chain));
    if (!local) return { chain, isKnown: () => false };
    if (!local.head && !local.stored.damage) await replica.setArriving(local.identity, true);

    let wasPruned = (_id: string) => false;
    if (chain.orphans.length > 0 || [...chain.versions].some((id) => !local.versions.has(id))) {
      const receivedIds = replica.incompleteSlots.get(local.identity);
      const { head } = local;
      const { isAncestor } = await replica.store.ancestry(local.key, local);
      // After a gap, an ancestor of the current version may be missing although it was never pruned.
      wasPruned = (id) => (receivedIds ? receivedIds.includes(id) : isAncestor(id, head));
      const marks = await readMarks(replica, chain);
      await this.#receiveVersions(
        chain,
        local,
        (id) => includesPruned || !wasPruned(id) || marks.get(id)?.[1] === true,
      );
    }
    const isKnown = (id: string) => local.versions.has(id) || wasPruned(id);
    return { chain, local, remote: getRemoteHead(chain, local, replica.writer), isKnown };
  }
}
