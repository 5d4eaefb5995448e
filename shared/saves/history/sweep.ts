// Frees the blobs and pieces that no version needs. It runs in a tidy session, so no writer can lean on them meanwhile.
import type { FileInfo, Session } from '../backend.ts';
import { toChunkId, IdTable } from '../chunks/id-table.ts';
import { PackWriter } from '../chunks/pack-writer.ts';
import type { Pack, ChunkStore } from '../chunks/chunk-store.ts';
import { unlessDamaged } from '../errors.ts';
import { listEntries, RANDOM_NAME, withoutBlob, type Manifest } from '../manifest.ts';
import type { Objects } from '../read/objects.ts';
import type { Slot } from '../read/slot.ts';
import { Recent } from '../recent.ts';
import { DAY } from './retention.ts';

/** A sync tool may deliver a blob or a pack long before its manifest. */
export const ORPHAN_GRACE = 7 * DAY;
const [SMALL_PACK, MOST_SMALL_PACKS] = [256 * 1024, 32];

/** The old packs are removed after this many new ones or, with less than this much free, each after its copy. */
const [BATCH_PACK_COUNT, MIN_BATCH_FREE_BYTES] = [4, 64 * 1024 * 1024];

const abandoned = new Recent<true>(10_000);

/** These packs were written for a version that did not land. */
export function abandonPacks(packs: readonly string[]): void {
  for (const name of packs) abandoned.set(name, true);
}

export async function hasAbandoned({ files }: Slot): Promise<boolean> {
  try {
    return (await files.list('packs')).some(({ name }) => abandoned.get(name));
  } catch {
    return false;
  }
}

function mayBeEarly({ name, arrived }: FileInfo): boolean {
  return !RANDOM_NAME.test(name) || (Date.now() - arrived < ORPHAN_GRACE && !abandoned.get(name));
}

/** Adds the ids of the pieces that these versions need, as far as they can be read. */
export async function reachAll(
  objects: Objects,
  manifests: readonly Manifest[],
  ids = new IdTable(),
  excludedDigests: ReadonlySet<string> = new Set(),
): Promise<IdTable> {
  const [pieces, seen] = [await objects.pieces(), new Set<string>()];
  if (pieces.size === 0) return ids;
  async function reach(digest: string, size: number): Promise<void> {
    for await (const some of pieces.reach(toChunkId(digest), size)) for (const id of some) ids.add(id);
  }
  async function walk(manifest: Manifest): Promise<void> {
    // A page that cannot be read hides none of the others.
    const pages =
      (await objects.pagesOf(manifest).catch(unlessDamaged))?.filter(({ digest }) => !seen.has(digest)) ?? [];
    const parts = [...listEntries(manifest), ...(manifest.pages ? [manifest.pages] : []), ...pages];
    for (const page of pages) parts.push(...((await objects.page(page).catch(unlessDamaged)) ?? []));
    for (const part of parts) {
      if ('data' in part && part.data !== undefined) continue;
      if (seen.has(part.digest) || excludedDigests.has(part.digest)) continue;
      seen.add(part.digest);
      if (pieces.listAt(pieces.rowOf(toChunkId(part.digest)))) await reach(part.digest, part.size).catch(unlessDamaged);
      else ids.add(toChunkId(part.digest));
    }
  }
  for (const manifest of manifests) {
    await walk(manifest);
    await objects.keyring.platform.pause();
  }
  return ids;
}

export interface Sweep {
  /** The first is the current one. */
  kept: Manifest[];
  gone: Manifest[];
  /** A pack is rewritten if less than this share of it is needed. With 0 only wholly unused ones go. */
  fill: number;
  /** Some version is under another password, and what no other names may be its own. */
  spareUnnamed: boolean;
  /** The digests of objects that were read back from the archive, and so need no copy in the slot. */
  archived?: ReadonlySet<string>;
}

async function sweepBlobs(slot: Slot, session: Session, what: Sweep): Promise<void> {
  const { kept, gone, spareUnnamed, archived } = what;
  const blobsOf = (manifests: Manifest[]) =>
    new Map(manifests.flatMap(listEntries).map((entry) => [entry.blob, entry]));
  const [current, needed, named] = [blobsOf(kept.slice(0, 1)), blobsOf(kept), blobsOf(gone)];
  const pieces = await slot.objects.pieces();
  const unused: string[] = [];
  for (const file of await slot.files.list('blobs')) {
    const entry = needed.get(file.name);
    if (current.has(file.name)) continue;
    // A pack can decay unseen, so it is read before the other copy goes.
    const packed =
      entry &&
      pieces.rowOf(toChunkId(entry.digest)) >= 0 &&
      (await slot.objects.readThrough([withoutBlob(entry)]).then(() => true, unlessDamaged));
    if (entry ? packed || archived?.has(entry.digest) : named.has(file.name) || !(spareUnnamed || mayBeEarly(file)))
      unused.push(file.name);
  }
  for (let at = 0; at < unused.length; at += 16) {
    await Promise.all(unused.slice(at, at + 16).map((name) => session.remove('blobs', name)));
  }
}

interface Use {
  pack: Pack;
  needed: string[];
  bytes: number;
  /** Some version that is or was here names a piece of it. */
  claimed: boolean;
}

/** The first `needed` rows of `ids` are needed, and the others only named. */
function weigh(pieces: ChunkStore, pack: Pack, ids: IdTable, needed: number): Use {
  const use: Use = { pack, needed: [], bytes: 0, claimed: false };
  for (const [index, id] of pieces.idsIn(pack).entries()) {
    const row = ids.find(id);
    use.claimed ||= row >= 0;
    if (row < 0 || row >= needed) continue;
    use.needed.push(id);
    if (pieces.rowOf(id) === pack.first + index) use.bytes += pieces.lengthAt(pack.first + index);
  }
  return use;
}

async function sweepPacks(slot: Slot, session: Session, what: Sweep): Promise<void> {
  const { kept, gone, fill, spareUnnamed, archived } = what;
  const pieces = await slot.objects.pieces();
  const packs = [...pieces.packs.values()];
  if (packs.length === 0) return;
  for (const pack of packs) if (fill && pack.modified !== pack.written) await pieces.audit(pack);
  const ids = await reachAll(slot.objects, kept, new IdTable(), archived);
  const needed = ids.size;
  await reachAll(slot.objects, archived?.size ? [...kept, ...gone] : gone, ids);
  const isCrowded = packs.filter(({ size }) => size < SMALL_PACK).length > MOST_SMALL_PACKS;
  let isWhole: boolean | undefined;
  const doomed = new Map<Pack, string[]>();
  for (const pack of packs) {
    const use = weigh(pieces, pack, ids, needed);
    if (spareUnnamed && !use.claimed) continue;
    if (pack.written === undefined) {
      // Nobody knows what it holds, so it goes only once nothing is missing.
      isWhole ??= (
        await Promise.all(kept.map((manifest) => slot.isIntact({ file: { number: 0, key: '' }, manifest })))
      ).every(Boolean);
      if (isWhole && !mayBeEarly(pack)) doomed.set(pack, []);
    } else if (use.claimed || !mayBeEarly(pack)) {
      const wasteful = use.bytes < fill * pieces.bytesIn(pack) || pack.flawed || (isCrowded && pack.size < SMALL_PACK);
      const spoilt = use.needed.some((id) => pieces.rowOf(id) < 0);
      if (use.needed.length === 0 || (fill && wasteful && !spoilt)) doomed.set(pack, use.needed);
    }
  }
  const writer = new PackWriter(slot.keyring, session);
  const copied: Pack[] = [];
  let batchStart = 0;
  async function removeCopiedPacks(): Promise<void> {
    await writer.finish();
    await session.flush();
    for (const pack of copied.splice(0)) await session.remove('packs', pack.name);
    batchStart = writer.written.length;
  }
  const isDiskFull = (slot.context.backend.getDiskSpace?.()?.freeBytes ?? Infinity) < MIN_BATCH_FREE_BYTES;
  // Unused packs come first, since they make room for the copies.
  for (const [pack, held] of [...doomed].sort(([, a], [, b]) => Math.sign(a.length) - Math.sign(b.length))) {
    if ((await writer.copy(pieces, held, (holder) => !doomed.has(holder))).length === 0) copied.push(pack);
    if (isDiskFull || writer.written.length - batchStart >= BATCH_PACK_COUNT) await removeCopiedPacks();
  }
  await removeCopiedPacks();
}

export async function sweepSlot(slot: Slot, session: Session, what: Sweep): Promise<void> {
  // An object may have left the archive between its check and this session, while no version referred to it.
  const archive = what.archived && (await slot.objects.openArchive());
  const archived = new Set([...(what.archived ?? [])].filter((digest) => archive?.has(digest)));
  await sweepBlobs(slot, session, { ...what, archived });
  await sweepPacks(slot, session, { ...what, archived });
}
