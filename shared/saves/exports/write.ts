// An export: a signature, then frames. Each slot has its own, one for each version, and one ahead of each pack.
import { hasCode, toProblem, type Problem } from '../../errors.ts';
import type { SlotId } from '../../model.ts';
import { getTotalLength, toUtf8 } from '../bytes.ts';
import { toChunkId } from '../chunks/id-table.ts';
import { PackWriter } from '../chunks/pack-writer.ts';
import { createMissingChunkError } from '../errors.ts';
import { readAncestry, type Runs } from '../history/ancestry.ts';
import { reachAll } from '../history/sweep.ts';
import type { Keyring } from '../keyring.ts';
import { toPortableManifest, type Manifest, type Placed } from '../manifest.ts';
import { ARCHIVE_FORMAT } from '../marker.ts';
import { isReadable, type Readable, type Slot } from '../read/slot.ts';
import { CONFIG, type Job, type Mark } from '../types.ts';
import { SIGNATURE } from './signature.ts';

export type Section =
  | { slot: SlotId; runs: Runs; history: boolean; timeline?: unknown; isDeleted?: boolean }
  | { version: Manifest; mark?: Mark }
  | { pack: number }
  | { format: number }
  | { archive: number }
  | { end: number };

/** Encodes the objects of these versions as archive files. Each comes with the digests of the objects that it holds. */
export type Archiver = (
  histories: readonly { slot: Slot; manifests: Manifest[] }[],
) => AsyncIterable<{ bytes: Uint8Array; digests: string[] }>;

export interface ExportJob extends Job {
  /** Makes it an export of format 3. */
  archiver?: Archiver;
}

export interface ExportOptions extends ExportJob {
  /** Holds every version, with its pin and the name of the computer that made it. */
  history?: boolean;
  /** A linked game's snapshots, as JSON. They go with the first slot. */
  timeline?: unknown;
  /** The deleted slots that `timeline` refers to. For them, this `onSkip` replaces the one below. */
  deleted?: { slots: { id: SlotId; trashed: boolean }[]; onSkip: ExportOptions['onSkip'] };
  /** Is told of a slot, or of an earlier version, that is left out because it cannot be read. Without it, that throws. */
  onSkip?(slot: SlotId, problem: Problem): void;
}

export interface BundleOptions extends ExportJob {
  versions: readonly string[];
  /** Versions that the receiver has, whose pieces are left out. */
  since?: readonly string[];
  trashed?: boolean;
}

interface Chosen {
  slot: Slot;
  /** The last is the current one. */
  versions: Readable[];
  history: boolean;
  runs: Runs;
  /** Present in a bundle. */
  since?: Manifest[];
  timeline?: unknown;
  isDeleted?: boolean;
}

type Output = [section: Section, ...bytes: Uint8Array[]];

/** The pieces of the `since` versions, also those that their blobs and archived objects would be split into. */
async function markAsKnown({ slot, versions, since = [] }: Chosen, writer: PackWriter, seen: Set<string>) {
  if (since.length === 0) return;
  const { objects } = slot;
  await reachAll(objects, since, writer.known);
  const pieces = await objects.pieces();
  const newest = await objects.listParts(versions.slice(-1).map(({ manifest }) => manifest));
  writer.dry = true;
  for (const part of (await objects.listParts(since)).values()) {
    seen.add(part.digest);
    // An object that has not changed is left out whole, so only the replaced ones are worth splitting.
    if (!newest.has(part.digest) && pieces.rowOf(toChunkId(part.digest)) < 0) await writer.keep(objects.stream(part));
  }
  writer.dry = false;
}

/** Pauses now and then, so that full packs can be passed on. */
async function* writeObject(slot: Slot, writer: PackWriter, entry: Placed): AsyncGenerator<void> {
  const { objects, files } = slot;
  const isBlob = entry.blob && (await files.stat('blobs', entry.blob));
  const isPacked = !isBlob && (await objects.pieces()).rowOf(toChunkId(entry.digest)) >= 0;
  try {
    if (isPacked) return yield* copyPieces(slot, writer, entry);
  } catch (error) {
    // Compaction may have moved it just now.
    if (!hasCode(error, 'damaged') || !(await objects.openArchive(true))?.has(entry.digest)) throw error;
  }
  yield void (await writer.keep(objects.stream(entry)));
}

async function* copyPieces({ objects, files }: Slot, writer: PackWriter, entry: Placed): AsyncGenerator<void> {
  await objects.checkEntry(entry);
  for await (const ids of (await objects.pieces()).reach(toChunkId(entry.digest), entry.size)) {
    for (let at = 0; at < ids.length; at += 256) {
      let lacking = await writer.copy(await objects.pieces(), ids.slice(at, at + 256));
      // Another process may have rewritten their pack just now.
      if (lacking.length) lacking = await writer.copy(await objects.refresh(), lacking);
      if (lacking.length) throw createMissingChunkError(files.place('packs'));
      yield;
    }
  }
}

async function* sectionsOf(chosen: Chosen, archived: ReadonlySet<string>, { signal }: Job): AsyncGenerator<Output> {
  const { slot, versions, history, runs, since, timeline, isDeleted } = chosen;
  const { objects } = slot;
  const ready: Output[] = [];
  const writer = new PackWriter(slot.keyring, {
    write: async (_kind, _name, parts) => void ready.push([{ pack: getTotalLength(parts) }, ...parts]),
  });
  const seen = new Set<string>();
  await markAsKnown(chosen, writer, seen);
  yield [{ slot: slot.id, runs, history, timeline, isDeleted }];
  const markOf = await slot.marks();
  for (const { manifest, file } of versions) {
    const version = { ...toPortableManifest(manifest), uid: await slot.uidOf(manifest) };
    if (version.pages) version.objects = [];
    // Retention goes to the user's other computers, and not to whoever is sent an export.
    if (slot.id === CONFIG && !since) version.meta = undefined;
    if (!history) Object.assign(version, { computer: undefined, parents: [], from: [] });
    yield [{ version, mark: history ? await markOf(file) : undefined }];
    try {
      for await (const part of objects.parts(manifest, seen)) {
        signal?.throwIfAborted();
        if (part.data !== undefined || seen.has(part.digest) || archived.has(part.digest)) continue;
        seen.add(part.digest);
        for await (const _ of writeObject(slot, writer, part)) {
          signal?.throwIfAborted();
          yield* ready.splice(0);
        }
      }
    } catch (error) {
      throw await slot.explain({ file }, error);
    }
  }
  await writer.finish();
  yield* ready;
}

async function* encode(
  keyring: Keyring,
  slots: AsyncIterable<Chosen> | Chosen[],
  job: ExportJob,
): AsyncGenerator<Uint8Array> {
  yield SIGNATURE;
  let count = 0;
  const archived = new Set<string>();
  if (job.archiver) {
    const allSlots: Chosen[] = [];
    for await (const chosen of slots) allSlots.push(chosen);
    slots = allSlots;
    yield await keyring.frameBytes(toUtf8(JSON.stringify({ format: ARCHIVE_FORMAT })), ARCHIVE_FORMAT);
    count++;
    const histories = allSlots.map(({ slot, versions }) => ({ slot, manifests: versions.map((one) => one.manifest) }));
    for await (const { bytes, digests } of job.archiver(histories)) {
      yield await keyring.frame({ archive: bytes.length });
      yield bytes;
      count++;
      for (const digest of digests) archived.add(digest);
    }
  }
  for await (const chosen of slots) {
    for await (const [section, ...bytes] of sectionsOf(chosen, archived, job)) {
      yield await keyring.frame(section);
      yield* bytes;
      count++;
    }
  }
  yield await keyring.frame({ end: count });
}

async function runsOf(
  slot: Slot,
  all: Readable[],
  wanted: readonly string[],
  since: readonly string[] = [],
): Promise<Runs> {
  const ancestry = await readAncestry(
    slot,
    all.map(({ manifest }) => manifest),
  );
  const known = ancestry.reach(since);
  const runs = [...ancestry.reach(wanted).keys()].filter((run) => !known.has(run) && ancestry.runs.has(run));
  return Object.fromEntries(runs.map((run) => [run, ancestry.runs.get(run) as string[]]));
}

/** What may be skipped is read through first, since nothing can be taken back once it is written. */
function choose(slot: Slot, { history = false, onSkip }: ExportOptions): Promise<Chosen> {
  return slot.reading(undefined, async (manifest, head) => {
    const read = new Set<string>();
    async function readThrough(one: Manifest): Promise<void> {
      for await (const part of slot.objects.parts(one, read)) {
        if (!read.has(part.digest)) await slot.objects.readThrough([part]);
        read.add(part.digest);
      }
    }
    if (onSkip) await readThrough(manifest);
    if (!history || !manifest.version)
      return { slot, versions: manifest.version ? [{ ...head, manifest }] : [], history, runs: {} };
    const all = await slot.withHead(head);
    const versions = all.slice(0, 1).filter(isReadable);
    for (const version of all.slice(1)) {
      try {
        if (!isReadable(version)) throw version.error;
        if (onSkip) await readThrough(version.manifest);
        versions.unshift(version);
      } catch (error) {
        const explained = await slot.explain(version, error);
        if (!onSkip) throw explained;
        onSkip(slot.id, toProblem(explained));
      }
    }
    const ids = versions.map((version) => version.manifest.versionId);
    return { slot, versions, history, runs: await runsOf(slot, all.filter(isReadable), ids) };
  });
}

export function exportSlots(
  keyring: Keyring,
  liveSlots: Slot[],
  deletedSlots: Slot[],
  options: ExportOptions,
): AsyncGenerator<Uint8Array> {
  const slots = [...liveSlots, ...deletedSlots];
  async function* chosen(): AsyncGenerator<Chosen> {
    let { timeline } = options;
    for (const [index, slot] of slots.entries()) {
      options.signal?.throwIfAborted();
      const isDeleted = index >= liveSlots.length || undefined;
      const onSkip = isDeleted ? options.deleted?.onSkip : options.onSkip;
      const one = await choose(slot, { ...options, onSkip }).catch((error: unknown) => {
        if (!onSkip) throw error;
        onSkip(slot.id, toProblem(error));
      });
      if (one?.versions.length) {
        yield { ...one, timeline, isDeleted };
        timeline = undefined;
      }
      options.onProgress?.({ done: index + 1, total: slots.length });
    }
  }
  return encode(keyring, chosen(), options);
}

/** An export of some versions of one slot, in the order given. */
export async function* writeBundle(slot: Slot, options: BundleOptions): AsyncGenerator<Uint8Array> {
  const [head, all] = [await slot.head(), (await slot.versions()).filter(isReadable)];
  const byId = new Map(all.map((version) => [version.manifest.versionId, version]));
  const versions: Readable[] = [];
  for (const id of options.versions) {
    const version = byId.get(id) ?? (await slot.find(id, head));
    if (!isReadable(version)) throw await slot.explain(version, version.error);
    versions.push(version);
  }
  const since: Manifest[] = [];
  for (const id of options.since ?? []) {
    const version = byId.get(id);
    if (version && (await slot.isIntact(version))) since.push(version.manifest);
  }
  const runs = await runsOf(slot, all, options.versions, options.since);
  yield* encode(slot.keyring, [{ slot, versions, history: true, runs, since }], options);
}
