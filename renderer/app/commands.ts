// Whatever is on screen offers commands. The native menus and the keyboard run them.
import { useEffect, useEffectEvent } from 'react';
import { create } from 'zustand';
import { commandIds, commands, type CommandId } from '../../shared/commands.ts';
import { finishTyping } from '../editor/unsaved.ts';
import { useDialogs } from '../ui/dialogs.ts';
import { runReportingErrors } from '../ui/toasts.ts';
import { onEvent } from './bridge.ts';
import { useEnvironment } from './environment.ts';

interface Offer {
  id: CommandId;
  run: () => unknown;
}

/** Of several offers of one command, the latest counts. */
export const useOffers = create<{ offers: Offer[] }>(() => ({ offers: [] }));

export function useCommand(id: CommandId, action: () => unknown, enabled = true): void {
  const run = useEffectEvent(action);
  useEffect(() => {
    if (!enabled) return;
    const offer = { id, run: () => run() };
    useOffers.setState(({ offers }) => ({ offers: [...offers, offer] }));
    return () => useOffers.setState(({ offers }) => ({ offers: offers.filter((other) => other !== offer) }));
  }, [id, enabled]);
}

/** In a text box, Undo and Redo are about its text. In a search box they stay with the save. */
function isAboutText(id: CommandId): boolean {
  const box = document.activeElement;
  const typing = box?.matches('textarea, input:not([type=checkbox], [type=range], [type=search])') ?? false;
  return typing && (id === 'undo' || id === 'redo');
}

export function runCommand(id: CommandId): void {
  if (isAboutText(id)) return void document.execCommand(id);
  if (useDialogs.getState().open.length) return;
  const offer = useOffers.getState().offers.findLast((other) => other.id === id);
  // The command may take the text box away.
  void runReportingErrors(async () => {
    if (offer && (await finishTyping())) await offer.run();
  });
}

export function withModifier(event: { ctrlKey: boolean; metaKey: boolean }): boolean {
  return useEnvironment.getState().mac ? event.metaKey : event.ctrlKey;
}

/** Keys as this system writes them. */
export function keysLabel(keys: string): string {
  if (!useEnvironment.getState().mac) return keys.replace('CmdOrCtrl', 'Ctrl');
  return keys.replace('CmdOrCtrl+', '⌘').replace('Shift+', '⇧');
}

export function listenForCommands(): void {
  onEvent('command', ({ command }) => runCommand(command));
  // A key that the page handles never reaches the menu, so no command runs twice.
  window.addEventListener('keydown', (event) => {
    if (event.altKey || event.key === undefined) return;
    const keys = `${withModifier(event) ? 'CmdOrCtrl+' : ''}${event.shiftKey ? 'Shift+' : ''}${event.key.toUpperCase()}`;
    const id = keys === 'CmdOrCtrl+Y' ? 'redo' : commandIds.find((other) => commands[other].keys === keys);
    if (!id || isAboutText(id)) return;
    event.preventDefault();
    // A command would take text that an input method has not finished.
    if (!event.isComposing) runCommand(id);
  });
}
