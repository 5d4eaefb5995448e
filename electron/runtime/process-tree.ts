// Starts a game and follows it to its end, also where the program is a launcher that exits first.
import { spawn, type ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { constants } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from '../../shared/errors.ts';
import { getOutputLines, POWERSHELL } from '../filesystem/processes.ts';

const POLL_MS = 250;

export function isProcessAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
}

function hasEnvironmentEntry(pid: number, entry: string): boolean {
  try {
    return readFileSync(`/proc/${pid}/environ`, 'latin1').includes(entry);
  } catch {
    // It has exited, or belongs to another user.
    return false;
  }
}

/** One argument of a Windows command line, as the C runtime parses it. */
function quoteWindowsArgument(argument: string): string {
  return `"${argument.replace(/(\\*)"/g, '$1$1\\"').replace(/(\\+)$/, '$1$1')}"`;
}

export class ProcessTree {
  readonly #runId = randomUUID();
  readonly #startTime = Date.now();
  /** Of every process that was ever seen in the tree. */
  readonly #knownPids = new Set<number>();
  #child?: ChildProcess;
  #descendantPids: number[] = [];
  #isSignalled = false;

  /** An orphan loses its parent on POSIX, but inherits the environment. On Windows it retains its parent's id. */
  async #listDescendants(): Promise<number[]> {
    const entry = `SLOTKEEPER_RUN_ID=${this.#runId}`;
    if (process.platform === 'linux') {
      return readdirSync('/proc')
        .map(Number)
        .filter((pid) => pid > 0 && hasEnvironmentEntry(pid, entry));
    }
    if (process.platform !== 'win32') {
      const lines = await getOutputLines('ps', ['-axEww', '-o', 'pid=,command=']);
      return lines.filter((line) => line.includes(entry)).map((line) => parseInt(line, 10));
    }
    // Ids are reused, so only processes that started after the game count. Parents sort before their children.
    const since = `[DateTimeOffset]::FromUnixTimeMilliseconds(${this.#startTime}).LocalDateTime`;
    const script = `Get-CimInstance Win32_Process | ? CreationDate -ge (${since}) | sort CreationDate | % { $_.ProcessId, $_.ParentProcessId -join ' ' }`;
    const pids: number[] = [];
    for (const line of await getOutputLines('powershell.exe', [...POWERSHELL, script])) {
      const [pid = 0, parentPid = -1] = line.split(' ').map(Number);
      if (!this.#knownPids.has(parentPid)) continue;
      this.#knownPids.add(pid);
      pids.push(pid);
    }
    return pids;
  }

  async #runChild(program: string, args: string[], env: NodeJS.ProcessEnv, detached: boolean): Promise<number> {
    const child = (this.#child = spawn(program, args, { stdio: 'inherit', env, detached }));
    if (child.pid) this.#knownPids.add(child.pid);
    const [status, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
    return status ?? 128 + constants.signals[signal];
  }

  /** Resolves to the exit status as a shell gives it. */
  async run([program = '', ...args]: string[], environment: NodeJS.ProcessEnv): Promise<number> {
    const isWindows = process.platform === 'win32';
    const env = { ...environment, SLOTKEEPER_RUN_ID: this.#runId };
    // On Windows, libuv puts a child that is not detached in a job object, which kills it when this process exits.
    return this.#runChild(program, args, env, isWindows).catch((error: unknown) => {
      // CreateProcess refuses a program that requires elevation, which libuv reports as EACCES. The shell prompts for it.
      if (!isWindows || !hasCode(error, 'EACCES')) throw error;
      const script = `$ErrorActionPreference = 'Stop'; $p = [Diagnostics.Process]::Start($env:SLOTKEEPER_PROGRAM, $env:SLOTKEEPER_ARGS); $p.WaitForExit(); exit $p.ExitCode`;
      const command = { SLOTKEEPER_PROGRAM: program, SLOTKEEPER_ARGS: args.map(quoteWindowsArgument).join(' ') };
      return this.#runChild('powershell.exe', [...POWERSHELL, script], { ...env, ...command }, false);
    });
  }

  /** Call it after `run`. After a signal it waits for at most `graceMs`, since a daemon may ignore the signal. */
  async waitForDescendants(graceMs: number): Promise<void> {
    // A process that has exited but was not reaped still has its id. On Linux it no longer has an environment.
    const isRunning = (pid: number) =>
      process.platform === 'linux' ? hasEnvironmentEntry(pid, this.#runId) : isProcessAlive(pid);
    let remainingMs = graceMs;
    while ((this.#descendantPids = await this.#listDescendants()).length > 0) {
      do {
        await sleep(POLL_MS);
        if (this.#isSignalled && (remainingMs -= POLL_MS) <= 0) return;
      } while (this.#descendantPids.every(isRunning));
    }
  }

  kill(signal: NodeJS.Signals): void {
    this.#isSignalled = true;
    this.#child?.kill(signal);
    for (const pid of this.#descendantPids) {
      try {
        process.kill(pid, signal);
      } catch {
        // It has exited meanwhile.
      }
    }
  }
}
