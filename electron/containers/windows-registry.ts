// Reads and writes Windows' registry through `reg.exe`. Data passes through files, because its console output is in a
// code page that loses characters.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtemp, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { serialize } from 'node:v8';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { SlotkeeperError } from '../../shared/errors.ts';
import { MAX_BYTES, tooLarge } from '../../shared/limits.ts';
import { msg } from '../../shared/messages/text.ts';
import { fileChanged } from '../filesystem/write-errors.ts';
import { stripUnityHash } from '../formats/registry/codecs.ts';
import { areValuesEqual, decodeString, foldName, getKeySuffix, selectKeyTree } from '../formats/registry/model.ts';
import { REG_DWORD, REG_SZ, type RegistryKey, type RegistryValue } from '../formats/registry/model.ts';
import { readRegKeys, serializeRegFile, type RegChange } from '../formats/registry/reg-file.ts';
import { completeStrings, readNulStrings, type NulStrings } from './windows-strings.ts';

const TIMEOUT_MS = 60_000;
const REPLACED_KEYS = 'HKEY_CURRENT_USER\\Software\\Slotkeeper\\Replaced';
/** At a start, every game lists its keys at once. */
const limitProcesses = pLimit(4);

/** Undefined if `reg.exe` exits with 1, as it does for every failure. */
async function runReg(...parameters: string[]): Promise<string | undefined> {
  const program = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'reg.exe');
  const options = { windowsHide: true, timeout: TIMEOUT_MS, encoding: 'latin1', maxBuffer: MAX_BYTES } as const;
  try {
    return (await limitProcesses(() => promisify(execFile)(program, parameters, options))).stdout;
  } catch (error) {
    if ((error as { code?: unknown }).code === 1) return undefined;
    throw error;
  }
}

async function withTemporaryFile<Result>(operation: (path: string) => Promise<Result>): Promise<Result> {
  const directory = await mkdtemp(join(tmpdir(), 'slotkeeper-'));
  try {
    return await operation(join(directory, 'key.reg'));
  } finally {
    await rm(directory, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Characters outside ASCII are garbled. Undefined if the key is missing or cannot be read. */
export async function listSubkeyNames(keyPath: string): Promise<string[] | undefined> {
  const lines = (await runReg('query', keyPath))?.split(/\r?\n/);
  const depth = keyPath.split('\\').length;
  return lines?.flatMap((line) => (line.startsWith('HKEY_') && line.split('\\')[depth]) || []);
}

/** Tells a key that is missing from one that cannot be read, by the nearest ancestor that can. */
async function isKeyMissing(keyPath: string): Promise<boolean> {
  const names = keyPath.split('\\');
  for (let name = names.pop(); name && names.length > 0; name = names.pop()) {
    const siblings = await listSubkeyNames(names.join('\\'));
    if (siblings) return !siblings.map(foldName).includes(foldName(name));
  }
  return false;
}

/** The key and all keys below it. Undefined if it is missing or cannot be read. */
export function exportKeys(keyPath: string): Promise<RegistryKey[] | undefined> {
  return withTemporaryFile(async (path) => {
    if ((await runReg('export', keyPath, path, '/y')) === undefined) return undefined;
    if ((await stat(path)).size > MAX_BYTES) throw tooLarge();
    return readRegKeys(await readFile(path));
  });
}

function createAccessError(keyPath: string): SlotkeeperError {
  return new SlotkeeperError(
    'EACCES',
    msg('Windows denied access to the registry key {keyPath}. It may need an administrator.', { keyPath }),
  );
}

/** Wine sets this variable in each of its processes. */
const isWine = () => process.env.WINECONFIGDIR !== undefined;

/**
 * Throws if a value of `keys` may not be read back exactly. `allowsNul`: PowerShell supplies what follows a string's NUL.
 * Wine's `reg export` gives only four bytes of a `REG_DWORD`, so that Unity's floats cannot be told from its integers.
 */
export function assertExportable(keys: readonly RegistryKey[], { allowsNul = false } = {}): void {
  for (const { path, values } of keys) {
    for (const { name, type, data } of values) {
      const valuePath = `${path}\\${name}`;
      if (isWine() && type === REG_DWORD && (data.length > 4 || stripUnityHash(name) !== undefined)) {
        throw new SlotkeeperError(
          'wrong-kind',
          msg(
            'Slotkeeper for Windows cannot read {valuePath} exactly under Wine. Use Slotkeeper for Linux or macOS for this prefix.',
            { valuePath },
          ),
        );
      }
      const text = type === REG_SZ ? decodeString(data) : '';
      if (text === undefined || (!allowsNul && text.includes('\0'))) {
        throw new SlotkeeperError(
          'wrong-kind',
          msg(
            'The string {valuePath} contains a NUL or lacks its final one, so Windows would not read it back exactly. Nothing was changed. Extract this version and import its .reg file with Regedit.',
            { valuePath },
          ),
        );
      }
    }
  }
}

/** By key path, the last export that hid no NUL. An unchanged one is not checked again, since PowerShell starts slowly. */
const checkedExports = new LRUCache<string, string>({ max: 1024, ttl: 60 * 60_000 });

function listStrings(keys: readonly RegistryKey[]): [path: string, value: RegistryValue][] {
  return keys.flatMap(({ path, values }) =>
    values.filter(({ type }) => type === REG_SZ).map((value): [string, RegistryValue] => [path, value]),
  );
}

const digestKeys = (keys: readonly RegistryKey[]) => createHash('sha256').update(serialize(keys)).digest('hex');

/** Empty if the key is missing. */
async function readExportedKeys(keyPath: string): Promise<RegistryKey[]> {
  const keys = await exportKeys(keyPath);
  if (!keys && !(await isKeyMissing(keyPath))) throw createAccessError(keyPath);
  assertExportable(
    (keys ?? []).map((key) => ({ ...key, values: key.values.filter(({ type }) => type === REG_DWORD) })),
  );
  return keys ?? [];
}

/** Undefined if the strings cannot be read exactly. Wine's PowerShell is a stub. */
async function checkStrings(keyPath: string, keys: readonly RegistryKey[]): Promise<NulStrings | undefined> {
  const nulStrings = isWine() ? undefined : await limitProcesses(() => readNulStrings(keyPath));
  if (nulStrings?.size) checkedExports.delete(keyPath);
  else checkedExports.set(keyPath, digestKeys(keys));
  return nulStrings;
}

/** Empty if the key is missing. */
export async function readWindowsKeys(keyPath: string): Promise<RegistryKey[]> {
  const keys = await readExportedKeys(keyPath);
  if (listStrings(keys).length === 0 || checkedExports.get(keyPath) === digestKeys(keys)) return keys;
  return completeStrings(keys, (await checkStrings(keyPath, keys)) ?? new Map());
}

/** Only what differs is written, so that other values are never absent in between and keys retain their permissions. */
export function listRegistryChanges(oldKeys: readonly RegistryKey[], newKeys: readonly RegistryKey[]): RegChange[] {
  const changes: RegChange[] = [];
  const newPaths = new Set(newKeys.map(({ path }) => path));
  for (const { path } of oldKeys) {
    const isInDeletedKey = getKeySuffix(changes.at(-1)?.path ?? '', path) !== undefined;
    if (!newPaths.has(path) && !isInDeletedKey) changes.push({ path, isDeletion: true, values: [] });
  }
  const oldKeysByPath = new Map(oldKeys.map((key) => [key.path, key]));
  for (const { path, values } of newKeys) {
    const oldValues = new Map(oldKeysByPath.get(path)?.values.map((value) => [value.name, value]));
    const newNames = new Set(values.map(({ name }) => name));
    const deleted = [...oldValues.keys()].filter((name) => !newNames.has(name)).map((name) => ({ name }));
    const changed = values.filter((value) => !areValuesEqual(value, oldValues.get(value.name)));
    const changedValues = [...deleted, ...changed.map(({ name, ...content }) => ({ name, content }))];
    if (changedValues.length > 0 || !oldKeysByPath.has(path)) changes.push({ path, values: changedValues });
  }
  return changes;
}

/** `reg copy` transfers each value's bytes, which no version has where `reg export` truncated them. */
async function copyKeyBeforeWrite(keyPath: string): Promise<void> {
  const copyPath = `${REPLACED_KEYS}\\${new Date().toISOString()} ${keyPath.split('\\').at(-1)}`;
  if ((await runReg('copy', keyPath, copyPath, '/s', '/f')) === undefined) throw createAccessError(copyPath);
}

/** Replaces the key and all keys below it. Throws `file-changed` if a string has bytes that the last read missed. */
export async function writeWindowsKeys(keyPath: string, newKeys: readonly RegistryKey[]): Promise<void> {
  const exportedKeys = await readExportedKeys(keyPath);
  const wasChecked = checkedExports.has(keyPath);
  const hasStrings = listStrings([...exportedKeys, ...newKeys]).length > 0;
  const nulStrings = hasStrings && exportedKeys.length > 0 ? await checkStrings(keyPath, exportedKeys) : undefined;
  if (wasChecked && nulStrings?.size) throw fileChanged(keyPath);
  assertExportable(newKeys, { allowsNul: exportedKeys.length > 0 ? nulStrings !== undefined : !isWine() });
  const oldKeys = selectKeyTree(keyPath, completeStrings(exportedKeys, nulStrings ?? new Map()));
  const isReplaced = ([path, value]: [string, RegistryValue]) =>
    !newKeys.some((key) => key.path === path && key.values.some((other) => areValuesEqual(value, other)));
  if (!nulStrings && listStrings(oldKeys).some(isReplaced)) await copyKeyBeforeWrite(keyPath);
  checkedExports.delete(keyPath);
  await withTemporaryFile(async (path) => {
    await writeFile(path, serializeRegFile(listRegistryChanges(oldKeys, newKeys)));
    if ((await runReg('import', path)) === undefined) throw createAccessError(keyPath);
  });
}
