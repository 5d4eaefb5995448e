import type { VersionFacts, VersionSummary } from '../../shared/model.ts';
import { STANDARD_FIELD_IDS } from '../../shared/slot-fields.ts';

/** A version, or a run of the game's saves folded into one row. */
export interface Entry {
  key: string;
  /** Newest first. */
  versions: VersionSummary[];
  newest: VersionSummary;
  oldest: VersionSummary;
  /** Absent for a single version. */
  unfolded?: boolean;
  /** Part of an unfolded run. */
  nested?: boolean;
}

const SHORTEST_RUN = 3;

/** Cheaper than a `Date` for each version: times within one quarter of an hour share a day in every time zone. */
const QUARTER_HOUR_MS = 15 * 60_000;

export function isSameDay({ time: a }: VersionSummary, { time: b }: VersionSummary): boolean {
  if (Math.floor(a / QUARTER_HOUR_MS) === Math.floor(b / QUARTER_HOUR_MS)) return true;
  return new Date(a).toDateString() === new Date(b).toDateString();
}

export const listSingleEntries = (history: readonly VersionSummary[]) => history.map((version) => single(version));

function single(version: VersionSummary, nested = false): Entry {
  return { key: String(version.version), versions: [version], newest: version, oldest: version, nested };
}

/** The current version and those that stand out keep their own rows. A run stays within a day, and is named by its oldest version. */
export function foldRuns(history: readonly VersionSummary[], unfolded: ReadonlySet<string>): Entry[] {
  const routine = (version: VersionSummary | undefined) =>
    version !== history[0] &&
    version?.reason === 'save' &&
    !version.isRegrouping &&
    !version.pinned &&
    !version.label &&
    !version.damage &&
    (version.milestones ?? []).every((milestone) => milestone === 'first');
  const groups: VersionSummary[][] = [];
  for (const version of history) {
    const group = groups.at(-1);
    const previous = group?.at(-1);
    const continuesRun = previous && routine(version) && routine(previous) && previous.aside === version.aside;
    if (continuesRun && isSameDay(previous, version)) group?.push(version);
    else groups.push([version]);
  }
  return groups.flatMap((versions) => {
    if (versions.length < SHORTEST_RUN) return versions.map((version) => single(version));
    const [newest, oldest] = [versions[0], versions.at(-1)] as [VersionSummary, VersionSummary];
    const key = `run ${oldest.version}`;
    const run: Entry = { key, versions, newest, oldest, unfolded: unfolded.has(key) };
    return run.unfolded ? [run, ...versions.map((version) => single(version, true))] : [run];
  });
}

/** What an entry's changes are counted from. A run that begins the history starts from its own first version. */
export function getBaseVersion(
  history: readonly VersionSummary[],
  { newest, oldest }: Pick<Entry, 'newest' | 'oldest'>,
): number | undefined {
  return versionBefore(history, oldest.version) ?? (newest === oldest ? undefined : oldest.version);
}

/** Its parent, or else the nearest earlier version that can be read. */
export function versionBefore(history: readonly VersionSummary[], version: number): number | undefined {
  const index = history.findIndex((other) => other.version === version);
  const { parents, aside, reason } = history[index] ?? {};
  const readable = history.filter(({ damage }) => !damage);
  const parent = readable.find(({ versionId }) => versionId !== undefined && versionId === parents?.[0]);
  // What was imported into an existing history has higher numbers than the saves that followed it.
  if (aside && reason === 'import') return (parent ?? history.slice(index + 1).find(({ damage }) => !damage))?.version;
  return (parent ?? readable.find((other) => other.version < version && (aside || !other.aside)))?.version;
}

export function countChangedFacts(before: VersionFacts = {}, after: VersionFacts = {}): number {
  const changedKeys = STANDARD_FIELD_IDS.filter((id) => after[id] !== undefined && after[id] !== before[id]);
  const changedFields = (after.pinnedFields ?? []).filter(
    ({ label, value }) => before.pinnedFields?.find((field) => field.label === label)?.value !== value,
  );
  return changedKeys.length + changedFields.length;
}
