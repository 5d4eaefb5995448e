import { put } from '../electron/discovery/testing/computer.ts';
import * as made from '../electron/formats/consoles/testing/saves.ts';

/** 2,000 titles: 1,400 in one directory of RetroArch, half of them with a state, and 200 in each of three emulators. */
export function plantTitles(home) {
  const files = {
    '.config/retroarch/retroarch.cfg': 'sort_savefiles_enable = "false"\nsort_savestates_enable = "false"',
    '.local/share/duckstation/settings.ini': '',
  };
  for (let index = 0; index < 1400; index++) {
    files[`.config/retroarch/saves/Cartridge ${index} (USA).srm`] = Buffer.alloc(8192, index);
    for (const suffix of index % 2 ? ['state', 'state.png'] : []) {
      files[`.config/retroarch/states/Cartridge ${index} (USA).${suffix}`] = Buffer.alloc(4096, index);
    }
  }
  for (let index = 0; index < 200; index++) {
    const serial = 10_000 + index;
    const card = made.createPs1Card(made.createPs1Save(`BASLUS-${serial}A`, 'Save'));
    files[`.local/share/duckstation/memcards/Disc ${index} (USA)_1.mcd`] = card;
    files[`.config/ppsspp/PSP/SAVEDATA/ULUS${serial}DATA/PARAM.SFO`] = made.createParamSfo({ TITLE: `UMD ${index}` });
    files[`.config/ppsspp/PSP/SAVEDATA/ULUS${serial}DATA/DATA.BIN`] = Buffer.alloc(4096, index);
    const gameCode = `G${index.toString(36).toUpperCase().padStart(2, '0')}E`;
    const gci = made.createGci(gameCode, `Cube ${index}`);
    files[`.local/share/dolphin-emu/GC/USA/Card ${index % 2 ? 'A' : 'B'}/01-${gameCode}-save.gci`] = gci;
  }
  put(home, files);
}
