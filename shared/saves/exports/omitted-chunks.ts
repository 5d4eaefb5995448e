// A bundle leaves out the pieces of versions that its receiver has. The receiver may hold those in another form.
import { toChunkId } from '../chunks/id-table.ts';
import { PackWriter } from '../chunks/pack-writer.ts';
import { unlessDamaged } from '../errors.ts';
import { packBlobs } from '../history/compaction.ts';
import type { Placed } from '../manifest.ts';
import { isReadable, type Slot } from '../read/slot.ts';
import type { Incoming } from '../write/copy.ts';
import { inSession } from '../write/session.ts';

/** How many versions are tried if the caller names none. */
const MAX_GUESS_COUNT = 4;

/** Splits archived objects into the slot's packs, which the next compaction frees again. False if there were none. */
function unarchiveObjects(slot: Slot, parts: readonly Placed[]): Promise<boolean> {
  return inSession(slot, 'write', async (session) => {
    const pieces = await slot.objects.pieces();
    const archive = await slot.objects.openArchive();
    const archived = parts.filter(({ digest }) => archive?.has(digest) && pieces.rowOf(toChunkId(digest)) < 0);
    const writer = new PackWriter(slot.keyring, session, pieces);
    for (const part of archived) await writer.keep(slot.objects.stream(part)).catch(unlessDamaged);
    await writer.finish();
    await session.flush();
    return archived.length > 0;
  });
}

/** Yields each time that the slot's packs hold more of what `incoming` may have left out, the likeliest first. */
export async function* restoreOmittedChunks(
  slot: Slot,
  since?: readonly string[],
  incoming?: Incoming,
): AsyncGenerator<void> {
  if (await packBlobs(slot, { current: true })) yield;
  if (!(await slot.objects.openArchive())) return;
  const manifests = (await slot.versions()).filter(isReadable).map(({ manifest }) => manifest);
  const bases = since
    ? manifests.filter(({ versionId }) => since.includes(versionId))
    : manifests.slice(0, MAX_GUESS_COUNT);
  const newest = incoming?.versions.slice(-1).map(({ manifest }) => manifest) ?? [];
  const unchanged = await incoming?.objects.listParts(newest).catch(unlessDamaged);
  for (const base of bases) {
    const parts = [...((await slot.objects.listParts([base]).catch(unlessDamaged))?.values() ?? [])];
    const replaced = parts.filter(({ digest }) => !unchanged?.has(digest));
    if (await unarchiveObjects(slot, replaced)) yield;
    if (await unarchiveObjects(slot, parts)) yield;
  }
}
