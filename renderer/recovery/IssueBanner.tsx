// The health issues of one kind, with the button that leads to the last good state.
import type { ReactNode } from 'react';
import { getSlotLabel, type HealthIssue } from '../../shared/health.ts';
import { joinSentences, msg } from '../../shared/messages/text.ts';
import { runJob } from '../app/jobs.ts';
import { goTo, showPage, useNavigation } from '../app/navigation.ts';
import { refreshQueries } from '../app/queries.ts';
import { say, t } from '../app/words.ts';
import { notifyRestored, undeleteSlots } from '../slots/slot-actions.ts';
import { Button } from '../ui/Button.tsx';
import { Banner } from '../ui/Status.tsx';
import { showToast } from '../ui/toasts.ts';
import { dismissIssues, getTone } from './health.ts';
import { getIssueDestination } from '../../shared/guard.ts';

type Issues = [HealthIssue, ...HealthIssue[]];

async function undelete(game: string, issues: Issues, entries: string[]): Promise<void> {
  const subject =
    entries.length > 1
      ? t('{deletedCount, plural, one {# slot} other {# slots}}', { deletedCount: entries.length })
      : say(getSlotLabel(issues[0].slot ?? ''));
  await notifyRestored(game, subject, await undeleteSlots(game, entries));
}

async function relist(game: string, slots: string[]): Promise<void> {
  await runJob(t('Mending the list…'), 'relistSlots', { game, slots }).finally(() => refreshQueries(game));
  showToast({ text: t("The game's list of saves has every slot again.") });
}

function RecoveryButtons({ game, issues }: { game: string; issues: Issues }) {
  const [first] = issues;
  const { kind, slot, recovery } = first;
  const page = useNavigation((navigation) => navigation.page);
  const primary = (label: string, onPress: () => unknown) => (
    <Button look="primary" onPress={onPress}>
      {label}
    </Button>
  );
  if (recovery?.action === 'relist') return primary(t('Mend the list'), () => relist(game, recovery.slots));
  if (recovery?.action === 'undelete') {
    const entries = issues.flatMap((issue) => (issue.recovery?.action === 'undelete' ? issue.recovery.entry : []));
    return (
      <>
        {entries.length > 1 && <Button onPress={() => showPage('trash')}>{t('Show the trash')}</Button>}
        {primary(t('Bring back'), () => undelete(game, issues, entries))}
      </>
    );
  }
  if (kind === 'unreadable') return <Button onPress={() => refreshQueries(game)}>{t('Try again')}</Button>;
  const destination = getIssueDestination(game, first);
  if (slot === undefined && (destination.page === 'slots' || destination.page === page)) return null;
  return <Button onPress={() => goTo(destination)}>{recovery ? t('Restore…') : t('Show')}</Button>;
}

export function describeIssues([first, ...others]: Issues): string {
  // The text of a capture issue is only the underlying error.
  const text =
    first.kind === 'capture'
      ? joinSentences(msg('New saves are not being added to the history.'), first.text)
      : first.text;
  if (others.length === 0) return say(text);
  return t('{text} And {otherCount} more.', { text, otherCount: others.length });
}

interface Props {
  /** Absent for an issue of the whole computer. */
  game?: string;
  issues: Issues;
  /** Replaces the default recovery buttons. */
  children?: ReactNode;
}

export function IssueBanner({ game, issues, children }: Props) {
  const actions = (
    <>
      <Button onPress={() => dismissIssues(game, issues)}>{t('Dismiss')}</Button>
      {children ?? (game !== undefined && <RecoveryButtons {...{ game, issues }} />)}
    </>
  );
  return (
    <Banner tone={getTone(issues[0].kind)} actions={actions}>
      <span className="data">{describeIssues(issues)}</span>
    </Banner>
  );
}
