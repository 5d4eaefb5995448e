import type { DiskUse as Use } from '../../shared/model.ts';
import { runJob } from '../app/jobs.ts';
import { refreshQueries, useCall } from '../app/queries.ts';
import { byteSize, t } from '../app/words.ts';
import { Button } from '../ui/Button.tsx';
import { confirmForGood } from '../ui/Dialog.tsx';
import { Banner, Pending } from '../ui/Status.tsx';
import { exactTime } from '../ui/Time.tsx';

/** Milliseconds for which a thinning to the budget is news. */
const NEWS = 30 * 86_400_000;

async function fitBudget(game: string, milestones: boolean): Promise<void> {
  await runJob(t('Thinning the history…'), 'fitBudget', { game, milestones });
  await refreshQueries(game);
}

async function thinFurther(game: string): Promise<void> {
  const agreed = await confirmForGood(
    t('Thin the history to its budget?'),
    t(
      'Versions go evenly until it fits. If need be, that includes first versions, ends of sittings, the versions before a break or an edit, and the last ten minutes of play. Current and pinned versions stay.',
    ),
    t('Thin for good'),
  );
  if (agreed) await fitBudget(game, true);
}

function BudgetNews({ game, use: { history, budget, squeezed }, now }: { game: string; use: Use; now: number }) {
  if (history > budget) {
    const over = byteSize(history - budget);
    return (
      <Banner tone="warning" actions={<Button onPress={() => thinFurther(game)}>{t('Thin it…')}</Button>}>
        {t(
          'History is {over} over its budget. Recent versions and those that stay for good go only if you agree, or you can raise the budget below.',
          { over },
        )}
      </Banner>
    );
  }
  if (!squeezed || now - squeezed > NEWS) return null;
  return (
    <Banner tone="info">
      {t('History reached its budget and was thinned evenly, last on {squeezed}.', { squeezed: exactTime(squeezed) })}
    </Banner>
  );
}

export function DiskUse({ game }: { game: string }) {
  const query = useCall('diskUse', { game });
  const use = query.data;
  if (!use) return <Pending query={query} />;
  const parts = [
    ['current', t('Current saves')],
    ['history', t('History')],
    ['trash', t('Trash')],
  ] as const;
  const [history, budget, whole] = [use.history, use.budget, use.wholeCopies].map(byteSize);
  return (
    <>
      <div className="disk-bar">
        {parts.map(
          ([part]) => use[part] > 0 && <span key={part} className={`disk-${part}`} style={{ flex: use[part] }} />,
        )}
      </div>
      <div className="buttons disk-key">
        {parts.map(([part, label]) => (
          <span key={part} className="line">
            <span className={`dot disk-${part}`} />
            {label} <span className="muted">{byteSize(use[part])}</span>
          </span>
        ))}
      </div>
      <p>
        {t('History takes {history}, and its budget is {budget}. ', { history, budget })}
        {use.wholeCopies > 0 && t('As whole copies, its versions would take {whole}.', { whole })}
      </p>
      <BudgetNews game={game} use={use} now={query.dataUpdatedAt} />
    </>
  );
}
