import { hasCode } from '../../errors.ts';
import type { FileInfo } from '../backend.ts';
import { toHex } from '../../hex.ts';
import { collectStream } from '../bytes.ts';
import { badChecksum, createMissingChunkError } from '../errors.ts';
import { ID_BYTES, toChunkId, IdTable } from './id-table.ts';
import { DEFLATED, forEachChunk, hasBothIndexes, LIST, readPackIndex, type PackSource } from './pack.ts';
import { LARGER_FROM, MAX_CHUNK_BYTES } from './split.ts';

export interface Pack extends FileInfo {
  source: PackSource;
  lock?: string;
  /** Undefined if its index cannot be read. */
  written?: number;
  /** Its pieces are the rows from `first` to before `end`. */
  first: number;
  end: number;
  audited?: boolean;
  flawed?: boolean;
}

export interface StoredChunk {
  pack: Pack;
  kind: number;
  /** Unsealed, and still compressed. */
  stored: Uint8Array;
  bytes: Uint8Array;
}

/** How many pieces are read at once. */
export const BATCH = 16;

/** A list takes 16 bytes for each piece of at least 4 KiB, so lists of lists soon end. */
const listLimit = (size: number) => Math.floor(size / 256) + ID_BYTES;

/** The pieces in a slot's packs, by id. Several packs may hold one, and then any intact copy serves. */
export class ChunkStore {
  readonly packs = new Map<string, Pack>();
  /** Digests that were found to be here whole. */
  readonly whole = new Set<string>();
  readonly #table = new IdTable();
  readonly #packOf: Pack[] = [];
  readonly #offsets: number[] = [];
  /** Negative for a deflated piece. */
  readonly #lengths: number[] = [];
  readonly #earlier = new Map<number, number>();
  readonly #lists = new Map<number, string>();
  readonly #bad = new Set<number>();

  constructor(readonly source: PackSource) {}

  get size(): number {
    return this.#table.size;
  }

  /** Whether it knows these files as they are, and no others that have gone. */
  fits(files: readonly FileInfo[]): boolean {
    const same = files.filter(({ name, size, modified }) => {
      return this.packs.get(name)?.size === size && this.packs.get(name)?.modified === modified;
    });
    return same.length === this.packs.size;
  }

  async load(files: readonly FileInfo[], source = this.source): Promise<this> {
    for (const file of files) {
      const index = this.packs.has(file.name) ? undefined : await readPackIndex(source, file);
      if (this.packs.has(file.name)) continue;
      const pack: Pack = { ...file, source, lock: index?.lock, written: index?.written, first: this.size, end: 0 };
      if (!index) pack.flawed = true;
      else {
        forEachChunk(index, (idAt, kind, offset, length, listAt) => {
          const row = this.size;
          const before = this.#table.push(index.content, idAt);
          if (before >= 0) this.#earlier.set(row, before);
          if (kind === LIST) this.#lists.set(row, toHex(index.content, listAt, listAt + ID_BYTES));
          this.#packOf.push(pack);
          this.#offsets.push(offset);
          this.#lengths.push(kind === DEFLATED ? -length : length);
        });
      }
      pack.end = this.size;
      this.packs.set(file.name, pack);
    }
    return this;
  }

  /** The copy that is tried first, or -1. */
  rowOf(id: string): number {
    let row = this.#table.find(id);
    while (this.#bad.has(row)) row = this.#earlier.get(row) ?? -1;
    return row;
  }

  idAt = (row: number): string => this.#table.idAt(row);
  packAt = (row: number): Pack => this.#packOf[row] as Pack;
  lengthAt = (row: number): number => Math.abs(this.#lengths[row] ?? 0);
  listAt = (row: number): string | undefined => this.#lists.get(row);

  idsIn({ first, end }: Pack): string[] {
    return Array.from({ length: end - first }, (_, index) => this.idAt(first + index));
  }

  bytesIn({ first, end }: Pack): number {
    return first === end
      ? 0
      : (this.#offsets[end - 1] as number) + this.lengthAt(end - 1) - (this.#offsets[first] as number);
  }

  #damage(id: string): Error {
    const row = this.#table.find(id);
    const pack = row >= 0 ? this.packAt(row) : [...this.packs.values()].find(({ written }) => written === undefined);
    return pack
      ? badChecksum(pack.source.files.place('packs', pack.name))
      : createMissingChunkError(this.source.files.place('packs'));
  }

  async #decode(row: number, sealed: Uint8Array): Promise<StoredChunk | undefined> {
    const pack = this.packAt(row);
    const { keyring } = pack.source;
    const kind = Number((this.#lengths[row] as number) < 0);
    try {
      const stored = pack.lock ? await keyring.unsealPiece(pack.name, pack.lock, sealed) : sealed;
      const bytes = kind === DEFLATED ? await keyring.platform.inflate(stored, MAX_CHUNK_BYTES) : stored;
      if (toChunkId(await keyring.platform.digest(bytes)) === this.idAt(row)) return { pack, kind, stored, bytes };
    } catch {
      // It is damaged, like one that fails its digest.
    }
    return undefined;
  }

  async #open(row: number, sealed: Uint8Array): Promise<StoredChunk | undefined> {
    const piece = await this.#decode(row, sealed);
    if (piece) return piece;
    const pack = this.packAt(row);
    const start = this.#offsets[row] as number;
    if (pack.modified === pack.written) pack.source.files.retime?.('packs', pack.name);
    pack.flawed = true;
    const recovered = pack.source.files.recover?.('packs', pack.name)?.subarray(start, start + this.lengthAt(row));
    const recoveredPiece = recovered && (await this.#decode(row, recovered));
    if (recoveredPiece) return recoveredPiece;
    this.#bad.add(row);
    this.whole.clear();
    return undefined;
  }

  /** Neighbours in a pack are read together. */
  async readRows(rows: readonly number[]): Promise<(StoredChunk | undefined)[]> {
    const pieces: (StoredChunk | undefined)[] = [];
    const isPiece = (row = -1) => row >= 0 && !this.#lists.has(row);
    while (pieces.length < rows.length) {
      const first = rows[pieces.length] as number;
      if (!isPiece(first)) {
        pieces.push(undefined);
        continue;
      }
      const [{ source, name, end }, start] = [this.packAt(first), this.#offsets[first] as number];
      let last = first;
      while (last + 1 < end && rows[pieces.length + last + 1 - first] === last + 1 && isPiece(last + 1)) last++;
      const length = (this.#offsets[last] as number) + this.lengthAt(last) - start;
      let bytes: Uint8Array | undefined;
      try {
        bytes = await source.files.read('packs', name, start, length);
      } catch (error) {
        if (!hasCode(error, 'EIO')) throw error;
      }
      for (let row = first; row <= last; row++) {
        const at = (this.#offsets[row] as number) - start;
        pieces.push(await this.#open(row, bytes?.subarray(at, at + this.lengthAt(row)) ?? new Uint8Array()));
      }
    }
    return pieces;
  }

  /** Undefined for each of which there is no intact copy. */
  async fetch(ids: readonly string[]): Promise<(StoredChunk | undefined)[]> {
    const pieces = await this.readRows(ids.map((id) => this.rowOf(id)));
    for (const [index, id] of ids.entries()) {
      for (let row; !pieces[index] && (row = this.rowOf(id)) >= 0 && !this.#lists.has(row);) {
        [pieces[index]] = await this.readRows([row]);
      }
    }
    return pieces;
  }

  /** The ids of an object's pieces, in order. */
  async idsOf(id: string, size: number): Promise<string[]> {
    const list = this.listAt(this.rowOf(id));
    if (!list) return [id];
    if (size <= ID_BYTES) throw this.#damage(id);
    const bytes = await collectStream(this.stream(list, listLimit(size)));
    return Array.from({ length: bytes.length / ID_BYTES }, (_, index) => {
      return toHex(bytes, index * ID_BYTES, (index + 1) * ID_BYTES);
    });
  }

  /** A huge object's larger piece can equal a whole small object, which lies here in smaller ones under the same id. */
  #isSplit(id: string, size: number): boolean {
    return size > LARGER_FROM[0] && this.#lists.has(this.rowOf(id));
  }

  /** Throws past `size` bytes. */
  async *stream(id: string, size: number): AsyncGenerator<Uint8Array> {
    const ids = await this.idsOf(id, size);
    let left = size;
    for (let at = 0; at < ids.length; at += BATCH) {
      if (at) await this.source.keyring.platform.pause();
      for (const [index, piece] of (await this.fetch(ids.slice(at, at + BATCH))).entries()) {
        const its = ids[at + index] as string;
        const bytes =
          piece?.bytes ?? (this.#isSplit(its, size) && (await collectStream(this.stream(its, MAX_CHUNK_BYTES))));
        if (!bytes || (left -= bytes.length) < 0) throw this.#damage(its);
        yield bytes;
      }
    }
  }

  /** The ids that an object needs: its own, those of its list, and its pieces'. Throws if its list cannot be read. */
  async *reach(id: string, size: number): AsyncGenerator<string[]> {
    yield [id];
    const list = this.listAt(this.rowOf(id));
    if (!list) return;
    if (size > ID_BYTES) yield* this.reach(list, listLimit(size));
    const ids = await this.idsOf(id, size);
    yield ids;
    for (const its of ids) if (this.#isSplit(its, size)) yield* this.reach(its, MAX_CHUNK_BYTES);
  }

  /** Reads all of a pack, once. One that proves intact gets its time back, so that others need not read it. */
  async audit(pack: Pack): Promise<void> {
    if (pack.audited) return;
    for (let first = pack.first; first < pack.end; first += BATCH) {
      await this.readRows(Array.from({ length: Math.min(BATCH, pack.end - first) }, (_, index) => first + index));
      await this.source.keyring.platform.pause();
    }
    pack.flawed ||= !(await hasBothIndexes(pack.source, pack));
    pack.audited = true;
    if (!pack.flawed && pack.modified !== pack.written) pack.source.files.retime?.('packs', pack.name, pack.written);
  }

  /** Throws unless all of an object is here. Of its pieces, it reads only packs that were touched since their save. */
  async check(digest: string, size: number): Promise<void> {
    if (this.whole.has(digest)) return;
    for await (const ids of this.reach(toChunkId(digest), size)) {
      for (const id of ids) {
        for (let row = this.rowOf(id); ; row = this.rowOf(id)) {
          if (row < 0) throw this.#damage(id);
          const pack = this.packAt(row);
          if (pack.audited || pack.modified === pack.written) break;
          await this.audit(pack);
        }
      }
    }
    this.whole.add(digest);
  }
}
