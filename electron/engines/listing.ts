// A game's files as one walk of its sources saw them.
import type { Problem } from '../../shared/errors.ts';
import type { IgnoredPath } from '../../shared/link.ts';

export interface ListedFile {
  /** Its source's name and its path there, with `/` between names. */
  path: string;
  source: string;
  /** Its source holds the game's settings. */
  settings?: true;
  size: number;
  modified: number;
  /** When the file was last written or renamed, which no program can set back. */
  touched: number;
  mode: number;
  /** Differs whenever the content may. */
  stamp: string;
  /** Of a symbolic link: where it leads, as it is written. */
  link?: string;
  /** A private copy that is read in place of the file. */
  copyPath?: string;
  /** The content of a container's entry, which has no file on disk. Its stamp is then its digest. */
  bytes?: Uint8Array;
  /** `modified` is only the container's time, or the listing's. */
  isUndated?: true;
}

export interface Listing {
  /** When the walk began. */
  time: number;
  files: Map<string, ListedFile>;
  /** When each folder last gained or lost a name. The first source's root is `''`. */
  folders: Map<string, number>;
  /** All the names in each folder, as one text. */
  names: Map<string, string>;
  /** The folders that hold no listed file or folder. */
  emptyFolders: Set<string>;
  ignored: IgnoredPath[];
  /** The files and folders that are there but cannot be read. */
  unreadable: Map<string, Problem>;
  /** The sources whose root is not there, or holds no file of any kind. */
  missing: Map<string, 'absent' | 'empty'>;
  /** The temporary files of a write that is under way, or whose Slotkeeper was killed. */
  leftovers: string[];
  bytes: number;
  /** The walk stopped at its bounds. */
  partial: boolean;
}
