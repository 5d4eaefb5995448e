// The paths in an emulator's configuration.
import { isAbsolute, join, resolve } from 'node:path';
import type { SearchContext } from './emulator.ts';

/** By `section.key` in lower case, or by the key alone before the first section. */
export type Config = Map<string, string>;

/** Emulators write INI without escapes or trailing comments, so a value is the rest of its line. */
export function parseConfig(text: string): Config {
  const config: Config = new Map();
  let prefix = '';
  for (const line of text.split(/[\r\n]+/)) {
    const section = /^\s*\[(.*)\]\s*$/.exec(line)?.[1];
    if (section !== undefined) prefix = `${section.trim()}.`;
    const separatorIndex = line.indexOf('=');
    if (separatorIndex < 0 || /^\s*[#;[]/.test(line)) continue;
    const key = prefix + line.slice(0, separatorIndex).trim();
    const value = line.slice(separatorIndex + 1).trim();
    config.set(key.toLowerCase(), /^"(.*)"(\s+#.*)?$/.exec(value)?.[1] ?? value);
  }
  return config;
}

/** Reads the first of `paths` that exists in `directory`. Empty if none does. */
export function readConfig({ directories }: SearchContext, directory: string, ...paths: string[]): Config {
  const file = paths.map((path) => directories.find(directory, path)).find(Boolean);
  return (file && directories.read(file, parseConfig)) || new Map();
}

/** The files in `directory` that end in `extension`, such as each game's own settings. */
export function readConfigs({ directories }: SearchContext, directory: string, extension: string): Config[] {
  const files = directories.children(directory).filter((path) => path.endsWith(extension));
  return files.flatMap((path) => directories.read(path, parseConfig) ?? []);
}

/** Resolves a configured path against `baseDirectory`. A Flatpak sees its own directories under `/var`. */
export function resolveConfigPath({ environment }: SearchContext, baseDirectory: string, value: string): string {
  const path = value.replaceAll('\\', '/');
  const [, sandboxName, rest = ''] = /^\/var\/(config|data)(\/.*)?$/.exec(path) ?? [];
  if (sandboxName && environment.via) return resolve(join(environment[sandboxName as 'config' | 'data'], rest));
  if (/^~(\/|$)/.test(path)) return resolve(join(environment.home, path.slice(1)));
  return isAbsolute(path) ? resolve(path) : resolve(baseDirectory, path);
}
