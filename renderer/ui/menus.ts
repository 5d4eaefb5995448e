import type { LucideIcon } from 'lucide-react';
import { create } from 'zustand';

export interface MenuItem {
  label: string;
  /** A second line, which distinguishes items with equal labels. */
  description?: string;
  run: () => unknown;
  icon?: LucideIcon;
  keys?: string;
  checked?: boolean;
  danger?: boolean;
}

/** `'line'` parts two groups, a `heading` stands above the first, and a false entry is left out. */
export type MenuEntry = MenuItem | { heading: string } | 'line' | false | undefined;

interface OpenMenu {
  x: number;
  y: number;
  heading?: string;
  groups: MenuItem[][];
}

export const useMenu = create<{ menu?: OpenMenu }>(() => ({}));

/** Opens a menu under an element or at the pointer. */
export function showMenu(at: Element | { clientX: number; clientY: number }, entries: MenuEntry[]): void {
  const box = at instanceof Element ? at.getBoundingClientRect() : { left: at.clientX, bottom: at.clientY };
  const groups: MenuItem[][] = [[]];
  let heading: string | undefined;
  for (const entry of entries) {
    if (entry === 'line') groups.push([]);
    else if (entry && 'heading' in entry) heading = entry.heading;
    else if (entry) groups.at(-1)?.push(entry);
  }
  const filled = groups.filter((group) => group.length);
  if (filled.length) useMenu.setState({ menu: { x: box.left, y: box.bottom, heading, groups: filled } });
}
