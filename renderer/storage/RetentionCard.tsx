import { useState, type SubmitEvent } from 'react';
import type { Retention } from '../../shared/model.ts';
import { DEFAULT_RETENTION } from '../../shared/saves/history/retention.ts';
import { call } from '../app/bridge.ts';
import { refreshQueries, useCall } from '../app/queries.ts';
import { t } from '../app/words.ts';
import { Button } from '../ui/Button.tsx';
import { Field, Select } from '../ui/Field.tsx';
import { Pending } from '../ui/Status.tsx';
import { runReportingErrors, showToast } from '../ui/toasts.ts';

const COUNTS = ['latest', 'hourly', 'daily'] as const;
const MEGABYTE = 1_000_000;

type Rule = 'usual' | 'counts' | 'all';
type Form = { rule: Rule } & Record<(typeof COUNTS)[number] | 'budget', string>;

function toForm(saved: Retention): Form {
  const rule = saved.keepAll
    ? 'all'
    : COUNTS.every((key) => saved[key] === DEFAULT_RETENTION[key])
      ? 'usual'
      : 'counts';
  const budget = saved.budget ? String(saved.budget / MEGABYTE) : '';
  return { rule, latest: String(saved.latest), hourly: String(saved.hourly), daily: String(saved.daily), budget };
}

function toRetention({ rule, latest, hourly, daily, budget }: Form, saved: Retention): Retention {
  const typed = { latest: Number(latest), hourly: Number(hourly), daily: Number(daily) };
  const counts = { usual: DEFAULT_RETENTION, counts: typed, all: saved }[rule];
  return { ...counts, keepAll: rule === 'all', budget: budget ? Math.round(Number(budget) * MEGABYTE) : undefined };
}

function explainRule(rule: Rule): string {
  if (rule === 'all') return t('Nothing is thinned, whatever the budget.');
  if (rule === 'counts') {
    return t(
      'Only hours and days on which you played count. After them, one a month stays. Numbers below 20, 48 and 90 also turn the usual rule off.',
    );
  }
  return t(
    'Everything from the last ten minutes of play stays. Further back, you lose at most a minute, or a tenth of how long ago it was.',
  );
}

function RetentionForm({ game, saved }: { game: string; saved: Retention }) {
  const [typed, setTyped] = useState<Partial<Form>>({});
  const before = toForm(saved);
  const form = { ...before, ...typed };
  const changed = Object.entries(typed).some(([key, value]) => value !== before[key as keyof Form]);

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    void runReportingErrors(async () => {
      await call('setRetention', { game, retention: toRetention(form, saved) });
      await refreshQueries(game);
      setTyped({});
      showToast({
        text: t('Saved. The history thins to this as the game saves.'),
      });
    });
  }
  const bind = (key: Exclude<keyof Form, 'rule'>) => ({
    type: 'number',
    value: form[key],
    onChange: (value: string) => setTyped({ ...typed, [key]: value }),
  });
  const counted = { max: 1_000_000, required: true };

  return (
    <form className="card" onSubmit={submit}>
      <h2>{t('How much history stays')}</h2>
      <div className="fields">
        <Select<Rule>
          label={t('Keep')}
          value={form.rule}
          options={[
            ['usual', t('The usual: more of what is recent')],
            ['counts', t('A number of versions')],
            ['all', t('Every version')],
          ]}
          onChange={(rule) => setTyped({ ...typed, rule })}
        />
        <Field
          label={t('Budget in MB')}
          placeholder={t('Automatic')}
          min={0.001}
          max={1e9}
          step="any"
          {...bind('budget')}
        />
      </div>
      {form.rule === 'counts' && (
        <div className="fields">
          <Field label={t('Latest versions')} min={1} {...counted} {...bind('latest')} />
          <Field label={t('One an hour, for hours')} min={0} {...counted} {...bind('hourly')} />
          <Field label={t('One a day, for days')} min={0} {...counted} {...bind('daily')} />
        </div>
      )}
      <small>{explainRule(form.rule)}</small>
      <div className="buttons">
        <small className="grow">
          {t(
            "These always stay: pins, a slot's first save, the end of each sitting, and the version before a break. The version before an edit, restore or import stays for 30 days.",
          )}
        </small>
        <Button type="submit" look="primary" isDisabled={!changed}>
          {t('Apply')}
        </Button>
      </div>
    </form>
  );
}

export function RetentionCard({ game }: { game: string }) {
  const query = useCall('getRetention', { game });
  return query.data ? <RetentionForm game={game} saved={query.data} /> : <Pending query={query} />;
}
