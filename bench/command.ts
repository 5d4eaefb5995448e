// The built command and restic, each as a whole process on a scratch directory.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { homeEnv } from '../electron/discovery/testing/computer.ts';
import { createScratchDirectory } from './measure.ts';

const project = join(import.meta.dirname, '..');

/** `SLOTKEEPER_CLI` names another build's `main.js`, to compare with. */
const mainScript = process.env.SLOTKEEPER_CLI ?? join(project, 'lib/electron/cli/main.js');

export function buildCommand(peer) {
  if (peer && spawnSync(peer, ['--help']).error) throw new Error(`This benchmark needs ${peer} on the PATH.`);
  if (process.env.SLOTKEEPER_CLI) return;
  execFileSync('npm', ['run', '--silent', 'build:lib'], { cwd: project, shell: process.platform === 'win32' });
}

export function createWorkspace(userDirectory = createScratchDirectory()) {
  const root = createScratchDirectory();
  const [saveDirectory, home, repository, usageFile] = ['saves', 'home', 'restic', 'usage'].map((name) =>
    join(root, name),
  );
  mkdirSync(saveDirectory);
  const env = {
    ...process.env,
    ...homeEnv(userDirectory),
    SLOTKEEPER_HOME: home,
    RESTIC_REPOSITORY: repository,
    RESTIC_PASSWORD: 'bench',
    RESTIC_CACHE_DIR: join(root, 'cache'),
  };
  const recordUsage = `process.on('exit', () => process.getBuiltinModule('fs').writeFileSync(${JSON.stringify(usageFile)}, JSON.stringify(process.resourceUsage())))`;
  const nodeArguments = ['--import', `data:text/javascript,${encodeURIComponent(recordUsage)}`, mainScript];
  const readUsage = () => JSON.parse(readFileSync(usageFile, 'utf8'));
  return {
    env,
    root,
    saveDirectory,
    home,
    repository,
    /** Returns the command's peak memory in MB. */
    runSlotkeeper(...args) {
      execFileSync(process.execPath, [...nodeArguments, ...args], {
        env,
        maxBuffer: 1 << 26,
        stdio: 'pipe',
        encoding: 'utf8',
      });
      return (readUsage().maxRSS * 1024) / 1e6;
    },
    spawnSlotkeeper: (args) => spawn(process.execPath, [...nodeArguments, ...args], { env, cwd: root }),
    /** `process.resourceUsage()` of the command that exited last. */
    readUsage,
    runRestic: (...args) => execFileSync('restic', ['--quiet', ...args], { env }),
  };
}
