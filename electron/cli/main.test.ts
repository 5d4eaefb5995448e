import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { samples, tempCopy, createTempDirectory } from '../../testing/directories.ts';
import { openSaves } from '../index.ts';
import { builtProgram } from './testing/program.ts';

const { main, env, run, text, json, error } = builtProgram();
const formats = join(import.meta.dirname, '../formats');

async function withSaves(root, work, options) {
  const saves = await openSaves(root, options);
  return work(saves).finally(() => saves.close());
}

async function storeWith(player, options) {
  const root = createTempDirectory();
  const fill = async (saves) => {
    const first = await saves.createSlot({ name: 'First' });
    await saves.createSlot({ name: 'Second' });
    await saves.saveObject(first, 'player', player);
  };
  await withSaves(root, fill, options);
  return root;
}

const loadPlayer = (root, id = 0) => withSaves(root, (saves) => saves.loadObject(id, 'player'));

describe('on a store', () => {
  test('list gives the newest update first, or the chosen order', async () => {
    const root = await storeWith({});
    const updated = expect.stringMatching(/^\d{4}-.*Z$/);
    expect(await json('list', root)).toEqual([
      { id: 0, name: 'First', updated },
      { id: 1, name: 'Second', updated },
    ]);
    expect(await text('list', root, '--by', 'created')).toMatch(/^ID +CREATED +NAME\n1 .* Second\n0 .* First\n$/);
  });

  test("a store is also found by its saveData folder, and by the game's folder around it", async () => {
    const game = createTempDirectory();
    await withSaves(join(game, 'saves'), (saves) => saves.createSlot({ name: 'First' }));
    for (const folder of [game, join(game, 'saves/saveData')]) {
      expect(await json('list', folder)).toMatchObject([{ id: 0, name: 'First' }]);
    }
  });

  test('a pointer from find can be set, diffed and restored', async () => {
    const player = {
      bag: new Map([
        [1, 'rope'],
        ['1', 'gold coin'],
      ]),
      seed: 2n ** 70n,
    };
    const root = await storeWith(player);
    const hits = await json('find', root, 0, 'GOLD');
    expect(hits).toEqual([{ pointer: '/player/bag/"1"', type: 'string', value: 'gold coin' }]);
    await text('set', root, 0, hits[0].pointer, '007');
    expect(await loadPlayer(root)).toEqual({
      ...player,
      bag: new Map([
        [1, 'rope'],
        ['1', '007'],
      ]),
    });

    const [edit, save] = await json('history', root, 0);
    expect([edit.reason, save.reason]).toEqual(['edit', 'save']);
    expect(await json('diff', root, 0, save.version)).toEqual([
      { pointer: hits[0].pointer, before: 'gold coin', after: '007' },
    ]);
    await text('restore', root, 0, save.version);
    expect(await loadPlayer(root)).toEqual(player);
    expect(await text('get', root, 0, hits[0].pointer, '--at', edit.version)).toBe('007\n');
  });

  test('a value is read by the type that is there, with no escape for a minus', async () => {
    const root = await storeWith({ gold: 1, speed: 1, pet: null, name: 'Ann' });
    await text('set', root, 0, '/player/gold', '-5');
    await text('set', root, 0, '/player/speed', '-Infinity', '--json');
    await text('set', root, 0, '/player/pet', '{"born": {"$date": "2024-03-09T00:00:00.000Z"}}');
    expect(await error('set', root, 0, '/player/gold', 'lots')).toMatch(
      /^\/player\/gold: "lots" does not fit the type number/,
    );
    expect(await run('set', root, 0, '/player/name', '--jsno')).toMatchObject({ status: 2 });
    expect(await loadPlayer(root)).toEqual({
      gold: -5,
      speed: -Infinity,
      pet: { born: new Date('2024-03-09') },
      name: 'Ann',
    });
  });

  test('what get prints as JSON is imported as the same values', async () => {
    const player = { big: 2n ** 70n, nan: NaN, at: new Date(0), tags: new Set(['a']), bytes: Uint8Array.of(1, 2) };
    const root = await storeWith(player);
    const file = join(createTempDirectory(), 'player.json');
    writeFileSync(file, await text('get', root, 0, '/player', '--json'));
    const { slots } = await json('import', root, file);
    expect(await loadPlayer(root, slots[0])).toEqual(player);
  });

  test('a slot is exported, deleted, brought back and imported beside itself', async () => {
    const root = await storeWith({ gold: 7 });
    const file = join(createTempDirectory(), 'first.slot');
    await text('export', root, 0, file);
    await text('delete', root, 0);
    expect(await json('list', root, '--trash')).toMatchObject([{ id: 0 }]);
    expect(await json('undelete', root, 0)).toEqual({ id: 0 });
    expect(await json('import', root, file)).toEqual({ slots: [2] });
    expect([await loadPlayer(root), await loadPlayer(root, 2)]).toEqual([{ gold: 7 }, { gold: 7 }]);
  });

  test('export does not replace a file that is no export', async () => {
    const file = join(createTempDirectory(), 'save.dat');
    writeFileSync(file, 'hours of play');
    expect(await error('export', await storeWith({}), 0, file)).toContain('was not replaced');
    expect(readFileSync(file, 'utf8')).toBe('hours of play');
  });

  test('verify fails once a file is damaged', async () => {
    const root = await storeWith({ story: 'long '.repeat(50_000) });
    expect(await json('verify', root)).toMatchObject({ slots: 2, problems: [] });
    const files = readdirSync(root, { recursive: true }).map((name) => join(root, name));
    truncateSync(
      files.find((file) => statSync(file).size > 100_000),
      10,
    );
    const { status, stdout, stderr } = await run('verify', root, '--json');
    expect([status, JSON.parse(stdout).problems]).toMatchObject([1, [{ slot: 0, code: 'damaged' }]]);
    expect(stderr).toContain('checksum');
  });

  test("a save's control characters never reach the terminal", async () => {
    const sly = 'a\u001b[2J\u009b\u202e\r';
    const root = await storeWith({ [sly]: sly });
    const outputs = await Promise.all([
      text('find', root, 0, 'a'),
      text('get', root, 0, `/player/${sly}`),
      error('get', root, 0, '/player/x'),
    ]);
    for (const output of outputs) expect(output.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}]/u);
    expect(await json('get', root, 0, '/player')).toEqual({ [sly]: sly });
  });

  test('a password comes from the environment, and a wrong one is told from none', async () => {
    const root = await storeWith({ gold: 7 }, { password: 'sesame' });
    expect(await error('list', root)).toContain('SLOTKEEPER_PASSWORD');
    expect(await error('list', root, { SLOTKEEPER_PASSWORD: 'barley' })).toContain('is wrong');
    expect(await text('get', root, 0, '/player/gold', { SLOTKEEPER_PASSWORD: 'sesame' })).toBe('7\n');
  });

  const hasTerminal = process.platform === 'linux' && spawnSync('script', ['--version']).status === 0;
  test.skipIf(!hasTerminal)('a terminal asks for the password, and does not show it', async () => {
    const ROOT = await storeWith({ gold: 7 }, { password: 'sesame' });
    const command = '"$NODE" "$MAIN" get "$ROOT" 0 /player/gold';
    const terminal = spawn('script', ['-qec', command, '/dev/null'], {
      env: { ...env, NODE: process.execPath, MAIN: main, ROOT },
    });
    let screen = '';
    terminal.stdout.on('data', (chunk) => {
      if ((screen += chunk).endsWith('Password: ')) terminal.stdin.write('sesame\r');
    });
    const [status] = await once(terminal, 'close');
    expect([status, screen.split(/\s+/)]).toEqual([0, ['Password:', '7', '']]);
  });
});

describe("on a game's own folder", () => {
  test('an edit is undone to the original bytes, and a save by the game is snapshotted', async () => {
    const folder = tempCopy(join(formats, 'block-world/fixtures'));
    const file = join(folder, 'test0.txt');
    const original = readFileSync(file, 'utf8');
    await text('set', folder, 'test0.txt', '/test0.txt/player/position/x', '-3');
    expect(readFileSync(file, 'utf8')).toBe(original.replace('1.50', '-3.00'));
    expect(await text('diff', folder, 'test0.txt', 1, 2)).toBe('~ /test0.txt/player/position/x  1.50 → -3.00\n');
    writeFileSync(file, original.replace('Stone', 'Sand'));
    expect(await json('snapshot', folder)).toEqual({ slots: ['test0.txt'] });
    await text('restore', folder, 'test0.txt', 1);
    expect([readdirSync(folder), readFileSync(file, 'utf8')]).toEqual([['test0.txt'], original]);
  });

  test('shifted records ask for --shift, and open with it', async () => {
    const folder = createTempDirectory();
    copyFileSync(join(formats, 'shifted/fixtures/record-shift-7.sav'), join(folder, 'a.sav'));
    expect(await error('find', folder, 'a.sav', 'gold')).toContain('--shift N');
    expect(await text('get', folder, 'a.sav', '/a.sav/1', '--shift', 7)).toBe('gold=1500\n');
  });

  test('a broken file is an error with its place, and an unknown one is its bytes', async () => {
    const folder = createTempDirectory();
    writeFileSync(join(folder, 'cut.json'), '{"gold": 1,\n"name": ');
    writeFileSync(join(folder, 'odd.bin'), Buffer.of(1, 2, 255));
    expect(await error('get', folder, 'cut.json')).toMatch(/cut\.json.*line 2/i);
    expect(await json('get', folder, 'odd.bin')).toEqual({ 'odd.bin': { $bytes: 'AQL/' } });
  });

  test("a Unity game's value keeps its type, and its deleted slot comes back", { tags: 'real-saves' }, async () => {
    const folder = tempCopy(join(samples, 'unity-slots'));
    expect(await error('set', folder, 0, '/PlayerData/level', 300)).toContain('from 0 to 255');
    await text('delete', folder, 2);
    expect((await json('list', folder)).map(({ id }) => id)).toEqual(['3', '0']);
    await text('undelete', folder, 2);
    expect((await json('list', folder, '--by', 'id')).map(({ id }) => id)).toEqual(['0', '2', '3']);
  });
});

test('misuse ends with status 2, a failure with 1 and help with 0', async () => {
  const [misuse, failure, help] = await Promise.all([
    run('restore', createTempDirectory(), 0, 'latest'),
    run('list', join(createTempDirectory(), 'absent')),
    run('set', '--help'),
  ]);
  expect(misuse).toMatchObject({ status: 2, stderr: expect.stringContaining('version number') });
  expect(failure).toMatchObject({ status: 1, stderr: expect.stringContaining('absent') });
  expect(help).toMatchObject({ status: 0, stdout: expect.stringMatching(/<value>[^]*--json/) });
});
