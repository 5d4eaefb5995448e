// A manifest is written by strangers. These are the matches that are not taken at its word.
import { dirname, join, sep } from 'node:path';
import type { Ambiguity } from '../../shared/discovery.ts';
import { isWithin, type DirectoryCache } from './directory-cache.ts';
import { IN_HOME, SHARED, type Placeholder } from './manifest-path.ts';
import type { Match } from './match.ts';
import type { Site, SearchRoot } from './site.ts';

const PERSONAL = ['Desktop', 'Downloads', 'Pictures', 'Music', 'Videos', 'OneDrive', 'Dropbox', 'Games', '.var/app'];
const PRIVATE =
  /[\\/](\.ssh|\.gnupg|\.aws|\.kube|\.netrc|\.password-store|keyrings|autostart|systemd|LaunchAgents|Start Menu|Keychains|\.?mozilla|\.?thunderbird|google-chrome|Google[\\/]Chrome|Microsoft[\\/](Edge|Credentials|Protect))([\\/]|$)/i;
const EVERYTHING = /^[*/.]+$/;
/** With so little of a name, a pattern fits other programs' files. */
const VAGUE = /^[^/]{0,2}[*?[]/;

/** Each path and the folders above it, in lower case. */
function withParents(paths: string[], parentOf: (path: string) => string): Set<string> {
  const all = new Set<string>();
  for (const path of paths) for (let at = path.toLowerCase(); !all.has(at); at = parentOf(at)) all.add(at);
  return all;
}

const sharedPaths = Object.entries({
  ...SHARED,
  '<home>': [...SHARED['<home>'], ...PERSONAL, ...Object.values(IN_HOME)],
}).flatMap(([place, inner]) => ['', ...inner].map((path) => [place as Placeholder, path] as const));
const sharedKeys = withParents(
  sharedPaths.map(([place, path]) => (path ? `${place}/${path}` : place)),
  (key) => key.replace(/\/[^/]*$/, ''),
);

export const isSharedKey = (key: string) => sharedKeys.has(key.toLowerCase());

/** A prefix's user, or a Steam library's games. A path that leads here from the home folder takes them all in. */
function holdersIn(site: Site): string[] {
  if (site.owner) return [];
  const inLibrary = (root: SearchRoot) => ['common', 'compatdata'].map((name) => join(...root, 'steamapps', name));
  return site.user ? [site.user] : site.spots('<root>').flatMap(inLibrary);
}

export class AmbiguityDetector {
  /** By their real paths, since a link or a `..` can lead to one from anywhere. */
  readonly #shared: Set<string>;
  readonly #own: string;

  /** The first site is the user's own folder, and `own` is Slotkeeper's. */
  constructor(
    [system, ...others]: [Site, ...Site[]],
    own: string,
    private readonly folders: DirectoryCache,
  ) {
    this.#own = folders.real(own);
    const paths = sharedPaths.flatMap(([place, path]) => system.spots(place).map((spot) => join(...spot, path)));
    paths.push(...others.flatMap(holdersIn));
    const real = paths.filter((path) => folders.stat(path)).map((path) => folders.real(path));
    this.#shared = withParents([...real, this.#own], dirname);
  }

  isShared({ root, key }: Pick<Match, 'root' | 'key'>): boolean {
    return isSharedKey(key) || this.#shared.has(root.toLowerCase());
  }

  /** What its path alone gives away. The root is a real path. */
  ofPath(match: Match): Ambiguity | undefined {
    const { root, key, site, include: [glob = '*'] = [] } = match;
    if (PRIVATE.test(root) || isWithin(root, this.#own)) return 'private';
    if (this.isShared(match) && VAGUE.test(glob)) return 'shared-folder';
    const holdsGame = site.install
      ? isWithin(this.folders.real(site.install), root)
      : /^<root>\/steamapps\/common\/[^/]+$/i.test(key);
    return holdsGame && EVERYTHING.test(glob) ? 'installed-game' : undefined;
  }

  ofFiles(match: Match, files: string[], hasProgram: boolean): Ambiguity | undefined {
    const { root, key } = match;
    if (files.some((file) => PRIVATE.test(file) || isWithin(file, this.#own))) return 'private';
    if (this.isShared(match)) {
      const tops = new Set(files.map((file) => file.slice(root.length + 1).split(sep)[0] as string));
      if ([...tops].some((top) => this.isShared({ root: join(root, top), key: `${key}/${top}` })))
        return 'shared-folder';
    }
    const inGame = /^<(base|root)>/.test(key);
    return inGame && hasProgram ? 'installed-game' : undefined;
  }
}
