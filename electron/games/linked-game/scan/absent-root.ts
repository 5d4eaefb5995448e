// Whether a game would still load its saves from a root that no longer exists.
import { existsSync, readdirSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname } from 'node:path';
import { SlotkeeperError } from '../../../../shared/errors.ts';
import type { RootState } from '../../../../shared/health.ts';
import { msg } from '../../../../shared/messages/text.ts';
import type { Source } from '../../../../shared/sources.ts';
import { SAVES_DIRECTORY } from '../../../engines/paths.ts';
import { getRelativePath } from './source-paths.ts';
import { findAbsentSteamDirectory, parseLibraryPath } from './steam-library.ts';

/** A game finds these directories through the system, wherever it is installed. The group is the user's own directory. */
const USER_DATA_PATH =
  /^(.*)[\\/](AppData|(My )?Documents|Saved Games|\.config|\.local|\.var|Library[\\/](Application Support|Containers))[\\/]/i;
/** Games are also installed or unpacked within those directories. */
const INSTALL_PATH = /[\\/](Temp|Programs|itch|Games)[\\/]/i;
const WINE_DRIVE_PATH = /^(.*?[\\/]drive_c)[\\/]/;
/** Manifest paths that move with the install directory. */
const INSTALL_KEY = /^<(base|root|game)>/;

/** The directory that has to exist for the game to look in `root`. Undefined if the root may move with the game. */
function findFixedAncestor({ root, key }: Source): string | undefined {
  if (key !== undefined && INSTALL_KEY.test(key)) return undefined;
  const userDirectory = USER_DATA_PATH.exec(root)?.[1];
  if (!key && userDirectory !== undefined && INSTALL_PATH.test(root.slice(userDirectory.length))) return undefined;
  const isFixed =
    userDirectory !== undefined || key?.startsWith('<') || getRelativePath(homedir(), root)?.startsWith('.');
  return isFixed ? (WINE_DRIVE_PATH.exec(root)?.[1] ?? userDirectory ?? homedir()) : undefined;
}

/** A `Saves` directory or a manifest path below `<base>` lies within the game's directory. Any other root may be it. */
function isWithinGameDirectory({ root, key = '' }: Source): boolean {
  return SAVES_DIRECTORY.test(basename(root)) || key.startsWith('<base>/');
}

export function getRootState(source: Source): RootState {
  const { root, guessed, container } = source;
  if (parseLibraryPath(root)) return findAbsentSteamDirectory(root) === undefined ? 'usable' : 'unavailable';
  if (guessed || container || existsSync(root)) return 'usable';
  const fixedAncestor = findFixedAncestor(source);
  if (!existsSync(fixedAncestor ?? dirname(root))) return 'unavailable';
  if (fixedAncestor !== undefined) return 'usable';
  // Moving a game's files can leave its directory behind, empty.
  return isWithinGameDirectory(source) && readdirSync(dirname(root)).length > 0 ? 'usable' : 'ambiguous';
}

/** Throws unless the game would load its saves from the root of `source`, or `acceptedState` is that root's state. */
export function assertRootCanBeCreated(source: Source, acceptedState: RootState = 'usable'): void {
  const { root } = source;
  if (['usable', acceptedState].includes(getRootState(source))) return;
  const directory = findAbsentSteamDirectory(root);
  const text = directory
    ? msg(
        "{directory} is gone, so the game would not load a save from there. Nothing was changed. Install the game or connect its disk, or change the game's folder.",
        { directory },
      )
    : msg(
        "{root} is gone, and the game may have moved. Nothing was changed. Change the game's folder, or create this one if the game still loads from it.",
        { root },
      );
  throw new SlotkeeperError('folder-missing', text);
}

/** For a root that the user has confirmed. It refuses one whose disk or install directory is absent. */
export async function createConfirmedRoot(source: Source): Promise<void> {
  assertRootCanBeCreated(source, 'ambiguous');
  if (!source.container) await mkdir(source.root, { recursive: true });
}
