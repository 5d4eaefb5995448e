import { hash } from 'node:crypto';
import type { ObjectArchive } from '../../../shared/saves/backend.ts';
import { readUint32 } from '../../../shared/saves/bytes.ts';
import { toChunkId } from '../../../shared/saves/chunks/id-table.ts';
import type { Recent } from '../../../shared/saves/recent.ts';
import type { Digested } from '../../../shared/saves/types.ts';
import type { ArchiveFile, ArchiveRecord } from './archive-file.ts';
import { decompressBytes } from './brotli.ts';
import { applyDelta } from './delta.ts';

/** A reader refuses a longer chain of deltas. Compaction writes far shorter ones. */
const MAX_CHAIN_LENGTH = 256;

/** Decoded payloads by id, weighted by their length. */
export type PayloadCache = Recent<Uint8Array>;

/** Shared by all views of a file, until that file is loaded again. */
const damagedRecords = new WeakSet<ArchiveRecord>();

export const isDamagedRecord = (record: ArchiveRecord) => damagedRecords.has(record);
export const getObjectId = ({ object, id }: ArchiveRecord) => object ?? id;

/** Reads every body of `file`, and notes the damaged ones. Returns whether all are intact or recoverable. */
export async function auditArchiveFile(file: ArchiveFile): Promise<boolean> {
  for (const record of file.records) if (!(await record.readBody())) damagedRecords.add(record);
  return file.isReadable && !file.records.some(isDamagedRecord);
}

/** Throws if `body` is invalid. The result may be a view of `scratch`. */
export function decodeBody(record: ArchiveRecord, body: Uint8Array, base?: Uint8Array, scratch?: Buffer): Buffer {
  if (!base) return decompressBytes(body, record.size, record.size);
  const payload = scratch?.subarray(0, record.size) ?? Buffer.allocUnsafe(record.size);
  applyDelta(base, decompressBytes(body, 2 * record.size + 64), payload);
  return payload;
}

/** The objects in a fixed set of archive files. Several records may yield one payload, and any intact chain serves. */
export class Archive implements ObjectArchive {
  readonly size: number;
  /** For each payload that can be decoded, its record with the shortest chain. */
  readonly #byPayload = new Map<string, ArchiveRecord>();
  readonly #byObject = new Map<string, ArchiveRecord>();

  constructor(
    readonly files: readonly ArchiveFile[],
    readonly stamp = '',
  ) {
    this.size = files.reduce((sum, { size }) => sum + size, 0);
    this.#resolveChains();
  }

  /** Breadth first from the whole payloads, which leaves out cycles and deltas whose base is lost. */
  #resolveChains(): void {
    const byBase = new Map<string | undefined, ArchiveRecord[]>();
    for (const record of this.files.flatMap(({ records }) => records)) {
      if (isDamagedRecord(record)) continue;
      const siblings = byBase.get(record.base) ?? [];
      siblings.push(record);
      byBase.set(record.base, siblings);
    }
    this.#byPayload.clear();
    this.#byObject.clear();
    let level = byBase.get(undefined) ?? [];
    for (let depth = 0; level.length > 0 && depth <= MAX_CHAIN_LENGTH; depth++) {
      const resolvedIds: string[] = [];
      for (const record of level) {
        if (!this.#byObject.has(getObjectId(record))) this.#byObject.set(getObjectId(record), record);
        if (this.#byPayload.has(record.id)) continue;
        this.#byPayload.set(record.id, record);
        resolvedIds.push(record.id);
      }
      level = resolvedIds.flatMap((id) => byBase.get(id) ?? []);
    }
  }

  #markDamaged(record: ArchiveRecord): undefined {
    damagedRecords.add(record);
    this.#resolveChains();
    return undefined;
  }

  /** The decodable records, each after its base. */
  listRecords(): ArchiveRecord[] {
    return [...this.#byPayload.values()];
  }

  findRecord(digest: string): ArchiveRecord | undefined {
    return this.#byObject.get(toChunkId(digest));
  }

  has(digest: string): boolean {
    return this.findRecord(digest) !== undefined;
  }

  getStoredSize(digest: string): number {
    return this.findRecord(digest)?.length ?? 0;
  }

  /** Returns undefined after it has marked a record as damaged, which may bring another chain into use. */
  async #decodeChain(last: ArchiveRecord, cache?: PayloadCache): Promise<Uint8Array | undefined> {
    const chain: ArchiveRecord[] = [];
    let payload = cache?.get(last.id);
    for (let record: ArchiveRecord | undefined = last; record && !payload;) {
      chain.unshift(record);
      if (record.base === undefined) break;
      payload = cache?.get(record.base);
      record = this.#byPayload.get(record.base);
    }
    // Deltas alternate between two buffers, so a chain of any length allocates no more than that.
    const scratchSize = Math.max(0, ...chain.map(({ size }) => size));
    const scratches: Buffer[] = [];
    for (const [index, record] of chain.entries()) {
      const body = await record.readBody();
      if (!body) return this.#markDamaged(record);
      try {
        payload = decodeBody(
          record,
          body,
          payload,
          payload && (scratches[index % 2] ??= Buffer.allocUnsafe(scratchSize)),
        );
      } catch {
        return this.#markDamaged(record);
      }
    }
    return payload;
  }

  /** Returns the payload of the object with this digest, checked against its id. */
  async readPayload(digest: string, cache?: PayloadCache) {
    for (let record; (record = this.findRecord(digest));) {
      const payload = await this.#decodeChain(record, cache);
      if (!payload) continue;
      const payloadDigest = hash('sha256', payload);
      if (toChunkId(payloadDigest) === record.id) {
        cache?.set(record.id, payload, payload.buffer.byteLength);
        return { record, payload, payloadDigest };
      }
      this.#markDamaged(record);
    }
    return undefined;
  }

  async read({ digest, size }: Digested, cache?: PayloadCache): Promise<Uint8Array | undefined> {
    const found = await this.readPayload(digest, cache);
    if (!found) return undefined;
    const { record, payload, payloadDigest } = found;
    if (!record.object) return payloadDigest === digest && payload.length === size ? payload : undefined;
    // The library never reads unwrapped content, and does not load the codecs.
    const { rebuildBytes } = await import('../unwrap/rebuild.ts');
    const contentStart = 4 + readUint32(payload, 0);
    try {
      const bytes = rebuildBytes(payload.subarray(contentStart), payload.subarray(4, contentStart));
      return bytes.length === size && hash('sha256', bytes) === digest ? bytes : undefined;
    } catch {
      // An invalid recipe is damage, like a wrong digest.
      return undefined;
    }
  }
}
