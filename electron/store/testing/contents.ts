import { createCipheriv, createHash } from 'node:crypto';
import { cpSync, existsSync, statSync } from 'node:fs';
import { listFiles } from './files.ts';

/** Incompressible, and the same for the same seed. */
export function noise(length, seed = '') {
  return createCipheriv('aes-256-ctr', createHash('sha256').update(`${seed}`).digest(), Buffer.alloc(16)).update(
    Buffer.alloc(length),
  );
}

/** Compressible, with no repeated piece. */
export function prose(length, seed = '') {
  return Buffer.from(Array.from(noise(length >> 3, seed), (byte) => `"n":${byte},`.padEnd(8)).join(''));
}

export function save(objects, more = {}) {
  const entries = Object.entries(objects).map(([name, value]) => [
    name,
    { encoding: 'bytes', bytes: Buffer.from(value) },
  ]);
  return { reason: 'save', objects: new Map(entries), ...more };
}

export const sizeOn = (folder) => listFiles(folder).reduce((sum, file) => sum + statSync(file).size, 0);

/** Like `cp -au`. */
export function merge(from, to) {
  const isNewer = (source, target) =>
    statSync(source).isDirectory() || !existsSync(target) || statSync(source).mtimeMs > statSync(target).mtimeMs + 1;
  cpSync(from, to, { recursive: true, preserveTimestamps: true, filter: isNewer });
  return to;
}
