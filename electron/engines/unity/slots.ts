import { posix } from 'node:path';
import { SlotkeeperError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/text.ts';
import { SETTINGS, type SlotId } from '../../../shared/model.ts';
import { parseLeaf } from '../../../shared/values/leaf.ts';
import { getChild, type Branch, type Leaf, type Node, type ObjectDocument } from '../../../shared/values/node.ts';
import { getNode } from '../../../shared/values/pointer.ts';
import { toTaggedJson } from '../../../shared/values/tagged-json.ts';
import { openDocument } from '../../formats/index.ts';
import type { ListedFile } from '../listing.ts';
import type { SaveReader } from '../save-reader.ts';
import { foreignIndexNotice, isLost, listItems, openIndex, readText, unlistedNotice } from '../index-file.ts';
import type { FileChange, FoundSlot, IndexEntry, Layout, SlotState } from '../layout.ts';
import { findDirectorySlots } from '../slot-names.ts';
import { screenshot } from '../pictures.ts';

/** Games copied this layout from one another, a misspelling included. */
export const UNITY_INDEX = /^Save(Mana?ger|System)Data(\.\w+)?$/i;
const ID = /^(0|[1-9]\d{0,8})$/;
const LIST = 'saveItemList';

/** The folder's name in the letter case that the game gave it. */
function folderNamed({ listing }: SaveReader, name: 'saveData' | 'setting'): string {
  for (const path of listing.folders.keys()) if (path.toLowerCase() === name.toLowerCase()) return path;
  return name;
}

function isIndex({ root }: ObjectDocument): boolean {
  return getChild(root, LIST)?.kind === 'list' && /^\d+$/.test(readText(root, 'currID') ?? '');
}

function entriesOf(index: ObjectDocument | undefined): Node[] {
  return listItems(getChild(index?.root, LIST));
}

function idsOf(index: ObjectDocument | undefined): number[] {
  return entriesOf(index).map((entry) => Number(readText(entry, 'saveID')));
}

interface Index {
  file?: ListedFile;
  document?: ObjectDocument;
  entries: ReadonlyMap<string | undefined, { node: Node; entryText: string; updated?: number }>;
}

function described(index: ObjectDocument | undefined): Index['entries'] {
  const describe = (node: Node) => ({ node, entryText: toTaggedJson(node), updated: timeOf(node) });
  return new Map(entriesOf(index).map((node) => [readText(node, 'saveID'), describe(node)]));
}

async function findIndex(folder: SaveReader): Promise<Index> {
  const saveData = folderNamed(folder, 'saveData');
  const file = [...folder.listing.files.values()]
    .filter(({ path }) => UNITY_INDEX.test(posix.basename(path)) && posix.dirname(path) === saveData)
    .sort((a, b) => b.modified - a.modified)[0];
  const opened = file && (await openIndex(folder, file));
  const document = opened && isIndex(opened) ? opened : undefined;
  return {
    file,
    document,
    entries: file ? await folder.fact(file, 'entries', async () => described(document)) : new Map(),
  };
}

const indexes = new WeakMap<SaveReader, Index>();

async function indexOf(folder: SaveReader): Promise<Index> {
  const index = indexes.get(folder) ?? (await findIndex(folder));
  indexes.set(folder, index);
  return index;
}

function isIndexLost(folder: SaveReader, file: ListedFile | undefined, wasReadable: boolean): Promise<boolean> {
  return isLost(folder, file, { wasReadable, savePattern: /^saveData\/\d+\//i });
}

/** The id that the game would give out next, were its counter right. */
function nextId(folder: SaveReader, index: ObjectDocument | undefined): number {
  const saveData = folderNamed(folder, 'saveData');
  const onDisk = [...folder.listing.folders.keys()]
    .filter((path) => posix.dirname(path) === saveData && ID.test(posix.basename(path)))
    .map((path) => Number(posix.basename(path)));
  return [...onDisk, ...idsOf(index)].reduce(
    (next, id) => (id >= next ? id + 1 : next),
    Number(readText(index?.root, 'currID') ?? 0),
  );
}

/** The day and month of `lastSaveTimeString` depend on the player's locale, unless the year comes first. */
function timeOf(entry: Node): number | undefined {
  const text = readText(entry, 'lastSaveTime') ?? '';
  const local = /^(\d{4})[-/](\d\d?)[-/](\d\d?) (\d\d?):(\d\d):(\d\d)$/.exec(
    readText(entry, 'lastSaveTimeString') ?? '',
  );
  const [year = NaN, month = NaN, ...rest] = local?.slice(1).map(Number) ?? [];
  const times = [/^\d{4}-\d\d-\d\dT/.test(text) ? Date.parse(text) : NaN, new Date(year, month - 1, ...rest).getTime()];
  return times.find((time) => time > 0);
}

function withNumber(index: ObjectDocument, path: string[], number: number): ObjectDocument {
  const { type, text } = getNode(index.root, path) as Leaf;
  return text === String(number) ? index : index.apply({ op: 'set', path, value: parseLeaf(type, String(number)) });
}

function without(index: ObjectDocument, unwanted: (id: number) => boolean): ObjectDocument {
  return idsOf(index).reduceRight(
    (rest, id, position) => (unwanted(id) ? rest.apply({ op: 'remove', path: [LIST, String(position)] }) : rest),
    index,
  );
}

/** Emptying a long index is slow, so it is done again only when more than the entries and the counter has changed. */
async function emptied(folder: SaveReader, file: ListedFile, index: ObjectDocument): Promise<ObjectDocument> {
  const root = index.root as Branch;
  const others = Array.from({ length: root.size }, (_, at) =>
    [LIST, 'currID'].includes(root.keyAt(at)) ? '' : root.keyAt(at) + toTaggedJson(root.at(at)),
  );
  const stamp = [index.format, ...others].join();
  const empty = await folder.fact({ ...file, stamp }, 'empty index', async () => without(index, () => true));
  return withNumber(empty, ['currID'], Number(readText(root, 'currID')));
}

/** An entry is kept as an index of its own, since a BinaryFormatter object needs its stream's class records. */
async function entry(folder: SaveReader, id: SlotId): Promise<IndexEntry | undefined> {
  const { file, document, entries } = await indexOf(folder);
  const value = entries.get(id)?.node;
  if (!file || !document || !value) return undefined;
  const empty = await emptied(folder, file, document);
  return { index: posix.basename(file.path), bytes: empty.apply({ op: 'insert', path: [LIST, '0'], value }).bytes() };
}

function withEntry(index: ObjectDocument, id: number, value: Node): ObjectDocument {
  const ids = idsOf(index);
  const own = ids.indexOf(id);
  if (own >= 0 && toTaggedJson(entriesOf(index)[own] as Node) === toTaggedJson(value)) return index;
  // The list is in the order of creation.
  const path = [LIST, String(own >= 0 ? own : ids.findLastIndex((other) => other < id) + 1)];
  return withNumber(index.apply({ op: own >= 0 ? 'set' : 'insert', path, value }), [...path, 'saveID'], id);
}

async function update(folder: SaveReader, id: SlotId, state: SlotState | undefined): Promise<FileChange | undefined> {
  const { file, document } = await indexOf(folder);
  const number = Number(id);
  if (!state) return file && document && { path: file.path, bytes: without(document, (at) => at === number).bytes() };

  const { index: name = '', bytes } = state.entry ?? {};
  const opened = bytes && UNITY_INDEX.test(name) ? openDocument(name, bytes, folder.options) : undefined;
  const kept = opened && isIndex(opened) ? opened : undefined;
  let index = document ?? (kept && (await isIndexLost(folder, file, true)) ? without(kept, () => true) : undefined);
  if (!index) return undefined;
  const value = entriesOf(kept)[0] ?? (idsOf(index).includes(number) ? undefined : entriesOf(index).at(-1));
  if (value) index = withEntry(index, number, value);
  else if (!idsOf(index).includes(number)) throw noEntryToCopy(file?.path ?? name);
  return {
    path: file?.path ?? `${folderNamed(folder, 'saveData')}/${name}`,
    bytes: withNumber(index, ['currID'], nextId(folder, index)).bytes(),
  };
}

function noEntryToCopy(index: string): SlotkeeperError {
  return new SlotkeeperError(
    'empty-index',
    msg('{index} has no entry to copy for this slot. Save once in the game, then try again.', { index }),
  );
}

/** `saveData/<id>/<object>` for each slot, `setting/<name>` for the settings, and an index in `saveData`. */
export const unitySlots: Layout = {
  name: 'unity-slots',
  fixedFiles: true,
  title: msg('Unity slots with an index'),
  async find(folder, files, known) {
    const saveData = folderNamed(folder, 'saveData');
    const setting = folderNamed(folder, 'setting');
    const { file, document, entries } = await indexOf(folder);
    const isOwnIndex =
      document !== undefined ||
      (await isIndexLost(
        folder,
        file,
        known.some(({ entry }) => entry),
      ));
    const notice = isOwnIndex ? unlistedNotice : foreignIndexNotice;
    const slots = findDirectorySlots(folder.listing, files, (path) => {
      const [top, id = ''] = path.split('/');
      return top === saveData && ID.test(id) ? `${top}/${id}` : undefined;
    }).map((slot): FoundSlot => {
      const own = entries.get(slot.name);
      if (own) return { ...slot, id: slot.name, entryText: own.entryText, updated: own.updated };
      return { ...slot, id: slot.name, notices: file && [notice(posix.basename(file.path))] };
    });
    if (slots.length > 0 || file || known.length > 0) {
      const settings = findDirectorySlots(folder.listing, files, (path) =>
        path.startsWith(`${setting}/`) ? setting : undefined,
      );
      slots.push(...settings.map((slot) => ({ ...slot, id: SETTINGS })));
    }
    return { slots, indexes: file && isOwnIndex ? [file] : undefined };
  },
  pathOf(folder, id, object) {
    if (id === SETTINGS) return `${folderNamed(folder, 'setting')}/${object}`;
    return ID.test(id) ? `${folderNamed(folder, 'saveData')}/${id}/${object}` : undefined;
  },
  async newIds(folder) {
    const first = nextId(folder, (await indexOf(folder)).document);
    return (function* () {
      for (let id = first; ; id++) yield String(id);
    })();
  },
  thumbnail: screenshot,
  index: { entry, update },
};
