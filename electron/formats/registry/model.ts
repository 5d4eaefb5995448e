// The registry's data model, which `.reg` files, Wine's hive files and Windows itself share.

export const REG_SZ = 1;
export const REG_EXPAND_SZ = 2;
export const REG_BINARY = 3;
export const REG_DWORD = 4;
export const REG_MULTI_SZ = 7;
export const REG_QWORD = 11;
export const STRING_TYPES = [REG_SZ, REG_EXPAND_SZ, REG_MULTI_SZ];

export interface RegistryData {
  type: number;
  /** Any bytes, whatever the type. A well-formed string is UTF-16LE and ends in a NUL. */
  data: Buffer;
}

export interface RegistryValue extends RegistryData {
  /** Empty for a key's default value. */
  name: string;
}

export interface RegistryKey {
  /** From the hive's full name on, separated by backslashes. */
  path: string;
  values: RegistryValue[];
}

const HIVE_NAMES: Record<string, string> = { HKCU: 'HKEY_CURRENT_USER', HKLM: 'HKEY_LOCAL_MACHINE' };

/** Windows compares names by the upper case of each UTF-16 unit, so `ß` differs from `SS`. */
export function foldName(name: string): string {
  return name.replace(/[a-z]+|[\x80-\uffff]/g, (run) =>
    run.toUpperCase().length === run.length ? run.toUpperCase() : run,
  );
}

/** Accepts a manifest's spelling, with slashes, and an abbreviated hive. A path with a backslash retains its slashes. */
export function normalizeKeyPath(path: string): string {
  const [hive = '', ...names] = path.split(path.includes('\\') ? '\\' : '/').filter(Boolean);
  return [HIVE_NAMES[foldName(hive)] ?? foldName(hive), ...names].join('\\');
}

/** What follows `ancestor` in `path`: empty for the same key, or with a leading backslash. Undefined for another key. */
export function getKeySuffix(ancestor: string, path: string): string | undefined {
  const suffix = path.slice(ancestor.length);
  if (suffix !== '' && suffix[0] !== '\\') return undefined;
  return foldName(path.slice(0, ancestor.length)) === foldName(ancestor) ? suffix : undefined;
}

export const encodeString = (text: string) => Buffer.from(`${text}\0`, 'utf16le');

/** Without its final NUL. Undefined if `data` does not end in one. */
export function decodeString(data: Buffer): string | undefined {
  const text = data.toString('utf16le');
  return data.length % 2 === 0 && text.endsWith('\0') ? text.slice(0, -1) : undefined;
}

export function encodeDword(number: number): Buffer {
  const data = Buffer.alloc(4);
  data.writeUInt32LE(number >>> 0);
  return data;
}

export function areValuesEqual(a: RegistryValue, b: RegistryValue | undefined): boolean {
  return a.name === b?.name && a.type === b.type && a.data.equals(b.data);
}

function listSorted<Item>(itemsByName: Map<string, Item>): Item[] {
  return [...itemsByName.keys()].sort().map((name) => itemsByName.get(name) as Item);
}

/**
 * The keys at or below `rootPath` in one canonical form: sorted, with every intermediate key, and with `rootPath`'s
 * spelling. Of two values with one name, the later counts.
 */
export function selectKeyTree(rootPath: string, keys: readonly RegistryKey[]): RegistryKey[] {
  const tree = new Map<string, { path: string; values: Map<string, RegistryValue> }>();
  for (const { path, values } of keys) {
    const names = getKeySuffix(rootPath, path)?.split('\\');
    if (!names) continue;
    let key: { path: string; values: Map<string, RegistryValue> } | undefined;
    for (const name of names) {
      const keyPath: string = key ? `${key.path}\\${name}` : rootPath;
      // With a NUL as separator, a key's subkeys sort directly after it.
      const sortKey = foldName(keyPath).replaceAll('\\', '\0');
      key = tree.get(sortKey) ?? { path: keyPath, values: new Map() };
      tree.set(sortKey, key);
    }
    for (const { name, type, data } of values) key?.values.set(foldName(name), { name, type, data });
  }
  return listSorted(tree).map(({ path, values }) => ({ path, values: listSorted(values) }));
}
