import { stat } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import { ipcMain, type IpcMainInvokeEvent } from 'electron';
import { toProblem } from '../../shared/errors.ts';
import type { Reply } from '../../shared/ipc/index.ts';
import { msg } from '../../shared/messages/text.ts';
import type { Dispatcher } from '../service/dispatcher.ts';
import { CALL, DROPPED } from './channels.ts';
import { PAGE } from './page.ts';

const refused: Reply = {
  problem: {
    code: 'refused',
    text: msg('A request from outside the app was refused.'),
  },
};

function isOurPage({ senderFrame }: IpcMainInvokeEvent): boolean {
  return senderFrame?.parent === null && senderFrame.url === PAGE;
}

/** `current` gives the open window's dispatcher. */
export function bindIpc(current: () => Dispatcher): void {
  ipcMain.handle(CALL, (event, message: unknown) => (isOurPage(event) ? current().receive(message) : refused));
  ipcMain.handle(DROPPED, async (event, path: unknown): Promise<Reply> => {
    if (!isOurPage(event)) return refused;
    if (typeof path !== 'string' || !isAbsolute(path)) return { value: null };
    try {
      return { value: current().grants.add((await stat(path)).isDirectory() ? 'folder' : 'open', path) };
    } catch (error) {
      return { problem: toProblem(error) };
    }
  });
}
