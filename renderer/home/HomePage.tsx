import { Radar, SearchX } from 'lucide-react';
import { useMemo, useRef, useState } from 'react';
import type { GameSummary } from '../../shared/ipc/games.ts';
import { useCommand } from '../app/commands.ts';
import { useEnvironment } from '../app/environment.ts';
import { showOutside } from '../app/navigation.ts';
import { useCall } from '../app/queries.ts';
import { t } from '../app/words.ts';
import { gameName } from '../games/game-actions.ts';
import { Button } from '../ui/Button.tsx';
import { SearchField } from '../ui/Field.tsx';
import { Empty, Pending } from '../ui/Status.tsx';
import { matchesSearch, sortGames, type HomeOrder } from './game-list.ts';
import { GameTable } from './GameTable.tsx';
import { useGameRows } from './overviews.ts';
import { RecentGames } from './RecentGames.tsx';
import { Segments } from './Segments.tsx';
import { Summary } from './Summary.tsx';
import './home.css';

const BY_LAST_SAVE: HomeOrder = { by: 'saved', reversed: false };

export function HomePage({ games }: { games: GameSummary[] }) {
  const freshOverviews = useCall('freshOverviews', {});
  const { rows: all, guarding, storedOverviews } = useGameRows(games, freshOverviews.data);
  const { homeOrder: order = BY_LAST_SAVE, favourites: starred } = useEnvironment().preferences;
  const [search, setSearch] = useState('');
  const [part, setPart] = useState<'all' | 'favourites' | 'attention'>('all');
  const [box, listRef] = [useRef<HTMLInputElement>(null), useRef<HTMLDivElement>(null)];
  useCommand('find', () => box.current?.select());

  const favourites = useMemo(() => new Set(starred), [starred]);
  const rows = useMemo(() => sortGames(all, order), [all, order]);
  const parts = {
    all: rows,
    favourites: rows.filter(({ game }) => favourites.has(game.id)),
    attention: rows.filter(({ attention }) => attention.length > 0),
  };
  const shown = parts[part].filter(({ game }) =>
    matchesSearch(`${gameName(game)} ${game.chineseName ?? ''} ${game.system ?? ''}`, search),
  );

  function showAttention(): void {
    setPart('attention');
    setSearch('');
  }

  function content() {
    const guard = guarding.data;
    if (storedOverviews.isPending || !guard) return <Pending query={guarding} />;
    return (
      <>
        <Summary
          rows={rows}
          guard={guard}
          overviewQueries={[storedOverviews, freshOverviews]}
          onShowAttention={showAttention}
        />
        <RecentGames rows={rows} />
        <div className="toolbar">
          <Segments
            label={t('Show', { context: 'filter' })}
            value={part}
            onChange={setPart}
            options={[
              ['all', t('All'), rows.length],
              ['favourites', t('Favourites'), parts.favourites.length],
              ['attention', t('Needs attention'), parts.attention.length],
            ]}
          />
          <SearchField
            ref={box}
            label={t('Search games')}
            value={search}
            onChange={setSearch}
            onKeyDown={({ key, nativeEvent }) =>
              key === 'ArrowDown' && !nativeEvent.isComposing && listRef.current?.focus()
            }
          />
        </div>
        {shown.length === 0 ? (
          <Empty icon={SearchX} title={t('No game matches')} />
        ) : (
          <GameTable rows={shown} paused={guard.mode !== 'guarding'} {...{ order, favourites, listRef }} />
        )}
      </>
    );
  }

  return (
    <section className="column home" aria-label={t('All games')} data-pane>
      <div className="heading">
        <h1 className="grow">{t('All games')}</h1>
        <Button icon={Radar} onPress={() => showOutside('find')}>
          {t('Find my games')}
        </Button>
      </div>
      {content()}
    </section>
  );
}
