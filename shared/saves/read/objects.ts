import { withLocation } from '../../errors.ts';
import { MAX_BYTES, tooLarge } from '../../limits.ts';
import type { Awaitable, FileInfo, ObjectArchive, SlotFiles } from '../backend.ts';
import { joinBytes, toUtf8 } from '../bytes.ts';
import { toChunkId } from '../chunks/id-table.ts';
import type { PackSource } from '../chunks/pack.ts';
import { ChunkStore } from '../chunks/chunk-store.ts';
import { badChecksum, fileMissing, unlessDamaged } from '../errors.ts';
import { OVERHEAD, parseJson, type Keyring } from '../keyring.ts';
import { listEntries, isPacked, getTotalSize, type Entry, type Manifest, type Placed } from '../manifest.ts';
import { Recent } from '../recent.ts';
import type { Digested, Job, LoadedObjects } from '../types.ts';
import { validateShape, entries, pageList } from './shapes.ts';

// All stores share these, so that many open ones take no more memory than one. Keys start with a store's place.
const blobCache = new Recent<Uint8Array>(64 * 1024 * 1024);
/** Only of blobs whose time says otherwise. */
const verdicts = new Recent<boolean>(50_000);
const indexes = new Recent<ChunkStore>(400_000);
const INDEX_WEIGHT = 10_000;

const STEP = 1024 * 1024;

export function forgetObjects(place: string): void {
  for (const cache of [blobCache, indexes]) cache.forget(place);
}

/** Reads a slot's objects, wherever they lie. What it remembers of a file counts only while the file is unchanged. */
export class Objects implements PackSource {
  #pieces?: Promise<ChunkStore>;
  #archive?: Promise<ObjectArchive | undefined>;

  /** With `fixed`, the packs are those and never change. */
  constructor(
    readonly files: Pick<SlotFiles, 'place' | 'list' | 'read' | 'retime' | 'stat' | 'archive' | 'recover'>,
    readonly keyring: Keyring,
    readonly fixed?: ChunkStore,
  ) {}

  /** The packs as they are now. With `distrust`, nothing that was learnt of them before counts. */
  refresh(distrust = false): Promise<ChunkStore> {
    const load = async () => {
      const [key, packs] = [`${this.files.place()} ${this.keyring.lock}`, await this.files.list('packs')];
      const cached = distrust ? undefined : indexes.get(key);
      const usable = cached?.source.keyring === this.keyring && cached.fits(packs);
      const pieces = await (usable ? cached : new ChunkStore(this)).load(packs);
      if (packs.length) indexes.set(key, pieces, Math.min(indexes.limit, INDEX_WEIGHT + pieces.size));
      return pieces;
    };
    return (this.#pieces = this.fixed ? Promise.resolve(this.fixed) : load());
  }

  pieces(): Promise<ChunkStore> {
    return this.#pieces ?? this.refresh();
  }

  /** The store's archive as it was first seen or, with `isRefreshed`, as it is now. */
  async openArchive(isRefreshed = false): Promise<ObjectArchive | undefined> {
    if (isRefreshed || !this.#archive) this.#archive = this.files.archive?.();
    return this.#archive;
  }

  async #isArchived({ digest }: Digested): Promise<boolean> {
    return (await this.openArchive())?.has(digest) || ((await this.openArchive(true))?.has(digest) ?? false);
  }

  /** Starts over if compaction replaces the archive's files meanwhile. */
  async #readArchived(object: Digested): Promise<Uint8Array | undefined> {
    for (let archive = await this.openArchive(); ;) {
      const bytes = await archive?.read(object);
      const current = bytes ? archive : await this.openArchive(true);
      if (current?.stamp === archive?.stamp) return bytes;
      archive = current;
    }
  }

  /** Whether the packs have changed since `pieces`, as when another process rewrote them during a read. */
  async #movedOn(pieces: ChunkStore, packs: number): Promise<boolean> {
    const names = new Set(pieces.packs.keys());
    const now = await this.refresh();
    return now.packs.size !== packs || [...now.packs.keys()].some((name) => !names.has(name));
  }

  /** Differs once any pack or archive file was added, removed or touched. */
  async stamp(packs?: readonly Omit<FileInfo, 'arrived'>[]): Promise<string> {
    const lines = (packs ?? (await this.files.list('packs'))).map(
      ({ name, size, modified }) => `${name} ${size} ${modified}`,
    );
    const archiveStamp = (await this.openArchive())?.stamp ?? '';
    return toChunkId(await this.keyring.platform.digest(toUtf8(lines.sort().join() + archiveStamp)));
  }

  #findBlob({ blob }: Placed): Awaitable<FileInfo | undefined> {
    return blob === undefined ? undefined : this.files.stat('blobs', blob);
  }

  #keyOf({ name, size, modified, arrived }: FileInfo, { digest }: Placed): string {
    return `${this.files.place('blobs', name)} ${digest} ${size} ${modified} ${arrived}`;
  }

  /** Undefined if there is no blob. */
  async #readBlob(entry: Placed, cached: boolean): Promise<Uint8Array | undefined> {
    const file = await this.#findBlob(entry);
    if (!file) return undefined;
    const key = this.#keyOf(file, entry);
    let bytes = cached ? blobCache.get(key) : undefined;
    const sealed = !bytes && (await this.files.read('blobs', file.name));
    if (!sealed) return bytes;
    try {
      bytes = await this.keyring.unsealObject(this.files.place('blobs', file.name), sealed, entry.digest);
    } finally {
      if (!bytes || file.modified !== entry.written) verdicts.set(key, bytes !== undefined);
      else verdicts.delete(key);
      if (!bytes) blobCache.delete(key);
      if (!bytes && file.modified === entry.written) this.files.retime?.('blobs', file.name);
    }
    if (cached) blobCache.set(key, bytes, bytes.length + 512);
    return bytes;
  }

  async *#unchecked(entry: Placed): AsyncGenerator<Uint8Array> {
    let given = 0;
    const blob = await this.#findBlob(entry);
    // Only a plain blob can be read in steps.
    while (blob?.size === entry.size + OVERHEAD.plain && entry.size > STEP && given < entry.size) {
      const part = await this.files.read('blobs', blob.name, OVERHEAD.plain + given, STEP);
      if (!part?.length) break;
      given += part.length;
      yield part;
    }
    if (given && given === entry.size) return;
    const whole = blob && !given && (await this.#readBlob(entry, false));
    if (whole) return yield whole;
    for (;;) {
      const pieces = await this.pieces();
      const packs = pieces.packs.size;
      try {
        let position = 0;
        for await (const piece of pieces.stream(toChunkId(entry.digest), entry.size)) {
          if ((position += piece.length) <= given) continue;
          const part = piece.subarray(piece.length - (position - given));
          given = position;
          yield part;
        }
        return;
      } catch (error) {
        unlessDamaged(error);
        const archived = await this.#readArchived(entry);
        if (archived) return yield archived.subarray(given);
        if (!(await this.#movedOn(pieces, packs))) throw this.#blame(entry, error);
      }
    }
  }

  #blame({ blob }: Placed, error: unknown): unknown {
    return blob === undefined ? error : fileMissing(this.files.place('blobs', blob));
  }

  /** Throws, at the latest in place of its end, if the bytes are not the object's. */
  async *stream(entry: Placed): AsyncGenerator<Uint8Array> {
    const { platform } = this.keyring;
    const hasher = platform.hasher();
    let [size, waiting, length] = [0, [] as Uint8Array[], 0];
    for await (const part of entry.data === undefined ? this.#unchecked(entry) : [platform.fromBase64(entry.data)]) {
      if (length >= STEP / 4 || (length >= STEP / 16 && part.buffer !== waiting[0]?.buffer)) {
        yield joinBytes(waiting);
        [waiting, length] = [[], 0];
      }
      hasher.update(part);
      waiting.push(part);
      [size, length] = [size + part.length, length + part.length];
    }
    if (size !== entry.size || (await hasher.digest()) !== entry.digest) {
      throw badChecksum(entry.blob ? this.files.place('blobs', entry.blob) : this.files.place());
    }
    if (length) yield joinBytes(waiting);
  }

  async bytes(entry: Placed & { name?: string }, onRead?: (bytes: number) => void): Promise<Uint8Array> {
    if (entry.data !== undefined) return this.keyring.platform.fromBase64(entry.data);
    if (entry.size > MAX_BYTES) throw withLocation(entry.name ?? this.files.place(), tooLarge());
    const inSteps = onRead && entry.size > 8 * STEP;
    const blob = entry.blob && !inSteps && (await this.#readBlob(entry, true));
    if (blob) return blob;
    const bytes = new Uint8Array(entry.size);
    let done = 0;
    for await (const part of this.stream(entry)) {
      bytes.set(part, done);
      done += part.length;
      onRead?.(done);
    }
    return bytes;
  }

  async load(list: readonly Entry[], { signal, onProgress }: Job = {}): Promise<LoadedObjects> {
    const [objects, total]: [LoadedObjects, number] = [new Map(), getTotalSize(list)];
    let done = 0;
    const report = (bytes: number) => {
      signal?.throwIfAborted();
      onProgress?.({ done: done + bytes, total });
    };
    for (const entry of list) {
      signal?.throwIfAborted();
      const { name, encoding, digest, meta } = entry;
      objects.set(name, { encoding, digest, meta, bytes: await this.bytes(entry, (signal ?? onProgress) && report) });
      done += entry.size;
      onProgress?.({ done, total });
    }
    return objects;
  }

  async pagesOf({ pages }: Manifest): Promise<Digested[]> {
    const place = this.files.place();
    return pages ? validateShape(place, pageList, parseJson(place, await this.bytes(pages))) : [];
  }

  async page(page: Digested): Promise<Entry[]> {
    const place = this.files.place();
    return validateShape(place, entries, parseJson(place, await this.bytes(page)));
  }

  /** With all its objects listed. */
  async expand(manifest: Manifest): Promise<Manifest> {
    if (!manifest.pages || manifest.objects.length) return manifest;
    const pages: Entry[][] = [];
    for (const page of await this.pagesOf(manifest)) pages.push(await this.page(page));
    return { ...manifest, objects: pages.flat() };
  }

  /** All that a version needs, its pages too. Pages in `seen` are passed over, and finished ones are added. */
  async *parts(manifest: Manifest, seen = new Set<string>()): AsyncGenerator<Placed> {
    if (!manifest.pages) return yield* listEntries(manifest);
    if (manifest.thumbnail) yield manifest.thumbnail;
    yield manifest.pages;
    for (const page of await this.pagesOf(manifest)) {
      if (seen.has(`page ${page.digest}`)) continue;
      yield page;
      yield* await this.page(page);
      seen.add(`page ${page.digest}`);
    }
  }

  /** By digest, all that these versions need and do not hold in their manifests. */
  async listParts(manifests: readonly Manifest[]): Promise<Map<string, Placed>> {
    const parts = new Map<string, Placed>();
    const seen = new Set<string>();
    for (const manifest of manifests) {
      for await (const part of this.parts(manifest, seen)) if (part.data === undefined) parts.set(part.digest, part);
    }
    return parts;
  }

  /** Throws if the object is damaged. It reads a blob if it was touched since its save, or if `distrust` picks it. */
  async checkEntry(entry: Placed, distrust?: (blob: string) => boolean): Promise<void> {
    if (entry.data !== undefined) return;
    const blob = await this.#findBlob(entry);
    if (blob) {
      const overhead = blob.size - entry.size;
      const known = verdicts.size ? verdicts.get(this.#keyOf(blob, entry)) : undefined;
      const verdict = distrust?.(blob.name) ? undefined : (known ?? (blob.modified === entry.written || undefined));
      if (verdict === false || (overhead !== OVERHEAD.plain && overhead !== OVERHEAD.encrypted)) {
        throw badChecksum(this.files.place('blobs', blob.name));
      }
      if (verdict || (await this.#readBlob(entry, false))) return;
    }
    for (;;) {
      const pieces = await this.pieces();
      const packs = pieces.packs.size;
      // Spares a listing the cost of an error for each archived object.
      if (pieces.rowOf(toChunkId(entry.digest)) < 0 && (await this.#isArchived(entry))) return;
      try {
        return await pieces.check(entry.digest, entry.size);
      } catch (error) {
        unlessDamaged(error);
        if (await this.#isArchived(entry)) return;
        if (!(await this.#movedOn(pieces, packs))) throw this.#blame(entry, error);
      }
    }
  }

  /** False if it is damaged or absent. */
  holds(entry: Placed, distrust?: (blob: string) => boolean): Promise<boolean> {
    return this.checkEntry(entry, distrust).then(
      () => true,
      (error: unknown) => unlessDamaged(error) ?? false,
    );
  }

  /** Throws if the version is damaged. Without `distrust`, packs that are as its save left them are taken on trust. */
  async check(manifest: Manifest, distrust?: (blob: string) => boolean): Promise<void> {
    const trusted = !distrust && manifest.packs !== undefined && manifest.packs === (await this.stamp());
    if (trusted || !manifest.pages) {
      for (const entry of listEntries(manifest))
        if (entry.data === undefined && !(trusted && isPacked(entry))) await this.checkEntry(entry, distrust);
    } else {
      for await (const part of this.parts(manifest, (await this.pieces()).whole)) await this.checkEntry(part, distrust);
    }
  }

  /** Reads every byte of these objects. */
  async readThrough(list: readonly Placed[]): Promise<void> {
    for (const entry of list) for await (const _ of this.stream(entry));
  }
}
