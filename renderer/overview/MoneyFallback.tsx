import { useRef } from 'react';
import { t } from '../app/words.ts';
import { useSlot } from '../editor/open-slot.ts';
import { Button } from '../ui/Button.tsx';
import { showFallbackMoney } from './field-actions.tsx';

/** A button and not a card, since the game may have no money. Its list reads earlier versions, so it loads on a press. */
export function MoneyFallback() {
  const slot = useSlot();
  const anchor = useRef<HTMLSpanElement>(null);

  return (
    <span ref={anchor}>
      <Button look="quiet" onPress={() => showFallbackMoney(slot, anchor.current?.firstElementChild)}>
        {t('Money: choose…')}
      </Button>
    </span>
  );
}
