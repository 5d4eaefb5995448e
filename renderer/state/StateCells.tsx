import { Check, Trash2, TriangleAlert, X } from 'lucide-react';
import { useRef, useState } from 'react';
import type { StateRequest } from '../../shared/state/edit-state.ts';
import type { ExplainedTrigger, InspectedStatus } from '../../shared/state/inspect.ts';
import { idKey, type SavedState, type Stray } from '../../shared/state/saved.ts';
import { formatScalar } from '../../shared/state/spelling.ts';
import { t } from '../app/words.ts';
import { IconButton } from '../ui/Button.tsx';
import { reportError } from '../ui/toasts.ts';
import { NameCell, StepCell, TriggersCell } from './LineList.tsx';
import { statusName, getIdleReason } from './phrases.ts';
import { formerText, isEdited, createRemovalRequest, storedText, strayName, type StateLine } from './state-lines.ts';
import { getSavedStatusName, getSavedTriggerName } from '../../shared/state/identity.ts';

interface Shared {
  active: boolean;
  before?: SavedState;
  /** Absent for an earlier version. */
  edit?: (request: StateRequest, gesture?: string) => Promise<void>;
}

/** Shows a choice at once, until `subject` has been read again or the edit has failed. */
function useChoice<Value>(subject: object, actual: Value, apply: (value: Value) => Promise<void> | undefined) {
  const [choice, setChoice] = useState<{ subject: object; value: Value }>();
  function choose(value: Value): void {
    setChoice({ subject, value });
    apply(value)?.catch((error: unknown) => {
      setChoice(undefined);
      reportError(error);
    });
  }
  return [choice?.subject === subject ? choice.value : actual, choose] as const;
}

function Unsaved() {
  const label = t('Unsaved edit');
  return <span className="dot" role="img" aria-label={label} title={label} />;
}

const [NONE, OUTSIDE] = [-1, -2];

function StatusCells({ group, status, active, before, edit }: Shared & { group: string; status: InspectedStatus }) {
  const { id, note, values, value, stored, outside } = status;
  const former = formerText(before, group, status);
  const actual = outside ? OUTSIDE : value === undefined ? NONE : values.indexOf(value);
  const savedName = getSavedStatusName(group, status);
  /** A closed dropdown changes with each key, and only the last value of such a run is meant. */
  const gesture = useRef<string>(undefined);
  const endGesture = () => void (gesture.current = undefined);
  const [index, choose] = useChoice(status, actual, (at) =>
    edit?.({ group: savedName.group, key: idKey(savedName.id), value: values[at] }, gesture.current),
  );
  const readAs = t('Not allowed. The game reads it as: {value}', { value: storedText(value) });
  const unset = t('The slot has not saved this status, so it has its first value.');
  return (
    <>
      <NameCell name={formatScalar(id)} note={note}>
        {former !== undefined && <Unsaved />}
      </NameCell>
      <div role="gridcell">
        <select
          className="data"
          aria-label={statusName({ group, id })}
          aria-invalid={outside}
          tabIndex={active ? 0 : -1}
          disabled={!edit}
          value={index}
          onKeyDown={({ key }) => (key === 'Enter' ? endGesture() : (gesture.current ??= crypto.randomUUID()))}
          onPointerDown={endGesture}
          onBlur={endGesture}
          onChange={(event) => choose(Number(event.target.value))}
        >
          {outside && (
            <option value={OUTSIDE} disabled>
              {storedText(stored)}
            </option>
          )}
          {status.first === undefined && <option value={NONE}>({storedText(undefined)})</option>}
          {values.map((option, at) => (
            <option key={at} value={at}>
              {formatScalar(option)}
            </option>
          ))}
        </select>
        {outside ? (
          <small className="line warning" title={readAs}>
            <TriangleAlert />
            <span className="clip">{t('Not allowed')}</span>
          </small>
        ) : former !== undefined ? (
          <small className="clip was data">{former}</small>
        ) : (
          stored === undefined &&
          value !== undefined && (
            <small className="clip" title={unset}>
              {t('first value')}
            </small>
          )
        )}
      </div>
    </>
  );
}

function Mark({ trigger, mark, active, edit }: Shared & { trigger: ExplainedTrigger; mark: 'enabled' | 'spent' }) {
  const [checked, choose] = useChoice(trigger, trigger[mark], (on) =>
    edit?.({ trigger: getSavedTriggerName(trigger), mark, on }),
  );
  const label = mark === 'enabled' ? t('On') : t('Spent');
  return (
    <label className="checkbox">
      <input
        type="checkbox"
        aria-label={`${trigger.name}: ${label}`}
        tabIndex={active ? 0 : -1}
        disabled={!edit}
        checked={checked}
        onChange={(event) => choose(event.target.checked)}
      />
      {label}
    </label>
  );
}

function StrayCells({ stray, active, edit }: Shared & { stray: Stray }) {
  const why = {
    group: t('No such group'),
    trigger: t('No such trigger'),
    status: t('No such status'),
  };
  return (
    <>
      <NameCell name={strayName(stray)} />
      <div role="gridcell">
        {stray.unknown !== 'trigger' && <span className="clip data">{storedText(stray.value)}</span>}
        <small className="line warning grow">
          <TriangleAlert />
          <span className="clip">{stray.unknown !== 'value' && why[stray.unknown]}</span>
        </small>
        {edit && (
          <IconButton
            icon={Trash2}
            label={t('Remove from the slot')}
            excludeFromTabOrder={!active}
            onPress={() => edit(createRemovalRequest(stray))}
          />
        )}
      </div>
    </>
  );
}

export function StateCells({ line, ...shared }: Shared & { line: StateLine }) {
  switch (line.kind) {
    case 'group':
      return <NameCell name={line.group.key} note={line.group.note} />;
    case 'status':
      return <StatusCells group={line.group.key} status={line.status} {...shared} />;
    case 'strays':
      return (
        <div role="gridcell">
          <span className="line-name">{t('Outside the definitions')}</span>
        </div>
      );
    case 'stray':
      return <StrayCells stray={line.stray} {...shared} />;
    case 'triggers':
      return <TriggersCell />;
    case 'trigger':
      return (
        <>
          <NameCell name={line.trigger.name} note={line.trigger.note}>
            {isEdited(shared.before, line.trigger) && <Unsaved />}
          </NameCell>
          <div role="gridcell">
            <Mark trigger={line.trigger} mark="enabled" {...shared} />
            {line.trigger.once && <Mark trigger={line.trigger} mark="spent" {...shared} />}
          </div>
        </>
      );
    case 'reason':
      return (
        <div role="gridcell" title={getIdleReason(line.trigger)}>
          <span className={`clip reason ${line.trigger.reason}`}>{getIdleReason(line.trigger)}</span>
        </div>
      );
    case 'condition': {
      const { holds, value } = line.condition;
      const Icon = holds ? Check : X;
      return (
        <>
          <StepCell step={line.condition} first={line.first} />
          <div role="gridcell">
            <Icon
              className={holds ? 'holds' : 'danger'}
              role="img"
              aria-label={holds ? t('Holds') : t('Does not hold')}
            />
            <small className="clip">
              {t('now')} <span className="data">{storedText(value)}</span>
            </small>
          </div>
        </>
      );
    }
    case 'action':
      return <StepCell step={line.action} first={line.first} />;
  }
}
