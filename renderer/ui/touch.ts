// The touch layout: larger targets, and a visible control for each action that otherwise needs hover, a right click or a key.
import { create } from 'zustand';
import { useEnvironment } from '../app/environment.ts';
import './touch.css';

/** In CSS pixels. Equals `--target-size`. */
const MIN_TARGET_SIZE = 44;

/** A handheld's trackpad is its primary pointer. A laptop with a touch screen is larger. */
const touchQuery = matchMedia('(pointer: coarse), (any-pointer: coarse) and (max-device-width: 1280px)');

export const useTouch = create(() => ({ isTouch: false }));

function updateLayout(): void {
  const { preferences, isSteamDeck } = useEnvironment.getState();
  const isTouch = preferences.touch ?? (isSteamDeck || touchQuery.matches);
  document.documentElement.toggleAttribute('data-touch', isTouch);
  if (isTouch !== useTouch.getState().isTouch) useTouch.setState({ isTouch });
}

export function listenForTouch(): void {
  touchQuery.addEventListener('change', updateLayout);
  useEnvironment.subscribe(updateLayout);
  updateLayout();
}

export function useRowHeight(compactHeight: number): number {
  return useTouch().isTouch ? Math.max(compactHeight, MIN_TARGET_SIZE) : compactHeight;
}
