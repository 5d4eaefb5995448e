// The app's window in native Chromium with the real handlers, since Electron may be emulated.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test as base } from '@playwright/test';
import { App, OUT } from '../../bench/window/app.ts';
import { User } from '../../e2e/user.ts';
import { homeEnv } from '../../electron/discovery/testing/computer.ts';
import { resolveCommand } from '../../scripts/run.ts';
import { getLaunchOptions, project } from './chromium.ts';

let isBuilt = false;

function buildApp() {
  if (isBuilt) return;
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/messages/main.ts'], { cwd: project });
  execFileSync(process.execPath, [resolveCommand('electron-vite'), 'build', '--outDir', OUT], { cwd: project });
  isBuilt = true;
}

/* oxlint-disable no-empty-pattern -- Playwright reads a fixture's needs from this pattern. */
export const test = base.extend({
  launchOptions: [getLaunchOptions(), { scope: 'worker' }],
  actionTimeout: 20_000,

  async directory({}, provide) {
    const directory = realpathSync(mkdtempSync(join(tmpdir(), 'slotkeeper-window-')));
    await provide(directory);
    rmSync(directory, { recursive: true, force: true, maxRetries: 5 });
  },

  /** The app's home is `directory`/deck, and its directory dialog returns `directory`/Lantern. */
  startWindow: [
    async ({ browser, directory }, provide) => {
      buildApp();
      let app;
      await provide(async () => {
        const env = { ...process.env, ...homeEnv(directory), CHOSEN_DIRECTORY: join(directory, 'Lantern') };
        app = await App.start(browser, join(directory, 'deck'), { env, execArgv: ['--import', 'tsx'] });
        return new User(undefined, app.page);
      });
      await app?.stop();
    },
    { timeout: 90_000 },
  ],
});
