import { msg } from '../../../shared/messages/text.ts';
import { SETTINGS, type SlotId } from '../../../shared/model.ts';
import type { Node, ObjectDocument } from '../../../shared/values/node.ts';
import { toNode } from '../../../shared/values/plain.ts';
import { findNode } from '../../../shared/values/pointer.ts';
import { toTaggedJson } from '../../../shared/values/tagged-json.ts';
import { openDocument } from '../../formats/index.ts';
import type { ListedFile } from '../listing.ts';
import type { SaveReader } from '../save-reader.ts';
import { parseClockSeconds } from '../describe.ts';
import { hasValues, toInspection } from '../../formats/inspect.ts';
import { foreignIndexNotice, isLost, listItems, openIndex, readText, unlistedNotice } from '../index-file.ts';
import type { FileChange, FoundSlot, Layout, SlotState } from '../layout.ts';
import { fileSlot } from '../slot-names.ts';

const SLOT = /^file(0|[1-9]\d{0,3})\.(rpgsave|rmmzsave)$/i;
const CONFIG = /^config\.(rpgsave|rmmzsave)$/i;
export const RPG_MAKER_FILE = /\.(rpgsave|rmmzsave)$/i;

/** The save screen shows 20 slots. In MZ the first of them is the autosave, which the game overwrites at will. */
const ENGINES = {
  rpgsave: { format: 'rpg-maker-mv', lastSlot: 20, marks: { globalId: 'RPGMV' } },
  rmmzsave: { format: 'rpg-maker-mz', lastSlot: 19, marks: {} },
};

function parseId(id: SlotId) {
  const [, digits, ending] = SLOT.exec(id) ?? [];
  return { number: Number(digits), extension: ending?.toLowerCase() as keyof typeof ENGINES };
}

async function indexFor(folder: SaveReader, id: SlotId) {
  const { number, extension } = parseId(id);
  const { files } = folder.listing;
  const usual = `global.${extension}`;
  // The game finds its files in any letter case on Windows and macOS.
  const file = files.get(usual) ?? [...files.values()].find(({ path }) => path.toLowerCase() === usual);
  const opened = file && (await openIndex(folder, file));
  // Any text opens as a list of lines.
  const document = opened?.root.kind === 'list' && hasValues(toInspection(opened)) ? opened : undefined;
  const entry = document && findNode(document.root, [String(number)]);
  return { file, indexName: file?.path ?? usual, document, entry: entry?.kind === 'object' ? entry : undefined };
}

function isIndexLost(folder: SaveReader, file: ListedFile | undefined, wasReadable: boolean): Promise<boolean> {
  return isLost(folder, file, { wasReadable, savePattern: SLOT });
}

async function describe(folder: SaveReader, slot: FoundSlot, hadIndex: boolean): Promise<FoundSlot> {
  const { number } = parseId(slot.id);
  const { file, indexName, document, entry } = await indexFor(folder, slot.id);
  if (!entry) {
    const notice = document || (await isIndexLost(folder, file, hadIndex)) ? unlistedNotice : foreignIndexNotice;
    return { ...slot, notices: [notice(indexName)] };
  }
  const title = readText(entry, 'title');
  return {
    ...slot,
    name: title ? `file${number} · ${title}` : slot.name,
    entryText: toTaggedJson(entry),
    updated: new Date(Number(readText(entry, 'timestamp'))).getTime() || undefined,
    playTime: parseClockSeconds(readText(entry, 'playtime')),
  };
}

/** What the game would have written in `global` for a save that comes without its entry. */
function entryFor(id: SlotId, save: Node, others: Node[], timestamp: number): Node {
  const party = listItems(findNode(save, ['party', '_actors'])).slice(0, 4);
  const actors = party.map((actor) => findNode(save, ['actors', '_data', readText(actor) ?? '']));
  const images = (kind: string) =>
    actors.map((actor) => [readText(actor, `_${kind}Name`) ?? '', Number(readText(actor, `_${kind}Index`) ?? 0)]);
  const seconds = Number(readText(save, 'system', '_framesOnSave')) / 60 || 0;
  const clock = [seconds / 3600, (seconds / 60) % 60, seconds % 60];
  return toNode({
    ...ENGINES[parseId(id).extension].marks,
    title: others.map((other) => readText(other, 'title')).find(Boolean) ?? '',
    characters: images('character'),
    faces: images('face'),
    playtime: clock.map((part) => String(Math.floor(part)).padStart(2, '0')).join(':'),
    timestamp: Math.floor(timestamp),
  });
}

function withEntry(index: ObjectDocument, number: number, value: Node): ObjectDocument {
  for (let size = listItems(index.root).length; size <= number; size++) {
    index = index.apply({ op: 'insert', path: [String(size)], value: toNode(null) });
  }
  return index.apply({ op: 'set', path: [String(number)], value });
}

async function update(folder: SaveReader, id: SlotId, state: SlotState | undefined): Promise<FileChange | undefined> {
  const { number, extension } = parseId(id);
  const { file, indexName: path, document, entry } = await indexFor(folder, id);
  const saved = state?.objects.get(id);
  if (!saved) return entry && document && { path, bytes: withEntry(document, number, toNode(null)).bytes() };

  const kept = state?.entry && openDocument(path, state.entry.bytes).root;
  let value: Node | undefined = kept?.kind === 'object' ? kept : undefined;
  if (entry && (!value || toTaggedJson(value) === toTaggedJson(entry))) return undefined;
  if (document && value) return { path, bytes: withEntry(document, number, value).bytes() };

  const save = openDocument(id, await saved.read());
  value ??= entryFor(id, save.root, listItems(document?.root), saved.modified ?? Date.now());
  if (document) return { path, bytes: withEntry(document, number, value).bytes() };
  if (save.chain?.at(-1) !== ENGINES[extension].format || !(await isIndexLost(folder, file, Boolean(kept))))
    return undefined;
  // The index is encoded as a save is, so an emptied save starts a new one.
  return { path, bytes: withEntry(save.apply({ op: 'set', path: [], value: toNode([]) }), number, value).bytes() };
}

/** `file<N>` for each slot, `config` for the settings, and `global` as the index. */
export const numberedFiles: Layout = {
  name: 'rpg-maker',
  title: msg('RPG Maker saves'),
  async find(folder, files, known) {
    const hadIndex = known.some(({ entry }) => entry);
    const slots: FoundSlot[] = [];
    for (const file of files) if (SLOT.test(file.path)) slots.push(await describe(folder, fileSlot(file), hadIndex));
    const config = files.find(({ path }) => CONFIG.test(path));
    if (config) slots.push(fileSlot(config, SETTINGS));
    const indexes = [];
    for (const extension of Object.keys(ENGINES)) {
      const { file, document } = await indexFor(folder, `file1.${extension}`);
      if (file && (document || (await isIndexLost(folder, file, hadIndex)))) indexes.push(file);
    }
    return { slots, indexes };
  },
  pathOf: (_, id, object) =>
    (id === SETTINGS ? CONFIG.test(object) : SLOT.test(id) && object === id) ? object : undefined,
  objectOf: (id) => id,
  async newIds(folder, like) {
    const { number, extension } = parseId(like);
    // A plug-in may raise the limit, which only the game's own use of a higher number shows.
    const used = [...folder.listing.files.keys()].map((path) => parseId(path).number || 0);
    const last = Math.max(ENGINES[extension].lastSlot, ...used);
    const ids = Array.from({ length: last }, (_, index) => `file${index + 1}.${extension}`);
    return number >= 1 && number <= last ? [like, ...ids] : ids;
  },
  accepts({ listing }, id) {
    const own = [...listing.files.keys()].filter((path) => RPG_MAKER_FILE.test(path));
    return own.length === 0 || own.some((path) => path.toLowerCase().endsWith(parseId(id).extension));
  },
  adopt(name, document) {
    const extension = Object.entries(ENGINES).find(([, { format }]) => format === document.chain?.at(-1))?.[0];
    if (!extension || !findNode(document.root, ['system'])) return undefined;
    return parseId(name).extension === extension ? name : `file1.${extension}`;
  },
  index: {
    async entry(folder, id) {
      const { entry, indexName } = await indexFor(folder, id);
      return entry && { index: indexName, bytes: Buffer.from(toTaggedJson(entry)) };
    },
    update,
  },
};
