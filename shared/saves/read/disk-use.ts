import type { DiskUse, Retention, SlotId } from '../../model.ts';
import { unlessDamaged } from '../errors.ts';
import { readBudgetRecord } from '../history/budget-record.ts';
import { reachAll } from '../history/sweep.ts';
import { listEntries, type Manifest } from '../manifest.ts';
import { listSlotHandles, type Context, type Slot } from './slot.ts';

export const MIN_BUDGET = 2e9;
export const BUDGET_IN_SAVES = 5;

async function packedBytes(slot: Slot, manifest: Manifest): Promise<number> {
  const [pieces, ids] = [await slot.objects.pieces(), await reachAll(slot.objects, [manifest])];
  let bytes = 0;
  for (let row = 0; row < ids.size; row++) bytes += pieces.lengthAt(pieces.rowOf(ids.idAt(row)));
  return bytes;
}

/** An archive's parity adds this share to its size. */
const PARITY_FACTOR = 1.1;

/** Counts each archived object once, for the first version that is measured. What no version needs is not counted. */
class ArchiveMeter {
  readonly #seen = new Set<string>();

  async measure({ objects }: Slot, manifest: Manifest | undefined): Promise<number> {
    const archive = await objects.openArchive();
    if (!archive || !manifest) return 0;
    let byteCount = 0;
    const addParts = async () => {
      for await (const { digest } of objects.parts(manifest, this.#seen)) {
        if (!this.#seen.has(digest)) byteCount += archive.getStoredSize(digest);
        this.#seen.add(digest);
      }
    };
    await addParts().catch(unlessDamaged);
    return Math.round(byteCount * PARITY_FACTOR);
  }
}

/** All of a slot that cannot be read counts as history. */
async function measure(slot: Slot, meter: ArchiveMeter) {
  const use = { all: 0, current: 0, size: 0, wholeCopies: 0 };
  const head = await slot.head().catch(() => undefined);
  const blobs = new Set(head?.manifest ? listEntries(head.manifest).map(({ blob }) => blob) : []);
  for (const kind of ['blobs', 'packs', 'notes', 'versions', 'parity'] as const) {
    for (const { name, size } of await slot.files.list(kind)) {
      use.all += size;
      if (blobs.has(name)) use.current += size;
    }
  }
  for (const file of await slot.files.versions()) {
    const length = slot.files.isPackedVersion?.(file) ? 0 : ((await slot.files.readVersion(file))?.length ?? 0);
    use.all += length;
    if (file.number === head?.file.number) {
      use.current += length;
      use.all += await meter.measure(slot, head.manifest);
      continue;
    }
    const manifest = (await slot.version(file).catch(() => undefined))?.manifest;
    use.wholeCopies += manifest?.size ?? 0;
    use.all += await meter.measure(slot, manifest);
  }
  if (head?.manifest)
    [use.size, use.current] = [head.manifest.size, use.current + (await packedBytes(slot, head.manifest))];
  await slot.context.platform.pause();
  return use;
}

/** The slots in `rotatedIds` have no current save any more, so all of them counts as history. */
export async function diskUse(
  context: Context,
  retention: Retention,
  rotatedIds?: ReadonlySet<SlotId>,
): Promise<DiskUse> {
  const use = { current: 0, history: 0, trash: 0, wholeCopies: 0 };
  let saves = 0;
  const meter = new ArchiveMeter();
  const slots = await listSlotHandles(context, 'saveData');
  for (const slot of slots.filter(({ id }) => !rotatedIds?.has(id))) {
    if (!(await slot.objects.openArchive())) break;
    use.current += await meter.measure(slot, (await slot.head().catch(() => undefined))?.manifest);
  }
  for (const slot of slots) {
    const { all, current, size, wholeCopies } = await measure(slot, meter);
    if (rotatedIds?.has(slot.id)) {
      use.history += all;
      continue;
    }
    use.current += current;
    use.history += Math.max(0, all - current);
    use.wholeCopies += wholeCopies;
    saves += size;
  }
  for (const slot of await listSlotHandles(context, 'trash')) use.trash += (await measure(slot, meter)).all;
  const budget = retention.budget ?? Math.max(MIN_BUDGET, BUDGET_IN_SAVES * saves);
  return { ...use, budget, squeezed: (await readBudgetRecord(context.backend)).prunedTime };
}
