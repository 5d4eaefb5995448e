// Takes slots and versions out of an export, into a store.
import { hasCode, SlotkeeperError } from '../../errors.ts';
import { msg } from '../../messages/text.ts';
import type { SlotId } from '../../model.ts';
import { toHex } from '../../hex.ts';
import { ChunkStore } from '../chunks/chunk-store.ts';
import { badChecksum } from '../errors.ts';
import { Objects } from '../read/objects.ts';
import { isNumber, getSlotHandle, type Context, type Slot } from '../read/slot.ts';
import type { ByteSource, Job, VersionInfo } from '../types.ts';
import { commitChange } from '../write/commit.ts';
import { objectsFrom } from '../write/copied-objects.ts';
import { addSideBranch, bringRuns, copyHistory } from '../write/copy.ts';
import { createSlot } from '../write/create.ts';
import { importChange, type ExportedSlot } from './read.ts';
import { restoreOmittedChunks } from './omitted-chunks.ts';
import { openFirstFrame, readSections, type ExportedHistory } from './sections.ts';

/** Later slots get higher ids, so a stranger's file must not use them all up. */
const HIGHEST_KEPT_ID = 1e12;
export const keepable = (id: SlotId) => (isNumber(id) && Number(id) < HIGHEST_KEPT_ID ? id : undefined);

export async function importSlot(
  context: Context,
  exported: ExportedSlot,
  keepId: boolean,
  time: number,
): Promise<SlotId> {
  const { id, info, history, stream } = exported;
  async function fill(draft: Slot): Promise<unknown> {
    if (history) return copyHistory(draft, history, toHex(context.platform.random(16)));
    return commitChange(draft, { ...importChange(info), ...(await objectsFrom(context, info, stream)) }, time);
  }
  return (await createSlot(context, fill, keepId ? keepable(id) : undefined)).id;
}

/** Reads from the bundle what it has, and all else from the slot. */
async function withPiecesOf(slot: Slot, { objects, packs }: ExportedHistory): Promise<Objects> {
  const pieces = await new ChunkStore(slot.objects).load(await slot.files.list('packs'));
  const files = { archive: () => slot.objects.openArchive(true), ...objects.files };
  return new Objects(files, objects.keyring, await pieces.load(packs, (await objects.pieces()).source));
}

async function addVersions(slot: Slot, incoming: ExportedHistory, added: string[]): Promise<void> {
  const present = new Set((await slot.versions()).map(({ manifest }) => manifest?.versionId));
  const fresh = incoming.versions.filter(({ manifest }) => !present.has(manifest.versionId));
  if (fresh.length === 0) return;
  await bringRuns(slot, incoming.runs);
  const objects = await withPiecesOf(slot, incoming);
  for (const version of fresh) if (await addSideBranch(slot, objects, version)) added.push(version.manifest.versionId);
}

export interface ReceiveOptions extends Job {
  password?: string;
  /** The versions whose pieces the bundle leaves out. Without them, the slot's newest versions are tried. */
  since?: readonly string[];
  /** The slot is in the trash. */
  trashed?: boolean;
  /** Is given each version before any is added, and throws to refuse the bundle. */
  check?(version: VersionInfo): void;
}

/** A new slot keeps its id if that is free, since a game may load its slots by their ids. */
export async function receiveBundle(
  context: Context,
  id: SlotId | undefined,
  source: ByteSource,
  options: ReceiveOptions,
) {
  const { keyring } = await openFirstFrame(source, context.platform, options.password ?? context.marker.password);
  const [incoming, another] = await readSections(source, keyring, options);
  if (!incoming || another) throw badChecksum(source.name);
  for (const { manifest } of incoming.versions) options.check?.(manifest);
  const added: string[] = [];
  try {
    if (id === undefined) {
      const uid = incoming.versions.at(-1)?.manifest.uid as string;
      const made = await createSlot(context, (draft) => copyHistory(draft, incoming, uid), keepable(incoming.id));
      return { slot: made.id, added: incoming.versions.map(({ manifest }) => manifest.versionId) };
    }
    const slot = getSlotHandle(context, id, options.trashed ? 'trash' : 'saveData');
    const restoration = restoreOmittedChunks(slot, options.since, incoming);
    for (;;) {
      try {
        await addVersions(slot, incoming, added);
        return { slot: id, added };
      } catch (error) {
        if (!hasCode(error, 'damaged') || (await restoration.next()).done) throw error;
      }
    }
  } catch (cause) {
    if (!hasCode(cause, 'damaged') || 'lastIntact' in (cause as Error)) throw cause;
    const text = msg('{name} builds on a version that is not here yet.', { name: source.name });
    throw new SlotkeeperError('incomplete', text, { cause });
  }
}
