// mGBA writes beside each ROM by default, so its list of recent ROMs leads to the saves.
import { basename, dirname } from 'node:path';
import { readConfig, resolveConfigPath } from './config-file.ts';
import type { Emulator } from './emulator.ts';
import { hasSaveBesideRom, listCartridgeLocations, Suffixes, type CartridgeFiles } from './locations.ts';

const FILES: CartridgeFiles = {
  saves: new Suffixes('.sav .sa#'),
  states: new Suffixes('.ss# .ss##'),
  romPattern: /\.(gba|agb|gbc?|sgb)$/i,
  defaultSystem: 'Game Boy Advance',
};

/** Qt 5 writes a character outside ASCII as `\x` and its code. */
function unescapeQtValue(value: string): string {
  return value.replaceAll(/\\(?:x([\da-f]{1,4})|(.))/gi, (_, code?: string, character?: string) =>
    code ? String.fromCharCode(parseInt(code, 16)) : (character ?? ''),
  );
}

export const mgba: Emulator = {
  id: 'mgba',
  name: 'mGBA',
  flatpakIds: ['io.mgba.mGBA'],
  dataDirectories: ['config/mgba', 'home/.config/mgba'],
  portableDirectories: [''],
  markers: ['qt.ini', 'config.ini'],

  listLocations(dataDirectory, context) {
    const config = readConfig(context, dataDirectory, 'config.ini');
    // Many games have a file of this name.
    if (![...config.keys()].some((key) => key.startsWith('ports.')) && !/mgba/i.test(basename(dataDirectory)))
      return [];
    const resolvePath = (value: string) => resolveConfigPath(context, dataDirectory, value);
    function getDirectory(key: string): string | undefined {
      const value = config.get(`ports.qt.${key}`) ?? config.get(`ports.sdl.${key}`) ?? config.get(key);
      return value ? resolvePath(value) : undefined;
    }
    const recentRoms = [...readConfig(context, dataDirectory, 'qt.ini')].filter(([key]) => key.startsWith('mru.'));
    const romDirectories = recentRoms.map(([, path]) => dirname(resolvePath(unescapeQtValue(path))));
    const lastDirectory = getDirectory('lastdirectory');
    const configured = { saves: getDirectory('savegamepath'), states: getDirectory('savestatepath') };
    return listCartridgeLocations(context, FILES, romDirectories.concat(lastDirectory ?? []), configured);
  },

  recognize: (directory, context) =>
    hasSaveBesideRom(context, FILES, directory) ? listCartridgeLocations(context, FILES, [directory]) : [],
};
