import { CloudAlert, CloudCheck, CloudOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { joinSentences } from '../../shared/messages/text.ts';
import { describeOtherCopies, PRUNED_NOTICE, type BackupStatus } from '../../shared/backup.ts';
import { say, t } from '../app/words.ts';
import { exactTime, relativeTime, useClock } from '../ui/Time.tsx';
import './sync.css';

const DAY = 86_400_000;
const OVERDUE_DAYS = 2;

function Words({ status, days }: { status: BackupStatus | null; days: number }) {
  const now = useClock();
  if (!status) return t('There is no second copy. If this disk fails, the history goes with it.');
  const { lastWorked, problem, unprotected, thinned, computers, games } = status;
  const failed = games.filter((game) => game.problem).length;
  return (
    <>
      {lastWorked === undefined ? (
        t('Nothing has been backed up yet.')
      ) : days >= OVERDUE_DAYS ? (
        <strong>{t('The backup has not worked for {days} days.', { days })}</strong>
      ) : (
        <span title={exactTime(lastWorked)}>
          {t('Last backed up: {time}.', { time: relativeTime(lastWorked, now) })}
        </span>
      )}{' '}
      {problem
        ? say(problem.text)
        : failed > 0 && t('{failed, plural, one {# game} other {# games}} could not be synced.', { failed })}
      {unprotected && ` ${say(unprotected.text)}`}
      {thinned && ` ${say(joinSentences(PRUNED_NOTICE, !problem && describeOtherCopies(computers)))}`}
    </>
  );
}

/** When the second copy last worked, or why it does not. */
export function BackupLine({ status, children }: { status: BackupStatus | null; children?: ReactNode }) {
  const now = useClock();
  const days = Math.floor((now - (status?.lastWorked ?? now)) / DAY);
  const isTroubled =
    days >= OVERDUE_DAYS || status?.problem || status?.unprotected || status?.games.some(({ problem }) => problem);
  const tone = isTroubled ? 'warning' : status?.lastWorked === undefined ? 'off' : 'good';
  const Icon = { warning: CloudAlert, off: CloudOff, good: CloudCheck }[tone];
  return (
    <div className="backup-line" data-tone={tone}>
      <Icon />
      <p className="grow selectable" role="status">
        <Words {...{ status, days }} />
      </p>
      {children}
    </div>
  );
}
