// Runs the user's rclone. No shell is involved, and every name or path is passed after `--` or on the standard input.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { hasCode, SlotkeeperError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/text.ts';

/** The next sync is the retry. `--timeout` limits the time without any data, not the duration of a transfer. */
const COMMON_FLAGS = [
  '--ask-password=false',
  '--retries=1',
  '--low-level-retries=3',
  '--contimeout=10s',
  '--timeout=30s',
];
const MAX_REASON_LENGTH = 300;
const LOG_PREFIX = /^[\d/]+ [\d:.]+ (?:[A-Z]+ ?: )?/;

export interface RcloneOptions {
  /** Locations and names. */
  operands?: string[];
  /** Limits the command to these paths, relative to its first operand. */
  paths?: string[];
  /** For a command that prints credentials: its standard output is connected to the null device. */
  discardsOutput?: boolean;
  signal?: AbortSignal;
}

/** rclone ran, and exited with a status other than 0. */
export class RcloneError extends Error {
  constructor(
    readonly exitCode: number | null,
    readonly output: string,
    errorOutput: string,
  ) {
    const lastLine = errorOutput.trim().split('\n').at(-1) || `exit status ${exitCode}`;
    super(lastLine.replace(LOG_PREFIX, '').slice(-MAX_REASON_LENGTH));
  }
}

/** Writable, and visible in a file manager, also on SteamOS. */
const getUserProgramDirectory = () => join(homedir(), 'Applications');

/** A service, and an app that the desktop starts, lack the directories that a shell's profile adds to PATH. */
function getEnvironment(): NodeJS.ProcessEnv {
  const userDirectories = [getUserProgramDirectory(), join(homedir(), '.local', 'bin'), join(homedir(), 'bin')];
  const homebrewDirectories = process.platform === 'darwin' ? ['/opt/homebrew/bin', '/usr/local/bin'] : [];
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('SLOTKEEPER_'));
  const PATH = [process.env.PATH || [], userDirectories, homebrewDirectories].flat().join(delimiter);
  return { ...Object.fromEntries(inherited), PATH };
}

function createMissingError(): SlotkeeperError {
  const reason = msg(
    'rclone is not installed. Download it from rclone.org/downloads, unpack it, and move the program “rclone” into {directory}.',
    { directory: getUserProgramDirectory() },
  );
  return new SlotkeeperError('rclone-missing', reason);
}

/** Returns the standard output. `command` has constants only. An abort kills the process at once. */
export async function runRclone(command: string[], options: RcloneOptions = {}): Promise<string> {
  const { operands = [], paths, discardsOutput, signal } = options;
  signal?.throwIfAborted();
  const pathFlags = paths ? ['--files-from-raw=-'] : [];
  const child = spawn('rclone', [...command, ...COMMON_FLAGS, ...pathFlags, '--', ...operands], {
    env: getEnvironment(),
    stdio: ['pipe', discardsOutput ? 'ignore' : 'pipe', 'pipe'],
    killSignal: 'SIGKILL',
    windowsHide: true,
    signal,
  });
  // EPIPE means that rclone has exited, and its status says why.
  child.stdin?.on('error', () => {}).end(paths?.join('\n'));
  const errorParts: Buffer[] = [];
  child.stderr?.on('data', (part: Buffer) => errorParts.push(part));
  try {
    // A browser that rclone has started may hold its standard error open.
    const [output] = await Promise.all([
      child.stdout ? text(child.stdout) : '',
      once(child, discardsOutput ? 'exit' : 'close'),
    ]);
    if (child.exitCode !== 0) throw new RcloneError(child.exitCode, output, Buffer.concat(errorParts).toString());
    return output;
  } catch (error) {
    signal?.throwIfAborted();
    throw hasCode(error, 'ENOENT') ? createMissingError() : error;
  } finally {
    child.stderr?.destroy();
  }
}
