import { chmodSync, cpSync, existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';

/** Real games' files, kept outside the project. Tests with the tag `real-saves` are skipped without them. */
export const samples = resolve(import.meta.dirname, '../../shared/samples');
export const hasSamples = existsSync(samples);

/** A writable copy of a folder, inside `parent`. */
export function copyInto(parent, folder) {
  const copy = join(parent, basename(folder));
  cpSync(folder, copy, { recursive: true, preserveTimestamps: true });
  for (const entry of ['', ...readdirSync(copy, { recursive: true })]) {
    chmodSync(join(copy, entry), statSync(join(copy, entry)).mode | 0o200);
  }
  return copy;
}
