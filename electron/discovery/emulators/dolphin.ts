// Dolphin stores a GameCube's saves as GCI files or in a card image, and a Wii's in a tree like its flash memory.
// A title's id is the four letters of its game code.
import { basename, dirname, join } from 'node:path';
import {
  decodeGciComment,
  GCI_COMMENT_SIZE,
  GCI_HEADER_SIZE,
  readGciHeader,
  readWiiTitle,
  WII_HEADER_SIZE,
} from '../../formats/consoles/nintendo.ts';
import { escapeGlob } from '../../games/linked-game/scan/source-paths.ts';
import { readConfig, resolveConfigPath } from './config-file.ts';
import type { Emulator, SaveLocation, SearchContext } from './emulator.ts';
import { createStateLocation, createWholeCardItem, hasEntry } from './locations.ts';

const REGIONS = ['USA', 'EUR', 'JAP', 'JPN'];
/** Discs, downloaded titles, and discs with a channel. Only `data` is a save: `content` is the game itself. */
const WII_CATEGORIES = ['00010000', '00010001', '00010004'];
const STATE = /^([A-Z\d]{4})(?:[A-Z\d]{2})?\.s\d\d(?:\.dtm)?$/;

const isGameCubeCode = (gameCode: string) => /^[GDPU]/.test(gameCode);

function createGciLocation({ directories }: SearchContext, directory: string, slot: string): SaveLocation {
  const getPatterns = (gameCode: string) => [`??-${escapeGlob(gameCode)}-*.gci`];
  return {
    role: `gci-${slot}`,
    directory,
    namespace: 'dolphin',
    system: 'GameCube',
    isDedicated: true,
    locate(gameCode, role) {
      const regions = { E: ['USA'], J: ['JAP', 'JPN'], K: ['JAP', 'JPN'] }[gameCode.charAt(3)] ?? ['EUR'];
      const isOwnRegion = [directory, dirname(directory)].some((path) => regions.includes(basename(path)));
      return role === `gci-${slot}` && isOwnRegion ? { root: directory, include: getPatterns(gameCode) } : undefined;
    },
    identify(name) {
      if (!/^(?!\._).+\.gci$/i.test(name)) return /\.gci\.deleted$|^MC_SYSTEM_AREA$/.test(name) ? [] : undefined;
      const path = join(directory, name);
      const bytes = directories.readRange(path, 0, GCI_HEADER_SIZE);
      const header = bytes && readGciHeader(bytes, directories.stat(path)?.size ?? 0);
      const codeInName = /^..-([A-Z\d]{4})-/.exec(name)?.[1];
      const titleId = codeInName ?? header?.gameCode;
      if (!titleId) return undefined;
      function readName(): string | undefined {
        const comment = header && directories.readRange(path, header.commentOffset, GCI_COMMENT_SIZE);
        return comment && decodeGciComment(comment, header.gameCode)[0];
      }
      // Dolphin loads an imported file under any name.
      const include = [...getPatterns(titleId), ...(codeInName ? [] : [escapeGlob(name)])];
      return [{ titleId, path, selection: { root: directory, include }, readName }];
    },
  };
}

function createImageLocation(directory: string, isCard: (name: string) => boolean): SaveLocation {
  const identify = (name: string) =>
    isCard(name) ? [createWholeCardItem(join(directory, name), 'GameCube')] : undefined;
  return { role: 'cards', directory, namespace: 'card', identify };
}

function listWiiLocations({ directories }: SearchContext, nandDirectory: string): SaveLocation[] {
  const root = join(nandDirectory, 'title');
  return WII_CATEGORIES.map((category) => {
    const role = `wii-${category}`;
    const select = (gameCode: string) => ({
      root,
      include: [`${category}/${Buffer.from(gameCode, 'latin1').toString('hex')}/data`],
    });
    function identify(name: string) {
      const path = join(root, category, name, 'data');
      if (!/^[\da-f]{8}$/i.test(name) || directories.names(path).length === 0) return undefined;
      const titleId = Buffer.from(name, 'hex').toString('latin1');
      function readName(): string | undefined {
        const header = directories.readRange(join(path, 'banner.bin'), 0, WII_HEADER_SIZE);
        return header && readWiiTitle(header);
      }
      return [{ titleId, path, selection: select(titleId), readName }];
    }
    const locate = (gameCode: string, sourceRole: string) => (sourceRole === role ? select(gameCode) : undefined);
    return { role, directory: join(root, category), namespace: 'dolphin', system: 'Wii', identify, locate };
  });
}

function createStates(directory: string): SaveLocation {
  const getPatterns = (gameCode: string) => [`${escapeGlob(gameCode)}*.s[0-9][0-9]{,.dtm}`];
  return createStateLocation({ directory, namespace: 'dolphin', getPatterns }, STATE, (_, gameCode) => ({
    system: isGameCubeCode(gameCode) ? 'GameCube' : 'Wii',
  }));
}

/** `GC` has a directory for each region, with one for each slot. */
function listGciLocations(context: SearchContext, gcDirectory: string): SaveLocation[] {
  return ['A', 'B'].flatMap((slot) =>
    REGIONS.map((region) => createGciLocation(context, join(gcDirectory, region, `Card ${slot}`), slot)),
  );
}

export const dolphin: Emulator = {
  id: 'dolphin',
  name: 'Dolphin',
  flatpakIds: ['org.DolphinEmu.dolphin-emu'],
  dataDirectories: [
    'data/dolphin-emu',
    'home/.dolphin-emu',
    'data/Dolphin Emulator',
    'documents/Dolphin Emulator',
    'data/Dolphin',
  ],
  portableDirectories: ['', 'User'],
  markers: ['Config/Dolphin.ini', 'GC/USA', 'GC/EUR', 'GC/JAP', 'Wii/title'],
  overrides: { variable: 'DOLPHIN_EMU_USERPATH', registry: ['HKCU\\Software\\Dolphin Emulator', 'userconfigpath'] },

  listLocations(dataDirectory, context) {
    const { config: configRoot, data: dataRoot } = context.environment;
    const config =
      dataDirectory === join(dataRoot, 'dolphin-emu')
        ? readConfig(context, configRoot, 'dolphin-emu/Dolphin.ini')
        : readConfig(context, dataDirectory, 'Config/Dolphin.ini');
    const getPath = (key: string) =>
      config.get(key) && resolveConfigPath(context, dataDirectory, config.get(key) ?? '');
    const configured = ['A', 'B'].flatMap((slot) => {
      const gciPath = getPath(`core.gcifolder${slot.toLowerCase()}path`);
      const imagePath = getPath(`core.memcard${slot.toLowerCase()}path`);
      // Dolphin puts the running game's region into both paths.
      const gciParent = gciPath && REGIONS.includes(basename(gciPath)) ? dirname(gciPath) : gciPath;
      const imageStem = imagePath && basename(imagePath).replace(/(\.(USA|EUR|JAP|JPN))?(\.\d+)?\.\w+$/, '.');
      const isImage = (name: string) => name.startsWith(imageStem ?? '') && /\.(raw|gcp)$/i.test(name);
      return [
        ...(gciParent ? REGIONS.map((region) => createGciLocation(context, join(gciParent, region), slot)) : []),
        ...(imagePath ? [createImageLocation(dirname(imagePath), isImage)] : []),
      ];
    });
    return [
      ...configured,
      ...listGciLocations(context, join(dataDirectory, 'GC')),
      createImageLocation(join(dataDirectory, 'GC'), (name) => /^(?!SRAM\.raw).+\.(raw|gcp)$/i.test(name)),
      ...listWiiLocations(context, getPath('general.nandrootpath') || join(dataDirectory, 'Wii')),
      createStates(join(dataDirectory, 'StateSaves')),
    ];
  },

  recognize(directory, context) {
    if (!hasEntry(context, directory, /\.gci$/i)) return [];
    return [createGciLocation(context, directory, basename(directory) === 'Card B' ? 'B' : 'A')];
  },
};
