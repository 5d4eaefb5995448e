// Groups the files that another program copied from a game into slots, as if they lay in the game's sources.
import type { IgnoredPath } from '../../../../shared/link.ts';
import type { SlotId } from '../../../../shared/model.ts';
import type { KnownSlot } from '../../../engines/layout.ts';
import type { ListedFile, Listing } from '../../../engines/listing.ts';
import type { Mark } from '../../../store/index.ts';
import { joinSourcePath } from '../../../../shared/sources.ts';
import { describeSlot } from '../grouping/describe.ts';
import { getIgnoreReason } from '../grouping/ignored.ts';
import { listSlotPaths, surveyDirectory } from '../grouping/survey.ts';
import { emptyListing } from '../scan/listing.ts';
import { SaveDirectory } from '../scan/save-directory.ts';
import { listPathPrefixes } from '../scan/source-paths.ts';
import type { NewVersion } from '../snapshot/history.ts';
import { readSlot } from '../snapshot/read-slot.ts';
import { getIndexEntry, type SlotRecord } from '../snapshot/record.ts';
import { createVersion as createSlotVersion } from '../snapshot/snapshot.ts';
import type { DirectoryTransaction } from '../transaction.ts';

export interface PastFile extends Required<Pick<ListedFile, 'path' | 'size' | 'modified' | 'mode' | 'copyPath'>> {
  /** SHA-256, in hex. */
  digest: string;
  /** Its bytes are lost. It only tells which slot is incomplete. */
  isDamaged?: boolean;
}

/** A whole game at one time. */
export interface PastState {
  /** Of its snapshot: 16 hex digits. */
  id: string;
  time: number;
  mark?: Mark;
  files: PastFile[];
}

export interface GroupedState extends PastState {
  /** A slot that has not changed has the same object as in the previous state. */
  versions: Map<SlotId, NewVersion>;
  /** The sources of which the state has every file. */
  completeSources: string[];
  ignored: IgnoredPath[];
}

function createListing(directory: SaveDirectory, { files, time }: PastState): Listing {
  const listing = emptyListing();
  for (const { name } of directory.sources) listing.missing.set(name, 'absent');
  for (const { digest, isDamaged: _isDamaged, ...file } of files.toSorted((a, b) => (a.path < b.path ? -1 : 1))) {
    const { source, inner } = directory.split(file.path);
    listing.missing.delete(source.name);
    const reason = listPathPrefixes(inner)
      .map((step) => getIgnoreReason(step, step === inner ? 'file' : 'folder', source))
      .find(Boolean);
    if (reason) {
      listing.ignored.push({ path: file.path, reason });
      continue;
    }
    for (const step of ['', ...listPathPrefixes(inner).slice(0, -1)])
      listing.folders.set(joinSourcePath(source, step), time);
    const listed: ListedFile = { ...file, source: source.name, touched: file.modified, stamp: digest };
    if (source.role) listed.settings = true;
    directory.knowDigest(listed, digest);
    listing.files.set(file.path, listed);
    listing.bytes += file.size;
  }
  return listing;
}

export const getContentKey = ({ content, entry }: SlotRecord) => `${content} ${entry?.digest}`;

const describeByName: typeof describeSlot = async (_, { name }) => ({ name });

const toKnownSlot = (record: SlotRecord): KnownSlot => ({ ...record, entry: getIndexEntry(record) });

/** `states` are oldest first. A slot with a damaged file retains its previous version, if it has one. */
export async function groupStates(
  { folder, heads }: DirectoryTransaction,
  states: readonly PastState[],
  signal?: AbortSignal,
): Promise<GroupedState[]> {
  const gameDirectory = new SaveDirectory(folder.paths, folder.options);
  const knownSlots = new Map(Array.from(heads, ([id, { record }]) => [id, toKnownSlot(record)]));
  const groupedStates: GroupedState[] = [];
  // Only a slot's last version is parsed for its fields. The history reads the others' when it shows them.
  const completions = new Map<SlotId, () => Promise<unknown>>();
  for (const state of states) {
    signal?.throwIfAborted();
    const directory = gameDirectory.withListing(createListing(gameDirectory, state));
    const survey = await surveyDirectory(directory, [...knownSlots.values()]);
    const damagedPaths = new Set(state.files.flatMap(({ path, isDamaged }) => (isDamaged ? path : [])));
    const versions = new Map<SlotId, NewVersion>();
    for (const slot of survey.slots.values()) {
      const previous = groupedStates.at(-1)?.versions.get(slot.id);
      if (listSlotPaths(slot).some((path) => damagedPaths.has(path))) {
        if (previous) versions.set(slot.id, previous);
        continue;
      }
      const { state: slotState } = await readSlot(directory, slot, undefined, { signal });
      const change = { reason: 'import' as const, time: state.time };
      const createVersion = (describe: typeof describeSlot) =>
        createSlotVersion({ heads: new Map(), folder: directory }, slot, slotState, change, {}, describe);
      const version = await createVersion(slot.layout.describe ? describeSlot : describeByName);
      const isUnchanged = previous && getContentKey(previous.record) === getContentKey(version.record);
      versions.set(slot.id, isUnchanged ? previous : version);
      if (!isUnchanged) completions.set(slot.id, async () => Object.assign(version, await createVersion(describeSlot)));
      if (!heads.has(slot.id)) knownSlots.set(slot.id, toKnownSlot(version.record));
    }
    const damagedSources = new Set(Array.from(damagedPaths, (path) => directory.split(path).source.name));
    const completeSources = directory.sources
      .map(({ name }) => name)
      .filter((name) => !directory.listing.missing.has(name) && !damagedSources.has(name));
    groupedStates.push({ ...state, versions, completeSources, ignored: survey.ignored });
  }
  for (const complete of completions.values()) await complete();
  return groupedStates;
}
