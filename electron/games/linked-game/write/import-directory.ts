// The slots in a directory or a zip archive of plain files, as `extract` writes them or a player copies them.
import { isUtf8 } from 'node:buffer';
import { createWriteStream } from 'node:fs';
import { mkdir, readdir, utimes } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { crc32 } from 'node:zlib';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { withLocation, SlotkeeperError } from '../../../../shared/errors.ts';
import { tooLarge } from '../../../../shared/limits.ts';
import { msg } from '../../../../shared/messages/text.ts';
import { badChecksum } from '../../../../shared/saves/errors.ts';
import { surveyDirectory as surveySaveDirectory } from '../grouping/survey.ts';
import { SaveDirectory } from '../scan/save-directory.ts';
import { getSourceDirectoryName } from '../timeline/plain-files.ts';

const MAX_UNPACKED_BYTES = 2 ** 32;
/** The window ends the name of an extracted directory with its date and time. */
const EXTRACTED_NAME = / \d{4}-\d\d-\d\d \d\d-\d\d( \(\d+\))?$/;

function createBadNameError(path: string): SlotkeeperError {
  return new SlotkeeperError('bad-name', msg('{path} is no valid path for a file, so nothing was written.', { path }));
}

/** Some archivers write UTF-8 without its flag. */
function getEntryName({ fileNameRaw, generalPurposeBitFlag, extraFields }: Entry): string {
  if (isUtf8(fileNameRaw)) return fileNameRaw.toString();
  return yauzl.getFileNameLowLevel(generalPurposeBitFlag, fileNameRaw, extraFields, false);
}

/** yauzl checks an entry's size, and leaves its CRC to the caller. */
async function unpackEntry(zip: ZipFile, entry: Entry, outputPath: string, signal?: AbortSignal): Promise<void> {
  async function* verifyCrc(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    let crc = 0;
    for await (const chunk of chunks) {
      crc = crc32(chunk, crc);
      yield chunk;
    }
    if (crc !== entry.crc32) throw badChecksum(getEntryName(entry));
  }
  await mkdir(dirname(outputPath), { recursive: true });
  const input = await zip.openReadStreamPromise(entry);
  await pipeline(input, verifyCrc, createWriteStream(outputPath, { flags: 'wx' }), { signal });
  await utimes(outputPath, new Date(), Math.min(entry.getLastModDate().getTime(), Date.now()) / 1000);
}

/** Whether a directory that contains all entries stands for the save directory, and is not a slot or a part of one. */
function isWrapper(name: string, { root, listing }: SaveDirectory): boolean {
  if (listing.folders.has(name)) return false;
  const paths = [...listing.files.keys()];
  const isFlat = paths.length > 0 && !paths.some((path) => path.includes('/'));
  return isFlat || name === basename(root) || EXTRACTED_NAME.test(name);
}

/** Returns the directory that stands for the save directory: `outputDirectory`, or the one that wraps all entries. */
export async function unpackZip(file: string, outputDirectory: string, game: SaveDirectory, signal?: AbortSignal) {
  let byteCount = 0;
  try {
    const zip = await yauzl.openPromise(file, { decodeStrings: false });
    for await (const entry of zip.eachEntry()) {
      const path = getEntryName(entry);
      const names = path.split(/[\\/]/);
      if (names.at(-1) === '' || names[0] === '__MACOSX') continue;
      if (names.some((name) => ['', '..'].includes(name) || name.includes(':'))) throw createBadNameError(path);
      byteCount += entry.uncompressedSize;
      if (byteCount > MAX_UNPACKED_BYTES) throw tooLarge(MAX_UNPACKED_BYTES);
      await unpackEntry(zip, entry, join(outputDirectory, ...names), signal);
    }
  } catch (error) {
    signal?.throwIfAborted();
    throw withLocation(file, error);
  }
  const [first, second] = await readdir(outputDirectory, { withFileTypes: true });
  const isWrapped = first?.isDirectory() && !second && isWrapper(first.name, game);
  return isWrapped ? join(outputDirectory, first?.name ?? '') : outputDirectory;
}

/** Groups the files in `directory` as if they lay in the game's sources. */
export async function surveyDirectory(directory: string, game: SaveDirectory) {
  const sources = game.sources.map((source, index) => ({
    ...source,
    // A container's entries are extracted as plain files.
    container: undefined,
    root: index === 0 ? directory : join(directory, getSourceDirectoryName(source.name)),
  }));
  return surveySaveDirectory(await new SaveDirectory(sources, game.options).relisted());
}
