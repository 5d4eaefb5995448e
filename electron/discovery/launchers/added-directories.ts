import { basename, join } from 'node:path';
import type { Computer } from '../computer.ts';
import type { DirectoryCache } from '../directory-cache.ts';

/** At the top of a disk, and readable only by the system. */
const SYSTEM_DIRECTORY = /^(lost\+found|System Volume Information|\$RECYCLE\.BIN|\.Trashes)$/i;

/** The user's search `roots`, their entries, and the entries of `~/Games`. */
export function listAddedDirectories(computer: Computer, roots: string[], folders: DirectoryCache): string[] {
  const children = [...roots, join(computer.home, 'Games')].flatMap((root) => folders.children(root));
  return [...roots, ...children.filter((child) => !SYSTEM_DIRECTORY.test(basename(child)))];
}
