import { posix } from 'node:path';
import { constants, gunzipSync } from 'node:zlib';
import { SlotkeeperError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/text.ts';
import { SETTINGS, type SlotId } from '../../../shared/model.ts';
import { decryptedGroup, extractGroup, listGroups, renameGroup } from '../../formats/es3/groups.ts';
import { replaceGroup, splitGroups, UNGROUPED, withoutGroups } from '../../formats/es3/groups.ts';
import { sha256 } from '../../filesystem/slot-file.ts';
import { slotRoot } from '../paths.ts';
import { inspectFile, isBlank, showsDamage, type Inspection } from '../../formats/inspect.ts';
import type { ListedFile } from '../listing.ts';
import type { SaveReader } from '../save-reader.ts';
import type { FoundSlot, KnownSlot, Layout } from '../layout.ts';
import { copyNotices, namesLike } from '../slot-names.ts';

/** Telling a file's groups takes parsing it, which a listing cannot afford for a larger one. */
const LARGEST = 32 * 1024 * 1024;
const HEAD = 2048;

type Part = NonNullable<FoundSlot['part']>;

/** A slot's id is `<file>@<group>`. The settings are the keys without a group, with an object for each file. */
function parseId(id: SlotId): { path: string; group: string } {
  const at = id.lastIndexOf('@');
  return { path: id.slice(0, Math.max(at, 0)), group: id === SETTINGS ? UNGROUPED : id.slice(at + 1) };
}

function unlessRefused<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof SlotkeeperError) return undefined;
    throw error;
  }
}

function inflated(head: Buffer): Buffer {
  try {
    return gunzipSync(head, { finishFlush: constants.Z_SYNC_FLUSH });
  } catch {
    return head;
  }
}

function mayBeEasySave(folder: SaveReader, file: ListedFile): Promise<boolean> {
  return folder.fact(file, 'easy-save', async () => {
    if (file.size > LARGEST || slotRoot(file.path) !== file.path) return false;
    if (folder.options.password !== undefined && file.size % 16 === 0) return true;
    const head = folder.head(file, HEAD);
    return (head[0] === 0x1f ? inflated(head) : head).includes('"__type"');
  });
}

/** Undefined for a file that cannot be taken apart. */
function partsOf(folder: SaveReader, file: ListedFile) {
  return folder.fact(file, 'groups', async () => {
    const bytes = await folder.read(file);
    const groups = unlessRefused(() => splitGroups(bytes, folder.options));
    if (!groups) return undefined;
    const parts = new Map<string, Part & { keys: number }>();
    for (const [group, { keys, bytes: extract }] of groups) {
      const part = extract();
      const inspection = inspectFile(file.path, part, folder.options);
      parts.set(group, { stamp: sha256(part), size: part.length, inspection, keys, bytes: part });
    }
    return parts;
  });
}

/** One key with an `@`, such as a mail address, makes no slot. */
function hasSlots(parts: ReadonlyMap<string, { keys: number }>): boolean {
  const keys = [...parts].reduce((sum, [group, part]) => sum + (group === UNGROUPED ? 0 : part.keys), 0);
  return keys > (parts.has(UNGROUPED) ? 1 : 0);
}

/** Why a file no longer reads, unless all that it needs is the right password, which its empty form tells. */
async function ruinOf(folder: SaveReader, file: ListedFile, known: KnownSlot[]): Promise<Inspection | undefined> {
  const { options } = folder;
  if (!known.some(({ entry }) => entry && unlessRefused(() => listGroups(entry.bytes, options)))) return undefined;
  const inspection = await folder.inspect(file);
  return showsDamage(inspection, options) || isBlank(await folder.read(file)) ? inspection : undefined;
}

async function slotsIn(folder: SaveReader, file: ListedFile, known: KnownSlot[]): Promise<Map<string, Part>> {
  const parts = known.length > 0 || (await mayBeEasySave(folder, file)) ? await partsOf(folder, file) : new Map();
  if (parts) return known.length > 0 || hasSlots(parts) ? parts : new Map();
  const inspection = await ruinOf(folder, file, known);
  const whole = inspection && { stamp: file.stamp, size: file.size, inspection };
  return new Map(known.flatMap(({ id }) => (whole ? [[parseId(id).group, whole]] : [])));
}

function settingsOf(shares: { file: ListedFile; part: Part }[]): FoundSlot[] {
  const parts = shares.map(({ part }) => part);
  const inspection = (parts.find((part) => part.inspection.problem) ?? parts[0])?.inspection;
  if (!inspection) return [];
  const stamp = shares.map(({ file, part }) => `${part.stamp} ${file.path}`).join();
  const part = { stamp, size: parts.reduce((sum, { size }) => sum + size, 0), inspection };
  return [{ id: SETTINGS, name: SETTINGS, files: new Map(shares.map(({ file }) => [file.path, file])), part }];
}

function emptied(folder: SaveReader, file: ListedFile): Promise<Uint8Array | undefined> {
  return folder.fact(file, 'empty', async () => {
    const bytes = await folder.read(file);
    return unlessRefused(() => withoutGroups(bytes, folder.options));
  });
}

/** One Easy Save file with several slots, under keys such as `Save0@Inventory`. */
export const easySaveGroups: Layout = {
  name: 'easy-save-groups',
  title: msg('Several slots in one Easy Save file'),
  async find(folder, files, known) {
    const slots: FoundSlot[] = [];
    const shares = [];
    const empty: ListedFile[] = [];
    for (const file of known.length > 0 ? files : files.filter(({ path }) => slotRoot(path) === path)) {
      const own = known.filter(({ paths }) => paths.includes(file.path));
      const parts = await slotsIn(folder, file, own);
      if (file.size < 64 && /\.es3$/i.test(file.path) && (await partsOf(folder, file))?.size === 0) empty.push(file);
      for (const [name, part] of parts) {
        const objects = new Map([[posix.basename(file.path), file]]);
        if (name === UNGROUPED) shares.push({ file, part });
        else slots.push({ id: `${file.path}@${name}`, name, files: objects, part, notices: copyNotices(name) });
      }
    }
    return { slots: [...slots, ...settingsOf(shares)], indexes: empty };
  },
  pathOf(_, id, object) {
    const path = id === SETTINGS ? object : parseId(id).path;
    return slotRoot(path) === path && (id === SETTINGS || posix.basename(path) === object) ? path : undefined;
  },
  objectOf: (id) => posix.basename(parseId(id).path),
  async newIds(_, like) {
    const { path, group } = parseId(like);
    return (function* () {
      for (const name of namesLike(group)) yield `${path}@${name}`;
    })();
  },
  // The file without its keys remembers how it is compressed and encrypted, should it have to be made again.
  index: {
    async entry(folder, id) {
      const file = folder.listing.files.get(parseId(id).path);
      const bytes = file && (await emptied(folder, file));
      return bytes && { index: posix.basename(parseId(id).path), bytes };
    },
  },
  parts: {
    extract: (file, id, options) => extractGroup(file, parseId(id).group, options),
    replace: (file, id, part, options) =>
      replaceGroup(file ?? withoutGroups(part ?? Buffer.from('{}'), options), parseId(id).group, part, options),
    rename: (part, from, to, options) => renameGroup(part, parseId(from).group, parseId(to).group, options),
    decrypt: decryptedGroup,
    idsIn: (file, sibling, options) =>
      (unlessRefused(() => listGroups(file, options)) ?? []).map((group) => `${parseId(sibling).path}@${group}`),
  },
};
