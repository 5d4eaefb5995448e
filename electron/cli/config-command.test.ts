import { execFile, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { createTempDirectory } from '../../testing/directories.ts';
import { readFiles, createDirectoryWith } from '../games/linked-game/testing/games.ts';
import { builtProgram } from './testing/program.ts';

const { main, run, json, text } = builtProgram();

test('config reads, sets and resets a setting of all games or of one', async () => {
  const game = createDirectoryWith({ 'save.json': '{}' });
  expect(await json('config', 'history.maxBytes', '1.5GB')).toBe(1.5e9);
  expect(await json('config', 'history.maxBytes', '4MiB', '--game', game)).toBe(4 * 2 ** 20);
  expect(await text('config', 'history.latest', '5', '--game', game)).toBe('5\n');
  expect(await json('config')).toEqual({
    'history.maxBytes': 1.5e9,
    'history.minFreeBytes': expect.any(Number),
    'backup.plainFiles': false,
  });
  expect(await json('config', 'history.maxBytes', 'default', '--game', game)).toBe(2e9);
  expect(await json('config', '--game', game)).toEqual({
    'history.maxBytes': 2e9,
    'history.keepAll': false,
    'history.latest': 5,
    'history.hourly': 48,
    'history.daily': 90,
  });
});

test('config turns on the plain files in the backup, once there is one', async () => {
  expect((await run('config', 'backup.plainFiles', 'true')).stderr).toContain('No backup folder');
  const [game, backup] = [createDirectoryWith({ 'plain.json': '{}' }), createTempDirectory()];
  await json('link', game);
  await json('sync', backup);
  expect(await json('config', 'backup.plainFiles', 'true')).toBe(true);
  await json('sync');
  expect(Object.keys(readFiles(backup))).toContainEqual(expect.stringMatching(/^latest-saves-.*plain\.json$/));
  expect(await json('config', 'backup.plainFiles', 'default')).toBe(false);
});

test.each([
  [['history.maxBytes', 'lots'], 'invalid value "lots" for history.maxBytes'],
  [['history.maxBytes', '0'], 'at least 1 B'],
  [['history.keepAll', 'true'], 'add --game'],
  [['constructor'], 'unknown key "constructor"'],
])('config %j is a usage error', async (args, message) => {
  expect(await run('config', ...args)).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
});

const NAMESPACE_OPTIONS = ['--map-root-user', '--mount'];
const canMount = spawnSync('unshare', [...NAMESPACE_OPTIONS, 'true']).status === 0;

describe.skipIf(!canMount)('on a disk of 8 MB that the game and the history share', () => {
  /** Runs `script` on a tmpfs that only it sees. A save is 500 KB of new bytes, written beside the old file first. */
  async function runOnSmallDisk(script) {
    const [disk, copies] = [createTempDirectory(), createTempDirectory()];
    const prelude = `set -e; mount -t tmpfs -o size=8m tmpfs "$DISK"; cd "$DISK"; mkdir saves
      slotkeeper() { "$NODE" "$MAIN" --json "$@"; }
      save() {
        head -c 500000 /dev/urandom > "$COPIES/$1"; cp "$COPIES/$1" new; touch -d "2024-03-$((10 + $1))" new
        mv new saves/world.sav
      }
      fill() { head -c $(( $(df -B1 --output=avail . | tail -1) - $1 )) /dev/zero >> filler; }`;
    const env = { ...process.env, DISK: disk, COPIES: copies, NODE: process.execPath, MAIN: main };
    const options = { env: { ...env, SLOTKEEPER_HOME: join(disk, 'home') } };
    const command = [...NAMESPACE_OPTIONS, 'bash', '-c', `${prelude}\n${script}`];
    return JSON.parse((await promisify(execFile)('unshare', command, options)).stdout);
  }

  test('the game can always save, the newest saves are kept, and the user is told', async () => {
    const issues = await runOnSmallDisk(`
      save 1; slotkeeper link saves >&2
      for day in $(seq 2 17); do save $day; slotkeeper snapshot saves >&2; done
      test $(df -B1 --output=avail . | tail -1) -gt 1300000
      for day in 1 16; do slotkeeper restore saves world.sav $day >&2; cmp saves/world.sav "$COPIES/$day"; done
      slotkeeper status || true`);
    expect(issues.map(({ kind }) => kind)).toEqual(['disk-space']);
  });

  test('pruning frees the space of compacted versions too', async () => {
    const versions = await runOnSmallDisk(`
      for day in 1 2 3 4 5 6; do save $day; slotkeeper snapshot saves >&2; slotkeeper compact saves >&2; done
      fill 1500000
      save 7; slotkeeper snapshot saves >&2
      test $(df -B1 --output=avail . | tail -1) -gt 1200000
      slotkeeper verify saves >&2
      slotkeeper history saves world.sav`);
    expect(versions.map(({ version }) => version)).toEqual(expect.arrayContaining([7, 6, 1]));
  });

  test('versions that share their packs stay while there is no room to rewrite those', async () => {
    const versions = await runOnSmallDisk(`
      save 1
      for day in 2 3 4 5 6 7; do
        slotkeeper snapshot saves >&2
        { head -c 250000 /dev/urandom; head -c 250000 saves/world.sav; } > new; mv new saves/world.sav
        touch -d "2024-03-$((10 + day))" saves/world.sav
      done
      slotkeeper snapshot saves >&2
      fill 40960
      if slotkeeper restore saves world.sav 3 >&2; then exit 1; fi
      slotkeeper history saves world.sav`);
    expect(versions.map(({ version }) => version)).toEqual([7, 6, 5, 4, 3, 2, 1]);
  });

  test("a game's own store gives way too, and never refuses a save", async () => {
    const result = await runOnSmallDisk(`"$NODE" --input-type=module -e '
      import { randomBytes } from "node:crypto";
      import { statfsSync } from "node:fs";
      const { openSaves } = await import(process.env.MAIN.replace("cli/main.js", "index.js"));
      const saves = await openSaves("store");
      const slot = await saves.createSlot();
      for (let index = 0; index < 60; index++) await saves.saveObject(slot, "world", randomBytes(200_000));
      const { bavail, bsize } = statfsSync(".");
      console.log(JSON.stringify({ freeBytes: bavail * bsize, problems: (await saves.verify()).problems }));
      await saves.close();'`);
    expect(result.problems).toEqual([]);
    expect(result.freeBytes).toBeGreaterThan(400_000);
  });

  test('a restore to a time prunes the history to make room, and spares its snapshot', async () => {
    const report = await runOnSmallDisk(`
      for day in 1 2 3 4 5; do save $day; slotkeeper snapshot saves >&2; done
      truncate -s 300000 saves/world.sav; fill 40960
      slotkeeper restore saves --time 2024-03-13T12:00 >&2; cmp saves/world.sav "$COPIES/3"
      test "$(ls -A saves)" = world.sav
      slotkeeper verify saves`);
    expect(report).toMatchObject({ problems: [] });
  });

  test.each([
    ['room for the save and nothing else', 'fill 503808; slotkeeper history saves world.sav >&2'],
    ['room for a save that only the archive has', 'slotkeeper compact saves >&2; fill 503808'],
    ['a truncated save that no version has', 'truncate -s 300000 saves/world.sav; fill 40960'],
  ])('a restore works with %s', async (_, fillDisk) => {
    const report = await runOnSmallDisk(`
      for day in 1 2 3 4 5; do save $day; slotkeeper snapshot saves >&2; done
      ${fillDisk}
      slotkeeper restore saves world.sav 3 >&2; cmp saves/world.sav "$COPIES/3"
      test "$(ls -A saves)" = world.sav
      slotkeeper verify saves`);
    expect(report).toMatchObject({ problems: [] });
  });
});
