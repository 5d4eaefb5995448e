import { setTimeout as sleep } from 'node:timers/promises';
import { SlotkeeperError, type Problem } from '../../../../shared/errors.ts';
import { msg } from '../../../../shared/messages/text.ts';
import type { Listing } from './listing.ts';
import { fileChanged, UnreadableFile, type SaveDirectory } from './save-directory.ts';

/** How long a file that the game has locked is waited for. */
const LOCK_MS = 1500;

/** Windows reports a file that is being deleted as EPERM. */
export const isLock = ({ code }: { code: string }) => code === 'EBUSY' || code === 'EPERM';

/** For a write that would touch what cannot be read. */
export function createRefusalError({ code, text }: Problem): SlotkeeperError {
  return new SlotkeeperError(code, msg('{text} Nothing was changed.', { text }));
}

/** The files of one listing share their patience. */
const waitingSince = new WeakMap<Listing['folders'], number>();

/**
 * Does `work` again while a file's lock may pass. A file that was waited for in vain is not waited for again until it
 * changes, since some games hold one for as long as they run.
 */
export async function retryWhileLocked<Result>(folder: SaveDirectory, work: () => Promise<Result>): Promise<Result> {
  for (; ; await sleep(50)) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof UnreadableFile) || !isLock(error)) throw error;
      if (!folder.isCurrent(error.file)) throw fileChanged(error.file.path);
      if (folder.knownFact(error.file, 'held')) throw error;
      const start = waitingSince.get(folder.listing.folders) ?? performance.now();
      waitingSince.set(folder.listing.folders, start);
      if (performance.now() - start < LOCK_MS) continue;
      await folder.fact(error.file, 'held', async () => true);
      throw error;
    }
  }
}

/** Surveys a folder without the files that the survey cannot read, which join `listing.unreadable`. */
export async function surveyReadable<Result>(
  folder: SaveDirectory,
  survey: (folder: SaveDirectory) => Promise<Result>,
): Promise<Result> {
  try {
    return await retryWhileLocked(folder, () => survey(folder));
  } catch (error) {
    if (!(error instanceof UnreadableFile) || !folder.listing.files.has(error.file.path)) throw error;
    const { file, code, text } = error;
    const files = new Map(folder.listing.files);
    files.delete(file.path);
    const unreadable = new Map(folder.listing.unreadable).set(file.path, { code, text });
    return surveyReadable(folder.withListing({ ...folder.listing, files, unreadable }), survey);
  }
}
