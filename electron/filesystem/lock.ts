import { createHash } from 'node:crypto';
import { constants } from 'node:fs';
import { mkdir, open } from 'node:fs/promises';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode, SlotkeeperError } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/text.ts';
import { resolveRealPath } from './real-path.ts';

export type Release = () => Promise<void>;

const TIMEOUT_MS = 120_000;
/** Node.js passes these on to the system without naming them: libuv's flag on Windows, and open(2)'s on macOS. */
export const O_EXLOCK = process.platform === 'win32' ? 0x10000000 : 0x20;

async function lockFile(directory: string): Promise<Release> {
  const { O_CREAT, O_RDWR, O_NONBLOCK = 0 } = constants;
  const handle = await open(join(directory, 'lock'), O_CREAT | O_RDWR | O_NONBLOCK | O_EXLOCK);
  return () => handle.close();
}

/** Node.js cannot lock a file on Linux, but only one socket can hold an abstract name. It accepts nothing. */
function lockName(directory: string): Promise<Release> {
  // Versions of Node.js differ in whether they pad the name to the address's full length.
  const name = `\0slotkeeper-${createHash('sha256').update(directory).digest('hex')}`.padEnd(108, '\0');
  const server = createServer((socket) => socket.destroy());
  return new Promise((resolve, reject) => {
    server.once('error', reject);
    server.listen({ path: name, exclusive: true }, () =>
      resolve(() => new Promise((closed) => server.close(() => closed()))),
    );
  });
}

/** Prefer `withLock`, unless the lock outlasts a call. */
export async function acquireLock(directory: string, signal?: AbortSignal): Promise<Release> {
  await mkdir(directory, { recursive: true });
  const realPath = resolveRealPath(directory);
  for (const start = performance.now(); performance.now() - start < TIMEOUT_MS;) {
    try {
      return await (process.platform === 'linux' ? lockName(realPath) : lockFile(realPath));
    } catch (error) {
      if (!hasCode(error, 'EADDRINUSE', 'EAGAIN', 'EBUSY')) throw error;
    }
    await sleep(5 + Math.random() * 15, undefined, { signal });
  }
  throw new SlotkeeperError(
    'busy',
    msg('Another Slotkeeper is still working on this game, so nothing was changed. Try again when it has finished.'),
  );
}

/**
 * A game's files and its history cannot change in one step, so threads and processes exclude each other. The system holds
 * the lock, and frees it when its owner dies.
 */
export async function withLock<Result>(
  directory: string,
  work: () => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  const release = await acquireLock(directory, signal);
  try {
    return await work();
  } finally {
    await release();
  }
}

/** Whether another thread or process holds the lock for all of `timeoutMs`. */
export function isLockHeld(directory: string, timeoutMs: number): Promise<boolean> {
  const signal = AbortSignal.timeout(timeoutMs);
  return withLock(directory, async () => false, signal).catch(() => signal.aborted);
}
