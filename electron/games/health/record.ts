// `health.json`: what this computer has observed of a game, and what its user has dismissed. No save depends on it.
// The app's own directory has one too, for the issues that concern no single game.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { compareSeverity, ISSUE_KINDS, recoverySchema } from '../../../shared/health.ts';
import type { HealthIssue, IssueKind, IssueReport } from '../../../shared/health.ts';
import { withFormattedText } from '../../../shared/messages/format.ts';
import { isFormattedText, type FormattedText } from '../../../shared/messages/text.ts';
import { readStateFile, writeStateFile } from '../../filesystem/state-file.ts';
import { withLock } from '../../filesystem/lock.ts';

const FILE_NAME = 'health.json';
/** The files that the record replaces. */
const LEGACY_FILES = { notes: join('history', 'noticed.json'), overview: 'overview.json' };
const MAX_DISMISSALS = 10_000;

const issueSchema = z.object({
  id: z.string(),
  kind: z.enum(ISSUE_KINDS),
  text: z.custom<FormattedText>(isFormattedText),
  slot: z.string().optional(),
  subject: z.string().optional(),
  recovery: recoverySchema.optional(),
});
const lossSchema = z.object({
  kind: z.enum(['damaged', 'shrunk', 'rewound', 'deleted']),
  /** The last version that showed the loss. */
  version: z.int(),
  lastGood: z.int().optional(),
});
const statisticsSchema = z.object({
  slots: z.number(),
  versions: z.number().optional(),
  disk: z.number(),
  lastSaved: z.number().optional(),
  lastPlayed: z.number().optional(),
});
const reportedSchema = z.object({
  saves: z.record(z.string(), z.string().optional()).optional(),
  deleted: z.array(z.string()).optional(),
  /** The roots of sources. */
  missing: z.array(z.string()).optional(),
});
const linksSchema = z.array(z.tuple([z.string(), z.string()])).default([]);
const timesSchema = z.record(z.string(), z.number());

const recordSchema = z.object({
  format: z.literal(1),
  /** As last reported, including dismissed ones. */
  issues: z.array(issueSchema).catch([]),
  /** The ids of issues and warnings. */
  dismissed: z.array(z.string()).default([]),
  /** By slot id in the store: the loss that a later version has superseded. */
  losses: z.record(z.string(), lossSchema).default({}),
  /** By `getVersionKey`: when the game's deletion of the slot was observed. */
  deletions: timesSchema.default({}),
  /** By `getVersionKey`: the root of the source that was found emptied or deleted, with the slot in it. */
  wipes: z.record(z.string(), z.string()).default({}),
  /** The highest slot id in the store at the last scan and, by that id, when each recent slot was first observed. */
  additions: z.object({ maxSlotKey: z.number(), times: timesSchema }).optional(),
  /** Of the last saves that got no version because the disk was full. */
  refusedSaveTimes: z.array(z.number()).default([]),
  /** By slot id: the edits that were last checked for being overwritten. */
  checkedEdits: z.record(z.string(), z.string()).default({}),
  /** By path, the targets of saves that are symbolic links. A version may come from elsewhere, and is not trusted with that. */
  links: linksSchema,
  statistics: statisticsSchema.optional(),
  /** Of the game's files, when all of them had a version. */
  fingerprint: z.string().optional(),
  /** What a watcher that starts need not report. */
  reported: reportedSchema.optional(),
});

export type HealthRecord = z.infer<typeof recordSchema>;
export type Loss = z.infer<typeof lossSchema>;
export type Reported = z.infer<typeof reportedSchema>;

/** Identifies a slot's state until it gets another version. */
export function getVersionKey({ id, version }: { id: string; version: number }): string {
  return `${id} ${version}`;
}

/** One id serves all that befalls a slot after the version `lastGood`. */
export function getLossId(slotKey: string, lastGood = 0): string {
  return `loss ${slotKey} ${lastGood}`;
}

function migrateDismissal(dismissal: string): string {
  const [kind, slotKey = '', version] = dismissal.split(' ');
  if (kind === 'deleted') return getLossId(slotKey, Number(version));
  return kind === 'shrunk' ? getLossId(slotKey, Number(version) - 1) : dismissal;
}

/** The fingerprint is dropped, so that the game is checked again and its issues are stored. */
function readLegacyFiles(directory: string): HealthRecord {
  const notesSchema = z.object({ deleted: timesSchema, dismissed: z.array(z.string()), links: linksSchema });
  const overviewSchema = z.object({ overview: statisticsSchema, reported: reportedSchema.optional() });
  const notes = readStateFile(join(directory, LEGACY_FILES.notes), notesSchema);
  const cached = readStateFile(join(directory, LEGACY_FILES.overview), overviewSchema);
  return recordSchema.parse({
    format: 1,
    dismissed: notes?.dismissed.map(migrateDismissal),
    deletions: notes?.deleted,
    links: notes?.links,
    statistics: cached?.overview,
    reported: cached?.reported,
  });
}

export function readHealthRecord(directory: string): HealthRecord {
  return readStateFile(join(directory, FILE_NAME), recordSchema) ?? readLegacyFiles(directory);
}

/** Locks and writes only if `getChanges` changes something. It may be called twice. */
export async function updateHealthRecord(
  directory: string,
  getChanges: (record: HealthRecord) => Partial<HealthRecord>,
): Promise<void> {
  function getUpdatedRecord(): HealthRecord | undefined {
    const record = readHealthRecord(directory);
    const updated = { ...record, ...getChanges(record) };
    const asStored = (value: unknown): unknown => JSON.parse(JSON.stringify([value]));
    const isUnchanged = (key: keyof HealthRecord) =>
      updated[key] === record[key] || isDeepStrictEqual(asStored(updated[key]), asStored(record[key]));
    return recordSchema.keyof().options.every(isUnchanged) ? undefined : updated;
  }
  if (!getUpdatedRecord()) return;
  await withLock(directory, async () => {
    const updated = getUpdatedRecord();
    if (!updated) return;
    await writeStateFile(join(directory, FILE_NAME), updated);
    for (const name of Object.values(LEGACY_FILES)) await rm(join(directory, name), { force: true });
  });
}

function getIssueId({ id, kind, subject, slot }: Omit<IssueReport, 'text'>): string {
  return id ?? `${kind} ${subject ?? slot ?? ''}`;
}

/** A dismissal ends with its issue, so that a recurrence is reported. One with an explicit `id` is permanent. */
export function replaceIssues(record: HealthRecord, kinds: readonly IssueKind[], reports: readonly IssueReport[]) {
  const reported = reports.map((report) => {
    return { ...report, id: getIssueId(report), text: withFormattedText(report.text) };
  });
  const issues = [...record.issues.filter(({ kind }) => !kinds.includes(kind)), ...reported].sort(compareSeverity);
  const remainingIds = new Set(issues.map(({ id }) => id));
  const endedIds = record.issues
    .filter(({ id, ...issue }) => !remainingIds.has(id) && id === getIssueId(issue))
    .map(({ id }) => id);
  return { issues, dismissed: record.dismissed.filter((id) => !endedIds.includes(id)) };
}

/**
 * Replaces the stored issues of `kinds`: an empty list resolves them. `directory` is a game's in the app's directory,
 * or the app's directory itself.
 */
export function reportIssues(
  directory: string,
  kinds: readonly IssueKind[],
  reports: readonly IssueReport[],
): Promise<void> {
  return updateHealthRecord(directory, (record) => replaceIssues(record, kinds, reports));
}

export function addDismissals({ dismissed }: HealthRecord, ids: readonly string[]): string[] {
  return [...new Set([...dismissed, ...ids])].slice(-MAX_DISMISSALS);
}

export function dismissIssues(directory: string, ids: readonly string[]): Promise<void> {
  return updateHealthRecord(directory, (record) => ({ dismissed: addDismissals(record, ids) }));
}

/** Most severe first. */
export function getOpenIssues({ issues, dismissed }: HealthRecord): HealthIssue[] {
  const dismissedIds = new Set(dismissed);
  return issues.filter(({ id }) => !dismissedIds.has(id));
}
