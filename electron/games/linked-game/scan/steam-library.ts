// Steam moves a game between libraries without changing its path below `steamapps`.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { foldCase } from '../../../../shared/sources.ts';

const LIBRARY_PATH = /^(.*[\\/]steamapps)[\\/]((common|compatdata)[\\/][^\\/]+)(.*)$/i;

export function parseLibraryPath(path: string) {
  const [, library, gameDirectory = '', area = '', rest = ''] = LIBRARY_PATH.exec(path) ?? [];
  return library ? { library, gameDirectory, rest, isPrefix: foldCase(area) === 'compatdata' } : undefined;
}

/** The install directory or library that creating `root` would recreate. Proton does adopt a new prefix. */
export function findAbsentSteamDirectory(root: string): string | undefined {
  const parsed = parseLibraryPath(root);
  const directory = parsed && (parsed.isPrefix ? parsed.library : join(parsed.library, parsed.gameDirectory));
  return directory === undefined || existsSync(directory) ? undefined : directory;
}
