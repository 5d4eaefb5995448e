import { join } from 'node:path';
import { app, nativeTheme } from 'electron';
import { toProblem } from '../../shared/errors.ts';
import { loadCatalog } from '../../shared/messages/load.ts';
import { Catalog } from '../games/catalog/catalog.ts';
import { isGuarded } from '../games/catalog/entry.ts';
import { backupStatus } from '../backup/status.ts';
import { killProcess } from '../runtime/task-thread.ts';
import { getRunningProgram, updateService } from '../runtime/user-service/user-service.ts';
import { Dispatcher } from '../service/dispatcher.ts';
import { Background } from './background.ts';
import { startDesktop } from './desktop.ts';
import { bindIpc } from './ipc.ts';
import { recallPasswords } from './key-store.ts';
import { startsWithoutWindow, updateStartAtLogin, wasOpenedAtLogin } from './login.ts';
import { acceptsLostSandbox } from './lost-sandbox.ts';
import { servePage } from './page.ts';
import { PreferencesFile } from './preferences.ts';
import { onSessionEnd } from './session-end.ts';
import { MainWindow } from './window.ts';
import { getPreferredLanguage } from './language.ts';

/** Opening the window goes first. */
const FIRST_SEARCH_MS = 3000;
/** Windows offers to kill a program that takes five seconds to end with the session. */
const SESSION_END_MS = 4000;

export async function start(): Promise<void> {
  const home = app.getPath('userData');
  const out = join(import.meta.dirname, '..');
  const catalog = new Catalog(home);
  const preferences = new PreferencesFile(home);
  await loadCatalog(getPreferredLanguage(preferences));
  if (!(await acceptsLostSandbox(getPreferredLanguage(preferences)))) return app.quit();
  const passwords = new Map<string, string>();
  await recallPasswords(catalog, passwords);

  nativeTheme.themeSource = preferences.values.theme;
  app.setAboutPanelOptions({ applicationName: 'Slotkeeper', applicationVersion: app.getVersion() });
  // Windows shows notifications only under the installer's id.
  if (process.platform === 'win32') app.setAppUserModelId('app.slotkeeper.desktop');
  servePage(join(out, 'renderer'));
  const window = new MainWindow(out, preferences);
  const workers = { service: new URL('worker.cjs', import.meta.url), guard: new URL('guard.cjs', import.meta.url) };
  const background = new Background({ home, worker: workers.guard, passwords, preferences, window });
  const desktop = startDesktop(window, preferences, catalog, background);

  // The threads that serve a window end with it. One that is still protecting games finishes first.
  const dispatchers = new Set<Dispatcher>();
  let current: Dispatcher | undefined;
  bindIpc(() => {
    current ??= new Dispatcher({
      worker: workers.service,
      home,
      passwords,
      emit: (event) => window.send(event),
      desktop,
    });
    dispatchers.add(current);
    return current;
  });

  app.on('window-all-closed', async () => {
    const last = current;
    current = undefined;
    void last?.close().then(() => dispatchers.delete(last));
    const entries = await catalog.list().catch(() => []);
    const backsUp = await backupStatus(catalog).catch(() => null);
    const guards = backsUp !== null || entries.some(isGuarded);
    if (!guards || preferences.values.background === false) return window.isOpen || app.quit();
    background.sayStillRunning();
  });
  app.on('browser-window-focus', () => background.update({ seen: true }));
  app.on('browser-window-created', () => setTimeout(() => background.guard.searchForGames(), FIRST_SEARCH_MS));
  app.on('activate', () => window.show());
  app.on('second-instance', (_, argv) => {
    if (argv.includes('--quit')) app.quit();
    else if (!startsWithoutWindow(argv)) window.show();
  });
  // Quitting twice, as a user who does not want to wait may, still waits for the writes under way.
  app.on('will-quit', (event) => {
    event.preventDefault();
    for (const dispatcher of dispatchers) dispatcher.cancelAll();
    const canExit = background.guard.close();
    const closing = Array.from(dispatchers, (dispatcher) => dispatcher.close());
    void Promise.allSettled(closing).then(async () => ((await canExit) ? app.exit() : killProcess()));
  });
  onSessionEnd(() => void background.guard.close(SESSION_END_MS));

  if (startsWithoutWindow(process.argv) || wasOpenedAtLogin()) background.guard.searchForGames();
  else window.show();

  if (!app.isPackaged) return;
  try {
    updateStartAtLogin();
    await updateService(home, getRunningProgram(app.getVersion()));
  } catch (error) {
    background.reportJobFailure({ type: 'job-failed', problem: toProblem(error) });
  }
}
