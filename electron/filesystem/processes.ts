// The programs that are running on this computer.
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { promisify } from 'node:util';

export const POWERSHELL = ['-NoProfile', '-NonInteractive', '-Command'];

export interface RunningProcess {
  /** The path of its program. Under Wine, the Windows program is one of them. */
  programPaths: string[];
  /** Of the game that Steam started it for. */
  steamAppId?: number;
}

export async function getOutputLines(program: string, args: string[]): Promise<string[]> {
  const { stdout } = await promisify(execFile)(program, args, { maxBuffer: Infinity, windowsHide: true });
  return stdout.split('\n');
}

function readLinuxProcess(pid: string): RunningProcess | [] {
  try {
    const [firstArgument = ''] = readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0');
    const steamAppId = /(?:^|\0)SteamAppId=(\d+)/.exec(readFileSync(`/proc/${pid}/environ`, 'latin1'))?.[1];
    // Chromium and others overwrite their first argument with the whole command line.
    const windowsProgram = /^[a-z]:\\.*?\.exe/i.exec(firstArgument) ?? [];
    return {
      programPaths: [readlinkSync(`/proc/${pid}/exe`), ...windowsProgram],
      steamAppId: Number(steamAppId) || undefined,
    };
  } catch {
    // It has exited, or belongs to another user.
    return [];
  }
}

export async function listProcesses(): Promise<RunningProcess[]> {
  if (process.platform === 'linux') {
    return readdirSync('/proc')
      .filter((name) => /^\d+$/.test(name))
      .flatMap(readLinuxProcess);
  }
  const lines = await (process.platform === 'win32'
    ? getOutputLines('powershell.exe', [
        ...POWERSHELL,
        '[Console]::OutputEncoding = [Text.Encoding]::UTF8; (Get-Process).Path',
      ])
    : getOutputLines('ps', ['-xww', '-o', 'comm=']));
  return lines.map((line) => ({ programPaths: [line.trim()] }));
}
