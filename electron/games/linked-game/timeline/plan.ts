// The file changes that take a game from its current state to a snapshot. Nothing here writes.
import { isWholeCard } from '../../../../shared/emulators.ts';
import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import { hasCode, SlotkeeperError, toProblem } from '../../../../shared/errors.ts';
import { msg, type Text } from '../../../../shared/messages/text.ts';
import type { SlotId } from '../../../../shared/model.ts';
import type { Snapshot } from '../../../../shared/saves/history/snapshot-log.ts';
import type { RestoreAction, RestorePreview } from '../../../../shared/timeline.ts';
import type { Layout, SlotState } from '../../../engines/layout.ts';
import type { ListedFile } from '../../../engines/listing.ts';
import { createSlotFile, type SlotFile } from '../../../filesystem/slot-file.ts';
import { isListed, layoutNamed, listSlotPaths, type LiveSlot } from '../grouping/survey.ts';
import { SaveDirectory } from '../scan/save-directory.ts';
import { createRefusalError } from '../scan/unreadable-files.ts';
import { couldNotSee, listVersionPaths } from '../snapshot/regrouping.ts';
import type { DirectoryTransaction } from '../transaction.ts';
import type { Replacement } from '../write/plan.ts';
import { staleJournals } from '../write/put.ts';
import { getRestoredState } from '../write/restore.ts';
import { wholeFiles } from '../write/shared-file.ts';
import { isWritable, getTargetPath, withEachFile } from '../write/slot-state.ts';
import { VersionFinder, type LocatedVersion } from './versions.ts';

/** FAT rounds a file's time down by up to this much. */
const TIME_RESOLUTION_MS = 2000;

export interface RestoreTarget {
  snapshot: Snapshot;
  /** By slot, its version id. */
  slots: ReadonlyMap<SlotId, string>;
  /** Whether the settings and the template are restored too. */
  includesSettings: boolean;
  /** Whether the slots that the snapshot lacks stay. */
  retainsNewSlots?: boolean;
  /** The files go to another directory, so a source needs none on this computer. */
  isExtraction?: boolean;
}

/** A slot that is not at the snapshot's version. Without `version`, the snapshot does not have it. */
export interface PlannedSlot {
  id: SlotId;
  layout: Layout;
  live?: LiveSlot;
  version?: LocatedVersion;
  /** Each file has its path. */
  state?: SlotState;
}

export interface RestorePlan {
  /** Those that change. */
  slots: PlannedSlot[];
  /** Includes files that have the right bytes, and may need only their times. */
  replacements: Replacement[];
  preview: RestorePreview;
}

/** A directory in which some files have the `contents` that earlier updates of an index gave them. */
class PlannedDirectory extends SaveDirectory {
  constructor(
    { paths, options, listing }: SaveDirectory,
    private readonly contents: ReadonlyMap<string, Uint8Array>,
  ) {
    super(paths, options, { ...listing, files: new Map(listing.files) });
    for (const [path, { length: size }] of contents) {
      const source = paths.split(path).source.name;
      this.listing.files.set(path, { path, source, size, modified: 0, touched: 0, mode: 0, stamp: randomUUID() });
    }
  }

  override async read(...args: Parameters<SaveDirectory['read']>): Promise<Uint8Array> {
    return this.contents.get(args[0].path) ?? super.read(...args);
  }
}

/** The version's files at their paths. A shared file that was stored whole stays whole. */
export async function getVersionState(transaction: DirectoryTransaction, id: SlotId, version: LocatedVersion) {
  const { folder } = transaction;
  const layout = layoutNamed(version.record.layout);
  const storedPaths = listVersionPaths(folder, version);
  const state = version.state.whole
    ? withEachFile(version.state, (file, name) => ({ ...file, path: storedPaths.get(name) }))
    : await getRestoredState(transaction, version, id);
  return withEachFile(state, (file, name) => ({ ...file, path: file.path ?? getTargetPath(folder, layout, id, name) }));
}

const listPaths = (state?: SlotState) => Array.from(state?.objects.values() ?? [], ({ path }) => path as string);

class Planner {
  readonly #warnings: Text[] = [];
  readonly #unboundPaths: string[] = [];
  readonly #finder: VersionFinder;
  /** By path. Undefined removes the file. */
  readonly #files = new Map<string, SlotFile | undefined>();
  readonly #settingsPaths: ReadonlySet<string>;

  constructor(
    private readonly transaction: DirectoryTransaction,
    private readonly target: RestoreTarget,
  ) {
    this.#finder = new VersionFinder(transaction.history, transaction.heads);
    const excluded = transaction.slots.filter(({ id, part }) => !part && !this.#isIncluded(id));
    this.#settingsPaths = new Set(excluded.flatMap(listSlotPaths));
  }

  #isIncluded(id: SlotId): boolean {
    return isListed(id) || this.target.includesSettings;
  }

  #isCurrent(id: SlotId): boolean {
    const { survey, heads } = this.transaction;
    return survey.slots.has(id) && heads.get(id)?.stored.versionId === this.target.slots.get(id);
  }

  /** Undefined if the slot must stay as it is. */
  async #loadSlot(id: SlotId, versionId: string): Promise<PlannedSlot | undefined> {
    const { transaction } = this;
    const { folder, survey } = transaction;
    const reason = transaction.absence(id)?.reason;
    if (reason === 'locked' || reason === 'unreadable') transaction.live(id);
    const version = await this.#finder.find(id, versionId);
    if (!version) {
      this.#warnings.push(msg('{id} was erased from the trash, and cannot come back.', { id }));
      return undefined;
    }
    const layout = layoutNamed(version.record.layout);
    let state: SlotState;
    try {
      state = await getVersionState(transaction, id, version);
    } catch (error) {
      if (!hasCode(error, 'no-source')) throw error;
      this.#warnings.push(toProblem(error).text);
      return undefined;
    }
    const objects = new Map<string, SlotFile>();
    const hasOtherCopy = layout.hasOtherCopy?.(folder, listPaths(state));
    for (const [name, file] of state.objects) {
      const path = file.path as string;
      if (this.#settingsPaths.has(path)) continue;
      const isUnbound = !folder.split(path).source.root;
      if (this.target.isExtraction || isWritable(folder, path))
        objects.set(name, hasOtherCopy ? { ...file, modified: undefined } : file);
      else if (isUnbound) this.#unboundPaths.push(path);
      else this.#warnings.push(msg('{path} is no longer part of this game, and is not restored.', { path }));
    }
    return { id, layout, version, live: survey.slots.get(id), state: { ...state, objects } };
  }

  /** Oldest version first, so that the later one wins a path that two groupings share. */
  async #listSlots(): Promise<PlannedSlot[]> {
    const slots: PlannedSlot[] = [];
    for (const [id, versionId] of this.target.slots) {
      const slot = this.#isIncluded(id) && !this.#isCurrent(id) && (await this.#loadSlot(id, versionId));
      if (slot) slots.push(slot);
    }
    slots.sort((a, b) => (a.version?.info.time ?? 0) - (b.version?.info.time ?? 0));
    if (this.target.retainsNewSlots) return slots;
    const surplus = this.transaction.slots.filter(({ id }) => this.#isIncluded(id) && !this.target.slots.has(id));
    return [...slots, ...surplus.map((live) => ({ id: live.id, layout: live.layout, live }))];
  }

  /** Whether the snapshot's lack of this file says nothing about the game's state at that time. */
  #wasUnseen({ version }: PlannedSlot, file: ListedFile): boolean {
    const { time, summary } = this.target.snapshot;
    if (file.touched < time - TIME_RESOLUTION_MS || !summary.sources.includes(file.source)) return true;
    return version !== undefined && couldNotSee(this.transaction.folder, version.record, file);
  }

  #planOwnFiles(slots: readonly PlannedSlot[]): void {
    for (const { layout, state } of slots) {
      if (!state || (layout.parts && !state.whole)) continue;
      for (const file of state.objects.values()) this.#files.set(file.path as string, file);
    }
    const partPaths = new Set(slots.flatMap(({ layout, state }) => (layout.parts ? listPaths(state) : [])));
    for (const path of staleJournals(this.transaction, new Set(this.#files.keys()))) this.#files.set(path, undefined);
    for (const slot of slots.filter(({ live }) => live && !live.part)) {
      for (const file of slot.live?.files.values() ?? []) {
        const { path } = file;
        if (this.#files.has(path) || partPaths.has(path)) continue;
        if (!this.#wasUnseen(slot, file)) this.#files.set(path, undefined);
        else this.#warnings.push(msg('{path} stays, since it was not being kept at that time.', { path }));
      }
    }
  }

  #hasOtherContent({ id, live, version }: PlannedSlot): boolean {
    return !live || !version || this.transaction.heads.get(id)?.record.content !== version.record.content;
  }

  /** Returns the slots whose part changes. */
  async #planSharedFiles(slots: readonly PlannedSlot[]): Promise<PlannedSlot[]> {
    const contents = new Map<string, Uint8Array>();
    const changed: PlannedSlot[] = [];
    for (const slot of slots) {
      const { id, layout, live, state } = slot;
      if (!layout.parts || state?.whole || !this.#hasOtherContent(slot)) continue;
      const entries = [...(live?.files ?? []), ...(state?.objects ?? [])].map(
        ([name, { path = '' }]) => [name, path] as const,
      );
      const paths = new Map(entries.filter(([, path]) => !this.#files.has(path)));
      for (const file of (await wholeFiles(this.transaction, layout.parts, id, paths, state, contents)).values()) {
        contents.set(file.path as string, await file.read());
      }
      changed.push(slot);
    }
    for (const [path, bytes] of contents) this.#files.set(path, createSlotFile(bytes));
    return changed;
  }

  #isRemoved({ live, version }: PlannedSlot): boolean {
    const isGone = (path: string) => this.#files.has(path) && !this.#files.get(path);
    return !version && (live?.part !== undefined || listSlotPaths(live).every(isGone));
  }

  /** Adds the slots whose entry changes to `changedSlots`. */
  async #planIndexes(slots: readonly PlannedSlot[], changedSlots: Set<PlannedSlot>): Promise<Replacement[]> {
    const { folder, heads } = this.transaction;
    const contents = new Map<string, Uint8Array>();
    let directory = folder;
    for (const slot of slots) {
      const { id, layout, state } = slot;
      if (!layout.index?.update || layout.parts || !isListed(id) || !(state || this.#isRemoved(slot))) continue;
      // The index did not list this slot at that time either.
      if (state && !state.entry) continue;
      const indexName = (state?.entry ?? heads.get(id)?.record.entry)?.index;
      const [, problem] = [...folder.listing.unreadable].find(([path]) => posix.basename(path) === indexName) ?? [];
      if (problem) throw createRefusalError(problem);
      const change = await layout.index.update(directory, id, state);
      if (!change) continue;
      contents.set(change.path, change.bytes);
      // Layouts cache an index by its directory, so each update needs a new one.
      directory = new PlannedDirectory(folder, new Map(contents));
      changedSlots.add(slot);
    }
    return Array.from(contents, ([path, bytes]) => ({ path, file: createSlotFile(bytes), isIndex: true }));
  }

  async #getFileAction({ path, file }: Replacement): Promise<RestoreAction | undefined> {
    const { folder } = this.transaction;
    const listed = folder.listing.files.get(path);
    if (!file || !listed) return file ? 'create' : 'delete';
    return listed.size === file.size && (await folder.digest(listed)) === file.digest ? undefined : 'replace';
  }

  async #hasOtherSettings(): Promise<boolean> {
    const { transaction, target } = this;
    for (const id of new Set([...target.slots.keys(), ...transaction.survey.slots.keys()])) {
      if (isListed(id) || this.#isCurrent(id)) continue;
      const [head, versionId] = [transaction.heads.get(id), target.slots.get(id)];
      const version = versionId ? await this.#finder.find(id, versionId).catch(() => undefined) : undefined;
      if (!transaction.survey.slots.has(id) || version?.record.content !== head?.record.content) return true;
    }
    return false;
  }

  #describeSlot(slot: PlannedSlot): RestorePreview['slots'][number] {
    const { id, live, version } = slot;
    const head = this.transaction.heads.get(id) ?? version?.head;
    const action = this.#isRemoved(slot) ? 'delete' : live ? 'replace' : 'create';
    return { slot: id, name: head?.stored.name || (version ?? head)?.record.name || id, action };
  }

  async createPlan(): Promise<RestorePlan> {
    const candidates = await this.#listSlots();
    this.#planOwnFiles(candidates);
    const changedSlots = new Set(await this.#planSharedFiles(candidates));
    const indexes = await this.#planIndexes(candidates, changedSlots);
    const replacements = [...Array.from(this.#files, ([path, file]) => ({ path, file })), ...indexes];
    const files: RestorePreview['files'] = [];
    for (const replacement of replacements) {
      const action = await this.#getFileAction(replacement);
      if (action) files.push({ path: replacement.path, action });
    }
    const [unboundPath] = this.#unboundPaths;
    if (unboundPath !== undefined) {
      const text = msg(
        '{path} has no folder on this computer yet. Save once in the game and search for games, or choose its folder.',
        { path: unboundPath },
      );
      if (this.transaction.folder.sources.every(({ root }) => !root)) throw new SlotkeeperError('folder-missing', text);
      this.#warnings.push(text);
    }
    const changedPaths = new Set(files.map(({ path }) => path));
    const hasChangedFile = ({ layout, live, state }: PlannedSlot) =>
      (!layout.parts || state?.whole) &&
      [...listSlotPaths(live), ...listPaths(state)].some((path) => changedPaths.has(path));
    const slots = candidates.filter((slot) => changedSlots.has(slot) || hasChangedFile(slot));
    const preview = {
      files: files.sort((a, b) => (a.path < b.path ? -1 : 1)),
      slots: slots.map((slot) => this.#describeSlot(slot)),
      hasOtherSettings: await this.#hasOtherSettings(),
      isWholeCard: this.transaction.folder.sources.some(isWholeCard) || undefined,
      warnings: this.#warnings,
    };
    return { slots, replacements, preview };
  }
}

/** Each slot's head must be what is on disk. */
export function planRestore(transaction: DirectoryTransaction, target: RestoreTarget): Promise<RestorePlan> {
  return new Planner(transaction, target).createPlan();
}
