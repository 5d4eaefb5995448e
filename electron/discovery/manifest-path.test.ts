import { posix } from 'node:path';
import { expect, test } from 'vitest';
import { STEAM } from './testing/computer.ts';
import { computerWith, saves } from './testing/scanned.ts';

const ID = '76561198000000001';
const WINE = '.wine/drive_c/users/me';

test.each([
  ['<xdgData>/A/[steamID64]', `.local/share/A/${ID}/1.sav`],
  ["<xdgData>/A/[player's SteamID64]", `.local/share/A/${ID}/1.sav`],
  ['<xdgData>/A/{64bitSteamID}/*.sav', `.local/share/A/${ID}/1.sav`],
  ['<xdgData>/A/(UserID)/Savegames', `.local/share/A/${ID}/Savegames/1.sav`],
  ['<xdgData>/A/"string of numbers"', `.local/share/A/${ID}/1.sav`],
  ['<xdgData>/A/Steam Saves($SteamID)/local', `.local/share/A/Steam Saves (${ID})/local/1.sav`],
  ['<xdgData>/A/save[x].txt', '.local/share/A/save0.txt'],
  ['<xdgData>/A/%profile_name%/saves', '.local/share/A/Ann/saves/1.sav', '.local/share/A'],
  ['<xdgData>/A/{random}/a.sol', '.local/share/A/K7QX2M/a.sol', '.local/share/A'],
  ['<home>/[username]/.config/A', '.config/A/1.sav'],
  ['"~/.config/A"', '.config/A/1.sav'],
  ['/home/username/.config/A', '.config/A/1.sav'],
  ["C:/Users/[User's Name]/AppData/LocalLow/A", `${WINE}/AppData/LocalLow/A/1.sav`],
  ['$USER/AppData/Local/A', `${WINE}/AppData/Local/A/1.sav`],
  ['AppData/Local/A', `${WINE}/AppData/Local/A/1.sav`],
  ['My Documents/My Games/A', `${WINE}/Documents/My Games/A/1.sav`],
  ['D:/SteamLibrary/steamapps/common/B/save', `${STEAM}/steamapps/common/B/save/1.sav`],
])('%s finds %s', async (...[path, file, folder = posix.dirname(file)]) => {
  expect(await computerWith({ A: saves(path) }, { [file]: 'x' }).folders()).toEqual({ A: [folder] });
});

test.each(['A[Steam]', 'A (x64)', 'A [white label]', 'A (Random Edition)'])('%s is a name', async (name) => {
  const files = { [`.local/share/Gull/${name}/1.sav`]: 'x', '.local/share/Gull/A 12345/1.sav': 'x' };
  const { folders } = computerWith({ A: saves(`<xdgData>/Gull/${name}`) }, files);
  expect(await folders()).toEqual({ A: [`.local/share/Gull/${name}`] });
});
