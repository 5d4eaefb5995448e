import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect } from 'vitest';
import { buildPackage } from '../../../testing/build-package.ts';

/** Builds the package as it is published, and runs its command as a process with a home folder of its own. */
export function builtProgram() {
  const folder = mkdtempSync(join(tmpdir(), 'slotkeeper-cli-'));
  const main = join(folder, 'lib/electron/cli/main.js');
  const env = { ...process.env, SLOTKEEPER_HOME: join(folder, 'home'), SLOTKEEPER_PASSWORD: '', LC_ALL: 'C' };

  beforeAll(() => void buildPackage(folder), 60_000);
  afterAll(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));

  /** A last argument that is an object adds to the environment. */
  function run(...args) {
    const options = { env: { ...env, ...(typeof args.at(-1) === 'object' && args.pop()) } };
    return new Promise((resolve) => {
      execFile(process.execPath, [main, ...args.map(String)], options, (error, stdout, stderr) =>
        resolve({ status: error?.code ?? 0, stdout, stderr }),
      );
    });
  }

  async function text(...args) {
    const { status, stdout, stderr } = await run(...args);
    expect(status, stderr).toBe(0);
    return stdout;
  }

  async function json(...args) {
    return JSON.parse(await text('--json', ...args));
  }

  async function error(...args) {
    const { status, stdout, stderr } = await run(...args);
    expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
    return stderr;
  }

  return { main, env, run, text, json, error };
}
