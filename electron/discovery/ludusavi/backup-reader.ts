// Gives each file of a backup a plain path to read it from, and checks it against its hash.
import { createHash, randomUUID } from 'node:crypto';
import { appendFileSync, createReadStream, readFileSync, statSync, writeFileSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { PassThrough, pipeline, type Readable } from 'node:stream';
import { createInflateRaw, inflateRawSync } from 'node:zlib';
import { Decompress } from 'fzstd';
import createBunzip2 from 'unbzip2-stream';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { SlotkeeperError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/text.ts';
import type { ChunkStream } from '../../filesystem/slot-file.ts';
import { readChunks } from '../../filesystem/read-chunks.ts';
import type { PastFile } from '../../games/linked-game/timeline/past-states.ts';
import type { BackupFile } from './mapping.ts';

const METHOD = { stored: 0, deflate: 8, bzip2: 12, zstd: 93 };
const MAX_TEXT_BYTES = 64 * 1024 * 1024;
/** Up to this size, one synchronous read is several times as fast as a stream. */
const MAX_BUFFERED_BYTES = 4 * 1024 * 1024;
const DEFAULT_MODE = 0o644;

export type CheckedFile = Omit<PastFile, 'path'>;

interface OpenZip {
  zip: ZipFile;
  /** Of a small zip. */
  bytes?: Buffer;
  entries: Map<string, Entry>;
}

function createMismatchError(): SlotkeeperError {
  return new SlotkeeperError('damaged', msg('It does not match the size and hash that Ludusavi recorded.'));
}

async function openZip(path: string): Promise<OpenZip> {
  const options = { autoClose: false, decodeStrings: false };
  const bytes = statSync(path).size <= MAX_BUFFERED_BYTES ? readFileSync(path) : undefined;
  const zip = await (bytes ? yauzl.fromBufferPromise(bytes, options) : yauzl.openPromise(path, options));
  const entries = new Map<string, Entry>();
  try {
    for await (const entry of zip.eachEntry()) entries.set(entry.fileNameRaw.toString(), entry);
  } catch (error) {
    zip.close();
    throw error;
  }
  return { zip, bytes, entries };
}

async function* decodeZstd(input: Readable): AsyncGenerator<Uint8Array> {
  const chunks: Uint8Array[] = [];
  const decoder = new Decompress((chunk) => chunks.push(chunk.slice()));
  for await (const chunk of input) {
    decoder.push(chunk as Buffer);
    yield* chunks.splice(0);
  }
  decoder.push(new Uint8Array(), true);
  yield* chunks;
}

async function decodeEntry({ zip, bytes }: OpenZip, entry: Entry, path: string): Promise<ChunkStream> {
  const { compressionMethod: method, compressedSize, uncompressedSize } = entry;
  if (entry.isEncrypted() || !Object.values(METHOD).includes(method)) {
    const text = msg('This zip has a password, or is compressed in a way that Slotkeeper cannot read.');
    throw new SlotkeeperError('unknown-format', text);
  }
  if (uncompressedSize === 0) return [];
  const { fileDataStart: start } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
  if (bytes && method === METHOD.deflate && uncompressedSize <= MAX_BUFFERED_BYTES) {
    const options = { maxOutputLength: uncompressedSize, chunkSize: Math.max(uncompressedSize, 64) };
    return [inflateRawSync(bytes.subarray(start, start + compressedSize), options)];
  }
  const input = createReadStream(path, { start, end: start + compressedSize - 1 });
  if (method === METHOD.bzip2) return pipeline(input, createBunzip2(), new PassThrough(), () => {});
  if (method === METHOD.zstd) return decodeZstd(input);
  return method === METHOD.deflate ? pipeline(input, createInflateRaw({ chunkSize: 128 * 1024 }), () => {}) : input;
}

/** Reads one game's backups. Equal files are read once. */
export class BackupReader {
  readonly #checkedFiles = new Map<string, CheckedFile>();
  readonly #unreadableZips = new Set<string>();
  #open?: { path: string; zip: Promise<OpenZip> };
  #copyCount = 0;

  /** What is unpacked goes to `temporaryDirectory`, which the caller removes. */
  constructor(
    private readonly temporaryDirectory: string,
    private readonly signal?: AbortSignal,
  ) {}

  #getCopyPath(): string {
    return join(this.temporaryDirectory, String(this.#copyCount++));
  }

  /** Stores `bytes` in a new temporary file, and returns its path. */
  createCopy(bytes: Uint8Array = new Uint8Array()): string {
    const path = this.#getCopyPath();
    writeFileSync(path, bytes);
    return path;
  }

  async #checkChunks(chunks: ChunkStream, { hash, size: expectedSize }: BackupFile, copyPath?: string) {
    const [sha1, sha256] = [createHash('sha1'), createHash('sha256')];
    let size = 0;
    for await (const chunk of chunks) {
      this.signal?.throwIfAborted();
      size += chunk.length;
      if (hash && size > (expectedSize ?? Infinity)) throw createMismatchError();
      sha1.update(chunk);
      sha256.update(chunk);
      if (copyPath) appendFileSync(copyPath, chunk);
    }
    if (hash && sha1.digest('hex') !== hash.toLowerCase()) throw createMismatchError();
    return { size, digest: sha256.digest('hex') };
  }

  async #readZipped(file: BackupFile, member: string): Promise<CheckedFile> {
    if (this.#open?.path !== file.container) await this.close();
    this.#open ??= { path: file.container, zip: openZip(file.container) };
    const openedZip = await this.#open.zip.catch((error: unknown) => {
      this.#unreadableZips.add(file.container);
      throw error;
    });
    const entry = openedZip.entries.get(member);
    if (!entry) throw new SlotkeeperError('ENOENT', msg('The zip does not contain it.'));
    const copyPath = entry.uncompressedSize === 0 ? this.createCopy() : this.#getCopyPath();
    const content = await this.#checkChunks(await decodeEntry(openedZip, entry, file.container), file, copyPath);
    const modified = entry.getLastModDate({ timezone: 'UTC' }).getTime();
    return { ...content, copyPath, modified, mode: (entry.externalFileAttributes >>> 16) & 0o777 || DEFAULT_MODE };
  }

  async #readPlain(file: BackupFile, member: string): Promise<CheckedFile> {
    let copyPath = join(file.container, member);
    const { mtimeMs: modified, mode, size } = statSync(copyPath);
    // Git changes the line endings of text in backups that it stores. The hash proves whether this undoes that.
    if (file.hash && file.size && size !== file.size && size <= MAX_TEXT_BYTES) {
      const text = readFileSync(copyPath, 'latin1').replaceAll(/\r?\n/g, size < file.size ? '\r\n' : '\n');
      copyPath = this.createCopy(Buffer.from(text, 'latin1'));
    }
    return { ...(await this.#checkChunks(readChunks(copyPath), file)), copyPath, modified, mode: mode & 0o777 };
  }

  /** Throws if the file is missing or damaged, unless an equal one has been read. */
  async readFile(file: BackupFile & { member: string }): Promise<CheckedFile> {
    const key = `${file.hash} ${file.originalPath}`;
    const isZipped = file.container.endsWith('.zip');
    const checked =
      this.#checkedFiles.get(key) ??
      (await (isZipped ? this.#readZipped(file, file.member) : this.#readPlain(file, file.member)));
    if (file.hash) this.#checkedFiles.set(key, checked);
    return checked;
  }

  /** Whether `container` is a zip whose directory could not be read, so that all its files fail alike. */
  hasFailedToOpen(container: string): boolean {
    return this.#unreadableZips.has(container);
  }

  async close(): Promise<void> {
    const opened = await this.#open?.zip.catch(() => undefined);
    this.#open = undefined;
    opened?.zip.close();
  }
}

/** The reader's copies are removed when `work` ends. `home` is the app's directory. */
export async function withBackupReader<Result>(
  home: string,
  signal: AbortSignal | undefined,
  work: (reader: BackupReader) => Promise<Result>,
): Promise<Result> {
  // The runtime removes what a process that no longer runs has left here.
  const temporaryDirectory = join(home, 'staging', `${process.pid}-${randomUUID()}`);
  await mkdir(temporaryDirectory, { recursive: true });
  const reader = new BackupReader(temporaryDirectory, signal);
  try {
    return await work(reader);
  } finally {
    await reader.close();
    await rm(temporaryDirectory, { recursive: true, force: true, maxRetries: 3 });
  }
}
