import type { Problem } from '../../shared/errors.ts';
import { missingParameter } from '../../shared/parameters.ts';
import { say, t } from '../app/words.ts';
import { askPassword } from '../games/Unlock.tsx';
import { askParameters } from '../parameters/Parameters.tsx';
import { Button } from '../ui/Button.tsx';
import { Banner } from '../ui/Status.tsx';
import { useSlot } from './open-slot.ts';

/** Why a file has no editor, and the way to get one where there is a way. */
export function Unreadable({ problem, hasPlaces }: { problem: Problem; hasPlaces?: boolean }) {
  const { address, summary, reopen } = useSlot();
  const remedy = async (ask: (game: string) => Promise<unknown>) => (await ask(address.game)) && reopen();
  const locked = problem.code === 'password-required' || problem.code === 'wrong-password';
  const missing = missingParameter(problem.code);
  const askFor = (game: string) => askParameters({ game, slot: address.slot, only: missing?.id });
  const actions = (locked || missing || (problem.code === 'unknown-format' && !summary?.damage)) && (
    <>
      {locked && <Button onPress={() => remedy(askPassword)}>{t('Enter the password…')}</Button>}
      <Button onPress={() => remedy(askFor)}>{missing ? say(missing.action) : t('Enter a key…')}</Button>
    </>
  );
  // The slot's own banner has said it.
  if (summary?.damage && !actions) return null;
  return (
    <Banner tone="info" actions={actions}>
      {say(problem.text)} {t('It still has its history, and can be restored.')}{' '}
      {hasPlaces && t('To change a number, such as your gold, search for it.')}
    </Banner>
  );
}
