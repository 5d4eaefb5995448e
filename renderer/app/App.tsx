import { useEffect, useMemo } from 'react';
import { I18nProvider } from 'react-aria-components';
import { addStore, createGame } from '../games/game-actions.ts';
import { GamePage } from '../games/GamePage.tsx';
import { Sidebar } from '../games/Sidebar.tsx';
import { FindPage } from '../home/FindPage.tsx';
import { HomePage } from '../home/HomePage.tsx';
import { Welcome } from '../home/Welcome.tsx';
import { showLudusaviDialog } from '../home/Ludusavi.tsx';
import { linkDirectory } from '../link/LinkDialog.tsx';
import { BackupPage } from '../sync/BackupPage.tsx';
import { DialogHost } from '../ui/Dialog.tsx';
import { showDialog } from '../ui/dialogs.ts';
import { MenuHost } from '../ui/MenuHost.tsx';
import { Pending } from '../ui/Status.tsx';
import { ToastHost } from '../ui/ToastHost.tsx';
import { useCommand } from './commands.ts';
import { DropTarget } from './DropTarget.tsx';
import { useEnvironment } from './environment.ts';
import { showGame, showOutside, useNavigation } from './navigation.ts';
import { PreferencesDialog } from './PreferencesDialog.tsx';
import { useCall } from './queries.ts';
import { ShortcutsDialog } from './ShortcutsDialog.tsx';
import { useWindowState } from './window-state.ts';
import { getLocale } from './words.ts';
import './app.css';

function focusNextPane(): void {
  const panes = [...document.querySelectorAll('[data-pane]')];
  const next = panes[(panes.findIndex((pane) => pane.contains(document.activeElement)) + 1) % panes.length];
  const main = next?.querySelector<HTMLElement>('.virtual, [aria-current]');
  (main ?? next?.querySelector<HTMLElement>('button, input'))?.focus();
}

function Panes() {
  const query = useCall('listGames', {});
  const wanted = useNavigation((navigation) => navigation.game);
  const outside = useNavigation((navigation) => navigation.outside);
  const last = useEnvironment(({ preferences }) => preferences.game);
  const listed = useMemo(() => query.data?.filter(({ removed }) => !removed) ?? [], [query.data]);
  const game = outside ? undefined : listed.find(({ id }) => id === wanted);
  const isLost = query.data !== undefined && !outside && !game;
  const fallback = (listed.find(({ id }) => id === last) ?? (listed.length === 1 ? listed[0] : undefined))?.id;
  useEffect(() => void (isLost && (fallback ? showGame(fallback) : showOutside('home'))), [isLost, fallback]);

  return (
    <div className="app">
      <Sidebar games={query.data ?? []} listed={listed} current={game} />
      <main>
        {game && <GamePage key={game.id} game={game} />}
        {!query.data && <Pending query={query} />}
        {query.data && outside === 'home' && (listed.length > 0 ? <HomePage games={listed} /> : <Welcome />)}
        {query.data && outside === 'find' && <FindPage />}
        {query.data && outside === 'backup' && <BackupPage games={listed} />}
      </main>
      <DropTarget game={game?.id} hasGames={listed.length > 0} />
    </div>
  );
}

export function App() {
  const language = useEnvironment((environment) => environment.language);
  useWindowState();
  useCommand('showHome', () => showOutside('home'));
  useCommand('findGames', () => showOutside('find'));
  useCommand('newGame', createGame);
  useCommand('addStore', addStore);
  useCommand('linkDirectory', () => linkDirectory());
  useCommand('importLudusavi', showLudusaviDialog);
  useCommand('nextPane', focusNextPane);
  useCommand('preferences', () => showDialog(() => <PreferencesDialog />));
  useCommand('shortcuts', () => showDialog(() => <ShortcutsDialog />));
  return (
    <I18nProvider locale={getLocale()}>
      <Panes key={language} />
      <DialogHost />
      <MenuHost />
      <ToastHost />
    </I18nProvider>
  );
}
