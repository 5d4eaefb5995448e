import { readFileSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { tempCopy, createTempDirectory } from '../../../../testing/directories.ts';
import { samples } from '../../../../testing/samples.ts';
import { under } from '../../../engines/testing/saves.ts';
import { readDocument } from '../../editing/slot-document.ts';
import { openLinkedGame, previewDirectory } from '../index.ts';
import {
  readFiles,
  createDirectoryWith,
  listSlotIds,
  link,
  listIssues,
  LONG_AGO,
  findSlot,
  writeFiles,
} from '../testing/games.ts';

const LATER = LONG_AGO + 60_000;
const createFiles = (...paths) => Object.fromEntries(paths.map((path) => [path, `in ${path}`]));

async function linkAndListSlotIds(directory) {
  return (await previewDirectory(directory)).slots.map(({ id }) => id).sort();
}

function replaceFiles(directory, files, time) {
  for (const name of readdirSync(directory)) rmSync(join(directory, name), { recursive: true });
  writeFiles(directory, files, time);
}

async function linkSources(sources, historyRoot = join(createTempDirectory(), 'history')) {
  const game = await openLinkedGame(sources, historyRoot);
  onTestFinished(() => game.close());
  await game.snapshot();
  return game;
}

const LEVELDB_STATES = [
  { CURRENT: 'MANIFEST-000001\n', 'MANIFEST-000001': 'm1', '000003.log': 'gold=1', LOCK: '', LOG: 'opened' },
  {
    CURRENT: 'MANIFEST-000004\n',
    'MANIFEST-000004': 'm2',
    '000005.ldb': 't',
    '000006.log': 'gold=2',
    LOCK: '',
    LOG: '',
  },
];
const CONTAINER = '0123456789ABCDEF0123456789ABCDEF';
const GAME_PASS_STATES = [1, 2].map((number) => ({
  'containers.index': `index ${number}`,
  [`${CONTAINER}/container.${number}`]: 'blob list',
  [`${CONTAINER}/${String(number).repeat(32)}`]: `gold=${number}`,
  [`${'F'.repeat(32)}/container.1`]: 'another container',
}));

describe.each([
  ['LevelDB', 'CURRENT', LEVELDB_STATES],
  ['Game Pass', 'containers.index', GAME_PASS_STATES],
])('a %s directory', (_, marker, states) => {
  test.each([
    ['', marker],
    ['saves', 'saves'],
    ['Cache', 'Cache'],
    ['Local Storage/inner', 'Local Storage'],
  ])('at "%s" is one slot, and is restored whole', async (path, id) => {
    const [first, second] = states.map((files) => (path ? under(path, files) : files));
    const { game, folder } = await link(createDirectoryWith(first));
    replaceFiles(folder, second, LATER);
    expect([await game.snapshot(), await listSlotIds(game)]).toEqual([[id], [id]]);
    expect((await findSlot(game, id)).damage).toBeUndefined();
    await game.restore(id, 1);
    expect(readFiles(folder)).toEqual(first);
  });
});

test.each([
  ['compacts its log', LEVELDB_STATES[1], []],
  ['is begun anew', { ...LEVELDB_STATES[0], '000003.log': Buffer.alloc(60, 0x82) }, [{ kind: 'shrunk' }]],
])('a LevelDB that %s is reported only if that is a loss', async (_, files, issues) => {
  const { game, folder } = await link(
    createDirectoryWith({ ...LEVELDB_STATES[0], '000003.log': Buffer.alloc(7000, 0x81) }),
  );
  replaceFiles(folder, files, LATER);
  await game.snapshot();
  expect(await listIssues(game)).toMatchObject(issues);
});

test('picking one Game Pass container links the directory with its index', async () => {
  const directory = createDirectoryWith(GAME_PASS_STATES[0]);
  expect((await previewDirectory(join(directory, CONTAINER))).folder).toBe(directory);
});

test('a file named CURRENT makes no database', async () => {
  expect(await linkAndListSlotIds(createDirectoryWith(createFiles('CURRENT', 'a.sav')))).toEqual(['CURRENT', 'a.sav']);
});

test("a manifest's glob for LevelDB's log takes the tables too, since the log alone does not load", async () => {
  const root = join(createDirectoryWith(under('leveldb', LEVELDB_STATES[0])), 'leveldb');
  const game = await linkSources([{ name: '', root, include: ['**/*.log'] }]);
  replaceFiles(root, LEVELDB_STATES[1], LATER);
  await game.restore('CURRENT', 1);
  expect(readFiles(root)).toEqual(LEVELDB_STATES[0]);
});

test.each([
  ['*.log', 'Player.log'],
  ['*.bak', 'hero.bak'],
  ['**/*.tmp', 'army.tmp'],
  ['save00.dll', 'save00.dll'],
])('a file that the glob %s names is kept and restored', async (glob, name) => {
  const root = createDirectoryWith({ [name]: '12:00:00 INFO first' });
  const game = await linkSources([{ name: '', root, include: [glob] }]);
  rmSync(join(root, name));
  await game.restore(name, 1);
  expect(readFiles(root)).toEqual({ [name]: '12:00:00 INFO first' });
});

test('a glob that ends in a wildcard names no temporary file, and none names programs', async () => {
  const root = createDirectoryWith(createFiles('save1.dat', 'save1.dat.tmp', 'Game.exe'));
  const game = await linkSources([{ name: '', root, include: ['save*', '*.exe'] }]);
  expect([await listSlotIds(game), (await game.read('save1.dat')).objects.size]).toEqual([['save1.dat'], 1]);
});

test('a log or cache is kept once it changes along with a save, unless it reads like diagnostics', async () => {
  const directory = writeFiles(
    createDirectoryWith({ 'quests.log': 'none', 'old.cache': 'x' }),
    { 'a.sav': '1' },
    LATER,
  );
  const { game } = await link(directory);
  expect(await listSlotIds(game)).toEqual(['a.sav']);
  const logs = { 'quests.log': 'dragon', 'a.cache': 'map', 'Player.log': 'x', 'Lantern.log': '[12:00:01] Saved' };
  writeFiles(directory, { ...logs, 'a.sav': '2' }, 2 * LATER - LONG_AGO);
  expect((await game.snapshot()).sort()).toEqual(['a.sav', 'quests.log']);
  expect([...(await game.read('a.sav')).objects.keys()].sort()).toEqual(['a.cache', 'a.sav']);
  writeFiles(directory, { 'quests.log': 'dragon, troll' }, 3 * LATER - 2 * LONG_AGO);
  expect(await game.snapshot()).toEqual(['quests.log']);
});

test("a scratch directory is kept once it changes along with a save, and a browser's cache never", async () => {
  const scratch = { 'temp/map/0.bin': 'a', 'Cache/Cache_Data/f_000001': 'a' };
  const { game, folder } = await link(writeFiles(createDirectoryWith(scratch), { 'a.sav': '1' }, LATER));
  expect(await listSlotIds(game)).toEqual(['a.sav']);
  writeFiles(folder, { ...scratch, 'a.sav': '2' }, LATER + 60_000);
  await game.snapshot();
  writeFiles(folder, { 'a.sav': '3' }, LATER + 120_000);
  expect(await listSlotIds(game)).toEqual(['a.sav', 'temp']);
});

test.each([
  ['x1.json', 'x1.json_previous_', 'x1.json.bak0'],
  ['saveFile0.sav', 'saveFile0_bkup0.sav', 'saveFile0_bkup1.sav'],
  ['data0001.bin', 'data0001.binslot'],
  ['data000.sav', 'data000.bak'],
  ['saveslot1.bundle', '_saveslot1_autosave.bundle', '_saveslot1_id.estore', '_saveslot1_id_Page958.epage'],
])('%s is one slot with the files beside it, and opens first', async (main, ...others) => {
  const { game } = await link(createDirectoryWith(createFiles(main, ...others)));
  expect(await game.listSlots()).toMatchObject([{ id: main, mainFile: main }]);
  expect((await game.read(main)).objects.size).toBe(others.length + 1);
});

test("a slot's directory does not open on a backup", async () => {
  const { game } = await link(
    createDirectoryWith({ 'w/save.json': '{}', 'w/save.json_previous_': '{"a":1}', 'w/map/0': '' }),
  );
  expect((await findSlot(game, 'w')).mainFile).toBe('save.json');
});

test("a save's changes are not repeated for its backup", async () => {
  const { game, folder } = await link(createDirectoryWith({ 'a.json': '{"gold":2}', 'a.json.bak': '{"gold":1}' }));
  writeFiles(folder, { 'a.json': '{"gold":3}', 'a.json.bak': '{"gold":2}' }, LATER);
  await game.snapshot();
  const changes = (await readDocument(game, 'a.json', 1)).diff(await readDocument(game, 'a.json', 2));
  expect(changes.map(({ path }) => path)).toEqual([['a.json', 'gold']]);
});

test.each(['a1.json.bak', 'Backup/a1.json', 'a1.png'])('a deleted save is reported although %s stays', async (path) => {
  const files = { 'a1.json': '{"gold":2}', 'a2.json': '{}', [path]: '{"gold":1}' };
  const { game, folder } = await link(createDirectoryWith(files));
  rmSync(join(folder, 'a1.json'));
  for (const time of [LATER, LATER + 60_000]) {
    writeFiles(folder, { [path]: path.endsWith('.png') ? 'picture' : `{"gold":${time}}` }, time);
    await game.snapshot();
    const recovery = { action: 'restore', version: 1 };
    expect(await listIssues(game)).toMatchObject([{ kind: 'damaged', slot: 'a1.json', recovery }]);
  }
  await game.restore('a1.json', 1);
  expect([readFiles(folder), await listIssues(game)]).toEqual([files, []]);
});

test("a backup directory's files are stored, copied and deleted with the saves that they are named after", async () => {
  const files = createFiles('a1.sav', 'a10.sav', 'Backup/a1-old.sav', 'Backup/a10.sav');
  const { game, folder } = await link(createDirectoryWith(files));
  expect(await listSlotIds(game)).toEqual(['a1.sav', 'a10.sav']);
  await game.duplicate('a1.sav', {});
  await game.deleteSlot('a1.sav');
  expect(Object.keys(readFiles(folder)).sort()).toEqual(['Backup/a10.sav', 'Backup/a2-old.sav', 'a10.sav', 'a2.sav']);
});

test('a Telltale playthrough comes back from the trash, and is not copied to a number that would not load', async () => {
  const files = createFiles('saveslot1.bundle', '_saveslot1_autosave.bundle', 'saveslot2.bundle', 'choice.prop');
  const { game, folder } = await link(createDirectoryWith(files));
  expect(await listSlotIds(game)).toEqual(['saveslot1.bundle', 'saveslot2.bundle']);
  await expect(game.duplicate('saveslot1.bundle', {})).rejects.toThrow('only under its own number');
  await game.undelete(await game.deleteSlot('saveslot1.bundle'));
  expect(readFiles(folder)).toEqual(files);
});

test.each(['', '123456/'])(
  "Silksong's restore points in '%s' follow their profile, and shared.dat is no slot",
  async (prefix) => {
    const addPrefix = (...names) => names.map((name) => prefix + name);
    const profile1Paths = addPrefix('Restore_Points1/restoreData5.dat', 'user1.dat');
    const otherPaths = addPrefix('Restore_Points2/restoreData5.dat', 'shared.dat', 'user2.dat');
    const { game, folder } = await link(createDirectoryWith(createFiles(...profile1Paths, ...otherPaths)));
    expect(await listSlotIds(game)).toEqual(addPrefix('user1.dat', 'user2.dat'));
    await game.duplicate(`${prefix}user1.dat`, {});
    await game.deleteSlot(`${prefix}user1.dat`);
    const copyPaths = addPrefix('Restore_Points3/restoreData5.dat', 'user3.dat');
    expect(Object.keys(readFiles(folder)).sort()).toEqual([...otherPaths, ...copyPaths].sort());
    for (const id of addPrefix('user2.dat', 'user3.dat')) await game.deleteSlot(id);
    expect([await listSlotIds(game), await game.snapshot()]).toEqual([[], []]);
  },
);

test('a backup directory that was a slot is not reported as deleted when the game rotates its files', async () => {
  const { game, folder } = await link(createDirectoryWith(createFiles('Restore_Points1/restoreData5.dat')));
  writeFiles(folder, createFiles('user1.dat'));
  await game.snapshot();
  rmSync(join(folder, 'Restore_Points1/restoreData5.dat'));
  writeFiles(folder, createFiles('Restore_Points1/restoreData6.dat'));
  await game.snapshot();
  expect([await listSlotIds(game), await game.listTrash()]).toEqual([['user1.dat'], []]);
});

test('shared.dat is a slot where no numbered profile is beside it', async () => {
  const paths = ['hero.dat', 'shared.dat'];
  expect(await linkAndListSlotIds(createDirectoryWith(createFiles(...paths)))).toEqual(paths);
});

describe('a numbered directory', () => {
  test.each([
    [
      ['12345678/save001/data.sav', '12345678/system/data.sys'],
      ['12345678/save001', '12345678/system'],
    ],
    [
      ['0/1/game.sav', '0/2/game.sav'],
      ['0/1', '0/2'],
    ],
    [
      ['0/resume.json', '0/sav_town.json'],
      ['0/resume.json', '0/sav_town.json'],
    ],
    [
      ['123456/slot1.dat', '123456/slot2.dat', '123456/options.ini'],
      ['123456/slot1.dat', '123456/slot2.dat'],
    ],
    [
      ['123456/user1.dat', '123456/user1.dat.bak1', '123456/user1_1.0.28324.dat', '123456/user2.dat'],
      ['123456/user1.dat', '123456/user2.dat'],
    ],
  ])('with %j is an account', async (paths, expected) => {
    expect(await linkAndListSlotIds(createDirectoryWith(createFiles(...paths)))).toEqual(expected);
  });

  test.each([
    ['1/player.sav', '1/world.sav', '1/quests.sav'],
    ['1/save.dat', '1/autosave.dat', '1/inventory.dat'],
    ['1/player.dat', '1/1/level.sav', '1/2/level.sav'],
    ['1700000000/save_player.json', '1700000000/save_world.json'],
  ])('with %s and %s is one slot', async (...paths) => {
    expect(await linkAndListSlotIds(createDirectoryWith(createFiles(...paths)))).toEqual([paths[0].split('/')[0]]);
  });

  test('stays an account when one save is left', async () => {
    const { game } = await link(createDirectoryWith(createFiles('0/1/game.sav', '0/2/game.sav')));
    await game.deleteSlot('0/2');
    expect([await listSlotIds(game), await game.snapshot()]).toEqual([['0/1'], []]);
  });
});

test('a history from before these rules keeps every version, and restoring one removes no file', async () => {
  const root = tempCopy(join(import.meta.dirname, '../fixtures/before-regrouping'));
  const sources = ['saves', 'db', 'wgs'].map((name, index) => ({ name: index ? name : '', root: join(root, name) }));
  const readAll = () => sources.flatMap((source) => Object.entries(readFiles(source.root)));
  const paths = readAll().map(([path]) => path);
  const game = await linkSources(sources, join(root, 'history'));
  const accountSlots = ['12345678/save001', '12345678/save002'];
  const continued = ['db:CURRENT', 'hero0.sav', 'saveslot1.bundle', 'wgs:containers.index'];
  expect(await listSlotIds(game)).toEqual([...accountSlots, ...continued, 'x1.json']);
  expect(await game.listTrash()).toEqual([]);

  const merged = ['hero0_bkup0.sav', 'x1.json_previous_', '_saveslot1_id.estore'];
  for (const id of ['hero0.sav', 'saveslot1.bundle', ...merged, '12345678']) await game.restore(id, 1);
  for (const id of ['db:CURRENT', 'db:MANIFEST-000001', 'wgs:containers.index', 'wgs:0A']) {
    await expect(game.restore(id, 1)).rejects.toThrow('loads only as a whole');
  }
  expect(readAll().map(([path]) => path)).toEqual(paths);
  // The earlier release never stored the backup or the log.
  const unchanged = readAll().filter(([, text]) => text !== '[1]');
  expect(unchanged.map(([path]) => path)).toEqual([
    'hero0.sav.bak',
    ...sources.slice(1).flatMap((source) => Object.keys(readFiles(source.root))),
  ]);
});

test.each([
  ['abc-murders', 3],
  ['banner-saga', 10],
  ['batman-telltale', 1],
  ['dredge', 1],
  ['ori', 1],
  ['persona-4-golden', 2],
  ['yakuza-kiwami-2', 2],
  ['yakuza-like-a-dragon', 3],
])('the real saves of %s form %i slots, and no file is left out', { tags: 'real-saves' }, async (name, slotCount) => {
  const { slots, ignored } = await previewDirectory(join(samples, '../collection', name));
  expect([slots.length, ignored]).toEqual([slotCount, []]);
});

test("backups that match no save's name are a slot, whose restore leaves the other backups alone", async () => {
  const { game, folder } = await link(
    createDirectoryWith({ 'a1.sav': '1', 'Backup/a1.sav': '0', 'Backup/all-1.zip': 'old' }),
  );
  expect(await listSlotIds(game)).toEqual(expect.arrayContaining(['Backup', 'a1.sav']));
  rmSync(join(folder, 'Backup/all-1.zip'));
  writeFiles(folder, { 'Backup/all-2.zip': 'new', 'Backup/a1.sav': '1' });
  await game.snapshot();
  expect((await game.checkHealth()).issues).toEqual([]);
  await game.restore('Backup', 1);
  expect(['all-1.zip', 'a1.sav'].map((name) => readFileSync(join(folder, 'Backup', name), 'utf8'))).toEqual([
    'old',
    '1',
  ]);
});
