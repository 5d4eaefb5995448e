// Finds the emulators on this computer: in their default directories, in Flatpaks, and as portable copies.
import { basename, dirname, join } from 'node:path';
import { getDataDirectory, getLocalAppData, type Computer } from '../computer.ts';
import type { DirectoryCache } from '../directory-cache.ts';
import { systemDrive, type Site } from '../site.ts';
import type { Emulator, Environment, SaveLocation } from './emulator.ts';
import { emulators } from './index.ts';

/** One Flatpak that contains most of the emulators. EmuDeck installs each by itself, and needs no entry. */
const RETRODECK_ID = 'net.retrodeck.retrodeck';
/** Relative to the home directory: where portable copies are unpacked by hand, by Scoop, and by EmuDeck on Windows. */
const PORTABLE_PARENTS = [
  '',
  'Applications',
  'Desktop',
  'Downloads',
  'Emulators',
  'Games',
  'Games/Emulators',
  'scoop/persist',
  'EmuDeck/EmulationStation-DE/Emulators',
  'AppData/Roaming/EmuDeck/Emulators',
];
/** `dev_hdd0/home/00000001/savedata` is this far below its data directory. */
const MAX_ANCESTOR_COUNT = 4;

export interface Installation {
  emulator: Emulator;
  /** Its data directory, or the directory that was recognized by its files. */
  directory: string;
  via?: string;
  locations: SaveLocation[];
}

function getSystemEnvironment(computer: Computer, systemSite: Site): Environment {
  const { platform, home, env } = computer;
  const [documents = [home, 'Documents']] = systemSite.spots('<winDocuments>');
  const common = { home, documents: join(...documents), localAppData: getLocalAppData(computer) };
  const applicationData = {
    win32: env.APPDATA ?? join(home, 'AppData/Roaming'),
    darwin: join(home, 'Library/Application Support'),
  }[platform as string];
  const config = applicationData ?? (env.XDG_CONFIG_HOME || join(home, '.config'));
  return { ...common, config, data: applicationData ?? getDataDirectory(computer) };
}

export class InstallationFinder {
  readonly installations: Installation[] = [];
  readonly #visited = new Set<string>();
  readonly #system: Environment;

  constructor(
    private readonly computer: Computer,
    systemSite: Site,
    private readonly directories: DirectoryCache,
  ) {
    this.#system = getSystemEnvironment(computer, systemSite);
  }

  #addDataDirectory(emulator: Emulator, directory: string | undefined, environment = this.#system): void {
    const { directories } = this;
    if (!directory || !directories.stat(directory)?.isDirectory()) return;
    if (!emulator.markers.some((marker) => directories.find(directory, marker))) return;
    const id = `${emulator.id}\0${directories.real(directory)}`;
    if (this.#visited.has(id)) return;
    this.#visited.add(id);
    const locations = emulator.listLocations(directory, { directories, environment });
    if (locations.length > 0) this.installations.push({ emulator, directory, via: environment.via, locations });
  }

  #addPortable(emulator: Emulator, programDirectory: string): void {
    for (const path of emulator.portableDirectories) {
      this.#addDataDirectory(emulator, this.directories.find(programDirectory, path));
    }
  }

  #listSandboxes({ flatpakIds }: Emulator): Environment[] {
    return [...flatpakIds, RETRODECK_ID].flatMap((id) => {
      const sandbox = join(this.computer.home, '.var/app', id);
      const via = id === RETRODECK_ID ? 'RetroDECK' : 'Flatpak';
      const environment = { ...this.#system, config: join(sandbox, 'config'), data: join(sandbox, 'data'), via };
      return this.directories.stat(sandbox) ? [environment] : [];
    });
  }

  async addDefaults(): Promise<void> {
    const { computer, directories } = this;
    for (const emulator of emulators) {
      const { variable = '', registry: [key, valueName = ''] = [] } = emulator.overrides ?? {};
      this.#addDataDirectory(emulator, computer.env[variable]);
      if (key) this.#addDataDirectory(emulator, (await computer.registry?.(key))?.[0]?.get(valueName));
      for (const environment of [this.#system, ...this.#listSandboxes(emulator)]) {
        for (const template of emulator.dataDirectories) {
          const [member, ...names] = template.split('/') as [Exclude<keyof Environment, 'via'>, ...string[]];
          this.#addDataDirectory(emulator, directories.find(environment[member], names.join('/')), environment);
        }
      }
    }
  }

  /** Of `candidates` and the usual directories, only those that are named after an emulator are examined. */
  addPortableCopies(candidates: string[]): void {
    const { computer, directories } = this;
    const parents = PORTABLE_PARENTS.map((path) => join(computer.home, path));
    if (computer.platform === 'win32') {
      parents.push(...['', 'Emulators', 'Program Files'].map((name) => join(systemDrive(computer), name)));
    }
    // A search for saves must not make macOS ask for access to these.
    const isProtected = (path: string) =>
      computer.platform === 'darwin' && /^(Desktop|Downloads)$/.test(basename(path));
    const children = parents.flatMap((parent) => (isProtected(parent) ? [] : directories.children(parent)));
    for (const directory of [...candidates, ...children]) {
      const name = basename(directory).toLowerCase();
      for (const emulator of emulators) if (name.includes(emulator.id)) this.#addPortable(emulator, directory);
    }
  }

  /** A directory that the user named: an emulator's own, one within that, or one of saves that no emulator names. */
  addSelected(directory: string): void {
    let ancestor = directory;
    for (let count = 0; count <= MAX_ANCESTOR_COUNT; count++, ancestor = dirname(ancestor)) {
      for (const emulator of emulators) this.#addPortable(emulator, ancestor);
    }
    const context = { directories: this.directories, environment: this.#system };
    for (const emulator of emulators) {
      const locations = emulator.recognize(directory, context);
      if (locations.length > 0) this.installations.push({ emulator, directory, locations });
    }
  }
}
