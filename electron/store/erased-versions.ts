// Records which versions were erased with the trash, so that the backup can tell them from versions that were lost.
import { join } from 'node:path';
import { readShort, replaceFile } from '../filesystem/disk.ts';

const FILE_NAME = 'erased.json';
const MAX_VERSION_COUNT = 50_000;

/** Returns version ids, oldest first. A missing or corrupt file gives none, and erased slots then count as lost. */
export function readErasedVersions(storeRoot: string): string[] {
  try {
    const { format, versions } = JSON.parse(String(readShort(join(storeRoot, FILE_NAME)))) as Record<string, unknown>;
    return format === 1 && Array.isArray(versions) ? versions.map(String) : [];
  } catch {
    return [];
  }
}

export function addErasedVersions(storeRoot: string, versionIds: readonly string[]): Promise<void> {
  const versions = [...readErasedVersions(storeRoot), ...versionIds].slice(-MAX_VERSION_COUNT);
  const bytes = Buffer.from(JSON.stringify({ format: 1, versions }));
  return replaceFile(join(storeRoot, FILE_NAME), join(storeRoot, 'tmp'), [bytes]);
}
