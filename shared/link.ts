import type { Corrections, Grouped } from './corrections.ts';
import { msg, type Text } from './messages/text.ts';
import type { Source } from './sources.ts';

export const PICTURE = /\.(png|jpe?g|webp|bmp|gif|tga|dds)$/i;

/** A file or a folder of a slot. */
export interface PreviewPart {
  path: string;
  size: number;
  isFolder: boolean;
}

export interface PreviewSlot extends Grouped {
  name: string;
  /** Milliseconds since 1970. */
  updated: number;
  size: number;
  /** As the editor names them. Empty for a slot that was not opened or has only bytes to show. */
  formats: Text[];
  layout: string;
  parts: PreviewPart[];
  /** It is a part of a file that holds other slots too, so it can be neither joined nor split. */
  sharesFile: boolean;
}

export interface IgnoredPath {
  /** Relative to the save folder, with `/` between names. */
  path: string;
  /** `chosen` by the user. */
  reason: 'log' | 'cache' | 'temporary' | 'backup' | 'system' | 'program' | 'link' | 'no-slot' | 'chosen';
}

/** What linking a folder would bring. */
export interface LinkPreview {
  /** The folder to link, which may lie inside or far from the one that was picked. */
  folder: string;
  /** That folder first. */
  sources: Source[];
  corrections: Corrections;
  name: string;
  /** The name of the layout that found the slots, and what it is called. */
  layout: string;
  recognised: Text;
  /** Newest first. Empty where `tooLarge`. */
  slots: PreviewSlot[];
  settings?: PreviewSlot;
  hasSettings: boolean;
  hasTemplate: boolean;
  ignored: IgnoredPath[];
  /** Names each file or folder that cannot be read, with the cause. */
  unreadable: Text[];
  /** Files and bytes that the first snapshot copies. Where `tooLarge`, those counted before the walk gave up. */
  files: number;
  bytes: number;
  /** Far more than a save folder holds: ask before linking. */
  tooLarge: boolean;
  /** A root that other programs use too, such as Documents: ask before linking. */
  sharedRoot?: string;
  /** The name of the listed game that the folder belongs to, and that linking adds it to. */
  existingGame?: string;
  /** Some files look encrypted, and no password was given or the given one does not open them. */
  password?: 'required' | 'wrong';
  /** The id of a parameter that was not given, and the absolute path of a file that cannot be read without it. */
  needs?: { parameter: string; file: string };
  /** Steam Cloud may put an old file back. */
  steamCloud: boolean;
}

/** A save folder in one of an engine's usual places on this computer. */
export interface FoundGame {
  name: string;
  company?: string;
  engine: string;
  folder: string;
  /** A Windows game that Steam runs on Linux. */
  proton: boolean;
  /** The time of the newest save file. */
  updated: number;
}

/** A game that calls Steam's storage API sees only the files in Steam's own index. */
export const STEAM_CLOUD_WARNING = msg(
  'This folder belongs to Steam Cloud. Steam may not list a file that it did not write itself, and the game then does not show this save.',
);
