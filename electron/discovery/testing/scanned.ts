import { join, relative, sep } from 'node:path';
import { createTempDirectory } from '../../../testing/directories.ts';
import { Catalog } from '../../games/catalog/catalog.ts';
import { scanGames } from '../scan.ts';
import { put } from './computer.ts';

export const saves = (...paths) => ({ files: Object.fromEntries(paths.map((path) => [path, {}])) });

/** A made-up computer, with Ludusavi's copy of a manifest. JSON is YAML too. */
export function computerWith(manifest, files = {}, more = {}) {
  const home = createTempDirectory();
  put(home, typeof files === 'function' ? files(home) : files);
  const computer = { platform: 'linux', home, env: {}, ...more };
  const config = { linux: '.config', win32: 'AppData/Roaming', darwin: 'Library/Application Support' };
  put(home, { [`${config[computer.platform]}/ludusavi/manifest.yaml`]: manifest });
  const catalog = new Catalog(join(home, '.config/Slotkeeper'));
  const scan = (options = {}) => scanGames(catalog, { computer, ...options });
  const inHome = (folder) => relative(home, folder).replaceAll(sep, '/');
  /** The folders that would be protected, by game. */
  async function folders() {
    const sure = (await scan()).found.filter(({ doubt }) => !doubt);
    return Object.fromEntries(sure.map((found) => [found.name, found.folders.map(inHome).sort()]));
  }
  const doubts = async () => Object.fromEntries((await scan()).found.map(({ name, doubt }) => [name, doubt]));
  return { home, computer, catalog, scan, folders, doubts };
}
