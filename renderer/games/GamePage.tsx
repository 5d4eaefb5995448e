import { hasCode } from '../../shared/errors.ts';
import type { GameInfo, GameSummary } from '../../shared/ipc/games.ts';
import { SETTINGS, TEMPLATE } from '../../shared/model.ts';
import { useCommand } from '../app/commands.ts';
import { showPage, useNavigation } from '../app/navigation.ts';
import { t } from '../app/words.ts';
import { GameNotices } from '../recovery/GameNotices.tsx';
import { createSlot } from '../slots/slot-actions.ts';
import { SlotPane } from '../slots/SlotPane.tsx';
import { SlotsPage } from '../slots/SlotsPage.tsx';
import { chooseAndImport } from '../slots/transfer.ts';
import { StoryPage } from '../state/StoryPage.tsx';
import { Storage } from '../storage/Storage.tsx';
import { GameIncomingChanges } from '../sync/IncomingChanges.tsx';
import { TablesPage } from '../tables/TablesPage.tsx';
import { TimelinePage } from '../timeline/TimelinePage.tsx';
import { Trash } from '../trash/Trash.tsx';
import { Pending } from '../ui/Status.tsx';
import { useGameInfo } from './game-info.ts';
import { MissingStore } from './MissingStore.tsx';
import { Locked } from './Unlock.tsx';

function OpenGame({ game, info }: { game: GameSummary; info: GameInfo }) {
  const page = useNavigation((navigation) => navigation.page);
  useCommand('newSlot', () => createSlot(game.id), info.canCreateSlot);
  useCommand('import', () => chooseAndImport(game.id));
  useCommand('showSlots', () => showPage('slots'));
  useCommand('showSettings', () => showPage('settings'));
  useCommand('showTrash', () => showPage('trash'));

  if (page === 'slots') return <SlotsPage {...{ game, info }} />;
  return (
    <div key={page} className="column" data-pane>
      {page === 'settings' && <SlotPane game={game.id} slot={SETTINGS} name={t('Settings')} info={info} />}
      {page === 'template' && <SlotPane game={game.id} slot={TEMPLATE} name={t('Template')} info={info} />}
      {page === 'timeline' && <TimelinePage key={game.id} game={game} />}
      {page === 'story' && <StoryPage game={game.id} />}
      {page === 'tables' && <TablesPage game={game.id} />}
      {page === 'trash' && <Trash game={game.id} />}
      {page === 'storage' && <Storage game={game} />}
    </div>
  );
}

export function GamePage({ game }: { game: GameSummary }) {
  const query = useGameInfo(game.id);
  if (hasCode(query.error, 'no-store')) return <MissingStore game={game} />;
  if (hasCode(query.error, 'password-required', 'wrong-password')) return <Locked game={game.id} />;
  if (!query.data) return <Pending query={query} />;
  return (
    <div className="column">
      <div className="game-notices">
        <GameIncomingChanges game={game.id} />
        <GameNotices game={game.id} />
      </div>
      <div className="under-notices">
        <OpenGame game={game} info={query.data} />
      </div>
    </div>
  );
}
