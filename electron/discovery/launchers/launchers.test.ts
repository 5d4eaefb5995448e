import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { formatText } from '../../../shared/messages/format.ts';
import { asOrdinaryUser, onWindows } from '../../games/linked-game/testing/obstacles.ts';
import { DirectoryCache } from '../directory-cache.ts';
import { appManifest, protonUser, STEAM } from '../testing/computer.ts';
import { encodeShortcuts, encodeTable } from '../testing/launcher-files.ts';
import { computerWith, saves } from '../testing/scanned.ts';
import { findSites } from './index.ts';
import { parseShortcuts } from './steam-shortcuts.ts';

const SHORTCUT_ID = 3_000_000_001;
const USER = 'wine/drive_c/users/ann';
const listNotes = async (scan) => (await scan()).notes.map((note) => formatText(note));

/** Each gives the launcher's files for the game Lantern, which is installed in `install` and runs in `wine`. */
const LAUNCHERS = {
  'Lutris, by its database': (home) => ({
    '.local/share/lutris/pga.db': encodeTable('games', [
      { name: 'Lantern', slug: 'renamed', runner: 'wine', directory: join(home, 'install'), configpath: 'setup-17' },
      { name: 'Never installed', slug: 'other' },
    ]),
    '.config/lutris/games/setup-17.yml': 'game:\n  exe: game.exe\n  prefix: ~/wine\n',
  }),
  "Lutris, by the manifest's slug": () => ({
    '.config/lutris/games/the-lamp-17.yaml': 'game:\n  exe: ~/install/bin/x64/game.exe\n  prefix: ~/wine\n',
  }),
  'Heroic, for GOG': (home) => ({
    '.config/heroic/gog_store/installed.json': { installed: [{ appName: '9', install_path: join(home, 'install') }] },
    '.config/heroic/store_cache/gog_library.json': { games: [{ app_name: '9', title: 'Lantern', install: {} }] },
    '.config/heroic/GamesConfig/9.json': { 9: { winePrefix: '~/wine' }, version: 'v0' },
  }),
  'Heroic, for Amazon': (home) => ({
    '.config/heroic/nile_config/nile/installed.json': [{ id: 'amzn1', path: join(home, 'install') }],
    '.config/heroic/store_cache/nile_library.json': { library: [{ app_name: 'amzn1', title: 'Lantern' }] },
    '.config/heroic/GamesConfig/amzn1.json': { amzn1: { winePrefix: join(home, 'wine') } },
  }),
  Faugus: (home) => ({
    '.local/share/faugus-launcher/games.json': `\uFEFF${JSON.stringify([
      { title: 'LANTERN™', path: '~/install/Lantern/Binaries/Win64/game.exe', prefix: join(home, 'wine') },
      { title: 'No paths', path: null, prefix: '' },
    ])}`,
  }),
};

test.each(Object.keys(LAUNCHERS))('%s leads to the install and the prefix of a game', async (launcher) => {
  const { folders, scan } = computerWith(
    { Lantern: { ...saves('<base>/saves'), id: { lutris: 'the-lamp' } }, Harbour: saves('<winAppData>/Harbour') },
    (home) => ({
      ...LAUNCHERS[launcher](home),
      'install/saves/1': 'x',
      [`${USER}/AppData/Roaming/Harbour/1`]: 'x',
      [`${USER}/Documents/Lamp/1`]: 'x',
    }),
  );
  expect(await folders()).toEqual({ Lantern: ['install/saves'], Harbour: [`${USER}/AppData/Roaming/Harbour`] });
  const { found, notes } = await scan();
  expect([found.filter(({ doubt }) => doubt), notes]).toMatchObject([[{ name: 'Lantern', doubt: 'unlisted' }], []]);
});

test.each(['wine/drive_c/Lantern/game.exe', 'wine/game/game.exe'])(
  'the executable %s leads to its prefix',
  async (exe) => {
    const user = exe.includes('drive_c') ? USER : 'wine/prefix/drive_c/users/ann';
    const { folders } = computerWith(
      { Lantern: saves('<winAppData>/Lantern') },
      { '.config/lutris/games/a-1.yml': `game:\n  exe: ~/${exe}\n`, [`${user}/AppData/Roaming/Lantern/1`]: 'x' },
    );
    expect(await folders()).toEqual({ Lantern: [`${user}/AppData/Roaming/Lantern`] });
  },
);

test("a Flatpak's paths are also looked for in its own home directory", async () => {
  const sandbox = '.var/app/io.github.Faugus.faugus-launcher';
  const { folders } = computerWith(
    { Lantern: saves('<base>/saves') },
    {
      [`${sandbox}/config/faugus-launcher/games.json`]: [{ title: 'Lantern', path: '~/a/a.exe' }],
      [`${sandbox}/a/a.exe`]: 'x',
      [`${sandbox}/a/saves/1`]: 'x',
    },
  );
  expect(await folders()).toEqual({ Lantern: [`${sandbox}/a/saves`] });
});

test("Epic's second launcher is read past a line that is cut short, which is reported", async () => {
  const epic = '.local/share/com.epicgames.eglv2';
  const prefixSaves = `${epic}/compat/compatdata/art/pfx/drive_c/users/steamuser/AppData/Roaming/Lantern`;
  const { folders, scan } = computerWith({ Lantern: saves('<base>/saves', '<winAppData>/Lantern') }, (home) => ({
    [`${epic}/installations.jsonl`]: `{"version":1}\n${JSON.stringify({ itemId: 'a', artifactId: 'art', dir: join(home, 'e') })}\n{"item`,
    [`${epic}/cache/prod/catalog-cache.json`]: { items: { a: { item: { title: 'Lantern' } } } },
    'e/saves/1': 'x',
    [`${prefixSaves}/1`]: 'x',
  }));
  expect(await folders()).toEqual({ Lantern: [prefixSaves, 'e/saves'] });
  expect(await listNotes(scan)).toEqual([expect.stringContaining('installations.jsonl')]);
});

test("GOG's game/ is the install directory under any launcher, and Ren'Py's is not", async () => {
  const { folders } = computerWith(
    { Lantern: saves('<base>/save'), Novel: saves('<base>/save') },
    { 'Games/l/gameinfo': 'Lantern\n1.0\n', 'Games/l/game/save/1': 'x', 'Games/Novel/game/save/1': 'x' },
  );
  expect(await folders()).toEqual({ Lantern: ['Games/l/game/save'] });
});

describe('Steam', () => {
  test("a shortcut names a game's install and prefix, unless it starts in the home directory", async () => {
    const { folders } = computerWith(
      { Lantern: saves('<base>/saves'), Harbour: saves('<base>/saves'), 'No paths': { steam: { id: 1 } } },
      (home) => ({
        [`${STEAM}/userdata/11/config/shortcuts.vdf`]: encodeShortcuts(
          {
            appid: 1,
            AppName: 'Lantern',
            Exe: `"${join(home, 'l/a.exe')}"`,
            StartDir: `"${join(home, 'l')}"`,
            tags: {},
          },
          { appid: 2, appname: 'Harbour', exe: '"/usr/bin/flatpak" run', startdir: home },
          { appid: SHORTCUT_ID, AppName: 'No paths' },
        ),
        'l/saves/1': 'x',
        'saves/1': 'x',
        [`${protonUser(SHORTCUT_ID)}/Saved Games/np/1`]: 'x',
      }),
    );
    expect(await folders()).toEqual({
      Lantern: ['l/saves'],
      'No paths': [`${protonUser(SHORTCUT_ID)}/Saved Games/np`],
    });
  });

  test('a list of shortcuts that is cut inside an entry is refused with the offset', () => {
    const bytes = encodeShortcuts({ appid: SHORTCUT_ID, AppName: '灯笼', tags: { 0: 'favorite' } });
    expect(parseShortcuts(bytes)).toMatchObject([{ appId: SHORTCUT_ID, title: '灯笼' }]);
    for (let length = 1; length < bytes.length - 1; length++) {
      expect(() => parseShortcuts(bytes.subarray(0, length))).toThrow(/at byte \d+/);
    }
  });

  test("every id's cloud directory is found, except the client's own", async () => {
    const getCloud = (id) => `${STEAM}/userdata/11/${id}/remote`;
    const { folders, doubts } = computerWith(
      { Lantern: { steam: { id: 1 }, id: { steamExtra: [2] } } },
      {
        ...Object.fromEntries([1, 2, 3, 4, 7, 760].map((id) => [`${getCloud(id)}/1.sav`, 'x'])),
        [`${STEAM}/steamapps/appmanifest_3.acf`]: appManifest(3, 'Brand New', 'bn'),
        [`${STEAM}/steamapps/common/bn/a.exe`]: 'x',
      },
    );
    expect(await folders()).toEqual({ Lantern: [getCloud(1), getCloud(2)], 'Brand New': [getCloud(3)] });
    expect(await doubts()).toEqual({ Lantern: undefined, 'Brand New': undefined, 'Steam 4': 'unlisted' });
  });

  test('a Windows game that was never started has a prefix, in the library that holds the others', async () => {
    const install = (id, library, file, content = 'x') => ({
      [`${library}/steamapps/appmanifest_${id}.acf`]: appManifest(id, `G${id}`),
      [`${library}/steamapps/common/G${id}/${file}`]: content,
    });
    const { home, computer } = computerWith({}, (at) => ({
      [`${STEAM}/steamapps/libraryfolders.vdf`]: `"libraryfolders"\n{\n"1" ${JSON.stringify(join(at, 'card'))}\n"2" ${JSON.stringify(join(at, 'disk'))}\n}`,
      ...install(1, 'card', 'a.exe'),
      ...install(2, 'card', 'a.exe'),
      [`${protonUser(2)}/a`]: 'x',
      ...install(3, 'disk', 'a.exe'),
      ...install(4, 'disk', 'a.x86_64'),
      ...install(5, 'disk', 'game', '\x7fELF'),
    }));
    const sites = await findSites(computer, [], new DirectoryCache());
    const users = sites.flatMap(({ owner, user }) => (owner && user ? [[owner[0], user]] : []));
    expect(Object.fromEntries(users)).toEqual({
      'steam:1': join(home, protonUser(1)),
      'steam:2': join(home, protonUser(2)),
      'steam:3': join(home, protonUser(3, 'disk')),
    });
  });
});

describe("saves in a game's own prefix that the manifest misses", () => {
  const user = protonUser(7);
  const otherPrograms = {
    [`${user}/AppData/Roaming/Microsoft/Windows/a.dat`]: 'x',
    [`${user}/AppData/Local/Temp/a.dat`]: 'x',
    [`${user}/AppData/Local/Lamp/Saved/Config/Windows/Input.ini`]: 'x',
    [`${user}/AppData/Local/Lamp/Saved/Logs/Lamp.log`]: 'x',
  };
  const manifest = { Lantern: { ...saves('<winDocuments>/My Games/Lantern/Saves'), steam: { id: 7 } } };

  test.each([
    ['AppData/Roaming/Gull/Lamp', '<winAppData>/Gull/Lamp'],
    ['Documents/My Games/Lamp', '<winDocuments>/My Games/Lamp'],
    ['AppData/LocalLow/Gull/Lamp', '<winLocalAppDataLow>/Gull/Lamp'],
  ])("in %s are found under the game's title", async (path, key) => {
    const { scan } = computerWith(manifest, { ...otherPrograms, [`${user}/${path}/1.dat`]: 'x' });
    const { found } = await scan();
    expect(found).toMatchObject([
      { name: 'Lantern', title: 'Lantern', steam: 7, doubt: undefined, sources: [{ key }] },
    ]);
  });

  test.each([
    ['Documents/My Games/Lantern/Profiles/1.dat', ['<winDocuments>/My Games/Lantern']],
    ['Documents/My Games/Lantern/render.dat', []],
    ['Saved Games/Lamp/1.dat', ['<winSavedGames>/Lamp']],
  ])('beside known saves, %s is left to the user as %j', async (path, keys) => {
    const knownSave = `${user}/Documents/My Games/Lantern/Saves/1.dat`;
    const { scan } = computerWith(manifest, { ...otherPrograms, [knownSave]: 'x', [`${user}/${path}`]: 'x' });
    const offered = (await scan()).found.filter(({ doubt }) => doubt === 'unlisted');
    expect(offered.map(({ sources }) => sources[0].key)).toEqual(keys);
  });

  test("are not taken from a launcher's default prefix", async () => {
    const { doubts } = computerWith(manifest, {
      '.config/faugus-launcher/games.json': [{ title: 'Lantern', prefix: '~/Faugus/default' }],
      'Faugus/default/drive_c/users/ann/Documents/Taxes/2025.ods': 'x',
    });
    expect(await doubts()).toEqual({});
  });
});

test("an engine's find in an install takes the launcher's title", async () => {
  const { folders } = computerWith(
    { Other: saves('<xdgData>/Other') },
    {
      [`${STEAM}/steamapps/appmanifest_7.acf`]: appManifest(7, 'Lantern: The Last Light', 'ltll'),
      [`${STEAM}/steamapps/common/ltll/Game.exe`]: 'x',
      [`${STEAM}/steamapps/common/ltll/www/save/file1.rpgsave`]: 'x',
    },
  );
  expect(Object.keys(await folders())).toEqual(['Lantern: The Last Light']);
});

test("on Windows, finds Ubisoft's, EA's and Amazon's games on any drive, and VirtualStore's copies", async () => {
  const keys = {};
  const registry = async (key) => keys[key.split('\\').at(-1)]?.map((values) => new Map(Object.entries(values))) ?? [];
  const installed = ['From Ubisoft', 'From EA', 'From Amazon', 'Old', 'Word'];
  const virtualStore = 'AppData/Local/VirtualStore';
  const { home, computer, folders } = computerWith(
    {
      ...Object.fromEntries(installed.map((name) => [name, saves('<base>/s')])),
      Connect: saves('<root>/savegames/<storeUserId>/42'),
      'By path': saves('C:/Program Files/By path/s', '<winProgramData>/By path'),
      Low: saves('<winLocalAppData>Low/Gull/Low/s'),
    },
    (at) => ({
      'AppData/Local/Amazon Games/Data/Games/Sql/GameInstallInfo.sqlite': encodeTable('DbSet', [
        { ProductTitle: 'From Amazon', InstallDirectory: join(at, 'd/a') },
      ]),
      ...Object.fromEntries(['a', 'e', 'w', 'From Ubisoft'].map((name) => [`d/${name}/s/1`, 'x'])),
      'd/ubi/savegames/abc/42/1.save': 'x',
      'c/Program Files (x86)/Origin Games/Old/old.exe': 'x',
      [`${virtualStore}/Program Files (x86)/Origin Games/Old/s/1`]: 'x',
      [`${virtualStore}/Program Files/By path/s/1`]: 'x',
      [`${virtualStore}/ProgramData/By path/1`]: 'x',
      'AppData/LocalLow/Gull/Low/s/1': 'x',
    }),
    { platform: 'win32', registry },
  );
  computer.env = { SystemDrive: join(home, 'c') };
  keys.Launcher = [{ installdir: join(home, 'd/ubi/') }, {}, { installdir: join(home, 'd/From Ubisoft/') }];
  keys.Uninstall = [
    { publisher: 'Electronic Arts, Inc.', displayname: 'From EA™', installlocation: join(home, 'd/e') },
    { publisher: 'Other', displayname: 'Word', installlocation: join(home, 'd/w') },
  ];
  expect(await folders()).toEqual({
    'From Ubisoft': ['d/From Ubisoft/s'],
    'From EA': ['d/e/s'],
    'From Amazon': ['d/a/s'],
    Connect: ['d/ubi/savegames/abc/42'],
    Old: [`${virtualStore}/Program Files (x86)/Origin Games/Old/s`],
    'By path': [`${virtualStore}/Program Files/By path/s`, `${virtualStore}/ProgramData/By path`],
    Low: ['AppData/LocalLow/Gull/Low/s'],
  });
});

test("a manifest's path to a Game Pass container leads to the account's directory", async () => {
  const wgs = 'Packages/Gull.Lantern_x/SystemAppData/wgs';
  const account = `AppData/Local/${wgs}/000900000254A507_ECED0100ED114094AF25077B0598D10C`;
  const { folders } = computerWith(
    { Lantern: saves(`<winLocalAppData>/${wgs}/0009000000B904E5_00/8FC1BBA5`) },
    { [`${account}/containers.index`]: 'x', [`${account}/0A/container.1`]: 'x' },
  );
  expect(await folders()).toEqual({ Lantern: [account] });
});

test
  .skipIf(onWindows)
  .each([
    '.local/share/Lantern',
    '.local/share/Lantern/saves',
    '.local/share/Lantern/saves/slot1',
    `${STEAM}/steamapps`,
    '.config/unity3d/Gull',
    '.config/unity3d/Gull/Harbour',
  ])('the unreadable directory %s is named once', async (path) => {
  // The first scan loads modules that an ordinary user may not be able to read.
  await computerWith({ A: saves('<xdgData>/A') }).scan();
  asOrdinaryUser();
  const { home, scan } = computerWith(
    { Lantern: saves('<xdgData>/Lantern/saves') },
    {
      '.local/share/Lantern/saves/slot1/a': 'x',
      [`${STEAM}/steamapps/common/A/a`]: 'x',
      '.config/unity3d/Gull/Harbour/1.json': '{}',
    },
  );
  chmodSync(join(home, path), 0);
  onTestFinished(() => chmodSync(join(home, path), 0o700));
  const notes = await listNotes(scan);
  expect(notes).toEqual([expect.stringContaining(join(home, path))]);
});
