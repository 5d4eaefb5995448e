// melonDS writes beside each ROM by default. Version 1.0 moved its configuration from INI to TOML.
import { dirname, join } from 'node:path';
import { parse } from 'smol-toml';
import { z } from 'zod';
import { readConfig, resolveConfigPath } from './config-file.ts';
import type { Emulator, SearchContext } from './emulator.ts';
import { hasSaveBesideRom, listCartridgeLocations, Suffixes, type CartridgeFiles } from './locations.ts';

const FILES: CartridgeFiles = {
  saves: new Suffixes('.sav .sav.#'),
  states: new Suffixes('.ml# .ml#.sav'),
  romPattern: /\.(nds|dsi|srl)$/i,
  defaultSystem: 'Nintendo DS',
};

const tomlSchema = z.object({
  RecentROM: z.array(z.string()).default([]),
  LastROMFolder: z.string().optional(),
  Instance0: z.object({ SaveFilePath: z.string().optional(), SavestatePath: z.string().optional() }).optional(),
});

function readLegacyConfig(context: SearchContext, dataDirectory: string): z.infer<typeof tomlSchema> {
  const config = readConfig(context, dataDirectory, 'melonDS.ini');
  return {
    RecentROM: [...config].flatMap(([key, path]) => (key.startsWith('recentrom_') ? path : [])),
    LastROMFolder: config.get('lastromfolder'),
    Instance0: { SaveFilePath: config.get('savefilepath'), SavestatePath: config.get('savestatepath') },
  };
}

export const melonDs: Emulator = {
  id: 'melonds',
  name: 'melonDS',
  flatpakIds: ['net.kuribo64.melonDS'],
  dataDirectories: ['config/melonDS', 'localAppData/melonDS', 'home/Library/Preferences/melonDS'],
  portableDirectories: ['', 'portable'],
  markers: ['melonDS.toml', 'melonDS.ini'],

  listLocations(dataDirectory, context) {
    const config =
      context.directories.read(join(dataDirectory, 'melonDS.toml'), (text) => tomlSchema.parse(parse(text))) ??
      readLegacyConfig(context, dataDirectory);
    const resolvePath = (value?: string) => (value ? resolveConfigPath(context, dataDirectory, value) : undefined);
    // A ROM in an archive is written `archive|member`, and its save is named after the member.
    const archivedRoms = config.RecentROM.flatMap((path) => path.split('|')[1] ?? []);
    const recentDirectories = config.RecentROM.filter(Boolean).map((path) => dirname(path.replace(/\|.*/, '')));
    const romDirectories = [...recentDirectories, config.LastROMFolder].flatMap((path) => resolvePath(path) ?? []);
    const { SaveFilePath: savePath, SavestatePath: statePath } = config.Instance0 ?? {};
    const configured = { saves: resolvePath(savePath), states: resolvePath(statePath) };
    return listCartridgeLocations(context, FILES, romDirectories, configured, archivedRoms);
  },

  recognize: (directory, context) =>
    hasSaveBesideRom(context, FILES, directory) ? listCartridgeLocations(context, FILES, [directory]) : [],
};
