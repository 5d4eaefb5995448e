// Rewrites this computer's files under the current password, file by file, so that no game has to be listed or unlocked.
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode } from '../../shared/errors.ts';
import { listDirectory } from '../filesystem/disk.ts';
import { copyBundleFile, readBundleFile } from './bundle-file.ts';
import { getPrefix, isOwnWriter } from './computer.ts';
import { removeFile, syncDirectory } from './file-io.ts';
import { formatBundleName, getLockTag, isTemporaryFile, parseBundleNames, type BundleName } from './file-names.ts';
import { openCorrectedFile, PARITY_SUFFIX } from './parity-file.ts';
import { writeSettings, type ActiveSettings } from './settings.ts';

/** A file that is not under this computer's current password. */
export type MismatchedFile = BundleName & { directory: string };

async function reencryptDirectory(settings: ActiveSettings, directory: string, signal?: AbortSignal) {
  const lockTag = getLockTag(settings);
  const names = listDirectory(directory);
  const mismatched: MismatchedFile[] = [];
  for (const file of parseBundleNames(names).filter((candidate) => candidate.lockTag !== lockTag)) {
    signal?.throwIfAborted();
    if (!isOwnWriter(settings, file.writer)) {
      mismatched.push({ ...file, directory });
      continue;
    }
    const path = join(directory, file.name);
    const newName = formatBundleName({ ...file, lockTag });
    try {
      if (!names.includes(newName)) {
        // After the first pass, anyone could have put a plain file there under this computer's name.
        const oldKeys = { keys: settings.keys, lock: settings.reencrypting ? undefined : settings.lock };
        await copyBundleFile(
          await readBundleFile(path, oldKeys, openCorrectedFile),
          join(directory, newName),
          file.writer,
          settings,
        );
      }
      await syncDirectory(directory);
      await removeFile(path + PARITY_SUFFIX);
      await removeFile(path);
    } catch (error) {
      if (hasCode(error, 'ENOENT')) continue;
      if (!hasCode(error, 'damaged', 'other-password', 'EIO')) throw error;
      mismatched.push({ ...file, directory });
    }
  }
  for (const name of names) {
    if (isTemporaryFile(name, getPrefix(settings.computer.id))) await removeFile(join(directory, name));
  }
  return mismatched;
}

/** Each file is durable under its new name before the old one is removed. Returns the files that could not be rewritten. */
export async function reencryptFiles(home: string, settings: ActiveSettings, names: string[], signal?: AbortSignal) {
  const mismatched: MismatchedFile[] = [];
  for (const directory of names.map((name) => join(settings.folder, name))) {
    if (!lstatSync(directory, { throwIfNoEntry: false })?.isDirectory()) continue;
    mismatched.push(...(await reencryptDirectory(settings, directory, signal)));
  }
  if (settings.reencrypting) await writeSettings(home, { ...settings, reencrypting: undefined });
  return mismatched;
}
