import { Redo2, Undo2 } from 'lucide-react';
import { useEffect, useRef } from 'react';
import { call } from '../app/bridge.ts';
import { useCommand } from '../app/commands.ts';
import { showSlot } from '../app/navigation.ts';
import { say, t } from '../app/words.ts';
import { Changes } from '../history/Changes.tsx';
import { Button, IconButton } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { showDialog } from '../ui/dialogs.ts';
import { Banner } from '../ui/Status.tsx';
import { dismissToast, showToast } from '../ui/toasts.ts';
import { SlotContext, useSlot, type OpenSlot } from './open-slot.ts';
import { saveAsNewSlot, saveSlot } from './saving.tsx';
import { afterTyping, finishOrDropTyping, finishTyping, useTyping } from './unsaved.ts';

function review(slot: OpenSlot, version: number): Promise<unknown> {
  return showDialog(() => (
    <Dialog wide title={t('Unsaved edits')}>
      <div className="column review">
        <SlotContext value={slot}>
          <Changes from={{ slot: slot.address.slot, version }} to="unsaved" readOnly />
        </SlotContext>
      </div>
    </Dialog>
  ));
}

/** Under every tab of a slot: what is unsaved, with Undo and Save. */
export function SaveBar() {
  const slot = useSlot();
  const { address, name, state, adopt } = slot;
  const typing = useTyping(({ commit }) => commit !== undefined);
  const { undoable = 0, redoable = 0, version = 0, stranded, conflicts = [] } = state ?? {};

  const undo = async () => adopt(await call('undo', address));
  const redo = async () => adopt(await call('redo', address));
  // Leaving the slot ends the chance to get discarded edits back.
  const discarded = useRef(0);
  useEffect(() => () => dismissToast(discarded.current), []);
  async function discard(): Promise<void> {
    await finishOrDropTyping();
    adopt(await call('discard', address));
    const undoDiscard = async () => adopt(await call('redoAll', address));
    discarded.current = showToast({ text: t('The edits were discarded.'), undo: undoDiscard });
  }
  async function save(): Promise<void> {
    if (!(await finishTyping())) return;
    try {
      const saved = await saveSlot({ ...address, name });
      if (!saved.undoable && saved.version !== version) showToast({ text: t('Saved as a new version.') });
    } catch (error) {
      const now = await call('followSlot', address);
      adopt(now);
      // Otherwise the banner says it.
      if (!now.stranded) throw error;
    }
  }
  async function keepAsNew(): Promise<void> {
    const id = await saveAsNewSlot({ ...address, name });
    showSlot(address.game, id);
  }
  useCommand('undo', undo, undoable > 0);
  useCommand('redo', redo, redoable > 0);
  useCommand('save', save, undoable > 0 || typing);

  if (!state || (!undoable && !redoable)) return null;
  return (
    <>
      {stranded && undoable > 0 && (
        <Banner tone="danger" actions={<Button onPress={keepAsNew}>{t('Keep as a new slot')}</Button>}>
          {say(stranded.text)} {t('Your edits are still here.')}
        </Banner>
      )}
      {state.cautions.map((caution) => (
        <Banner key={say(caution)} tone="warning">
          {say(caution)}
        </Banner>
      ))}
      {conflicts.length > 0 && (
        <Banner tone="warning">
          {t('The game has saved other values where you edited. Save lets you choose between them.')}
        </Banner>
      )}
      <div className="save-bar" role="group" aria-label={t('Unsaved edits')}>
        {undoable > 0 ? (
          <>
            <span className="dot" />
            <Button look="quiet" onPress={() => review(slot, version)}>
              {t('{undoable, plural, one {# unsaved edit} other {# unsaved edits}}', { undoable })}
            </Button>
          </>
        ) : (
          <span className="muted">{t('No unsaved edits')}</span>
        )}
        <span className="grow" />
        <IconButton
          icon={Undo2}
          label={t('Undo')}
          command="undo"
          isDisabled={!undoable}
          repeats
          onPress={() => afterTyping(undo)}
        />
        <IconButton
          icon={Redo2}
          label={t('Redo')}
          command="redo"
          isDisabled={!redoable}
          repeats
          onPress={() => afterTyping(redo)}
        />
        <Button isDisabled={!undoable} onPress={discard}>
          {t('Discard')}
        </Button>
        <Button look="primary" isDisabled={!undoable} onPress={save}>
          {t('Save')}
        </Button>
      </div>
    </>
  );
}
