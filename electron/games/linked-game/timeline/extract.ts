// A snapshot or a version as plain files, which a player could copy into the save directory by hand.
import { SlotkeeperError } from '../../../../shared/errors.ts';
import { msg } from '../../../../shared/messages/text.ts';
import type { SlotId } from '../../../../shared/model.ts';
import type { SlotFile } from '../../../filesystem/slot-file.ts';
import { layoutNamed } from '../grouping/survey.ts';
import { diskFile } from '../snapshot/read-slot.ts';
import type { DirectoryTransaction } from '../transaction.ts';
import { wholeFiles } from '../write/shared-file.ts';
import { getVersionState, planRestore, type RestoreTarget } from './plan.ts';
import { VersionFinder, type LocatedVersion } from './versions.ts';

/** By path in the game. */
export type PlainFiles = Map<string, SlotFile>;

/** A file that the slot shares with others has their current parts, so that copying it in loses none of them. */
export async function listVersionFiles(
  transaction: DirectoryTransaction,
  id: SlotId,
  version: LocatedVersion,
): Promise<PlainFiles> {
  const state = await getVersionState(transaction, id, version);
  const { parts } = layoutNamed(version.record.layout);
  const paths = new Map(Array.from(state.objects, ([name, { path }]) => [name, path as string]));
  const objects = parts && !state.whole ? await wholeFiles(transaction, parts, id, paths, state) : state.objects;
  return new Map(Array.from(objects.values(), (file) => [file.path as string, file]));
}

export async function listSlotFiles(
  transaction: DirectoryTransaction,
  { slots }: RestoreTarget,
  slot: SlotId,
): Promise<PlainFiles> {
  const versionId = slots.get(slot);
  const version = versionId && (await new VersionFinder(transaction.history, transaction.heads).find(slot, versionId));
  if (version) return listVersionFiles(transaction, slot, version);
  throw new SlotkeeperError('slot-missing', msg('This snapshot has no slot {slot}.', { slot }));
}

/** The files that several slots share, such as an index, are what a restore would make of them. */
export async function listSnapshotFiles(transaction: DirectoryTransaction, target: RestoreTarget) {
  const { folder, survey, history, heads } = transaction;
  const finder = new VersionFinder(history, heads);
  const { replacements, preview } = await planRestore(transaction, { ...target, isExtraction: true });
  const files: PlainFiles = new Map();
  for (const path of survey.shared) {
    const listed = folder.listing.files.get(path);
    if (listed) files.set(path, await diskFile(folder, listed));
  }
  for (const { path, file } of replacements) if (file) files.set(path, file);
  for (const [id, versionId] of target.slots) {
    const live = survey.slots.get(id);
    const isUnplanned = live && !live.part && heads.get(id)?.stored.versionId === versionId;
    const version = isUnplanned && (await finder.find(id, versionId));
    for (const [path, file] of version ? await listVersionFiles(transaction, id, version) : []) files.set(path, file);
  }
  return { files, warnings: preview.warnings };
}
