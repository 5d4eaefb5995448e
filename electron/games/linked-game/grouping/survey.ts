import { isIncluded, getPathShape } from '../../../../shared/corrections.ts';
import { SlotkeeperError } from '../../../../shared/errors.ts';
import type { IgnoredPath } from '../../../../shared/link.ts';
import { msg } from '../../../../shared/messages/text.ts';
import { SETTINGS, TEMPLATE, type SlotId } from '../../../../shared/model.ts';
import { attachFile, withAttached } from '../../../engines/attached.ts';
import { createSlotRootResolver } from '../../../engines/generic/account-directories.ts';
import { files, fileSlots } from '../../../engines/generic/files.ts';
import { directoryLayout, withCopyNotices } from '../../../engines/generic/directories.ts';
import { settings } from '../../../engines/generic/settings.ts';
import { engines } from '../../../engines/index.ts';
import type { Found, FoundSlot, KnownSlot, Layout } from '../../../engines/layout.ts';
import { listAncestors, findOutermost } from '../../../engines/paths.ts';
import { findDirectorySlots } from '../../../engines/slot-names.ts';
import type { ListedFile } from '../scan/listing.ts';
import { UnreadableFile, type SaveDirectory } from '../scan/save-directory.ts';
import { attachBackupDirectories } from './backup-directories.ts';
import { isNamedBySource } from './ignored.ts';
import { applyJoins } from './joined.ts';
import { findLeftovers } from './leftovers.ts';

const ofEngines = engines.flatMap(({ layout }) => (layout ? withAttached(layout) : []));
const generic = {
  settings: withAttached(settings),
  folders: withAttached(directoryLayout),
  files: withAttached(files),
};

/** By the names that histories record. */
export const layouts: Record<string, Layout> & typeof generic = {
  ...Object.fromEntries(ofEngines.map((layout) => [layout.name, layout])),
  ...generic,
};

export function layoutNamed(name: string): Layout {
  if (Object.hasOwn(layouts, name)) return layouts[name] as Layout;
  throw new SlotkeeperError(
    'too-new',
    msg(
      'This slot was kept by a newer Slotkeeper, which knows saves of the kind {name}. Update Slotkeeper to use it.',
      { name },
    ),
  );
}

export interface LiveSlot extends FoundSlot {
  layout: Layout;
  /** The index files of its layout. */
  indexes: readonly ListedFile[];
  /** The slot of the join that gave it more files. */
  joinedLike?: SlotId;
}

/** The slots that a save folder holds at one moment. */
export interface Survey {
  folder: SaveDirectory;
  slots: ReadonlyMap<SlotId, LiveSlot>;
  /** The first that found a slot or an index. */
  layout: Layout;
  /** The paths of the files that serve several slots, such as an index. */
  shared: Set<string>;
  ignored: IgnoredPath[];
}

/** Settings and the template are kept like slots, and not listed among them. */
export function isListed(id: SlotId): boolean {
  return id !== SETTINGS && id !== TEMPLATE;
}

export function listSlotPaths(slot: FoundSlot | undefined): string[] {
  return Array.from(slot?.files.values() ?? [], ({ path }) => path);
}

export function getSlotSize({ part, files }: FoundSlot): number {
  return part?.size ?? [...files.values()].reduce((sum, { size }) => sum + size, 0);
}

export function getWriteTime({ files }: FoundSlot): number {
  return Math.round([...files.values()].reduce((time, { modified }) => Math.max(time, modified), 0));
}

export function getSaveTime(slot: FoundSlot): number {
  return slot.updated ?? getWriteTime(slot);
}

/** Hands a folder's files from layout to layout, so that a stray file beside an engine's saves is kept too. */
class Grouping {
  readonly slots = new Map<SlotId, LiveSlot>();
  readonly shared = new Set<string>();
  readonly ignored: IgnoredPath[] = [];
  readonly settings: ListedFile[] = [];
  readonly getSlotRoot: (path: string) => string;
  first?: Layout;
  #left: readonly ListedFile[];

  constructor(
    private readonly folder: SaveDirectory,
    private readonly known: readonly KnownSlot[],
  ) {
    this.#left = [...folder.listing.files.values()];
    const genericIds = [...this.knownTo(directoryLayout), ...this.knownTo(files)].map(({ id }) => id);
    const joinedPaths = folder.corrections.joined.flatMap(({ slot, paths }) => [slot, ...paths]);
    this.getSlotRoot = createSlotRootResolver(folder.listing, genericIds, joinedPaths);
  }

  get left(): readonly ListedFile[] {
    return this.#left;
  }

  knownTo({ name }: Layout): KnownSlot[] {
    return this.known.filter(({ layout }) => layout === name);
  }

  async offer(layout: Layout): Promise<void> {
    this.take(layout, await layout.find(this.folder, this.#left, this.knownTo(layout), this.getSlotRoot));
  }

  take(layout: Layout, { slots, indexes = [], settings = [], ignored = [] }: Found): void {
    if (slots.length + indexes.length > 0) this.first ??= layout;
    const taken = new Set([...indexes, ...settings].map(({ path }) => path));
    for (const { path } of indexes) this.shared.add(path);
    for (const file of settings) this.settings.push(file);
    for (const slot of slots) {
      if (this.slots.has(slot.id)) continue;
      this.slots.set(slot.id, { ...slot, layout, indexes });
      for (const { path } of slot.files.values()) {
        taken.add(path);
        if (slot.part) this.shared.add(path);
      }
    }
    const unwanted = ignored.filter(({ path }) => !isIncluded(this.folder.corrections, path));
    for (const entry of unwanted) this.ignored.push(entry);
    const dropped = new Set(unwanted.map(({ path }) => path));
    if (taken.size + dropped.size === 0) return;
    this.#left = this.#left.filter(({ path }) => !taken.has(path) && !findOutermost(dropped, path));
  }
}

/** What the user split is grouped by no engine. */
function takeSplit(grouping: Grouping, { listing, corrections }: SaveDirectory): void {
  if (corrections.split.length === 0) return;
  // As with a join, the files of the other numbers follow suit.
  const shapes = new Set(corrections.split.map(getPathShape));
  const alone = grouping.left.map(({ path }) => path).filter((path) => shapes.has(getPathShape(path)));
  const split = new Set([...corrections.split, ...alone]);
  const own = grouping.left.filter(({ path }) => findOutermost(split, path));
  function folderOf(path: string): string | undefined {
    const above = [...listAncestors(path)];
    const innermost = above.findLastIndex((folder) => split.has(folder));
    return innermost < 0 || split.has(path) ? undefined : above[innermost + 1];
  }
  const loose = own.filter(({ path }) => folderOf(path) === undefined);
  grouping.take(generic.folders, { slots: findDirectorySlots(listing, own, folderOf).map(withCopyNotices) });
  grouping.take(generic.files, { slots: fileSlots(loose, grouping.knownTo(files), [...split]) });
  grouping.first = undefined;
}

/** Enough for a log's first lines, and for the name of a zip archive's first member. */
const SAMPLE_BYTES = 512;

function dropLeftovers(grouping: Grouping, folder: SaveDirectory, known: readonly KnownSlot[]): void {
  const ignored = findLeftovers(folder.listing, grouping.left, {
    known,
    getSlotRoot: grouping.getSlotRoot,
    isNamedBySource(path) {
      const { source, inner } = folder.split(path);
      return isNamedBySource(source, inner);
    },
    readStart(file) {
      try {
        return folder.head(file, SAMPLE_BYTES);
      } catch (error) {
        // A running game locks its log.
        if (error instanceof UnreadableFile) return undefined;
        throw error;
      }
    },
  });
  grouping.take(generic.files, { slots: [], ignored });
}

/** Settings that an engine keeps in a part of a file cannot take in whole files, which then are slots. */
function poolSettings(grouping: Grouping): void {
  const { slots, settings: found } = grouping;
  const own = slots.get(SETTINGS);
  if (found.length === 0) return;
  if (own?.part) grouping.take(generic.files, { slots: fileSlots(found, [], []) });
  else if (own)
    slots.set(SETTINGS, { ...own, files: new Map([...own.files, ...found.map((file) => attachFile(file))]) });
  else
    slots.set(SETTINGS, { ...bare(SETTINGS, generic.settings), files: new Map(found.map((one) => [one.path, one])) });
}

function bare(id: SlotId, layout: Layout): LiveSlot {
  return { id, name: id, layout, files: new Map(), indexes: [] };
}

export async function surveyDirectory(folder: SaveDirectory, known: readonly KnownSlot[] = []): Promise<Survey> {
  const { listing, corrections } = folder;
  const grouping = new Grouping(folder, known);
  takeSplit(grouping, folder);
  grouping.take(generic.settings, { slots: [], settings: grouping.left.filter((file) => file.settings) });
  for (const layout of ofEngines) await grouping.offer(layout);
  dropLeftovers(grouping, folder, known);
  for (const layout of Object.values(generic)) await grouping.offer(layout);
  poolSettings(grouping);

  const { slots, shared, first = generic.files } = grouping;
  const hosts = corrections.joined.length > 0 ? [{ id: SETTINGS, layout: settings.name }, ...known] : [];
  const absent = new Map(hosts.map(({ id, layout }) => [id, bare(id, layoutNamed(layout))]));
  applyJoins(slots, corrections.joined, absent);
  const looseSlots = [...slots.values()].filter(({ layout }) => layout === generic.files);
  const { extendedSlots, directorySlots, remaining } = attachBackupDirectories(
    listing,
    grouping.ignored,
    looseSlots,
    grouping.knownTo(files),
  );
  for (const [id, slot] of extendedSlots) slots.set(id, { ...slot, layout: generic.files, indexes: [] });
  for (const slot of directorySlots) slots.set(slot.id, { ...slot, layout: generic.folders, indexes: [] });
  const strays = grouping.left.map(({ path }): IgnoredPath => ({ path, reason: 'no-slot' }));
  return { folder, slots, layout: first, shared, ignored: [...listing.ignored, ...remaining, ...strays] };
}
