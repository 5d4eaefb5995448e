import { useState } from 'react';
import { Checkbox } from '../ui/Field.tsx';
import { runReportingErrors } from '../ui/toasts.ts';
import { call } from './bridge.ts';
import { refreshQueries, useCall } from './queries.ts';
import { t } from './words.ts';

export const setService = (isInstalled: boolean) => call('setService', { isInstalled }).finally(() => refreshQueries());

/** Installs or removes the user service. Only Linux shows it. */
export function ServiceSwitch() {
  const state = useCall('serviceState', {}).data;
  const [pendingValue, setPendingValue] = useState<boolean>();
  if (state === undefined || state === 'unsupported') return null;

  async function change(isInstalled: boolean): Promise<void> {
    if (pendingValue !== undefined) return;
    setPendingValue(isInstalled);
    await runReportingErrors(() => setService(isInstalled));
    setPendingValue(undefined);
  }

  return (
    <>
      <Checkbox
        label={t('Guard and sync in Game Mode')}
        checked={pendingValue ?? state !== 'off'}
        onChange={(isInstalled) => void change(isInstalled)}
      />
      {state === 'stopped' ? (
        <small className="danger" role="alert">
          {t('The service is not running. Turn this off and on to start it again.')}
        </small>
      ) : (
        <small>
          {t(
            'Runs from each login, with no desktop. Without asking, it protects new games and takes the saves that only another computer changed.',
          )}
        </small>
      )}
    </>
  );
}
