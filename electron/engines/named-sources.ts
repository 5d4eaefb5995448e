// Applies a layout whose paths are relative to a source's root to the game's named sources too.
import type { SlotId } from '../../shared/model.ts';
import { SETTINGS } from '../../shared/model.ts';
import { attachedPath } from './attached.ts';
import type { FoundSlot, Layout, SlotState } from './layout.ts';
import type { ListedFile } from './listing.ts';
import type { SaveReader } from './save-reader.ts';

const scopedReaders = new WeakMap<SaveReader, Map<string, SaveReader>>();

/** `name:`, or empty for the unnamed source. */
const getPrefix = (path: string) => /^[\p{L}\p{N}_-]+:/u.exec(path)?.[0] ?? '';
const removePrefix = (path: string) => path.slice(getPrefix(path).length);
const toInnerFile = (file: ListedFile) => ({ ...file, path: removePrefix(file.path) });

function createScopedReader(reader: SaveReader, prefix: string): SaveReader {
  const selectEntries = <Value>(map: ReadonlyMap<string, Value>) =>
    [...map].flatMap(([path, value]) => (path.startsWith(prefix) ? [[removePrefix(path), value] as const] : []));
  const toOuterFile = (file: ListedFile) => ({ ...file, path: prefix + file.path });
  const { listing, sources, root, options, corrections } = reader;
  return {
    listing: {
      ...listing,
      files: new Map(selectEntries(listing.files).map(([path, file]) => [path, toInnerFile(file)])),
      folders: new Map(selectEntries(listing.folders)),
      names: new Map(selectEntries(listing.names)),
      unreadable: new Map(selectEntries(listing.unreadable)),
      emptyFolders: new Set([...listing.emptyFolders].filter((path) => path.startsWith(prefix)).map(removePrefix)),
    },
    sources,
    root,
    options,
    corrections,
    split: (path) => reader.split(prefix + path),
    read: (file) => reader.read(toOuterFile(file)),
    head: (file, length) => reader.head(toOuterFile(file), length),
    open: (file) => reader.open(toOuterFile(file)),
    inspect: (file) => reader.inspect(toOuterFile(file)),
    fact: (file, name, compute) => reader.fact(toOuterFile(file), name, compute),
  };
}

/** A reader of only the source that contains `path`, with paths relative to its root. */
function getScopedReader(reader: SaveReader, path: string): SaveReader {
  const prefix = getPrefix(path);
  if (!prefix) return reader;
  const readers = scopedReaders.get(reader) ?? new Map<string, SaveReader>();
  const scoped = readers.get(prefix) ?? createScopedReader(reader, prefix);
  scopedReaders.set(reader, readers.set(prefix, scoped));
  return scoped;
}

/** A version from the generic layout has the prefix in its objects' names. */
function toInnerState(state: SlotState): SlotState {
  const toInnerName = (name: string) => (attachedPath(name) === undefined ? removePrefix(name) : name);
  return { ...state, objects: new Map(Array.from(state.objects, ([name, file]) => [toInnerName(name), file])) };
}

function* prefixIds(prefix: string, ids: Iterable<SlotId>): Generator<SlotId> {
  for (const id of ids) yield prefix + id;
}

/** A named source is searched if it has a path that matches `marker`, or a known slot. Its settings stay generic. */
export function inNamedSources(layout: Layout, marker: RegExp): Layout {
  const { objectOf, accepts, adopt, index } = layout;
  const { update } = index ?? {};
  return {
    ...layout,
    async find(reader, files, known, getSlotRoot) {
      const unnamedKnown = known.filter(({ id }) => !getPrefix(id));
      const found = await layout.find(reader, files, unnamedKnown, getSlotRoot);
      const [slots, indexes] = [[...found.slots], [...(found.indexes ?? [])]];
      const markedFiles = files.filter(({ source, path }) => source && marker.test(removePrefix(path)));
      const prefixes = new Set([
        ...markedFiles.map(({ path }) => getPrefix(path)),
        ...known.map(({ id }) => getPrefix(id)),
      ]);
      prefixes.delete('');
      for (const prefix of prefixes) {
        const innerFiles = files.filter(({ path }) => path.startsWith(prefix)).map(toInnerFile);
        const inner = await layout.find(getScopedReader(reader, prefix), innerFiles, []);
        const getListedFile = ({ path }: ListedFile) => reader.listing.files.get(prefix + path) as ListedFile;
        const toOuterSlot = (slot: FoundSlot): FoundSlot => ({
          ...slot,
          id: prefix + slot.id,
          folder: slot.folder && prefix + slot.folder,
          files: new Map(Array.from(slot.files, ([name, file]) => [name, getListedFile(file)])),
        });
        slots.push(...inner.slots.filter(({ id }) => id !== SETTINGS).map(toOuterSlot));
        indexes.push(...(inner.indexes ?? []).map(getListedFile));
      }
      return { ...found, slots, indexes };
    },
    pathOf(reader, id, object) {
      const path = layout.pathOf(getScopedReader(reader, id), removePrefix(id), object);
      return path && getPrefix(id) + path;
    },
    newIds: async (reader, like) =>
      prefixIds(getPrefix(like), await layout.newIds(getScopedReader(reader, like), removePrefix(like))),
    objectOf: objectOf && ((id) => objectOf(removePrefix(id))),
    accepts: accepts && ((reader, id) => accepts(getScopedReader(reader, id), removePrefix(id))),
    adopt:
      adopt &&
      ((name, document, sibling, reader) => {
        const id = adopt(name, document, sibling && removePrefix(sibling), getScopedReader(reader, sibling ?? ''));
        return id && getPrefix(sibling ?? '') + id;
      }),
    index: index && {
      entry: (reader, id) => index.entry(getScopedReader(reader, id), removePrefix(id)),
      update:
        update &&
        (async (reader, id, state) => {
          const change = await update(getScopedReader(reader, id), removePrefix(id), state && toInnerState(state));
          return change && { ...change, path: getPrefix(id) + change.path };
        }),
    },
  };
}
