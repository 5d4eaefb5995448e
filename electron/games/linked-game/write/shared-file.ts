import { withLocation } from '../../../../shared/errors.ts';
import type { SlotId } from '../../../../shared/model.ts';
import type { Parts, SlotState } from '../../../engines/layout.ts';
import { getIndexEntry } from '../snapshot/record.ts';
import { createSlotFile, type SlotFile } from '../../../filesystem/slot-file.ts';
import type { DirectoryTransaction } from '../transaction.ts';

/** The file as it is or, where it is ruined or gone, put together from each slot's last intact part. */
async function soundFile(
  { survey, history, heads }: DirectoryTransaction,
  parts: Parts,
  path: string,
  state?: SlotState,
) {
  const { folder, slots } = survey;
  const file = folder.listing.files.get(path);
  const sharing = [...heads.values()].filter(({ record }) => record.paths.includes(path));
  const ruined = sharing.filter(({ record }) => record.whole && slots.get(record.id)?.part?.inspection.problem);
  if (file && ruined.length === 0) return folder.read(file);

  let bytes = (sharing.map(({ record }) => getIndexEntry(record)).find(Boolean) ?? state?.entry)?.bytes;
  for (const head of ruined) {
    const { id, damage } = head.record;
    const intact = damage?.lastIntact ? await history.load(head, damage.lastIntact) : undefined;
    const object = [...(slots.get(id)?.files ?? [])].find(([, own]) => own === file)?.[0];
    bytes = parts.replace(bytes, id, await intact?.state.objects.get(object ?? '')?.read(), folder.options);
  }
  return bytes;
}

/**
 * The whole files, by object, that give a slot this state or, without one, remove it. `paths` has the objects' paths.
 * `plannedContents` replaces the disk, by path.
 */
export async function wholeFiles(
  transaction: DirectoryTransaction,
  parts: Parts,
  id: SlotId,
  paths: ReadonlyMap<string, string>,
  state?: SlotState,
  plannedContents?: ReadonlyMap<string, Uint8Array>,
): Promise<Map<string, SlotFile>> {
  const files = new Map<string, SlotFile>();
  for (const [object, path] of paths) {
    const file = plannedContents?.get(path) ?? (await soundFile(transaction, parts, path, state));
    const part = await state?.objects.get(object)?.read();
    try {
      files.set(object, createSlotFile(parts.replace(file, id, part, transaction.folder.options), { path }));
    } catch (error) {
      throw withLocation(path, error);
    }
  }
  return files;
}
