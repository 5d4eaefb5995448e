import { ArrowDown, ArrowUp, Lock, Star } from 'lucide-react';
import { useMemo, useState, type KeyboardEvent, type RefObject } from 'react';
import { setPreferences } from '../app/environment.ts';
import { showGame } from '../app/navigation.ts';
import { getLocale, formatNumber, byteSize, t } from '../app/words.ts';
import { gameMenu, gameName, toggleFavourite } from '../games/game-actions.ts';
import { showMenu } from '../ui/menus.ts';
import { Time } from '../ui/Time.tsx';
import { VirtualList } from '../ui/VirtualList.tsx';
import { Artwork } from './Artwork.tsx';
import { groupBySystem, type HomeOrder, type HomeRow } from './game-list.ts';
import type { GameRow } from './overviews.ts';
import { shortPath } from './short-path.ts';
import './titles.css';

const ROW_HEIGHT = 56;

function Heads({ order }: { order: HomeOrder }) {
  const Arrow = order.reversed === (order.by === 'name') ? ArrowDown : ArrowUp;
  const heads: [HomeOrder['by'], string][] = [
    ['name', t('Name')],
    ['saved', t('Last saved')],
    ['slots', t('Slots')],
    ['versions', t('Versions')],
    ['disk', t('On disk')],
  ];
  return (
    <div className="game-columns heads" role="group" aria-label={t('Order')}>
      {heads.map(([by, label]) => (
        <button
          key={by}
          type="button"
          aria-pressed={by === order.by}
          onClick={() => void setPreferences({ homeOrder: { by, reversed: by === order.by && !order.reversed } })}
        >
          {label}
          {by === order.by && <Arrow />}
        </button>
      ))}
    </div>
  );
}

/** Where the game comes from, in the user's words where the folder gives that away. */
function originOf({ kind, external, folder }: GameRow['game']): string {
  if (kind === 'store') return external ? t('Store') : t('Made in Slotkeeper');
  if (!folder) return t('Only on another computer');
  const layer = /[\\/]compatdata[\\/]/.test(folder) ? 'Proton' : /[\\/]drive_c[\\/]/.test(folder) ? 'Wine' : undefined;
  return layer ? `${layer} · ${shortPath(folder)}` : shortPath(folder);
}

function Cells({
  row: { game, overview, attention },
  favourite,
  paused,
}: {
  row: GameRow;
  favourite: boolean;
  paused: boolean;
}) {
  const known = overview && !overview.problem ? overview : undefined;
  const figure = (value: number | undefined, show = formatNumber) => (
    <div role="gridcell">{value === undefined ? '–' : show(value)}</div>
  );
  return (
    <>
      <div role="gridcell" className="game-name">
        <Artwork name={gameName(game)} steam={game.steam} titleGame={game.system === undefined ? undefined : game.id} />
        <div className="grow">
          <div className="line">
            <strong className="clip data">{gameName(game)}</strong>
            {game.chineseName && getLocale().startsWith('zh') && <span className="clip muted">{game.chineseName}</span>}
            {overview?.problem?.code.includes('password') && <Lock aria-label={t('Locked')} />}
          </div>
          <small className="line game-status">
            {attention.map(({ badge, tone, text }) => (
              <span key={badge} className={`badge clip ${tone}`} title={text}>
                {badge}
              </span>
            ))}
            {paused && game.kind === 'linked' && <span className="badge">{t('Not guarded')}</span>}
            <span className="clip data" title={game.folder}>
              {originOf(game)}
            </span>
          </small>
        </div>
      </div>
      <div role="gridcell">{known?.lastSaved ? <Time time={known.lastSaved} /> : '–'}</div>
      {figure(known?.slots)}
      {figure(known?.versions)}
      {figure(known?.disk, byteSize)}
      <div role="gridcell">
        <button
          type="button"
          className="star"
          tabIndex={-1}
          aria-label={t('Favourite')}
          aria-pressed={favourite}
          onClick={(event) => (event.stopPropagation(), void toggleFavourite(game))}
        >
          <Star />
        </button>
      </div>
    </>
  );
}

interface Props {
  rows: GameRow[];
  order: HomeOrder;
  favourites: ReadonlySet<string>;
  paused: boolean;
  listRef: RefObject<HTMLDivElement | null>;
}

const getGame = (row?: HomeRow) => (row && 'game' in row ? row.game : undefined);

export function GameTable({ rows: gameRows, order, favourites, paused, listRef }: Props) {
  const rows = useMemo(() => groupBySystem(gameRows), [gameRows]);
  const [cursor, setCursor] = useState<string>();
  const active = Math.max(
    rows.findIndex(getGame),
    rows.findIndex((row) => cursor !== undefined && getGame(row)?.id === cursor),
  );
  const current = getGame(rows[active]);
  /** The cursor skips a system's heading, in the direction of the move. */
  function onMove(index: number): void {
    const nextIndex = index < active && index > 0 ? index - 1 : index + 1;
    setCursor((getGame(rows[index]) ?? getGame(rows[nextIndex]))?.id);
  }
  function onKeyDown(event: KeyboardEvent): void {
    if (!current || !['Enter', ' '].includes(event.key)) return;
    event.preventDefault();
    if (event.key === 'Enter') showGame(current.id);
    else void toggleFavourite(current);
  }
  return (
    <>
      <Heads order={order} />
      <VirtualList
        role="grid"
        aria-label={t('All games')}
        aria-rowcount={rows.length}
        className="game-table"
        count={rows.length}
        rowHeight={ROW_HEIGHT}
        {...{ active, listRef, onKeyDown, onMove }}
        onMenu={(at) => current && showMenu(at, gameMenu(current))}
      >
        {(index, rowProps) => {
          const row = rows[index] as HomeRow;
          if (!('game' in row)) {
            return (
              <div
                key={`system ${row.system}`}
                {...rowProps}
                className="system-row"
                role="row"
                aria-rowindex={index + 1}
              >
                <div role="rowheader">
                  <strong>{row.system === undefined ? t('Computer games') : row.system || t('Other systems')}</strong>
                  <small>{formatNumber(row.gameCount)}</small>
                </div>
              </div>
            );
          }
          return (
            <div
              key={row.game.id}
              {...rowProps}
              className="row game-columns game-row"
              role="row"
              aria-rowindex={index + 1}
              onClick={() => showGame(row.game.id)}
              onContextMenu={(event) => showMenu(event, gameMenu(row.game))}
            >
              <Cells row={row} favourite={favourites.has(row.game.id)} paused={paused} />
            </div>
          );
        }}
      </VirtualList>
    </>
  );
}
