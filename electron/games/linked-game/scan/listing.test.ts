import {
  chmodSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { formatText } from '../../../../shared/messages/format.ts';
import { SETTINGS } from '../../../../shared/model.ts';
import { withSources } from '../../../../shared/sources.ts';
import { createTempDirectory } from '../../../../testing/directories.ts';
import {
  easySave,
  edit,
  readFiles,
  createDirectoryWith,
  listSlotIds,
  link,
  LONG_AGO,
  mvFiles,
  open,
  findSlot,
  readValue,
  writeFiles,
} from '../testing/games.ts';
import { asOrdinaryUser, intercept, lock, onOpen, onWindows } from '../testing/obstacles.ts';
import { listSources } from './listing.ts';
import { getChangeTime } from '../../../filesystem/fingerprint.ts';

const pathsIn = async (sources) => [...(await listSources(withSources([], sources))).files.keys()].sort();

test('a world is kept whatever it is called', async () => {
  const worlds = ['Geocache', 'Home', 'Temp', 'Unity'];
  const { game } = await link(
    createDirectoryWith(Object.fromEntries(worlds.map((name) => [`${name}/hero.json`, '{}']))),
  );
  expect(await listSlotIds(game)).toEqual(worlds);
});

describe('sources', () => {
  test('patterns pick files in any letter case, and no folder is walked that they cannot reach', async () => {
    const root = createDirectoryWith({
      'A.SAV': '',
      'b.txt': '',
      'data/x.sav': '',
      'slots/1/hero': '',
      'slots/1/big.pak': '',
    });
    const walked = [];
    intercept('readdirSync', (_, path) => walked.push(String(path)));
    expect(await pathsIn([{ root, include: ['*.sav', 'slots'], exclude: ['**/*.pak'] }])).toEqual([
      'A.SAV',
      'slots/1/hero',
    ]);
    expect(walked).not.toContain(join(root, 'data'));
  });

  test('a file that two sources include belongs to the narrower one', async () => {
    const root = join(createDirectoryWith({ 'Game/save': '', 'Game/video.ini': '', 'Game/keys/pad': '' }), 'Game');
    const sources = [{ root, include: ['*.ini'], role: 'settings' }, { root }, { root: join(root, 'keys') }];
    expect(await pathsIn(sources)).toEqual(['Game:video.ini', 'keys:pad', 'save']);
  });

  test('slots and settings of several sources are edited and restored in their own folders', async () => {
    const outer = createDirectoryWith({
      'a/save.json': '{"gold":1}',
      'b/save.json': '{"gold":2}',
      'c/x.json': '{"volume":3}',
    });
    const before = readFiles(outer, { times: true });
    const roots = [
      { root: join(outer, 'a') },
      { root: join(outer, 'b') },
      { root: join(outer, 'c'), role: 'settings' },
    ];
    const { game } = await link(withSources([], roots));
    expect(await listSlotIds(game)).toEqual(['b:save.json', 'save.json']);
    await edit(game, 'b:save.json', '/b:save.json/gold', '20');
    await edit(game, SETTINGS, '/c:x.json/volume', '30');
    expect(readFiles(outer)).toEqual({
      'a/save.json': '{"gold":1}',
      'b/save.json': '{"gold":20}',
      'c/x.json': '{"volume":30}',
    });
    for (const slot of ['b:save.json', SETTINGS]) await game.restore(slot, 1);
    expect(readFiles(outer, { times: true })).toEqual(before);
  });
});

describe.skipIf(onWindows)('links', () => {
  test('a world behind one is kept, deleted and brought back where it lies', async () => {
    const [elsewhere, folder] = [
      createDirectoryWith({ 'hero.json': '{"gold":1}' }),
      createDirectoryWith({ 'home/hero.json': '{}' }),
    ];
    symlinkSync(elsewhere, join(folder, 'far'));
    symlinkSync('home', join(folder, 'latest'));
    symlinkSync(folder, join(elsewhere, 'loop'));
    const { game } = await link(folder);
    expect(await listSlotIds(game)).toEqual(['far', 'home']);
    await edit(game, 'far', '/hero.json/gold', '2');
    await game.undelete(await game.deleteSlot('far'));
    expect(readFileSync(join(elsewhere, 'hero.json'), 'utf8')).toBe('{"gold":2}');
  });

  test('a world whose link leads nowhere is named as that, and not as deleted', async () => {
    const [elsewhere, folder] = [
      createDirectoryWith({ 'disk/hero.json': '{}' }),
      createDirectoryWith({ 'home/hero.json': '{}' }),
    ];
    symlinkSync(join(elsewhere, 'disk'), join(folder, 'far'));
    const { game } = await link(folder);
    renameSync(join(elsewhere, 'disk'), join(elsewhere, 'unplugged'));
    expect(formatText((await findSlot(game, 'far')).notices[0])).toContain('link to');
    expect(await game.listTrash()).toEqual([]);
  });
});

test.skipIf(process.platform !== 'linux')('a name that is no UTF-8 is kept and restored byte for byte', async () => {
  const folder = createDirectoryWith({ 'slot/hero.json': '{}' });
  const place = (...bytes) => Buffer.concat([Buffer.from(`${folder}/slot/`), Buffer.from(bytes)]);
  const [directory, file] = [place(0x83, 0x5a), place(0x83, 0x5a, 0x2f, 0x81, 0x5b, 0x83, 0x75)];
  mkdirSync(directory);
  writeFileSync(file, 'one');
  const { game } = await link(folder);
  writeFileSync(file, 'two');
  await game.restore('slot', 1);
  await game.undelete(await game.deleteSlot('slot'));
  expect(readFileSync(file, 'utf8')).toBe('one');
});

test.skipIf(onWindows)('a file past the limit for editing is kept and comes back', { timeout: 300_000 }, async () => {
  const folder = createDirectoryWith({ 'world/level.json': '{"day":1}', 'world/terrain': 'start' });
  const [terrain, size] = [join(folder, 'world/terrain'), 501 * 1024 * 1024];
  truncateSync(terrain, size);
  const { game } = await link(folder);
  const peak = process.memoryUsage().arrayBuffers;
  expect((await game.read('world')).objects.get('terrain').open().unreadable.code).toBe('too-large');
  expect(process.memoryUsage().arrayBuffers - peak).toBeLessThan(size / 4);
  rmSync(terrain);
  await game.restore('world', 1);
  expect(statSync(terrain).size).toBe(size);
});

test('a snapshot opens only the files that changed', async () => {
  const folder = createDirectoryWith({ 'slot/a': 'a', 'slot/b': 'b', 'other/c': 'c' });
  // Until then the files' times are too fresh to prove anything.
  await expect
    .poll(async () => Date.now() - (await listSources(folder)).files.get('other/c').touched, { timeout: 9000 })
    .toBeGreaterThan(2600);
  const { reopen } = await link(folder);
  writeFiles(folder, { 'slot/b': 'B' });
  const opened = new Set();
  const game = await reopen();
  await game.hasTemplate();
  onOpen((path) => opened.add(path));
  expect(await game.snapshot()).toEqual(['slot']);
  expect([...opened].filter((path) => path.startsWith(folder))).toEqual([join(folder, 'slot', 'b')]);
});

describe.skipIf(onWindows)('without permission', () => {
  test('the rest of the slot is kept, the slot and verify say what is not, and a restore leaves that alone', async () => {
    asOrdinaryUser();
    const folder = createDirectoryWith({ 'slot/hero.json': '{"gold":1}', 'slot/secret': 's', 'slot/maps/1': 'm' });
    const chmodAll = (mode) => ['slot/secret', 'slot/maps'].forEach((path) => chmodSync(join(folder, path), mode));
    chmodAll(0);
    const { game } = await link(folder);
    const named = [expect.stringContaining('slot/maps'), expect.stringContaining('slot/secret')];
    expect((await findSlot(game, 'slot')).notices.map((text) => formatText(text))).toEqual(named);
    expect((await game.verify()).problems.map(({ text }) => formatText(text))).toEqual(named);
    await edit(game, 'slot', '/hero.json/gold', '2');
    await expect(game.deleteSlot('slot')).rejects.toMatchObject({ code: 'EACCES' });
    await expect(game.duplicate('slot', {})).rejects.toMatchObject({ code: 'EACCES' });
    await game.restore('slot', 1);

    chmodAll(0o700);
    expect(await game.snapshot()).toEqual(['slot']);
    await game.restore('slot', 2);
    expect(readFiles(folder)).toEqual({ 'slot/hero.json': '{"gold":2}', 'slot/secret': 's', 'slot/maps/1': 'm' });
  });

  test('a slot that cannot be listed is not taken for deleted', async () => {
    asOrdinaryUser();
    const { game, folder } = await link(createDirectoryWith({ 'a/hero.json': '{}', 'b/hero.json': '{}' }));
    chmodSync(join(folder, 'a'), 0);
    expect(await game.capture()).toMatchObject([{ kind: 'unreadable', name: 'a' }]);
    expect([await listSlotIds(game), await game.listTrash()]).toEqual([['a', 'b'], []]);
    await expect(game.restore('a', 1)).rejects.toMatchObject({ code: 'EACCES' });
    chmodSync(join(folder, 'a'), 0o700);
  });
});

describe('a file that the game has locked', () => {
  test('is waited for, and never remembered as another format', async () => {
    const { game, folder } = await open(
      createDirectoryWith({ 'a.es3': easySave({ 'Save0@gold': 1, 'Save1@gold': 2 }) }),
    );
    const release = lock(join(folder, 'a.es3'));
    onOpen((path) => path === join(folder, 'a.es3') && setImmediate(release));
    await game.listSlots();
    release();
    expect(await listSlotIds(game)).toEqual(['a.es3@Save0', 'a.es3@Save1']);
  });

  test('for good, as an index, fails no listing and is never written', async () => {
    const { folder, reopen, game: first } = await link(createDirectoryWith(mvFiles()));
    const before = await first.listSlots();
    const release = lock(join(folder, 'global.rpgsave'));
    const game = await reopen();
    const shown = ({ id, name, updated, notices }) => ({ id, name, updated, notices });
    expect((await game.listSlots()).map(shown)).toEqual(before.map(shown));
    expect((await game.checkHealth()).issues).toMatchObject([{ kind: 'unreadable', subject: 'global.rpgsave' }]);
    await expect(game.deleteSlot('file1.rpgsave')).rejects.toMatchObject({ code: 'EBUSY' });
    release();
    expect(readFiles(folder)).toEqual(mvFiles());
  });

  test("for good, as a database's -wal, lets no older rows pass for current", async () => {
    const database = readFileSync(join(import.meta.dirname, '../../../formats/sqlite/fixtures', 'save.db'));
    const folder = createDirectoryWith({ 'save.db': database, 'save.db-wal': 'newer rows' });
    lock(join(folder, 'save.db-wal'));
    const { game } = await link(folder);
    expect((await game.read('save.db')).objects.get('save.db').open().unreadable.code).toBe('EBUSY');
  });

  test('for good, beside others, holds up no version of them', async () => {
    const folder = createDirectoryWith({ 'world/level.json': '{"day":1}', 'world/held': 'x' });
    lock(join(folder, 'world', 'held'));
    const { game } = await link(folder);
    writeFiles(folder, { 'world/level.json': '{"day":2}' }, LONG_AGO + 1000);
    expect([await game.snapshot(), await game.snapshot()]).toEqual([['world'], []]);
    expect(await readValue(game, 'world', '/level.json/day', 2)).toBe('2');
  });
});

test('on a disk without change times, a file counts as touched when it was written', () => {
  const [year1601, overflown] = [-11_644_473_600_000, Date.now() + 1e11];
  for (const ctimeMs of [0, year1601, overflown]) expect(getChangeTime({ mtimeMs: LONG_AGO, ctimeMs })).toBe(LONG_AGO);
});

test('a folder that its directory entry calls a link, as on OneDrive, is a folder', async () => {
  const root = writeFiles(createTempDirectory(), { 'slot/hero.json': '{}' });
  intercept('readdirSync', (_, __, options) => expect(options?.withFileTypes).toBeUndefined());
  expect(await pathsIn([{ root }])).toEqual(['slot/hero.json']);
});
