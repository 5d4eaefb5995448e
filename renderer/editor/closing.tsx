import { hasCode } from '../../shared/errors.ts';
import { call } from '../app/bridge.ts';
import { t } from '../app/words.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { showDialog } from '../ui/dialogs.ts';
import { adoptState } from './open-slot.ts';
import { saveAsNewSlot, saveSlot } from './saving.tsx';
import { finishOrDropTyping, finishTyping, markUnsaved, useUnsaved, type UnsavedSlot } from './unsaved.ts';

async function saveOrKeep(slot: UnsavedSlot): Promise<boolean> {
  try {
    return (await saveSlot(slot)).undoable === 0;
  } catch (error) {
    if (!hasCode(error, 'slot-missing', 'damaged')) throw error;
    await saveAsNewSlot(slot);
    return true;
  }
}

/**
 * The one rule for whatever takes slots as they are on disk, or leaves them: it first asks what becomes of the unsaved
 * edits of these slots, of one game, or of all. True once none is left.
 */
export async function settleUnsaved(title: string, game?: string, slots?: string[]): Promise<boolean> {
  const valid = await finishTyping();
  const concerned = (unsaved: UnsavedSlot) =>
    (game ?? unsaved.game) === unsaved.game && (slots?.includes(unsaved.slot) ?? true);
  const left = () => useUnsaved.getState().slots.filter(concerned);
  if (valid && left().length === 0) return true;

  const settled = await showDialog((close) => {
    async function saveAll(): Promise<void> {
      for (const slot of left()) if (!(await saveOrKeep(slot))) return close();
      close(true);
    }
    async function discardAll(): Promise<void> {
      await finishOrDropTyping();
      for (const slot of left()) {
        await call('discard', { game: slot.game, slot: slot.slot }).then(
          (state) => adoptState(slot, state),
          // A game that cannot be opened any more must not keep the user from leaving.
          () => markUnsaved(slot, false),
        );
      }
      close(true);
    }
    return (
      <Dialog
        title={title}
        submit={{ label: t('Save'), run: saveAll, autoFocus: true, disabled: !valid }}
        extra={<Button onPress={discardAll}>{t('Discard the edits')}</Button>}
      >
        {!valid && <p>{t('The value that you are typing is not valid yet.')}</p>}
        {left().length > 0 && <p>{t('These have unsaved edits:')}</p>}
        {left().map((slot) => (
          <div key={`${slot.game}/${slot.slot}`} className="line">
            <span className="dot" />
            <strong className="clip">{slot.name}</strong>
          </div>
        ))}
      </Dialog>
    );
  });
  return settled === true;
}
