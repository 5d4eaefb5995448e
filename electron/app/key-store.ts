// Remembered passwords, each in `password.json` in its game's folder, encrypted by the system's key store.
// Electron 41 has only safeStorage's synchronous methods, and Electron 46 only the asynchronous ones.
import { rm } from 'node:fs/promises';
import { safeStorage } from 'electron';
import { z } from 'zod';
import { readStateFile, writeStateFile } from '../filesystem/state-file.ts';
import type { Catalog } from '../games/catalog/catalog.ts';

const fileSchema = z.object({ format: z.literal(1), encrypted: z.base64() });

/** Without a key store, Linux falls back to a key that is the same on every computer. */
export function hasKeyStore(): boolean {
  const fallback = process.platform === 'linux' && /basic_text|unknown/.test(safeStorage.getSelectedStorageBackend());
  return !fallback && safeStorage.isEncryptionAvailable();
}

export async function rememberPassword(catalog: Catalog, game: string, password: string): Promise<void> {
  if (!hasKeyStore()) return;
  const encrypted = safeStorage.encryptString(password).toString('base64');
  await writeStateFile(catalog.getFilePath(game, 'password.json'), { format: 1, encrypted }, { mode: 0o600 });
}

export function forgetPassword(catalog: Catalog, game: string): Promise<void> {
  return rm(catalog.getFilePath(game, 'password.json'), { force: true });
}

/** A password that cannot be recalled is simply asked for again. */
export async function recallPasswords(catalog: Catalog, passwords: Map<string, string>): Promise<void> {
  for (const { id } of await catalog.list().catch(() => [])) {
    try {
      const stored = readStateFile(catalog.getFilePath(id, 'password.json'), fileSchema);
      if (stored) passwords.set(id, safeStorage.decryptString(Buffer.from(stored.encrypted, 'base64')));
    } catch (error) {
      console.error(error);
    }
  }
}
