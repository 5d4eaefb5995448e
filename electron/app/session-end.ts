import { app, BaseWindow } from 'electron';

/**
 * Windows ends a session without `will-quit`, and the process ends soon after `listener` returns, so it must block
 * until its work is done. Only windows get the event, so a hidden one stands in while the app has no other.
 */
export function onSessionEnd(listener: () => void): void {
  let hiddenWindow: BaseWindow | undefined;
  function createHiddenWindow(): void {
    if (process.platform === 'win32') hiddenWindow ??= new BaseWindow({ show: false }).on('session-end', listener);
  }
  app.on('window-all-closed', createHiddenWindow);
  app.on('browser-window-created', (_, window) => {
    window.on('session-end', listener);
    // It would keep `window-all-closed` from being emitted.
    setImmediate(() => (hiddenWindow = void hiddenWindow?.destroy()));
  });
  createHiddenWindow();
}
