// A registry key with all keys below it, as one `.reg` file that is the same from Windows and from a Wine prefix.
// The selector is the key's path. The root is the hive: Wine's file or, for Windows' own registry, `NTUSER.DAT`.
import { dirname, join } from 'node:path';
import { SlotkeeperError } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/text.ts';
import type { NewSource } from '../../shared/sources.ts';
import { getKeySuffix, normalizeKeyPath, selectKeyTree, type RegistryKey } from '../formats/registry/model.ts';
import { isRegFile, readRegKeys, serializeRegFile } from '../formats/registry/reg-file.ts';
import { asBuffer } from '../wrappers/wrapper.ts';
import type { ContainerAdapter, ContainerEntry } from './container.ts';
import { defineFileContainer } from './file-container.ts';
import { readWindowsKeys, writeWindowsKeys } from './windows-registry.ts';
import { WineHive } from './wine-hive.ts';
import { assertPrefixStopped } from './wine-server.ts';

export const REGISTRY_KIND = 'registry';

export const getHiveName = (keyPath: string) => keyPath.split('\\')[0] as string;

export function getWineHiveFileName(keyPath: string): string {
  return getHiveName(keyPath) === 'HKEY_LOCAL_MACHINE' ? 'system.reg' : 'user.reg';
}

function getEntryName(keyPath: string): string {
  const keyName = keyPath.slice(keyPath.lastIndexOf('\\') + 1);
  return `${keyName.replace(/[<>:"/|?*\p{Cc}]|^\./gu, '_').replace(/^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)/i, '$1_')}.reg`;
}

/** The unbound source for a key. `keyPath` may be spelt as in a manifest. */
export function describeRegistrySource(keyPath: string): NewSource & { key: string } {
  const selector = normalizeKeyPath(keyPath);
  return {
    root: '',
    key: `<registry>/${selector.replaceAll('\\', '/')}`,
    container: { kind: REGISTRY_KIND, selector },
  };
}

/** The file of the source for `keyPath`. Undefined if none of `keys` is at or below it. */
export function createRegistryEntry(keyPath: string, keys: readonly RegistryKey[]): ContainerEntry | undefined {
  const selector = normalizeKeyPath(keyPath);
  const sections = selectKeyTree(selector, keys).map(({ path, values }) => ({
    path,
    values: values.map(({ name, ...content }) => ({ name, content })),
  }));
  return sections.length > 0 ? { name: getEntryName(selector), bytes: serializeRegFile(sections) } : undefined;
}

/** Throws unless `entry` is the one file of `selector`, and sets only keys at or below it. */
function readEntryKeys(selector: string, { name, bytes }: ContainerEntry): RegistryKey[] {
  if (name !== getEntryName(selector)) {
    throw new SlotkeeperError(
      'bad-name',
      msg(
        'The game reads only the registry key {selector}, so there is no room for a second slot. To replace its slot, delete that first: it stays in the trash.',
        { selector },
      ),
    );
  }
  const keys = readRegKeys(asBuffer(bytes));
  const foreignKey = keys.find(({ path }) => getKeySuffix(selector, path) === undefined);
  if (!foreignKey) return selectKeyTree(selector, [{ path: selector, values: [] }, ...keys]);
  throw new SlotkeeperError(
    'other-game',
    msg("{name} sets {path}, which is outside this game's key {selector}. Nothing was changed.", {
      name,
      path: foreignKey.path,
      selector,
    }),
  );
}

const wineRegistry = defineFileContainer({
  listEntries(bytes, selector) {
    const keys = new WineHive(bytes, getHiveName(selector)).readKeys(selector);
    const entry = createRegistryEntry(selector, keys);
    const modified = keys.reduce((latest, key) => Math.max(latest, key.modified ?? 0), 0);
    return entry ? [{ ...entry, modified: modified || undefined }] : [];
  },
  replaceEntries(bytes, selector, entries) {
    if (!bytes) {
      throw new SlotkeeperError(
        'folder-missing',
        msg('The Wine prefix has no registry yet. Start the game once, close it, then try again.'),
      );
    }
    const keys = entries.flatMap((entry) => readEntryKeys(selector, entry));
    return new WineHive(bytes, getHiveName(selector)).replaceKeys(selector, keys, entries[0]?.modified ?? Date.now());
  },
});

const isWineHive = (root: string) => root.endsWith('.reg');

export const registry: ContainerAdapter = {
  isFile: isWineHive,
  async readEntries(root, selector) {
    if (isWineHive(root)) return wineRegistry.readEntries(root, selector);
    if (process.platform !== 'win32') return undefined;
    const entry = createRegistryEntry(selector, await readWindowsKeys(selector));
    return entry ? [entry] : [];
  },
  async writeEntries(root, selector, entries) {
    if (isWineHive(root)) return wineRegistry.writeEntries(root, selector, entries);
    const newKeys = entries.flatMap((entry) => readEntryKeys(selector, entry));
    await writeWindowsKeys(selector, newKeys);
  },
  assertWritable: async (root) => (isWineHive(root) ? assertPrefixStopped(dirname(root)) : undefined),
  normalizeEntry: (selector, entry) =>
    (createRegistryEntry(selector, readEntryKeys(selector, entry)) as ContainerEntry).bytes,
  getImportName(selector, bytes) {
    if (!isRegFile(asBuffer(bytes))) return undefined;
    const isOwnKey = ({ path }: RegistryKey) => getKeySuffix(selector, path) !== undefined;
    return readRegKeys(asBuffer(bytes)).some(isOwnKey) ? getEntryName(selector) : undefined;
  },
  listCandidateRoots(directory, selector) {
    const prefix = directory.replace(/[\\/]drive_c([\\/].*)?$/, '');
    return [prefix, join(prefix, 'pfx')].map((candidate) => join(candidate, getWineHiveFileName(selector)));
  },
  removeTemporaryFiles: wineRegistry.removeTemporaryFiles,
};
