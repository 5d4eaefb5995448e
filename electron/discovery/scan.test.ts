import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { formatText } from '../../shared/messages/format.ts';
import { readRegistry } from './registry.ts';
import { updateSettings } from './settings.ts';
import { appManifest, protonUser, STEAM } from './testing/computer.ts';
import { plantGames, readSampleManifest, sampleManifest } from './testing/plant.ts';
import { computerWith, saves } from './testing/scanned.ts';

const onWindows = process.platform === 'win32';

test('finds a game by its files, installed or not, and none whose files are not there', async () => {
  const { folders } = computerWith(
    {
      Lantern: saves('<xdgData>/Lantern/saves', '<winAppData>/Lantern'),
      Harbour: saves('<home>/.config/unity3d/Gull/Harbour/*.sav'),
      'Other ending': saves('<xdgData>/Ending/*.sav'),
      'Only a log': saves('<xdgData>/Logged'),
      Absent: saves('<xdgData>/Absent', 'Unknown.'),
    },
    {
      '.local/share/Lantern/saves/1.json': '{}',
      '.config/unity3d/Gull/Harbour/a.SAV': 'x',
      '.local/share/Ending/readme.md': 'x',
      '.local/share/Logged/Player.log': 'x',
    },
  );
  expect(await folders()).toEqual({
    Lantern: ['.local/share/Lantern/saves'],
    Harbour: ['.config/unity3d/Gull/Harbour'],
  });
});

test("follows Steam's libraries, also Flatpak's, into installs, Proton prefixes and the cloud folder", async () => {
  const flatpak = '.var/app/com.valvesoftware.Steam';
  const steam = `${flatpak}/${STEAM}`;
  const { folders } = computerWith(
    {
      Installed: { ...saves('<base>/save'), steam: { id: 1 } },
      Proton: { ...saves('<winDocuments>/My Games/Proton/*.sav'), steam: { id: 2 } },
      Stranger: saves('<winDocuments>/My Games/Proton'),
      Uninstalled: { ...saves('<base>/*.sav'), installDir: { Left: {} } },
      Cloud: { steam: { id: 4 } },
      Shortcut: saves('<winLocalAppData>/../LocalLow/Gull/Shortcut'),
      Sandboxed: saves('<xdgData>/Sandboxed'),
    },
    (home) => ({
      [`${steam}/steamapps/libraryfolders.vdf`]: `"libraryfolders"\n{\n"1"\n{\n"path" ${JSON.stringify(join(home, 'card [1]'))}\n}\n}`,
      'card [1]/steamapps/appmanifest_1.acf': appManifest(1, 'Another name', 'inst'),
      'card [1]/steamapps/common/inst/Save/1.dat': 'x',
      'card [1]/steamapps/common/Left/1.sav': 'x',
      [`${protonUser(2, 'card [1]')}/Documents/my games/PROTON/1.sav`]: 'x',
      [`${protonUser(3141592653, steam)}/AppData/LocalLow/Gull/Shortcut/1.sav`]: 'x',
      [`${steam}/userdata/77/4/remote/1.sav`]: 'x',
      [`${flatpak}/.local/share/Sandboxed/1.sav`]: 'x',
    }),
  );
  expect(await folders()).toEqual({
    Installed: ['card [1]/steamapps/common/inst/Save'],
    Uninstalled: ['card [1]/steamapps/common/Left'],
    Proton: [`${protonUser(2, 'card [1]')}/Documents/my games/PROTON`],
    Shortcut: [`${protonUser(3141592653, steam)}/AppData/LocalLow/Gull/Shortcut`],
    Cloud: [`${steam}/userdata/77/4/remote`],
    Sandboxed: [`${flatpak}/.local/share/Sandboxed`],
  });
});

test('knows Wine, Heroic, Lutris and GOG, and names a launcher file that it cannot read', async () => {
  const inPrefix = ['Wine', 'Heroic', 'Lutris'];
  const installed = ['Epic Game', 'Lutris Game', 'Linux GOG', 'Prefix GOG'];
  const { folders, scan } = computerWith(
    {
      ...Object.fromEntries(inPrefix.map((name) => [name, saves(`<winAppData>/${name}`)])),
      ...Object.fromEntries(installed.map((name) => [name, saves('<base>/saves')])),
      'GOG Game': { ...saves('<base>/saves'), gog: { id: 12 } },
    },
    (home) => ({
      '.wine/drive_c/users/ann/Application Data/Wine/1': 'x',
      '.wine/drive_c/GOG Games/Prefix GOG/saves/1': 'x',
      '.config/heroic/GamesConfig/a.json': { a: { winePrefix: join(home, 'h') }, version: 'v0' },
      '.config/heroic/GamesConfig/broken.json': '{',
      'h/pfx/drive_c/users/steamuser/AppData/Roaming/Heroic/1': 'x',
      '.config/heroic/legendaryConfig/legendary/installed.json': {
        a: { title: 'Epic Game™', install_path: join(home, 'e') },
      },
      'e/saves/1': 'x',
      '.config/heroic/gog_store/installed.json': { installed: [{ appName: '12', install_path: join(home, 'g') }] },
      'g/saves/1': 'x',
      '.local/share/lutris/games/lutris-game-1700.yml': 'game:\n  prefix: ~/l\n  exe: drive_c/x/game.exe\n',
      'l/drive_c/users/ann/AppData/Roaming/Lutris/1': 'x',
      'l/drive_c/x/saves/1': 'x',
      'GOG Games/Linux GOG/game/saves/1': 'x',
    }),
  );
  expect(Object.keys(await folders()).sort()).toEqual([...inPrefix, ...installed, 'GOG Game'].sort());
  expect((await scan()).notes.map((text) => formatText(text))).toEqual([expect.stringContaining('broken.json')]);
});

test("takes a folder that the user adds for what it is, and a game's own manifest", async () => {
  const { home, catalog, folders } = computerWith(
    { Copied: saves('<base>/saves'), Old: saves('<winDocuments>/Old') },
    {
      'disk/games/Copied/saves/1': 'x',
      'disk/games/Indie/.ludusavi.yaml': 'Indie:\n  files:\n    <base>/a.sav: {}\n    <xdgData>/indie: {}\n',
      'disk/games/Indie/a.sav': 'x',
      '.local/share/indie/b.sav': 'x',
      'windows/Users/Ann/Documents/Old/1': 'x',
    },
  );
  expect(await folders()).toEqual({});
  updateSettings(catalog.home, () => ({ roots: [join(home, 'disk/games'), join(home, 'windows')] }));
  expect(await folders()).toEqual({
    Copied: ['disk/games/Copied/saves'],
    Indie: ['.local/share/indie', 'disk/games/Indie'],
    Old: ['windows/Users/Ann/Documents/Old'],
  });
});

test("on Windows, asks where Documents is, and knows GOG's and Epic's installs", async () => {
  const keys = {};
  const registry = async (key) => keys[key.split('\\').at(-1)]?.map((values) => new Map(Object.entries(values))) ?? [];
  const { home, computer, folders } = computerWith(
    {
      Moved: saves('<winDocuments>/Moved'),
      Unity: saves('<home>/AppData/LocalLow/Gull/Unity Game'),
      'From GOG': { ...saves('<base>/s'), gog: { id: 5 } },
      'From Epic': saves('<base>/s'),
      'From Steam': { ...saves('<base>/s'), steam: { id: 6 } },
    },
    (at) => ({
      'OneDrive/文档/Moved/1': 'x',
      'AppData/LocalLow/Gull/Unity Game/1': 'x',
      'g/s/1': 'x',
      'e/s/1': 'x',
      'pd/Epic/EpicGamesLauncher/Data/Manifests/A.item': { DisplayName: 'From Epic', InstallLocation: join(at, 'e') },
      'st/steamapps/appmanifest_6.acf': appManifest(6, 'R'),
      'st/steamapps/common/R/s/1': 'x',
    }),
    { platform: 'win32', registry },
  );
  computer.env = { ProgramData: join(home, 'pd'), SystemDrive: join(home, 'c') };
  keys['User Shell Folders'] = [{ personal: join(home, 'OneDrive/文档') }];
  keys.Games = [{}, { gameid: '5', path: join(home, 'g') }];
  keys.Steam = [{ steampath: join(home, 'st') }];
  expect(await folders()).toEqual({
    Moved: ['OneDrive/文档/Moved'],
    Unity: ['AppData/LocalLow/Gull/Unity Game'],
    'From GOG': ['g/s'],
    'From Epic': ['e/s'],
    'From Steam': ['st/steamapps/common/R/s'],
  });
});

test.runIf(onWindows)("reads the real registry's values in any script, with their variables", async () => {
  const key = `HKCU\\Software\\SlotkeeperTest${process.pid}`;
  onTestFinished(() => void execFileSync('reg', ['delete', key, '/f']));
  execFileSync('reg', ['add', key, '/v', 'Personal', '/t', 'REG_EXPAND_SZ', '/d', '%USERPROFILE%\\OneDrive\\文档']);
  execFileSync('reg', ['add', `${key}\\1`, '/v', 'path', '/d', 'D:\\Spiele\\Größe']);
  expect((await readRegistry(key)).map(Object.fromEntries)).toEqual([
    { personal: `${process.env.USERPROFILE}\\OneDrive\\文档` },
    { path: 'D:\\Spiele\\Größe' },
  ]);
  expect(await readRegistry(`${key}\\none`)).toEqual([]);
});

test("an account's folder is a source, and names with brackets and braces are names", async () => {
  const { folders } = computerWith(
    {
      Accounts: saves('<xdgData>/A/<storeUserId>/*.sav'),
      Profiles: saves('<xdgData>/P/<storeUserId>/*.sav'),
      'Event[0]': saves('<xdgData>/Event[0]'),
      Braces: saves('<xdgData>/B/{a,b} (1)+.sav'),
    },
    {
      '.local/share/A/76561198000000001/1.sav': 'x',
      '.local/share/P/Ann/1.sav': 'x',
      '.local/share/Event[0]/1': 'x',
      '.local/share/B/{a,b} (1)+.sav': 'x',
    },
  );
  expect(await folders()).toEqual({
    Accounts: ['.local/share/A/76561198000000001'],
    Profiles: ['.local/share/P'],
    'Event[0]': ['.local/share/Event[0]'],
    Braces: ['.local/share/B'],
  });
});

test.runIf(process.platform === 'linux')('looks into each spelling of a folder', async () => {
  const [proton, wine] = [protonUser(7), '.wine/drive_c/users/me'];
  const { folders } = computerWith(
    {
      Lantern: { ...saves('<winDocuments>/My Games/Lantern/Saves'), steam: { id: 7 } },
      Harbour: saves('<winDocuments>/My Games/Harbour/*.sav'),
    },
    {
      [`${proton}/Documents/My Games/Lantern/Saves/1.sav`]: 'x',
      [`${proton}/Documents/my games/lantern/saves/2.sav`]: 'x',
      [`${wine}/Documents/My Games/Other/1.sav`]: 'x',
      [`${wine}/Documents/my games/harbour/1.sav`]: 'x',
    },
  );
  expect(await folders()).toEqual({
    Lantern: [`${proton}/Documents/My Games/Lantern/Saves`, `${proton}/Documents/my games/lantern/saves`],
    Harbour: [`${wine}/Documents/my games/harbour`],
  });
});

test("reads a shell's variables, Flash's paths, and a Lutris file without a game", async () => {
  const { folders, scan } = computerWith(
    { Lantern: saves('$XDG_DATA_HOME/lantern'), Harbour: saves('<home>/Flash/localhost/<base>/Harbour.exe/a.sol') },
    {
      '.local/share/lantern/1.sav': 'x',
      'Flash/localhost/Games/Harbour/Harbour.exe/a.sol': 'x',
      '.local/share/lutris/games/empty-1.yml': 'game:\nsystem: {}',
    },
  );
  expect(await folders()).toEqual({ Lantern: ['.local/share/lantern'], Harbour: ['Flash/localhost'] });
  expect((await scan()).notes).toEqual([]);
});

test('a path that takes in a Steam library or a Wine prefix is questioned', async () => {
  const { doubts } = computerWith(
    { Library: saves('<xdgData>/Steam'), Prefix: saves('<home>/.wine/drive_c'), Own: saves('<xdgData>/Steam/own') },
    { [`${STEAM}/steamapps/common/A/a.pak`]: 'x', [`${STEAM}/own/1.sav`]: 'x', '.wine/drive_c/users/me/a.doc': 'x' },
  );
  expect(await doubts()).toEqual({ Library: 'shared-folder', Prefix: 'shared-folder', Own: undefined });
});

test("without a manifest, the engines' usual places still work", async () => {
  const { folders, scan } = computerWith('<html>Not found</html>', {
    '.config/unity3d/Gull/Harbour/1.json': '{}',
    'Games/Quest/Game.exe': 'x',
    'Games/Quest/www/save/file1.rpgsave': 'x',
    'Games/Manuals/a.pdf': 'x',
  });
  expect(await folders()).toEqual({ Harbour: ['.config/unity3d/Gull/Harbour'], Quest: ['Games/Quest/www/save'] });
  expect(formatText((await scan()).notes[0])).toMatch(/manifest\.yaml: This is no list of games/);
});

test.runIf(!onWindows)(
  'finds all of 300 games planted from the real manifest',
  { tags: 'real-saves', timeout: 60_000 },
  async () => {
    const { home, scan } = computerWith({ None: saves('<xdgData>/none') });
    const planted = plantGames(home, readSampleManifest(), 300);
    const { found } = await scan({ manifest: sampleManifest });
    const sure = found.filter(({ doubt }) => !doubt).map(({ name }) => name);
    expect(sure.sort()).toEqual([...planted.keys()].sort());
    expect(planted.size).toBe(300);
  },
);
