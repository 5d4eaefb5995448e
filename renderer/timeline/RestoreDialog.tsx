import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { WHOLE_CARD_WARNING } from '../../shared/emulators.ts';
import { SETTINGS, TEMPLATE } from '../../shared/model.ts';
import {
  ACTIVITY_WARNINGS,
  type RestoreAction,
  type RestorePreview,
  type TimelineEntry,
} from '../../shared/timeline.ts';
import { call } from '../app/bridge.ts';
import { runJob } from '../app/jobs.ts';
import { refreshQueries } from '../app/queries.ts';
import { say, t } from '../app/words.ts';
import { settleUnsaved } from '../editor/closing.tsx';
import { describeFacts, describeLocation } from '../history/facts.ts';
import { showSkipped } from '../slots/Skipped.tsx';
import { formatDate } from '../ui/dates.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { showDialog } from '../ui/dialogs.ts';
import { Checkbox } from '../ui/Field.tsx';
import { FailureBanner, ProgressBar } from '../ui/Status.tsx';
import { showToast } from '../ui/toasts.ts';

const MAX_LISTED_COUNT = 200;

export function getSlotLabel(slot: string | undefined, name = ''): string {
  return slot === SETTINGS ? t('Settings') : slot === TEMPLATE ? t('Template') : name;
}

function getActionLabel(action: RestoreAction): string {
  if (action === 'delete') return t('Goes to the trash');
  return action === 'create' ? t('Returns') : t('Changes', { context: 'effect on a save' });
}

function SlotChanges({ slots, files }: RestorePreview) {
  if (files.length === 0) return <p>{t('The saves are already as they were then.')}</p>;
  return (
    <>
      <ul className="restore-list" tabIndex={0} aria-label={t('Slots')}>
        {slots.slice(0, MAX_LISTED_COUNT).map(({ slot, name, action }) => (
          <li key={slot} className="line">
            <span className="clip grow data">{getSlotLabel(slot, name)}</span>
            <span className={action === 'delete' ? 'badge danger' : 'badge'}>{getActionLabel(action)}</span>
          </li>
        ))}
        {slots.length > MAX_LISTED_COUNT && (
          <li>{t('and {moreCount} more', { moreCount: slots.length - MAX_LISTED_COUNT })}</li>
        )}
      </ul>
      <p className="muted">{t('The saves as they are now stay in the timeline, so this can be undone.')}</p>
    </>
  );
}

async function restoreSnapshot(game: string, snapshot: string, includesSettings: boolean) {
  const result = await runJob(t('Putting the game back…'), 'restoreSnapshot', { game, snapshot, includesSettings });
  await refreshQueries(game);
  return result;
}

function RestoreDialog({ game, entry, close }: { game: string; entry: TimelineEntry; close: () => void }) {
  const [includesSettings, setIncludesSettings] = useState(false);
  // A preview takes a snapshot, so it must not run again whenever the history changes.
  const query = useQuery({
    queryKey: [game, 'preview', entry.id, includesSettings],
    queryFn: () => call('previewSnapshot', { game, snapshot: entry.id, includesSettings }),
    placeholderData: (previous) => previous,
    gcTime: 0,
  });
  const { data: preview, error, isFetching } = query;
  const time = formatDate(entry.time, 'dayAndClock');
  const details = [entry.label, describeLocation(entry.facts), ...describeFacts(entry.facts)]
    .filter(Boolean)
    .join(' · ');
  async function submit(): Promise<void> {
    const { undoSnapshot, warnings } = await restoreSnapshot(game, entry.id, includesSettings);
    close();
    showToast({
      text: t('The game is back at {time}. Load the save in the game.', { time }),
      undo: async () => void (await restoreSnapshot(game, undoSnapshot, includesSettings)),
    });
    await showSkipped(t('Not everything was put back'), warnings);
  }
  return (
    <Dialog
      title={t('Put the game back to {time}', { time })}
      submit={{ label: t('Put the game back'), run: submit, disabled: isFetching || !preview?.files.length }}
    >
      {details && <p className="data">{details}</p>}
      <FailureBanner title={t('The preview failed. No save was changed.')} query={query} />
      {!preview && !error && <ProgressBar label={t('Loading…')} />}
      {preview?.activity && (
        <p className={preview.activity === 'running' ? 'danger' : undefined}>
          {say(ACTIVITY_WARNINGS[preview.activity])}
        </p>
      )}
      {preview?.isWholeCard && <p className="danger">{say(WHOLE_CARD_WARNING)}</p>}
      {preview && <SlotChanges {...preview} />}
      {preview?.warnings.slice(0, MAX_LISTED_COUNT).map((warning, index) => (
        <p key={index}>{say(warning)}</p>
      ))}
      {entry.isEstimated && <p className="muted">{t('This moment was put together from the times of its saves.')}</p>}
      {preview?.hasOtherSettings && (
        <Checkbox
          label={t("Also put back the game's settings")}
          checked={includesSettings}
          onChange={setIncludesSettings}
        />
      )}
    </Dialog>
  );
}

export async function showRestoreDialog(game: string, entry: TimelineEntry): Promise<void> {
  if (!(await settleUnsaved(t('Save before restoring?'), game))) return;
  await showDialog((close) => <RestoreDialog {...{ game, entry }} close={() => close()} />);
}
