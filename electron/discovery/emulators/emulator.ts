// What an emulator's file declares. `index.ts` lists them.
import type { TitleNamespace } from '../../../shared/emulators.ts';
import type { Source } from '../../../shared/sources.ts';
import type { DirectoryCache } from '../directory-cache.ts';

/** The system, or one Flatpak sandbox. On Windows and macOS, `config` and `data` are the same directory. */
export interface Environment {
  home: string;
  config: string;
  data: string;
  documents: string;
  localAppData: string;
  /** Shown beside the emulator's name. */
  via?: string;
}

export interface SearchContext {
  directories: DirectoryCache;
  environment: Environment;
}

/** The part of a source that selects one title's saves. */
export type Selection = Pick<Source, 'root' | 'include' | 'container'>;

/** A file or directory that belongs to one title. */
export interface TitleItem {
  titleId: string;
  path: string;
  /** Where they are not those of the location. */
  selection?: Selection;
  role?: string;
  namespace?: TitleNamespace;
  /** Where the title has only a part of the file. */
  size?: number;
  system?: string;
  /** It may read the disk, so it is called only until a title has a name. */
  readName?(): string | undefined;
  /** That name describes one save, as `FF7/SAVE01/12:34` does, so any other is preferred. */
  isSaveName?: boolean;
}

/** A directory that contains one kind of file for many titles. */
export interface SaveLocation {
  /** With the emulator's id, the identity of its sources on every computer. Save states have the role `states`. */
  role: string;
  directory: string;
  namespace: TitleNamespace;
  system?: string;
  /** Locations of one group serve the same titles, as a core's saves and its states do. */
  group?: string;
  /** It holds saves only, so a file that belongs to no title is reported. */
  isDedicated?: boolean;
  /** The emulator is configured to use another directory now. */
  isInactive?: boolean;
  /** Only the settings of some games name it, so its files are the current ones, but no other title belongs here. */
  isOverride?: boolean;
  /** The items in the entry `name`. Empty for an entry without saves, and undefined for an unknown one. */
  identify(name: string): TitleItem[] | undefined;
  /** The globs of all the files that a title can have here, so that the first of them is guarded too. */
  getPatterns?(titleId: string): string[];
  /** Where a source from another computer belongs, if `getPatterns` does not say. The arguments are untrusted. */
  locate?(titleId: string, role: string, directoryName?: string): Selection | undefined;
}

export interface Emulator {
  /** Its program's name starts with this, in lower case. A part of stored identities, so it never changes. */
  id: string;
  name: string;
  flatpakIds: string[];
  /** Its default data directories. Each starts with a member of `Environment`, as in `config/retroarch`. */
  dataDirectories: string[];
  /** The data directories of a portable copy, relative to its program's directory. */
  portableDirectories: string[];
  /** One of these exists in a data directory. */
  markers: string[];
  /** Data directories that only the registry or a variable names. */
  overrides?: { variable?: string; registry?: [key: string, valueName: string] };
  /** Reads the configuration in a data directory. */
  listLocations(dataDirectory: string, context: SearchContext): SaveLocation[];
  /** For a directory that the user selected, and that no configuration names. Empty unless its files are evidence. */
  recognize(directory: string, context: SearchContext): SaveLocation[];
}
