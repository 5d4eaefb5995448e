import { app, dialog } from 'electron';
import { createTranslator } from '../../shared/messages/format.ts';
import type { Language } from '../../shared/messages/languages.ts';

/**
 * An AppImage's launcher turns Chromium's sandbox off, unasked, where the system denies it user namespaces, as Ubuntu
 * 24.04 does. Saves come from strangers, so that is the user's choice to make. False if they would rather quit.
 */
export async function acceptsLostSandbox(language: Language): Promise<boolean> {
  if (!process.env.APPIMAGE || !app.commandLine.hasSwitch('no-sandbox')) return true;
  const t = createTranslator(language);
  const { response } = await dialog.showMessageBox({
    type: 'warning',
    message: t('This system does not let an AppImage use its sandbox.'),
    detail: t('The sandbox shields your computer from a harmful save file. The .deb package has it on every system.'),
    buttons: [t('Quit'), t('Start without it')],
    defaultId: 0,
    cancelId: 0,
  });
  return response === 1;
}
