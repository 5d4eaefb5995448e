import type { Earlier } from '../../shared/ipc/editor.ts';
import { useCall } from '../app/queries.ts';
import { t } from '../app/words.ts';
import { Select } from '../ui/Field.tsx';
import { exactTime } from '../ui/Time.tsx';
import { useSlot } from './open-slot.ts';

interface Props {
  /** The version that is searched, if it is not the current one. */
  version?: number;
  earlier?: Earlier;
  onChange: (earlier?: Earlier) => void;
}

/** A small number stands in many places of a game's own format. What it was before tells them apart. */
export function NumberNarrowing({ version, earlier, onChange }: Props) {
  const { address, state } = useSlot();
  const history = useCall('history', address).data;
  if (!history) return null;
  const searched = version ?? state?.version ?? Infinity;
  const older = history.filter((one) => one.version < searched);
  if (!older[0]) {
    return (
      <small className="result-count">
        {t('To narrow these down, let the number change in the game, save, and search again.')}
      </small>
    );
  }
  const chosen = earlier?.version ?? older[0].version;
  const label = t('What the number was');
  return (
    <div className="toolbar narrowing" role="group" aria-label={t('Narrow by an earlier version')}>
      <span className="muted">{t('Narrow down: in')}</span>
      <Select
        bare
        label={t('Earlier version')}
        value={chosen}
        options={older.map((one) => [
          one.version,
          `${t('version {version}', { version: one.version })} · ${exactTime(one.time)}`,
        ])}
        onChange={(other) => onChange({ version: other, was: earlier?.was ?? '' })}
      />
      <span className="muted">{t('it was')}</span>
      <input
        aria-label={label}
        placeholder={t('a number')}
        maxLength={40}
        value={earlier?.was ?? ''}
        onChange={({ target }) => onChange({ version: chosen, was: target.value })}
      />
    </div>
  );
}
