// Extends one runtime's pause to the others of the same app directory, such as the user service.
import { existsSync } from 'node:fs';
import { rm, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { acquireLock, withLock, type Release } from '../filesystem/lock.ts';

const PROBE_TIMEOUT_MS = 100;

/** A pause is an OS lock, so it ends with its process: leaving Desktop Mode kills the app, but not the service. */
export class SharedPause {
  readonly #lockDirectory: string;
  /** Exists during a pause. Without it, one runtime's probe of the lock could look like a pause to another. */
  readonly #markerFile: string;
  #release?: Release;

  /** The other runtimes watch `catalogDirectory`. */
  constructor(
    home: string,
    private readonly catalogDirectory: string,
  ) {
    this.#lockDirectory = join(home, 'pause');
    this.#markerFile = join(this.#lockDirectory, 'active');
  }

  /** Calls must not overlap. */
  async setHeld(isHeld: boolean): Promise<void> {
    const release = this.#release;
    if (isHeld === (release !== undefined)) return;
    if (release) {
      this.#release = undefined;
      await rm(this.#markerFile, { force: true }).finally(release);
    } else {
      this.#release = await acquireLock(this.#lockDirectory);
      await writeFile(this.#markerFile, '');
    }
    await utimes(this.catalogDirectory, new Date(), new Date());
  }

  /** Removes the marker of a process that has died. */
  async isHeldElsewhere(): Promise<boolean> {
    if (this.#release || !existsSync(this.#markerFile)) return false;
    const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS);
    await withLock(this.#lockDirectory, () => rm(this.#markerFile, { force: true }), signal).catch(() => {});
    return signal.aborted && existsSync(this.#markerFile);
  }
}
