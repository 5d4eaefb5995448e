import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { AppEvent, Bridge } from '../../shared/ipc/index.ts';
import { CALL, DROPPED, EVENT } from './channels.ts';

const bridge: Bridge<Parameters<typeof webUtils.getPathForFile>[0]> = {
  call: (name, args, job) => ipcRenderer.invoke(CALL, { name, args, job }),
  grantDropped: (file) => ipcRenderer.invoke(DROPPED, webUtils.getPathForFile(file)),
  listen: (listener) => void ipcRenderer.on(EVENT, (_, event: AppEvent) => listener(event)),
};

contextBridge.exposeInMainWorld('slotkeeper', bridge);
