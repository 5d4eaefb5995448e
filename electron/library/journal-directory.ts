// The journal of a store on disk: one file for each unfinished save, written synchronously.
import { createCipheriv, hash } from 'node:crypto';
import { closeSync, fsyncSync, mkdirSync, openSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { badChecksum } from '../../shared/saves/errors.ts';
import type { JournalStorage } from '../../shared/saves/library/journal.ts';
import { listDirectory, statPath } from '../filesystem/disk.ts';
import { watchProcessEnd } from './process-end.ts';
import { readBlobSync } from './read-blob-sync.ts';

const CHECKSUM_LENGTH = 32;

const getChecksum = (bytes: Uint8Array) => hash('sha256', bytes, 'buffer');

function writeFileDurably(path: string, bytes: Uint8Array): void {
  const descriptor = openSync(`${path}.tmp`, 'w');
  try {
    writeFileSync(descriptor, bytes);
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
  renameSync(`${path}.tmp`, path);
}

export function createJournalDirectory(root: string): JournalStorage {
  const directory = join(root, 'journal');
  const getLocation = (name: string) => join(directory, name);
  return {
    watchEnding: watchProcessEnd,
    getLocation,
    readBlobSync,
    write(name, bytes) {
      mkdirSync(directory, { recursive: true });
      writeFileDurably(getLocation(name), Buffer.concat([getChecksum(bytes), bytes]));
    },
    list: () => listDirectory(directory).filter((name) => /^\d+-[\da-f]+$/.test(name)),
    read(name) {
      const path = getLocation(name);
      if (!statPath(path)) return undefined;
      const file = readFileSync(path);
      const bytes = file.subarray(CHECKSUM_LENGTH);
      if (!getChecksum(bytes).equals(file.subarray(0, CHECKSUM_LENGTH))) throw badChecksum(path);
      return bytes;
    },
    remove: async (name) => rmSync(getLocation(name), { force: true, maxRetries: 3 }),
    loadCipher: () => (key, nonce, bytes) => {
      const cipher = createCipheriv('aes-256-gcm', key, nonce);
      return Buffer.concat([cipher.update(bytes), cipher.final(), cipher.getAuthTag()]);
    },
  };
}
