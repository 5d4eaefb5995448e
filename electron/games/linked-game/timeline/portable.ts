// Snapshots and their marks as exports and the backup carry them. docs/file-formats.md#snapshots specifies the form.
import { z } from 'zod';
import { badChecksum } from '../../../../shared/saves/errors.ts';
import { SnapshotLog, type SnapshotMark, type SnapshotNote } from '../../../../shared/saves/history/snapshot-log.ts';
import { factsSchema, keptByNewer } from '../snapshot/record.ts';

const FORMAT = 1;

export interface PortableTimeline {
  format: typeof FORMAT;
  notes: SnapshotNote[];
  marks: [snapshotId: string, mark: SnapshotMark][];
}

const id = z.string().regex(/^[\da-f]{16}$/);
const text = z.string().max(4096);
const flag = z.boolean().optional();
const snapshotSchema = z.object({
  id,
  time: z.number().min(-8.64e15).max(8.64e15),
  computer: z.object({ id: text, name: text }).optional(),
  slots: z.record(z.string(), text.nullable()),
  summary: z.object({
    reason: z.enum(['create', 'save', 'edit', 'restore', 'import', 'migrate', 'duplicate', 'reset', 'details']),
    slot: text.optional(),
    name: text.optional(),
    facts: factsSchema.optional(),
    factsKey: text.optional(),
    hasPicture: flag,
    isEstimated: flag,
    isLoss: flag,
    isRegrouping: flag,
    sequence: z.int(),
    clock: z.object({ played: z.number(), sitting: z.number(), breaks: z.int() }),
    sources: z.array(text),
  }),
});
export const timelineSchema = z.object({
  format: z.literal(FORMAT),
  notes: z.array(z.object({ format: z.literal(1), snapshots: z.array(snapshotSchema), removed: z.array(id) })),
  marks: z.array(z.tuple([id, z.object({ pinned: z.boolean(), label: text, changeCount: z.int().optional() })])),
});

export function createPortableTimeline(
  notes: Iterable<SnapshotNote>,
  marks: ReadonlyMap<string, SnapshotMark> = new Map(),
): PortableTimeline {
  return { format: FORMAT, notes: [...notes], marks: [...marks] };
}

/** `fileName` is for the error. */
export function parsePortableTimeline(value: unknown, fileName: string): PortableTimeline {
  if (Number((value as { format?: unknown } | null)?.format) > FORMAT) throw keptByNewer();
  const { data } = timelineSchema.safeParse(value);
  if (!data) throw badChecksum(fileName);
  return data;
}

export interface IncomingTimeline {
  log: SnapshotLog;
  marks: ReadonlyMap<string, SnapshotMark>;
}

/** `parts` come from one history. */
export function joinPortableTimelines(parts: readonly PortableTimeline[]): IncomingTimeline {
  const notes = parts.flatMap((part) => part.notes);
  return {
    log: new SnapshotLog(new Map(notes.map((note, index) => [String(index), note]))),
    marks: new Map(parts.flatMap(({ marks }) => marks)),
  };
}
