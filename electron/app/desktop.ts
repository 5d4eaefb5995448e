import { app, nativeTheme, shell } from 'electron';
import { commandIds, type CommandId } from '../../shared/commands.ts';
import { preferencesSchema, type Environment } from '../../shared/ipc/desktop.ts';
import { loadCatalog } from '../../shared/messages/load.ts';
import type { Catalog } from '../games/catalog/catalog.ts';
import {
  getRunningProgram,
  getServiceState,
  installService,
  uninstallService,
} from '../runtime/user-service/user-service.ts';
import type { DesktopHandlers } from '../service/dispatcher.ts';
import type { Background } from './background.ts';
import { FileDialogs } from './dialogs.ts';
import { forgetPassword, hasKeyStore, rememberPassword } from './key-store.ts';
import { getPreferredLanguage } from './language.ts';
import { setStartAtLogin } from './login.ts';
import { downloadManifest } from './manifest-download.ts';
import { enableCommands, installMenu, textMenu } from './menu.ts';
import type { PreferencesFile } from './preferences.ts';
import { isSteamDeck } from './steam-deck.ts';
import type { MainWindow } from './window.ts';

/** Sets up the menus, and gives the handlers of the operations that take Electron. */
export function startDesktop(
  window: MainWindow,
  preferences: PreferencesFile,
  catalog: Catalog,
  background: Background,
): DesktopHandlers {
  let enabled: CommandId[] = commandIds;
  const language = () => getPreferredLanguage(preferences);
  const dialogs = new FileDialogs(preferences, language);
  const environment = (): Environment => ({
    preferences: preferencesSchema.parse(preferences.values),
    language: language(),
    mac: process.platform === 'darwin',
    isSteamDeck: isSteamDeck(),
  });
  function showMenu(): void {
    installMenu(language(), (command) => window.send({ type: 'command', command }));
    enableCommands(enabled);
  }

  showMenu();
  app.on('web-contents-created', (_, page) =>
    page.on('context-menu', (_event, { isEditable }) => isEditable && textMenu(language()).popup()),
  );

  return {
    environment,

    async setPreferences(changes) {
      preferences.update(changes);
      nativeTheme.themeSource = preferences.values.theme;
      await loadCatalog(language());
      if (changes.language) showMenu();
      if (changes.language || changes.hotkeys) background.update();
      return environment();
    },

    setWindowState({ commands, unsaved }) {
      enableCommands((enabled = commands));
      window.unsaved = unsaved;
      window.native.setDocumentEdited(unsaved);
    },

    closeWindow: () => window.closeWithoutAsking(),

    async chooseFiles({ kind, several }, { grants }) {
      return (await dialogs.chooseFiles(window.native, kind, several)).map((path) => grants.add('open', path));
    },

    async chooseSaveFile({ kind, name }, { grants }) {
      const path = await dialogs.chooseSaveFile(window.native, kind, name);
      return path ? grants.add('save', path) : null;
    },

    async chooseDirectory(_, { grants }) {
      const path = await dialogs.chooseDirectory(window.native);
      return path ? grants.add('folder', path) : null;
    },

    // Unlike opening the folder, this can never start a program.
    showGameDirectory: async ({ game }) => shell.showItemInFolder(catalog.getSaveDirectory(await catalog.get(game))),

    canRememberPasswords: hasKeyStore,
    hasPassword: ({ game }, { passwords }) => passwords.has(game),

    async unlockGame({ game, password, remember }, dispatcher) {
      await dispatcher.call('checkPassword', { game, password });
      dispatcher.passwords.set(game, password);
      background.guard.refresh();
      await (remember ? rememberPassword(catalog, game, password) : forgetPassword(catalog, game));
    },

    async lockGame({ game }, { passwords }) {
      passwords.delete(game);
      background.guard.refresh();
      await forgetPassword(catalog, game);
    },

    guarding() {
      // The page asks after each change to the list of games.
      background.guard.refresh();
      return background.state;
    },

    setGuarding({ paused, atLogin, recording }) {
      if (atLogin !== undefined) setStartAtLogin(atLogin);
      background.guard.refresh(paused);
      background.update({ recording });
    },

    serviceState: () => getServiceState(catalog.home),

    async setService({ isInstalled }) {
      if (isInstalled) await installService(catalog.home, getRunningProgram(app.getVersion()));
      else await uninstallService(catalog.home);
    },

    refreshManifest: (_, { job }) => downloadManifest(catalog.home, job),
    takeDestination: () => window.takeDestination(),

    cancelJob: ({ job }, dispatcher) => dispatcher.cancel(job),
  };
}
