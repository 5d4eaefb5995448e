// The store's file operations. Small reads are synchronous: a trip to the thread pool costs more than they do.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import pLimit from 'p-limit';
import { hasCode } from '../../shared/errors.ts';
import { createUnconfirmedError } from '../../shared/saves/errors.ts';

const windows = process.platform === 'win32';

/** On Windows, virus scanners and indexers hold new files for a moment. */
const PASSING = windows ? ['EPERM', 'EBUSY', 'EACCES'] : ['EPERM', 'EBUSY'];
const RETRY_DELAYS = [1, 5, 20, 50, 100, 200, 400, 800];
const BLOCKING_RETRIES = 4;

export async function retryTransient<Result>(operation: () => Result | Promise<Result>): Promise<Result> {
  for (const delay of RETRY_DELAYS) {
    try {
      return await operation();
    } catch (error) {
      if (!hasCode(error, ...PASSING)) throw error;
    }
    await sleep(delay);
  }
  return operation();
}

/** Like `Promise.all` with few files open at once, except that nothing is still running when it throws. */
export async function forAll<Item>(items: readonly Item[], work: (item: Item) => Promise<unknown>): Promise<void> {
  const limit = items.length > 16 ? pLimit(16) : undefined;
  const results = await Promise.allSettled(items.map((item) => (limit ? limit(work, item) : work(item))));
  for (const result of results) if (result.status === 'rejected') throw result.reason;
}

export function uniqueName(): string {
  return randomUUID().replaceAll('-', '');
}

function orAbsent(error: unknown): undefined {
  if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
  throw error;
}

/** Undefined if the path is absent. It waits for a passing refusal only briefly, since it blocks meanwhile. */
function look<Result>(read: (path: string) => Result, path: string): Result | undefined {
  for (let tries = 0; ; tries++) {
    try {
      return read(path);
    } catch (error) {
      if (tries === BLOCKING_RETRIES || !hasCode(error, ...PASSING)) return orAbsent(error);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_DELAYS[tries]);
    }
  }
}

const readNames = (path: string) => fs.readdirSync(path);
const readStats = (path: string) => fs.statSync(path, { throwIfNoEntry: false });
const readBytes = (path: string) => fs.readFileSync(path);

export function listDirectory(folder: string): string[] {
  return look(readNames, folder) ?? [];
}

export function statPath(path: string): fs.Stats | undefined {
  return look(readStats, path);
}

function readSmall(file: string): Buffer | undefined {
  return look(readBytes, file);
}

const shared = Buffer.allocUnsafeSlow(32 * 1024);

function readInto(buffer: Buffer, path: string, start: number): Buffer {
  const file = fs.openSync(path, 'r');
  try {
    let done = 0;
    for (let read = 1; read && done < buffer.length; done += read) {
      read = fs.readSync(file, buffer, done, buffer.length - done, start + done);
      if (buffer === shared) return buffer.subarray(0, read);
    }
    return buffer.subarray(0, done);
  } finally {
    fs.closeSync(file);
  }
}

/** Quicker than `readSmall` for a file that is likely to be a few kilobytes. */
export function readShort(file: string): Buffer | undefined {
  const bytes = look((path) => readInto(shared, path, 0), file);
  return bytes && (bytes.length < shared.length ? Buffer.from(bytes) : readSmall(file));
}

/** Shorter where the file ends. */
export function readRangeOrThrow(file: string, start: number, length: number): Buffer {
  return readInto(Buffer.allocUnsafe(length), file, start);
}

export function readRange(file: string, start: number, length: number): Buffer | undefined {
  return look((path) => readRangeOrThrow(path, start, length), file);
}

/** `readFile` would take a trip to the thread pool for every half megabyte. */
async function readAtOnce(path: string, size: number): Promise<Buffer> {
  const bytes = Buffer.allocUnsafeSlow(size);
  let done = 0;
  await withFile(path, 'r', async (file) => {
    for (let read = 1; read && done < size; done += read) {
      read = (await promisify(fs.read)(file, bytes, done, size - done, done)).bytesRead;
    }
  });
  return bytes.subarray(0, done);
}

export async function readLarge(file: string, size: number): Promise<Buffer | undefined> {
  return size < 1 << 20 ? readSmall(file) : retryTransient(() => readAtOnce(file, size).catch(orAbsent));
}

/** False if it fails. For what a later write makes up for. */
export function tryOperation(operation: () => void): boolean {
  try {
    operation();
    return true;
  } catch {
    return false;
  }
}

/** Never makes the parent, which would bring a deleted slot back. */
export async function makeDirectory(folder: string): Promise<void> {
  await retryTransient(() => fs.mkdirSync(folder));
}

/** Makes one level, durably, unless it is there. */
export async function ensureDirectory(folder: string): Promise<void> {
  if (statPath(folder)) return;
  await makeDirectory(folder).catch((error: unknown) => {
    if (!hasCode(error, 'EEXIST')) throw error;
  });
  await syncDirectory(dirname(folder));
}

export async function ensureDirectories(folder: string): Promise<void> {
  if (!statPath(dirname(folder)) && dirname(folder) !== folder) await ensureDirectories(dirname(folder));
  await ensureDirectory(folder);
}

/** Only what waits for the disk goes to the thread pool. */
async function withFile(path: string, flags: string, work: (file: number) => Promise<void>): Promise<void> {
  const file = fs.openSync(path, flags);
  try {
    await work(file);
  } finally {
    fs.closeSync(file);
  }
}

const syncFile = (file: number) => promisify(fs.fsync)(file);

/** Resolves once the bytes are on disk. The file's name is only safe after `syncDirectory`. */
export function writeSynced(path: string, parts: readonly Uint8Array[], modified?: number): Promise<void> {
  return retryTransient(() =>
    withFile(path, 'w', async (file) => {
      for (const part of parts) {
        for (let done = 0; done < part.length;) {
          const rest = part.subarray(done);
          done +=
            rest.length <= shared.length
              ? fs.writeSync(file, rest)
              : (await promisify(fs.write)(file, rest)).bytesWritten;
        }
      }
      if (modified !== undefined) fs.futimesSync(file, modified, modified);
      await syncFile(file);
    }),
  );
}

export async function syncDirectory(folder: string): Promise<void> {
  if (windows) return;
  await retryTransient(() => withFile(folder, 'r', syncFile)).catch((error: unknown) => {
    // Some file systems cannot sync a folder.
    if (!hasCode(error, 'EINVAL', 'ENOTSUP')) throw error;
  });
}

/** Syncs the folders of a rename that others can already see, and that therefore cannot be taken back. */
export async function syncDirectories(...folders: string[]): Promise<void> {
  await forAll(folders, (folder) => syncDirectory(folder).catch(orAbsent)).catch((error: unknown) => {
    throw createUnconfirmedError(error);
  });
}

/** False if the target exists. Of several writers who move a folder with content to one name, exactly one succeeds. */
export function moveDirectory(from: string, to: string): Promise<boolean> {
  return retryTransient(async () => {
    try {
      await fs.promises.rename(from, to);
      return true;
    } catch (error) {
      // Windows reports an existing target as EPERM.
      if (hasCode(error, 'ENOTEMPTY', 'EEXIST') || (hasCode(error, 'EPERM') && statPath(to))) return false;
      throw error;
    }
  });
}

/** Replaces a file whole or not at all, by way of the folder `scratch`. With `ifAbsent`, one that is there stays. */
export async function replaceFile(
  file: string,
  scratch: string,
  parts: readonly Uint8Array[],
  { ifAbsent = false, modified }: { ifAbsent?: boolean; modified?: number } = {},
) {
  const temporary = join(scratch, uniqueName());
  try {
    await writeSynced(temporary, parts, modified);
    // A link never replaces a file, but FAT has none.
    if (ifAbsent && (tryOperation(() => fs.linkSync(temporary, file)) || statPath(file))) await discardPath(temporary);
    else await retryTransient(() => fs.promises.rename(temporary, file));
  } catch (error) {
    await discardPath(temporary);
    throw error;
  }
  await syncDirectories(dirname(file));
}

/** False if the file exists. */
export function createEmpty(file: string): Promise<boolean> {
  return retryTransient(() => fs.writeFileSync(file, '', { flag: 'wx' })).then(
    () => true,
    (error: unknown) => (hasCode(error, 'EEXIST') ? false : Promise.reject(error)),
  );
}

export function removePath(path: string): Promise<void> {
  return retryTransient(() => fs.promises.rm(path, { recursive: true, force: true }));
}

/** Removes what nothing refers to. If that fails, a later clean-up gets it. */
export function discardPath(path: string): Promise<void> {
  return removePath(path).catch(() => {});
}

/** Only watchers look at this time, and they also find changes without it. */
export function touchFile(path: string): void {
  const now = new Date();
  tryOperation(() => fs.utimesSync(path, now, now));
}
