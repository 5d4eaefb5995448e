// What a capture has to report. It is derived from the history, so that every watcher reports a version, whichever made it.
import type { Finding } from '../../../../shared/game-status.ts';
import { sha256 } from '../../../filesystem/slot-file.ts';
import { getLossId, getVersionKey, type Reported } from '../../health/record.ts';
import type { DirectoryTransaction } from '../transaction.ts';
import { isWiped } from './absent.ts';
import type { Capture } from './capture.ts';
import { getSlotName, type History, type SlotHead } from './history.ts';

export type { Reported };

/** Stored in `Reported`. It differs for each save by the game. */
function getSaveFingerprint({ record: { content, updated, entry, torn } }: SlotHead): string {
  return sha256(`${content} ${updated} ${entry?.digest}${torn ? ' torn' : ''}`).slice(0, 12);
}

async function describeSave(history: History, head: SlotHead): Promise<Finding> {
  const { damage, shrunkFrom, isRewound, torn } = head.record;
  const save = { ...getSlotName(head), version: head.stored.version };
  if (torn || (!damage && shrunkFrom === undefined)) return { ...save, kind: 'saved' };
  const lastGood = await history.numberOf(head, damage?.lastIntact ?? shrunkFrom);
  return { ...save, kind: damage ? 'damaged' : isRewound ? 'rewound' : 'shrunk', lastGood };
}

export class Findings {
  readonly #saves: NonNullable<Reported['saves']>;
  /** The keys of the conditions that were reported when they began. */
  #conditions: Set<string>;

  /** Keeps `reported` up to date. What it lacks counts as reported if the history has it. */
  constructor(
    { heads, history }: DirectoryTransaction,
    private readonly reported: Reported = {},
  ) {
    const { saves, deleted = Object.keys(history.readHealth().deletions) } = reported;
    const getEntry = (head: SlotHead) =>
      [head.stored.id, saves ? saves[head.stored.id] : getSaveFingerprint(head)] as const;
    this.#saves = Object.fromEntries(Array.from(heads.values(), getEntry));
    this.#conditions = new Set(deleted);
    Object.assign(reported, { saves: this.#saves, deleted });
  }

  #listConditions(transaction: DirectoryTransaction, capture: Capture): Map<string, Finding> {
    const conditions = new Map<string, Finding>();
    for (const [path, { slot = '' }] of capture.unreadable) {
      conditions.set(`unreadable ${path}`, { kind: 'unreadable', slot, name: path });
    }
    const absences = transaction.isWhole ? transaction.absences() : [];
    const dismissedIds = new Set(absences.length > 0 ? transaction.history.readHealth().dismissed : []);
    const arriving = transaction.history.selectArrivingHeads(absences.map(({ head }) => head));
    for (const absence of absences) {
      const { head } = absence;
      if (arriving.has(head)) continue;
      const { id, version } = head.stored;
      if (absence.reason === 'deleted' && absence.observedTime && !dismissedIds.has(getLossId(id, version))) {
        conditions.set(getVersionKey(head.stored), { ...getSlotName(head), kind: 'deleted', lastGood: version });
      } else if (absence.reason === 'missing' && !absence.isExpected && capture.pending.size === 0) {
        const { name, root } = absence.source;
        const wiped = !this.reported.missing?.includes(root) && isWiped(absence.source);
        conditions.set(`missing ${name}`, { kind: 'missing', slot: '', name: root, ...(wiped && { wiped }) });
      }
    }
    return conditions;
  }

  /** What is new since the last call. */
  async since(transaction: DirectoryTransaction, capture: Capture): Promise<Finding[]> {
    const { heads, history } = transaction;
    const findings: Finding[] = [];
    for (const head of transaction.slots.flatMap(({ id }) => heads.get(id) ?? [])) {
      const fingerprint = getSaveFingerprint(head);
      if (this.#saves[head.stored.id] === fingerprint) continue;
      this.#saves[head.stored.id] = fingerprint;
      if (!head.record.byUs) findings.push(await describeSave(history, head));
    }

    const conditions = this.#listConditions(transaction, capture);
    for (const [key, finding] of conditions) if (!this.#conditions.has(key)) findings.push(finding);
    const isComplete = transaction.isWhole && capture.pending.size === 0;
    this.#conditions = new Set([...(isComplete ? [] : this.#conditions), ...conditions.keys()]);
    if (transaction.isWhole) {
      this.reported.deleted = Object.keys(history.readHealth().deletions).filter((key) => this.#conditions.has(key));
    }
    if (isComplete)
      this.reported.missing = [...conditions.values()].flatMap(({ kind, name }) => (kind === 'missing' ? name : []));
    return findings;
  }
}
