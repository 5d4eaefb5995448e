import type { Session } from '../backend.ts';
import { fromHex, toHex } from '../../hex.ts';
import { getTotalLength, encodeUint32 } from '../bytes.ts';
import type { Keyring } from '../keyring.ts';
import { writtenNow } from '../manifest.ts';
import type { ByteStream, Digested } from '../types.ts';
import { toChunkId, IdTable } from './id-table.ts';
import { DEFLATED, describeChunk, encodePack, LIST, RAW } from './pack.ts';
import { BATCH, type Pack, type ChunkStore } from './chunk-store.ts';
import { MAX_CHUNK_BYTES, looksRandom, splitIntoChunks } from './split.ts';

const PACK_BYTES = 4 * 1024 * 1024;

/** Milliseconds of work after which other work gets its turn. */
const TURN = 4;

/** One that can `flush` is done with the bytes after that, and their memory serves again. */
type Sink = Pick<Session, 'write'> & Partial<Pick<Session, 'flush'>>;

class GrowingBytes {
  #buffer = new Uint8Array(1024);
  length = 0;

  push(...parts: Uint8Array[]): void {
    const needed = this.length + getTotalLength(parts);
    if (needed > this.#buffer.length) {
      const larger = new Uint8Array(
        Math.max(needed, Math.min(8 * needed, Math.max(2 * this.length, PACK_BYTES + MAX_CHUNK_BYTES))),
      );
      larger.set(this.bytes);
      this.#buffer = larger;
    }
    for (const part of parts) {
      this.#buffer.set(part, this.length);
      this.length += part.length;
    }
  }

  get bytes(): Uint8Array {
    return this.#buffer.subarray(0, this.length);
  }
}

/** Gathers pieces into packs, and leaves out those that the slot holds intact. */
export class PackWriter {
  /** Ids that need no writing. */
  readonly known = new IdTable();
  readonly written: { name: string; size: number; modified: number }[] = [];
  /** While this is set, pieces only become known. */
  dry = false;
  readonly #keyring: Keyring;
  readonly #sink: Sink;
  readonly #held?: ChunkStore;
  #index = new GrowingBytes();
  #body = new GrowingBytes();
  #handedOver?: GrowingBytes;
  #modified = 0;
  #turnStart = Date.now();

  constructor(keyring: Keyring, sink: Sink, held?: ChunkStore) {
    [this.#keyring, this.#sink, this.#held] = [keyring, sink, held];
  }

  async #add(id: string, kind: number, stored: Uint8Array): Promise<void> {
    if (!this.known.add(id) || this.dry) return;
    if (!this.#index.length) this.#index.push(encodeUint32((this.#modified = writtenNow())));
    if (kind === LIST) this.#index.push(fromHex(id), describeChunk(kind, 0), stored);
    else {
      const sealed = await this.#keyring.sealPiece(stored);
      this.#index.push(fromHex(id), describeChunk(kind, getTotalLength(sealed)));
      this.#body.push(...sealed);
    }
    if (this.#body.length + this.#index.length >= PACK_BYTES) await this.finish();
  }

  async #takeTurns(): Promise<void> {
    if (Math.abs(Date.now() - this.#turnStart) < TURN) return;
    await this.#keyring.platform.pause();
    this.#turnStart = Date.now();
  }

  async #addPiece(id: string, bytes: Uint8Array): Promise<void> {
    if (this.known.has(id)) return;
    const deflated = this.dry || looksRandom(bytes) ? bytes : await this.#keyring.platform.deflate(bytes);
    await (deflated.length < bytes.length ? this.#add(id, DEFLATED, deflated) : this.#add(id, RAW, bytes));
    await this.#takeTurns();
  }

  /** A piece that is held already is read back, so that a new version never leans on a damaged one. */
  async keep(stream: ByteStream): Promise<Digested> {
    const { platform } = this.#keyring;
    const [hasher, list] = [platform.hasher(), new GrowingBytes()];
    let [size, count] = [0, 0];
    for await (const pieces of splitIntoChunks(stream)) {
      const ids: string[] = [];
      for (const piece of pieces) ids.push(toChunkId(await platform.digest(piece)));
      const held = await this.#held?.fetch(ids);
      for (const [index, piece] of pieces.entries()) {
        hasher.update(piece);
        list.push(fromHex(ids[index] as string));
        [size, count] = [size + piece.length, count + 1];
        if (!held?.[index]) await this.#addPiece(ids[index] as string, piece);
      }
      await this.#takeTurns();
    }
    const digest = await hasher.digest();
    if (count > 1) {
      const listId = toChunkId((await this.keep([list.bytes])).digest);
      if (this.#held?.listAt(this.#held.rowOf(toChunkId(digest))) !== listId)
        await this.#add(toChunkId(digest), LIST, fromHex(listId));
    }
    return { size, digest };
  }

  /** Copies pieces without compressing them again, except those in packs that `stays`. Returns the ids that it lacks. */
  async copy(from: ChunkStore, all: readonly string[], stays?: (pack: Pack) => boolean): Promise<string[]> {
    const [wanted, lacking] = [all.filter((id) => !this.known.has(id)), [] as string[]];
    for (let at = 0; at < wanted.length; at += BATCH) {
      const ids = wanted.slice(at, at + BATCH);
      const pieces = await from.fetch(ids);
      for (const [index, id] of ids.entries()) {
        const [piece, row] = [pieces[index], from.rowOf(id)];
        if (row < 0) lacking.push(id);
        else if (stays?.(from.packAt(row))) continue;
        else if (piece) await this.#add(id, piece.kind, piece.stored);
        else await this.#add(id, LIST, fromHex(from.listAt(row) as string));
      }
      await this.#takeTurns();
    }
    return lacking;
  }

  /** Hands over the pack that is not full yet. */
  async finish(): Promise<void> {
    if (!this.#index.length) return;
    const parts = await encodePack(this.#keyring, this.#index.bytes, this.#body.bytes);
    const spare = this.#sink.flush && this.#handedOver;
    if (spare) {
      await this.#sink.flush?.();
      spare.length = 0;
    }
    [this.#index, this.#body, this.#handedOver] = [new GrowingBytes(), spare ?? new GrowingBytes(), this.#body];
    const name = toHex(this.#keyring.platform.random(16));
    this.written.push({ name, size: getTotalLength(parts), modified: this.#modified });
    await this.#sink.write('packs', name, parts, this.#modified);
  }
}
