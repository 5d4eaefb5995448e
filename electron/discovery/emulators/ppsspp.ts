// PPSSPP's data directory is a PSP's memory stick.
import { join } from 'node:path';
import { escapeGlob } from '../../games/linked-game/scan/source-paths.ts';
import { resolveConfigPath } from './config-file.ts';
import type { Emulator, SaveLocation, SearchContext } from './emulator.ts';
import { createSaveDataLocation, createStateLocation, hasEntry, listSaveDataNames } from './locations.ts';

const DETAILS = { namespace: 'psp', system: 'PSP' } as const;
const STATE = /^(.+)_\d+\.\d+_\d+(?:\.undo)?\.(?:ppst|jpg)$/;

function createSaves(context: SearchContext, directory: string): SaveLocation {
  return createSaveDataLocation(context, { ...DETAILS, role: 'saves', directory });
}

function createStates(directory: string): SaveLocation {
  const getPatterns = (titleId: string) => [`${escapeGlob(titleId)}_*.{ppst,jpg,name.txt}`];
  return createStateLocation({ ...DETAILS, directory, getPatterns }, STATE);
}

export const ppsspp: Emulator = {
  id: 'ppsspp',
  name: 'PPSSPP',
  flatpakIds: ['org.ppsspp.PPSSPP'],
  dataDirectories: ['config/ppsspp', 'home/.config/ppsspp', 'documents/PPSSPP'],
  portableDirectories: ['', 'memstick'],
  markers: ['PSP/SAVEDATA', 'PSP/SYSTEM/ppsspp.ini', 'PPSSPP_STATE', 'installed.txt'],

  listLocations(dataDirectory, context) {
    const { directories } = context;
    // Beside an installed program on Windows, this file may name the memory stick.
    const configured = directories.read(join(dataDirectory, 'installed.txt'), (text) => text.split(/[\r\n]/)[0]);
    const memoryStick = resolveConfigPath(context, dataDirectory, configured ?? '');
    const pspDirectory = directories.child(memoryStick, 'PSP') ?? memoryStick;
    if (pspDirectory === memoryStick && !directories.child(memoryStick, 'PPSSPP_STATE')) return [];
    return [createSaves(context, join(pspDirectory, 'SAVEDATA')), createStates(join(pspDirectory, 'PPSSPP_STATE'))];
  },

  recognize(directory, context) {
    if (listSaveDataNames(context, directory).some((name) => /^(U[CL]|NP[A-Z][GHXZ])/.test(name))) {
      return [createSaves(context, directory)];
    }
    return hasEntry(context, directory, /\.ppst$/) ? [createStates(directory)] : [];
  },
};
