import { posix } from 'node:path';
import picomatch from 'picomatch';
import { isStateSource, isWholeCard, listEmulatorIdentities, WHOLE_CARD_WARNING } from '../../../shared/emulators.ts';
import { msg } from '../../../shared/messages/text.ts';
import { joinSourcePath } from '../../../shared/sources.ts';
import { files as fileLayout } from '../generic/files.ts';
import { directoryLayout } from '../generic/directories.ts';
import type { FoundSlot, Layout } from '../layout.ts';
import type { ListedFile } from '../listing.ts';
import { splitPath } from '../paths.ts';
import type { SaveReader } from '../save-reader.ts';
import { findDirectorySlots } from '../slot-names.ts';
import { describeSave, findPicture } from './details.ts';
import { getMainPath, parseStateName, PICTURE_PATTERN, removeExtension } from './file-names.ts';

/** A Wii's save lies three levels deep, and every other directory of a save at the top of its source. */
const SAVE_DIRECTORY = /^(?:[^/]*0001000\d\/[\da-f]{8}\/data|[^/]+)(?=\/)/i;
/** The numbers that every emulator's menu offers. */
const STATE_NUMBERS = [1, 2, 3, 4, 5, 6, 7, 8];

const isState = (reader: SaveReader, path: string) => isStateSource(reader.split(path).source);

function selectEmulated(reader: SaveReader, files: readonly ListedFile[]): ListedFile[] {
  const sources = reader.sources.filter((source) => listEmulatorIdentities(source).length > 0);
  return sources.length === 0 ? [] : files.filter((file) => sources.some(({ name }) => name === file.source));
}

function parseState(reader: SaveReader, path: string) {
  return isState(reader, path) ? parseStateName(splitPath(path).name) : undefined;
}

function createFileSlot(reader: SaveReader, id: string): FoundSlot & { files: Map<string, ListedFile> } {
  const label = parseState(reader, id)?.label.replace(/^\.|^0+(?=\d)/, '');
  return {
    id,
    name: label === undefined ? splitPath(id).name : `State ${label || 0}`,
    main: posix.basename(id),
    files: new Map(),
    notices: isWholeCard(reader.split(id).source) ? [WHOLE_CARD_WARNING] : [],
  };
}

/** A cartridge's save, a save on a card, or a save state with its picture. */
export const emulatedFiles: Layout = {
  name: 'emulated-files',
  title: msg("An emulator's saves and states"),
  async find(reader, files) {
    const slots = new Map<string, ReturnType<typeof createFileSlot>>();
    const emulated = selectEmulated(reader, files);
    const mainPaths = emulated.map(({ path }) => getMainPath(path, isState(reader, path)));
    const pathsByStem = new Map(
      mainPaths.filter((path) => !PICTURE_PATTERN.test(path)).map((path) => [removeExtension(path), path]),
    );
    for (const [index, file] of emulated.entries()) {
      const mainPath = mainPaths[index] as string;
      const id = (PICTURE_PATTERN.test(mainPath) && pathsByStem.get(removeExtension(mainPath))) || mainPath;
      const slot = slots.get(id) ?? createFileSlot(reader, id);
      slot.files.set(posix.basename(file.path), file);
      slots.set(id, slot);
    }
    return { slots: [...slots.values()] };
  },
  pathOf: fileLayout.pathOf,
  objectOf: fileLayout.objectOf,
  rename: fileLayout.rename,
  // A game loads its save under one name only.
  async newIds(reader, like) {
    const state = parseState(reader, like);
    if (!state) return [like];
    // PCSX2 and Dolphin pad their numbers, which the labels `10` and `resume` do not show.
    const digitCount = /\.p2s$|\.s\d\d$/i.test(like) ? 2 : (/^0\d+$/.exec(state.label)?.[0].length ?? 1);
    const prefix = splitPath(like).place + state.prefix;
    return [like, ...STATE_NUMBERS.map((number) => prefix + String(number).padStart(digitCount, '0') + state.suffix)];
  },
  // The emulator finds a file by its name, so one of another title is not imported.
  adopt(name, _document, _sibling, { sources }) {
    const source = sources.find(
      ({ root, container, include = [] }) =>
        root && (container ? name.endsWith('.mcs') : picomatch.isMatch(name, include, { nocase: true })),
    );
    return source && joinSourcePath(source, name);
  },
  caution: ({ sources }) => (sources.some(isWholeCard) ? WHOLE_CARD_WARNING : undefined),
  describe: describeSave,
  thumbnail: findPicture,
};

/** A save of a PlayStation 2 or 3, a PSP, a Wii or a Switch. */
export const emulatedDirectories: Layout = {
  name: 'emulated-directories',
  title: emulatedFiles.title,
  async find(reader, files) {
    const saveFiles = selectEmulated(reader, files).filter(({ path }) => !isState(reader, path));
    const slots = findDirectorySlots(reader.listing, saveFiles, (path) => SAVE_DIRECTORY.exec(path)?.[0]);
    // Ryujinx calls every save `0`.
    return { slots: slots.map((slot) => ({ ...slot, name: splitPath(slot.id).name.replace(/^0$/, 'Save') })) };
  },
  pathOf: directoryLayout.pathOf,
  newIds: async (_, like) => [like],
  describe: describeSave,
  thumbnail: findPicture,
};
