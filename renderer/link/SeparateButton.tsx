// For two different games that the backup treats as one.
import { describeSeparation } from '../../shared/backup.ts';
import { runJob } from '../app/jobs.ts';
import { refreshQueries } from '../app/queries.ts';
import { say, t } from '../app/words.ts';
import { useBackup } from '../sync/actions.ts';
import { Button } from '../ui/Button.tsx';
import { confirmForGood } from '../ui/Dialog.tsx';
import { showToast } from '../ui/toasts.ts';

async function separateGame(game: string): Promise<void> {
  const isConfirmed = await confirmForGood(
    t('Is it another game on the other computers?'),
    t('This game then gets a backup of its own, and exchanges no more saves with that one. No save is changed.'),
    t('Separate'),
  );
  if (!isConfirmed) return;
  await runJob(t('Separating…'), 'separateGame', { game }).finally(() => refreshQueries());
  showToast({ text: say(describeSeparation()) });
}

export function SeparateButton({ game }: { game: string }) {
  const hasOtherComputers = Boolean(useBackup()?.computers.length);
  if (!hasOtherComputers) return null;
  return (
    <div className="buttons">
      <Button onPress={() => separateGame(game)}>{t('Separate from other computers…')}</Button>
    </div>
  );
}
