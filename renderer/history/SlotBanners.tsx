// What the user should know about the open slot before anything else.
import type { SlotSummary } from '../../shared/model.ts';
import { call } from '../app/bridge.ts';
import { navigate } from '../app/navigation.ts';
import { refreshQueries, useCall } from '../app/queries.ts';
import { say, t } from '../app/words.ts';
import { useSlot } from '../editor/open-slot.ts';
import { dismissIssues, useGameHealth } from '../recovery/health.ts';
import { Button } from '../ui/Button.tsx';
import { Banner } from '../ui/Status.tsx';
import { exactTime } from '../ui/Time.tsx';
import { changeLabel } from './Changes.tsx';
import { branchVersion, restore } from './version-actions.ts';

/** Of the open slot's current version. Settings have no summary, so their history is consulted. */
export function useDamage(): SlotSummary['damage'] {
  const { address, summary } = useSlot();
  const { data: history } = useCall('history', address, { enabled: !summary });
  if (summary) return summary.damage;
  const damage = history?.[0]?.damage;
  return damage && { ...damage, lastIntact: history.find((entry) => !entry.damage)?.version };
}

export function Damage() {
  const slot = useSlot();
  const { game } = slot.address;
  const damage = useDamage();
  const { data: history } = useCall('history', slot.address, { enabled: damage !== undefined });
  const issues = useGameHealth(game)?.issues.filter(
    (issue) => issue.kind === 'damaged' && issue.slot === slot.address.slot,
  );
  if (!damage) return null;
  const last = damage.lastIntact;
  const time = history?.find(({ version }) => version === last)?.time;
  async function recover(version: number): Promise<void> {
    await restore(slot, version);
    slot.reopen();
  }
  const actions = (
    <>
      {issues?.[0] && <Button onPress={() => dismissIssues(game, issues)}>{t('Dismiss')}</Button>}
      {last !== undefined && (
        <Button look="primary" onPress={() => recover(last)}>
          {t('Restore version {last}', { last })}
        </Button>
      )}
    </>
  );
  return (
    <Banner tone="danger" actions={actions}>
      <strong>
        {time === undefined
          ? t('This save is damaged.')
          : t('This save is damaged. The one from {time} is safe.', { time: exactTime(time) })}
      </strong>
      <br />
      <small className="data">{say(damage.text)}</small>
    </Banner>
  );
}

export function OverwrittenEdit() {
  const { address, state, summary, adopt } = useSlot();
  const enabled = state !== undefined && !summary?.damage;
  // Unsaved edits may have repeated the overwritten one.
  const fixedBy = `${state?.version} ${Boolean(state?.undoable)}`;
  const { data, refetch } = useCall('overwrittenEdit', address, { enabled, fixedBy });
  if (!data || !enabled) return null;
  const edit = { ...address, version: data.version };
  async function reapply(): Promise<void> {
    adopt(await call('reapplyEdit', edit));
    await refetch();
  }
  async function dismiss(): Promise<void> {
    await call('dismissOverwritten', edit);
    await Promise.all([refetch(), refreshQueries(), refreshQueries(address.game)]);
  }
  const values = data.changes.slice(0, 3).map(changeLabel).join(', ') + (data.changes.length > 3 ? ', …' : '');
  return (
    <Banner
      tone="warning"
      actions={
        <>
          <Button onPress={dismiss}>{t('Dismiss')}</Button>
          <Button onPress={reapply}>{t('Apply it again')}</Button>
        </>
      }
    >
      {t(
        'The game saved over your edit ({values}). For an edit to last, load the slot in the game before it saves again.',
        { values },
      )}
    </Banner>
  );
}

export function Viewing({ version }: { version: number }) {
  const slot = useSlot();
  const entry = useCall('history', slot.address).data?.find((other) => other.version === version);
  const time = entry ? exactTime(entry.time) : '…';
  return (
    <Banner
      tone="info"
      actions={
        <>
          {slot.summary && <Button onPress={() => branchVersion(slot, version)}>{t('New slot from it')}</Button>}
          <Button onPress={() => restore(slot, version)}>{t('Restore')}</Button>
          <Button onPress={() => navigate({ viewing: undefined })}>{t('Back to current')}</Button>
        </>
      }
    >
      {t('Version {version}, from {time}. Read only.', { version, time })}
    </Banner>
  );
}
