import { FileOutput, FolderOpen, Lock, Shrink } from 'lucide-react';
import type { GameSummary } from '../../shared/ipc/games.ts';
import { call } from '../app/bridge.ts';
import { runJob } from '../app/jobs.ts';
import { showPage } from '../app/navigation.ts';
import { removeQueries, refreshQueries, useCall } from '../app/queries.ts';
import { byteSize, t } from '../app/words.ts';
import { settleUnsaved } from '../editor/closing.tsx';
import { gameName } from '../games/game-actions.ts';
import { askParameters } from '../parameters/Parameters.tsx';
import { exportToFile } from '../slots/transfer.ts';
import { Button } from '../ui/Button.tsx';
import { showToast } from '../ui/toasts.ts';
import { DiskUse } from './DiskUse.tsx';
import { StorePassword } from './StorePassword.tsx';
import { RetentionCard } from './RetentionCard.tsx';
import { SharedLimitsCard } from './SharedLimitsCard.tsx';
import { VerifyCard } from './VerifyCard.tsx';
import './storage.css';

async function lock(game: string): Promise<void> {
  if (!(await settleUnsaved(t('Save before locking?'), game))) return;
  await call('lockGame', { game });
  showPage('slots');
  await removeQueries(game);
}

async function compactGame(game: string): Promise<void> {
  const { bytesBefore, bytesAfter } = await runJob(t('Compacting the history…'), 'compactGame', { game });
  const sizes = { before: byteSize(bytesBefore), after: byteSize(bytesAfter) };
  showToast({ text: t('The history took {before}, and now takes {after} with its parity.', sizes) });
  await Promise.all([refreshQueries(game), refreshQueries()]);
}

export function Storage({ game }: { game: GameSummary }) {
  const unlocked = useCall('hasPassword', { game: game.id }).data;
  return (
    <>
      <div className="heading">
        <h1>{t('Storage')}</h1>
      </div>
      <div className="sheet">
        <section className="card">
          <h2>{t('On disk')}</h2>
          <DiskUse game={game.id} />
          <code className="selectable muted data">{game.folder}</code>
          <div className="buttons">
            <Button icon={FolderOpen} onPress={() => call('showGameDirectory', { game: game.id })}>
              {t('Show the folder')}
            </Button>
            <Button icon={FileOutput} onPress={() => exportToFile(game.id, gameName(game))}>
              {t('Export the game…')}
            </Button>
            <Button onPress={() => exportToFile(game.id, gameName(game), undefined, true)}>
              {t('Export with history…')}
            </Button>
            <Button icon={Shrink} onPress={() => compactGame(game.id)}>
              {t('Compact now')}
            </Button>
            {unlocked && (
              <Button icon={Lock} onPress={() => lock(game.id)}>
                {t('Forget the password')}
              </Button>
            )}
            {game.kind === 'linked' && (
              <Button onPress={() => askParameters({ game: game.id })}>{t('Key or shift…')}</Button>
            )}
          </div>
        </section>
        <RetentionCard game={game.id} />
        {game.kind === 'linked' && <SharedLimitsCard />}
        <StorePassword game={game} />
        <VerifyCard game={game.id} />
      </div>
    </>
  );
}
