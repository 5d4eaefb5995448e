import { hasCode } from '../../shared/errors.ts';
import type { GameSummary } from '../../shared/ipc/games.ts';
import { call } from '../app/bridge.ts';
import { runJob } from '../app/jobs.ts';
import { refreshQueries, useCall } from '../app/queries.ts';
import { t } from '../app/words.ts';
import { settleUnsaved } from '../editor/closing.tsx';
import { RememberPassword } from '../games/Unlock.tsx';
import { PasswordCard } from '../ui/PasswordCard.tsx';

async function change(game: string, password: string | undefined, remember: boolean): Promise<void> {
  let unfinished: unknown;
  await runJob(t('Rewriting the saves…'), 'changePassword', { game, password }).catch((error: unknown) => {
    // The new password is in force all the same.
    if (!hasCode(error, 'unfinished')) throw error;
    unfinished = error;
  });
  await (password === undefined ? call('lockGame', { game }) : call('unlockGame', { game, password, remember }));
  await refreshQueries(game);
  if (unfinished) throw unfinished;
}

export function StorePassword({ game }: { game: GameSummary }) {
  const encrypted = useCall('isEncrypted', { game: game.id }).data;
  if (typeof encrypted !== 'boolean') return null;
  const gameMustKnow = game.external && (
    <p>
      {t(
        'The game opens these saves too. Close it first: afterwards it can load them only if it is given the same setting.',
      )}
    </p>
  );
  return (
    <PasswordCard
      encrypted={encrypted}
      protects={t('The slots, their history and the trash are encrypted.')}
      onSetting={
        <>
          <p>
            {t(
              'Every slot, its history and the trash are encrypted with it. Nobody can open them if it is forgotten. Exports that were made before stay as they are.',
            )}
          </p>
          {gameMustKnow}
        </>
      }
      onRemoving={gameMustKnow}
      Remember={RememberPassword}
      before={() => settleUnsaved(t('Save before changing the password?'), game.id)}
      change={(password, remember) => change(game.id, password, remember)}
    />
  );
}
