import { join } from 'node:path';
import type { Engine, Picked } from '../engine.ts';
import { findGameDirectory, readTextOrEmpty, type SaveLocation } from '../save-locations.ts';
import { packedSettings } from './pack.ts';

const MAY_HOLD_PACK = /\.(pck|exe|x86_64|x86_32|x86|arm64|64|32)$/i;

/** Where `user://` leads, by default and for a project with a folder of its own. */
function placesOf(custom?: string): SaveLocation[] {
  return [
    { os: 'windows', path: `<winAppData>/${custom ?? 'Godot/app_userdata/<game>'}` },
    { os: 'mac', path: `<home>/Library/Application Support/${custom ?? 'Godot/app_userdata/<game>'}` },
    { os: 'linux', path: `<xdgData>/${custom ?? 'godot/app_userdata/<game>'}` },
  ];
}

async function settingsOf({ folder, names }: Picked): Promise<Map<string, string> | undefined> {
  if (names.includes('project.godot')) {
    const lines = (await readTextOrEmpty(join(folder, 'project.godot'))).matchAll(/^(config\/\w+)="?(.*?)"?\r?$/gm);
    return new Map(Array.from(lines, ([, key, value = '']) => [`application/${key}`, value]));
  }
  for (const name of names.filter((one) => MAY_HOLD_PACK.test(one))) {
    const settings = await packedSettings(join(folder, name));
    if (settings) return settings;
  }
  return undefined;
}

export const godot: Engine = {
  name: 'Godot',
  places: placesOf(),
  async locate(picked) {
    const settings = await settingsOf(picked);
    const setting = (key: string) => settings?.get(`application/config/${key}`);
    // A pack that cannot be read is mostly named after its project.
    const name = setting('name') ?? picked.names.find((one) => one.endsWith('.pck'))?.slice(0, -'.pck'.length);
    if (!name) return undefined;
    if (setting('use_custom_user_dir') !== 'true') return findGameDirectory(placesOf(), picked.computer, { name });
    // As Godot makes the name safe, which also keeps it inside the place.
    const custom = (setting('custom_user_dir_name') || name).replaceAll('\\', '/').replaceAll(/[:*?"<>|]|\.\./g, '-');
    return /[^\s./]/.test(custom) ? findGameDirectory(placesOf(custom.trim()), picked.computer) : undefined;
  },
  ownFolders: [['cache', /^(vulkan|objectdb_snapshots)$/]],
};
