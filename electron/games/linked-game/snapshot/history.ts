import { dirname, join } from 'node:path';
import { hasCode, SlotkeeperError } from '../../../../shared/errors.ts';
import { joinSentences, msg } from '../../../../shared/messages/text.ts';
import { SETTINGS, TEMPLATE, type SlotId, type SlotSummary, type VersionSummary } from '../../../../shared/model.ts';
import type { SlotState } from '../../../engines/layout.ts';
import type { VersionChange, Store, StoredSlot, VersionInfo } from '../../../store/index.ts';
import { getFingerprint, statIfPresent } from '../../../filesystem/fingerprint.ts';
import { isListed } from '../grouping/survey.ts';
import { readHealthRecord, updateHealthRecord, type HealthRecord } from '../../health/record.ts';
import { Journal } from '../write/journal.ts';
import { createSpaceRequest, type SharedLimits } from './shared-limits.ts';
import { formatSlotIdentity, readReceiveState } from './receive-state.ts';
import { toRecord, toState, toStored, type SlotRecord } from './record.ts';

/** A linked slot's history, at its newest version. */
export interface SlotHead {
  /** The slot's id in the game. `stored.id` is its id in the store. */
  id: SlotId;
  stored: StoredSlot;
  record: SlotRecord;
}

export interface NewVersion {
  record: SlotRecord;
  state: SlotState;
  change: VersionChange;
}

export interface KeptVersion {
  info: VersionInfo;
  record: SlotRecord;
  state: SlotState;
}

export function toChange({ record, state, change }: NewVersion): VersionChange {
  const flaw = record.damage && { code: record.damage.code, text: record.damage.text };
  return { ...change, replace: true, objects: toStored(state), meta: record, flaw };
}

export function slotMissing(id: SlotId): SlotkeeperError {
  return new SlotkeeperError(
    'slot-missing',
    msg('There is no slot {id} in the save folder. If it was deleted, look in the trash.', { id }),
  );
}

export const getSlotName = ({ id, stored, record }: SlotHead) => ({ slot: id, name: stored.name || record.name });

export function toHead(stored: StoredSlot | undefined): SlotHead | undefined {
  const record = toRecord(stored?.meta);
  return stored && record && { id: record.id, stored, record };
}

/** Versions that were imported into an existing history have the highest numbers, and are listed by their times. */
function orderImportedVersions<Version extends VersionSummary>(versions: Version[]): Version[] {
  const isImported = ({ aside, reason }: Version) => aside && reason === 'import';
  const ordered = versions.filter((version) => !isImported(version));
  for (const version of versions.filter(isImported)) {
    const index = ordered.findIndex(({ time }, position) => position > 0 && time < version.time);
    ordered.splice(index < 0 ? ordered.length : index, 0, version);
  }
  return ordered;
}

/** Undefined where the version is damaged or thinned. */
export async function unlessLost<Result>(work: Promise<Result>): Promise<Result | undefined> {
  try {
    return await work;
  } catch (error) {
    if (hasCode(error, 'damaged', 'version-missing')) return undefined;
    throw error;
  }
}

/**
 * The versions of a linked game, in a store. A slot that the game deleted stays among the store's live slots, so
 * that its history goes on if its files come back.
 */
export class History {
  readonly journal: Journal;
  /** For each slot, the stamp under which it was last found to have a content. */
  readonly compared = new Map<SlotId, string>();

  #isSpaceFloorIgnored = false;

  constructor(
    readonly store: Store,
    readonly sharedLimits?: SharedLimits,
  ) {
    this.journal = new Journal(store.root);
  }

  /** The game's health record is beside its history. */
  readHealth(): HealthRecord {
    return readHealthRecord(dirname(this.store.root));
  }

  /** The `heads` that came from another computer, and have not been written to the game's files yet. */
  selectArrivingHeads(heads: readonly SlotHead[]): Set<SlotHead> {
    const identities = new Set(heads.length > 0 ? readReceiveState(dirname(this.store.root))?.slots : []);
    return new Set(heads.filter(({ id, stored }) => identities.has(formatSlotIdentity(stored.uid ?? '', id))));
  }

  updateHealth(getChanges: (record: HealthRecord) => Partial<HealthRecord>): Promise<void> {
    return updateHealthRecord(dirname(this.store.root), getChanges);
  }

  #storeLinks(states: readonly SlotState[]): Promise<void> {
    return this.updateHealth((record) => {
      const links = new Map(record.links);
      for (const { path = '', link } of states.flatMap(({ objects }) => [...objects.values()])) {
        if (link === undefined) links.delete(path);
        else links.set(path, link);
      }
      return { links: [...links] };
    });
  }

  /** Differs once any program has written to the history. */
  get stamp(): string | undefined {
    const stats = statIfPresent(join(this.store.root, 'saveData'));
    return stats && getFingerprint(stats);
  }

  /** `key` is the id in the store. */
  async head(key: SlotId): Promise<SlotHead | undefined> {
    return toHead(await this.store.head(key));
  }

  /** By the slots' ids. Where two histories have met that both began a slot, the earlier one gets an id of its own. */
  async heads(): Promise<Map<SlotId, SlotHead>> {
    const all = [...(await this.store.listSlots()).map(toHead), await this.head(SETTINGS), await this.head(TEMPLATE)];
    const heads = new Map<SlotId, SlotHead>();
    for (const head of all.filter((one) => one !== undefined).sort((a, b) => b.stored.updated - a.stored.updated)) {
      const id = heads.has(head.id) ? `${head.id}#${head.stored.id}` : head.id;
      heads.set(id, { ...head, id });
    }
    return heads;
  }

  /** The slot of this id that was deleted last. */
  async trashed(id: SlotId): Promise<SlotHead | undefined> {
    return (await this.store.listTrash()).map(({ slot }) => toHead(slot)).find((head) => head?.id === id);
  }

  /** Its `stored.id` is the entry. */
  async inTrash(entry: string): Promise<SlotHead | undefined> {
    return isListed(entry) ? toHead(await this.store.head(entry, { trashed: true })) : undefined;
  }

  /** By default the newest. It reads no file yet. */
  async load({ stored }: SlotHead, version: number | string = stored.version, trashed = false): Promise<KeptVersion> {
    const info = await this.store.describe(stored.id, { version, trashed });
    const record = toRecord(info.meta);
    const where = { version: info.version, trashed };
    if (record)
      return {
        info,
        record,
        state: toState(record, info.objects, (object) => this.store.stream(stored.id, object, where)),
      };
    throw new SlotkeeperError('version-missing', msg('This slot has no version {version}.', { version }));
  }

  /** The number of a version that a record names. Undefined where it is gone. */
  async numberOf({ stored }: SlotHead, version: number | string | undefined): Promise<number | undefined> {
    if (typeof version !== 'string') return version;
    return (await unlessLost(this.store.describe(stored.id, { version })))?.version;
  }

  /** As the user is told of it. */
  async shownDamage(head: SlotHead, damage: SlotRecord['damage']): Promise<SlotSummary['damage']> {
    if (!damage) return undefined;
    const { code, text } = damage;
    const lastIntact = await this.numberOf(head, damage.lastIntact);
    // Format 1 has the number in its text.
    if (lastIntact === undefined || lastIntact === damage.lastIntact) return { code, text, lastIntact };
    const remedy = msg('Version {lastIntact} is intact and can be restored.', { lastIntact });
    return { code, lastIntact, text: joinSentences(text, remedy) };
  }

  /** Only for the holder of the game's lock. */
  async ignoreSpaceFloor<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#isSpaceFloorIgnored = true;
    return work().finally(() => (this.#isSpaceFloorIgnored = false));
  }

  async reserveSpace(states: readonly SlotState[], head?: SlotHead): Promise<void> {
    const { sharedLimits } = this;
    if (!sharedLimits || this.#isSpaceFloorIgnored || sharedLimits.hasAmpleSpace(createSpaceRequest(states))) return;
    const previous = head && (await unlessLost(this.load(head)));
    await sharedLimits.reserveSpace(createSpaceRequest(states, previous?.state));
  }

  async add(head: SlotHead | undefined, version: NewVersion): Promise<SlotHead> {
    const { record, state } = version;
    await this.reserveSpace([state], head);
    await this.#storeLinks([state]);
    const key = head?.stored.id ?? (isListed(record.id) ? undefined : record.id);
    if (key === undefined) return { id: record.id, stored: await this.store.createSlot(toChange(version)), record };
    await this.store.commit(key, toChange(version));
    return (await this.head(key)) as SlotHead;
  }

  /** Starts a history for each of these listed slots. */
  async start(versions: readonly NewVersion[]): Promise<SlotHead[]> {
    const states = versions.map(({ state }) => state);
    await this.reserveSpace(states);
    await this.#storeLinks(states);
    const slots = await this.store.createSlots(versions.map(toChange));
    return versions.map(({ record }, index) => ({ id: record.id, record, stored: slots[index] as StoredSlot }));
  }

  async versions({ stored }: SlotHead): Promise<VersionSummary[]> {
    return orderImportedVersions(await this.store.history(stored.id, { meta: true })).map(
      ({ meta, ...storedSummary }) => {
        const { damage, torn, facts, isRegrouping } = toRecord(meta) ?? {};
        const summary: VersionSummary = { ...storedSummary, facts, isRegrouping, mayBeTorn: torn ? true : undefined };
        return damage ? { ...summary, damage: summary.damage ?? { code: damage.code, text: damage.text } } : summary;
      },
    );
  }

  /** Pins `version`, by default the newest. */
  async protect({ stored }: SlotHead, version?: number): Promise<void> {
    const versions = await this.store.history(stored.id);
    const summary = version === undefined ? versions[0] : versions.find((one) => one.version === version);
    if (summary && !summary.pinned)
      await this.store.pin(stored.id, summary.version, { pinned: true, label: summary.label });
  }
}
