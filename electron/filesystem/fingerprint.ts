import { lstatSync, statSync, type Stats } from 'node:fs';
import { hasCode } from '../../shared/errors.ts';
import { toNativePath } from './file-names.ts';

export const ABSENT_CODES = ['ENOENT', 'ENOTDIR', 'ELOOP'];

/** Undefined where nothing is at the path. */
export async function unlessAbsent<Result>(work: Promise<Result>): Promise<Result | undefined> {
  try {
    return await work;
  } catch (error) {
    if (hasCode(error, ...ABSENT_CODES)) return undefined;
    throw error;
  }
}

export function statIfPresent(place: string, { followLink = true } = {}): Stats | undefined {
  try {
    return (followLink ? statSync : lstatSync)(toNativePath(place), { throwIfNoEntry: false });
  } catch (error) {
    if (hasCode(error, ...ABSENT_CODES)) return undefined;
    throw error;
  }
}

/** Differs whenever the content may. */
export function getFingerprint({ size, mtimeMs, ctimeMs }: Stats): string {
  return `${size}:${mtimeMs}:${ctimeMs}`;
}

const DAY_MS = 86_400_000;

/** FAT has no change time, for which Windows gives zero: the year 1601, or a later one where that overflows. */
export function getChangeTime({ mtimeMs, ctimeMs }: Pick<Stats, 'mtimeMs' | 'ctimeMs'>): number {
  return ctimeMs > 0 && ctimeMs < Date.now() + DAY_MS ? ctimeMs : mtimeMs;
}

/** A second write within one tick of the disk's clock, which on FAT takes two seconds, would leave the same stamp. */
export function isFingerprintReliable(touched: number, listed: number): boolean {
  return listed - touched > (touched % 10 === 0 ? 2500 : 30);
}
