import { join, resolve } from 'node:path';
import { _electron, type ElectronApplication, type Page } from '@playwright/test';
import { project } from '../scripts/run.ts';
import { electronEnv, findRuntime } from '../scripts/runtime.ts';

export interface LaunchOptions {
  /** Replaces the app's userData folder. */
  home: string;
  /** The system's language, `en` by default: `zh`, or a locale such as `zh-TW`. */
  language?: string;
  env?: Record<string, string>;
  args?: string[];
}

/** An emulated Electron on a busy machine needs this long. */
const LAUNCH_TIMEOUT = 90_000;

/** The arguments and the environment that give the app this home and language. */
export function launchSettings({ home, language = 'en', env, args = [] }: LaunchOptions) {
  const locale = { en: 'en-US', zh: 'zh-CN' }[language] ?? language;
  return {
    args: [`--lang=${locale}`, ...args],
    // On Linux, Chromium takes its language from the environment.
    env: {
      ...electronEnv(),
      SLOTKEEPER_HOME: home,
      // No test reaches the real list of games.
      SLOTKEEPER_MANIFEST_URL: 'about:blank',
      LANGUAGE: locale.replace('-', '_'),
      ...env,
    },
  };
}

/** What starts the built app. `SLOTKEEPER_OUT` names another build folder than out/. */
export function appCommand(options: LaunchOptions) {
  const { args, env } = launchSettings(options);
  const out = resolve(project, process.env.SLOTKEEPER_OUT ?? 'out');
  const entry = process.env.SLOTKEEPER_OUT ? join(out, 'main/index.cjs') : project;
  return { executablePath: findRuntime().executable, args: [entry, ...args], env, out };
}

/**
 * The inspector breaks into whatever the main process is running, and may then lose the answer to a garbage collection.
 * So each evaluation waits for a turn of its own.
 */
function evaluateInTurn(app: ElectronApplication): void {
  const evaluate = app.evaluate.bind(app);
  app.evaluate = (work, arg) => {
    const source = `async (electron, arg) => { await new Promise(setImmediate); return (${work})(electron, arg); }`;
    return evaluate(
      Object.assign(() => {}, { toString: () => source }),
      arg,
    );
  };
}

export async function launchApp(options: LaunchOptions): Promise<{ app: ElectronApplication; page: Page }> {
  const { executablePath, args, env } = appCommand(options);
  // Without this, Playwright would force the light theme on the page.
  const app = await _electron.launch({ executablePath, args, env, colorScheme: null, timeout: LAUNCH_TIMEOUT });
  evaluateInTurn(app);
  const page = await app.firstWindow({ timeout: LAUNCH_TIMEOUT });
  await page.waitForLoadState('domcontentloaded', { timeout: LAUNCH_TIMEOUT });
  // On the context, so that it also holds for a window that is opened again.
  app.context().setDefaultTimeout(60_000);
  return { app, page };
}
