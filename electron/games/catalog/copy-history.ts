// Copies linked games' histories into a new store, translating their paths. The original stores are only read.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { SlotId, VersionSummary } from '../../../shared/model.ts';
import {
  CONFIG,
  fileSource,
  STANDING,
  Store,
  writeStream,
  type StoredSlot,
  type VersionChange,
} from '../../store/index.ts';
import { getVersionKey } from '../health/record.ts';
import type { VersionMapping } from '../health/translate-record.ts';
import type { Survey } from '../linked-game/grouping/survey.ts';
import { History, toHead, unlessLost, type SlotHead } from '../linked-game/snapshot/history.ts';
import { toRecord, toStored } from '../linked-game/snapshot/record.ts';
import { copySnapshots, type CopiedVersions } from './copy-snapshots.ts';
import type { PathMapping } from './path-mapping.ts';
import { isVersionAffected, translateSlotId, translateVersion, type Translation } from './translate-version.ts';

export interface HistoryInput {
  store: Store;
  mapPath: PathMapping;
  /** Whether a slot is only a copy of another computer's. It is then omitted, unless it can be copied unchanged. */
  isDisposable?(slot: StoredSlot): boolean;
  /** Receives where each of the store's versions is in the copy. */
  versionMapping?: VersionMapping;
}

interface InputSlot extends Translation, Pick<HistoryInput, 'versionMapping'> {
  store: Store;
  stored: StoredSlot;
  /** Undefined for the config, which has no paths. */
  head?: SlotHead;
  trashed: boolean;
  /** The current one, and then the others, newest first. */
  versions: VersionSummary[];
  /** Some path in some version changes. */
  isAffected: boolean;
  isDisposable: boolean;
}

/** The slot in the new store that versions are being committed to. */
interface Destination {
  key?: SlotId;
  created: number;
  isMerge: boolean;
  lastInput?: InputSlot;
  /** By the id or number of an original version, the id of its copy. */
  versionIds: Map<string | number, string>;
}

async function listStoredSlots(store: Store): Promise<{ stored: StoredSlot; trashed: boolean }[]> {
  const standing = await Promise.all(STANDING.map((key) => store.head(key)));
  const live = [...(await store.listSlots()), ...standing.filter((slot) => slot?.version)] as StoredSlot[];
  const trashed = (await store.listTrash()).map(({ entry, slot }) => ({ ...slot, id: entry }));
  return [
    ...live.map((stored) => ({ stored, trashed: false })),
    ...trashed.map((stored) => ({ stored, trashed: true })),
  ];
}

class HistoryCopy {
  /** Versions that are damaged in their original store. */
  skippedCount = 0;
  readonly copiedVersions: CopiedVersions = new Map();
  /** A store attributes each commit to its own computer, so there is one handle for each author. */
  readonly #storesByComputer = new Map<string, Store>();

  constructor(private readonly target: Store) {}

  async #getStoreFor({ computer }: VersionSummary): Promise<Store> {
    if (!computer) return this.target;
    const store =
      this.#storesByComputer.get(computer.id) ?? (await Store.open(this.target.root, { compress: true, computer }));
    this.#storesByComputer.set(computer.id, store);
    return store;
  }

  /** Preserves the version ids, which relate the slot to its copies on other computers. Undefined if one is damaged. */
  async #copyUnchanged(slot: InputSlot): Promise<SlotId | undefined> {
    const { store, stored, trashed, versions, versionMapping, newId } = slot;
    const { target } = this;
    const versionIds = versions.flatMap(({ versionId }) => versionId ?? []).reverse();
    const bundleFile = join(target.root, 'copy.tmp');
    const writeBundle = () => writeStream(bundleFile, store.bundle(stored.id, { versions: versionIds, trashed }));
    const isIntact = versionIds.length === versions.length && (await unlessLost(writeBundle().then(() => true)));
    if (!isIntact) return undefined;
    const isStanding = STANDING.includes(stored.id);
    const { slot: key } = await target.receive(isStanding ? stored.id : undefined, fileSource(bundleFile));
    await rm(bundleFile);
    if (isStanding) await target.adopt(key, versionIds.at(-1) as string);
    for (const { versionId = '', pinned, label } of versions) {
      if (pinned || label) await target.pin(key, versionId, { pinned, label });
    }
    for (const versionId of versionIds) this.copiedVersions.set(versionId, [newId, versionId]);
    const copiedNumbers = new Map((await target.history(key)).map(({ versionId, version }) => [versionId, version]));
    for (const { versionId, version } of versions) {
      const copied = copiedNumbers.get(versionId);
      if (copied) versionMapping?.set(getVersionKey({ id: stored.id, version }), { id: key, version: copied });
    }
    return key;
  }

  /** Commits a translated copy of one version to `destination`, unless that ends with the same content. */
  async #replayVersion(slot: InputSlot, summary: VersionSummary, destination: Destination): Promise<void> {
    const version = await new History(slot.store).load(slot.head as SlotHead, summary.version, slot.trashed);
    const { record, state } = translateVersion(version, slot, destination.versionIds);
    const { reason, time, updated, playTime, flaw, name, note, tags } = version.info;
    const store = await this.#getStoreFor(summary);
    const last = destination.key === undefined ? undefined : await store.head(destination.key);
    const isDuplicate = destination.lastInput !== slot && toRecord(last?.meta)?.content === record.content;
    if (!isDuplicate) {
      // Where two slots are merged, a name that only one of them has stays.
      const hasDetails = destination.isMerge ? name || note || tags.length > 0 : true;
      const change: VersionChange = {
        reason,
        time,
        updated,
        playTime,
        flaw,
        created: destination.created,
        replace: true,
        objects: toStored(state),
        meta: record,
        details: hasDetails ? { name, note, tags } : undefined,
        breaks: record.shrunkFrom !== undefined || undefined,
      };
      if (destination.key === undefined) destination.key = (await store.createSlot(change)).id;
      else await store.commit(destination.key, change);
    }
    const key = destination.key as SlotId;
    const { versionId, version: copied } = await store.describe(key);
    slot.versionMapping?.set(getVersionKey({ id: slot.stored.id, version: summary.version }), {
      id: key,
      version: copied,
    });
    destination.versionIds.set(version.info.versionId, versionId).set(version.info.version, versionId);
    this.copiedVersions.set(version.info.versionId, [slot.newId, versionId]);
    destination.lastInput = slot;
    // The end of a side branch is retained for its ancestry, which the copy does not have.
    const pinned = summary.pinned || summary.milestones?.includes('branch') === true;
    if (pinned || summary.label) await store.pin(key, versionId, { pinned, label: summary.label });
  }

  /** Makes one slot of `slots`. The current version of the one that was updated last becomes current. */
  async copySlots(slots: InputSlot[]): Promise<void> {
    const byAge = slots.toSorted((a, b) => a.stored.updated - b.stored.updated);
    const newest = byAge.at(-1) as InputSlot;
    const unchanged = slots.find(({ isAffected }) => !isAffected);
    const copiedKey = unchanged && (await this.#copyUnchanged(unchanged));
    const destination: Destination = {
      key: copiedKey ?? (STANDING.includes(newest.stored.id) ? newest.stored.id : undefined),
      created: Math.min(...slots.map(({ stored }) => stored.created)),
      isMerge: slots.length > 1,
      versionIds: new Map(),
    };
    const remaining = byAge.filter((slot) => slot !== unchanged || copiedKey === undefined);
    const queue = remaining.flatMap((slot) => slot.versions.toReversed().map((summary) => ({ slot, summary })));
    const current = remaining.includes(newest) ? queue.pop() : { slot: newest, summary: newest.versions[0] };
    if (destination.isMerge) queue.sort((a, b) => a.summary.time - b.summary.time);
    for (const { slot, summary } of remaining.length > 0 && current ? [...queue, current] : []) {
      const replay = summary && slot.head && this.#replayVersion(slot, summary, destination).then(() => true);
      if (!replay || !(await unlessLost(replay))) this.skippedCount++;
    }
    if (destination.key !== undefined && newest.trashed) await this.target.deleteSlot(destination.key);
  }

  async close(): Promise<void> {
    for (const store of this.#storesByComputer.values()) await store.close();
  }
}

async function readInputSlots(input: HistoryInput, survey: Survey): Promise<InputSlot[]> {
  const { store, mapPath, versionMapping } = input;
  const slots: InputSlot[] = [];
  for (const { stored, trashed } of await listStoredSlots(store)) {
    const versions = await store.history(stored.id, { trashed, meta: true });
    const head = stored.id === CONFIG ? undefined : toHead(stored);
    const isAffected = versions.some(({ meta }) => isVersionAffected(meta, mapPath));
    const newId = head && isAffected ? translateSlotId(head.record, mapPath, survey) : (head?.id ?? `/${stored.id}`);
    const isDisposable = input.isDisposable?.(stored) ?? false;
    slots.push({
      store,
      stored,
      head,
      trashed,
      versions,
      mapPath,
      survey,
      newId,
      isAffected,
      isDisposable,
      versionMapping,
    });
  }
  return slots;
}

/** Whether `mapPath` changes a path in any version of any slot. */
export async function isHistoryAffected({ store, mapPath }: HistoryInput): Promise<boolean> {
  for (const { stored, trashed } of await listStoredSlots(store)) {
    const history = await store.history(stored.id, { trashed, meta: true });
    if (history.some(({ meta }) => isVersionAffected(meta, mapPath))) return true;
  }
  return false;
}

/**
 * Slots that get the same id are merged. `survey` shows the game's files under the new paths. The config comes from
 * the first input. `skippedCount` is the number of versions that could not be read.
 */
export async function copyHistories(inputs: HistoryInput[], target: Store, survey: Survey) {
  const copy = new HistoryCopy(target);
  const groups = new Map<unknown, InputSlot[]>();
  for (const input of inputs) {
    for (const slot of await readInputSlots(input, survey)) {
      if (slot.stored.id === CONFIG && input !== inputs[0]) continue;
      const groupKey = slot.trashed ? slot : slot.newId;
      groups.set(groupKey, [...(groups.get(groupKey) ?? []), slot]);
    }
  }
  try {
    for (const group of groups.values()) {
      const isCopied = ({ isDisposable, isAffected }: InputSlot) =>
        !isDisposable || (!isAffected && group.length === 1);
      if (group.some(isCopied)) await copy.copySlots(group.filter(isCopied));
    }
  } finally {
    await copy.close();
  }
  const [first, second] = inputs;
  // The snapshots of two joined games each lack the other's slots, so those are estimated anew.
  if (first && !second) await copySnapshots(first.store, target, copy.copiedVersions, { ...first, survey });
  return { skippedCount: copy.skippedCount, copiedVersions: copy.copiedVersions };
}
