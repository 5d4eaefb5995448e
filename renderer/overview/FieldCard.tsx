import { Ellipsis, ListTree, PinOff } from 'lucide-react';
import { useRef, useState } from 'react';
import { formatLocation } from '../../shared/location-name.ts';
import { toTreePath, type SlotField } from '../../shared/slot-fields.ts';
import { call } from '../app/bridge.ts';
import { revealValue } from '../app/navigation.ts';
import { playTime, t } from '../app/words.ts';
import { InlineInput } from '../editor/InlineInput.tsx';
import { editWithIntegerConsent } from '../editor/integer-consent.tsx';
import { useSlot } from '../editor/open-slot.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import type { MenuEntry } from '../ui/menus.ts';
import { dismissUndo } from '../ui/toasts.ts';
import {
  createCandidateEntries,
  formatFieldPath,
  getFieldLabel,
  showFallbackMoney,
  unpinField,
} from './field-actions.tsx';

export function FieldCard({ field }: { field: SlotField }) {
  const slot = useSlot();
  const [isEditing, setIsEditing] = useState(false);
  const card = useRef<HTMLDivElement>(null);
  const { id, path, value, seconds, source, candidates } = field;
  const label = getFieldLabel(field);
  const valueText = id === 'location' ? formatLocation(value) : value;
  const displayValue = seconds === undefined ? valueText || '""' : playTime(seconds);
  const pathText = formatFieldPath(slot, path);

  async function setValue(text: string): Promise<void> {
    await editWithIntegerConsent(async (isForced) => {
      slot.adopt(await call('setField', { ...slot.address, base: slot.state?.version ?? 0, id, text, isForced }));
      dismissUndo();
    });
  }

  function stopEditing(): void {
    const hadFocus = card.current?.contains(document.activeElement);
    setIsEditing(false);
    if (hadFocus) card.current?.focus();
  }

  // A key such as `gold` may name something that the game does not spend.
  const otherNumbersEntry = id === 'money' &&
    source === 'guess' && { label: t('Choose another number…'), run: () => showFallbackMoney(slot, card.current) };
  const listActions = (): MenuEntry[] => [
    { label: t('Show in the tree'), icon: ListTree, run: () => revealValue(toTreePath(path)) },
    otherNumbersEntry,
    source === 'pin' && {
      label: t('Unpin', { context: 'field' }),
      icon: PinOff,
      run: () => unpinField(slot.address.game, id),
    },
  ];

  function renderValue() {
    if (candidates)
      return (
        <Button menu={() => [...createCandidateEntries(slot, id, candidates), otherNumbersEntry]}>
          {t('Choose the value…')}
        </Button>
      );
    if (isEditing) return <InlineInput label={label} initial={value} apply={setValue} close={stopEditing} />;
    if (!field.isEditable) return <span className="field-value clip data">{displayValue}</span>;
    return (
      <Button
        look="quiet"
        aria-label={t('Edit {label}: {displayValue}', { label, displayValue })}
        onPress={() => setIsEditing(true)}
      >
        <span className="field-value clip data">{displayValue}</span>
      </Button>
    );
  }

  return (
    <div className="field-card" role="group" data-field={id} tabIndex={-1} ref={card}>
      <small className="field-label">
        <span className="clip data">{label}</span>
        {source === 'guess' && !candidates && pathText.toLowerCase() !== label.toLowerCase() && (
          <span className="field-path clip data" title={t('Guessed from {path}', { path: pathText })}>
            <bdi dir="ltr">{pathText}</bdi>
          </span>
        )}
      </small>
      <div className="line">
        {renderValue()}
        {!candidates && !isEditing && (
          <IconButton icon={Ellipsis} label={t('Actions for {label}', { label })} menu={listActions} />
        )}
      </div>
    </div>
  );
}
