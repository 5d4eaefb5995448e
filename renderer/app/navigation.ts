import { create } from 'zustand';
import type { Destination } from '../../shared/guard.ts';
import { SETTINGS, TEMPLATE, type SlotId } from '../../shared/model.ts';
import { isOffsetPath, type Path } from '../../shared/values/node.ts';
import { afterTyping } from '../editor/unsaved.ts';
import { setPreferences, useEnvironment } from './environment.ts';

export type Page = 'slots' | 'timeline' | 'settings' | 'template' | 'story' | 'tables' | 'trash' | 'storage';
export type Tab = 'values' | 'history' | 'map' | 'state' | 'details';

const MOST_RECENT = 12;

interface Navigation {
  /** A page that belongs to no game, and shows in place of the game's. */
  outside?: 'home' | 'find' | 'backup';
  game?: string;
  page: Page;
  selected: SlotId[];
  /** The slot list's filter. */
  filter: string;
  tab: Tab;
  /** An earlier version that the open slot shows. */
  viewing?: number;
  /** The editor's search. It stays from slot to slot, to follow one value through them. */
  search: string;
  /** A value for the editor to scroll to. */
  reveal?: { path: Path; expanded: boolean };
}

export const useNavigation = create<Navigation>(() => ({
  page: 'slots',
  selected: [],
  filter: '',
  tab: 'values',
  search: '',
}));

/** Text that is being typed is taken first. If it is not valid, the window stays where it is. */
export function navigate(to: Partial<Navigation>): void {
  void afterTyping(() => useNavigation.setState(to));
}

export function showGame(game: string): void {
  const now = useNavigation.getState();
  if (game === now.game && !now.outside) return showPage('slots');
  const start = { page: 'slots', filter: '', tab: 'values', viewing: undefined, search: '' } as const;
  navigate({ ...start, game, outside: undefined, selected: game === now.game ? now.selected : [] });
  const { recent = [] } = useEnvironment.getState().preferences;
  void setPreferences({ game, home: false, recent: [...new Set([game, ...recent])].slice(0, MOST_RECENT) });
}

export function showTimeline(game: string): void {
  showGame(game);
  navigate({ page: 'timeline' });
}

export function showOutside(outside: NonNullable<Navigation['outside']>): void {
  navigate({ outside });
  if (outside === 'home') void setPreferences({ home: true });
}

export function goTo({ game, slot, page }: Destination): void {
  if (!game) return showOutside(page === 'find' || page === 'backup' ? page : 'home');
  if (slot) showSlot(game, slot);
  else showGame(game);
  if (page === 'history') navigate({ tab: 'history' });
  if (page === 'storage') showPage('storage');
}

export function showPage(page: Page): void {
  if (page !== useNavigation.getState().page) navigate({ page, tab: 'values', viewing: undefined, search: '' });
}

export function selectSlots(selected: SlotId[]): void {
  navigate({ selected, viewing: undefined });
}

export function showSlot(game: string, slot: SlotId): void {
  showGame(game);
  if (slot === SETTINGS || slot === TEMPLATE) showPage(slot === SETTINGS ? 'settings' : 'template');
  else navigate({ selected: [slot], filter: '', viewing: undefined });
}

export function revealValue(path: Path, expanded = false): void {
  // A number in a game's own format has no row in the tree.
  if (isOffsetPath(path)) return navigate({ tab: 'values', search: path.at(-1) });
  navigate({ tab: 'values', search: '', reveal: { path, expanded } });
}
