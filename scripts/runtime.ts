// Finds the Electron that runs the app: Electron's own download or, where that fails on Debian, an assembled one.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cacheDirectory, resolveCommand, fail, project, run } from './run.ts';

export interface Runtime {
  executable: string;
  /** Present for the assembled runtime: its unpacked Electron for x64, and that Electron's version. */
  assembled?: { dist: string; version: string };
}

const ASSEMBLED_VERSION = '41.1.0';
const assembledFolder = join(cacheDirectory, `slotkeeper-electron-${ASSEMBLED_VERSION}`);
const assembledRuntime: Runtime = {
  executable: join(assembledFolder, 'electron'),
  assembled: { dist: join(assembledFolder, 'dist'), version: ASSEMBLED_VERSION },
};

function downloadedRuntime(): Runtime | undefined {
  const folder = join(project, 'node_modules/electron');
  if (!existsSync(join(folder, 'path.txt'))) return undefined;
  const executable = join(folder, 'dist', readFileSync(join(folder, 'path.txt'), 'utf8'));
  return existsSync(executable) ? { executable } : undefined;
}

function fetchRuntime(): Runtime {
  console.error('Downloading Electron…');
  const { stderr } = spawnSync(process.execPath, [resolveCommand('electron', 'install-electron')], {
    encoding: 'utf8',
  });
  const downloaded = downloadedRuntime();
  if (downloaded) return downloaded;
  if (!existsSync('/etc/debian_version'))
    fail(`Electron's download failed. Check the network and try again.\n${stderr}`);
  console.error(`Electron's download failed (${stderr.trim().split('\n')[0]}).`);
  console.error(`Assembling Electron ${ASSEMBLED_VERSION} from conda-forge and Debian packages in ${assembledFolder}…`);
  run('bash', ['scripts/assemble-electron.sh', assembledFolder]);
  return assembledRuntime;
}

export function findRuntime(): Runtime {
  return downloadedRuntime() ?? (existsSync(assembledRuntime.executable) ? assembledRuntime : fetchRuntime());
}

/** Like `findRuntime`, but says when the runtime is not the version that package.json names. */
export function announceRuntime(): Runtime {
  const runtime = findRuntime();
  if (runtime.assembled) {
    console.error(
      `Using the assembled Electron ${ASSEMBLED_VERSION}. "npx install-electron" tries the download again.`,
    );
  }
  return runtime;
}

/** An editor's terminal may set ELECTRON_RUN_AS_NODE, which would start Electron as plain Node.js. */
export function electronEnv(): Record<string, string> {
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
  return env as Record<string, string>;
}
