// Writes files into a directory or a zip archive.
import { existsSync } from 'node:fs';
import { mkdir, open, rm } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import { Zip, ZipDeflate } from 'fflate';
import { withLocation, SlotkeeperError } from '../../../../shared/errors.ts';
import { msg } from '../../../../shared/messages/text.ts';
import type { SlotFile } from '../../../filesystem/slot-file.ts';
import { writeStream } from '../../../store/index.ts';
import type { Job } from '../../game.ts';
import { toNativePath } from '../../../filesystem/file-names.ts';
import { getRelativePath, type SourcePaths } from '../scan/source-paths.ts';
import { toSeconds } from '../write/swap.ts';

/** The limits of a zip archive without the ZIP64 extension, and of its dates. */
const MAX_ZIP = { bytes: 2 ** 32 - 2 ** 26, fileCount: 0xffff };
const ZIP_TIME_RANGE = [Date.UTC(1980, 0, 2), Date.UTC(2099, 0, 1)] as const;

export const isZipPath = (path: string) => /\.zip$/i.test(path);

const MAX_NAME_LENGTH = 80;

/** A user's text as one directory name that every system accepts. */
export function toDirectoryName(text: string): string {
  return (
    text
      .replaceAll(/[<>:"/\\|?*.\p{Cc}]/gu, '_')
      .slice(0, MAX_NAME_LENGTH)
      .trim() || '_'
  );
}

/** The subdirectory that stands for a source other than the first. */
export const getSourceDirectoryName = (sourceName: string) => `@${sourceName.replaceAll(/[^\p{L}\p{N} ._-]/gu, '_')}`;

/** Paths come from other computers too. */
function toOutputPath(paths: SourcePaths, path: string): string {
  const { source, inner } = paths.split(path);
  const outputPath = source === paths.sources[0] ? inner : `${getSourceDirectoryName(source.name)}/${inner}`;
  if (!outputPath.split(/[\\/]/).some((name) => ['', '.', '..'].includes(name))) return outputPath;
  throw new SlotkeeperError('bad-name', msg('{path} is no valid path for a file, so nothing was written.', { path }));
}

async function* encodeZip(
  files: ReadonlyMap<string, SlotFile>,
  { signal, onProgress }: Job,
): AsyncGenerator<Uint8Array> {
  const chunks: Uint8Array[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    chunks.push(chunk);
  });
  for (const [index, [path, file]] of [...files].entries()) {
    const entry = new ZipDeflate(path);
    entry.mtime = Math.min(Math.max(file.modified ?? Date.now(), ZIP_TIME_RANGE[0]), ZIP_TIME_RANGE[1]);
    zip.add(entry);
    for await (const chunk of file.stream()) {
      signal?.throwIfAborted();
      entry.push(chunk);
      yield* chunks.splice(0);
    }
    entry.push(new Uint8Array(), true);
    onProgress?.({ done: index + 1, total: files.size });
  }
  zip.end();
  yield* chunks;
}

/** Replaces no file, and removes its own if it fails. */
async function writeDirectory(directory: string, files: ReadonlyMap<string, SlotFile>, { signal, onProgress }: Job) {
  const existingPath = [...files.keys()]
    .map((path) => join(directory, path))
    .find((path) => existsSync(toNativePath(path)));
  if (existingPath !== undefined) {
    throw new SlotkeeperError(
      'in-the-way',
      msg('{path} exists, so nothing was written. Choose an empty folder.', { path: existingPath }),
    );
  }
  const writtenPaths: string[] = [];
  try {
    await mkdir(directory, { recursive: true });
    for (const [path, file] of files) {
      signal?.throwIfAborted();
      const outputPath = join(directory, path);
      await mkdir(toNativePath(dirname(outputPath)), { recursive: true });
      const handle = await open(toNativePath(outputPath), 'wx');
      writtenPaths.push(outputPath);
      try {
        for await (const chunk of file.stream()) await handle.writeFile(chunk);
        if (file.modified !== undefined) await handle.utimes(new Date(), toSeconds(file.modified));
        await handle.sync();
      } finally {
        await handle.close();
      }
      onProgress?.({ done: writtenPaths.length, total: files.size });
    }
  } catch (error) {
    for (const path of writtenPaths) await rm(toNativePath(path), { force: true });
    throw signal?.aborted ? error : withLocation(directory, error);
  }
}

/** `destination` is a zip archive if its name says so. Returns the relative paths of the files. */
export async function writePlainFiles(
  destination: string,
  paths: SourcePaths,
  files: ReadonlyMap<string, SlotFile>,
  job: Job = {},
): Promise<string[]> {
  const isInGame = ({ root }: { root: string }) =>
    root && (relative(root, destination) === '' || getRelativePath(root, resolve(destination)));
  if (paths.sources.some(isInGame)) {
    throw new SlotkeeperError(
      'in-the-way',
      msg("{destination} is in the game's save folder. Choose another place, or restore the snapshot.", {
        destination,
      }),
    );
  }
  const outputFiles = new Map(Array.from(files, ([path, file]) => [toOutputPath(paths, path), file]));
  if (isZipPath(destination)) {
    const byteCount = [...files.values()].reduce((sum, { size }) => sum + size, 0);
    if (byteCount > MAX_ZIP.bytes || files.size > MAX_ZIP.fileCount) {
      throw new SlotkeeperError(
        'too-large',
        msg('A zip file holds at most 4 GB in 65,535 files. Save a folder instead.'),
      );
    }
    await writeStream(destination, encodeZip(outputFiles, job));
  } else await writeDirectory(destination, outputFiles, job);
  return [...outputFiles.keys()].sort();
}
