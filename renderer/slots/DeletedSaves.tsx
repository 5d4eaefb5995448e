// The page of a linked game that has a history, but no slot now.
import { CalendarClock, Undo2 } from 'lucide-react';
import { SETTINGS, TEMPLATE } from '../../shared/model.ts';
import type { TimelineEntry } from '../../shared/timeline.ts';
import { showPage } from '../app/navigation.ts';
import { useCall } from '../app/queries.ts';
import { t } from '../app/words.ts';
import { showRestoreDialog } from '../timeline/RestoreDialog.tsx';
import { Button } from '../ui/Button.tsx';
import { formatDate } from '../ui/dates.ts';
import { Empty } from '../ui/Status.tsx';

const SEARCHED_ROW_COUNT = 40;

/** The newest snapshot in which a slot was saved. */
export function useLastSave(game: string, isLinked: boolean) {
  const { data: rows, isLoading } = useCall(
    'listFirstTimelineRows',
    { game, count: SEARCHED_ROW_COUNT },
    { enabled: isLinked },
  );
  const entries = rows?.flatMap((row) => (row.kind === 'snapshot' ? row.entry : []));
  const isSave = ({ slot, changedCount, removedCount }: TimelineEntry) =>
    removedCount < changedCount && slot !== undefined && slot !== SETTINGS && slot !== TEMPLATE;
  return { lastSave: entries?.find(isSave), isLoading };
}

export function DeletedSaves({ game, lastSave }: { game: string; lastSave: TimelineEntry }) {
  return (
    <Empty
      icon={CalendarClock}
      title={t('This game’s saves are only in its history')}
      text={t('The last one is from {time}.', { time: formatDate(lastSave.time, 'dayAndClock') })}
    >
      <Button look="primary" icon={Undo2} onPress={() => showRestoreDialog(game, lastSave)}>
        {t('Put the game back')}
      </Button>
      <Button onPress={() => showPage('timeline')}>{t('Choose another time')}</Button>
    </Empty>
  );
}
