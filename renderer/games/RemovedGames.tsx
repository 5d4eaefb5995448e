import { Trash2 } from 'lucide-react';
import type { GameSummary } from '../../shared/ipc/games.ts';
import { call } from '../app/bridge.ts';
import { refreshQueries, useCall } from '../app/queries.ts';
import { t } from '../app/words.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { confirmForGood, Dialog } from '../ui/Dialog.tsx';
import { Time } from '../ui/Time.tsx';
import { bringBack, gameName } from './game-actions.ts';

async function purge(game: GameSummary): Promise<void> {
  const loss = !game.external
    ? t('Its slots, settings and history will be gone.')
    : game.kind === 'linked'
      ? t('Its history and trash will be gone. The saves in {folder} stay.', { folder: game.folder })
      : t('Everything in {folder} stays.', { folder: game.folder });
  const title = t('Delete “{game}” for good?', { game: gameName(game) });
  if (!(await confirmForGood(title, loss, t('Delete for good')))) return;
  await call('purgeGame', { game: game.id });
  await refreshQueries();
}

export function RemovedGames({ close }: { close: () => void }) {
  const games = useCall('listGames', {}).data?.filter(({ removed }) => removed) ?? [];
  return (
    <Dialog title={t('Removed games')}>
      {games.length === 0 && <p className="muted">{t('None is left.')}</p>}
      {games.map((game) => (
        <div key={game.id} className="buttons" role="group" aria-label={gameName(game)}>
          <div className="grow">
            <div className="clip data">{gameName(game)}</div>
            <small>
              <Time time={game.removed ?? 0} />
            </small>
          </div>
          <Button onPress={() => bringBack(game).then(close)}>{t('Bring back')}</Button>
          <IconButton icon={Trash2} label={t('Delete for good')} onPress={() => purge(game)} />
        </div>
      ))}
    </Dialog>
  );
}
