import { join } from 'node:path';
import { thisComputer as plainComputer, type Computer as PlainComputer } from '../engines/save-locations.ts';
import { readRegistry, type RegistryKeys } from './registry.ts';

export interface Computer extends PlainComputer {
  /** Only Windows has one. */
  registry?: (key: string) => Promise<RegistryKeys>;
  /** Only on Windows: the root of the sources in its own registry. */
  userHive?: string;
}

export function thisComputer(): Computer {
  const computer = plainComputer();
  if (process.platform !== 'win32') return computer;
  return { ...computer, registry: readRegistry, userHive: join(computer.home, 'NTUSER.DAT') };
}

/** Where a program keeps its settings, whether it came from the system or, by this id, from Flatpak. */
export function listConfigDirectories({ platform, home, env }: Computer, flatpak: string): string[] {
  if (platform === 'win32') return [env.APPDATA ?? join(home, 'AppData', 'Roaming')];
  if (platform === 'darwin') return [join(home, 'Library/Application Support')];
  return [env.XDG_CONFIG_HOME || join(home, '.config'), join(home, '.var/app', flatpak, 'config')];
}

export function getDataDirectory({ home, env }: Computer): string {
  return env.XDG_DATA_HOME || join(home, '.local/share');
}

/** The config and the data directories, of the system and of the Flatpak `flatpakId`. */
export function listApplicationDirectories(computer: Computer, flatpakId: string): string[] {
  const dataDirectories = [getDataDirectory(computer), join(computer.home, '.var/app', flatpakId, 'data')];
  return [...listConfigDirectories(computer, flatpakId), ...dataDirectories];
}

export function getLocalAppData({ home, env }: Computer): string {
  return env.LOCALAPPDATA ?? join(home, 'AppData', 'Local');
}
