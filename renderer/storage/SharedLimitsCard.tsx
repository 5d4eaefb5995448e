import { useState, type SubmitEvent } from 'react';
import type { StorageLimits, StorageStatus } from '../../shared/storage-limits.ts';
import { call } from '../app/bridge.ts';
import { refreshQueries, useCall } from '../app/queries.ts';
import { byteSize, say, t } from '../app/words.ts';
import { Button } from '../ui/Button.tsx';
import { Field } from '../ui/Field.tsx';
import { Banner, Pending } from '../ui/Status.tsx';
import { runReportingErrors, showToast } from '../ui/toasts.ts';

const GIGABYTE = 1e9;

type Form = Record<keyof StorageLimits, string>;

const formatGigabytes = (bytes?: number) => (bytes === undefined ? '' : String(bytes / GIGABYTE));
const parseGigabytes = (text: string) => (text ? Math.round(Number(text) * GIGABYTE) : undefined);

function SharedLimitsForm({ status }: { status: StorageStatus }) {
  const { configured, effective, usedBytes, freeBytes, warning } = status;
  const [edits, setEdits] = useState<Partial<Form>>({});
  const savedForm: Form = {
    maxBytes: formatGigabytes(configured.maxBytes),
    minFreeBytes: formatGigabytes(configured.minFreeBytes),
  };
  const form = { ...savedForm, ...edits };
  const isChanged = form.maxBytes !== savedForm.maxBytes || form.minFreeBytes !== savedForm.minFreeBytes;

  function submitForm(event: SubmitEvent): void {
    event.preventDefault();
    void runReportingErrors(async () => {
      await call('setStorageLimits', {
        maxBytes: parseGigabytes(form.maxBytes),
        minFreeBytes: parseGigabytes(form.minFreeBytes),
      });
      await refreshQueries();
      setEdits({});
      showToast({ text: t('Saved. The history thins to this as the game saves.') });
    });
  }
  const bindField = (key: keyof Form) => ({
    type: 'number',
    step: 'any',
    max: 1e6,
    value: form[key],
    placeholder:
      configured[key] === undefined ? t('Automatic: {size}', { size: byteSize(effective[key]) }) : t('Automatic'),
    onChange: (value: string) => setEdits({ ...edits, [key]: value }),
  });

  return (
    <form className="card" onSubmit={submitForm}>
      <h2>{t('All games together')}</h2>
      <p>
        {freeBytes === undefined
          ? t('Slotkeeper keeps {used} for linked games.', { used: byteSize(usedBytes) })
          : t('Slotkeeper keeps {used} for linked games, on a disk with {free} free.', {
              used: byteSize(usedBytes),
              free: byteSize(freeBytes),
            })}
      </p>
      {warning && <Banner tone="warning">{say(warning)}</Banner>}
      <div className="fields">
        <Field label={t('Limit for all history, in GB')} min={1e-9} {...bindField('maxBytes')} />
        <Field label={t('Leave free on the disk, in GB')} min={0} {...bindField('minFreeBytes')} />
      </div>
      <div className="buttons">
        <small className="grow">
          {t(
            'Past the limit, the largest histories are thinned first. Only a nearly full disk also takes old ends of sittings.',
          )}
        </small>
        <Button type="submit" look="primary" isDisabled={!isChanged}>
          {t('Set the limits')}
        </Button>
      </div>
    </form>
  );
}

export function SharedLimitsCard() {
  const query = useCall('getStorageStatus', {});
  return query.data ? <SharedLimitsForm status={query.data} /> : <Pending query={query} />;
}
