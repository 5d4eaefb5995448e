import { useState } from 'react';
import type { GroupDefinition } from '../../shared/state/definitions.ts';
import { withGroup } from '../../shared/state/revise.ts';
import { t } from '../app/words.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { CheckedField, FormerNames, NoteField, useValidationErrors, type FormProps } from './form.tsx';

export function GroupDialog({ definitions, save, old }: FormProps & { old?: GroupDefinition }) {
  const [typed, setTyped] = useState(old?.key ?? '');
  const [note, setNote] = useState(old?.note ?? '');
  const [formerly, setFormerly] = useState(old?.formerly);
  const key = typed === old?.key ? typed : typed.trim();
  const revised = withGroup(definitions, { key, note: note.trim() || undefined, formerly }, old?.key);
  const { flawAt, submit } = useValidationErrors(revised, !old, () => save(revised, { group: key }));
  return (
    <Dialog title={old ? t('Edit the group') : t('New group')} submit={submit}>
      <CheckedField
        label={t('Key')}
        hint={t('Such as castle or quests.')}
        value={typed}
        onChange={setTyped}
        flaw={flawAt('group', ['key'], key === '')}
        autoFocus
      />
      <NoteField value={note} onChange={setNote} />
      <FormerNames
        names={revised.groups.find((group) => group.key === key)?.formerly}
        forget={formerly && (() => setFormerly(undefined))}
      />
    </Dialog>
  );
}
