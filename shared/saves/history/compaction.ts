import type { Retention } from '../../model.ts';
import type { Session } from '../backend.ts';
import { toChunkId } from '../chunks/id-table.ts';
import { PackWriter } from '../chunks/pack-writer.ts';
import { OtherProtection, unlessDamaged } from '../errors.ts';
import { listEntries, OLD_MANIFEST, withoutBlob, type Manifest } from '../manifest.ts';
import { eachOnce, isReadable, getSlotHandle, type Context, type Readable, type Slot } from '../read/slot.ts';
import { CONFIG, type Signal } from '../types.ts';
import { inSession, trySession } from '../write/session.ts';
import { noteRuns, readAncestry, getRunId, type Ancestry } from './ancestry.ts';
import { removeVersions } from './removed.ts';
import { DEFAULT_RETENTION, isExpired, classifyVersions, type Verdict } from './retention.ts';
import { removeSnapshotsOf } from './snapshot-log.ts';
import { judgeSnapshots } from './snapshot-retention.ts';
import { sweepSlot } from './sweep.ts';
import { hasUnknownVersions } from './unknown-versions.ts';

/** A slot is tidied after this many saves, so that finding its current version stays cheap. */
export const COMPACTION_INTERVAL = 16;

/** Thinning reads every manifest, so a history that is many times this long is thinned that much more rarely. */
const SHORT_HISTORY = 256;

/** The usual share of a pack that must be needed for it to stay as it is. */
export const FILL = 0.8;

export function readRetention(context: Context): Promise<Retention> {
  return getSlotHandle(context, CONFIG).reading(undefined, ({ meta }) => ({
    ...((meta as { retention?: Retention } | undefined)?.retention ?? DEFAULT_RETENTION),
  }));
}

/** While the config is damaged, nothing is thinned. */
export function retentionInForce(context: Context): Promise<Retention> {
  return readRetention(context).catch(() => ({ ...DEFAULT_RETENTION, keepAll: true }));
}

export type Judged = Readable & Verdict;

export interface CompactionOptions {
  retention: Retention;
  /** See `Sweep`. */
  fill: number;
  /** Sweeps although no version goes. */
  always?: boolean;
  /** See `Sweep`. */
  archived?: ReadonlySet<string>;
  /** Picks more versions to remove, among those that are neither current nor pinned. They come newest first. */
  squeeze?(versions: Judged[]): Judged[];
}

/** The versions that conflict copies hold, whose objects must stay too. */
export async function listStrayManifests(slot: Slot): Promise<Manifest[]> {
  const manifests: Manifest[] = [];
  for (const { place, bytes } of slot.files.strays?.() ?? []) {
    const value =
      bytes && ((await slot.keyring.readFrame(place, bytes).catch(() => undefined)) as Manifest | undefined);
    if (Array.isArray(value?.objects)) manifests.push(value);
  }
  return manifests;
}

async function remove(slot: Slot, session: Session, ancestry: Ancestry, all: Readable[], gone: Readable[]) {
  const noted = [...gone, ...all.filter(({ file }) => file.key === OLD_MANIFEST)];
  const runs = Object.fromEntries(noted.map(({ manifest }) => [getRunId(manifest.versionId), manifest.from]));
  await removeSnapshotsOf(
    slot.context,
    gone.map(({ manifest }) => manifest.versionId),
  );
  await noteRuns(slot, session, ancestry, runs, true);
  await removeVersions(
    slot,
    session,
    gone.map(({ file }) => file),
  );
  const marks = new Set(gone.map(({ file }) => `mark-${file.key}`));
  for (const { name } of await slot.files.list('notes')) if (marks.has(name)) await session.remove('notes', name);
}

/** A version that cannot be read is left where it is, and holds nothing up. Returns how many versions went. */
async function thin(slot: Slot, session: Session, tidying: CompactionOptions): Promise<number> {
  const { retention, fill, always, squeeze, archived } = tidying;
  const head = await slot.head({ thorough: true });
  if (!head.manifest) return 0;
  const all = await slot.withHead(head);
  const versions = all.filter(isReadable);
  const manifests = versions.map(({ manifest }) => manifest);
  const ancestry = await readAncestry(slot, manifests);
  const [verdicts, markOf] = [classifyVersions(manifests, ancestry, retention), await slot.marks()];
  const inheritVerdict = await judgeSnapshots(slot.context, retention);
  const free: Judged[] = [];
  for (const version of versions.slice(1)) {
    const isHeld = [head.top, head.met?.number, head.awaited?.number].includes(version.file.number);
    if (isHeld || (await markOf(version.file)).pinned) continue;
    const { versionId } = version.manifest;
    const verdict = inheritVerdict(versionId, verdicts.get(versionId) as Verdict);
    if (verdict) free.push({ ...version, ...verdict });
  }
  const expired = new Set(free.filter(isExpired));
  let gone = [...expired, ...(squeeze?.(free.filter((version) => !expired.has(version))) ?? [])];
  if (gone.length) {
    // A blob that all of them share is not worth reading: if it is damaged, none of them is intact either.
    const theirBlobs = gone.map(({ manifest }) => new Set(listEntries(manifest).map(({ blob }) => blob)));
    const isFirst = eachOnce();
    const intact = await slot.lastIntact((blob) => !theirBlobs.every((blobs) => blobs.has(blob)) && isFirst(blob));
    gone = gone.filter(({ file }) => file.number !== intact?.file.number);
    await remove(slot, session, ancestry, versions, gone);
  }
  if ((gone.length || always) && !(await hasUnknownVersions(slot))) {
    const removed = new Set(gone.map(({ manifest }) => manifest));
    const kept = [...manifests.filter((manifest) => !removed.has(manifest)), ...(await listStrayManifests(slot))];
    const spareUnnamed = all.some(({ error }) => error instanceof OtherProtection);
    await sweepSlot(slot, session, { kept, gone: [...removed], fill, spareUnnamed, archived });
  }
  return gone.length;
}

/** Insists, and returns how many versions went. */
export async function compactSlot(slot: Slot, tidying: CompactionOptions): Promise<number> {
  return (await slot.top()).number ? inSession(slot, 'tidy', (session) => thin(slot, session, tidying)) : 0;
}

/** Gives way to any other writer, unless it is `overdue`. False if it gave way, and undefined if nothing was due. */
export async function compactAfterSave(slot: Slot, number: number, tidying: CompactionOptions, overdue = false) {
  async function thinIfDue(session: Session): Promise<true | undefined> {
    const rarity = Math.ceil((await slot.files.versions()).length / SHORT_HISTORY);
    const due = !tidying.retention.keepAll && Math.floor(number / COMPACTION_INTERVAL) % rarity === 0;
    if (!due && !tidying.always) return undefined;
    await thin(slot, session, tidying);
    return true;
  }
  const done = await trySession(slot, 'tidy', thinIfDue, overdue);
  return done !== undefined && done.result;
}

/** Whether an earlier version lacks bytes, which the current one's blobs may have. */
export async function isCorrupt(slot: Slot): Promise<boolean> {
  for (const version of await slot.versions()) {
    if (version.manifest && !(await slot.isIntact(version))) return true;
    await slot.context.platform.pause();
  }
  return false;
}

/** Copies the blobs of earlier versions into packs, after which a sweep removes them. False if there were none. */
export async function packBlobs(slot: Slot, { current = false, signal }: { current?: boolean; signal?: Signal } = {}) {
  const blobs = new Set((await slot.files.list('blobs')).map(({ name }) => name));
  if (blobs.size === 0) return false;
  const done = await trySession(slot, 'write', async (session) => {
    const head = await slot.head();
    if (!current) for (const { blob } of head.manifest ? listEntries(head.manifest) : []) blobs.delete(blob as string);
    if (blobs.size === 0) return false;
    const pieces = await slot.objects.pieces();
    const writer = new PackWriter(slot.keyring, session, pieces);
    const entries = (await slot.versions())
      .reverse()
      .flatMap(({ manifest }) => (manifest ? listEntries(manifest) : []));
    async function* watched(stream: AsyncIterable<Uint8Array>) {
      for await (const part of stream) yield (signal?.throwIfAborted(), part);
    }
    try {
      for (const entry of entries.filter(({ blob }) => blobs.delete(blob as string))) {
        const isPacked = pieces.rowOf(toChunkId(entry.digest)) >= 0 && (await slot.objects.holds(withoutBlob(entry)));
        if (!isPacked) await writer.keep(watched(slot.objects.stream(entry))).catch(unlessDamaged);
      }
    } catch (error) {
      if (!signal?.aborted) throw error;
    }
    await writer.finish();
    await session.flush();
    return true;
  });
  return done?.result ?? false;
}
