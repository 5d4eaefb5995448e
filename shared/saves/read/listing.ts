// Lists a store's slots. Every listing reads each current manifest and checks its objects, so it detects the same damage.
// A repeated listing only skips decoding a manifest whose bytes are identical, and finding a `Top` that is unchanged.
import type { SlotId } from '../../model.ts';
import type { Top } from '../backend.ts';
import { sameBytes } from '../bytes.ts';
import { decodeManifest, type Manifest } from '../manifest.ts';
import { Recent } from '../recent.ts';
import type { StoredSlot } from '../types.ts';
import { getSlotHandle, type Context, type Slot } from './slot.ts';
import { summariseSlot, toSummary } from './summary.ts';

interface CachedHead {
  top: Top;
  bytes: Uint8Array;
  manifest: Manifest;
}

const SLOTS_PER_YIELD = 256;

/** Each store's last listing, weighted by the bytes of its manifests. Keys start with the store's place. */
const listingCache = new Recent<Map<SlotId, CachedHead>>(32 * 1024 * 1024);

export function forgetListings(place: string): void {
  listingCache.forget(place);
}

/** The slot's last commit, if it is intact and current and has no notice. Undefined for any other slot. */
async function readOrdinaryHead(slot: Slot, cached?: CachedHead): Promise<CachedHead | undefined> {
  const { files, context } = slot;
  // Taking a fingerprint costs a system call, which only a process that lists repeatedly gets back.
  const top = cached && files.refreshTop ? files.refreshTop(cached.top) : await files.top();
  if (!top?.key || top.mixed || top.strays) return undefined;
  const file = { number: top.number, key: top.key };
  const bytes = await files.readVersion(file);
  if (!bytes) return undefined;

  const isUnchanged = cached?.top.number === top.number && cached.top.key === top.key && sameBytes(cached.bytes, bytes);
  const { manifest, error } = isUnchanged
    ? { manifest: cached.manifest }
    : await decodeManifest(files.place(), file, bytes, slot.keyring);
  if (error || !manifest?.uid || manifest.current || manifest.met || manifest.awaited) return undefined;
  if (await context.held?.follow(slot, manifest.uid)) return undefined;
  await slot.objects.check(manifest);
  return isUnchanged && top === cached.top ? cached : { top, bytes, manifest };
}

/** A caller may change `tags` and `facts`, which must not reach the cached manifest. */
function toDetachedSummary(id: SlotId, manifest: Manifest): StoredSlot {
  const summary = toSummary(id, manifest);
  summary.tags = [...summary.tags];
  summary.facts &&= { ...summary.facts };
  return summary;
}

/** By ascending id. */
export async function listSlots(storeContext: Context): Promise<StoredSlot[]> {
  const { backend, platform, marker } = storeContext;
  const cacheKey = `${backend.place} ${marker.keyring.lock}`;
  const previousHeads = listingCache.get(cacheKey);
  const heads = new Map<SlotId, CachedHead>();
  const summaries = new Map<SlotId, StoredSlot | undefined>();
  let byteCount = 0;
  let hasResolvedDivergence = false;
  const settle = (slot: Slot) => {
    hasResolvedDivergence = true;
    return storeContext.settle(slot);
  };
  const context = { ...storeContext, settle };

  // Resolving a divergence may add slots.
  do {
    hasResolvedDivergence = false;
    for (const id of await backend.ids('saveData')) {
      if (summaries.has(id)) continue;
      try {
        const head = await readOrdinaryHead(getSlotHandle(context, id), previousHeads?.get(id));
        if (head) {
          summaries.set(id, toDetachedSummary(id, head.manifest));
          heads.set(id, head);
          byteCount += head.bytes.length;
        }
      } catch {
        // `summariseSlot` encounters the same error, and reports it as the slot's damage.
      }
      if (!summaries.has(id)) summaries.set(id, await summariseSlot(getSlotHandle(context, id)));
      if (summaries.size % SLOTS_PER_YIELD === 0) await platform.pause();
    }
  } while (hasResolvedDivergence);

  if (heads.size > 0) listingCache.set(cacheKey, heads, byteCount);
  return [...summaries.values()].filter((summary) => summary !== undefined);
}
