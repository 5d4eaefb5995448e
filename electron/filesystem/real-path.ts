import fs from 'node:fs';
import { hasCode } from '../../shared/errors.ts';

/**
 * Resolves links, and letter case where the system can. `GetFinalPathNameByHandle` fails on a Windows volume that the
 * mount manager does not know, such as a drive of rclone, WinFsp or a RAM disk. Node.js's own resolver works there.
 */
export function resolveRealPathBytes(path: string | Buffer): Buffer {
  try {
    return fs.realpathSync.native(path, 'buffer');
  } catch (error) {
    if (hasCode(error, 'EACCES', 'ELOOP', 'ENOTDIR')) throw error;
    return fs.realpathSync(path, 'buffer');
  }
}

export const resolveRealPath = (path: string): string => resolveRealPathBytes(path).toString();
