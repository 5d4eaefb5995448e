import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import { copyInto, samples } from './samples.ts';

export { hasSamples, samples } from './samples.ts';
export const oracles = resolve(samples, '../oracles');

/** An empty folder on the real disk, removed when the test ends. */
export function createTempDirectory() {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'slotkeeper-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

/** A writable copy of a folder. */
export function tempCopy(folder) {
  return copyInto(createTempDirectory(), folder);
}
