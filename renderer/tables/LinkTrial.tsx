// What a field finds in the game's slots, before it is linked.
import type { LinkTrial } from '../../shared/ipc/names.ts';
import type { Link } from '../../shared/ipc/tables.ts';
import { useCall } from '../app/queries.ts';
import { formatError, t } from '../app/words.ts';
import { Button } from '../ui/Button.tsx';
import { Banner } from '../ui/Status.tsx';

export const asPointer = (typed: string) => typed.trim().replace(/^\/?/, '/');

export const isAmbiguous = ({ slots, matched }: LinkTrial) => matched === 0 || (matched === 1 && slots > 1);

export function useTrial(game: string, slot: string | undefined, typed: string, by: Link['by']) {
  return useCall('tryLink', { game, slot, pattern: asPointer(typed), by });
}

interface Props {
  trial?: LinkTrial;
  error: unknown;
  onBetter: (pattern: string) => void;
}

export function TrialResult({ trial, error, onBetter }: Props) {
  if (!trial) return <small role="status">{error ? formatError(error) : t('Looking in the slots…')}</small>;
  const { slots, matched, examples, better } = trial;
  const ids = examples;
  const where = t('{matched} of the {slots} newest slots', { matched, slots });
  const found =
    slots === 1 ? t('Finds ids such as {ids}.', { ids }) : t('Finds ids such as {ids} in {where}.', { ids, where });
  if (!isAmbiguous(trial) && better === undefined) return <small role="status">{found}</small>;
  const use = better !== undefined && <Button onPress={() => onBetter(better)}>{t('Use {better}', { better })}</Button>;
  return (
    <Banner tone="warning" actions={use}>
      {matched > 0 ? found : t('This field finds no id in the newest slots.')}
    </Banner>
  );
}
