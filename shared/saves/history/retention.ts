// Which versions stay. Nothing here asks what time it is: age is counted in time played, from the versions themselves.
import { SlotkeeperError } from '../../errors.ts';
import { msg } from '../../messages/text.ts';
import type { Milestone, Reason, Retention } from '../../model.ts';
import type { Clock, Manifest } from '../manifest.ts';
import type { Ancestry } from './ancestry.ts';

export const DEFAULT_RETENTION: Retention = { latest: 20, hourly: 48, daily: 90 };

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** A longer pause between two saves ends a sitting, and does not count as play. */
export const SESSION_GAP = 30 * MINUTE;
export const RECENT = 10 * MINUTE;
export const UNDO_PERIOD = 30 * DAY;
const MANUAL: Reason[] = ['edit', 'restore', 'import', 'reset'];

/** A slot that falls to this share of its size, by at least so many bytes, has shrunk sharply. */
const [SHRUNK_SHARE, SHRUNK_BYTES] = [2 / 3, 16];

export type Aged = Pick<Manifest, 'versionId' | 'time' | 'reason' | 'changed' | 'size' | 'clock' | 'computer' | 'flaw'>;

export function checkRetention({ latest, hourly, daily, keepAll, budget }: Retention): Retention {
  if ([latest - 1, hourly, daily, (budget ?? 1) - 1].every((count) => Number.isSafeInteger(count) && count >= 0)) {
    return { latest, hourly, daily, ...(keepAll && { keepAll: true }), ...(budget && { budget }) };
  }
  throw new SlotkeeperError(
    'invalid-value',
    msg('Retention takes whole numbers: latest from 1, hourly and daily from 0, and a budget in bytes from 1.'),
  );
}

export function shrankSharply(before: number, after: number): boolean {
  return after <= before * SHRUNK_SHARE && before - after >= SHRUNK_BYTES;
}

const START: Clock = { played: 0, sitting: 0, breaks: 0 };

/** The clock of the version that follows `base`. */
export function advanceClock(base: Aged, next: Pick<Aged, 'time' | 'computer'>, breaks: boolean): Clock {
  if (!base.versionId) return START;
  const [clock, gap] = [base.clock ?? START, next.time - base.time];
  const elsewhere = base.computer && next.computer && base.computer.id !== next.computer.id;
  const paused = Boolean(gap > SESSION_GAP || gap < -MINUTE || elsewhere);
  const played = clock.played + (paused ? 0 : Math.max(0, gap));
  return { played, sitting: clock.sitting + Number(paused), breaks: clock.breaks + Number(breaks) };
}

/** Oldest first. Versions of format 1 have no clock, and get one by counting back from the next. */
function clocksOf(line: readonly Aged[]): Clock[] {
  const clocks: Clock[] = [];
  for (let index = line.length - 1; index >= 0; index--) {
    const [version, next, later] = [line[index] as Aged, line[index + 1], clocks[index + 1]];
    if (version.clock || !next?.versionId || !later || next.clock) clocks[index] = version.clock ?? START;
    else {
      const { played, sitting, breaks } = advanceClock(version, next, shrankSharply(version.size, next.size));
      clocks[index] = {
        played: later.played - played,
        sitting: later.sitting - sitting,
        breaks: later.breaks - breaks,
      };
    }
  }
  return clocks;
}

export interface Verdict {
  milestones: Milestone[];
  /** It is what undoes a recent edit, restore or import. */
  undoes?: boolean;
  /** Its age alone keeps it. */
  stays?: boolean;
  /** It is from the last ten minutes of play, by its slot's clock. */
  isRecent?: boolean;
}

const changesNothing = ({ reason, changed }: Aged) => reason === 'save' && changed.length === 0;

/** The last version of each of the newest periods. Periods without a save do not count, so a pause thins nothing. */
function lastOfPeriods(line: readonly Aged[], count: number, periodOf: (time: number) => number): Aged[] {
  const last = new Map<number, Aged>();
  for (const version of line.toReversed()) {
    if (last.size < count && !last.has(periodOf(version.time))) last.set(periodOf(version.time), version);
  }
  return [...last.values()];
}

function keptByCount(saves: readonly Aged[], { latest, hourly, daily }: Retention): Aged[] {
  return [
    ...saves.slice(-latest),
    ...lastOfPeriods(saves, hourly, (time) => Math.floor(time / HOUR)),
    ...lastOfPeriods(saves, daily, (time) => Math.floor(time / DAY)),
    ...lastOfPeriods(saves, Infinity, (time) => new Date(time).getUTCFullYear() * 12 + new Date(time).getUTCMonth()),
  ];
}

/** Going back to any moment loses at most a minute, or a tenth of that moment's age. */
function keptByAge(saves: readonly Aged[], playedAt: (version: Aged) => number, now: number): Aged[] {
  let last = -Infinity;
  return saves.filter((version, index) => {
    const next = saves[index + 1];
    const age = next ? now - playedAt(next) : 0;
    const stays = !next || age <= RECENT || playedAt(next) - last > Math.max(MINUTE, age / 10);
    if (stays) last = playedAt(version);
    return stays;
  });
}

/** `line` is oldest first, and each of its versions descends from the one before. */
function judgeLine(line: readonly Aged[], retention: Retention, now: Now, verdictOf: (version: Aged) => Verdict): void {
  const clocks = clocksOf(line);
  const played = new Map(line.map((version, index) => [version, (clocks[index] as Clock).played]));
  const playedAt = (version: Aged) => played.get(version) as number;
  const saves = line.filter((version, index) => index === 0 || !changesNothing(version));
  const content = saves.filter(({ changed }) => changed.length > 0);
  const lastChange = Math.max(now.played ?? -Infinity, playedAt(content.at(-1) ?? (line[0] as Aged)));
  const end = Math.max(lastChange, (clocks.at(-1) as Clock).played);
  const generous = (['latest', 'hourly', 'daily'] as const).every((key) => retention[key] >= DEFAULT_RETENTION[key]);
  const staying = [
    ...(now.played === undefined ? [...keptByCount(saves, retention), ...content.slice(-retention.latest)] : []),
    ...(generous ? keptByAge(saves, playedAt, lastChange) : []),
    ...line.filter((version) => retention.keepAll || (generous && end - playedAt(version) <= RECENT)),
  ];
  for (const version of staying) verdictOf(version).stays = true;
  for (const version of saves) if (lastChange - playedAt(version) <= RECENT) verdictOf(version).isRecent = true;

  for (const [index, version] of line.entries()) {
    const [clock, next, later] = [clocks[index] as Clock, line[index + 1], clocks[index + 1]];
    if (!next || !later) break;
    if (later.sitting > clock.sitting) verdictOf(version).milestones.push('sitting');
    // A crash ends a sitting, and may leave noise that looks like ciphertext. The save before is then the last good one.
    const endsSitting = (clocks[index + 2]?.sitting ?? -1) > later.sitting;
    if (generous && endsSitting && now.time - next.time <= UNDO_PERIOD) verdictOf(version).stays = true;
    if (later.breaks > clock.breaks) verdictOf(version).milestones.push('break');
    // Format 1 counted no breaks, so only the small version itself tells of one.
    if (later.breaks > clock.breaks && !next.clock) verdictOf(next).stays = true;
    // The manual version stays too, since it is what protects the one before.
    if (MANUAL.includes(next.reason) && now.time - next.time <= UNDO_PERIOD) {
      verdictOf(version).undoes = verdictOf(next).undoes = true;
    }
  }
}

interface Now {
  time: number;
  /** For a line that the current version is not on. */
  played?: number;
}

/** Splits versions, given with the current one first, into lines of first parents. A branch starts at its fork. */
function linesOf<Version extends Aged>(versions: readonly Version[], ancestry: Ancestry): Version[][] {
  const byId = new Map(versions.map((version) => [version.versionId, version]));
  const places = new Map(versions.map((version, index) => [version, index]));
  const nearest = ancestry.nearest([...byId.keys()]);
  const parents = new Set(nearest.values());
  const [lines, taken] = [[] as Version[][], new Set<Version>()];
  const ends = versions.filter(({ versionId }, index) => index === 0 || !parents.has(versionId));
  for (const end of [...ends, ...versions]) {
    const line: Version[] = [];
    for (let version = taken.has(end) ? undefined : end; version;) {
      line.push(version);
      if (taken.has(version)) break;
      taken.add(version);
      const parent = nearest.get(version.versionId);
      // Where a version was lost, the one numbered before it is taken for its parent.
      version = parent === null ? versions[(places.get(version) as number) + 1] : byId.get(parent as string);
    }
    if (line.length) lines.push(line.reverse());
  }
  return lines;
}

/** `versions` start with the current one, and go on by descending number. */
export function classifyVersions(
  versions: readonly Aged[],
  ancestry: Ancestry,
  retention: Retention,
): Map<string, Verdict> {
  const verdicts = new Map<string, Verdict>(versions.map(({ versionId }) => [versionId, { milestones: [] }]));
  const verdictOf = ({ versionId }: Aged) => verdicts.get(versionId) as Verdict;
  const [main, ...branches] = linesOf(versions, ancestry);
  if (!main) return verdicts;
  const [current, clocks] = [main.at(-1) as Aged, clocksOf(main)];
  const clock = clocks.at(-1) as Clock;
  // A date counts once two sittings agree on it, so one sitting with a wrong clock ends no period.
  const earlier = main.findLast((_, index) => (clocks[index] as Clock).sitting < clock.sitting);
  const time = Math.min(current.time, earlier?.time ?? Infinity);
  judgeLine(main, retention, { time }, verdictOf);
  for (const line of branches) {
    judgeLine(line, retention, { time, played: clock.played }, verdictOf);
    verdictOf(line.at(-1) as Aged).milestones.push('branch');
  }
  const first = main.find(({ size, flaw }) => size > 0 && !flaw);
  if (first) verdictOf(first).milestones.push('first');
  for (const version of [current, main[0] as Aged]) verdictOf(version).stays = true;
  for (const verdict of verdicts.values()) verdict.milestones = [...new Set(verdict.milestones)];
  return verdicts;
}

/** Judges the only versions of several slots, oldest first, as if one slot had been saved each time. */
export function judgeSequence(versions: readonly Aged[], retention: Retention): Verdict[] {
  const line: Aged[] = [];
  for (const version of versions) {
    const previous = line.at(-1);
    const clock = previous ? advanceClock(previous, version, shrankSharply(previous.size, version.size)) : START;
    line.push({ ...version, clock });
  }
  return judgeChain(line, retention);
}

/** `line` is oldest first, and has its clocks. */
export function judgeChain(line: readonly Aged[], retention: Retention): Verdict[] {
  const verdicts = new Map<Aged, Verdict>(line.map((version) => [version, { milestones: [] }]));
  const [first, last] = [line[0], line.at(-1)];
  if (!first || !last) return [];
  const getVerdict = (version: Aged) => verdicts.get(version) as Verdict;
  judgeLine(line, retention, { time: last.time }, getVerdict);
  getVerdict(first).milestones.push('first');
  getVerdict(last).stays = true;
  return [...verdicts.values()];
}

export function isExpired({ stays, undoes, milestones }: Verdict): boolean {
  return !stays && !undoes && milestones.length === 0;
}
