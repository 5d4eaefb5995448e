// Adds a chain of versions that were made earlier, by another program.
import type { SlotId } from '../../../shared/model.ts';
import { markCommitted } from '../../../shared/saves/history/ancestry.ts';
import { emptyManifest, type Manifest } from '../../../shared/saves/manifest.ts';
import { getSlotHandle, type Context, type Slot } from '../../../shared/saves/read/slot.ts';
import type { Mark, VersionChange } from '../../../shared/saves/types.ts';
import { buildManifest, commitManifest, writeMark } from '../../../shared/saves/write/commit.ts';
import { createSlot } from '../../../shared/saves/write/create.ts';
import { inSession } from '../../../shared/saves/write/session.ts';
import { Staging } from '../../../shared/saves/write/staging.ts';

export type InsertedVersion = VersionChange & { time: number; replace: true; mark?: Mark };

export interface InsertOptions {
  /** By default the versions form a new slot. */
  slot?: SlotId;
  /** The chain starts from nothing, and the slot's current version stays current. */
  isSideBranch?: boolean;
}

function insertVersion(slot: Slot, version: InsertedVersion, parent: Manifest | undefined, isSideBranch: boolean) {
  return inSession(slot, 'write', async (session) => {
    const staging = new Staging(slot, session);
    for (;;) {
      const head = await slot.head();
      if (!head.manifest) throw await slot.damage(head.file.number, head.error);
      const base = isSideBranch ? (parent ?? emptyManifest()) : await slot.objects.expand(head.manifest);
      const manifest = await buildManifest(slot, head, base, version, await staging.stage(base, version), version.time);
      // Each version ends a play session, however close the next one is, so retention spares it.
      if (base.clock && manifest.clock) manifest.clock = { ...manifest.clock, sitting: base.clock.sitting + 1 };
      if (isSideBranch) {
        const { file, met, awaited } = head;
        const current = { number: file.number, key: file.key };
        Object.assign(manifest, { uid: await slot.uidOf(head.manifest), current, met, awaited });
      }
      if (version.mark) await writeMark(slot, session, { number: 0, key: manifest.versionId }, version.mark);
      if (!(await commitManifest(slot, session, manifest))) continue;
      markCommitted(manifest);
      return manifest;
    }
  });
}

/** `versions` are oldest first, and so are the returned ids. */
export async function insertVersions(
  context: Context,
  versions: readonly InsertedVersion[],
  { slot: slotId, isSideBranch = false }: InsertOptions,
): Promise<{ slot: SlotId; versionIds: string[] }> {
  async function fillSlot(slot: Slot): Promise<string[]> {
    const manifests: Manifest[] = [];
    for (const version of versions) manifests.push(await insertVersion(slot, version, manifests.at(-1), isSideBranch));
    return manifests.map(({ versionId }) => versionId);
  }
  if (slotId !== undefined) return { slot: slotId, versionIds: await fillSlot(getSlotHandle(context, slotId)) };
  const { id, result } = await createSlot(context, fillSlot);
  return { slot: id, versionIds: result };
}
