import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../../testing/directories.ts';
import { openSaves } from '../index.ts';
import { builtProgram } from './testing/program.ts';

const { main, env, run, text, json, error } = builtProgram();

async function storeWith(slots, root = createTempDirectory(), options = {}) {
  const saves = await openSaves(root, options);
  for (const objects of slots) await saves.saveObjects(await saves.createSlot(), objects);
  return { root, saves };
}

test('several values are set, added or removed as one version, or none is', async () => {
  const { root, saves } = await storeWith([{ player: { gold: 1, hp: 2, bag: [...'abcdefghijk'] } }]);
  const versions = async () => (await saves.history(0)).length;
  await text('set', root, 0, '/player/gold', -5, '/player/hp', 9);
  await text('add', root, 0, '/player/bag/-', '"z"', '/player/pet', '{"$set": [1]}', '/flags', '{}');
  await text('remove', root, 0, '/player/bag/0', '/player/bag/2', '/player/bag/10');
  const edited = { player: { gold: -5, hp: 9, bag: [...'bdefghijz'], pet: new Set([1]) }, flags: {} };
  expect([await saves.loadObjects(0), await versions()]).toEqual([edited, 5]);

  expect(await error('set', root, 0, '/player/gold', 7, '/player/hp', 'full')).toContain('/player/hp');
  expect(await error('add', root, 0, '/player/gold', 7)).toContain('already a key');
  expect(await run('set', root, 0, '/player/gold', 7, '/player/hp')).toMatchObject({ status: 2 });
  expect([await saves.loadObjects(0), await versions()]).toEqual([edited, 5]);
});

test('a number that would be rounded is refused, and the bigint that the message offers is kept', async () => {
  const { root, saves } = await storeWith([{ player: { gold: 1 } }]);
  const message = await error('set', root, 0, '/player/gold', '99999999999999999');
  expect(message).toMatch(/\/player\/gold: .*would be rounded/);
  await text('set', root, 0, '/player/gold', /\{.*\}/.exec(message)[0]);
  expect(await saves.loadObject(0, 'player')).toEqual({ gold: 99999999999999999n });
});

test("an item that is added to a subclass of Array is among the game's items", async () => {
  class Bag extends Array {}
  const { root, saves } = await storeWith([{ bag: Bag.of('rope') }], createTempDirectory(), { classes: { Bag } });
  await text('add', root, 0, '/bag/-', '"lamp"', '/bag/0', '"key"');
  expect(await saves.loadObject(0, 'bag')).toStrictEqual(Bag.of('key', 'rope', 'lamp'));
});

test("a store's slots go by their names, as in the game", async () => {
  const { root, saves } = await storeWith([{ gold: 1 }]);
  await saves.saveObjects('quicksave', { gold: 2 });
  await saves.duplicateSlot('quicksave', { name: 'quicksave' });
  await text('set', root, 'quicksave', '/gold', 3);
  expect(await saves.loadObject('quicksave', 'gold')).toBe(3);
  expect(await json('diff', root, 0, '--with', 'quicksave')).toEqual([{ pointer: '/gold', before: 1, after: 3 }]);
  expect(await error('export', root, 'quicksave')).toContain('quicksave is a slot');
  expect(await text('export', root, 'quicksave', join(createTempDirectory(), 'bug.slotkeeper'))).toContain('slot 1');
  expect(await json('delete', root, 'quicksave')).toEqual({ id: 1 });
  expect(await json('undelete', root, 'quicksave')).toEqual({ id: 1 });
});

test('a version is pinned under a label, and let go', async () => {
  const { root, saves } = await storeWith([{ gold: 1 }]);
  const { version } = await json('pin', root, 0, '--label', 'before the boss');
  expect((await json('history', root, 0))[0]).toMatchObject({ version, pinned: true, label: 'before the boss' });
  await text('unpin', root, 0, version);
  expect((await saves.history(0))[0].pinned).toBe(false);
});

test('two slots are compared, and --exit-code tells a difference from a failure', async () => {
  const { root } = await storeWith([{ gold: 1 }, { gold: 2 }, { gold: 1 }]);
  expect(await json('diff', root, 0, '--with', 1)).toEqual([{ pointer: '/gold', before: 1, after: 2 }]);
  const outcomes = await Promise.all([2, 1, 9].map((other) => run('diff', root, 0, '--with', other, '--exit-code')));
  expect(outcomes.map(({ status }) => status)).toEqual([0, 1, 2]);
});

test('a whole game goes through a pipe', async () => {
  const [source, target] = [await storeWith([{ gold: 1 }, { gold: 2 }]), await storeWith([])];
  await source.saves.saveSetting('volume', 3);
  const input = execFileSync(process.execPath, [main, 'export', source.root, '-'], { env });
  execFileSync(process.execPath, [main, 'import', target.root, '-'], { env, input });
  expect([await target.saves.loadObjects(1), await target.saves.loadSetting('volume')]).toEqual([{ gold: 2 }, 3]);
});

test("a slot's id is not taken for the file to export to", async () => {
  expect(await error('export', (await storeWith([{}])).root, 0)).toContain('0 is a slot');
  expect(existsSync('0')).toBe(false);
});

test('under --json, errors and misuse are JSON too', async () => {
  const { root } = await storeWith([]);
  const outcomes = await Promise.all([run('get', root, 4, '--json'), run('--json', 'get')]);
  expect(outcomes.map(({ status, stdout, stderr }) => [status, stdout, JSON.parse(stderr).error.code])).toEqual([
    [1, '', 'slot-missing'],
    [2, '', 'usage'],
  ]);
});

test('verify checks every store in a folder', async () => {
  const game = createTempDirectory();
  await storeWith([{ gold: 1 }], join(game, 'a'));
  const { root } = await storeWith([{ story: crypto.getRandomValues(new Uint8Array(60_000)) }], join(game, 'b'));
  expect(await json('verify', game)).toMatchObject({ slots: 2, problems: [] });
  expect(await error('list', game)).toContain('several stores');
  const files = readdirSync(root, { recursive: true }).map((name) => join(root, name));
  rmSync(files.find((file) => statSync(file).size > 50_000));
  expect(await run('verify', game)).toMatchObject({ status: 1, stderr: expect.stringContaining(root) });
});

test('a file that cannot be read fails verify, and is not said to lack a text', async () => {
  const folder = createTempDirectory();
  writeFileSync(join(folder, 'cut.json'), '{"gold": 1,\n"name": ');
  writeFileSync(join(folder, 'odd.bin'), Buffer.of(1, 2, 255));
  expect(await run('verify', folder)).toMatchObject({ status: 1, stderr: expect.stringContaining('cut.json') });
  expect(await error('find', folder, 'odd.bin', 'gold')).toContain('odd.bin');
});

test("a store's password is set, changed and removed, and never without a new one", async () => {
  const { root } = await storeWith([{ gold: 1 }]);
  const [first, second] = ['first', 'second'].map((password) => ({ SLOTKEEPER_PASSWORD: password }));
  expect(await error('password', root)).toContain('SLOTKEEPER_NEW_PASSWORD');
  await text('password', root, { SLOTKEEPER_NEW_PASSWORD: 'first' });
  await text('password', root, { ...first, SLOTKEEPER_NEW_PASSWORD: 'second' });
  expect(await error('list', root, first)).toContain('wrong');
  expect(await json('password', root, '--remove', second)).toEqual({ encrypted: false });
  expect(await json('get', root, 0, '/gold')).toBe(1);
});

test('--objects is refused in a linked game, which gains no file', async () => {
  const [folder, file] = [createTempDirectory(), join(createTempDirectory(), 'objects.json')];
  writeFileSync(join(folder, 'save1.json'), '{"gold": 1}');
  writeFileSync(file, '{"save1.json": {"gold": 2}}');
  expect(await error('import', folder, file, '--objects')).toContain('--objects needs a store');
  expect(readdirSync(folder)).toEqual(['save1.json']);
});

test('what get prints comes back with --objects as the same slot, with its classes and data version', async () => {
  class Hero {
    bag = [{ gold: 1.2345678901234567e19 }];
    hand = this.bag[0];
  }
  const migrations = { 1: (objects) => void (objects.migrated = true) };
  const hero = new Hero();
  const { root, saves } = await storeWith([{ hero, party: [hero] }], createTempDirectory(), {
    classes: { Hero },
    migrations,
  });
  await text('set', root, 0, '/party/0/hand/gold', '2e19');
  const input = await text('get', root, 0, '--json');
  execFileSync(process.execPath, [main, 'import', root, '-', '--objects'], { env, input });
  const loaded = await saves.loadObjects(1);
  expect(Object.keys(loaded)).toEqual(['hero', 'party']);
  expect([loaded.hero instanceof Hero, loaded.party[0].hand === loaded.hero.bag[0]]).toEqual([true, true]);
  expect(loaded.hero.hand.gold).toBe(2e19);
});

async function testersExport(options = {}) {
  const { saves } = await storeWith([], createTempDirectory(), options);
  await saves.saveObjects('quicksave', { gold: 7 }, { note: 'Stuck in\nthe well' });
  const file = join(createTempDirectory(), 'bug.slotkeeper');
  await saves.exportTo(file, ['quicksave']);
  return file;
}

test("a tester's export opens into a new store, and the wrong commands lead there", async () => {
  const [file, root] = [await testersExport(), join(createTempDirectory(), 'bugs', '42')];
  expect(await error('list', file)).toMatch(/is an export.*--create/);
  for (const vacant of [root, createTempDirectory()])
    expect(await error('import', vacant, file)).toContain('add --create');
  expect(await json('import', root, file, '--create')).toEqual({ slots: [0] });
  expect(await text('list', root)).toMatch(/NOTE\n0 .* quicksave +Stuck in the well\n$/);
  expect(await json('import', root, file, '--create')).toEqual({ slots: [1] });
});

test("--create leaves a folder with files alone, and makes no store without the export's password", async () => {
  const [file, folder] = [await testersExport({ password: 'right' }), createTempDirectory()];
  writeFileSync(join(folder, 'mine.txt'), 'mine');
  const [root, right] = [join(folder, 'new'), { SLOTKEEPER_PASSWORD: 'right' }];
  expect(await error('import', `${root}/..`, file, '--create', right)).toContain('new or empty folder');
  expect(await error('import', root, file, '--create', { SLOTKEEPER_PASSWORD: 'wrong' })).toContain('password');
  expect(readdirSync(folder)).toEqual(['mine.txt']);
  await text('import', root, file, '--create', right);
  expect(await (await openSaves(root, { password: 'right' })).loadObject('quicksave', 'gold')).toBe(7);
});

test("a game is told what keeps it from a tester's quicksave", async () => {
  const [file, notes] = [await testersExport({ dataVersion: 2 }), []];
  await expect((await storeWith([])).saves.importFrom(file)).rejects.toThrow('gives openSaves no dataVersion');
  const { saves } = await storeWith([], createTempDirectory(), { dataVersion: 2 });
  for (let round = 0; round < 2; round++) await saves.importFrom(file, { onSkip: ({ en }) => notes.push(en) });
  expect(notes).toEqual([expect.stringMatching(/"quicksave" is slot 1 here.*by its id/)]);
});
