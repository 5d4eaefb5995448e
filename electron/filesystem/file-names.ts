// A name on Linux is any bytes, such as Shift-JIS from a game under Wine. Paths here are text, in which U+FFFD and two
// hex digits stand for a byte. Only bytes that can never lead out of a folder are spelt so.
import { isUtf8 } from 'node:buffer';
import { readdirSync } from 'node:fs';
import { resolveRealPathBytes } from './real-path.ts';

const SPELT_BYTE = /\uFFFD([89A-F][0-9A-F]|3A)/;

export const escapeByte = (character: string) => `\uFFFD${character.charCodeAt(0).toString(16).toUpperCase()}`;

function spellName(bytes: Buffer): string {
  const text = bytes.toString();
  return isUtf8(bytes) && !SPELT_BYTE.test(text)
    ? text
    : bytes.toString('latin1').replaceAll(/[\x80-\xff]/g, escapeByte);
}

export function decodePath(bytes: Buffer): string {
  const names = bytes.toString('latin1').split('/');
  return names.map((name) => spellName(Buffer.from(name, 'latin1'))).join('/');
}

/** The path as `node:fs` takes it. */
export function toNativePath(path: string): string | Buffer {
  if (!path.includes('\uFFFD')) return path;
  return Buffer.concat(path.split(SPELT_BYTE).map((piece, index) => Buffer.from(piece, index % 2 ? 'hex' : 'utf8')));
}

/** Sorted. */
export function readDirectoryNames(folder: string): string[] {
  const names = readdirSync(toNativePath(folder));
  const arePlain = !names.some((name) => name.includes('\uFFFD'));
  return (arePlain ? names : readdirSync(toNativePath(folder), 'buffer').map(spellName)).sort();
}

export function getRealPath(path: string): string {
  return decodePath(resolveRealPathBytes(toNativePath(path)));
}
