// The system of a cartridge or disc, from the names around its save.

/** Extensions of ROMs, directory names of EmuDeck and RetroDECK, and RetroArch's playlists. */
const SYSTEM_HINTS = {
  'Game Boy': 'gb, gbc, sgb, game boy color',
  'Game Boy Advance': 'gba, agb',
  'Nintendo DS': 'nds, dsi',
  NES: 'fds, famicom, nintendo entertainment system',
  'Super Nintendo': 'snes, sfc, smc, snesna, super nintendo entertainment system',
  'Nintendo 64': 'n64, z64, v64',
  GameCube: 'gc, gcm',
  'Mega Drive': 'md, gen, smd, genesis, megadrive, mega drive - genesis',
  'Master System': 'sms, mastersystem, master system - mark iii',
  'Game Gear': 'gg, gamegear',
  'Mega-CD': 'segacd, megacd, mega-cd - sega cd',
  Saturn: 'sega saturn',
  Dreamcast: 'gdi',
  'PC Engine': 'pce, pcengine, tg16, pc engine - turbografx 16',
  PlayStation: 'psx, ps1',
  'PlayStation 2': 'ps2',
  PSP: 'playstation portable',
  Arcade: 'fbneo',
};

/** RetroArch's cores, by the names of their directories. */
const CORES = {
  'Game Boy': 'gambatte, sameboy, gearboy, tgb dual',
  'Game Boy Advance': 'gpsp, vba next, vba-m, mgba',
  'Nintendo DS': 'melonds, melonds ds, desmume, desmume 2015',
  NES: 'fceumm, nestopia, mesen, quicknes',
  'Super Nintendo': 'snes9x, snes9x 2010, bsnes, bsnes-hd beta, mesen-s',
  'Nintendo 64': 'mupen64plus-next, parallel n64',
  'Mega Drive': 'genesis plus gx, picodrive, blastem',
  Saturn: 'beetle saturn, yabause, kronos',
  Dreamcast: 'flycast',
  'PC Engine': 'beetle pce, beetle pce fast',
  PlayStation: 'pcsx-rearmed, beetle psx, beetle psx hw, swanstation, duckstation',
  'PlayStation 2': 'lrps2',
  PSP: 'ppsspp',
  Arcade: 'mame, finalburn neo, mame 2003-plus',
};

const listPairs = (table: Record<string, string>) =>
  Object.entries(table).flatMap(([system, names]) => names.split(', ').map((name) => [name, system] as const));

const SYSTEMS_BY_CORE = new Map(listPairs(CORES));
const SYSTEMS_BY_HINT = new Map([
  ...Object.keys(SYSTEM_HINTS).map((system) => [system.toLowerCase(), system] as const),
  ...listPairs(SYSTEM_HINTS),
  ...SYSTEMS_BY_CORE,
]);

/** One core runs both kinds of Game Boy, so its directory does not tell them apart. */
export const getSystemFamily = (system: string | undefined) => system?.replace(' Advance', '');

export function findCoreSystem(coreName: string): string | undefined {
  return SYSTEMS_BY_CORE.get(coreName.toLowerCase());
}

/** The system of the first of `hints` that names one. */
export function findSystem(...hints: (string | undefined)[]): string | undefined {
  for (const hint of hints) {
    const system = hint && SYSTEMS_BY_HINT.get(hint.toLowerCase());
    if (system) return system;
  }
  return undefined;
}
