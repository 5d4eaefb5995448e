import { z } from 'zod';
import { SlotkeeperError } from '../../../../shared/errors.ts';
import { isFormattedText, msg, type FormattedText } from '../../../../shared/messages/text.ts';
import type { IndexEntry, SlotState } from '../../../engines/layout.ts';
import type { NewObject, ObjectInfo } from '../../../store/index.ts';
import { fileFrom, sha256, type ChunkStream, type SlotFile } from '../../../filesystem/slot-file.ts';

/** Format 1 differs in that it lists every path, knows one source, and names versions by their numbers. */
export const RECORD_FORMAT = 2;

const time = z.number().min(-8.64e15).max(8.64e15);
const paths = z.array(z.string());
const version = z.union([z.string(), z.int()]);
export const factsSchema = z
  .object({
    location: z.string(),
    level: z.string(),
    money: z.string(),
    playTime: z.number(),
    pinnedFields: z.array(z.object({ label: z.string(), value: z.string() })),
  })
  .partial();
const recordSchema = z.object({
  format: z.literal([1, RECORD_FORMAT]),
  /** The slot's id when the version was made. Coming back from the trash may give it another. */
  id: z.string(),
  layout: z.string(),
  /** The name that the game or its layout gave it. */
  name: z.string(),
  /** Like the other lists of paths, in the form of `compact`. */
  paths,
  emptyFolders: paths.optional(),
  /** The object that it opens on. */
  main: z.string().optional(),
  /** Tells that the files are unchanged without reading them. Absent where their times are too fresh to prove it. */
  stamp: z.string().optional(),
  content: z.string(),
  entry: z.object({ index: z.string(), base64: z.string(), digest: z.string().optional() }).optional(),
  whole: z.boolean().optional(),
  /** When the game saved it, or when we wrote it. */
  updated: time,
  byUs: z.boolean().optional(),
  damage: z
    .object({
      code: z.string(),
      text: z.custom<FormattedText>(isFormattedText),
      object: z.string().optional(),
      /** Absent in a copy of a damaged slot. */
      lastIntact: version.optional(),
    })
    .optional(),
  /** The version before, where this one has lost a file, a third of its size, or play time. */
  shrunkFrom: version.optional(),
  /** With `shrunkFrom`: only its play time shows the loss. */
  isRewound: z.boolean().optional(),
  /** The files were still changing when they were copied. Counts such versions in a row, this one included. */
  torn: z.int().optional(),
  /** Its files differ from the previous version's only in which of them form the slot. */
  isRegrouping: z.boolean().optional(),
  facts: factsSchema.optional(),
  /** The names of the sources that were there. */
  sources: z.array(z.string()).default(['']),
  /** What may have been the slot's, but was unreadable or left out. */
  unseen: paths.optional(),
  /** All that the slot has ever gained and lost by regrouping, and not by the game. */
  joined: paths.optional(),
  ceded: paths.optional(),
});
const traitsSchema = z.object({
  modified: time.optional(),
  mode: z.int().min(0).max(0o777).optional(),
  path: z.string().optional(),
  stamp: z.string().optional(),
});

/** What a version in the history says of its slot, beside the files' bytes. */
export type SlotRecord = z.infer<typeof recordSchema>;

export function keptByNewer(): SlotkeeperError {
  return new SlotkeeperError(
    'too-new',
    msg('These saves were kept by a newer Slotkeeper, and are left untouched. Update Slotkeeper to use them.'),
  );
}

/** Undefined for what is no record. */
export function toRecord(meta: unknown): SlotRecord | undefined {
  if (Number((meta as { format?: unknown } | undefined)?.format) > RECORD_FORMAT) throw keptByNewer();
  return recordSchema.safeParse(meta).data;
}

export function getIndexEntry({ entry }: SlotRecord): IndexEntry | undefined {
  return entry && { index: entry.index, bytes: Buffer.from(entry.base64, 'base64') };
}

/** Reads no bytes until a file is asked for them. */
export function toState<Info extends ObjectInfo>(
  record: SlotRecord,
  stored: readonly Info[],
  stream: (object: Info) => ChunkStream,
): SlotState {
  const fileOf = (object: Info): SlotFile => ({
    ...traitsSchema.safeParse(object.meta).data,
    ...fileFrom(object.name, object, () => stream(object)),
  });
  const objects = new Map(stored.map((object) => [object.name, fileOf(object)]));
  return { objects, emptyFolders: record.emptyFolders, whole: record.whole, entry: getIndexEntry(record) };
}

export function toStored({ objects }: SlotState): Map<string, NewObject> {
  function stored({ bytes, size, digest, stream, modified, mode, path, stamp }: SlotFile): NewObject {
    const meta = { modified, mode, path, stamp };
    return bytes ? { encoding: 'bytes', bytes, meta } : { encoding: 'bytes', size, digest, stream, meta };
  }
  return new Map(Array.from(objects, ([name, file]) => [name, stored(file)]));
}

/** Equal for equal names and bytes. */
export function contentDigest({
  objects,
  emptyFolders = [],
}: {
  objects: ReadonlyMap<string, { digest: string }>;
  emptyFolders?: string[];
}): string {
  const lines = Array.from(objects, ([name, { digest }]) => `${digest} ${name}`);
  return sha256([...lines, ...emptyFolders.map((name) => `${name}/`)].sort().join('\0'));
}
