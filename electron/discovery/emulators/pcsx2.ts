// A PCSX2 memory card is an image, or a directory with a subdirectory for each save.
import { basename, join } from 'node:path';
import { ICON_SYS_HEADER_SIZE, readIconSysTitle } from '../../formats/consoles/icon-sys.ts';
import { parseSerial } from '../../formats/consoles/ps1-card.ts';
import { escapeGlob } from '../../games/linked-game/scan/source-paths.ts';
import { readConfig, resolveConfigPath } from './config-file.ts';
import type { Emulator, SaveLocation, SearchContext } from './emulator.ts';
import { createStateLocation, createWholeCardItem, hasEntry, listPs1CardItems } from './locations.ts';

const SYSTEM = 'PlayStation 2';
const STATE = /^(.+) \([\dA-F]{8}\)\.(?:\d+|resume)\.p2s(?:\.backup)?$/i;
/** One for each letter of a region. A literal start lets a listing skip the other titles' names. */
const REGION_PREFIXES = ['BA', 'BE', 'BI', 'BK', 'BC', 'BH'];

const isFolderCard = ({ directories }: SearchContext, path: string) =>
  directories.stat(join(path, '_pcsx2_superblock')) !== undefined;

function getSerial(name: string): string | undefined {
  const serial = parseSerial(name);
  return REGION_PREFIXES.some((prefix) => name.startsWith(prefix + serial)) ? serial : undefined;
}

function createFolderCard({ directories }: SearchContext, directory: string): SaveLocation {
  return {
    role: `card:${basename(directory)}`,
    directory,
    namespace: 'ps2',
    system: SYSTEM,
    getPatterns: (titleId) =>
      getSerial(`BA${titleId}`) === titleId
        ? REGION_PREFIXES.map((prefix) => `${prefix}${titleId}*`)
        : [escapeGlob(titleId)],
    identify(name) {
      const path = join(directory, name);
      if (!directories.stat(path)?.isDirectory()) return undefined;
      function readName(): string | undefined {
        const header = directories.readRange(join(path, 'icon.sys'), 0, ICON_SYS_HEADER_SIZE);
        return header && readIconSysTitle(header).join(' ');
      }
      return [{ titleId: getSerial(name) ?? name, path, readName }];
    },
  };
}

function listCards(context: SearchContext, directory: string): SaveLocation[] {
  const folderCards = context.directories.children(directory).filter((path) => isFolderCard(context, path));
  function identify(name: string) {
    const path = join(directory, name);
    if (folderCards.includes(path)) return [];
    if (/\.mc[dr]$/i.test(name)) return listPs1CardItems(context, path);
    return /\.(ps2|mc2)$/i.test(name) ? [createWholeCardItem(path, SYSTEM)] : undefined;
  }
  return [
    ...folderCards.map((path) => createFolderCard(context, path)),
    { role: 'cards', directory, namespace: 'ps2', isDedicated: true, identify },
  ];
}

function createStates(directory: string): SaveLocation {
  const getPatterns = (titleId: string) => [`${escapeGlob(`${titleId} (`)}*.{p2s,p2s.backup}`];
  return createStateLocation({ directory, namespace: 'ps2', system: SYSTEM, getPatterns }, STATE);
}

export const pcsx2: Emulator = {
  id: 'pcsx2',
  name: 'PCSX2',
  flatpakIds: ['net.pcsx2.PCSX2'],
  dataDirectories: ['config/PCSX2', 'documents/PCSX2'],
  portableDirectories: ['', 'PCSX2'],
  markers: ['inis/PCSX2.ini', 'inis/PCSX2_ui.ini'],

  listLocations(dataDirectory, context) {
    const config = readConfig(context, dataDirectory, ...this.markers);
    const getDirectory = (key: string, defaultName: string) =>
      resolveConfigPath(context, dataDirectory, config.get(`folders.${key}`) || defaultName);
    return [
      ...listCards(context, getDirectory('memorycards', 'memcards')),
      createStates(getDirectory('savestates', 'sstates')),
    ];
  },

  recognize(directory, context) {
    if (isFolderCard(context, directory)) return [createFolderCard(context, directory)];
    if (hasEntry(context, directory, /\.ps2$/i)) return listCards(context, directory);
    return hasEntry(context, directory, STATE) ? [createStates(directory)] : [];
  },
};
