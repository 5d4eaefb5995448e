import { FolderSearch } from 'lucide-react';
import type { GameSummary } from '../../shared/ipc/games.ts';
import { call } from '../app/bridge.ts';
import { removeQueries, refreshQueries } from '../app/queries.ts';
import { t } from '../app/words.ts';
import { Button } from '../ui/Button.tsx';
import { Empty } from '../ui/Status.tsx';

export function MissingStore({ game }: { game: GameSummary }) {
  async function locate(): Promise<void> {
    const folder = await call('chooseDirectory', {});
    if (!folder) return;
    await call('locateStore', { game: game.id, file: folder.file });
    await Promise.all([refreshQueries(), removeQueries(game.id)]);
  }
  return (
    <Empty
      icon={FolderSearch}
      title={t("This game's saves are not in their folder")}
      text={t('{folder} was moved, deleted or disconnected. The saves show again as soon as it is back.', {
        folder: game.folder,
      })}
    >
      <Button look="primary" onPress={locate}>
        {t('Find the folder…')}
      </Button>
    </Empty>
  );
}
