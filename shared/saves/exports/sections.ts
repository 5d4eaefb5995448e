// Reads an export's frames, which come from a stranger, and finds where its objects lie.
import { withLocation, SlotkeeperError } from '../../errors.ts';
import { tooLarge } from '../../limits.ts';
import { msg } from '../../messages/text.ts';
import type { SlotId } from '../../model.ts';
import type { FileInfo } from '../backend.ts';
import { sameBytes, sliceSource } from '../bytes.ts';
import type { PackSource } from '../chunks/pack.ts';
import { ChunkStore } from '../chunks/chunk-store.ts';
import { badChecksum } from '../errors.ts';
import type { Runs } from '../history/ancestry.ts';
import { frameLength, Keyring, getLockId, removeFrame } from '../keyring.ts';
import { ARCHIVE_FORMAT } from '../marker.ts';
import type { Platform } from '../platform.ts';
import { Objects } from '../read/objects.ts';
import {
  validateShape,
  count,
  is,
  manifestShape,
  createObjectShape,
  optional,
  createRecordShape,
  text,
  versionIds,
} from '../read/shapes.ts';
import { STANDING, type ByteSource, type Job } from '../types.ts';
import type { Incoming } from '../write/copy.ts';
import { SIGNATURE } from './signature.ts';
import type { Section } from './write.ts';

/** Of the format byte in a frame. */
const FORMAT_OFFSET = 8;
const MAX_FRAME = 128 * 1024 * 1024;

export const slotId = is((id: string) => typeof id === 'string' && (!id.startsWith('/') || STANDING.includes(id)));
const SHAPES = {
  slot: createObjectShape({ slot: slotId, runs: createRecordShape(versionIds) }),
  version: createObjectShape({
    version: manifestShape,
    mark: optional(createObjectShape({ label: text, pinned: is((it) => typeof it === 'boolean') })),
  }),
  pack: createObjectShape({ pack: count }),
  archive: createObjectShape({ archive: count }),
  end: createObjectShape({ end: count }),
};

/** A file that starts almost like an export is one, with damage. */
export async function startsLikeExport(source: ByteSource): Promise<boolean> {
  const start = await source.read(0, SIGNATURE.length);
  return SIGNATURE.filter((byte, at) => start[at] === byte).length >= SIGNATURE.length - 1;
}

async function frameAt(source: ByteSource, position: number): Promise<Uint8Array> {
  const length = frameLength(await source.read(position, 4));
  if (position + length > source.size) throw badChecksum(source.name);
  if (length > MAX_FRAME) throw withLocation(source.name, tooLarge(MAX_FRAME));
  return source.read(position, length);
}

/** Deriving a key is slow, and a backup folder has many files under one. */
let last: { password: string; keyring: Keyring } | undefined;

export async function openFirstFrame(source: ByteSource, platform: Platform, password?: string) {
  if (!(await startsLikeExport(source))) {
    throw new SlotkeeperError('unknown-format', msg('{name} is not a Slotkeeper export.', { name: source.name }));
  }
  if (!sameBytes(await source.read(0, SIGNATURE.length), SIGNATURE)) throw badChecksum(source.name);
  const frame = await frameAt(source, SIGNATURE.length);
  const sealed = await removeFrame(platform, frame);
  if (!sealed) throw badChecksum(source.name);
  const lock = getLockId(sealed);
  const known = last?.password === password && last?.keyring.lock === lock ? last?.keyring : undefined;
  const keyring = known ?? (await Keyring.open(platform, source.name, lock && password, lock));
  if (lock && password) last = { password, keyring };
  return { keyring, format: sealed[4], frame };
}

export interface ExportedHistory extends Incoming {
  id: SlotId;
  history: boolean;
  /** Unchecked. */
  timeline?: unknown;
  isDeleted: boolean;
  packs: FileInfo[];
  /** Shared by all slots of the export. `objects` reads them once `readSections` has checked them. */
  archiveFiles: ByteSource[];
}

function packSource(source: ByteSource, keyring: Keyring, packs: FileInfo[]): PackSource & { files: Objects['files'] } {
  const read = (_kind: string, name: string, start = 0, length = Infinity) => {
    const { size = 0 } = packs.find((pack) => pack.name === name) ?? {};
    return source.read(Number.parseInt(name.slice(1)) + start, Math.max(0, Math.min(length, size - start)));
  };
  return { keyring, files: { place: () => source.name, list: () => packs, stat: () => undefined, read } };
}

/** A section, and the offset at which its frame ends. */
export interface LocatedSection {
  section: Section;
  end: number;
}

/** The offset of the next frame. */
export function skipSection({ section, end }: LocatedSection): number {
  return end + ('pack' in section ? section.pack : 'archive' in section ? section.archive : 0);
}

export async function readSection(source: ByteSource, keyring: Keyring, offset: number): Promise<LocatedSection> {
  const frame = await frameAt(source, offset);
  // Without a decoder for archives, this frame is refused below as too new.
  const isHeader = offset === SIGNATURE.length && frame[FORMAT_OFFSET] === ARCHIVE_FORMAT;
  if (isHeader && keyring.platform.openArchive)
    return { section: { format: ARCHIVE_FORMAT }, end: offset + frame.length };
  const value = await keyring.readFrame(source.name, frame);
  const kind = (Object.keys(SHAPES) as (keyof typeof SHAPES)[]).find((key) => Object.hasOwn(value ?? {}, key));
  return { section: validateShape<Section>(source.name, SHAPES[kind ?? 'slot'], value), end: offset + frame.length };
}

async function* readAllSections(source: ByteSource, keyring: Keyring): AsyncGenerator<LocatedSection> {
  let offset = SIGNATURE.length;
  for (let index = 0; ; index++) {
    const located = await readSection(source, keyring, offset);
    const { section, end } = located;
    if ('end' in section) {
      if (section.end !== index || end !== source.size) throw badChecksum(source.name);
      return;
    }
    yield located;
    offset = skipSection(located);
  }
}

/** Groups sections by slot, and reads no pack. `packSuffix` makes the packs' names unique among several sources. */
export async function collectSlots(
  source: ByteSource,
  keyring: Keyring,
  sections: AsyncIterable<LocatedSection>,
  { signal }: Job,
  packSuffix = '',
): Promise<ExportedHistory[]> {
  const slots: ExportedHistory[] = [];
  const archiveFiles: ByteSource[] = [];
  for await (const { section, end } of sections) {
    signal?.throwIfAborted();
    const slot = slots.at(-1);
    if ('slot' in section) {
      const packs: FileInfo[] = [];
      const from = packSource(source, keyring, packs);
      const runs: Runs = Object.fromEntries(Object.entries(section.runs).filter(([run]) => /^[\da-f]{16}$/.test(run)));
      const objects = new Objects(from.files, keyring, new ChunkStore(from));
      slots.push({
        id: section.slot,
        history: section.history === true,
        timeline: section.timeline,
        isDeleted: section.isDeleted === true,
        runs,
        versions: [],
        packs,
        archiveFiles,
        objects,
      });
    } else if ('archive' in section) archiveFiles.push(sliceSource(source, end, section.archive));
    else if ('format' in section) continue;
    else if (!slot) throw badChecksum(source.name);
    else if ('version' in section) slot.versions.push({ manifest: section.version, mark: section.mark });
    else if ('pack' in section)
      slot.packs.push({ name: `@${end}${packSuffix}`, size: section.pack, modified: 0, arrived: 0 });
  }
  return slots;
}

/** Checks every frame and every pack. Whether the packs hold all that the versions need is for the caller to find. */
export async function readSections(source: ByteSource, keyring: Keyring, { signal }: Job): Promise<ExportedHistory[]> {
  const slots = await collectSlots(source, keyring, readAllSections(source, keyring), { signal });
  const archiveFiles = slots[0]?.archiveFiles ?? [];
  const opened = archiveFiles.length > 0 ? await keyring.platform.openArchive?.(archiveFiles) : undefined;
  if (opened?.isIntact === false) throw badChecksum(source.name);
  for (const { objects, packs, versions } of slots) {
    if (opened) objects.files.archive = async () => opened.archive;
    const pieces = await (await objects.pieces()).load(packs);
    for (const pack of pieces.packs.values()) {
      signal?.throwIfAborted();
      await pieces.audit(pack);
      if (pack.flawed) throw badChecksum(source.name);
    }
    const ids = new Set(versions.map(({ manifest }) => manifest.versionId));
    if (ids.size === 0 || ids.size < versions.length) throw badChecksum(source.name);
  }
  return slots;
}
