import { hasCode } from '../../../../shared/errors.ts';
import { UnreadableFile, type SaveDirectory } from '../scan/save-directory.ts';
import type { ByteStream, Digested } from '../../../store/index.ts';

function ignoreUnreadable(error: unknown): undefined {
  if (error instanceof UnreadableFile || hasCode(error, 'file-changed')) return undefined;
  throw error;
}

/** Returns a function that finds an object's bytes among the game's files, under any name. It lists them on first use. */
export function createLiveFileFinder(listDirectory: () => Promise<SaveDirectory>) {
  let listing: Promise<SaveDirectory> | undefined;
  return async ({ size, digest }: Digested): Promise<(() => ByteStream) | undefined> => {
    const directory = await (listing ??= listDirectory());
    for (const file of directory.listing.files.values()) {
      if (file.size === size && (await directory.digest(file).catch(ignoreUnreadable)) === digest)
        return () => directory.stream(file);
    }
    return undefined;
  };
}
