import { ShieldCheck, Wrench } from 'lucide-react';
import { useState } from 'react';
import type { VerifyReport } from '../../shared/model.ts';
import { runJob } from '../app/jobs.ts';
import { navigate, showSlot } from '../app/navigation.ts';
import { refreshQueries } from '../app/queries.ts';
import { formatNumber, say, t } from '../app/words.ts';
import { Button } from '../ui/Button.tsx';
import { Banner } from '../ui/Status.tsx';

const MOST_PROBLEMS = 50;

function Report({ game, report }: { game: string; report: VerifyReport }) {
  const { problems, notices } = report;
  const hidden = formatNumber(problems.length - MOST_PROBLEMS);
  function show(slot: string): void {
    showSlot(game, slot);
    navigate({ tab: 'history' });
  }
  return (
    <>
      {problems.length === 0 && (
        <Banner tone="info">
          {t(
            'All intact: {slots, plural, one {# slot} other {# slots}}, {versions, plural, one {# version} other {# versions}}.',
            { slots: report.slots, versions: report.versions },
          )}
        </Banner>
      )}
      {problems.slice(0, MOST_PROBLEMS).map(({ text, slot }, index) => (
        <Banner key={index} tone="danger" actions={slot && <Button onPress={() => show(slot)}>{t('Show')}</Button>}>
          {say(text)}
        </Banner>
      ))}
      {problems.length > MOST_PROBLEMS && <p>{t('And {hidden} more.', { hidden })}</p>}
      {notices.slice(0, MOST_PROBLEMS).map((notice) => (
        <Banner key={say(notice)} tone="warning">
          {say(notice)}
        </Banner>
      ))}
    </>
  );
}

export function VerifyCard({ game }: { game: string }) {
  const [report, setReport] = useState<VerifyReport>();
  async function runCheck(progressText: string, operation: 'verifyGame' | 'repairGame'): Promise<void> {
    setReport(undefined);
    setReport(await runJob(progressText, operation, { game }));
    await refreshQueries(game);
  }
  return (
    <section className="card">
      <div className="buttons">
        <div className="grow">
          <h3>{t('Check for damage')}</h3>
          <small>{t('Reads every version of every slot, and checks its checksums.')}</small>
        </div>
        {report && report.problems.length > 0 && (
          <Button icon={Wrench} onPress={() => runCheck(t('Repairing…'), 'repairGame')}>
            {t('Repair')}
          </Button>
        )}
        <Button icon={ShieldCheck} onPress={() => runCheck(t('Verifying…'), 'verifyGame')}>
          {t('Verify')}
        </Button>
      </div>
      {report && <Report {...{ game, report }} />}
    </section>
  );
}
