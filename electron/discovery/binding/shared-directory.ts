import type { Computer } from '../computer.ts';
import { AmbiguityDetector } from '../ambiguity.ts';
import { DirectoryCache } from '../directory-cache.ts';
import { systemSite } from '../site.ts';

/** These are shared wherever they are: on another disk, in a Wine prefix or in a synced directory. */
export const SHARED_PATH =
  /[\\/]((My )?(Documents|Pictures|Music|Videos)|Desktop|Downloads|My Games|AppData([\\/]\w+)?|steamapps([\\/](common|compatdata))?|drive_c([\\/]users([\\/][^\\/]+)?)?)$/i;

export type DirectoryTest = (realPath: string) => boolean;

/** The test is true for a directory that other programs use too, or that contains the app's `home`. */
export async function createSharedDirectoryTest(home: string, computer: Computer): Promise<DirectoryTest> {
  const ambiguityDetector = new AmbiguityDetector([await systemSite(computer)], home, new DirectoryCache());
  return (root) => SHARED_PATH.test(root) || ambiguityDetector.isShared({ root, key: '' });
}
