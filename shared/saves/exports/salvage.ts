// Recovers versions from several bundles of one slot at once. The bundles may be corrupt, and some may be missing.
import type { SlotId, VerifyReport } from '../../model.ts';
import type { ObjectArchive } from '../backend.ts';
import { ChunkStore } from '../chunks/chunk-store.ts';
import { unlessDamaged } from '../errors.ts';
import { readAncestry, getRunId, type Runs } from '../history/ancestry.ts';
import { lostVersions } from '../history/removed.ts';
import { FILL, retentionInForce, compactSlot } from '../history/compaction.ts';
import { encodeManifest, listEntries, toPortableManifest, type Manifest } from '../manifest.ts';
import { Objects } from '../read/objects.ts';
import { getSlotHandle, type Context, type Slot, type Version } from '../read/slot.ts';
import { verifySlot } from '../read/verify.ts';
import type { ByteSource, Job } from '../types.ts';
import { addSideBranch, bringObjects, bringRuns, copyHistory, type Incoming } from '../write/copy.ts';
import { createSlot } from '../write/create.ts';
import { inSession } from '../write/session.ts';
import { restoreOmittedChunks } from './omitted-chunks.ts';
import { keepable, type ReceiveOptions } from './receive.ts';
import { scanSections } from './scan-sections.ts';
import { collectSlots, openFirstFrame } from './sections.ts';

export interface SalvageOptions extends ReceiveOptions {
  /** The ids of the versions to add, oldest first. */
  versions: readonly string[];
  /** For a new slot: the last of these ids that can be recovered becomes the current version. */
  heads: readonly string[];
}

export interface RepairOptions extends Job {
  trashed?: boolean;
  /** Opens the bundles. It is called only if the slot is damaged. */
  openBundles(): Promise<ByteSource[]>;
  /** Whether this store wrote the bundle, whose versions then have the numbers that they have here. */
  isOwnBundle?(bundle: ByteSource): boolean;
  /** The id of the current version according to the bundles. */
  head?: string;
}

export interface RepairResult {
  repairedCount: number;
  /** The damage that remains. */
  problems: VerifyReport['problems'];
}

/** The intact manifests and pieces of all bundles, together with the pieces of the slot. */
interface Pool {
  slotId?: SlotId;
  versions: Map<string, Incoming['versions'][0]>;
  /** By version id: the number that it had in this store, where a bundle tells. */
  localNumbers: Map<string, number>;
  runs: Runs;
  objects: Objects;
}

function combineArchives(archives: readonly ObjectArchive[]): ObjectArchive {
  return {
    stamp: '',
    size: 0,
    has: (digest) => archives.some((archive) => archive.has(digest)),
    getStoredSize: () => 0,
    async read(object) {
      let bytes: Uint8Array | undefined;
      for (const archive of archives) bytes ??= await archive.read(object);
      return bytes;
    },
  };
}

async function poolBundles(
  context: Context,
  slot: Slot | undefined,
  bundles: ByteSource[],
  job: Job & Pick<RepairOptions, 'isOwnBundle'>,
): Promise<Pool> {
  const { platform, marker } = context;
  const pool: Omit<Pool, 'objects'> = { versions: new Map(), localNumbers: new Map(), runs: {} };
  const noFiles = { place: () => bundles[0]?.name ?? '', list: () => [], stat: () => undefined, read: () => undefined };
  const files = slot?.files ?? noFiles;
  const pieces = await new ChunkStore({ files, keyring: marker.keyring }).load(await files.list('packs'));
  const archiveFiles: ByteSource[] = [];
  let { keyring } = marker;
  for (const [index, bundle] of bundles.entries()) {
    job.signal?.throwIfAborted();
    // A bundle whose first frame is corrupt most likely has the key of its predecessor.
    keyring = (await openFirstFrame(bundle, platform, marker.password).catch(() => undefined))?.keyring ?? keyring;
    const [history] = await collectSlots(bundle, keyring, scanSections(bundle, keyring), job, `-${index}`);
    if (!history) continue;
    archiveFiles.push(...history.archiveFiles);
    pool.slotId ||= history.id;
    Object.assign(pool.runs, history.runs);
    for (const version of history.versions) {
      const { versionId, version: number, computer, from } = version.manifest;
      pool.versions.set(versionId, version);
      pool.runs[getRunId(versionId)] ??= from;
      // Another computer may have kept the number of a version that was made here.
      const isFirstGuess = computer?.id === platform.computer.id && !pool.localNumbers.has(versionId);
      if (isFirstGuess || job.isOwnBundle?.(bundle)) pool.localNumbers.set(versionId, number);
    }
    await pieces.load(history.packs, (await history.objects.pieces()).source);
  }
  const archives = [await slot?.objects.openArchive(true), (await platform.openArchive?.(archiveFiles))?.archive];
  const archive = async () => combineArchives(archives.filter((one) => one !== undefined));
  return { ...pool, objects: new Objects({ ...noFiles, archive }, marker.keyring, pieces) };
}

/** Reads every byte of the version. `intactDigests` caches the objects that were read before. */
async function isRecoverable({ objects }: Pool, manifest: Manifest, intactDigests: Set<string>): Promise<boolean> {
  try {
    for await (const part of objects.parts(manifest)) {
      if (!intactDigests.has(part.digest)) await objects.readThrough([part]);
      intactDigests.add(part.digest);
    }
    return true;
  } catch (error) {
    return unlessDamaged(error) ?? false;
  }
}

/** Like `receive`, for each selected version whose bytes all exist. `slot` is undefined if no slot could be created. */
export async function salvageExport(
  context: Context,
  id: SlotId | undefined,
  bundles: ByteSource[],
  options: SalvageOptions,
) {
  const slot = id === undefined ? undefined : getSlotHandle(context, id, options.trashed ? 'trash' : 'saveData');
  if (slot) for await (const _ of restoreOmittedChunks(slot, options.since));
  const pool = await poolBundles(context, slot, bundles, options);
  const intactDigests = new Set<string>();
  const versions: Incoming['versions'] = [];
  for (const version of options.versions.flatMap((versionId) => pool.versions.get(versionId) ?? [])) {
    options.signal?.throwIfAborted();
    options.check?.(version.manifest);
    if (await isRecoverable(pool, version.manifest, intactDigests)) versions.push(version);
  }
  const added: string[] = [];
  if (versions.length === 0) return { slot: id, added };
  if (slot) {
    await bringRuns(slot, pool.runs);
    for (const version of versions) {
      if (await addSideBranch(slot, pool.objects, version)) added.push(version.manifest.versionId);
    }
    return { slot: id, added };
  }
  const rank = ({ manifest }: Incoming['versions'][0]) => options.heads.lastIndexOf(manifest.versionId);
  const current = versions.reduce((best, version) => (rank(version) >= rank(best) ? version : best));
  const incoming = { ...pool, versions: [...versions.filter((version) => version !== current), current] };
  const fillDraft = (draft: Slot) => copyHistory(draft, incoming, current.manifest.uid);
  const created = await createSlot(context, fillDraft, keepable(pool.slotId ?? ''));
  return { slot: created.id, added: versions.map(({ manifest }) => manifest.versionId) };
}

export async function findSlotErrors(slot: Slot, job: Job): Promise<VerifyReport['problems']> {
  const report: VerifyReport = { slots: 1, versions: 0, problems: [], notices: [] };
  await verifySlot(slot, report, job.signal);
  return report.problems;
}

/** The versions whose manifest files were deleted. */
async function listLostVersions(slot: Slot, pool: Pool): Promise<Version[]> {
  const spans = await lostVersions(slot, (await slot.top()).number);
  const presentIds = new Set((await slot.listing()).map(({ key }) => key));
  return [...pool.localNumbers].flatMap(([versionId, number]) => {
    const isLost = !presentIds.has(versionId) && spans.some(([first, last]) => first <= number && number <= last);
    return isLost ? { file: { number, key: versionId } } : [];
  });
}

/** Rebuilds the local fields of a manifest that was lost. A version that was not current must not become so. */
async function rebuildManifest(slot: Slot, { file }: Version, copy: Manifest, headId?: string): Promise<Manifest> {
  const versions = await slot.versions();
  const head = versions.find(({ manifest }) => manifest?.versionId === headId);
  const manifests = versions.flatMap(({ manifest }) => manifest ?? []);
  const wasCurrent = !head || (await readAncestry(slot, manifests)).within([head.file.key])(copy.versionId);
  const current = wasCurrent ? undefined : { ...head.file, on: slot.context.platform.computer.id };
  return { ...toPortableManifest(copy), version: file.number, uid: (await slot.lastKnown()).uid || copy.uid, current };
}

/** Restores the damaged and lost versions of a slot from bundles. `findSlotErrors` must have marked the corrupt bytes. */
export async function repairFromBundles(slot: Slot, options: RepairOptions): Promise<RepairResult> {
  const { context } = slot;
  const pool = await poolBundles(context, slot, await options.openBundles(), options);
  const damaged: Version[] = [];
  for (const version of [...(await slot.withHead(await slot.head())), ...(await listLostVersions(slot, pool))]) {
    const isListed = damaged.some(({ file }) => file.number === version.file.number);
    if (!isListed && !(await slot.isIntact(version))) damaged.push(version);
  }
  const intactDigests = new Set<string>();
  let repairedCount = 0;
  for (const version of damaged) {
    options.signal?.throwIfAborted();
    const copy = pool.versions.get(version.manifest?.versionId ?? version.file.key)?.manifest ?? version.manifest;
    if (!copy || !(await isRecoverable(pool, toPortableManifest(copy), intactDigests))) continue;
    await inSession(slot, 'write', async (session) => {
      await bringObjects(slot, session, pool.objects, toPortableManifest(copy));
      await session.flush();
      // A corrupt blob would be read before the new pack.
      for (const entry of listEntries(version.manifest ?? copy)) {
        if (entry.blob && !(await slot.objects.holds(entry, () => true))) await session.remove('blobs', entry.blob);
      }
      if (version.manifest && !version.error) return;
      const manifest = version.manifest ?? (await rebuildManifest(slot, version, copy, options.head));
      await session.replaceVersion(version.file, await encodeManifest(manifest, slot.keyring));
    });
    repairedCount++;
  }
  // Sweeping rewrites the corrupt packs. `keepAll` leaves every version in place.
  const retention = { ...(await retentionInForce(context)), keepAll: true };
  await compactSlot(slot, { retention, fill: FILL, always: true });
  return { repairedCount, problems: await findSlotErrors(slot, options) };
}
