import type { ByteSource } from '../../../shared/saves/types.ts';
import { readArchiveFile, type ArchiveFile } from './archive-file.ts';
import { Archive, auditArchiveFile } from './archive.ts';

/** Opens the archive files inside exports, and checks every byte of them. */
export async function openExportedArchive(sources: readonly ByteSource[]) {
  const files: ArchiveFile[] = [];
  let isIntact = true;
  for (const source of sources) {
    const file = await readArchiveFile(source.name, source);
    if (!(await auditArchiveFile(file))) isIntact = false;
    files.push(file);
  }
  return { archive: new Archive(files), isIntact };
}
