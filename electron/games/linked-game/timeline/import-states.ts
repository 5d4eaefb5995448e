// Adds past states of a game to its history and its timeline. The game's files are only read.
import type { IgnoredPath } from '../../../../shared/link.ts';
import type { SlotId } from '../../../../shared/model.ts';
import type { NewSnapshot, SnapshotLog } from '../../../../shared/saves/history/snapshot-log.ts';
import type { Clock } from '../../../../shared/saves/manifest.ts';
import type { Job } from '../../game.ts';
import { addDismissals, getLossId, getVersionKey } from '../../health/record.ts';
import { isListed, getWriteTime } from '../grouping/survey.ts';
import { Capture } from '../snapshot/capture.ts';
import { toChange, type NewVersion, type SlotHead } from '../snapshot/history.ts';
import { toRecord } from '../snapshot/record.ts';
import { compareSlot, gameSave, commitVersion } from '../snapshot/snapshot.ts';
import type { DirectoryTransaction } from '../transaction.ts';
import type { Transactions } from '../transactions.ts';
import { getContentKey, groupStates, type GroupedState, type PastState } from './past-states.ts';

export interface StateImport {
  versionCount: number;
  snapshotCount: number;
  /** The files that are no part of any slot. */
  ignored: IgnoredPath[];
}

export interface StateImportOptions extends Job {
  /** The game was never guarded, so any history that it has is from an interrupted import. */
  isNewGame?: boolean;
}

class StateImporter {
  versionCount = 0;
  readonly #versionIds = new Map<NewVersion, string>();
  /** The slots whose newest version was imported, and never was among this computer's files. */
  readonly #absentHeads: SlotHead[] = [];

  constructor(
    private readonly transaction: DirectoryTransaction,
    private readonly states: readonly GroupedState[],
    private readonly isNewGame: boolean,
  ) {}

  /** By content key, the newest intact version that the slot has already. */
  async #indexVersions(head: SlotHead | undefined): Promise<Map<string, string>> {
    const versions = head ? await this.transaction.history.store.history(head.stored.id, { meta: true }) : [];
    return new Map(
      versions.toReversed().flatMap(({ meta, versionId, damage }) => {
        const record = toRecord(meta);
        return record && versionId && !damage ? [[getContentKey(record), versionId] as const] : [];
      }),
    );
  }

  /** Whether `version` may succeed `head`: the slot has no files, and no loss of it would be hidden. */
  #canSucceed({ id, stored }: SlotHead, version: NewVersion): boolean {
    const { survey, history } = this.transaction;
    const isDismissed = this.isNewGame || history.readHealth().dismissed.includes(getLossId(stored.id, stored.version));
    return !survey.slots.has(id) && isDismissed && (version.change.time as number) > stored.updated;
  }

  async importSlot(id: SlotId): Promise<void> {
    const { transaction, states } = this;
    const { heads, history, survey } = transaction;
    const head = heads.get(id);
    const existingIds = await this.#indexVersions(head);
    const marks = new Map(states.flatMap(({ versions, mark }) => (mark ? [[versions.get(id), mark] as const] : [])));
    const added: NewVersion[] = [];
    for (const version of new Set(states.flatMap(({ versions }) => versions.get(id) ?? []))) {
      const existingId = existingIds.get(getContentKey(version.record));
      if (existingId) this.#versionIds.set(version, existingId);
      else added.push(version);
    }
    const [first] = added;
    if (!first && head && this.isNewGame && !survey.slots.has(id)) this.#absentHeads.push(head);
    if (!first) return;

    // The files on disk are read before the slot has a head, so that they are not judged as a save over the last import.
    const live = head ? undefined : survey.slots.get(id);
    const liveVersion = live && (await gameSave(transaction, await compareSlot(transaction, live)));
    const isSideBranch = head !== undefined && !this.#canSucceed(head, first);
    await history.reserveSpace(added.map(({ state }) => state));
    const { slot: key, versionIds } = await history.store.insertVersions(
      added.map((version) => {
        const time = version.change.time as number;
        return { ...toChange(version), replace: true, breaks: false, time, mark: marks.get(version) };
      }),
      { slot: head?.stored.id ?? (isListed(id) ? undefined : id), isSideBranch },
    );
    for (const [index, version] of added.entries()) this.#versionIds.set(version, versionIds[index] as string);
    this.versionCount += added.length;
    if (isSideBranch) return;

    const newHead = (await history.head(key)) as SlotHead;
    heads.set(id, newHead);
    if (!live) this.#absentHeads.push(newHead);
    if (!live || !liveVersion || transaction.headHas(live, liveVersion.record.content)) return;
    const time = getWriteTime(live) > newHead.stored.updated ? liveVersion.change.time : undefined;
    await commitVersion(transaction, { ...liveVersion, change: { ...liveVersion.change, time, created: undefined } });
  }

  /** Slots and directories that were gone before the import are no loss that happened under guard. */
  async dismissAbsences(): Promise<void> {
    const { history } = this.transaction;
    const lastState = this.states.at(-1) as GroupedState;
    const absences = this.#absentHeads.flatMap(({ id }) => this.transaction.absence(id) ?? []);
    const deletions = absences.flatMap(({ reason, head }) => {
      const nextState = this.states[this.states.findLastIndex(({ versions }) => versions.has(head.id)) + 1];
      const isDeleted = nextState ? isListed(head.id) : reason === 'deleted';
      return isDeleted ? [[getVersionKey(head.stored), (nextState ?? lastState).time] as const] : [];
    });
    const lossIds = this.#absentHeads.map(({ stored }) => getLossId(stored.id, stored.version));
    await history.updateHealth((record) => ({
      deletions: { ...record.deletions, ...Object.fromEntries(deletions) },
      dismissed: addDismissals(record, lossIds),
    }));
  }

  #createSnapshot(index: number, sequence: number, clock: Clock): NewSnapshot {
    const { id, time, versions, completeSources: sources } = this.states[index] as GroupedState;
    const previousVersions = this.states[index - 1]?.versions;
    const listed = [...versions.values()].filter(({ record }) => isListed(record.id));
    const changed = listed.filter((version) => previousVersions?.get(version.record.id) !== version);
    const [main] = (changed.length > 0 ? changed : listed).toSorted((a, b) => b.record.updated - a.record.updated);
    const { id: slot, name, facts } = main?.record ?? {};
    // Its picture is found when its summary is updated.
    const summary = { reason: 'import' as const, slot, name, facts, factsKey: 'unread', sequence, clock, sources };
    const slots = new Map(
      Array.from(versions, ([slotId, version]) => [slotId, this.#versionIds.get(version) as string]),
    );
    return { id, time, computer: this.transaction.history.store.computer, slots, summary };
  }

  /**
   * The whole timeline, oldest first. A state is a play session of its own, and shares the sequence number of the
   * snapshot before it, so that no other is renumbered.
   */
  *interleaveSnapshots(log: SnapshotLog): Generator<NewSnapshot> {
    const { sequence: firstSequence = 1, clock: firstClock } = log.snapshots[0]?.summary ?? {};
    let [stateIndex, sequence, sessionOffset] = [0, firstSequence - 1, 0];
    let clock: Clock = { played: 0, breaks: 0, ...firstClock, sitting: (firstClock?.sitting ?? 0) - 1 };
    for (const [index, snapshot] of [...log.snapshots, undefined].entries()) {
      const firstStateIndex = stateIndex;
      while ((this.states[stateIndex]?.time ?? Infinity) < (snapshot?.time ?? Infinity)) {
        clock = { ...clock, sitting: clock.sitting + 1 };
        yield this.#createSnapshot(stateIndex++, sequence, clock);
      }
      if (!snapshot) return;
      const { summary } = snapshot;
      if (stateIndex > firstStateIndex) sessionOffset = clock.sitting + 1 - summary.clock.sitting;
      [sequence, clock] = [summary.sequence, { ...summary.clock, sitting: summary.clock.sitting + sessionOffset }];
      yield { ...snapshot, summary: { ...summary, clock }, slots: log.getSlots(index) };
    }
  }
}

/** `states` are oldest first. One whose snapshot exists already is passed over. */
export function importStates(
  transactions: Transactions,
  states: readonly PastState[],
  { signal, isNewGame = false }: StateImportOptions = {},
) {
  return transactions.locked(async (transaction): Promise<StateImport> => {
    const { store } = transaction.history;
    if (!isNewGame && transaction.heads.size > 0) await new Capture({ signal }).run(transaction);
    const log = await store.readSnapshotLog();
    const existingIds = new Set(log.snapshots.map(({ id }) => id));
    const newStates = states.filter(({ id }) => !existingIds.has(id));
    const groupedStates = await groupStates(transaction, newStates, signal);
    const filledStates = groupedStates.filter(({ versions }) => versions.size > 0);
    const importer = new StateImporter(transaction, filledStates, isNewGame);
    // From here on it is not cancelled, since versions without their snapshots would be taken for the game's own.
    for (const id of new Set(filledStates.flatMap(({ versions }) => [...versions.keys()])))
      await importer.importSlot(id);
    await importer.dismissAbsences();
    const marks = new Map(filledStates.flatMap(({ id, mark }) => (mark ? [[id, mark] as const] : [])));
    if (marks.size > 0) await store.markSnapshots(marks);
    if (filledStates.length > 0)
      await store.rewriteSnapshots({ log, startIndex: 0, snapshots: importer.interleaveSnapshots(log) });
    const ignored = new Map(groupedStates.flatMap((state) => state.ignored.map((entry) => [entry.path, entry])));
    return { versionCount: importer.versionCount, snapshotCount: filledStates.length, ignored: [...ignored.values()] };
  }, signal);
}
