import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { createTempDirectory } from '../../testing/directories.ts';
import { updateSettings } from '../discovery/settings.ts';
import { homeEnv, put } from '../discovery/testing/computer.ts';
import { holds } from '../backup/testing/computers.ts';
import { withLock } from '../filesystem/lock.ts';
import { Catalog } from '../games/catalog/catalog.ts';
import { builtProgram } from './testing/program.ts';

const { main, env: usual, run, json, error } = builtProgram();

/** A made-up computer whose two games have been found and listed. */
async function player() {
  const home = createTempDirectory();
  put(home, {
    'list.yaml':
      'Lantern: {files: {<home>/Lantern: {}}}\nHarbour: {files: {<home>/Harbour: {}}}\nWide: {files: {<home>: {}}}',
    'Lantern/1.json': { gold: 1 },
    'Harbour/1.json': { gold: 1 },
  });
  const env = { ...homeEnv(home), SLOTKEEPER_HOME: join(createTempDirectory(), 'app') };
  const added = await run('scan', '--json', '--add', '--manifest', join(home, 'list.yaml'), env);
  return { home, env, added, file: join(home, 'Lantern/1.json') };
}

test('scan --add lists the games but none that is too wide, and snapshot --all keeps what changed', async () => {
  const { home, env, added, file } = await player();
  expect(JSON.parse(added.stdout)).toEqual(
    ['Harbour', 'Lantern'].map((name) => ({ name, folders: [join(home, name)] })),
  );
  expect(added.stderr).toMatch(/Wide, .*other programs use too/);
  writeFileSync(file, '{"gold":2}');
  const kept = (await json('snapshot', '--all', env)).map(({ name, slots }) => [name, slots]);
  expect(Object.fromEntries(kept)).toEqual({ Harbour: [], Lantern: ['1.json'] });
  expect((await run('snapshot', env)).status).toBe(2);
});

test.skipIf(process.platform === 'win32')('watch prints a line for each version, and stops cleanly', async () => {
  const { env, file } = await player();
  const watching = spawn(process.execPath, [main, 'watch', '--json'], { env: { ...usual, ...env } });
  onTestFinished(() => void watching.kill('SIGKILL'));
  await once(watching.stderr, 'data');
  writeFileSync(file, '{"gold":2}');
  const [line] = await once(createInterface(watching.stdout), 'line');
  expect(JSON.parse(line)).toMatchObject({ name: 'Lantern', slot: '1.json', version: 2, kind: 'saved' });
  watching.kill('SIGTERM');
  expect(await once(watching, 'exit')).toEqual([0, null]);
});

test('watch refreshes a list of games that the user agreed to download, and finds a game by it', async () => {
  const { home, env } = await player();
  const server = createServer((_, response) => response.end('Kite: {files: {<home>/Kite: {}}}'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  put(home, { 'Kite/1.json': { gold: 1 } });
  updateSettings(env.SLOTKEEPER_HOME, () => ({ download: true }));
  const SLOTKEEPER_MANIFEST_URL = `http://127.0.0.1:${server.address().port}/`;
  const watching = spawn(process.execPath, [main, 'watch'], { env: { ...usual, ...env, SLOTKEEPER_MANIFEST_URL } });
  onTestFinished(() => void watching.kill('SIGKILL'));
  let said = '';
  watching.stderr.on('data', (text) => (said += text));
  await expect.poll(() => said, { timeout: 25_000 }).toContain('Found Kite.');
});

test("run keeps what the game saves, also as it ends, and exits with the game's status", async () => {
  const { env, file } = await player();
  const game = `
    const [file] = process.argv.slice(1);
    fs.writeFileSync(file, '{"gold":2}');
    const kept = () => fs.readdirSync(path.join(process.env.SLOTKEEPER_HOME, 'games'), { recursive: true }).length;
    const before = kept();
    setInterval(() => {
      if (kept() === before) return;
      fs.writeFileSync(file, '{"gold":3}');
      console.log(process.argv.at(-1));
      process.exit(7);
    }, 100);`;
  const played = await run('run', 'lantern', '--', process.execPath, '-e', game, file, '--json', env);
  expect(played).toEqual({ status: 7, stdout: '--json\n', stderr: '' });
  expect(await json('history', 'Lantern', '1.json', env)).toHaveLength(3);
});

test('run follows a launcher that exits to the end of the game, and captures each save', async () => {
  const { env, file } = await player();
  const game = `
    const [file] = process.argv.slice(1);
    const countFiles = () => fs.readdirSync(path.join(process.env.SLOTKEEPER_HOME, 'games'), { recursive: true }).length;
    const before = countFiles();
    fs.writeFileSync(file, '{"gold":2}');
    setInterval(() => countFiles() === before || process.exit(fs.writeFileSync(file, '{"gold":3}')), 100);
    setTimeout(process.exit, 30_000);`;
  const launcher = `
    const options = { detached: true, stdio: 'ignore' };
    child_process.spawn(process.execPath, ['-e', ...process.argv.slice(1)], options).unref();`;
  expect(await run('run', 'Lantern', '--', process.execPath, '-e', launcher, game, file, env)).toMatchObject({
    status: 0,
    stderr: '',
  });
  expect(readFileSync(file, 'utf8')).toBe('{"gold":3}');
  expect(await json('history', 'Lantern', '1.json', env)).toHaveLength(3);
});

test('run starts the game while another process holds its lock, and loses no version', async () => {
  const { env, file } = await player();
  const catalog = new Catalog(env.SLOTKEEPER_HOME);
  writeFileSync(file, '{"gold":2}');
  const game = `fs.writeFileSync(process.argv[1], '{"gold":3}')`;
  let running;
  await withLock(catalog.getHistoryDirectory((await catalog.find('Lantern')).id), async () => {
    running = run('run', 'Lantern', '--', process.execPath, '-e', game, file, env);
    await expect.poll(() => readFileSync(file, 'utf8'), { timeout: 30_000 }).toBe('{"gold":3}');
  });
  expect(await running).toMatchObject({ status: 0, stderr: expect.stringContaining('is busy with Lantern') });
  expect(await json('history', 'Lantern', '1.json', env)).toHaveLength(3);
});

test('run starts a game that it cannot guard, and says why', async () => {
  const play = (name, home) =>
    run('run', name, '--', process.execPath, '-e', 'process.exit(7)', { SLOTKEEPER_HOME: home });
  const said = (why) => ({ status: 7, stdout: '', stderr: expect.stringMatching(why) });
  const folder = createTempDirectory();
  expect(await play('Unknown', folder)).toEqual(said(/Unknown is not a folder, nor.*starts all the same/s));
  put(folder, { 'saves/1.json': '{}', file: 'no folder' });
  expect(await play(join(folder, 'saves'), join(folder, 'file'))).toEqual(said(/file/));
});

test('run ends as a shell would when the program cannot start', async () => {
  const { env, file } = await player();
  const statusOf = async (program) => (await run('run', 'Lantern', '--', program, env)).status;
  expect([await statusOf(`${file}.none`), await statusOf('')]).toEqual([127, 127]);
  if (process.platform !== 'win32') expect(await statusOf(file)).toBe(126);
});

test('sync brings the games to another user, run syncs around the game, and keep settles a conflict', async () => {
  const { env, file } = await player();
  const [backup, home] = [join(createTempDirectory(), 'Backup'), createTempDirectory()];
  const [other, theirs] = [
    { ...homeEnv(home), SLOTKEEPER_HOME: join(createTempDirectory(), 'app') },
    join(home, 'Lantern/1.json'),
  ];
  const secret = { SLOTKEEPER_BACKUP_PASSWORD: 'tide' };
  expect(await error('sync', env)).toMatch(/No backup folder is chosen yet.*slotkeeper sync DIR/s);
  expect(await json('sync', backup, { ...env, ...secret })).toEqual({
    sent: 2,
    received: 0,
    applied: 0,
    conflicts: [],
  });
  expect(await error('sync', backup, other)).toMatch(/has a password.*SLOTKEEPER_BACKUP_PASSWORD/s);
  expect(await json('sync', backup, '--apply', { ...other, ...secret })).toMatchObject({ received: 2, applied: 2 });

  const game =
    'const [, file] = process.argv; fs.writeFileSync(file, JSON.stringify({ gold: require(file).gold + 10 }))';
  for (const [save, its] of [
    [theirs, other],
    [file, env],
  ])
    expect((await run('run', 'Lantern', '--apply', '--', process.execPath, '-e', game, save, its)).stderr).toBe('');
  expect(readFileSync(file, 'utf8')).toBe('{"gold":21}');

  writeFileSync(theirs, '{"gold":5}');
  const { conflicts } = await json('sync', '--apply', other);
  expect([conflicts, readFileSync(theirs, 'utf8')]).toEqual([
    [{ game: expect.any(String), slot: '1.json' }],
    '{"gold":5}',
  ]);
  await json('keep', conflicts[0].game, '1.json', 'mine', other);
  expect(await json('sync', '--always-apply', 'on', env)).toMatchObject({ applied: 1, conflicts: [] });
  expect(readFileSync(file, 'utf8')).toBe('{"gold":5}');

  const changed = await run('sync', '--set-password', { ...env, SLOTKEEPER_NEW_PASSWORD: 'reef' });
  expect(changed.stderr).toContain('is not under the current password yet');
  await json('sync', '--remove-password', { ...other, SLOTKEEPER_BACKUP_PASSWORD: 'reef' });
  expect(holds(backup, '1.json')).toBe(true);

  expect(await json('sync', '--check', other)).toMatchObject({ repaired: 0 });
  const retired = await run('sync', '--retire', hostname(), other);
  expect([retired.status, retired.stderr]).toEqual([0, expect.stringContaining(`${hostname()} is retired`)]);

  writeFileSync(join(home, 'Lantern/steam_autocloud.vdf'), '');
  await json('delete', 'Lantern', '1.json', other);
  expect((await run('undelete', 'Lantern', '1.json', other)).stderr).toContain('Steam may not list');
}, 120_000);

test('status lists a loss, also after the game has started afresh, until it is dismissed', async () => {
  const { home, env, file } = await player();
  expect(await json('status', env)).toEqual([]);
  writeFileSync(file, '{"gol');
  expect(await run('status', env)).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^Lantern: .*“1.json”.*\n {2}slotkeeper restore \w+ 1.json 1\n$/),
  });
  writeFileSync(file, '{}');
  const { status, stdout } = await run('status', 'Lantern', '--json', env);
  const { id } = (await json('games', env)).find(({ name }) => name === 'Lantern');
  expect([status, JSON.parse(stdout)]).toMatchObject([1, [{ game: id, slot: '1.json', kind: 'damaged' }]]);
  expect(await json('status', 'Harbour', '--dismiss', env)).toEqual([]);
  expect(await json('status', 'Lantern', '--dismiss', env)).toHaveLength(1);
  expect(await json('status', env)).toEqual([]);
  writeFileSync(join(home, 'Harbour/other.json'), '[]');
  rmSync(join(home, 'Harbour/1.json'));
  const command = /slotkeeper (.*)/.exec((await run('status', env)).stdout)[1];
  await json(...command.split(' '), env);
  expect([readFileSync(join(home, 'Harbour/1.json'), 'utf8'), await json('status', env)]).toEqual(['{"gold":1}', []]);
  expect(await error('status', 'Nothing', env)).toContain('Nothing is not the name');
}, 30_000);
