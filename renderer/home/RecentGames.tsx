import { CalendarClock } from 'lucide-react';
import { showTimeline } from '../app/navigation.ts';
import { t } from '../app/words.ts';
import { gameName } from '../games/game-actions.ts';
import { formatDate } from '../ui/dates.ts';
import type { GameRow } from './overviews.ts';

const MAX_GAME_COUNT = 3;

/** The linked games that saved last, not counting edits and restores. Each leads to its timeline. */
export function RecentGames({ rows }: { rows: readonly GameRow[] }) {
  const recentGames = rows
    .flatMap(({ game, overview }) => {
      const time = overview?.lastPlayed ?? overview?.lastSaved;
      return game.kind === 'linked' && time ? { game, time } : [];
    })
    .sort((a, b) => b.time - a.time)
    .slice(0, MAX_GAME_COUNT);
  if (recentGames.length === 0) return null;
  return (
    <div className="recent-games" role="group" aria-label={t('Played lately')}>
      <span className="muted">{t('Played lately')}</span>
      {recentGames.map(({ game, time }) => (
        <button
          key={game.id}
          type="button"
          className="button plain"
          title={t('Timeline')}
          onClick={() => showTimeline(game.id)}
        >
          <CalendarClock />
          <span className="clip data">{gameName(game)}</span>
          <small>{formatDate(time, 'dayAndClock')}</small>
        </button>
      ))}
    </div>
  );
}
