import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { build } from 'vite';
import { beforeAll, expect, test } from 'vitest';
import { rounds } from '../../testing/rounds.ts';
import { createTempDirectory } from '../../testing/directories.ts';
import { openSaves } from '../index.ts';
import { large } from './testing/files.ts';

const KILL_ROUNDS = Number(process.env.KILL_ROUNDS ?? rounds(36, 4));
const SAVES = rounds(50, 10);
const retention = { latest: 2, hourly: 0, daily: 0 };
let bundle;

// Bundled, a writer starts several times as fast.
beforeAll(async () => {
  const outDir = mkdtempSync(join(tmpdir(), 'slotkeeper-writer-'));
  const ssr = join(import.meta.dirname, 'testing/writer.ts');
  const rolldownOptions = { output: { entryFileNames: 'writer.mjs' } };
  await build({
    configFile: false,
    logLevel: 'error',
    ssr: { noExternal: true },
    build: { ssr, outDir, rolldownOptions },
  });
  bundle = join(outDir, 'writer.mjs');
  return () => rmSync(outDir, { recursive: true });
});

function startWriter(root, name, saves) {
  const child = spawn(process.execPath, [bundle, root, name, String(saves)], { stdio: ['ignore', 'pipe', 'inherit'] });
  let output = '';
  child.stdout.on('data', (chunk) => (output += chunk));
  const ended = once(child, 'close');
  const told = (what) => [...output.matchAll(new RegExp(`${what} (\\d+)\n`, 'g'))].map(([, number]) => Number(number));
  return { child, name, ended, told, started: Promise.race([once(child.stdout, 'data'), ended]) };
}

function wholeSave(name, round) {
  return {
    [`${name} small`]: round,
    [`${name} large`]: large(`${name} ${round}`),
    [`${name} steady`]: large(`${name} ${round >> 3}`),
  };
}

test(
  'a writer killed while it saves, thins or packs loses no acknowledged save, leaves no half one, and holds up nobody',
  { timeout: 180_000 + KILL_ROUNDS * 2000 },
  async () => {
    const root = createTempDirectory();
    const saves = await openSaves(root, { retention });
    await saves.createSlot();
    const delays = fc.sample(fc.noBias(fc.integer({ min: 0, max: 60 })), KILL_ROUNDS);
    const created = [];

    async function killRepeatedly(name) {
      while (delays.length) {
        const delay = delays.pop();
        const writer = startWriter(root, name, Infinity);
        await writer.started;
        await sleep(delay);
        writer.child.kill('SIGKILL');
        expect((await writer.ended)[1]).toBe('SIGKILL');
        const objects = await saves.loadObjects(0);
        const round = objects[`${name} small`];
        expect(round - writer.told('saved').at(-1)).toBeOneOf([0, 1]);
        expect(objects).toMatchObject(wholeSave(name, round));
        created.push(...writer.told('created'));
      }
    }

    await Promise.all(['a', 'b'].map(killRepeatedly));
    expect((await saves.listSlots()).map(({ id }) => id)).toEqual(expect.arrayContaining(created));
    expect(await saves.verify()).toMatchObject({ problems: [], notices: [] });
  },
);

test('four processes that save to one slot and create slots lose no write, id or blob', async () => {
  const root = createTempDirectory();
  const saves = await openSaves(root, { retention });
  await saves.createSlot();
  const writers = ['a', 'b', 'c', 'd'].map((name) => startWriter(root, name, SAVES));
  for (const { ended } of writers) expect(await ended).toEqual([0, null]);

  const objects = await saves.loadObjects(0);
  expect(Object.keys(objects)).toHaveLength(4 * (SAVES + 3));
  for (const { name } of writers) expect(objects).toMatchObject(wholeSave(name, SAVES));
  expect((await saves.getSlot(0)).version).toBe(4 * SAVES + 1);
  const ids = writers.flatMap(({ told }) => told('created'));
  expect(ids.toSorted((a, b) => a - b)).toEqual(Array.from({ length: (4 * SAVES) / 10 }, (_, index) => index + 1));
  expect((await saves.verify()).problems).toEqual([]);
  // Thinning gives way to writers, and catches up once there is only one.
  for (let round = 0; round < 16; round++) await saves.saveObject(0, 'alone', round);
  expect(readdirSync(join(root, 'saveData/0/old')).length).toBeLessThan(100);
});

// A writer holds back for a second, and under Wine one tidying takes longer.
test.skipIf(process.platform === 'win32')('history thins while two processes save without a pause', async () => {
  const root = createTempDirectory();
  const saves = await openSaves(root, { retention });
  await saves.createSlot();
  const writers = ['a', 'b'].map((name) => startWriter(root, name, 1e6));
  try {
    await Promise.all(writers.map(({ started }) => started));
    const { version } = await saves.getSlot(0);
    while ((await saves.getSlot(0)).version < version + 20) await sleep(50);
    const versions = async () => (await saves.history(0)).map((one) => one.version);
    await expect.poll(versions, { timeout: 25_000, interval: 250 }).not.toContain(version + 20);
  } finally {
    for (const { child } of writers) child.kill('SIGKILL');
    await Promise.all(writers.map(({ ended }) => ended));
  }
});
