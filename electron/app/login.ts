// Starting at login, without a window. Electron does this for Windows and macOS only.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeFileSync } from 'atomically';
import { app } from 'electron';

const BACKGROUND = '--background';

const args = () => (app.isPackaged ? [BACKGROUND] : [app.getAppPath(), BACKGROUND]);
const desktopFile = () => join(app.getPath('appData'), 'autostart', 'slotkeeper.desktop');

/** A desktop entry undoes its escapes twice, and reads `%` as the start of a code. */
function quoted(argument: string): string {
  return `"${argument
    .replace(/["`$\\]/g, '\\$&')
    .replaceAll('\\', '\\\\')
    .replaceAll('%', '%%')
    .replaceAll('\n', '\\n')}"`;
}

export function startsAtLogin(): boolean {
  if (process.platform === 'linux') return existsSync(desktopFile());
  const { openAtLogin, executableWillLaunchAtLogin } = app.getLoginItemSettings({ args: args() });
  // On Windows, `openAtLogin` stays true after the user has disabled the entry in Task Manager.
  return process.platform === 'win32' ? executableWillLaunchAtLogin : openAtLogin;
}

export function setStartAtLogin(on: boolean): void {
  if (process.platform !== 'linux') return app.setLoginItemSettings({ openAtLogin: on, args: args() });
  if (!on) return rmSync(desktopFile(), { force: true });
  // An AppImage runs from a mount that is gone after it quits.
  const command = [process.env.APPIMAGE ?? process.execPath, ...args()].map(quoted).join(' ');
  writeFileSync(
    desktopFile(),
    `[Desktop Entry]\nType=Application\nName=Slotkeeper\nIcon=slotkeeper\nExec=${command}\n`,
  );
}

/** An update usually changes an AppImage's file name. */
export function updateStartAtLogin(): void {
  if (
    process.env.APPIMAGE &&
    startsAtLogin() &&
    !readFileSync(desktopFile(), 'utf8').includes(quoted(process.env.APPIMAGE))
  )
    setStartAtLogin(true);
}

export function startsWithoutWindow(argv: string[]): boolean {
  return argv.includes(BACKGROUND);
}

export function wasOpenedAtLogin(): boolean {
  return process.platform === 'darwin' && app.getLoginItemSettings().wasOpenedAtLogin;
}
