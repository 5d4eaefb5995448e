import { useMemo, useState } from 'react';
import { guessRenamedValues } from '../../shared/state/assign-identity.ts';
import type { Scalar, StatusDefinition } from '../../shared/state/definitions.ts';
import { triggersUsing, withStatus } from '../../shared/state/revise.ts';
import { readScalar, readScalars, formatScalar } from '../../shared/state/spelling.ts';
import { t } from '../app/words.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Select } from '../ui/Field.tsx';
import {
  CheckedField,
  ValidationMessage,
  FormerNames,
  NoteField,
  SavedNames,
  useValidationErrors,
  type FormProps,
} from './form.tsx';
import { statusName, triggerNames } from './phrases.ts';

interface Props extends FormProps {
  group: string;
  old?: StatusDefinition;
}

type Option = readonly [Scalar | undefined, string];

export function StatusDialog({ definitions, save, group: home, old }: Props) {
  const [group, setGroup] = useState(home);
  const [typedId, setTypedId] = useState(old ? formatScalar(old.id) : '');
  const [note, setNote] = useState(old?.note ?? '');
  const [typedValues, setTypedValues] = useState(old?.values.map(formatScalar).join('\n') ?? '');
  /** Until it is chosen, a new status starts with the value that is listed first. */
  const [chosen, setChosen] = useState<{ first?: Scalar } | undefined>(old);
  const [replacements, setReplacements] = useState<ReadonlyMap<Scalar, Scalar | undefined>>(new Map());
  const [former, setFormer] = useState({ formerly: old?.formerly, formerValues: old?.formerValues });
  const used = useMemo(() => {
    const usersOf = (value: Scalar) => triggersUsing(definitions, { group: home, id: old?.id }, value);
    return (old?.values ?? []).map((value) => ({ value, users: usersOf(value) }));
  }, [definitions, home, old]);

  const [id, values] = [readScalar(typedId), readScalars(typedValues)];
  const dropped = (value: Scalar | undefined) => value !== undefined && !values.includes(value);
  const replaced = new Map<Scalar, Scalar>();
  const guessed = guessRenamedValues(old?.values ?? [], values);
  for (const from of old?.values.filter(dropped) ?? []) {
    const to = replacements.has(from) ? replacements.get(from) : guessed.get(from);
    if (to !== undefined && !dropped(to)) replaced.set(from, to);
  }
  const wanted = chosen ? chosen.first : values[0];
  const first = wanted === undefined ? undefined : (replaced.get(wanted) ?? wanted);
  const status = { id, values, first, note: note.trim() || undefined, ...former };
  const revised = withStatus(definitions, group, status, old && { group: home, id: old.id }, replaced);
  const { flawAt, submit } = useValidationErrors(revised, !old, () => save(revised, { group, id }));
  const options = values.map((value): Option => [value, formatScalar(value)]);
  const kept = revised.groups.find(({ key }) => key === group)?.statuses.find((one) => one.id === id);
  const formerNames = [
    ...(kept?.formerly ?? []).map((name) => (typeof name === 'object' ? statusName(name) : formatScalar(name))),
    ...(kept?.formerValues ?? []).map(({ was }) => formatScalar(was)),
  ];
  const savedNames = [
    ...(kept?.savedAs ? [statusName(kept.savedAs)] : []),
    ...(kept?.savedValues ?? []).map(({ savedAs }) => formatScalar(savedAs)),
  ];
  const forget = () => setFormer({ formerly: undefined, formerValues: undefined });

  return (
    <Dialog title={old ? t('Edit the status') : t('New status')} submit={submit}>
      <div className="fields">
        <Select
          label={t('Group')}
          value={group}
          options={definitions.groups.map(({ key }) => [key, key])}
          onChange={setGroup}
        />
        <CheckedField
          label={t('Id')}
          value={typedId}
          onChange={setTypedId}
          flaw={flawAt('status', ['id'], id === '')}
          autoFocus
        />
      </div>
      <CheckedField
        label={t('Values', { context: 'story status' })}
        hint={t('One a line, or with commas between. 1 is a number, and "1" is text.')}
        rows={4}
        value={typedValues}
        onChange={setTypedValues}
        flaw={flawAt('status', ['values'], values.length === 0)}
      />
      {used.map(
        ({ value, users }) =>
          dropped(value) && (
            <div key={formatScalar(value)} className="field">
              <Select
                label={t('In place of {value}', { value: formatScalar(value) })}
                value={replaced.get(value)}
                options={[
                  [undefined, users.length ? t('Choose…') : t('None: such slots take the first value')],
                  ...options,
                ]}
                onChange={(to) => setReplacements(new Map(replacements).set(value, to))}
              />
              {!replaced.has(value) && users.length > 0 && (
                <ValidationMessage text={t('It is used by {users}.', { users: triggerNames(users) })} />
              )}
            </div>
          ),
      )}
      <div className="field">
        <Select
          label={t('First value')}
          value={first}
          options={[
            [undefined, t('None until it is set')],
            ...options,
            ...(dropped(first) ? [[first, formatScalar(first as Scalar)] as const] : []),
          ]}
          onChange={(value) => setChosen({ first: value })}
        />
        <ValidationMessage text={flawAt('status', ['first'])} />
      </div>
      <NoteField value={note} onChange={setNote} />
      <SavedNames names={savedNames} />
      <FormerNames names={formerNames} forget={(former.formerly ?? former.formerValues) && forget} />
    </Dialog>
  );
}
