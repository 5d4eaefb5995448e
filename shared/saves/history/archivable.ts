// Which stores and objects compaction turns into deltas.
import { IdTable } from '../chunks/id-table.ts';
import { unlessDamaged } from '../errors.ts';
import { ARCHIVE_FORMAT } from '../marker.ts';
import { isReadable, listSlotHandles, type Context } from '../read/slot.ts';
import { reachAll } from './sweep.ts';

/** Bounds the memory of compaction. A larger object stays in its slot's packs, and larger content is unwrapped in part. */
export const MAX_ARCHIVED_BYTES = 16 * 1024 * 1024;

/** A game's own store stays in format 2: the game may ship an earlier library, and its slots can be copied one by one. */
export function isArchivable({ compress, marker }: Context): boolean {
  return (compress || marker.format >= ARCHIVE_FORMAT) && marker.keyring.lock === undefined;
}

/** The bytes in packs that the next compaction may free: all but the chunks of objects over `MAX_ARCHIVED_BYTES`. */
export async function measureArchivableBytes(context: Context): Promise<number> {
  let byteCount = 0;
  for (const slot of isArchivable(context) ? await listSlotHandles(context, 'saveData') : []) {
    const pieces = await slot.objects.pieces();
    if (pieces.size === 0) continue;
    for (const { size } of pieces.packs.values()) byteCount += size;
    const manifests = (await slot.versions()).filter(isReadable).map(({ manifest }) => manifest);
    const parts = (await slot.objects.listParts(manifests).catch(unlessDamaged))?.values() ?? [];
    const archivableDigests = [...parts].flatMap(({ size, digest }) => (size <= MAX_ARCHIVED_BYTES ? digest : []));
    const ids = await reachAll(slot.objects, manifests, new IdTable(), new Set(archivableDigests));
    for (let row = 0; row < ids.size; row++) byteCount -= pieces.lengthAt(pieces.rowOf(ids.idAt(row)));
  }
  return byteCount;
}
