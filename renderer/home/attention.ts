import type { GameBackup } from '../../shared/backup.ts';
import { getIssueDestination, type Destination, type GuardState, type Overview } from '../../shared/guard.ts';
import type { HealthIssue, IssueKind } from '../../shared/health.ts';
import type { GameSummary } from '../../shared/ipc/games.ts';
import { say, t } from '../app/words.ts';
import { getTone, groupByKind } from '../recovery/health.ts';
import { describeIssues } from '../recovery/IssueBanner.tsx';
import { describeChange, listNewSlots, listOpenChanges } from '../sync/actions.ts';

/** Something about a game that the user should see to. */
export interface Attention {
  tone: 'danger' | 'warning';
  badge: string;
  text: string;
  action: string;
  destination: Destination;
}

function getBadge(kind: IssueKind): string {
  const badges: Record<IssueKind, string> = {
    damaged: t('Damaged'),
    capture: t('Not guarded'),
    'disk-space': t('Disk full'),
    history: t('History damaged'),
    index: t('Not listed'),
    deleted: t('Deleted'),
    shrunk: t('Shrunk'),
    rewound: t('Play time lost'),
    missing: t('Missing'),
    unreadable: t('Unreadable'),
    overwritten: t('Edit overwritten'),
    budget: t('Over budget'),
    backup: t('Not backed up'),
  };
  return badges[kind];
}

function getActionLabel({ kind, recovery }: HealthIssue): string {
  if (kind === 'missing') return t('Find the folder…');
  if (!recovery) return t('Open');
  return { restore: t('Restore…'), undelete: t('Bring back…'), relist: t('Mend the list…') }[recovery.action];
}

export function getAttentionItems(
  { id: game }: GameSummary,
  overview?: Overview,
  guard?: GuardState,
  backup?: GameBackup,
): Attention[] {
  const [change] = listOpenChanges(backup);
  const [fresh, ...moreFresh] = listNewSlots(backup);
  const { issues = [], problem } = overview ?? {};
  // Saves that were never on this computer are not missing from it.
  const shownIssues = issues.filter(
    ({ kind, subject }) => !(kind === 'missing' && fresh && subject === backup?.folder),
  );
  const ofIssues = groupByKind(shownIssues).map((group): Attention => {
    const [first] = group;
    const [badge, action] = [getBadge(first.kind), getActionLabel(first)];
    return {
      tone: getTone(first.kind),
      badge,
      text: describeIssues(group),
      action,
      destination: getIssueDestination(game, first),
    };
  });
  const hasCaptureIssue = issues.some(({ kind }) => kind === 'capture');
  const trouble = hasCaptureIssue ? undefined : guard?.troubles[game];
  const look = { action: t('Open'), destination: { game, page: 'slots' } } as const;
  const all: (Attention | false | undefined)[] = [
    ...ofIssues.filter(({ tone }) => tone === 'danger'),
    trouble && { tone: 'danger', badge: t('Not guarded'), text: say(trouble.text), ...look },
    change && {
      tone: 'warning',
      badge: change.kind === 'conflict' ? t('Conflict') : t('Changed elsewhere'),
      text: describeChange(change),
      ...look,
    },
    fresh && {
      tone: 'warning',
      badge: t('To put in place'),
      text:
        moreFresh.length === 0
          ? describeChange(fresh)
          : t(
              "{slotCount, plural, one {# slot} other {# slots}} from the backup folder are not in the game's folder yet.",
              { slotCount: moreFresh.length + 1 },
            ),
      action: t('Put in place…'),
      destination: { page: 'backup' },
    },
    ...ofIssues.filter(({ tone }) => tone !== 'danger'),
    problem &&
      !hasCaptureIssue &&
      backup?.unplaced === undefined &&
      !problem.code.includes('password') && {
        tone: 'warning',
        badge: problem.code === 'no-store' ? t('Missing') : t('Unreadable'),
        text: say(problem.text),
        ...look,
      },
  ];
  return all.filter((one) => typeof one === 'object');
}
