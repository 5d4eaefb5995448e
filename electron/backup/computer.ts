// The identity under which this computer writes to the backup directory. It does not depend on the host name.
import { execFileSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { win32 } from 'node:path';
import { computeDigest, getComputerIdForHost, nodePlatform } from '../store/index.ts';

/** Every writer id of a computer starts with this many digits of the computer's id. */
const PREFIX_LENGTH = 8;

const COMMAND_TIMEOUT_MS = 10_000;
const UUID = String.raw`([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})`;

export interface ComputerIdentity {
  id: string;
  /** Digest of the system's machine id and the user's home directory. Absent if the system provides no id. */
  machine?: string;
  /** Inode number of the app's directory, which distinguishes a copy of it where there is no machine id. */
  inode: string;
}

function runCommand(file: string, args: string[]): string {
  const stdio = ['ignore', 'pipe', 'ignore'] as const;
  return execFileSync(file, args, {
    encoding: 'utf8',
    stdio: [...stdio],
    timeout: COMMAND_TIMEOUT_MS,
    windowsHide: true,
  });
}

/** Extracts the machine id from the output of `ioreg` on macOS or of `reg query` on Windows. */
export function parseMachineId(output: string): string | undefined {
  return new RegExp(String.raw`(?:"IOPlatformUUID" = "|MachineGuid\s+REG_SZ\s+)${UUID}`, 'i').exec(output)?.[1];
}

function readMachineId(): string | undefined {
  try {
    if (process.platform === 'darwin') {
      return parseMachineId(runCommand('/usr/sbin/ioreg', ['-rd1', '-c', 'IOPlatformExpertDevice']));
    }
    if (process.platform === 'win32') {
      const program = win32.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'reg.exe');
      const key = String.raw`HKLM\SOFTWARE\Microsoft\Cryptography`;
      return parseMachineId(runCommand(program, ['query', key, '/v', 'MachineGuid', '/reg:64']));
    }
    return readFileSync('/etc/machine-id', 'utf8').trim() || undefined;
  } catch {
    // A container has no id, and a group policy can block reg.exe.
    return undefined;
  }
}

let cachedMachineId: { value?: string } | undefined;

const deriveComputerId = (secret: string, seed: string) => computeDigest(secret + seed).slice(0, 16);

/**
 * Keeps the `stored` id, unless the app's directory `home` was copied from another machine. Without a stored one,
 * it continues the id that release 1f154a5 derived from the host name, so an upgrade writes no second copy.
 */
export function resolveIdentity(home: string, secret: string, stored?: ComputerIdentity): ComputerIdentity {
  cachedMachineId ??= { value: readMachineId() };
  const machine = cachedMachineId.value && computeDigest(`${cachedMachineId.value} ${homedir()}`).slice(0, 16);
  const inode = String(statSync(home, { bigint: true }).ino);
  if (!stored) return { id: deriveComputerId(secret, nodePlatform.computer.id), machine, inode };
  const isSameMachine = machine && stored.machine ? machine === stored.machine : inode === stored.inode;
  if (isSameMachine) return { id: stored.id, machine: machine ?? stored.machine, inode };
  return { id: deriveComputerId(secret, machine ?? inode), machine, inode };
}

/** Whether this computer wrote the files with `prefix` under release 1f154a5, while its host name was `hostName`. */
export function isFormerIdentity(secret: string, prefix: string, hostName: string): boolean {
  return deriveComputerId(secret, getComputerIdForHost(hostName)).startsWith(prefix);
}

/** Takes a computer id or a writer id. */
export const getPrefix = (id: string): string => id.slice(0, PREFIX_LENGTH);

export function getWriterId({ id }: ComputerIdentity, storeIdentity: string): string {
  return (getPrefix(id) + computeDigest(id + storeIdentity)).slice(0, 16);
}

export function isOwnWriter({ computer }: { computer: ComputerIdentity }, writer: string): boolean {
  return getPrefix(writer) === getPrefix(computer.id);
}
