// Synchronizes one game with its directory in the backup: repair, receive, reconcile, send.
import type { IncomingChange } from '../../shared/backup.ts';
import { withLocation, hasCode, SlotkeeperError, toProblem, type Problem } from '../../shared/errors.ts';
import { joinSentences, msg } from '../../shared/messages/text.ts';
import { readErasedVersions } from '../store/erased-versions.ts';
import { markAbsentSlots } from './absent-slots.ts';
import { commitMerge, createChange } from './apply.ts';
import { planPruning, type PruneRequest } from './budget.ts';
import { getSlotIdentity, type Chain } from './chain.ts';
import type { Rules } from './corrections.ts';
import { HoldDetector } from './holds.ts';
import type { Agreement } from './identity/agree.ts';
import { isWriterConfirmed } from './identity/confirmed-writers.ts';
import { readMarks, marksNow, mergeMarks, type Marks } from './marks.ts';
import { reportMissingVersions } from './missing-versions.ts';
import { findOverwrittenVersion } from './overwritten.ts';
import { Receiver, type Receipt } from './receive.ts';
import { reconcileSlot } from './reconcile.ts';
import { repairSlot } from './repair.ts';
import type { LocalSlot } from './replica.ts';
import { sendErasure, sendGameLabel, sendSlot, type SendContext } from './send.ts';
import { receiveSnapshots, sendSnapshots } from './timeline.ts';

export interface ExchangeContext extends SendContext {
  /** The game's corrections. */
  rules: Rules;
  agreement: Agreement;
  /** The kinds of change that the user has agreed to. */
  acceptedKinds: readonly IncomingChange['kind'][];
  /** Reads the local history and this computer's files in full, and repairs each from the other. */
  verifies?: boolean;
  prune?: PruneRequest;
  /** The id of a computer whose versions are all received, including those that were pruned here. */
  retiredPrefix?: string;
}

export interface ExchangeResult {
  sent: number;
  received: number;
  applied: number;
  repaired: number;
  changes: IncomingChange[];
  /** Something must be retried, even if no file changes. */
  isPostponed: boolean;
  problem?: Problem;
  /** Names the versions that could not be recovered. A retry helps only after a file has changed. */
  missing?: Problem;
}

export class Exchange {
  readonly #result: ExchangeResult = { sent: 0, received: 0, applied: 0, repaired: 0, changes: [], isPostponed: false };
  /** By slot identity. */
  readonly #ownChains: Map<string, Chain>;
  /** The own chains of the slots that were deleted permanently. */
  #erasedChains: Chain[] = [];
  /** Of the rotated saves that were pruned here. */
  #prunedUids: string[] = [];
  #erasedIds?: Set<string>;
  readonly #verifiedSlots = new Set<LocalSlot>();

  constructor(private readonly context: ExchangeContext) {
    const chains = context.directory.chains.filter(({ writer }) => writer === context.replica.writer);
    this.#ownChains = new Map(chains.map((chain) => [getSlotIdentity(chain.last), chain]));
  }

  /** An error in one slot blocks no other. */
  async #attempt(slotName: string | undefined, work: () => Promise<unknown>): Promise<void> {
    const { signal } = this.context;
    signal?.throwIfAborted();
    try {
      await work();
    } catch (error) {
      signal?.throwIfAborted();
      if (hasCode(error, 'slot-missing')) this.#result.isPostponed = true;
      else this.#result.problem ??= toProblem(slotName ? withLocation(slotName, error) : error);
    }
  }

  #wasErased(versionId: string): boolean {
    this.#erasedIds ??= new Set(readErasedVersions(this.context.replica.store.root));
    return this.#erasedIds.has(versionId);
  }

  /** Whether another computer's chain has nothing newer than a slot that was deleted permanently here. */
  isErased({ last, versions }: Chain): boolean {
    const covers = ({ last: own, versions: ownVersions }: Chain) =>
      (own.slot ?? own.uid) === (last.slot ?? last.uid) &&
      (own.erased ?? [...ownVersions]).some((id) => id === last.head || (last.trashed && versions.has(id)));
    return this.#wasErased(last.head) || this.#erasedChains.some(covers);
  }

  #wasPruned({ last }: Chain): boolean {
    return last.erased ? !last.trashed : this.#prunedUids.includes(last.uid);
  }

  #hasNoSlot({ last }: Chain): boolean {
    return !this.context.replica.slots.some(({ identity }) => identity === getSlotIdentity(last));
  }

  async #repair(local: LocalSlot): Promise<void> {
    if (this.#verifiedSlots.has(local)) return;
    this.#verifiedSlots.add(local);
    const { repairedCount, problems } = await repairSlot(this.context, local);
    this.#result.repaired += repairedCount;
    const [first] = problems;
    if (!this.context.verifies || !first) return;
    const text = joinSentences(first.text, msg('The backup has no intact copy of it.'));
    this.#result.problem ??= toProblem(withLocation(local.slot ?? local.key, new SlotkeeperError(first.code, text)));
  }

  async #receive(): Promise<Receipt[]> {
    const { replica, directory, retiredPrefix, signal } = this.context;
    const { writer, slots } = replica;
    const withoutSlot = [...this.#ownChains.values()].filter((chain) => this.#hasNoSlot(chain));
    const wasRenamed = ({ last }: Chain) => slots.some(({ uid, slot }) => slot && uid === last.uid);
    if (directory.chains.length > 0) this.#prunedUids = await replica.store.listPrunedSlotUids();
    this.#erasedChains = withoutSlot.filter(
      (chain) => chain.last.trashed || wasRenamed(chain) || this.#wasPruned(chain) || this.#wasErased(chain.last.head),
    );
    // A slot that vanished in any other way may have been lost, so it returns to the trash.
    const lost = withoutSlot.filter((chain) => !this.#erasedChains.includes(chain));
    // A history that was restored from an older copy lacks what this computer has sent since.
    const ahead = slots.flatMap(({ identity, versions }) => {
      const chain = this.#ownChains.get(identity);
      if (!chain || chain.last.sealed !== replica.passwordFingerprint) return [];
      const hasAbandonedHead = chain.bundles.some(({ label }) => versions.get(label.head)?.aside);
      return !versions.has(chain.last.head) || hasAbandonedHead ? chain : [];
    });
    // A new slot starts from the longest history, because ancestors of its current version are not received later.
    const others = directory.chains.filter((chain) => chain.writer !== writer);
    others.sort((a, b) => b.versions.size - a.versions.size);

    const receiver = new Receiver(replica, directory, (chain) => this.isErased(chain), signal);
    const receipts: Receipt[] = [];
    for (const chain of [...lost, ...ahead, ...others]) {
      await this.#attempt(chain.last.slot, async () => {
        if (chain.writer !== writer && !this.context.agreement.isReceivable(chain)) return;
        const isRetired = retiredPrefix !== undefined && chain.writer.startsWith(retiredPrefix);
        const receipt = await receiver.receiveChain(chain, isRetired);
        if (receipt?.remote && lost.includes(chain)) receipt.remote.trashed = true;
        if (receipt) receipts.push(receipt);
      });
    }
    this.#result.received = receiver.receivedCount;
    this.#result.missing = await reportMissingVersions(replica, directory, receipts);
    return receipts;
  }

  async #reconcile(local: LocalSlot, allReceipts: Receipt[], holds: HoldDetector): Promise<void> {
    const { replica, directory, acceptedKinds } = this.context;
    const receipts = allReceipts.filter((receipt) => receipt.local === local);
    if (receipts.length === 0 && !replica.arriving.has(local.identity)) return;
    const remotes = receipts.flatMap(({ remote }) => remote ?? []);
    const isRemoteVersion = (id: string) =>
      receipts.length === 0 || receipts.some(({ chain }) => chain.versions.has(id));
    const isConfirmed = () =>
      receipts.some(({ chain }) => isWriterConfirmed(replica, directory, allReceipts, chain.writer));
    const outcome = await reconcileSlot({
      replica,
      local,
      remotes,
      holds,
      acceptedKinds,
      isRemoteVersion,
      isConfirmed,
    });
    if (outcome.wasApplied) local.isAbsent = false;
    this.#result.applied += Number(outcome.wasApplied);
    this.#result.changes.push(...outcome.changes);
    this.#result.isPostponed ||= outcome.isPostponed;
  }

  async #detectOverwrite(local: LocalSlot): Promise<void> {
    const { changes } = this.#result;
    const theirs = await findOverwrittenVersion(this.context.replica, local);
    local.disputed = theirs !== undefined;
    if (theirs && !changes.some(({ key }) => key === local.key)) {
      changes.push({ ...createChange(local, 'conflict', theirs), overwritten: true });
    }
  }

  async #send(local: LocalSlot, receipts: Receipt[], sentIdentities: Set<string>, pruneIds?: Set<string>) {
    const { replica } = this.context;
    const ownChain = this.#ownChains.get(local.identity);
    const isReadable = ownChain?.last.sealed === replica.passwordFingerprint;
    const sentMarks: Marks = isReadable ? await readMarks(replica, ownChain) : new Map();
    const marks = marksNow(local, sentMarks);
    for (const { chain } of receipts) await mergeMarks(replica, local, marks, await readMarks(replica, chain));
    if ((!local.head && !local.stored.damage) || replica.arriving.has(local.identity)) return;
    // A slot whose directory was copied by hand has its original's uid until its next save.
    if (sentIdentities.has(local.identity)) return;
    sentIdentities.add(local.identity);
    const repair = () => this.#repair(local);
    this.#result.sent += await sendSlot(this.context, { local, ownChain, marks, sentMarks, pruneIds, repair });
  }

  async run(): Promise<ExchangeResult> {
    const { replica, directory, rules, verifies, prune, signal } = this.context;
    const { writer, slots } = replica;
    await directory.removeTemporaryFiles(writer);
    if (verifies) await directory.verifyBodies(writer, signal);
    await this.#attempt(undefined, () => directory.restoreParity(writer, verifies, signal));
    await this.#attempt(undefined, () => markAbsentSlots(replica));
    for (const local of slots) {
      const name = local.slot ?? local.key;
      if (verifies || local.isCorrupt) await this.#attempt(name, () => this.#repair(local));
      // In a store, undeleting makes no version, and the other computers would delete the slot again.
      const last = this.#ownChains.get(local.identity)?.last;
      const wasUndeleted = last?.trashed && !local.trashed && last.head === local.head;
      if (wasUndeleted && !replica.arriving.has(local.identity)) {
        await this.#attempt(name, () => commitMerge(replica, local, []));
      }
    }

    const allReceipts = await this.#receive();
    const holds = new HoldDetector(replica);
    const chained = slots.flatMap((local) => {
      const chain = this.#ownChains.get(local.identity);
      return chain ? { local, chain } : [];
    });
    const prunePlan = prune && planPruning(chained, prune);
    const sentIdentities = new Set<string>();
    for (const local of slots) {
      const name = local.slot ?? local.key;
      const receipts = allReceipts.filter((receipt) => receipt.local === local);
      await this.#attempt(name, () => this.#reconcile(local, allReceipts, holds));
      await this.#attempt(name, () => this.#detectOverwrite(local));
      await this.#attempt(name, () => this.#send(local, receipts, sentIdentities, prunePlan?.get(local)));
    }

    // An unreadable slot has no identity, and may be the one that seems erased.
    const hasUnidentifiedSlot = slots.some(({ stored, uid }) => stored.damage && !uid);
    for (const chain of hasUnidentifiedSlot ? [] : this.#erasedChains) {
      if (this.#hasNoSlot(chain))
        await this.#attempt(undefined, () => sendErasure(this.context, chain, this.#wasPruned(chain)));
    }
    if (directory.listFiles(writer).length > 0) {
      await this.#attempt(undefined, () => sendGameLabel(this.context, this.context.agreement, rules));
      // The snapshots of a game that only has the same name would stay in the timeline after a separation.
      if (!this.#result.changes.some(({ hold }) => hold === 'unconfirmed'))
        await this.#attempt(undefined, () => receiveSnapshots(this.context, this.context.agreement));
      await this.#attempt(undefined, () => sendSnapshots(this.context, verifies));
    }
    await directory.flush();
    this.#result.problem ??= directory.files.find(({ problem }) => problem)?.problem;
    return this.#result;
  }
}
