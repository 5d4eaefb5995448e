// Keeps the native window in step with the page: its menus, and its question before closing.
import { useEffect } from 'react';
import { commandIds } from '../../shared/commands.ts';
import { settleUnsaved } from '../editor/closing.tsx';
import { finishTyping, useTyping, useUnsaved } from '../editor/unsaved.ts';
import { confirmForGood } from '../ui/Dialog.tsx';
import { hasTypedDialog, useDialogs } from '../ui/dialogs.ts';
import { runReportingErrors } from '../ui/toasts.ts';
import { call, onEvent } from './bridge.ts';
import { useOffers } from './commands.ts';
import { t } from './words.ts';

function tellWindow(): void {
  const offered = new Set(useOffers.getState().offers.map(({ id }) => id));
  // A text box may have something to undo at any time.
  const commands = commandIds.filter((id) => offered.has(id) || id === 'undo' || id === 'redo');
  const unsaved =
    useUnsaved.getState().slots.length > 0 || useTyping.getState().commit !== undefined || hasTypedDialog();
  void call('setWindowState', { commands, unsaved });
}

async function mayClose(): Promise<boolean> {
  if ((await finishTyping()) && hasTypedDialog()) {
    const text = t('What you typed in the open dialog will be lost.');
    if (!(await confirmForGood(t('Close anyway?'), text, t('Close anyway')))) return false;
  }
  return settleUnsaved(t('Save before closing?'));
}

export function useWindowState(): void {
  useEffect(() => {
    let due = false;
    let asking = false;
    // Showing a slot changes many offers at once.
    function tellSoon(): void {
      if (due) return;
      due = true;
      queueMicrotask(() => {
        due = false;
        tellWindow();
      });
    }
    async function onClosing(): Promise<void> {
      if (asking) return;
      asking = true;
      await runReportingErrors(async () => (await mayClose()) && call('closeWindow', {}));
      asking = false;
    }
    tellSoon();
    const stops = [useOffers, useUnsaved, useTyping, useDialogs].map((store) => store.subscribe(tellSoon));
    stops.push(onEvent('closing', onClosing));
    return () => stops.forEach((stop) => stop());
  }, []);
}
