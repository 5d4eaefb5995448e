// A writer may rely on any archived object, so files leave `archives/` only while no slot has a session. The remover
// holds a directory through which each file passes by a rename, and every new session takes that directory away.
import fs from 'node:fs';
import { join } from 'node:path';
import {
  discardPath,
  ensureDirectory,
  listDirectory,
  makeDirectory,
  retryTransient,
  statPath,
  uniqueName,
} from '../../filesystem/disk.ts';
import { interruptWriters } from '../write/interrupt.ts';
import { getArchiveDirectory } from './directory.ts';

const getLeaseDirectory = (root: string) => join(getArchiveDirectory(root), 'tmp');

export async function revokeRemovalLeases(root: string, exceptName?: string): Promise<void> {
  if (!statPath(getArchiveDirectory(root))) return;
  const directory = getLeaseDirectory(root);
  await interruptWriters(
    directory,
    listDirectory(directory).filter((name) => name !== exceptName),
  );
}

export interface RemovalLease {
  /** Returns false, and removes nothing, if the lease was revoked. */
  removeFile(path: string): Promise<boolean>;
  release(): Promise<void>;
}

/** Revokes all other leases. The caller must then end the sessions that began earlier. */
export async function acquireRemovalLease(root: string): Promise<RemovalLease> {
  const name = uniqueName();
  const directory = join(getLeaseDirectory(root), name);
  await ensureDirectory(getLeaseDirectory(root));
  await makeDirectory(directory);
  await revokeRemovalLeases(root, name);
  return {
    async removeFile(path) {
      try {
        await retryTransient(() => fs.renameSync(path, join(directory, uniqueName())));
        return true;
      } catch (error) {
        if (statPath(directory) && statPath(path)) throw error;
        return statPath(directory) !== undefined;
      }
    },
    release: () => discardPath(directory),
  };
}
