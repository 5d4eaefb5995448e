// Windows redirects an old 32-bit program's writes below these directories to the user's VirtualStore, and reads that first.
import { join, relative, sep } from 'node:path';
import type { DirectoryCache } from './directory-cache.ts';
import type { Site, SearchRoot } from './site.ts';

const REDIRECTED = /^(Program Files( \(x86\))?|ProgramData|Windows)(\/|$)/i;

/** `site`, with the copies that exist in `storeDirectory` before its own spots on `drive`. */
export function withVirtualStore(site: Site, drive: string, storeDirectory: string, folders: DirectoryCache): Site {
  function listCopies(spot: SearchRoot): SearchRoot[] {
    const path = relative(drive, join(...spot)).replaceAll(sep, '/');
    const isRedirected = path === '' || REDIRECTED.test(path);
    return isRedirected && folders.find(storeDirectory, path) ? [[storeDirectory, path]] : [];
  }
  return { ...site, spots: (place) => site.spots(place).flatMap((spot) => [...listCopies(spot), spot]) };
}
