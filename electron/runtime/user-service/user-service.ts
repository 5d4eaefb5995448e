// Runs `watch` as a systemd user service, which starts at each login and needs no desktop, as in a Steam Deck's Game Mode.
import { execFile } from 'node:child_process';
import { constants, existsSync, readFileSync, realpathSync } from 'node:fs';
import { chmod, copyFile, mkdir, open, rename, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { promisify } from 'node:util';
import { writeFile } from 'atomically';
import { SlotkeeperError } from '../../../shared/errors.ts';
import type { ServiceState } from '../../../shared/guard.ts';
import { msg } from '../../../shared/messages/text.ts';
import { enableAutomaticApply } from '../../backup/settings.ts';
import { updateSettings } from '../../discovery/settings.ts';
import { statPath } from '../../filesystem/disk.ts';
import { formatCommandLine, formatEnvironmentLine, formatUnit, formatVersionLine, UNIT_HEADER } from './unit-file.ts';

const UNIT_NAME = 'slotkeeper.service';
/** They locate launchers, rclone and its configuration. No password is written to the unit. */
const INHERITED_VARIABLES = ['XDG_CONFIG_HOME', 'XDG_DATA_HOME', 'RCLONE_CONFIG', 'RCLONE_PASSWORD_COMMAND'];
/** As in `build/command/slotkeeper`. */
const ELECTRON_CLI_FLAGS = ['--ozone-platform=headless', '--log-level=3', '--cli', '--'];

/** The Slotkeeper that the service is to run. */
export interface Program {
  /** With the arguments that precede a command's name. */
  command: string[];
  /** `command[0]` is an AppImage, which its user may replace, rename or move. */
  isAppImage?: boolean;
  version: string;
}

export function getRunningProgram(version: string): Program {
  const { execPath, execArgv, argv, env, versions } = process;
  if (!versions.electron) return { command: [execPath, ...execArgv, realpathSync(argv[1] as string)], version };
  // A program that another AppImage has started inherits that one's variables.
  if (env.APPIMAGE && env.APPDIR && execPath.startsWith(env.APPDIR)) {
    return { command: [env.APPIMAGE, ...ELECTRON_CLI_FLAGS], isAppImage: true, version };
  }
  const appPath = 'defaultApp' in process && argv.slice(1).find((arg) => !arg.startsWith('-'));
  return { command: [execPath, ...(appPath ? [realpathSync(appPath)] : []), ...ELECTRON_CLI_FLAGS], version };
}

export function getUnitFile(): string {
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'systemd', 'user', UNIT_NAME);
}

const readUnit = () => (existsSync(getUnitFile()) ? readFileSync(getUnitFile(), 'utf8') : undefined);
const getAppImageCopy = (home: string) => join(home, 'service', 'Slotkeeper.AppImage');
const hasLines = (unit: string | undefined, lines: string[]) => lines.every((line) => unit?.split('\n').includes(line));

/** Whether Slotkeeper wrote `unit`, for the app's directory `home`. */
function isOwnUnit(unit: string | undefined, home: string): boolean {
  return hasLines(unit, [UNIT_HEADER, formatEnvironmentLine('SLOTKEEPER_HOME', home)]);
}

async function runSystemctl(...args: string[]): Promise<void> {
  try {
    await promisify(execFile)('systemctl', ['--user', ...args]);
  } catch (error) {
    const { stderr, message } = error as Error & { stderr?: string };
    const text = msg(
      'systemd could not change the service ({reason}). Without systemd, turn on “Start at login” in Preferences, or have your system run “slotkeeper watch”.',
      { reason: stderr?.trim() || message.trim() },
    );
    throw new SlotkeeperError('service-failed', text);
  }
}

function assertLinux(): void {
  if (process.platform === 'linux') return;
  const text = msg(
    'The service is for Linux. On this system, turn on “Start at login” in the app’s Preferences: it guards and syncs without a window.',
  );
  throw new SlotkeeperError('unsupported', text);
}

function getServiceCommand(home: string, { command: [program = '', ...args], isAppImage }: Program): string[] {
  return [isAppImage ? getAppImageCopy(home) : program, ...args, 'watch', '--notify'];
}

function needsCopy(home: string, { command: [appImage = ''], isAppImage }: Program): boolean {
  return isAppImage === true && statPath(getAppImageCopy(home))?.size !== statPath(appImage)?.size;
}

/** The rename leaves a running service its old file. */
async function copyAppImage(appImage: string, copy: string): Promise<void> {
  const temporaryFile = `${copy}.tmp`;
  await mkdir(dirname(copy), { recursive: true });
  try {
    await copyFile(appImage, temporaryFile, constants.COPYFILE_FICLONE);
    await chmod(temporaryFile, 0o755);
    await syncFile(temporaryFile);
    await rename(temporaryFile, copy);
  } finally {
    await rm(temporaryFile, { force: true });
  }
}

async function syncFile(file: string): Promise<void> {
  const handle = await open(file, 'r');
  await handle.sync().finally(() => handle.close());
}

/** An AppImage adds its mount point in /tmp, which any user can create once it is gone. */
function getPersistentPath(): string {
  const { PATH = '/usr/bin', APPDIR } = process.env;
  const isPersistent = (directory: string) => isAbsolute(directory) && !(APPDIR && directory.startsWith(APPDIR));
  return PATH.split(delimiter).filter(isPersistent).join(delimiter);
}

async function writeService(home: string, program: Program): Promise<void> {
  if (program.isAppImage) await copyAppImage(program.command[0] as string, getAppImageCopy(home));
  const environment: Record<string, string> = { SLOTKEEPER_HOME: home, PATH: getPersistentPath() };
  for (const name of INHERITED_VARIABLES) if (process.env[name]) environment[name] = process.env[name];
  await writeFile(getUnitFile(), formatUnit(getServiceCommand(home, program), environment, program.version));
  if (!program.isAppImage) await removeAppImageCopy(home);
  await runSystemctl('daemon-reload');
}

const removeAppImageCopy = (home: string) => rm(dirname(getAppImageCopy(home)), { recursive: true, force: true });

/**
 * Starts the service now and at each login. Nobody can answer a question in Game Mode, so the first installation also
 * turns on protecting new games, and taking the saves that only another computer changed.
 */
export async function installService(home: string, program: Program): Promise<void> {
  assertLinux();
  // Without a user instance of systemd, this fails before anything is written.
  await runSystemctl('daemon-reload');
  const isFirstInstallation = !isOwnUnit(readUnit(), home);
  await writeService(home, program);
  if (isFirstInstallation) {
    await enableAutomaticApply(home);
    updateSettings(home, ({ newGames }) => (newGames === 'offer' ? { newGames: 'protect' } : {}));
  }
  await runSystemctl('enable', UNIT_NAME);
  await runSystemctl('restart', UNIT_NAME);
}

/** Returns false if there was no service. */
export async function uninstallService(home: string): Promise<boolean> {
  assertLinux();
  if (readUnit() === undefined) return false;
  await runSystemctl('disable', '--now', UNIT_NAME);
  await rm(getUnitFile(), { force: true });
  await removeAppImageCopy(home);
  await runSystemctl('daemon-reload');
  return true;
}

/** Makes an installed service run `program`, so that it reads what an updated app writes. A stopped one stays stopped. */
export async function updateService(home: string, program: Program): Promise<void> {
  const unit = readUnit();
  if (!isOwnUnit(unit, home)) return;
  const expectedLines = [formatVersionLine(program.version), formatCommandLine(getServiceCommand(home, program))];
  if (hasLines(unit, expectedLines) && !needsCopy(home, program)) return;
  await writeService(home, program);
  await runSystemctl('try-restart', UNIT_NAME);
}

export async function getServiceState(home: string): Promise<ServiceState> {
  if (process.platform !== 'linux') return 'unsupported';
  if (!isOwnUnit(readUnit(), home)) return 'off';
  return runSystemctl('is-active', UNIT_NAME).then(
    () => 'running',
    () => 'stopped',
  );
}
