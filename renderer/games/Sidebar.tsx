import {
  ArchiveRestore,
  Database,
  FileInput,
  Ellipsis,
  FolderSync,
  Gamepad2,
  HardDrive,
  LayoutTemplate,
  Link,
  Plus,
} from 'lucide-react';
import { Save, Settings, Signpost, SlidersHorizontal, Sparkles, Table2, Trash2, type LucideIcon } from 'lucide-react';
import { CalendarClock, LayoutGrid, Radar, Star } from 'lucide-react';
import type { ComponentProps } from 'react';
import type { GameSummary } from '../../shared/ipc/games.ts';
import { SETTINGS, TEMPLATE } from '../../shared/model.ts';
import { runCommand } from '../app/commands.ts';
import { useEnvironment } from '../app/environment.ts';
import { showGame, showOutside, showPage, useNavigation, type Page } from '../app/navigation.ts';
import { useCall } from '../app/queries.ts';
import { formatNumber, t } from '../app/words.ts';
import { useGamesWithIssuesCount } from '../home/overviews.ts';
import { useUnsaved } from '../editor/unsaved.ts';
import { showLudusaviDialog } from '../home/Ludusavi.tsx';
import { linkDirectory } from '../link/LinkDialog.tsx';
import { UnsavedDot } from '../slots/SlotRow.tsx';
import { IconButton } from '../ui/Button.tsx';
import { showDialog } from '../ui/dialogs.ts';
import { showMenu, type MenuEntry } from '../ui/menus.ts';
import { addDemo, addStore, createGame, gameMenu, gameName } from './game-actions.ts';
import { RemovedGames } from './RemovedGames.tsx';
import './sidebar.css';

function Place({
  icon: Icon,
  label,
  children,
  ...rest
}: { icon: LucideIcon; label: string } & ComponentProps<'button'>) {
  return (
    <button type="button" className="place" {...rest}>
      <Icon />
      <span className="clip">{label}</span>
      {children}
    </button>
  );
}

function Pages({ game }: { game: GameSummary }) {
  const current = useNavigation(({ page }) => page);
  const info = useCall('gameInfo', { game: game.id }).data;
  // A player has no use for tables, so a linked game shows them once it has one.
  const tables = useCall('listTables', { game: game.id }, { enabled: game.kind === 'linked' }).data;
  const showsTables = game.kind !== 'linked' || current === 'tables' || Boolean(tables?.length);
  const pages: { page: Page; label: string; icon: LucideIcon; slot?: string; hidden?: boolean }[] = [
    { page: 'slots', label: t('Slots'), icon: Save },
    { page: 'timeline', label: t('Timeline'), icon: CalendarClock, hidden: game.kind !== 'linked' },
    { page: 'settings', label: t('Settings'), icon: SlidersHorizontal, slot: SETTINGS },
    {
      page: 'template',
      label: t('Template'),
      icon: LayoutTemplate,
      slot: TEMPLATE,
      hidden: !info?.hadTemplate,
    },
    { page: 'story', label: t('Story'), icon: Signpost, hidden: game.kind !== 'store' },
    { page: 'tables', label: t('Tables'), icon: Table2, hidden: !showsTables },
    { page: 'trash', label: t('Trash'), icon: Trash2 },
    { page: 'storage', label: t('Storage'), icon: HardDrive },
  ];
  return (
    <ul>
      {pages.map(
        ({ page, slot, hidden, ...place }) =>
          !hidden && (
            <li key={page}>
              <Place {...place} aria-current={page === current ? 'page' : undefined} onClick={() => showPage(page)}>
                {slot && <UnsavedDot game={game.id} slot={slot} />}
              </Place>
            </li>
          ),
      )}
    </ul>
  );
}

function addGameMenu(): MenuEntry[] {
  return [
    { label: t('Find my games…'), icon: Radar, run: () => showOutside('find') },
    { label: t('Link a folder…'), icon: Link, keys: 'CmdOrCtrl+L', run: () => linkDirectory() },
    { label: t('Import from Ludusavi…'), icon: FileInput, run: showLudusaviDialog },
    { label: t('Add a store…'), icon: Database, run: addStore },
    { label: t('New game…'), icon: Gamepad2, keys: 'CmdOrCtrl+Shift+N', run: createGame },
    'line',
    { label: t('Try the demo game'), icon: Sparkles, run: addDemo },
  ];
}

/** Up to this many games all show. Of more, only the favourites and this many recent ones do. */
const SHORT = { all: 8, recent: 5 };

/** In the order of the whole list, so that no game moves from under the pointer. */
function useShortList(listed: GameSummary[], current?: GameSummary): GameSummary[] {
  const { favourites = [], recent = [] } = useEnvironment().preferences;
  const unsaved = useUnsaved(({ slots }) => slots).map(({ game }) => game);
  const isOther = (id: string) => !favourites.includes(id) && listed.some((game) => game.id === id);
  const wanted = new Set([current?.id, ...unsaved, ...recent.filter(isOther).slice(0, SHORT.recent)]);
  const others = listed.filter(({ id }) => !favourites.includes(id) && (listed.length <= SHORT.all || wanted.has(id)));
  return [...listed.filter(({ id }) => favourites.includes(id)), ...others];
}

function Home({ listed }: { listed: GameSummary[] }) {
  const outside = useNavigation((navigation) => navigation.outside);
  const troubled = useGamesWithIssuesCount(listed);
  return (
    <li className="home-line">
      <Place
        icon={LayoutGrid}
        label={t('All games')}
        aria-current={outside === 'home' ? 'page' : undefined}
        onClick={() => showOutside('home')}
      >
        {troubled > 0 && (
          <span className="badge danger" title={t('Needs attention')}>
            {formatNumber(troubled)}
          </span>
        )}
      </Place>
    </li>
  );
}

interface Props {
  /** With the removed ones. */
  games: GameSummary[];
  listed: GameSummary[];
  current?: GameSummary;
}

export function Sidebar({ games, listed, current }: Props) {
  const shown = useShortList(listed, current);
  const favourites = useEnvironment(({ preferences }) => preferences.favourites);
  const onBackup = useNavigation(({ outside }) => outside === 'backup');
  const showRemoved = () => showDialog((close) => <RemovedGames close={close} />);
  return (
    <nav className="column sidebar" aria-label={t('Games')} data-pane>
      <div className="heading">
        <h2 className="grow">{t('Games')}</h2>
        <IconButton icon={Plus} label={t('Add a game')} menu={addGameMenu} />
      </div>
      <ul>
        <Home listed={listed} />
        {shown.map((game) => (
          <li key={game.id}>
            <div className="game-line data" data-open={game === current ? '' : undefined}>
              <Place
                icon={
                  favourites?.includes(game.id) ? Star : game.kind === 'store' && game.external ? Database : Gamepad2
                }
                label={gameName(game)}
                title={game.external ? game.folder : undefined}
                onClick={() => showGame(game.id)}
                onContextMenu={(event) => showMenu(event, gameMenu(game))}
              >
                <UnsavedDot game={game.id} />
              </Place>
              {game === current && <IconButton icon={Ellipsis} label={t('Game actions')} menu={() => gameMenu(game)} />}
            </div>
            {game === current && <Pages game={game} />}
          </li>
        ))}
      </ul>
      <footer>
        {games.some(({ removed }) => removed) && (
          <Place icon={ArchiveRestore} label={t('Removed games')} onClick={showRemoved} />
        )}
        <Place
          icon={FolderSync}
          label={t('Backup')}
          aria-current={onBackup ? 'page' : undefined}
          onClick={() => showOutside('backup')}
        />
        <Place icon={Settings} label={t('Preferences')} onClick={() => runCommand('preferences')} />
      </footer>
    </nav>
  );
}
