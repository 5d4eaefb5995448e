// RetroArch names a save after its ROM, optionally in a directory for the ROM's directory and within that for the core.
import { basename, dirname, extname, join, relative, sep } from 'node:path';
import { z } from 'zod';
import { readConfig, readConfigs, resolveConfigPath, type Config } from './config-file.ts';
import { dolphin } from './dolphin.ts';
import type { Emulator, SaveLocation, SearchContext } from './emulator.ts';
import { createRomLocation, createWholeCardItem, hasEntry, listPs1CardItems, Suffixes } from './locations.ts';
import { ppsspp } from './ppsspp.ts';
import { findCoreSystem, findSystem } from './systems.ts';

const SUFFIXES = {
  saves: new Suffixes(
    '.srm .rtc .sav .dsv .#.mcr .mcr _#.mcd .eep .sra .fla .mpk .bkr .bcr .smpc .brm .nv .fs .hi .flash .eeprom .nvmem .A#.bin .B#.bin',
  ),
  states: new Suffixes(
    ['', '#', '##', '###', '####', '.auto'].flatMap((label) => [`.state${label}`, `.state${label}.png`]).join(' '),
  ),
};
const SHARED_PS1_CARD = /^(pcsx-card\d\.mcd|\w*shared_card_\d\.mcd|mednafen_psx_libretro_shared\.\d\.mcr)$/i;
const OTHER_SHARED_CARD =
  /^(scd_[UEJ]\.brm|\w*cart\.brm|vmu_save_[A-D]\d\.bin|mednafen_saturn_libretro_shared\.\w+|.+\.ps2)$/i;
/** Cores that are whole emulators create their own tree among the saves. */
const EMBEDDED_EMULATORS = new Map([
  ['PSP', (directory: string, context: SearchContext) => ppsspp.listLocations(dirname(directory), context)],
  ['User', dolphin.listLocations],
]);
const MAX_DEPTH = 2;
const ROLES = ['saves', 'states'] as const;

const playlistSchema = z.object({ items: z.array(z.object({ path: z.string(), db_name: z.string().optional() })) });

type Role = keyof typeof SUFFIXES;
type SystemIndex = Map<string, string | undefined>;

/** The settings that determine the directory of one role's files. */
interface Placement {
  root: string;
  isConfigured: boolean;
  isSortedByCore: boolean;
  isSortedByContent: boolean;
  isBesideRoms: boolean;
}

/** The ROMs in the playlists and the history: their directories, and their systems by name. */
function readPlaylists({ directories }: SearchContext, files: string[]) {
  const romDirectories = new Set<string>();
  const systems: SystemIndex = new Map();
  for (const file of files.filter((path) => path.endsWith('.lpl'))) {
    // Before version 1.7.5, a playlist is six lines for each ROM.
    const playlist = directories.read(file, (text) =>
      /^\s*\{/.test(text) ? (JSON.parse(text) as unknown) : undefined,
    );
    for (const { path, db_name: database } of playlistSchema.safeParse(playlist).data?.items ?? []) {
      const [archive = '', member = archive] = path.split(/(?<=\.(?:zip|7z))#/i);
      const databaseSystem = database?.replace(/^.*? - |\.lpl$/g, '');
      const system = findSystem(databaseSystem, extname(member).slice(1), basename(dirname(archive))) ?? databaseSystem;
      for (const stem of new Set(system ? [archive, member].map((name) => basename(name, extname(name))) : [])) {
        // ROMs of one name for several systems are told apart by their saves' directories.
        systems.set(stem, systems.has(stem) && systems.get(stem) !== system ? undefined : system);
      }
      romDirectories.add(dirname(archive));
    }
  }
  return { romDirectories: [...romDirectories], systems };
}

function createLocation(context: SearchContext, role: Role, directory: string, group: string, systems: SystemIndex) {
  const system = findSystem(...group.split(sep).slice(-MAX_DEPTH));
  const location = createRomLocation({ role, directory, group, system }, SUFFIXES[role], (stem) => systems.get(stem));
  function identify(name: string) {
    if (role === 'saves' && SHARED_PS1_CARD.test(name)) return listPs1CardItems(context, join(directory, name));
    if (role === 'saves' && OTHER_SHARED_CARD.test(name)) return [createWholeCardItem(join(directory, name), system)];
    return location.identify(name);
  }
  return { ...location, identify };
}

function listTree(context: SearchContext, role: Role, root: string, systems: SystemIndex, depth = 0, directory = root) {
  const { directories } = context;
  const isKnownFile = (name: string) => SUFFIXES.saves.getStem(name) ?? SUFFIXES.states.getStem(name);
  const location = createLocation(context, role, directory, relative(root, directory), systems);
  const subdirectoryNames = directories
    .names(directory)
    .filter(
      (name) => !name.startsWith('.') && !isKnownFile(name) && directories.stat(join(directory, name))?.isDirectory(),
    );
  const isCovered = (name: string) =>
    subdirectoryNames.includes(name) && (depth < MAX_DEPTH || EMBEDDED_EMULATORS.has(name));
  const locations: SaveLocation[] = [
    {
      ...location,
      isDedicated: true,
      identify: (name) => location.identify(name) ?? (isCovered(name) || isKnownFile(name) ? [] : undefined),
    },
  ];
  for (const name of subdirectoryNames.filter(isCovered)) {
    const path = join(directory, name);
    const embedded = EMBEDDED_EMULATORS.get(name)?.(path, context).filter((one) => directories.stat(one.directory));
    if (embedded?.length) locations.push(...embedded.map((one) => ({ ...one, role: `${name}:${one.role}` })));
    else if (depth < MAX_DEPTH) locations.push(...listTree(context, role, root, systems, depth + 1, path));
  }
  return locations;
}

/** Each core's directory has the overrides of that core, and of its ROM directories and games, which apply on top. */
function readOverrides(context: SearchContext, configDirectory: string): Config[] {
  return context.directories.children(configDirectory).flatMap((directory) => {
    const coreOverride = readConfig(context, directory, `${basename(directory)}.cfg`);
    return readConfigs(context, directory, '.cfg').map((override) => new Map([...coreOverride, ...override]));
  });
}

/** The directory of a core that has saved only on another computer, unless another core runs its system here. */
function createUnusedCoreLocation({ directories }: SearchContext, role: Role, root: string): SaveLocation {
  function locate(stem: string, sourceRole: string, coreName = '') {
    const system = findCoreSystem(coreName);
    const isUnused = system && !directories.names(root).some((name) => findCoreSystem(name) === system);
    if (sourceRole !== role || !isUnused) return undefined;
    return { root: join(root, coreName), include: SUFFIXES[role].getPatterns(stem) };
  }
  return { role, directory: root, namespace: 'rom', identify: () => [], locate };
}

function listPlacementLocations(
  context: SearchContext,
  role: Role,
  { root, isConfigured, isSortedByCore, isSortedByContent, isBesideRoms }: Placement,
  { romDirectories, systems }: ReturnType<typeof readPlaylists>,
): SaveLocation[] {
  const tree = listTree(context, role, root, systems).map((location) => {
    const depth = location.group ? location.group.split(sep).length : 0;
    const isCurrent = !isBesideRoms && depth === Number(isSortedByCore) + Number(isSortedByContent);
    return location.namespace === 'rom' ? { ...location, isInactive: !isCurrent } : location;
  });
  const listCoreDirectories = (parent: string) =>
    isSortedByCore
      ? context.directories.names(parent).flatMap((name) => (findSystem(name) ? join(parent, name) : []))
      : [];
  const besideRoms = (isBesideRoms || !isConfigured ? romDirectories : [])
    .flatMap((directory) => [directory, ...listCoreDirectories(directory)])
    .map((directory) => ({
      ...createLocation(context, role, directory, directory, systems),
      isInactive: !isBesideRoms,
    }));
  const isSortedOnlyByCore = isSortedByCore && !isSortedByContent && !isBesideRoms;
  return [...tree, ...besideRoms, ...(isSortedOnlyByCore ? [createUnusedCoreLocation(context, role, root)] : [])];
}

export const retroArch: Emulator = {
  id: 'retroarch',
  name: 'RetroArch',
  flatpakIds: ['org.libretro.RetroArch'],
  dataDirectories: ['config/retroarch', 'home/snap/retroarch/current/.config/retroarch'],
  portableDirectories: ['', 'RetroArch-Linux-x86_64.AppImage.home/.config/retroarch'],
  markers: ['retroarch.cfg', 'config/retroarch.cfg'],

  listLocations(dataDirectory, context) {
    const { directories, environment } = context;
    const config = readConfig(context, dataDirectory, ...this.markers);
    function getDirectory(key: string, settings = config): string | undefined {
      const value = settings.get(key);
      // A colon stands for the program's directory.
      return value && value !== 'default'
        ? resolveConfigPath(context, dataDirectory, value.replace(/^:/, '.'))
        : undefined;
    }
    const playlistDirectory = getDirectory('playlist_directory') ?? join(dataDirectory, 'playlists');
    const playlists = readPlaylists(context, [
      getDirectory('content_history_path') ?? join(dataDirectory, 'content_history.lpl'),
      ...directories.children(join(playlistDirectory, 'builtin')),
      ...directories.children(playlistDirectory),
    ]);
    const overrides = readOverrides(context, getDirectory('rgui_config_directory') ?? join(dataDirectory, 'config'));
    // Only macOS has the file in `config/`, and its saves in Documents.
    const isMacLayout = !directories.find(dataDirectory, 'retroarch.cfg');
    const defaultParent = isMacLayout ? join(environment.documents, 'RetroArch') : dataDirectory;
    return ROLES.flatMap((role) => {
      const prefix = role === 'saves' ? 'savefile' : 'savestate';
      function getPlacement(override?: Config): Placement {
        const getValue = (key: string) => override?.get(key) ?? config.get(key);
        const key = `${prefix}_directory`;
        const configured = getDirectory(key, override?.has(key) ? override : config);
        return {
          root: configured ?? join(defaultParent, role),
          isConfigured: configured !== undefined,
          isSortedByCore: getValue(`sort_${prefix}s_enable`) !== 'false',
          isSortedByContent: getValue(`sort_${prefix}s_by_content_enable`) === 'true',
          isBesideRoms: getValue(`${prefix}s_in_content_dir`) === 'true',
        };
      }
      const placements = [undefined, ...overrides].map(getPlacement);
      const uniquePlacements = new Map(placements.map((placement) => [JSON.stringify(placement), placement]));
      return [...uniquePlacements.values()].flatMap((placement, index) =>
        listPlacementLocations(context, role, placement, playlists).map((one) => ({ ...one, isOverride: index > 0 })),
      );
    });
  },

  recognize(directory, context) {
    const isEvidence = (path: string) => hasEntry(context, path, /\.srm$|\.state(\d*\.png|\.auto)$/i);
    const coreDirectories = context.directories.children(directory).filter((path) => findSystem(basename(path)));
    if (![directory, ...coreDirectories].some(isEvidence)) return [];
    return ROLES.flatMap((role) => listTree(context, role, directory, new Map()));
  },
};
