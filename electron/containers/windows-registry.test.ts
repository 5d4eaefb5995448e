// The two programs are scripts that print what Windows' would, for one key with one string.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createTempDirectory } from '../../testing/directories.ts';
import { encodeString, REG_SZ } from '../formats/registry/model.ts';
import { readRegKeys } from '../formats/registry/reg-file.ts';
import { createRegistryEntry } from './registry.ts';
import { readWindowsKeys, writeWindowsKeys } from './windows-registry.ts';

function createWindows(keyName) {
  const [root, keyPath] = [createTempDirectory(), `HKEY_CURRENT_USER\\Software\\${keyName}`];
  const shell = join(root, 'System32/WindowsPowerShell/v1.0/powershell.exe');
  mkdirSync(join(shell, '..'), { recursive: true });
  const regScript = `echo "$1" >> calls; case $1 in export) cp export.reg "$3";; import) cp "$2" import.reg;; esac`;
  writeFileSync(join(root, 'System32/reg.exe'), `#!/bin/sh\ncd '${root}'; ${regScript}`, { mode: 0o755 });
  writeFileSync(shell, `#!/bin/sh\ncd '${root}'; echo powershell >> calls; cat strings`, { mode: 0o755 });
  vi.stubEnv('SystemRoot', root);
  onTestFinished(() => void vi.unstubAllEnvs());
  const createKeys = (text) => [{ path: keyPath, values: [{ name: 'hero', type: REG_SZ, data: encodeString(text) }] }];
  function setString(text) {
    writeFileSync(join(root, 'export.reg'), createRegistryEntry(keyPath, createKeys(text.split('\0')[0])).bytes);
    const row = [keyPath, 'hero', text].map((field) => Buffer.from(field, 'utf16le').toString('base64'));
    writeFileSync(join(root, 'strings'), `${text.includes('\0') ? `${row}\r\n` : ''}end\r\n`);
  }
  const importFile = join(root, 'import.reg');
  return {
    keyPath,
    createKeys,
    setString,
    removeShell: () => rmSync(shell),
    listCalls: () => readFileSync(join(root, 'calls'), 'utf8').trim().split('\n'),
    readImport: () => (existsSync(importFile) ? readRegKeys(readFileSync(importFile)) : undefined),
  };
}

test('what follows a NUL in a string is read, and written', async () => {
  const { keyPath, createKeys, setString, readImport } = createWindows('Whole');
  for (const text of ['Ann\0level 1', 'Ann\0\ud800']) {
    setString(text);
    expect(await readWindowsKeys(keyPath)).toEqual(createKeys(text));
  }
  await writeWindowsKeys(keyPath, createKeys('Ann\0level 1'));
  expect(readImport()).toEqual(createKeys('Ann\0level 1'));
});

test('an unchanged export starts no PowerShell, and a write first notices a string that it hides', async () => {
  const { keyPath, createKeys, setString, listCalls, readImport } = createWindows('Cached');
  setString('Ann');
  for (let count = 0; count < 2; count++) await readWindowsKeys(keyPath);
  expect(listCalls()).toEqual(['export', 'powershell', 'export']);
  setString('Ann\0level 2');
  await expect(writeWindowsKeys(keyPath, createKeys('Bob'))).rejects.toMatchObject({ code: 'file-changed' });
  expect(readImport()).toBeUndefined();
  expect(await readWindowsKeys(keyPath)).toEqual(createKeys('Ann\0level 2'));
});

test('without PowerShell, the key is copied before a string is replaced, and a NUL is refused', async () => {
  const { keyPath, createKeys, setString, removeShell, listCalls } = createWindows('Restricted');
  removeShell();
  setString('Ann\0level 1');
  await expect(writeWindowsKeys(keyPath, createKeys('Bob\0level 2'))).rejects.toMatchObject({ code: 'wrong-kind' });
  await writeWindowsKeys(keyPath, createKeys('Bob'));
  expect(listCalls()).toEqual(['export', 'export', 'copy', 'import']);
});
