import { closeSync, openSync, readSync } from 'node:fs';
import { posix } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { NO_CORRECTIONS, type Corrections } from '../../../../shared/corrections.ts';
import { withLocation, hasCode, SlotkeeperError, toProblem } from '../../../../shared/errors.ts';
import { MAX_BYTES, tooLarge } from '../../../../shared/limits.ts';
import type { Source } from '../../../../shared/sources.ts';
import type { ObjectDocument } from '../../../../shared/values/node.ts';
import type { SaveReader } from '../../../engines/save-reader.ts';
import { bytesDocument } from '../../../formats/bytes.ts';
import type { FormatOptions } from '../../../formats/format.ts';
import { openWithCheckLimits } from '../../../formats/index.ts';
import { inspectFile, type Inspection } from '../../../formats/inspect.ts';
import { digestChunks } from '../../../filesystem/slot-file.ts';
import { fileChanged } from '../../../filesystem/write-errors.ts';
import { listDeclaredChains } from '../../../profiles/chains.ts';
import type { FieldOptions } from '../../../profiles/fields.ts';
import { toNativePath } from '../../../filesystem/file-names.ts';
import { emptyListing, listSources, type ListedFile, type Listing, type ListingRules, type Walk } from './listing.ts';
import { READ_CHUNK_BYTES, readChunks } from '../../../filesystem/read-chunks.ts';
import { SourcePaths } from './source-paths.ts';
import { ABSENT_CODES, isFingerprintReliable, getFingerprint, statIfPresent } from '../../../filesystem/fingerprint.ts';

export interface SaveDirectoryOptions extends FormatOptions, ListingRules, Pick<FieldOptions, 'profiles'> {
  /** Locates the game's staged records. */
  staging?: { root: string; key: string };
}

export { fileChanged };

/** A listed file cannot be read. The code is the system's. */
export class UnreadableFile extends SlotkeeperError {
  constructor(
    readonly file: ListedFile,
    cause: unknown,
  ) {
    const { code, text } = withLocation(file.path, cause);
    super(code, text, { cause });
  }
}

const ATTEMPTS = 20;
const UNREAL_SAVE_PATH = /(?:^|[\\/])(?:Saved[\\/]SaveGames[\\/]|Saved[\\/]$)/i;

/** Holds for as long as the listing does, also where the file's stamp proves nothing. */
const digests = new WeakMap<ListedFile, string>();

/** Repeats work that the game got in the way of. */
export async function retryOnFileChange<Result>(work: () => Promise<Result>): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await work();
    } catch (error) {
      if (attempt === ATTEMPTS || !hasCode(error, 'file-changed')) throw error;
    }
    await sleep(Math.random() * 20 * attempt);
  }
}

/**
 * A game's sources as they were at one moment. Reading a file that has changed since throws `file-changed`, and one
 * that is locked or forbidden an `UnreadableFile`.
 */
export class SaveDirectory implements SaveReader {
  readonly paths: SourcePaths;
  readonly options: SaveDirectoryOptions;

  constructor(
    sources: string | readonly Source[] | SourcePaths,
    options: SaveDirectoryOptions,
    readonly listing: Listing = emptyListing(),
    private readonly facts = new LRUCache<string, { stamp: string; value: unknown }>({
      maxSize: 200_000,
      sizeCalculation: () => 1,
    }),
  ) {
    this.paths = sources instanceof SourcePaths ? sources : new SourcePaths(sources);
    const isUnreal =
      this.sources.some(({ root }) => UNREAL_SAVE_PATH.test(`${root}/`)) ||
      [...listing.files.keys()].some((path) => UNREAL_SAVE_PATH.test(path));
    this.options = { ...options, isUnreal, chains: options.chains ?? listDeclaredChains(options.profiles ?? []) };
  }

  get sources(): readonly Source[] {
    return this.paths.sources;
  }

  get corrections(): Corrections {
    return this.options.corrections ?? NO_CORRECTIONS;
  }

  /** Of the first source. */
  get root(): string {
    return this.paths.placeOf('');
  }

  split(path: string): { source: Source; inner: string } {
    return this.paths.split(path);
  }

  /** As `node:fs` takes it. */
  placeOf(path: string): string | Buffer {
    return toNativePath(this.paths.placeOf(path));
  }

  /** Remembers what is known of the files that did not change. */
  withListing(listing: Listing): SaveDirectory {
    return new SaveDirectory(this.paths, this.options, listing, this.facts);
  }

  async relisted(walk: Walk = {}): Promise<SaveDirectory> {
    return this.withListing(await listSources(this.paths, { ...this.options, ...walk }));
  }

  isCurrent(file: ListedFile): boolean {
    if (file.copyPath || file.bytes) return true;
    const now = statIfPresent(this.paths.placeOf(file.path));
    return now !== undefined && getFingerprint(now) === file.stamp;
  }

  #failure(file: ListedFile, error: unknown): SlotkeeperError {
    return hasCode(error, ...ABSENT_CODES, 'EISDIR') ? fileChanged(file.path) : new UnreadableFile(file, error);
  }

  /** In pieces, which lie in `into` if that is given. It throws at the end if the file changed meanwhile. */
  async *stream(file: ListedFile, into?: Buffer): AsyncGenerator<Uint8Array> {
    if (file.bytes) return yield file.bytes;
    let done = 0;
    try {
      for await (const piece of readChunks(file.copyPath ?? this.paths.placeOf(file.path), into)) {
        done += piece.length;
        yield piece;
      }
    } catch (error) {
      throw this.#failure(file, error);
    }
    if (done !== file.size || !this.isCurrent(file)) throw fileChanged(file.path);
  }

  /** `onRead` is told how many bytes have been read, and throws to stop. */
  async read(file: ListedFile, onRead?: (bytes: number) => void, into?: Buffer): Promise<Uint8Array> {
    if (file.size > MAX_BYTES) throw withLocation(file.path, tooLarge());
    if (file.size <= READ_CHUNK_BYTES || file.bytes) {
      const bytes = this.head(file, file.size);
      if (bytes.length < file.size || !this.isCurrent(file)) throw fileChanged(file.path);
      onRead?.(bytes.length);
      return bytes;
    }
    const bytes = into ?? Buffer.allocUnsafeSlow(file.size);
    let done = 0;
    for await (const { length } of this.stream(file, bytes)) onRead?.((done += length));
    return bytes;
  }

  /** Synchronous, which is several times as fast for thousands of files. */
  head(file: ListedFile, length: number): Buffer {
    const buffer = Buffer.allocUnsafeSlow(Math.min(length, file.size));
    if (file.bytes) {
      buffer.set(file.bytes.subarray(0, length));
      return buffer;
    }
    let descriptor: number | undefined;
    try {
      descriptor = openSync(file.copyPath ?? this.placeOf(file.path), 'r');
      let done = 0;
      for (let more = 1; more > 0 && done < buffer.length; done += more) {
        more = readSync(descriptor, buffer, done, buffer.length - done, done);
      }
      return buffer.subarray(0, done);
    } catch (error) {
      throw this.#failure(file, error);
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  }

  async open(file: ListedFile): Promise<ObjectDocument> {
    if (file.size > MAX_BYTES) return bytesDocument(new Uint8Array(), toProblem(withLocation(file.path, tooLarge())));
    return openWithCheckLimits(posix.basename(file.path), await this.read(file), this.options);
  }

  /** Whether any later change of the file will show in its stamp. */
  isStampProof(file: ListedFile): boolean {
    return file.bytes !== undefined || isFingerprintReliable(file.touched, this.listing.time);
  }

  knownDigest(file: ListedFile): string | undefined {
    return digests.get(file) ?? this.knownFact<string>(file, 'digest')?.value;
  }

  knowDigest(file: ListedFile, digest: string): void {
    digests.set(file, digest);
  }

  /** Reads the file unless its digest is known. `onRead` is as for `read`. */
  async digest(file: ListedFile, onRead?: (bytes: number) => void): Promise<string> {
    let done = 0;
    const read = async () =>
      digestChunks(file.size <= READ_CHUNK_BYTES ? [await this.read(file)] : this.stream(file), ({ length }) =>
        onRead?.((done += length)),
      );
    const digest =
      this.knownDigest(file) ?? (await (this.isStampProof(file) ? this.fact(file, 'digest', read) : read()));
    digests.set(file, digest);
    return digest;
  }

  /** Works out a fact about a file once for each change of that file. */
  async fact<Fact>(file: ListedFile, name: string, workOut: () => Promise<Fact>): Promise<Fact> {
    const known = this.knownFact<Fact>(file, name);
    if (known) return known.value;
    const value = await workOut();
    this.facts.set(`${name}/${file.path}`, { stamp: file.stamp, value });
    return value;
  }

  knownFact<Fact>(file: ListedFile, name: string): { value: Fact } | undefined {
    const known = this.facts.get(`${name}/${file.path}`);
    return known?.stamp === file.stamp ? (known as { value: Fact }) : undefined;
  }

  inspect(file: ListedFile): Promise<Inspection> {
    return this.fact(file, 'inspection', async () => {
      if (file.size > MAX_BYTES) return { chain: [], problem: toProblem(withLocation(file.path, tooLarge())) };
      return inspectFile(posix.basename(file.path), await this.read(file), this.options);
    });
  }
}
