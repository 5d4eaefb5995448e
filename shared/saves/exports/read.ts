import { withLocation } from '../../errors.ts';
import { MAX_BYTES, tooLarge } from '../../limits.ts';
import type { SlotId } from '../../model.ts';
import { collectStream } from '../bytes.ts';
import { badChecksum } from '../errors.ts';
import { OVERHEAD, type Keyring } from '../keyring.ts';
import { emptyManifest, listEntries, type Entry, type Manifest } from '../manifest.ts';
import type { Platform } from '../platform.ts';
import { validateShape, createListShape, createObjectShape, slotMembers } from '../read/shapes.ts';
import type { ByteSource, VersionChange, Digested, Job, StoredObject, VersionInfo } from '../types.ts';
import type { Incoming } from '../write/copy.ts';
import { openFirstFrame, readSections, slotId } from './sections.ts';
import { SIGNATURE } from './signature.ts';

export { startsLikeExport } from './sections.ts';

export interface ExportedSlot {
  /** Its id where it came from, or `SETTINGS`, `TEMPLATE` or `CONFIG`. */
  id: SlotId;
  dataVersion?: number;
  /** Its current version. */
  info: VersionInfo;
  /** Takes an object of `info`, as it is. */
  stream(object: Digested): AsyncIterable<Uint8Array>;
  /** Reads its bytes, as the change that makes a slot of them. */
  load(): Promise<VersionChange & { objects: Map<string, StoredObject> }>;
  /** If the export holds it. */
  history?: Incoming & { timeline?: unknown; isDeleted?: boolean };
}

export interface ImportOptions extends Job {
  password?: string;
  /** Is given each object that is not plain bytes, and throws to refuse the file. */
  check?: (object: StoredObject) => void;
}

/** All of the change that imports a slot, but its bytes. */
export function importChange({
  name,
  note,
  tags,
  created,
  updated,
  playTime,
  dataVersion,
  facts,
  meta,
}: VersionInfo): VersionChange {
  return { reason: 'import', details: { name, note, tags }, created, updated, playTime, dataVersion, facts, meta };
}

function toExported(id: SlotId, info: Manifest, stream: ExportedSlot['stream'], history?: Incoming): ExportedSlot {
  const read = (object: Entry) =>
    object.size > MAX_BYTES ? Promise.reject(withLocation(object.name, tooLarge())) : collectStream(stream(object));
  async function load() {
    const objects = new Map<string, StoredObject>();
    for (const object of info.objects) {
      objects.set(object.name, { encoding: object.encoding, meta: object.meta, bytes: await read(object) });
    }
    return { ...importChange(info), objects, thumbnail: info.thumbnail && (await read(info.thumbnail)) };
  }
  return { id, dataVersion: info.dataVersion, info, stream, load, history };
}

const format1 = createObjectShape({ slots: createListShape(createObjectShape({ id: slotId, ...slotMembers })) });

/** One index, and then each object, sealed, in its order. */
async function readFormat1(source: ByteSource, keyring: Keyring, frame: Uint8Array): Promise<ExportedSlot[]> {
  type Index = { slots: (Manifest & { id: SlotId })[] };
  const { slots } = validateShape<Index>(source.name, format1, await keyring.readFrame(source.name, frame));
  const overhead = OVERHEAD[keyring.lock ? 'encrypted' : 'plain'];
  const starts = new Map<Digested, number>();
  let position = SIGNATURE.length + frame.length;
  for (const object of slots.flatMap(listEntries)) {
    if (object.size > MAX_BYTES) throw withLocation(source.name, tooLarge());
    starts.set(object, position);
    position += object.size + overhead;
  }
  if (position !== source.size) throw badChecksum(source.name);
  async function* stream(object: Digested): AsyncGenerator<Uint8Array> {
    const sealed = await source.read(starts.get(object) as number, object.size + overhead);
    yield await keyring.unsealObject(source.name, sealed, object.digest);
  }
  return slots.map(({ id, name, note, tags, created, updated, playTime, dataVersion, meta, objects, thumbnail }) => {
    const known = { name, note, tags, created, updated, playTime, dataVersion, meta, objects, thumbnail };
    return toExported(id, { ...emptyManifest(), ...known, time: updated }, stream);
  });
}

async function readFormat2(source: ByteSource, keyring: Keyring, job: Job): Promise<ExportedSlot[]> {
  const exported: ExportedSlot[] = [];
  for (const slot of await readSections(source, keyring, job)) {
    const info = await slot.objects.expand(slot.versions.at(-1)?.manifest as Manifest);
    exported.push(toExported(slot.id, info, (object) => slot.objects.stream(object), slot.history ? slot : undefined));
  }
  return exported;
}

async function checkSlot(file: string, { id, info, history, stream }: ExportedSlot, { check, signal }: ImportOptions) {
  const seen = new Set<string>();
  for (const { manifest } of history?.versions ?? [{ manifest: info as Manifest }]) {
    for (const object of listEntries(await (history?.objects.expand(manifest) ?? manifest))) {
      signal?.throwIfAborted();
      const key = `${object.digest} ${object.size} ${object.encoding} ${object.data}`;
      if (history && (seen.has(key) || !seen.add(key))) continue;
      if (object.encoding === 'bytes' || !check) {
        for await (const _ of stream(object)) signal?.throwIfAborted();
        continue;
      }
      const bytes = object.size > MAX_BYTES ? undefined : await collectStream(stream(object));
      try {
        if (!bytes) throw tooLarge();
        check({ encoding: object.encoding, meta: object.meta, bytes });
      } catch (error) {
        throw withLocation(`${file}, ${id}/${object.name}`, error);
      }
    }
  }
}

/** Checks the whole file, and each object with `check`, before it returns any slot. */
export async function openExport(
  source: ByteSource,
  platform: Platform,
  options: ImportOptions = {},
): Promise<ExportedSlot[]> {
  const { keyring, format, frame } = await openFirstFrame(source, platform, options.password);
  const slots = await (format === 1 ? readFormat1(source, keyring, frame) : readFormat2(source, keyring, options));
  for (const [index, slot] of slots.entries()) {
    await checkSlot(source.name, slot, options);
    options.onProgress?.({ done: index + 1, total: slots.length });
  }
  return slots;
}
