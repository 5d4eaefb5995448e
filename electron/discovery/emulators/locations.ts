// The kinds of location that several emulators have.
import { basename, dirname, extname, join, sep } from 'node:path';
import { WHOLE_CARD_ROLE } from '../../../shared/emulators.ts';
import { ARCHIVE_SUFFIX, readFirstMemberName, ZIP_START_BYTES } from '../../engines/rom-files.ts';
import { readParamSfo } from '../../formats/consoles/param-sfo.ts';
import {
  isPs1Card,
  listPs1Directory,
  PS1_BLOCK_SIZE,
  PS1_DIRECTORY_SIZE,
  PS1_TITLE_END,
  readPs1Title,
} from '../../formats/consoles/ps1-card.ts';
import { escapeGlob } from '../../games/linked-game/scan/source-paths.ts';
import type { SaveLocation, SearchContext, Selection, TitleItem } from './emulator.ts';
import { findSystem, getSystemFamily } from './systems.ts';

const CARD_ROLE_PREFIX = 'card:';
const MAX_SFO_SIZE = 16_384;

/** The endings of the files that an emulator names after the ROM. `#` stands for a digit. No ROM or BIOS has one. */
export class Suffixes {
  readonly #pattern: RegExp;
  readonly #glob: string;

  constructor(list: string) {
    const suffixes = list.split(' ');
    const alternatives = suffixes.map((suffix) => suffix.replaceAll('.', '\\.').replaceAll('#', '\\d'));
    this.#pattern = new RegExp(`^(?!\\._)(.+?)(?:${alternatives.join('|')})$`, 'is');
    this.#glob = `{${suffixes.join(',').replaceAll('#', '[0-9]')}}`;
  }

  getStem(name: string): string | undefined {
    return this.#pattern.exec(name)?.[1];
  }

  getPatterns(stem: string): string[] {
    return [escapeGlob(stem) + this.#glob];
  }
}

export function createRomLocation(
  details: Omit<SaveLocation, 'namespace' | 'identify'>,
  suffixes: Suffixes,
  getSystem?: (stem: string) => string | undefined,
): SaveLocation {
  return {
    ...details,
    namespace: 'rom',
    getPatterns: (stem) => suffixes.getPatterns(stem),
    identify(name) {
      const stem = suffixes.getStem(name);
      if (stem === undefined) return undefined;
      return [{ titleId: stem, path: details.directory + sep + name, system: getSystem?.(stem), readName: () => stem }];
    },
  };
}

/** The systems of the ROMs among `paths`, by their names without the extension. */
function indexRoms(paths: string[], romPattern: RegExp): Map<string, string | undefined> {
  const roms = paths.map((path) => path.replace(/\.zst$/, '')).filter((path) => romPattern.test(path));
  return new Map(roms.map((path) => [basename(path, extname(path)), findSystem(extname(path).slice(1))]));
}

function listArchiveStems(names: string[]): Set<string> {
  return new Set(names.filter((name) => ARCHIVE_SUFFIX.test(name)).map((name) => name.replace(ARCHIVE_SUFFIX, '')));
}

/** The zipped ROMs of `directory` that have a save or a state, each as its archive's stem and its member's extension. */
function listZippedRoms({ directories }: SearchContext, files: CartridgeFiles, directory: string): string[] {
  const names = directories.names(directory);
  const savedStems = new Set(names.map((name) => files.saves.getStem(name) ?? files.states.getStem(name)));
  return names.flatMap((name) => {
    const stem = /^(.+)\.zip$/i.exec(name)?.[1];
    if (stem === undefined || !savedStems.has(stem)) return [];
    const memberName = readFirstMemberName(directories.readRange(join(directory, name), 0, ZIP_START_BYTES));
    return memberName ? stem + extname(memberName) : [];
  });
}

export interface CartridgeFiles {
  saves: Suffixes;
  states: Suffixes;
  romPattern: RegExp;
  defaultSystem: string;
}

/** For an emulator that writes beside each ROM unless a directory is configured. `archivedRoms` lie within archives. */
export function listCartridgeLocations(
  context: SearchContext,
  files: CartridgeFiles,
  romDirectories: string[],
  configured: { saves?: string; states?: string } = {},
  archivedRoms: string[] = [],
): SaveLocation[] {
  const { directories } = context;
  const listNames = (directory: string) => [
    ...directories.names(directory),
    ...listZippedRoms(context, files, directory),
  ];
  const uniqueDirectories = [...new Set(romDirectories)];
  const systems = indexRoms([...archivedRoms, ...uniqueDirectories.flatMap(listNames)], files.romPattern);
  const isConfigured = Boolean(configured.saves || configured.states);
  return (['saves', 'states'] as const).flatMap((role) =>
    (configured[role] ? [configured[role]] : uniqueDirectories).map((directory) => {
      const details = { role, directory, system: files.defaultSystem, group: isConfigured ? '' : directory };
      const location = createRomLocation(details, files[role], (stem) => systems.get(stem));
      // Beside ROMs there may be the `.sav` files of another emulator or of any program.
      const archiveStems = listArchiveStems(directories.names(directory));
      const hasRom = (stem = '') => systems.has(stem) || archiveStems.has(stem);
      const isOwn = (name: string) => configured[role] || role === 'states' || hasRom(files[role].getStem(name));
      return { ...location, identify: (name: string) => (isOwn(name) ? location.identify(name) : undefined) };
    }),
  );
}

/** Whether `directory` has a save or a state beside its ROM. Any archive counts in a directory named after the system. */
export function hasSaveBesideRom(context: SearchContext, files: CartridgeFiles, directory: string): boolean {
  const names = context.directories.names(directory);
  const isSystemDirectory = getSystemFamily(findSystem(basename(directory))) === getSystemFamily(files.defaultSystem);
  const stems = new Set([
    ...indexRoms([...names, ...listZippedRoms(context, files, directory)], files.romPattern).keys(),
    ...listArchiveStems(isSystemDirectory ? names : []),
  ]);
  return names.some((name) => stems.has(files.saves.getStem(name) ?? files.states.getStem(name) ?? ''));
}

/** A memory card that is one game, because it cannot be split by title. */
export function createWholeCardItem(path: string, system: string | undefined): TitleItem {
  const name = basename(path);
  const selection = { root: dirname(path), include: [escapeGlob(name)] };
  return { titleId: name, namespace: 'card', role: WHOLE_CARD_ROLE, path, selection, system, readName: () => name };
}

const selectOnCard = (root: string, selector: string): Selection => ({
  root,
  container: { kind: 'ps1-card', selector },
});

/** `gameName` is that of the game after which the card is named. A file that is no valid card is retained whole. */
export function listPs1CardItems({ directories }: SearchContext, path: string, gameName?: string): TitleItem[] {
  const directory = directories.readRange(path, 0, PS1_DIRECTORY_SIZE);
  if (!directory?.length) return [];
  if (!isPs1Card(directory, directories.stat(path)?.size ?? 0)) return [createWholeCardItem(path, 'PlayStation')];
  const saves = listPs1Directory(directory);
  const hasOneTitle = new Set(saves.map(({ titleId }) => titleId)).size === 1;
  return saves.map(({ titleId, block }) => ({
    titleId,
    namespace: 'ps1',
    system: 'PlayStation',
    role: CARD_ROLE_PREFIX + basename(path),
    path,
    size: directory.readUInt32LE(block * 128 + 4),
    selection: selectOnCard(path, titleId),
    isSaveName: !(gameName && hasOneTitle),
    readName() {
      if (gameName && hasOneTitle) return gameName;
      const header = directories.readRange(path, block * PS1_BLOCK_SIZE, PS1_TITLE_END);
      return header && readPs1Title(header);
    },
  }));
}

/** The card of a source from another computer. `role` is untrusted, so it names only a card in `directory`. */
export function locatePs1Card(directory: string, titleId: string, role: string): Selection | undefined {
  const name = role.slice(CARD_ROLE_PREFIX.length);
  const isCardName = role.startsWith(CARD_ROLE_PREFIX) && /^[^\\/:]+\.mc[dr]$/i.test(name);
  return isCardName ? selectOnCard(join(directory, name), titleId) : undefined;
}

/** A PSP's or PlayStation 3's directory of saves, each named after its title's serial number. */
export function createSaveDataLocation(
  { directories }: SearchContext,
  details: Pick<SaveLocation, 'role' | 'directory' | 'namespace' | 'system'>,
): SaveLocation {
  const getSerial = (name: string) => /^[A-Z]{4}\d{5}/.exec(name)?.[0];
  return {
    ...details,
    getPatterns: (titleId) => [getSerial(titleId) === titleId ? `${titleId}*` : escapeGlob(titleId)],
    identify(name) {
      const path = details.directory + sep + name;
      // RPCS3 writes a save into a hidden directory first.
      if (name.startsWith('.') || !directories.stat(path)?.isDirectory()) return undefined;
      function readName(): string | undefined {
        const bytes = directories.readRange(`${path + sep}PARAM.SFO`, 0, MAX_SFO_SIZE);
        return bytes && readParamSfo(bytes).get('TITLE');
      }
      return [{ titleId: getSerial(name) ?? name, path, readName }];
    },
  };
}

/** The names of the entries of `directory` that are saves with a PARAM.SFO. */
export function listSaveDataNames({ directories }: SearchContext, directory: string): string[] {
  const names = directories.names(directory).filter((name) => /^[A-Z]{4}\d{5}/.test(name));
  return names.filter((name) => directories.stat(join(directory, name, 'PARAM.SFO')));
}

/** A directory of states. The first group of `pattern` is the title's id. */
export function createStateLocation(
  details: Pick<SaveLocation, 'directory' | 'namespace' | 'system' | 'getPatterns'>,
  pattern: RegExp,
  describe?: (path: string, titleId: string) => Pick<TitleItem, 'readName' | 'system'>,
): SaveLocation {
  return {
    ...details,
    role: 'states',
    identify(name) {
      const titleId = name.startsWith('._') ? undefined : pattern.exec(name)?.[1];
      const path = details.directory + sep + name;
      return titleId ? [{ titleId, path, ...describe?.(path, titleId) }] : undefined;
    },
  };
}

export function hasEntry({ directories }: SearchContext, directory: string, pattern: RegExp): boolean {
  return directories.names(directory).some((name) => pattern.test(name));
}
