import type { Preferences } from '../../shared/ipc/desktop.ts';
import type { GameRow } from './overviews.ts';

export type HomeOrder = NonNullable<Preferences['homeOrder']>;

const byName = new Intl.Collator(undefined, { numeric: true, sensitivity: 'base' });
const FIELDS = { saved: 'lastSaved', slots: 'slots', versions: 'versions', disk: 'disk' } as const;

/** Names go up, and figures down. */
export function sortGames(rows: GameRow[], { by, reversed }: HomeOrder): GameRow[] {
  const figure = ({ overview }: GameRow) => (by === 'name' ? 0 : (overview?.[FIELDS[by]] ?? 0));
  const sorted = rows.toSorted((a, b) => figure(b) - figure(a) || byName.compare(a.game.name, b.game.name));
  return reversed ? sorted.reverse() : sorted;
}

/** A game, or the heading of a system's titles. `system` is undefined for games that are not emulated. */
export type HomeRow = GameRow | { system: string | undefined; gameCount: number };

/** Without an emulated title, `rows` as they are. Titles of an unknown system come last. */
export function groupBySystem(rows: GameRow[]): HomeRow[] {
  if (rows.every(({ game }) => game.system === undefined)) return rows;
  const groups = new Map<string | undefined, GameRow[]>();
  for (const row of rows) if (!groups.get(row.game.system)?.push(row)) groups.set(row.game.system, [row]);
  const getRank = (system?: string) => (system === undefined ? 0 : system ? 1 : 2);
  return [...groups]
    .sort(([a], [b]) => getRank(a) - getRank(b) || byName.compare(a ?? '', b ?? ''))
    .flatMap(([system, members]) => [{ system, gameCount: members.length }, ...members]);
}

const plain = (text: string) =>
  text
    .normalize('NFKD')
    .replace(/[\p{M}'’]/gu, '')
    .toLowerCase();

/** Every word, in any order, case and accents aside. */
export function matchesSearch(name: string, search: string): boolean {
  return (
    !search ||
    plain(search)
      .split(/\s+/)
      .every((word) => plain(name).includes(word))
  );
}
