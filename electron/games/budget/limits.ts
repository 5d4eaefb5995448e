// `storage.json`, in the app's directory.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { StorageLimits } from '../../../shared/storage-limits.ts';
import { withLock } from '../../filesystem/lock.ts';
import { readStateFile, writeStateFile } from '../../filesystem/state-file.ts';
import { reportIssues } from '../health/record.ts';

const FILE_NAME = 'storage.json';

export const MIN_DEFAULT_MAX_BYTES = 20e9;

const schema = z.object({
  format: z.literal(1),
  maxBytes: z.int().min(1).optional(),
  minFreeBytes: z.int().min(0).optional(),
});

/** A corrupt file may have held a limit above the default, so it reads as no limit. */
export function readStorageLimits(home: string): StorageLimits {
  const path = join(home, FILE_NAME);
  const stored = readStateFile(path, schema);
  if (stored) return { maxBytes: stored.maxBytes, minFreeBytes: stored.minFreeBytes };
  return existsSync(path) ? { maxBytes: Number.MAX_SAFE_INTEGER } : {};
}

/**
 * A member of `changes` that is undefined returns to its default. Nothing is pruned yet, so that a mistyped limit
 * can be corrected.
 */
export async function updateStorageLimits(home: string, changes: StorageLimits): Promise<void> {
  await withLock(home, () =>
    writeStateFile(join(home, FILE_NAME), schema.parse({ format: 1, ...readStorageLimits(home), ...changes })),
  );
  await reportIssues(home, ['budget'], []);
}
