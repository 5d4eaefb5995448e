// The games that came from another computer. There may be hundreds, so each kind is one card.
import type { ReactNode } from 'react';
import type { GameBackup } from '../../shared/backup.ts';
import { t } from '../app/words.ts';
import { Button } from '../ui/Button.tsx';
import { listNewSlots, bindGame, applyIncoming } from './actions.ts';

interface CardProps {
  title: string;
  text: string;
  action?: ReactNode;
  games: GameBackup[];
  children: (game: GameBackup) => ReactNode;
}

function Card({ title, text, action, games, children }: CardProps) {
  if (games.length === 0) return null;
  return (
    <section className="card">
      <div className="buttons">
        <div className="grow">
          <h2>{title}</h2>
          <small>{text}</small>
        </div>
        {action}
      </div>
      <ul className="arrivals" aria-label={title}>
        {games.map((game) => (
          <li key={game.game}>
            <strong className="clip data">{game.name}</strong>
            {children(game)}
          </li>
        ))}
      </ul>
    </section>
  );
}

export function Arrivals({ games }: { games: GameBackup[] }) {
  const sorted = games.toSorted((a, b) => a.name.localeCompare(b.name));
  const ready = sorted.filter((game) => listNewSlots(game).length > 0);
  const unplaced = sorted.filter((game) => game.unplaced !== undefined);
  const [readyCount, unplacedCount] = [ready, unplaced].map(({ length }) =>
    t('{length, plural, one {# game} other {# games}}', { length }),
  );
  return (
    <>
      <Card
        title={t('{readyCount} to put in place', { readyCount })}
        text={t("This writes the saves into each game's folder, and replaces none that is there.")}
        action={
          ready.length > 1 && (
            <Button look="primary" onPress={() => applyIncoming(ready)}>
              {t('Put all in place')}
            </Button>
          )
        }
        games={ready}
      >
        {(game) => (
          <>
            <small className="clip grow data" title={game.folder}>
              {game.folder}
            </small>
            <Button look={ready.length > 1 ? 'plain' : 'primary'} onPress={() => applyIncoming([game])}>
              {t('Put in place')}
            </Button>
          </>
        )}
      </Card>
      <Card
        title={t('{unplacedCount} without a folder on this computer', { unplacedCount })}
        text={t(
          'The history is here. Install a game, save once and sync, and most find their folder. Or choose it yourself.',
        )}
        games={unplaced}
      >
        {(game) => (
          <>
            <span className="grow" />
            <Button onPress={() => bindGame(game)}>{t('Choose the folder…')}</Button>
          </>
        )}
      </Card>
    </>
  );
}
