import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { formatText } from '../../../shared/messages/format.ts';
import * as made from '../../formats/consoles/testing/saves.ts';
import { appManifest, put, STEAM } from '../testing/computer.ts';
import { computerWith, saves } from '../testing/scanned.ts';
import { parseConfig } from './config-file.ts';
import { findTitlesIn } from './search.ts';

const MANIFEST = { Other: saves('<home>/other') };
const MAC = 'Library/Application Support';
const card = made.createPs1Card(made.createPs1Save('BASLUS-00001A', 'Save 1'));
const prefixPaths = (directory, files) =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [`${directory}/${path}`, content]));

/** The files in each emulator's data directory, its title's key, name and system, and that directory on each platform. */
const EMULATORS = {
  RetroArch: {
    files: { 'retroarch.cfg': '', 'saves/Gambatte/Lantern.srm': 'a' },
    title: ['emulated:rom:Lantern', 'Lantern', 'Game Boy'],
    linux: ['.config/retroarch', '.var/app/org.libretro.RetroArch/config/retroarch', 'Games/RetroArch'],
    win32: ['AppData/Roaming/RetroArch', 'AppData/Roaming/EmuDeck/Emulators/RetroArch'],
  },
  DuckStation: {
    files: { 'settings.ini': '[MemoryCards]\nDirectory = cards', 'cards/Lantern (USA)_1.mcd': card },
    title: ['emulated:ps1:SLUS-00001', 'Lantern (USA)', 'PlayStation'],
    linux: ['.local/share/duckstation', '.var/app/org.duckstation.DuckStation/config/duckstation'],
    win32: ['Documents/DuckStation', 'AppData/Local/DuckStation', 'Desktop/duckstation-windows-x64'],
    darwin: [`${MAC}/DuckStation`],
  },
  PCSX2: {
    files: {
      'inis/PCSX2.ini': '[Folders]\r\nMemoryCards = my cards\r\n',
      'my cards/Mcd001.ps2/_pcsx2_superblock': 'a',
      'my cards/Mcd001.ps2/BASLUS-20001A/icon.sys': made.createIconSys('Lantern'),
    },
    title: ['emulated:ps2:SLUS-20001', 'Lantern', 'PlayStation 2'],
    linux: ['.config/PCSX2', '.var/app/net.retrodeck.retrodeck/config/PCSX2'],
    win32: ['Documents/PCSX2', 'Emulators/PCSX2-Qt'],
    darwin: [`${MAC}/PCSX2`],
  },
  Dolphin: {
    files: { 'GC/USA/Card A/imported.gci': made.createGci('GLNE', 'Lantern') },
    title: ['emulated:dolphin:GLNE', 'Lantern', 'GameCube'],
    linux: ['.local/share/dolphin-emu', '.dolphin-emu', '.var/app/org.DolphinEmu.dolphin-emu/data/dolphin-emu'],
    win32: ['AppData/Roaming/Dolphin Emulator', 'Documents/Dolphin Emulator', 'Emulators/Dolphin-x64/User'],
    darwin: [`${MAC}/Dolphin`],
  },
  PPSSPP: {
    files: { 'PSP/SAVEDATA/ULUS10001DATA/PARAM.SFO': made.createParamSfo({ TITLE: 'Lantern' }) },
    title: ['emulated:psp:ULUS10001', 'Lantern', 'PSP'],
    linux: ['.config/ppsspp', '.var/app/org.ppsspp.PPSSPP/config/ppsspp'],
    win32: ['Documents/PPSSPP', 'Downloads/ppsspp_win/memstick'],
    darwin: ['.config/ppsspp'],
  },
  RPCS3: {
    files: {
      'vfs.yml': '$(EmulatorDir): ""\n/dev_hdd0/: $(EmulatorDir)disk/\n',
      'disk/home/00000001/savedata/BLUS30001-AUTO/PARAM.SFO': made.createParamSfo({ TITLE: 'Lantern' }),
    },
    title: ['emulated:ps3:BLUS30001', 'Lantern', 'PlayStation 3'],
    linux: ['.config/rpcs3', '.var/app/net.rpcs3.RPCS3/config/rpcs3'],
    win32: ['Emulators/rpcs3'],
    darwin: [`${MAC}/rpcs3`],
  },
  mGBA: {
    files: { 'config.ini': '[ports.qt]\nsavegamePath=saves\n', 'saves/Lantern.sav': 'a' },
    title: ['emulated:rom:Lantern', 'Lantern', 'Game Boy Advance'],
    linux: ['.config/mgba', '.var/app/io.mgba.mGBA/config/mgba'],
    win32: ['AppData/Roaming/mGBA', 'Desktop/mGBA-0.10.5-win64'],
    darwin: ['.config/mgba'],
  },
  melonDS: {
    files: {
      'melonDS.toml': 'RecentROM = [\n  "roms/Lantern.nds",\n]',
      'roms/Lantern.nds': 'a',
      'roms/Lantern.sav': 'a',
    },
    title: ['emulated:rom:Lantern', 'Lantern', 'Nintendo DS'],
    linux: ['.config/melonDS', '.var/app/net.kuribo64.melonDS/config/melonDS'],
    win32: ['AppData/Local/melonDS', 'Emulators/melonDS'],
    darwin: ['Library/Preferences/melonDS'],
  },
  Ryujinx: {
    files: {
      'bis/user/save/0000000000000007/ExtraData0': made.createSwitchExtraData('0100000000010000'),
      'bis/user/save/0000000000000007/0/File1.bin': 'a',
      'games/0100000000010000/gui/metadata.json': { title: 'Lantern' },
    },
    title: ['emulated:switch:0100000000010000', 'Lantern', 'Switch'],
    linux: ['.config/Ryujinx', '.var/app/io.github.ryubing.Ryujinx/config/Ryujinx'],
    win32: ['AppData/Roaming/Ryujinx', 'Emulators/Ryujinx/portable'],
    darwin: [`${MAC}/Ryujinx`],
  },
};
const CASES = Object.entries(EMULATORS).flatMap(([name, emulator]) =>
  ['linux', 'win32', 'darwin'].flatMap((platform) => (emulator[platform] ?? []).map((path) => [name, platform, path])),
);

// The directories of the other platforms follow the same rules, and Wine is slow.
const TESTED_CASES = CASES.filter(([, platform]) => process.platform !== 'win32' || platform === 'win32');

test.each(TESTED_CASES)('%s on %s is found in %s', async (emulatorName, platform, directory) => {
  const { files, title } = EMULATORS[emulatorName];
  const { found, notes } = await computerWith(MANIFEST, prefixPaths(directory, files), { platform }).scan();
  expect(found.map(({ key, name, system, via }) => [key, name, system, via[0]])).toEqual([[...title, emulatorName]]);
  expect(notes).toEqual([]);
});

test("RetroArch's playlists give the system, and lead to saves beside the ROMs", async () => {
  const { scan } = computerWith(
    MANIFEST,
    (home) => ({
      [`${MAC}/RetroArch/config/retroarch.cfg`]: 'savefiles_in_content_dir = "true"\nplaylist_directory = "~/lists"',
      'lists/a.lpl': {
        items: [{ path: `${join(home, 'roms/Ember.zip')}#Ember.ws`, db_name: 'Bandai - WonderSwan.lpl' }],
      },
      'roms/Ember.zip': 'rom',
      'roms/Ember.srm': 'a',
      'Documents/RetroArch/states/Lantern.state': 'b',
    }),
    { platform: 'darwin' },
  );
  const systems = Object.fromEntries((await scan()).found.map(({ name, system, files }) => [name, [system, files]]));
  expect(systems).toEqual({ Ember: ['WonderSwan', 1], Lantern: [undefined, 1] });
});

test("Steam's RetroArch yields its titles, and is no game itself", async () => {
  const { folders } = computerWith(MANIFEST, {
    [`${STEAM}/steamapps/appmanifest_1118310.acf`]: appManifest(1_118_310, 'RetroArch'),
    ...prefixPaths(`${STEAM}/steamapps/common/RetroArch`, {
      'retroarch.exe': 'MZ',
      'retroarch.cfg': 'savefile_directory = ":\\saves"',
      'saves/Lantern.srm': 'a',
    }),
  });
  expect(await folders()).toEqual({ Lantern: [`${STEAM}/steamapps/common/RetroArch/saves`] });
});

test.skipIf(process.platform === 'win32')("RetroDECK's links and sandbox paths are followed", async () => {
  const sandbox = '.var/app/net.retrodeck.retrodeck';
  const { home, folders } = computerWith(MANIFEST, {
    [`${sandbox}/config/retroarch/retroarch.cfg`]: 'savefile_directory = "/var/data/saves"',
    [`${sandbox}/data/saves/snes/Ember.srm`]: 'a',
    'retrodeck/saves/gc/dolphin/US/Card A/01-GLNE-a.gci': made.createGci('GLNE', 'Lantern'),
  });
  mkdirSync(join(home, sandbox, 'data/dolphin-emu/GC'), { recursive: true });
  symlinkSync(join(home, 'retrodeck/saves/gc/dolphin/US'), join(home, sandbox, 'data/dolphin-emu/GC/USA'));
  expect(await folders()).toEqual({
    Ember: [`${sandbox}/data/saves/snes`],
    Lantern: ['retrodeck/saves/gc/dolphin/US/Card A'],
  });
});

test("the directories in a core's or a game's own settings are searched", async () => {
  const { folders } = computerWith(MANIFEST, {
    ...prefixPaths('.config/retroarch', {
      'retroarch.cfg': 'savefile_directory = "~/all"\nsavestate_directory = "~/all"',
      'config/Gambatte/Gambatte.cfg': 'savefile_directory = "~/handheld"',
      'config/Snes9x/Comet.cfg': 'savestate_directory = "~/comet"',
    }),
    'handheld/Gambatte/Dune.srm': 'a',
    'comet/Snes9x/Comet.state': 'b',
    '.local/share/duckstation/settings.ini': '',
    '.local/share/duckstation/gamesettings/SLUS-00001.ini': '[MemoryCards]\nCard1Path = ../own/Lantern_1.mcd',
    '.local/share/duckstation/own/Lantern_1.mcd': card,
  });
  expect(await folders()).toEqual({
    Comet: ['comet/Snes9x'],
    Dune: ['handheld/Gambatte'],
    Lantern: ['.local/share/duckstation/own/Lantern_1.mcd'],
  });
});

test('saves are found beside archived and compressed ROMs', async () => {
  const paths = 'a/Lantern.7z a/Lantern.sav b/pack.zip b/Ember.sav b/Dune.nds.zst b/Dune.sav b/Other.sav';
  const { home, catalog, computer, folders } = computerWith(MANIFEST, {
    '.config/mgba/qt.ini': '[mru]\n0=~/a/Lantern.7z',
    '.config/melonDS/melonDS.toml': 'RecentROM = ["~/b/pack.zip|roms/Ember.nds"]',
    ...Object.fromEntries(paths.split(' ').map((path) => [path, 'a'])),
  });
  expect(await folders()).toEqual({ Lantern: ['a'], Ember: ['b'], Dune: ['b'] });

  async function listTitlesIn(name, archive = 'rom') {
    put(join(home, name), { 'Comet.zip': archive, 'Comet.sav': 'a' });
    return (await findTitlesIn(catalog, join(home, name), computer)).titles.map(({ system, files }) => [system, files]);
  }
  expect(await listTitlesIn('nds')).toEqual([['Nintendo DS', 1]]);
  expect(await listTitlesIn('other')).toEqual([]);
  const zipMember = (name) => zipSync({ [name]: new Uint8Array(9) });
  expect(await listTitlesIn('handheld', zipMember('Comet (USA).gbc'))).toEqual([['Game Boy', 1]]);
  expect(await listTitlesIn('factory', zipMember('level.dat'))).toEqual([]);
});

test('ROMs of one name for two systems are two titles', async () => {
  const { home, scan } = computerWith(MANIFEST, { '.config/retroarch/retroarch.cfg': '' });
  put(join(home, '.config/retroarch/saves'), { 'Gambatte/Tetris.srm': 'a', 'FCEUmm/Tetris.srm': 'b' });
  const keys = (await scan()).found.map(({ key }) => key);
  expect(keys.sort()).toEqual(['emulated:rom:Tetris/Game Boy', 'emulated:rom:Tetris/NES']);
});

test('a file of no title and a corrupt configuration are reported, and hold nothing up', async () => {
  const { found, notes } = await computerWith(MANIFEST, {
    ...prefixPaths('.config/retroarch', { 'retroarch.cfg': '', 'saves/Lantern.srm': 'a', 'saves/odd.xyz': 'b' }),
    '.config/melonDS/melonDS.toml': 'RecentROM = [',
  }).scan();
  expect(found.map(({ name }) => name)).toEqual(['Lantern']);
  expect(notes.map((note) => formatText(note, 'en'))).toEqual([
    expect.stringContaining('melonDS.toml'),
    expect.stringMatching(/1 entry belongs to no title.*odd\.xyz/),
  ]);
});

test('a configuration is read with any line ending, and its values may contain separators', () => {
  const config = parseConfig('# a = 1\rtop = "x = y" # note\r\n[Folders]\nPath = C:\\a;b #1\n');
  expect(Object.fromEntries(config)).toEqual({ top: 'x = y', 'folders.path': 'C:\\a;b #1' });
});
