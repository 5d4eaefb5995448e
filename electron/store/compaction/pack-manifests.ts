// Moves the manifests of earlier versions from their own files into version packs.
import type { Session, VersionFile } from '../../../shared/saves/backend.ts';
import { fileMissing } from '../../../shared/saves/errors.ts';
import { OLD_MANIFEST } from '../../../shared/saves/manifest.ts';
import { ARCHIVE_FORMAT } from '../../../shared/saves/marker.ts';
import type { Slot } from '../../../shared/saves/read/slot.ts';
import { encodeParity } from '../parity/parity.ts';
import { getParityName, oldName } from '../read/names.ts';
import { decodeVersionPack, encodeVersionPack, readVersionPacks, unframeManifest } from '../read/version-packs.ts';
import { getDiskSlot, runExclusively, type CompactionJob } from './slots.ts';

/** Reading one manifest decompresses its whole pack. */
const MANIFESTS_PER_PACK = 256;

/** The highest version keeps its file, on which the next save builds. */
function listLooseVersions(slot: Slot): VersionFile[] {
  const files = getDiskSlot(slot);
  const topNumber = files.top()?.number ?? 0;
  return files
    .versions()
    .filter((version) => version.number < topNumber && version.key !== OLD_MANIFEST && !files.isPackedVersion(version));
}

async function writePack(slot: Slot, session: Session, manifests: [string, string][]): Promise<void> {
  const { name, bytes } = encodeVersionPack(new Map(manifests));
  await session.write('versions', name, [bytes]);
  await session.write('parity', getParityName('versions', name), [encodeParity(bytes)]);
  await session.flush();
  const readBack = decodeVersionPack(await slot.files.read('versions', name));
  if (!manifests.every(([versionName, json]) => readBack?.get(versionName) === json))
    throw fileMissing(slot.files.place('versions', name));
}

async function packLooseVersions(slot: Slot, session: Session): Promise<void> {
  const files = getDiskSlot(slot);
  const smallPacks = readVersionPacks(files).filter(
    ({ manifests }) => manifests && manifests.size < MANIFESTS_PER_PACK,
  );
  const manifests = new Map(smallPacks.flatMap((pack) => [...(pack.manifests ?? [])]));
  const packed: VersionFile[] = [];
  for (const version of listLooseVersions(slot)) {
    const bytes = files.readVersion(version);
    const json = bytes && unframeManifest(bytes);
    if (json === undefined) continue;
    manifests.set(oldName(version), json);
    packed.push(version);
  }
  if (packed.length === 0) return;
  await slot.context.marker.beforeWrite({ format: ARCHIVE_FORMAT });
  const sorted = [...manifests].sort(([a], [b]) => parseInt(a) - parseInt(b));
  for (let index = 0; index < sorted.length; index += MANIFESTS_PER_PACK) {
    await writePack(slot, session, sorted.slice(index, index + MANIFESTS_PER_PACK));
  }
  await session.removeVersions(packed, { keepPacked: true });
  for (const { name } of smallPacks) await session.remove('versions', name);
}

export async function packManifests(slot: Slot, job: CompactionJob): Promise<void> {
  if (listLooseVersions(slot).length > 0)
    await runExclusively(slot, job, (session) => packLooseVersions(slot, session));
}
