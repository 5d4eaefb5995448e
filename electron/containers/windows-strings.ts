// `reg export` ends a `REG_SZ` at its first NUL, and `reg save` needs a privilege. .NET's `RegistryKey.GetValue` removes
// only the final NUL, so Windows PowerShell supplies the strings that contain another.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { MAX_BYTES } from '../../shared/limits.ts';
import { decodeString, encodeString, foldName, REG_SZ, type RegistryKey } from '../formats/registry/model.ts';

const TIMEOUT_MS = 60_000;
const END_MARK = 'end';

/**
 * Prints a key's path, a value's name and its text for each such string, as UTF-16LE in base64. `BlockCopy` retains the
 * lone surrogates that an `Encoding` would replace. The key's path is in the environment, so it is never parsed as code.
 */
const SCRIPT = `
$ErrorActionPreference = 'Stop';
function Get-Base64([string] $text) {
  $bytes = [Array]::CreateInstance([byte], 2 * $text.Length);
  [Buffer]::BlockCopy($text.ToCharArray(), 0, $bytes, 0, $bytes.Length);
  [Convert]::ToBase64String($bytes)
};
function Write-Strings($key) {
  foreach ($name in $key.GetValueNames()) {
    if ($key.GetValueKind($name) -eq 'String') {
      $text = [string] $key.GetValue($name);
      if ($text.IndexOf([char] 0) -ge 0) {
        [Console]::WriteLine((Get-Base64 $key.Name) + ',' + (Get-Base64 $name) + ',' + (Get-Base64 $text))
      }
    }
  };
  foreach ($name in $key.GetSubKeyNames()) { Write-Strings ($key.OpenSubKey($name)) }
};
$hive = Get-Item -LiteralPath ('Registry::' + $env:SLOTKEEPER_HIVE);
Write-Strings ($hive.OpenSubKey($env:SLOTKEEPER_SUBKEY));
[Console]::WriteLine('${END_MARK}')`.replace(/\s+/g, ' ');

/** By `getValueId`, the whole text of each string that contains a NUL. */
export type NulStrings = Map<string, string>;

const getValueId = (keyPath: string, name: string) => foldName(`${keyPath}\0${name}`);

/** Undefined if `output` is incomplete. */
function parseOutput(output: string): NulStrings | undefined {
  const lines = output.trim().split(/\r?\n/);
  if (lines.pop() !== END_MARK) return undefined;
  const rows = lines.map((line) => line.split(',').map((field) => Buffer.from(field, 'base64').toString('utf16le')));
  return new Map(rows.map(([keyPath = '', name = '', text = '']) => [getValueId(keyPath, name), text]));
}

/** Undefined if PowerShell is missing, or a policy restricts it. */
export async function readNulStrings(keyPath: string): Promise<NulStrings | undefined> {
  const program = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32/WindowsPowerShell/v1.0/powershell.exe');
  const [hive, ...names] = keyPath.split('\\');
  const env = { ...process.env, SLOTKEEPER_HIVE: hive, SLOTKEEPER_SUBKEY: names.join('\\') };
  const options = { env, windowsHide: true, timeout: TIMEOUT_MS, maxBuffer: MAX_BYTES };
  try {
    const running = promisify(execFile)(program, ['-NoProfile', '-NonInteractive', '-Command', SCRIPT], options);
    running.child.stdin?.end();
    return parseOutput((await running).stdout);
  } catch {
    return undefined;
  }
}

/** A string that changed between the two reads stays as it was exported, until the next read. */
export function completeStrings(keys: readonly RegistryKey[], nulStrings: NulStrings): RegistryKey[] {
  return keys.map(({ path, values }) => ({
    path,
    values: values.map((value) => {
      const text = value.type === REG_SZ ? nulStrings.get(getValueId(path, value.name)) : undefined;
      return text?.startsWith(`${decodeString(value.data)}\0`) ? { ...value, data: encodeString(text) } : value;
    }),
  }));
}
