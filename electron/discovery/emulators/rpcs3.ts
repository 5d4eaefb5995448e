// RPCS3 has a directory of saves for each of the console's users, on a virtual disk that vfs.yml may move.
import { basename, join } from 'node:path';
import { FAILSAFE_SCHEMA, load } from 'js-yaml';
import { z } from 'zod';
import { escapeGlob } from '../../games/linked-game/scan/source-paths.ts';
import { resolveConfigPath } from './config-file.ts';
import type { Emulator, SaveLocation, SearchContext } from './emulator.ts';
import { createSaveDataLocation, createStateLocation, listSaveDataNames } from './locations.ts';

const DETAILS = { namespace: 'ps3', system: 'PlayStation 3' } as const;
const EMULATOR_DIRECTORY = '$(EmulatorDir)';
const vfsSchema = z.object({ [EMULATOR_DIRECTORY]: z.string().nullish(), '/dev_hdd0/': z.string().nullish() });

function createSaves(context: SearchContext, directory: string, userId: string): SaveLocation {
  return createSaveDataLocation(context, { ...DETAILS, role: `saves-${userId}`, directory });
}

export const rpcs3: Emulator = {
  id: 'rpcs3',
  name: 'RPCS3',
  flatpakIds: ['net.rpcs3.RPCS3'],
  dataDirectories: ['config/rpcs3'],
  portableDirectories: ['', 'portable'],
  markers: ['vfs.yml', 'config/vfs.yml', 'dev_hdd0/home'],
  overrides: { variable: 'RPCS3_CONFIG_DIR' },

  listLocations(dataDirectory, context) {
    const { directories } = context;
    const readVfs = (path: string) =>
      directories.read(join(dataDirectory, path), (text) =>
        vfsSchema.parse(load(text, { schema: FAILSAFE_SCHEMA }) ?? {}),
      );
    const vfs = readVfs('config/vfs.yml') ?? readVfs('vfs.yml');
    const emulatorDirectory = resolveConfigPath(context, dataDirectory, vfs?.[EMULATOR_DIRECTORY] ?? '');
    const diskPath = (vfs?.['/dev_hdd0/'] || `${EMULATOR_DIRECTORY}dev_hdd0`).replace(EMULATOR_DIRECTORY, './/');
    const users = directories.children(join(resolveConfigPath(context, emulatorDirectory, diskPath), 'home'));
    const getPatterns = (titleId: string) => [`${escapeGlob(titleId)}/*.SAVESTAT{,.zst,.gz}`];
    return [
      ...users.map((user) => createSaves(context, join(user, 'savedata'), basename(user))),
      createStateLocation(
        { ...DETAILS, directory: join(dataDirectory, 'savestates'), getPatterns },
        /^([A-Z]{4}\d{5})$/,
      ),
    ];
  },

  recognize: (directory, context) =>
    listSaveDataNames(context, directory).length > 0 ? [createSaves(context, directory, '00000001')] : [],
};
