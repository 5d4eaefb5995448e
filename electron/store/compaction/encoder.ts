// Chooses a record for each object. The newest object of a family is stored whole, and each older one as a delta against
// a newer neighbour. After a run of such deltas, a skip delta refers to the start of that run, which keeps chains short.
import { sameBytes, encodeUint32 } from '../../../shared/saves/bytes.ts';
import { toChunkId } from '../../../shared/saves/chunks/id-table.ts';
import { unlessDamaged } from '../../../shared/saves/errors.ts';
import { MAX_ARCHIVED_BYTES } from '../../../shared/saves/history/archivable.ts';
import { Recent } from '../../../shared/saves/recent.ts';
import { createRecord, type ArchiveRecord } from '../archive/archive-file.ts';
import { decodeBody, type Archive, type PayloadCache } from '../archive/archive.ts';
import { compressBytes } from '../archive/brotli.ts';
import { createDelta } from '../archive/delta.ts';
import { computeDigest } from '../platform.ts';
import { unwrapBytes } from '../unwrap/unwrap.ts';
import type { Reference } from './references.ts';

/** A chain has at most so many neighbour deltas after so many skip deltas. */
export const MAX_RUN_LENGTH = 16;
export const MAX_SKIP_COUNT = 16;

/** A delta must be smaller than this share of the whole payload to justify the dependency. */
const MAX_DELTA_RATIO = 0.9;

/** How many newer members of a family are searched for one of a similar size. */
const NEIGHBOUR_WINDOW = 4;

interface Payload {
  id: string;
  bytes: Uint8Array;
  object?: string;
}

/** An object whose record is chosen. */
interface ChainNode {
  reference: Reference;
  id: string;
  /** The object was not in the archive before. */
  isNew: boolean;
  /** The nearest whole payload or skip delta on its chain. Absent if it is one itself. */
  runStart?: ChainNode;
  runLength: number;
  skipCount: number;
}

interface Link {
  base: ChainNode;
  skip: boolean;
}

/** The longest chains that depend on a payload, of neighbour deltas and of skip deltas. */
interface Heights {
  run: number;
  skip: number;
}

const NO_DEPENDENTS: Heights = { run: 0, skip: 0 };

function measureHeights(archive: Archive): Map<string, Heights> {
  const heights = new Map<string, Heights>();
  for (const { id, base, skip } of archive.listRecords().reverse()) {
    if (base === undefined) continue;
    const kind = skip ? 'skip' : 'run';
    const baseHeights = heights.get(base) ?? NO_DEPENDENTS;
    const height = (heights.get(id) ?? NO_DEPENDENTS)[kind] + 1;
    heights.set(base, { ...baseHeights, [kind]: Math.max(baseHeights[kind], height) });
  }
  return heights;
}

function isWithinLimits({ base, skip }: Link, heights: Heights): boolean {
  if (!skip) return base.runLength + 1 + heights.run <= MAX_RUN_LENGTH;
  return base.runLength === 0 && base.skipCount + 1 + heights.skip <= MAX_SKIP_COUNT;
}

function createNode(reference: Reference, id: string, isNew: boolean, link?: Link): ChainNode {
  if (!link) return { reference, id, isNew, runLength: 0, skipCount: 0 };
  const { base, skip } = link;
  if (skip) return { reference, id, isNew, runLength: 0, skipCount: base.skipCount + 1 };
  const runStart = base.runStart ?? base;
  return { reference, id, isNew, runStart, runLength: base.runLength + 1, skipCount: base.skipCount };
}

/** The members of one family whose records are chosen, newest first. */
class FamilyNodes {
  readonly byId = new Map<string, ChainNode>();
  readonly #byLineage = new Map<string, ChainNode>();
  #recent: ChainNode[] = [];

  add(node: ChainNode): void {
    this.byId.set(node.id, node);
    this.#byLineage.set(node.reference.lineage, node);
    this.#recent = [node, ...this.#recent.slice(0, NEIGHBOUR_WINDOW - 1)];
  }

  /** The next version of the same file, and the next similar file of any slot. */
  listCandidates({ lineage, object: { size } }: Reference, heights: Heights): Link[] {
    const similar = this.#recent.find(
      ({ reference: { object } }) => object.size <= 2 * size && size <= 2 * object.size,
    );
    const neighbours = [similar, this.#byLineage.get(lineage)].filter((node) => node !== undefined);
    const links = neighbours.map((base) => {
      const link = { base, skip: false };
      return isWithinLimits(link, heights) ? link : { base: base.runStart ?? base, skip: true };
    });
    return links.filter((link, index) => isWithinLimits(link, heights) && link.base !== links[index - 1]?.base);
  }
}

export interface EncodedObject {
  reference: Reference;
  /** A record of the archive that stays as it is, or a new one without a file. */
  record: ArchiveRecord;
}

export class Encoder {
  readonly #archive: Archive;
  readonly #heights: Map<string, Heights>;
  readonly #isThorough: boolean;
  /** Holds a payload and its base, whatever their size. */
  readonly #cache: PayloadCache = new Recent(2 * MAX_ARCHIVED_BYTES + 1024 * 1024);
  #scratch = Buffer.alloc(0);
  /** Of the objects that are not in the archive, by digest. */
  readonly #payloadIds = new Map<string, string>();

  /** With `isThorough`, incompressible payloads that are stored whole are tried as deltas again. */
  constructor(archive: Archive, isThorough: boolean) {
    this.#archive = archive;
    this.#heights = measureHeights(archive);
    this.#isThorough = isThorough;
  }

  /** Large buffers are freed late, so reusing one lowers the peak of memory. */
  #getScratch(byteCount: number): Buffer {
    if (this.#scratch.length < byteCount) this.#scratch = Buffer.allocUnsafe(Math.ceil(1.125 * byteCount));
    return this.#scratch;
  }

  /** Returns undefined if the object is damaged. */
  async #loadPayload({ slot, object }: Reference): Promise<Payload | undefined> {
    const archived = await this.#archive.readPayload(object.digest, this.#cache);
    if (archived) return { id: archived.record.id, bytes: archived.payload, object: archived.record.object };
    let id = this.#payloadIds.get(object.digest);
    let bytes = id === undefined ? undefined : this.#cache.get(id);
    if (id === undefined || !bytes) {
      bytes = await slot.objects.bytes(object).catch(unlessDamaged);
      if (!bytes) return undefined;
      const unwrapped = unwrapBytes(bytes, MAX_ARCHIVED_BYTES);
      if (unwrapped)
        bytes = Buffer.concat([encodeUint32(unwrapped.recipe.length), unwrapped.recipe, unwrapped.content]);
      id = toChunkId(unwrapped ? computeDigest(bytes) : object.digest);
      this.#payloadIds.set(object.digest, id);
      this.#cache.set(id, bytes, bytes.length);
    }
    return { id, bytes, object: id === toChunkId(object.digest) ? undefined : toChunkId(object.digest) };
  }

  /** Returns the smallest delta that is proven to yield `payload`, if any is worth storing. */
  async #encodeDelta({ id, bytes, object }: Payload, candidates: readonly Link[]) {
    let best: { record: ArchiveRecord; link: Link } | undefined;
    for (const link of candidates) {
      const base = await this.#loadPayload(link.base.reference);
      if (base?.id !== link.base.id || base.id === id) continue;
      const delta = createDelta(base.bytes, bytes);
      if (delta.length >= MAX_DELTA_RATIO * bytes.length) continue;
      const body = compressBytes(delta);
      if (best && best.record.length <= body.length) continue;
      const record = createRecord(
        { id, size: bytes.length, object, base: base.id, skip: link.skip || undefined },
        body,
      );
      if (sameBytes(decodeBody(record, body, base.bytes, this.#getScratch(bytes.length)), bytes))
        best = { record, link };
    }
    return best;
  }

  async #encodeObject(
    reference: Reference,
    family: FamilyNodes,
  ): Promise<{ record: ArchiveRecord; link?: Link } | undefined> {
    const existing = this.#archive.findRecord(reference.object.digest);
    const heights = (existing && this.#heights.get(existing.id)) ?? NO_DEPENDENTS;
    const existingBase = family.byId.get(existing?.base ?? '');
    const link = existingBase && { base: existingBase, skip: existing?.skip === true };
    const isValid = existing && (link ? isWithinLimits(link, heights) : existing.base === undefined);
    const current = isValid ? { record: existing, link } : undefined;

    // A valid record is compared only with bases that have arrived since it was written.
    const isRetried = isValid && !link && (this.#isThorough || existing.length < MAX_DELTA_RATIO * existing.size);
    const candidates = family
      .listCandidates(reference, heights)
      .filter(({ base }) => !current || isRetried || (base.isNew && base !== existingBase));
    if (current && candidates.length === 0) return current;

    const payload = await this.#loadPayload(reference);
    if (!payload) return undefined;
    const delta = await this.#encodeDelta(payload, candidates);
    const { id, bytes, object } = payload;
    // Reading may have shown that the current record is damaged.
    const isCurrentIntact = current && this.#archive.findRecord(reference.object.digest) === existing;
    if (isCurrentIntact)
      return delta && delta.record.length < MAX_DELTA_RATIO * current.record.length ? delta : current;
    // Few saves compress to a fiftieth, so such a delta is taken without a comparison.
    if (delta && delta.record.length < bytes.length / 50) return delta;
    const whole = createRecord({ id, size: bytes.length, object }, compressBytes(bytes));
    return delta && delta.record.length < MAX_DELTA_RATIO * whole.length ? delta : { record: whole };
  }

  /** Yields each base before its deltas. Damaged objects, and those over `MAX_ARCHIVED_BYTES`, are left out. */
  async *encodeFamilies(families: readonly Reference[][]): AsyncGenerator<EncodedObject> {
    for (const references of families) {
      const family = new FamilyNodes();
      for (const reference of references) {
        if (reference.object.size > MAX_ARCHIVED_BYTES && !this.#archive.has(reference.object.digest)) continue;
        const encoded = await this.#encodeObject(reference, family);
        if (!encoded) continue;
        const isNew = !this.#archive.has(reference.object.digest);
        family.add(createNode(reference, encoded.record.id, isNew, encoded.link));
        yield { reference, record: encoded.record };
      }
    }
  }
}
