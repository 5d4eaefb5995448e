// Finds the network mount that a path lies on, without accessing that mount: any call on a hung one blocks its thread.
import { readFileSync, readlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { posix, win32 } from 'node:path';
import { LRUCache } from 'lru-cache';
import { listSubkeyNames } from '../containers/windows-registry.ts';

/** `fuseblk` is a local disk, and `autofs` mounts a share at the first access. */
const NETWORK_TYPE = /^(nfs4?|cifs|smb3|smbfs|9p|ceph|afs|davfs|vboxsf|virtiofs|autofs|fuse(\..+)?)$/;
const MAX_LINK_COUNT = 40;
const MAPPED_DRIVES_KEY = 'HKEY_CURRENT_USER\\Network';

/** Each query starts a process. */
const subkeyCache = new LRUCache<string, string[]>({
  max: 1,
  ttl: 10 * 60_000,
  fetchMethod: async (keyPath) => (await listSubkeyNames(keyPath).catch(() => undefined)) ?? [],
});

/** `table` is in the format of `/proc/self/mounts`, where a later line hides an earlier one with the same mount point. */
export function parseNetworkMounts(table: string): Set<string> {
  const mountPoints = new Set<string>();
  for (const line of table.split('\n')) {
    const [, escapedPath = '', type = ''] = line.split(' ');
    const path = escapedPath.replace(/\\([0-7]{3})/g, (_, octal: string) => String.fromCharCode(parseInt(octal, 8)));
    mountPoints[NETWORK_TYPE.test(type) ? 'add' : 'delete'](path);
  }
  return mountPoints;
}

function readLinkTarget(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}

/** Resolves `path` one name at a time, and stops at the first mount point. */
export function findPosixMount(path: string, isMountPoint: (path: string) => boolean): string | undefined {
  const names = path.split('/');
  let directory = '/';
  for (let linkCount = 0; names.length > 0 && linkCount < MAX_LINK_COUNT;) {
    const child = posix.join(directory, names.shift() as string);
    if (child !== '/' && isMountPoint(child)) return child;
    const target = readLinkTarget(child);
    if (target === undefined) directory = child;
    else {
      linkCount++;
      names.unshift(...target.split('/'));
      if (posix.isAbsolute(target)) directory = '/';
    }
  }
  return undefined;
}

/** Returns the root of a UNC path or of a mapped drive. */
async function findWindowsMount(path: string): Promise<string | undefined> {
  const { root } = win32.parse(path.toUpperCase());
  if (root.startsWith('\\\\')) return root;
  if (!root || homedir().toUpperCase().startsWith(root)) return undefined;
  const driveLetters = (await subkeyCache.fetch(MAPPED_DRIVES_KEY)) ?? [];
  return driveLetters.some((letter) => letter.toUpperCase() === root[0]) ? root : undefined;
}

function readMountTable(): string {
  try {
    return readFileSync('/proc/self/mounts', 'utf8');
  } catch {
    return '';
  }
}

/** The finder reflects the mounts at the time of this call. On macOS, every volume but the system's counts. */
export function createMountFinder(): (path: string) => Promise<string | undefined> {
  if (process.platform === 'win32') return findWindowsMount;
  if (process.platform === 'darwin')
    return async (path) => findPosixMount(path, (candidate) => posix.dirname(candidate) === '/Volumes');
  const mountPoints = parseNetworkMounts(readMountTable());
  return async (path) =>
    mountPoints.size > 0 ? findPosixMount(path, (candidate) => mountPoints.has(candidate)) : undefined;
}
