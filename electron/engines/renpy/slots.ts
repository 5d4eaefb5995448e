import { basename, dirname, posix } from 'node:path';
import { unzipSync } from 'fflate';
import type { IgnoredPath } from '../../../shared/link.ts';
import { msg } from '../../../shared/messages/text.ts';
import type { ListedFile } from '../listing.ts';
import type { SaveReader } from '../save-reader.ts';
import { openDocument } from '../../formats/index.ts';
import { attachFile, attachedPath } from '../attached.ts';
import { readNumber } from '../describe.ts';
import { readText } from '../index-file.ts';
import type { FoundSlot, Layout } from '../layout.ts';
import { getBaseName, splitPath } from '../paths.ts';

export const ENDING = '-LT1.save';
/** What the engine writes when a developer reloads the script, and when it crashes. */
const NO_SLOT = /^(_.*-LT1\.save|navigation\.json)$/;
/** The save screen that most games keep has six slots a page. */
const SLOTS_A_PAGE = 6;
const LARGEST = 64 * 1024 * 1024;

/** Only that member is inflated, which spares the story's pickle. */
async function memberOf(folder: SaveReader, file: ListedFile, member: string): Promise<Uint8Array | undefined> {
  const bytes = await folder.read(file);
  try {
    return unzipSync(bytes, { filter: ({ name, originalSize }) => name === member && originalSize <= LARGEST })[member];
  } catch {
    return undefined;
  }
}

function mainOf({ id, files }: FoundSlot): ListedFile | undefined {
  const file = files.get(posix.basename(id));
  return file && file.size <= LARGEST ? file : undefined;
}

/** The engine writes each save to several folders, and loads the newest. So all of them are one slot. */
function homeOf(path: string, listed: (path: string) => boolean): string {
  const { place, name } = splitPath(path);
  const above = place.replace(/(^|[/:])sync\/$/, '$1');
  return [above.endsWith(':') ? name : path, above + name].find((home) => home !== path && listed(home)) ?? path;
}

const isUsualPlace = ({ root }: { root: string }) => /^\.?renpy$/i.test(basename(dirname(root)));
const isInGame = ({ root }: { root: string }) => /[\\/]game[\\/]saves$/i.test(root);

/** `<page>-<slot>-LT1.save` for each slot, and `persistent` for what outlasts them. */
export const pagedSaves: Layout = {
  name: 'renpy',
  title: msg("Ren'Py saves"),
  async find({ listing }, files, known) {
    const saves = files.filter(({ path }) => path.endsWith(ENDING));
    if (saves.length + known.length === 0) return { slots: [] };
    const ids = new Set(known.map(({ id }) => id));
    const slots = new Map<string, FoundSlot & { files: Map<string, ListedFile> }>();
    for (const file of saves.filter(({ path }) => !NO_SLOT.test(getBaseName(path)))) {
      const id = homeOf(file.path, (path) => listing.files.has(path) || ids.has(path));
      const main = posix.basename(id);
      const slot = slots.get(id) ?? { id, name: getBaseName(id).slice(0, -ENDING.length), main, files: new Map() };
      slots.set(id, slot);
      slot.files.set(...(id === file.path ? ([main, file] as const) : attachFile(file)));
    }
    const places = new Set([...saves.map(({ path }) => path), ...ids].map((path) => splitPath(path).place));
    const beside = files.filter(({ path }) => places.has(splitPath(path).place));
    return {
      slots: [...slots.values()],
      settings: beside.filter(({ path }) => getBaseName(path) === 'persistent'),
      ignored: beside.flatMap(({ path }): IgnoredPath[] =>
        NO_SLOT.test(getBaseName(path)) ? [{ path, reason: 'no-slot' }] : [],
      ),
    };
  },
  pathOf: (_, id, object) => (id.endsWith(ENDING) && object === posix.basename(id) ? id : undefined),
  objectOf: (id) => posix.basename(id),
  rename(object, from, to) {
    const path = attachedPath(object);
    // A save that the user joined to this one is no second copy of it.
    return path && homeOf(path, (home) => home === from) === from
      ? `/${splitPath(path).place}${getBaseName(to)}`
      : undefined;
  },
  async newIds(_, like) {
    const { place, name } = splitPath(like);
    // The game overwrites the pages `auto` and `quick` at will.
    const page = /^(\d+)-\d+-/.exec(name)?.[1];
    return (function* () {
      if (page) yield like;
      for (let at = (Number(page ?? 1) - 1) * SLOTS_A_PAGE; ; at++) {
        yield `${place}${Math.floor(at / SLOTS_A_PAGE) + 1}-${(at % SLOTS_A_PAGE) + 1}${ENDING}`;
      }
    })();
  },
  adopt: (name, _, sibling) => (name.endsWith(ENDING) ? splitPath(sibling ?? '').place + name : undefined),
  hasOtherCopy: (folder, paths) =>
    folder.sources.some((source) => isUsualPlace(source) || isInGame(source)) &&
    new Set(paths.map((path) => folder.split(path).source)).size < 2,
  caution({ sources }) {
    if (sources.every(isInGame)) {
      return msg(
        "Most Ren'Py games also save to a folder in RenPy or .renpy, so a slot that you delete here may stay in the game. Add that folder, and both are kept as one.",
      );
    }
    if (!sources.every(isUsualPlace)) return undefined;
    return msg(
      "Ren'Py also saves to game/saves in the game's own folder, so a slot that you delete here stays in the game. Link that folder too, and both are kept as one.",
    );
  },
  async describe(folder, slot) {
    const file = mainOf(slot);
    if (!file) return undefined;
    return folder.fact(file, 'description', async () => {
      const json = await memberOf(folder, file, 'json');
      const root = json && openDocument('json', json).root;
      const name = [slot.name, readText(root, '_save_name')].filter(Boolean).join(' · ');
      return { name, playTime: readNumber(root, '_game_runtime') };
    });
  },
  thumbnail(folder, slot) {
    const file = mainOf(slot);
    return file && (() => memberOf(folder, file, 'screenshot.png'));
  },
};
