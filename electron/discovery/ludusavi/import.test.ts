import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createTempDirectory } from '../../../testing/directories.ts';
import { Store } from '../../store/index.ts';
import { snapshotAndCheck } from '../../games/health/overview.ts';
import { noticeNewGames } from '../protect.ts';
import { appManifest, protonUser, put, STEAM } from '../testing/computer.ts';
import { writeBackups } from './testing/backups.ts';
import { REGISTRY_FILES, save } from './testing/saves.ts';
import { APRIL, MARCH, MAY, readTree, setUp } from './testing/set-up.ts';

const isWindows = process.platform === 'win32';

const createHistory = (at) => [
  {
    when: MARCH,
    files: { [at('1.json')]: save(1), [at('2.json')]: save(2) },
    comment: 'Before the boss',
    locked: true,
    children: [
      { when: APRIL, isZipped: true, files: { [at('1.json')]: save(10, Array(3000).fill('x')) } },
      { when: MAY, files: { [at('2.json')]: null, [at('3.json')]: save(3) } },
    ],
  },
];

test('imports full and differential backups as snapshots, and restores an uninstalled game to each', async () => {
  const { home, backups, saves, at, open, run, listIssues, findings } = setUp();
  writeBackups(backups, 'Lantern', createHistory(at));
  const before = readTree(home);
  expect(await run()).toMatchObject({
    games: [{ name: 'Lantern', versionCount: 5, backupCount: 3, hasSaves: false }],
    errors: [],
  });
  expect(readTree(home)).toEqual(before);
  expect([await listIssues(), findings]).toEqual([[], []]);

  const { timeline } = await open();
  expect((await timeline.listSnapshots()).map(({ time, mark }) => [time, mark])).toMatchObject([
    [Date.parse(MAY), undefined],
    [Date.parse(APRIL), undefined],
    [Date.parse(MARCH), { pinned: true, label: 'Before the boss' }],
  ]);
  const { versionId } = (await (await open()).history('1.json'))[1];
  expect(await timeline.readVersionFacts('1.json', versionId)).toEqual({ money: '10' });
  await timeline.restore({ time: Date.parse(MAY) });
  expect(readTree(saves)).toEqual({ '1.json': save(1), '3.json': save(3) });
  await timeline.restore({ time: Date.parse(APRIL) });
  expect(readTree(saves)).toEqual({ '1.json': save(10, Array(3000).fill('x')), '2.json': save(2) });
  expect(await listIssues()).toEqual([]);
});

test('restores a game that was reinstalled after the import, and then reports a real loss', async () => {
  const { backups, saves, at, open, run, listIssues } = setUp();
  writeBackups(backups, 'Lantern', [
    { when: MARCH, files: { [at('1.json')]: save(1, 'x'.repeat(900)), [at('2.json')]: save(2) } },
  ]);
  await run();
  put(saves, { '1.json': save(0) });
  expect(await listIssues()).toEqual([]);
  await (await open()).timeline.restore({ time: Date.parse(MARCH) });
  expect(readTree(saves)).toEqual({ '1.json': save(1, 'x'.repeat(900)), '2.json': save(2) });
  rmSync(saves, { recursive: true });
  expect(await listIssues()).toMatchObject([{ kind: 'missing' }]);
});

test.each([
  ['is installed', false],
  ['is guarded already', true],
])('puts the backups before the files of a game that %s', async (_, isGuarded) => {
  const { backups, saves, at, open, run, listIssues, catalog } = setUp();
  put(saves, { '1.json': save(50) });
  if (isGuarded) {
    await snapshotAndCheck(
      catalog,
      await catalog.add({ kind: 'linked', name: 'My lantern', sources: [{ root: saves }] }),
    );
  }
  writeBackups(backups, 'Lantern', createHistory(at));
  await run();
  const [{ id }, ...others] = await catalog.list();
  expect(others).toEqual([]);
  expect(await listIssues(id)).toEqual([]);
  const game = await open(id);
  await game.storage.compact();
  const history = await game.history('1.json');
  expect(history.map(({ reason }) => reason)).toEqual(['save', 'import', 'import', 'import']);
  expect(history.slice(1).map(({ time }) => time)).toEqual([MAY, APRIL, MARCH].map(Date.parse));
  expect(history[3]).toMatchObject({ pinned: true, label: 'Before the boss' });
  expect(await game.timeline.listSnapshots()).toHaveLength(4);
  expect(readTree(saves)).toEqual({ '1.json': save(50) });

  put(saves, { '1.json': save(51) });
  expect(await listIssues(id)).toEqual([]);
  await game.timeline.restore({ time: Date.parse(MARCH) });
  expect(readTree(saves)).toEqual({ '1.json': save(1), '2.json': save(2) });
  expect((await game.verify()).problems).toEqual([]);
});

test('adds only new backups and changed comments the second time', async () => {
  const { backups, at, open, run } = setUp();
  const history = createHistory(at);
  writeBackups(backups, 'Lantern', history);
  await run();
  expect((await run()).games).toMatchObject([{ versionCount: 0, backupCount: 0 }]);
  history[0].children[0].comment = 'Rich';
  writeBackups(backups, 'Lantern', [...history, { when: '2025-06-01T10:00:00Z', files: { [at('1.json')]: save(99) } }]);
  expect((await run()).games).toMatchObject([{ versionCount: 1, backupCount: 1 }]);
  const snapshots = await (await open()).timeline.listSnapshots();
  expect(snapshots.map(({ mark }) => mark?.label)).toEqual([undefined, undefined, 'Rich', 'Before the boss']);
});

test('names a damaged file, imports the other slots, and adds the file once it is repaired', async () => {
  const { backups, saves, at, open, run } = setUp();
  const files = { [at('1.json')]: save(1), [at('2.json')]: save(2) };
  const directory = writeBackups(backups, 'Lantern', [{ name: '.', when: MARCH, files }]);
  const copy = join(
    directory,
    Object.keys(readTree(directory)).find((path) => path.endsWith('2.json')),
  );
  writeFileSync(copy, save(7));
  put(backups, { 'Broken/mapping.yaml': 'name: [', 'Unmapped/drive-C/a.sav': 'a' });
  put(saves, { '2.json': save(20) });
  const { games, errors } = await run();
  expect(games).toMatchObject([{ versionCount: 1 }]);
  expect(errors).toEqual([
    expect.stringMatching(/Unmapped has no mapping.yaml/),
    expect.stringMatching(/Broken.mapping.yaml: This is not in Ludusavi's format: .*\(2:1\)/),
    `${copy}: It does not match the size and hash that Ludusavi recorded.`,
  ]);
  await (await open()).timeline.restore({ time: Date.parse(MARCH) });
  expect(readTree(saves)).toEqual({ '1.json': save(1), '2.json': save(20) });
  writeFileSync(copy, save(2));
  expect((await run()).games).toMatchObject([{ versionCount: 1, backupCount: 1 }]);
});

test.each(['stored', 'deflate', 'bzip2', 'zstd'])(
  'reads a zip whose method is %s, and refuses it when corrupt',
  async (method) => {
    const { backups, open, run } = setUp();
    const content = save(5, 'lantern '.repeat(40_000));
    const files = { 'C:/Users/Ana/AppData/Roaming/Lantern/saves/存档.json': method === 'stored' ? save(5) : content };
    const directory = writeBackups(backups, 'Lantern', [{ name: 'b.zip', when: MARCH, isZipped: true, files }]);
    const zip = readFileSync(join(import.meta.dirname, `fixtures/${method}.zip`));
    writeFileSync(join(directory, 'b.zip'), Buffer.from(zip).fill(0xff, 125, 130));
    expect(await run()).toMatchObject({ games: [], errors: [expect.stringContaining('存档.json')] });
    writeFileSync(join(directory, 'b.zip'), zip);
    expect((await run()).errors).toEqual([]);
    const output = join(createTempDirectory(), 'output');
    await (await open()).timeline.extractSnapshot({ time: Date.parse(MARCH) }, output);
    expect(readTree(output)['存档.json'] === Object.values(files)[0]).toBe(true);
    expect(statSync(join(output, '存档.json')).mtimeMs).toBe(Date.parse('2025-02-03T04:05:06Z'));
  },
);

test.skipIf(isWindows).each(['before', 'after'])(
  'restores backups from Windows into a Proton prefix made %s the import',
  async (order) => {
    const { home, backups, open, run, catalog, computer, listIssues } = setUp();
    writeBackups(backups, 'Lantern', [
      {
        when: MARCH,
        files: { 'C:/Users/Ana/AppData/Roaming/Lantern/saves/1.json': save(1) },
        registry: Object.entries(REGISTRY_FILES)[0],
      },
    ]);
    const saves = join(home, protonUser(77), 'AppData/Roaming/Lantern/saves');
    const hive = join(home, protonUser(77), '../../../user.reg');
    function install() {
      put(home, { [`${STEAM}/steamapps/appmanifest_77.acf`]: appManifest(77, 'Lantern') });
      put(saves, { '1.json': save(0) });
      writeFileSync(hive, 'WINE REGISTRY Version 2\n\n');
    }
    if (order === 'before') install();
    await run();
    expect(await listIssues()).toEqual([]);
    if (order === 'after') {
      await expect((await open()).timeline.restore({ time: Infinity })).rejects.toMatchObject({
        code: 'folder-missing',
      });
      install();
    }
    await noticeNewGames(catalog, { computer });
    await (await open()).timeline.restore({ time: Date.parse(MARCH) });
    expect(readTree(saves)).toEqual({ '1.json': save(1) });
    expect(readFileSync(hive, 'utf8')).toContain('"gold"=dword:00000005');
    expect(await catalog.list()).toHaveLength(1);
  },
);

test.skipIf(isWindows)('gives backups from Windows to the native game', async () => {
  const { backups, saves, open, run } = setUp();
  writeBackups(backups, 'Lantern', [
    { when: MARCH, files: { 'C:/Users/Ana/AppData/Roaming/Lantern/saves/1.json': save(1) } },
  ]);
  put(saves, { '1.json': save(0) });
  await run();
  await (await open()).timeline.restore({ time: Date.parse(MARCH) });
  expect(readTree(saves)).toEqual({ '1.json': save(1) });
});

test('binds no private directory, and reads nothing outside a backup', async () => {
  const { home, backups, catalog, run } = setUp();
  put(home, { '.ssh/key': 'secret' });
  writeBackups(backups, 'Odd', [{ when: MARCH, files: { [join(home, '.ssh/config')]: 'x', 'C:/a/../b.sav': 'y' } }]);
  expect((await run()).errors).toEqual([expect.stringContaining('This is no absolute path')]);
  expect((await catalog.find('Odd')).sources.map(({ root }) => root)).toEqual(['']);
});

test.each([
  'Downloads/ludusavi-v0.29',
  ...(isWindows ? [] : ['.var/app/com.github.mtkennerly.ludusavi/config/ludusavi']),
])('finds Ludusavi in %s', async (path) => {
  const { home, backups, at, run } = setUp();
  writeBackups(backups, 'Lantern', createHistory(at));
  put(home, { [`${path}/../readme`]: '', '.config/ludusavi/ludusavi.portable': '' });
  renameSync(join(home, '.config/ludusavi'), join(home, path));
  expect((await run()).games).toHaveLength(1);
  await expect(run({ directory: home })).rejects.toMatchObject({ code: 'no-ludusavi' });
});

test('retains the finished games when it is cancelled, and continues later', async () => {
  const { home, backups, catalog, run } = setUp();
  for (let index = 0; index < 10; index++) {
    writeBackups(backups, `Game ${index}`, [
      { name: '.', when: MARCH, files: { [join(home, `g${index}/1.json`)]: save(index) } },
    ]);
  }
  const controller = new AbortController();
  const first = await run({ signal: controller.signal, onProgress: () => controller.abort() });
  expect(first).toMatchObject({ isCancelled: true, errors: [] });
  expect(await catalog.list()).toHaveLength(first.games.length);
  const added = (await run()).games.filter(({ backupCount }) => backupCount > 0);
  expect(added.length).toBeGreaterThan(0);
  expect(added.length + first.games.length).toBe(10);
  expect(existsSync(join(home, 'g0'))).toBe(false);
});

test('undoes the line endings that Git changed', async () => {
  const { backups, saves, at, open, run } = setUp();
  const directory = writeBackups(backups, 'Lantern', [{ name: '.', when: MARCH, files: { [at('1.sav')]: 'a\r\nb' } }]);
  writeFileSync(
    join(
      directory,
      Object.keys(readTree(directory)).find((path) => path.endsWith('1.sav')),
    ),
    'a\nb',
  );
  expect((await run()).errors).toEqual([]);
  await (await open()).timeline.restore({ time: Date.parse(MARCH) });
  expect(readTree(saves)).toEqual({ '1.sav': 'a\r\nb' });
});

test.skipIf(isWindows)('separates two Wine prefixes that have the same paths', async () => {
  const { home, backups, open, run } = setUp();
  const [first, second] = ['a', 'b'].map((name) => join(home, name, 'drive_c/users/ana/AppData/Roaming/Lantern/saves'));
  put(first, { '1.json': save(10) });
  put(second, { '1.json': save(20) });
  writeBackups(backups, 'Lantern', [
    { when: MARCH, files: { [`${first}/1.json`]: save(1), [`${second}/1.json`]: save(2) } },
  ]);
  expect((await run()).errors).toEqual([]);
  await (await open()).timeline.restore({ time: Date.parse(MARCH) });
  expect([first, second].map(readTree)).toEqual([{ '1.json': save(1) }, { '1.json': save(2) }]);
});

test.skipIf(isWindows).each(Object.entries(REGISTRY_FILES))(
  'restores the keys of %s into a prefix',
  async (...registry) => {
    const { home, backups, open, run, listIssues } = setUp();
    const hive = join(home, protonUser(77), '../../../user.reg');
    put(home, { [`${STEAM}/steamapps/appmanifest_77.acf`]: appManifest(77, 'Lantern'), [`${protonUser(77)}/a`]: '' });
    writeFileSync(hive, 'WINE REGISTRY Version 2\n;; All keys relative to \\\\User\\\\S-1-5-21-0-0-0-1000\n\n');
    writeBackups(backups, 'Lantern', [{ when: MARCH, isZipped: true, registry, children: [{ when: APRIL }] }]);
    expect(await run()).toMatchObject({ games: [{ versionCount: 1, backupCount: 2 }], errors: [], notes: [] });
    expect(await listIssues()).toEqual([]);
    await (await open()).timeline.restore({ time: Date.parse(APRIL) });
    const lines = readFileSync(hive, 'utf8').split('\n');
    expect(lines).toEqual(
      expect.arrayContaining([
        '@="\\x82f1\\x96c4"',
        '"blob"=hex:41',
        '"gold"=dword:00000005',
        '"names"=str(7):"a\\x0000b\\x0000"',
        '"seed"=hex(b):ff,ff,ff,ff,ff,ff,ff,ff',
      ]),
    );
  },
);

test('streams a large zip, and dates a backup between two snapshots by its time', async () => {
  const { backups, saves, at, open, run } = setUp();
  const content = randomBytes(5_000_000).toString('latin1');
  writeBackups(
    backups,
    'Lantern',
    [MARCH, MAY].map((when) => ({ when, files: { [at('1.sav')]: when } })),
  );
  await run();
  writeBackups(backups, 'Lantern', [
    { when: APRIL, isZipped: true, files: { [at('1.sav')]: Buffer.from(content, 'latin1') } },
  ]);
  await run();
  const game = await open();
  const expectedTimes = [MAY, APRIL, MARCH].map(Date.parse);
  expect((await game.timeline.listSnapshots()).map(({ time }) => time)).toEqual(expectedTimes);
  expect((await game.history('1.sav')).map(({ time }) => time)).toEqual(expectedTimes);
  await game.timeline.restore({ time: Date.parse(APRIL) });
  expect(readTree(saves)['1.sav'] === content).toBe(true);
});

test('continues an import that failed between two slots', async () => {
  const { backups, at, open, run, listIssues } = setUp();
  writeBackups(backups, 'Lantern', createHistory(at));
  const { insertVersions } = Store.prototype;
  const spy = vi.spyOn(Store.prototype, 'insertVersions').mockImplementationOnce(insertVersions);
  spy.mockRejectedValueOnce(new Error('Power cut'));
  onTestFinished(() => spy.mockRestore());
  expect(await run()).toMatchObject({ games: [], errors: ['Lantern: Power cut'] });
  expect((await run()).games).toMatchObject([{ versionCount: 2, backupCount: 3 }]);
  expect(await listIssues()).toEqual([]);
  expect(await (await open()).timeline.listSnapshots()).toHaveLength(3);
});

test('writes no path of a mapping that is unrelated to its game', async () => {
  const { home, backups, saves, at, open, run, catalog, computer } = setUp();
  const unrelated = ['.bashrc', '.local/bin/ls', '.config/fish/conf.d/a.fish', 'Documents/letter.txt'];
  put(home, { '.bashrc': 'own', '.local/bin/tool': 'own', 'Documents/letter.txt': 'own' });
  put(saves, { '1.json': save(0) });
  const expected = { ...readTree(home), '.local/share/Lantern/saves/1.json': save(1) };
  const files = Object.fromEntries(unrelated.map((path) => [join(home, path), 'foreign']));
  writeBackups(backups, 'Lantern', [{ when: MARCH, files: { ...files, [at('1.json')]: save(1) } }]);
  const { notes } = await run();
  await noticeNewGames(catalog, { computer });
  await (await open()).timeline.restore({ time: Date.parse(MARCH) });
  expect(Object.fromEntries(Object.entries(readTree(home)).filter(([path]) => !path.startsWith('backups/')))).toEqual(
    expected,
  );
  expect(notes).toHaveLength(unrelated.length);
  const { sources } = await catalog.find('Lantern');
  await run();
  expect((await catalog.find('Lantern')).sources).toEqual(sources);
});
