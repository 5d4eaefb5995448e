// What the dialogs for a group, a status and a trigger share.
import { useState, type ComponentProps } from 'react';
import { findSemanticErrors } from '../../shared/state/check.ts';
import type { Definitions } from '../../shared/state/definitions.ts';
import type { Part } from '../../shared/state/revise.ts';
import { say, t } from '../app/words.ts';
import { Button } from '../ui/Button.tsx';
import { Field } from '../ui/Field.tsx';

export interface FormProps {
  definitions: Definitions;
  /** Closes the dialog once the definitions are saved. */
  save: (revised: Definitions, changed: Part) => Promise<void>;
}

/**
 * The flaws of definitions as a form would leave them. Those that it started from had none, so a flaw is the form's
 * doing, and its field is enough to place it. A field that is still blank is spared until the form is submitted.
 */
export function useValidationErrors(
  revised: Definitions,
  isNew: boolean,
  save: () => Promise<void>,
  unfinished = false,
) {
  const [submitted, setSubmitted] = useState(false);
  const flaws = findSemanticErrors(revised);
  return {
    /** `place` is the path below a group, a status or a trigger, or its start. */
    flawAt(part: 'group' | 'status' | 'trigger', place: (string | number)[], blank = false): string | undefined {
      const [list, depth] = part === 'trigger' ? ['triggers', 2] : ['groups', part === 'group' ? 2 : 4];
      const flaw = flaws.find(({ path }) => path[0] === list && place.every((key, at) => path[depth + at] === key));
      return flaw && (submitted || !blank) ? say(flaw.text) : undefined;
    },
    submitted,
    submit: {
      label: isNew ? t('Add') : t('Save'),
      run: () => (flaws.length || unfinished ? setSubmitted(true) : save()),
    },
  };
}

export function ValidationMessage({ text }: { text?: string }) {
  return (
    text && (
      <small className="danger selectable flaw" role="alert">
        {text}
      </small>
    )
  );
}

export function CheckedField({ flaw, ...rest }: ComponentProps<typeof Field> & { flaw?: string }) {
  return (
    <div className="field">
      <Field {...rest} aria-invalid={flaw !== undefined} />
      <ValidationMessage text={flaw} />
    </div>
  );
}

export function NoteField(props: { value: string; onChange: (note: string) => void }) {
  return <Field label={t('Note')} rows={props.value.includes('\n') ? 3 : undefined} {...props} />;
}

/** What a developer sees of a renamed part in a slot's values, and in pointers. */
export function SavedNames({ names }: { names: readonly string[] }) {
  return names.length > 0 && <small className="data">{t('Slots store it as {names}.', { names })}</small>;
}

/** Forgetting them frees the names for other parts, and leaves what old saves hold under them unused. */
export function FormerNames({ names, forget }: { names: readonly string[] | undefined; forget?: () => void }) {
  if (!names?.length) return null;
  return (
    <div className="line">
      <small className="grow data">{t('Slots that saved it as {listed} follow.', { listed: names })}</small>
      {forget && (
        <Button look="quiet" onPress={forget}>
          {t('Forget former names')}
        </Button>
      )}
    </div>
  );
}
