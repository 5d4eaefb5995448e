// Bytes that share a file with needed ones are freed by rewriting that file, which itself takes free space. Without it,
// pruning such a version would lose it and free nothing.
import { listEntries, type Manifest } from '../manifest.ts';
import { isReadable, listSlotHandles, type Context, type Slot } from '../read/slot.ts';
import type { PruneCandidate } from './prune-candidates.ts';
import { reachAll } from './sweep.ts';

/** A new file comes with its parity, a note and directories. */
const [REWRITE_FACTOR, REWRITE_OVERHEAD_BYTES] = [1.25, 64 * 1024];

export function canRewriteFiles({ backend }: Context, files: readonly { size: number }[]): boolean {
  const freeBytes = backend.getDiskSpace?.()?.freeBytes ?? Infinity;
  return files.every(({ size }) => size * REWRITE_FACTOR + REWRITE_OVERHEAD_BYTES <= freeBytes);
}

export async function canRewritePacks(context: Context): Promise<boolean> {
  for (const slot of await listSlotHandles(context, 'saveData')) {
    if (!canRewriteFiles(context, await slot.files.list('packs'))) return false;
  }
  return true;
}

/** The blobs and packs that `manifest` needs. */
async function listFileNames(slot: Slot, manifest: Manifest): Promise<Set<string>> {
  const pieces = await slot.objects.pieces();
  const names = new Set<string>();
  for (const { blob } of listEntries(manifest)) if (blob && (await slot.files.stat('blobs', blob))) names.add(blob);
  const ids = await reachAll(slot.objects, [manifest]);
  for (let index = 0; index < ids.size; index++) {
    const row = pieces.rowOf(ids.idAt(index));
    if (row >= 0) names.add(pieces.packAt(row).name);
  }
  return names;
}

/** The candidates that have a blob or a pack to themselves, which goes with them and needs no rewrite. */
export async function selectSoleOwners(candidates: readonly PruneCandidate[]): Promise<PruneCandidate[]> {
  const ownerIds = new Set<string | undefined>();
  for (const slot of new Set(candidates.map((candidate) => candidate.slot))) {
    /** Undefined for a file that several versions share. */
    const ownersByFile = new Map<string, string | undefined>();
    for (const { manifest } of (await slot.versions()).filter(isReadable)) {
      for (const name of await listFileNames(slot, manifest)) {
        ownersByFile.set(name, ownersByFile.has(name) ? undefined : manifest.versionId);
      }
    }
    for (const versionId of ownersByFile.values()) ownerIds.add(versionId);
  }
  return candidates.filter(({ manifest }) => ownerIds.has(manifest.versionId));
}
