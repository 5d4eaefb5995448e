import { readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export function listFiles(folder) {
  const paths = readdirSync(folder, { recursive: true }).map((path) => join(folder, path));
  return paths.filter((path) => statSync(path).isFile()).sort();
}

export function readContents(folder) {
  return Object.fromEntries(listFiles(folder).map((file) => [file, readFileSync(file, 'hex')]));
}

/** `place` is from 0 to 1. */
export function flipByte(file, place = 0.5) {
  const bytes = readFileSync(file);
  bytes[Math.floor((bytes.length - 1) * place)] ^= 0x40;
  writeFileSync(file, bytes);
}

export function cutEnd(file, place = 0.5) {
  truncateSync(file, Math.floor((statSync(file).size - 2) * place));
}

/** Too large to lie in a manifest. */
export function large(tag) {
  return `${tag} `.padEnd(6000, '.');
}
