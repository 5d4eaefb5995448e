import { ArrowUp, Plus, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { valueUsed, type Action, type Condition, type GroupDefinition } from '../../shared/state/definitions.ts';
import type { SetAction, StatusDefinition, TriggerDefinition, Use } from '../../shared/state/definitions.ts';
import { hasContradiction, shiftItem, withTrigger, withValue } from '../../shared/state/revise.ts';
import { readArgument, formatScalar } from '../../shared/state/spelling.ts';
import { formatError, t } from '../app/words.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Checkbox, Select } from '../ui/Field.tsx';
import {
  CheckedField,
  ValidationMessage,
  FormerNames,
  NoteField,
  SavedNames,
  useValidationErrors,
  type FormProps,
} from './form.tsx';

type TypedAction = SetAction | { call: string; typed: string };

function toTyped(action: Action): TypedAction {
  return 'call' in action ? { call: action.call, typed: JSON.stringify(action.with) ?? '' } : action;
}

function readAction(action: TypedAction): { action: Action; flaw?: string } {
  if ('set' in action) return { action };
  const call = action.call.trim();
  try {
    return { action: { call, with: readArgument(action.typed) } };
  } catch (error) {
    return { action: { call }, flaw: formatError(error) };
  }
}

/** Points a condition or an action at a status, by default the group's first. Its value stays if that allows it. */
function aimed<Kind extends Use>(use: Kind, group: GroupDefinition, status = group.statuses[0]): Kind {
  const { id, values } = status as StatusDefinition;
  const value = values.find((other) => other === valueUsed(use)) ?? values[0] ?? '';
  return withValue({ ...use, group: group.key, id }, value);
}

interface UseProps<Kind> {
  groups: readonly GroupDefinition[];
  use: Kind;
  onChange: (use: Kind) => void;
  /** Between the status and the value. */
  children: ReactNode;
}

function UseFields<Kind extends Use>({ groups, use, onChange, children }: UseProps<Kind>) {
  const group = groups.find(({ key }) => key === use.group) as GroupDefinition;
  const status = group.statuses.find(({ id }) => id === use.id) as StatusDefinition;
  return (
    <>
      <Select
        bare
        label={t('Group')}
        value={group}
        options={groups.map((other) => [other, other.key])}
        onChange={(other) => onChange(aimed(use, other))}
      />
      <Select
        bare
        label={t('Status')}
        value={status}
        options={group.statuses.map((other) => [
          other,
          `${formatScalar(other.id)}${other.note ? ` · ${other.note}` : ''}`,
        ])}
        onChange={(other) => onChange(aimed(use, group, other))}
      />
      {children}
      <Select
        bare
        label={t('Value', { context: 'story status' })}
        value={valueUsed(use)}
        options={status.values.map((value) => [value, formatScalar(value)])}
        onChange={(value) => onChange(withValue(use, value))}
      />
    </>
  );
}

interface StepsProps<Step> {
  /** What one of them is called. */
  name: string;
  steps: readonly Step[];
  onChange: (steps: readonly Step[]) => void;
  flawOf?: (index: number) => string | undefined;
  children: (step: Step, change: (step: Step) => void) => ReactNode;
}

function Steps<Step>({ name, steps, onChange, flawOf, children }: StepsProps<Step>) {
  return steps.map((step, at) => (
    <div key={at} className="step" role="group" aria-label={`${name} ${at + 1}`}>
      {children(step, (changed) => onChange(steps.with(at, changed)))}
      <IconButton
        icon={ArrowUp}
        repeats
        label={t('Move up')}
        isDisabled={at === 0}
        onPress={() => onChange(shiftItem(steps, at, -1))}
      />
      <IconButton
        icon={X}
        label={t('Remove', { context: 'delete' })}
        onPress={() => onChange(steps.toSpliced(at, 1))}
      />
      <ValidationMessage text={flawOf?.(at)} />
    </div>
  ));
}

interface Props extends FormProps {
  old?: TriggerDefinition;
  /** What a new trigger starts as a copy of. */
  model?: TriggerDefinition;
}

export function TriggerDialog({ definitions, save, old, model = old }: Props) {
  const groups = definitions.groups.filter(({ statuses }) => statuses.length);
  const blank = <Kind extends Use>(use: Kind) => aimed(use, groups[0] as GroupDefinition);
  const [typed, setTyped] = useState(old?.name ?? (model ? t('{name} (copy)', { name: model.name }) : ''));
  const [note, setNote] = useState(model?.note ?? '');
  const [formerly, setFormerly] = useState(old?.formerly);
  const [once, setOnce] = useState(model ? model.once === true : true);
  const [enabled, setEnabled] = useState(model?.enabled ?? true);
  const [conditions, setConditions] = useState(model?.conditions ?? [blank<Condition>({ group: '', id: '', is: '' })]);
  const [actions, setActions] = useState<readonly TypedAction[]>(model?.actions.map(toTyped) ?? []);

  const name = typed === old?.name ? typed : typed.trim();
  const read = actions.map(readAction);
  const flags = { once: once || undefined, enabled: enabled && undefined };
  const trigger = {
    name,
    note: note.trim() || undefined,
    conditions,
    actions: read.map(({ action }) => action),
    ...flags,
    formerly,
  };
  const revised = withTrigger(definitions, trigger, old?.name);
  const unfinished = read.some(({ flaw }) => flaw);
  const { flawAt, submitted, submit } = useValidationErrors(
    revised,
    !old,
    () => save(revised, { trigger: name }),
    unfinished,
  );
  const adder = (label: string, add: () => void) => (
    <Button look="quiet" icon={Plus} onPress={add}>
      {label}
    </Button>
  );

  return (
    <Dialog wide title={old ? t('Edit the trigger') : t('New trigger')} submit={submit}>
      <div className="fields">
        <CheckedField
          label={t('Name')}
          value={typed}
          onChange={setTyped}
          flaw={flawAt('trigger', ['name'], name === '')}
          autoFocus
        />
        <NoteField value={note} onChange={setNote} />
      </div>
      <SavedNames names={[revised.triggers?.find((one) => one.name === name)?.savedAs ?? []].flat()} />
      <FormerNames
        names={revised.triggers?.find((one) => one.name === name)?.formerly}
        forget={formerly && (() => setFormerly(undefined))}
      />
      <fieldset className="steps">
        <legend>{t('When all of these become true')}</legend>
        <Steps name={t('Condition')} steps={conditions} onChange={setConditions}>
          {(use, onChange) => (
            <UseFields {...{ groups, use, onChange }}>
              <Select
                bare
                label={t('Test')}
                value={'is' in use}
                options={[
                  [true, t('is')],
                  [false, t('is not')],
                ]}
                onChange={(is) =>
                  onChange({
                    group: use.group,
                    id: use.id,
                    ...(is ? { is: valueUsed(use) } : { isNot: valueUsed(use) }),
                  })
                }
              />
            </UseFields>
          )}
        </Steps>
        <ValidationMessage text={flawAt('trigger', ['conditions'])} />
        {hasContradiction(definitions, conditions) && (
          <small className="warning" role="status">
            {t('No value meets all of these conditions at once.')}
          </small>
        )}
        <div className="buttons">
          {adder(t('Add a condition'), () =>
            setConditions([...conditions, blank<Condition>({ group: '', id: '', is: '' })]),
          )}
        </div>
      </fieldset>
      <fieldset className="steps">
        <legend>{t('Then, in this order')}</legend>
        <Steps
          name={t('Action')}
          steps={actions}
          onChange={setActions}
          flawOf={(at) => flawAt('trigger', ['actions', at], true) ?? (submitted ? read[at]?.flaw : undefined)}
        >
          {(action, onChange) =>
            'set' in action ? (
              <UseFields groups={groups} use={action} onChange={onChange}>
                <span className="muted">{t('becomes')}</span>
              </UseFields>
            ) : (
              <>
                <input
                  aria-label={t('Name of the call')}
                  placeholder={t('Name of the call')}
                  value={action.call}
                  onChange={(event) => onChange({ ...action, call: event.target.value })}
                />
                <input
                  className="argument"
                  aria-label={t('Value to pass')}
                  placeholder={t('Value to pass, if any: text, a number or JSON')}
                  value={action.typed}
                  onChange={(event) => onChange({ ...action, typed: event.target.value })}
                />
              </>
            )
          }
        </Steps>
        <div className="buttons">
          {adder(t('Set a status'), () => setActions([...actions, blank<SetAction>({ group: '', id: '', set: '' })]))}
          {adder(t('Call the game'), () => setActions([...actions, { call: '', typed: '' }]))}
        </div>
      </fieldset>
      <div className="fields">
        <Checkbox label={t('Run only once in a slot')} checked={once} onChange={setOnce} />
        <Checkbox label={t('Start switched on')} checked={enabled} onChange={setEnabled} />
      </div>
    </Dialog>
  );
}
