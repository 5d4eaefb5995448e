// Getting unsaved edits onto the disk, whatever happened to their slot meanwhile.
import { useState } from 'react';
import type { ValueView, ConflictView, SlotState } from '../../shared/ipc/editor.ts';
import { toPath } from '../../shared/values/pointer.ts';
import { call } from '../app/bridge.ts';
import { refreshQueries } from '../app/queries.ts';
import { say, t } from '../app/words.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { showDialog } from '../ui/dialogs.ts';
import { adoptState } from './open-slot.ts';
import type { UnsavedSlot } from './unsaved.ts';
import { PathText, valueLabel, ValueText } from './ValueText.tsx';

type Choices = Record<string, 'mine' | 'theirs'>;

function ConflictDialog({ conflicts, close }: { conflicts: ConflictView[]; close: (choices: Choices) => void }) {
  const [choices, setChoices] = useState<Choices>({});
  const option = (id: string, side: 'mine' | 'theirs', label: string, value?: ValueView, disabled = false) => (
    <label className="checkbox">
      <input
        type="radio"
        name={id}
        checked={choices[id] === side}
        disabled={disabled}
        onChange={() => setChoices({ ...choices, [id]: side })}
      />
      <span style={{ flex: 'none' }}>{label}</span>
      {value ? <ValueText value={value} /> : <span className="muted">{t('removed')}</span>}
    </label>
  );
  const decided = conflicts.every(({ id }) => choices[id]);
  return (
    <Dialog
      wide
      title={t('The game changed the same values')}
      submit={{ label: t('Save'), run: () => close(choices), disabled: !decided }}
    >
      <p className="muted">
        {t(
          "Choose which to keep. The game's save stays in the history either way, and your other edits are applied to it.",
        )}
      </p>
      {conflicts.map(({ id, pointer, names, original, mine, theirs, moved, refused }) => (
        <fieldset key={id} className="card conflict">
          <legend>
            <PathText path={toPath(pointer)} names={names} />
          </legend>
          <small>
            {moved
              ? t('The list changed, so this may be another item now.')
              : t('It was {original}.', { original: valueLabel(original) })}
          </small>
          {refused && <small className="danger">{say(refused)}</small>}
          {option(id, 'mine', t('Yours:'), mine, refused !== undefined)}
          {option(id, 'theirs', t("The game's:"), theirs)}
        </fieldset>
      ))}
    </Dialog>
  );
}

/** Asks about conflicts until none is left. The result still has edits if the user gave up. */
export async function saveSlot(unsaved: UnsavedSlot): Promise<SlotState> {
  const { game, slot } = unsaved;
  let state = await call('save', { game, slot, choices: {} });
  const chosen: Choices = {};
  while (state.conflicts.length) {
    const { conflicts } = state;
    const choices = await showDialog<Choices>((close) => <ConflictDialog {...{ conflicts, close }} />);
    if (!choices) break;
    state = await call('save', { game, slot, choices: Object.assign(chosen, choices) });
  }
  adoptState(unsaved, state);
  void refreshQueries(game);
  return state;
}

export async function saveAsNewSlot(unsaved: UnsavedSlot): Promise<string> {
  const { game, slot, name } = unsaved;
  const id = await call('saveAsNew', { game, slot, name: t('{name} (edited)', { name }) });
  adoptState(unsaved, await call('followSlot', { game, slot }));
  await refreshQueries(game);
  return id;
}
