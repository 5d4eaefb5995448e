import { FileOutput, FolderOpen, Star, StarOff, Table2, TextCursorInput, Trash2 } from 'lucide-react';
import type { GameSummary } from '../../shared/ipc/games.ts';
import { call } from '../app/bridge.ts';
import { setPreferences, useEnvironment } from '../app/environment.ts';
import { runJob } from '../app/jobs.ts';
import { navigate, showGame } from '../app/navigation.ts';
import { removeQueries, refreshQueries } from '../app/queries.ts';
import { t } from '../app/words.ts';
import { settleUnsaved } from '../editor/closing.tsx';
import { arrangeEntry } from '../link/ArrangeDialog.tsx';
import { createBindingsMenuEntry } from '../link/BindingsDialog.tsx';
import { createProfileMenuEntries } from '../overview/profile-actions.tsx';
import { exportToFile } from '../slots/transfer.ts';
import { askText } from '../ui/Dialog.tsx';
import type { MenuEntry } from '../ui/menus.ts';
import { showToast } from '../ui/toasts.ts';

export function gameName({ name, place }: GameSummary): string {
  if (place) return t('{name} ({place})', { name, place });
  return name || t('My game');
}

export async function showNewGame(game: string): Promise<void> {
  await Promise.all([refreshQueries(), removeQueries(game)]);
  showGame(game);
}

/** The game that takes a slot or an import while the user has made none. */
export async function unnamedGame(): Promise<string> {
  const known = (await call('listGames', {})).find(({ name, removed }) => name === '' && !removed);
  const game = known?.id ?? (await call('createGame', { name: '' }));
  await refreshQueries();
  return game;
}

export function createGame(): Promise<unknown> {
  return askText({
    title: t('New game'),
    label: t('Name'),
    action: t('Create'),
    run: async (name) => showNewGame(await call('createGame', { name: name.trim() })),
  });
}

export async function addDemo(): Promise<void> {
  const { language } = useEnvironment.getState();
  await showNewGame(await runJob(t('Making the demo game…'), 'createDemo', { language }));
}

export async function addStore(): Promise<void> {
  const folder = await call('chooseDirectory', {});
  if (folder) await showNewGame(await call('addStore', { file: folder.file }));
}

function renameGame(game: GameSummary): Promise<unknown> {
  return askText({
    title: t('Rename the game'),
    label: t('Name'),
    action: t('Rename'),
    initial: gameName(game),
    run: (name) => call('renameGame', { game: game.id, name: name.trim() }).then(() => refreshQueries()),
  });
}

export async function bringBack({ id }: GameSummary): Promise<void> {
  await call('setGameRemoved', { game: id, removed: false });
  await showNewGame(id);
}

async function removeGame(game: GameSummary): Promise<void> {
  if (!(await settleUnsaved(t('Save before removing the game?'), game.id))) return;
  await call('setGameRemoved', { game: game.id, removed: true });
  await refreshQueries();
  const name = gameName(game);
  showToast({
    text: t('Removed “{name}”. No save was deleted.', { name }),
    undo: () => bringBack(game),
  });
}

export function toggleFavourite({ id }: GameSummary): Promise<void> {
  const { favourites = [] } = useEnvironment.getState().preferences;
  return setPreferences({
    favourites: favourites.includes(id) ? favourites.filter((other) => other !== id) : [...favourites, id],
  });
}

function showTables(game: string): void {
  showGame(game);
  navigate({ page: 'tables' });
}

export function gameMenu(game: GameSummary): MenuEntry[] {
  const isFavourite = useEnvironment.getState().preferences.favourites?.includes(game.id);
  return [
    isFavourite
      ? { label: t('Remove from favourites'), icon: StarOff, run: () => toggleFavourite(game) }
      : { label: t('Add to favourites'), icon: Star, run: () => toggleFavourite(game) },
    { label: t('Rename…'), icon: TextCursorInput, run: () => renameGame(game) },
    'line',
    {
      label: t('Show the folder'),
      icon: FolderOpen,
      run: () => call('showGameDirectory', { game: game.id }),
    },
    game.kind === 'linked' && createBindingsMenuEntry(game.id),
    game.kind === 'linked' && arrangeEntry(game.id),
    game.kind === 'linked' && {
      label: t('Names from a spreadsheet'),
      icon: Table2,
      run: () => showTables(game.id),
    },
    {
      label: t('Export the game…'),
      icon: FileOutput,
      run: () => exportToFile(game.id, gameName(game)),
    },
    'line',
    ...(game.kind === 'linked' ? createProfileMenuEntries(game.id, gameName(game)) : []),
    'line',
    { label: t('Remove from the list'), icon: Trash2, danger: true, run: () => removeGame(game) },
  ];
}
