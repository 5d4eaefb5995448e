import { ChevronDown, ChevronRight, CircleAlert, Pin } from 'lucide-react';
import type { Comparison } from '../../shared/ipc/history.ts';
import type { VersionFacts, VersionSummary } from '../../shared/model.ts';
import { useCall } from '../app/queries.ts';
import { say, t } from '../app/words.ts';
import { useSlot } from '../editor/open-slot.ts';
import { formatDate } from '../ui/dates.ts';
import { exactTime } from '../ui/Time.tsx';
import { changeLabel } from './Changes.tsx';
import { describeFacts, describeLocation } from './facts.ts';
import { Milestones } from './Milestones.tsx';
import { reasons } from './reasons.ts';
import { getBaseVersion, countChangedFacts, type Entry } from './timeline.ts';

/** Bytes. Comparing larger versions for every row in view would hold up what the user asks for. */
const LARGEST_SUMMARISED = 1_000_000;

/** A row compares up to this many changes, and names up to that many. */
const [MAX_COUNTED_CHANGES, MAX_NAMED_CHANGES] = [100, 3];

function countRemainingChanges({ changes, more }: Comparison, namedCount: number): string | false {
  const moreCount = changes.length - namedCount;
  if (more) return t('over {moreCount} more changes', { moreCount });
  return moreCount > 0 && t('{moreCount, plural, one {# more change} other {# more changes}}', { moreCount });
}

/** Names `facts` or, without any, the first changes. The remaining changes are counted. */
function summarize(comparison: Comparison | undefined, facts: string[] | undefined, changedFactCount: number): string {
  const named = facts ? [] : (comparison?.changes.slice(0, MAX_NAMED_CHANGES) ?? []);
  const parts = [
    ...(facts ?? named.map(changeLabel)),
    comparison && countRemainingChanges(comparison, facts ? changedFactCount : named.length),
  ];
  return parts.filter(Boolean).join(facts ? ' · ' : ', ');
}

function reasonOf({ reason, restoredFrom, parents = [], isRegrouping }: VersionSummary): string {
  if (isRegrouping) return t('Files regrouped');
  if (reason === 'details' && parents.length > 1) return t('Kept this copy');
  if (restoredFrom === undefined) return say(reasons[reason].label);
  return t('Restored version {restoredFrom}', { restoredFrom });
}

/** A version from an earlier release stores none, and none stores the pinned fields. */
function useFacts(version: VersionSummary | undefined): VersionFacts | undefined {
  const { address } = useSlot();
  const { versionId = '', damage, facts } = version ?? {};
  const options = { enabled: versionId !== '' && !damage, fixedBy: '' };
  return useCall('readVersionFacts', { ...address, versionId }, options).data ?? facts;
}

interface Props {
  entry: Entry;
  history: readonly VersionSummary[];
  isLinked: boolean;
  onToggle: () => void;
}

export function TimelineRow({ entry, history, isLinked, onToggle }: Props) {
  const { address } = useSlot();
  const { newest, oldest, versions, unfolded } = entry;
  const run = unfolded !== undefined;
  const before = getBaseVersion(history, entry);
  const sides = {
    from: { slot: address.slot, version: before ?? 0 },
    to: { slot: address.slot, version: newest.version },
  };
  const enabled = before !== undefined && !newest.damage && newest.size < LARGEST_SUMMARISED;
  const { data } = useCall('compare', { ...address, ...sides, limit: MAX_COUNTED_CHANGES }, { enabled, fixedBy: '' });
  const facts = useFacts(isLinked ? newest : undefined);
  const previousFacts = useFacts(isLinked ? history.find(({ version }) => version === before) : undefined);
  const location = describeLocation(facts);
  const factTexts = describeFacts(facts);
  // An edit is known by what it changed.
  const showsFacts = newest.reason !== 'edit' && (Boolean(location) || factTexts.length > 0);
  const summary =
    summarize(data, showsFacts ? factTexts : undefined, countChangedFacts(previousFacts, facts)) ||
    (showsFacts ? '' : [...new Set(versions.flatMap(({ changed }) => changed))].join(', '));
  const isGameSave = newest.reason === 'save' && !newest.isRegrouping;
  const title = newest.label || (isGameSave && location);
  const details = [showsFacts && title !== location && location, summary].filter(Boolean).join(' · ');
  const Icon = run
    ? unfolded
      ? ChevronDown
      : ChevronRight
    : newest.damage
      ? CircleAlert
      : reasons[newest.reason].icon;

  return (
    <>
      <span className={entry.nested ? 'timeline-icon nested' : 'timeline-icon'} onClick={run ? onToggle : undefined}>
        <Icon className={newest.damage && 'danger'} />
      </span>
      <div className="grow">
        <div className="line">
          <strong className={title ? 'clip data' : 'clip'}>
            {run
              ? t('{versionCount, plural, one {# game save} other {# game saves}}', { versionCount: versions.length })
              : title || reasonOf(newest)}
          </strong>
          {newest.pinned && <Pin className="muted" role="img" aria-label={t('Pinned')} />}
          {newest === history[0] && <span className="badge accent">{t('Current')}</span>}
          {newest.damage && <span className="badge danger">{t('Damaged')}</span>}
          {!run && <Milestones version={newest} />}
          <span className="grow" />
          <small>
            <time title={exactTime(newest.time)}>{formatDate(newest.time, 'clock')}</time>
          </small>
        </div>
        <small className="line">
          <span>{run ? `#${oldest.version}–${newest.version}` : `#${newest.version}`}</span>
          {newest.label && <span>{reasonOf(newest)}</span>}
          <span className="clip data" title={details}>
            {details}
          </span>
        </small>
      </div>
    </>
  );
}
