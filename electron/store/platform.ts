import { createCipheriv, createDecipheriv, createHash, hash, randomBytes, scrypt } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { homedir, hostname } from 'node:os';
import { setImmediate as breathe, setTimeout as sleep } from 'node:timers/promises';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Computer } from '../../shared/model.ts';
import type { Platform } from '../../shared/saves/platform.ts';

const SCRYPT = { N: 2 ** 15, r: 8, p: 1, maxmem: 2 ** 26 };
const TAG = 16;
/** zlib allocates this much output at a time. Its default is twice a typical piece, and that garbage slows a snapshot. */
const MAX_DEFLATE_CHUNK_BYTES = 64 * 1024;

export function computeDigest(bytes: Uint8Array | string): string {
  return hash('sha256', bytes);
}

/** Every Steam Deck has the same host name and home, and only Linux's machine id tells them apart. */
export function getComputerIdForHost(hostName: string): string {
  let machine = '';
  try {
    if (process.platform === 'linux') machine = readFileSync('/etc/machine-id', 'utf8');
  } catch {
    // The names must do.
  }
  return computeDigest(`slotkeeper ${machine} ${hostName} ${homedir()}`).slice(0, 16);
}

let computer: Computer | undefined;

export const nodePlatform: Platform = {
  get computer() {
    return (computer ??= { id: getComputerIdForHost(hostname()), name: hostname() });
  },
  random: (length) => randomBytes(length),
  digest: computeDigest,
  hasher() {
    const state = createHash('sha256');
    return { update: (bytes) => state.update(bytes), digest: () => state.digest('hex') };
  },
  deriveKey: (password, salt) =>
    new Promise((resolve, reject) => {
      scrypt(password, salt, 48, SCRYPT, (error, bytes) => (error ? reject(error) : resolve(bytes)));
    }),
  encrypt(key, nonce, bytes, associated) {
    const cipher = createCipheriv('aes-256-gcm', key, nonce).setAAD(associated);
    return [cipher.update(bytes), Buffer.concat([cipher.final(), cipher.getAuthTag()])];
  },
  decrypt(key, nonce, sealed, associated) {
    const decipher = createDecipheriv('aes-256-gcm', key, nonce, { authTagLength: TAG });
    decipher.setAAD(associated).setAuthTag(sealed.subarray(-TAG));
    const bytes = decipher.update(sealed.subarray(0, -TAG));
    decipher.final();
    return bytes;
  },
  // A piece takes less time than a trip to the thread pool, and its writer takes turns with other work.
  deflate: (bytes) => deflateRawSync(bytes, { chunkSize: Math.min(bytes.length + 64, MAX_DEFLATE_CHUNK_BYTES) }),
  inflate: (bytes, limit) => inflateRawSync(bytes, { maxOutputLength: limit }),
  openArchive: async (files) => (await import('./archive/exported.ts')).openExportedArchive(files),
  toBase64: (bytes) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('base64'),
  fromBase64: (text) => Buffer.from(text, 'base64'),
  pause: (milliseconds) => (milliseconds ? sleep(milliseconds) : breathe()),
  later(milliseconds, work) {
    const timer = setTimeout(work, milliseconds).unref();
    return () => clearTimeout(timer);
  },
};
