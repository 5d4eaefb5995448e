// Versions that keep their ids while they go to another slot or take another number.
import type { Session } from '../backend.ts';
import { PackWriter } from '../chunks/pack-writer.ts';
import { unlessDamaged } from '../errors.ts';
import { noteRuns, readAncestry, type Runs } from '../history/ancestry.ts';
import { lostVersions, noteRemoved } from '../history/removed.ts';
import { OLD_MANIFEST, OLD_MARK, toPortableManifest, withoutBlob, type Local, type Manifest } from '../manifest.ts';
import type { Objects } from '../read/objects.ts';
import type { Head, Readable, Slot } from '../read/slot.ts';
import type { Mark } from '../types.ts';
import { commitManifest, writeMark } from './commit.ts';
import { inSession } from './session.ts';

/** A slot's versions, somewhere else. */
export interface Incoming {
  objects: Objects;
  /** Oldest first. The last is the current one. */
  versions: { manifest: Manifest; mark?: Mark }[];
  runs: Runs;
  /** A version whose bytes are damaged comes with those that are not. Otherwise that throws. */
  salvage?: boolean;
}

/** Every byte that the slot lacks is read and checked on the way. */
export async function bringObjects(slot: Slot, session: Session, from: Objects, manifest: Manifest, salvage = false) {
  const writer = new PackWriter(slot.keyring, session, await slot.objects.pieces());
  const tolerate = (work: Promise<unknown>) => (salvage ? work.catch(unlessDamaged) : work);
  async function bringParts(): Promise<void> {
    for await (const part of from.parts(manifest)) {
      if (part.data !== undefined) await tolerate(from.readThrough([part]));
      else if (!(await slot.objects.holds(withoutBlob(part)))) await tolerate(writer.keep(from.stream(part)));
    }
  }
  await tolerate(bringParts());
  await writer.finish();
}

async function bringMark(slot: Slot, session: Session, { manifest, mark }: Incoming['versions'][0]): Promise<void> {
  if (mark?.pinned || mark?.label) await writeMark(slot, session, { number: 0, key: manifest.versionId }, mark);
}

export function bringRuns(slot: Slot, runs: Runs): Promise<void> {
  return inSession(slot, 'write', async (session) => noteRuns(slot, session, await readAncestry(slot, []), runs));
}

/** Fills a draft. Versions keep their numbers where they can. */
export async function copyHistory(
  draft: Slot,
  { objects, versions, runs, salvage }: Incoming,
  uid: string,
  local?: Local,
): Promise<void> {
  await bringRuns(draft, runs);
  let number = 0;
  const numbers = versions.map(({ manifest }) => (number = Math.max(number + 1, manifest.version)));
  const current = { number, key: versions.at(-1)?.manifest.versionId as string };
  const isMain = (
    await readAncestry(
      draft,
      versions.map(({ manifest }) => manifest),
    )
  ).within([current.key]);
  for (const [index, version] of versions.entries()) {
    const aside = !isMain(version.manifest.versionId) && { current };
    await inSession(draft, 'write', async (session) => {
      await bringObjects(draft, session, objects, version.manifest, salvage);
      await bringMark(draft, session, version);
      await draft.top();
      const here = { version: numbers[index] as number, uid, ...aside, ...local };
      await commitManifest(draft, session, { ...toPortableManifest(version.manifest), ...here });
    });
  }
  await inSession(draft, 'tidy', async (session) => noteRemoved(draft, session, await lostVersions(draft, number)));
}

/** Adds a version without making it current. False if the slot has it. */
export function addSideBranch(slot: Slot, from: Objects, version: Incoming['versions'][0]): Promise<boolean> {
  return inSession(slot, 'write', async (session) => {
    for (;;) {
      const head = await slot.head();
      if ((await slot.listing()).some(({ key }) => key === version.manifest.versionId)) return false;
      if (!head.manifest) throw await slot.damage(head.file.number, head.error);
      await bringObjects(slot, session, from, version.manifest);
      await bringMark(slot, session, version);
      const [uid, { met, awaited, file }] = [await slot.uidOf(head.manifest), head];
      const current = { number: file.number, key: file.key, on: slot.context.platform.computer.id };
      const local = { version: head.top + 1, uid, restoredFrom: undefined, current, met, awaited };
      if (await commitManifest(slot, session, { ...toPortableManifest(version.manifest), ...local })) return true;
    }
  });
}

/** Adds the versions and bytes that the slot lacks, as a merged folder would. Which is current is then still to be settled. */
export async function addClaims(slot: Slot, { objects, versions, runs, salvage }: Incoming): Promise<void> {
  await bringRuns(slot, runs);
  for (const version of versions) {
    await inSession(slot, 'write', async (session) => {
      await bringObjects(slot, session, objects, version.manifest, salvage);
      await session.flush();
      while (!(await slot.listing()).some(({ key }) => key === version.manifest.versionId)) {
        await bringMark(slot, session, version);
        if (
          await commitManifest(slot, session, {
            ...toPortableManifest(version.manifest),
            version: (await slot.top()).number + 1,
          })
        )
          return;
      }
    });
  }
}

/** Lands a version again, under the number after `top`. Its old file stays. False if that number was taken. */
export async function relabelVersion(
  slot: Slot,
  session: Session,
  { file, manifest }: Readable,
  top: Head['top'],
  local: Pick<Manifest, 'current' | 'met' | 'awaited'>,
): Promise<boolean> {
  const mark = file.key === OLD_MANIFEST && (await slot.files.readVersion({ ...file, key: OLD_MARK }));
  if (mark) await session.write('notes', `mark-${manifest.versionId}`, [mark]);
  const { current, met, awaited } = local;
  return commitManifest(slot, session, { ...manifest, version: top + 1, current, met, awaited });
}
