// A manifest's paths, in one spelling: a place, then names that may be globs.
import { posix } from 'node:path';

/** The places that lie in a user's folder, with where they usually are. A longer path stands before its start. */
export const IN_HOME = {
  '<winAppData>': 'AppData/Roaming',
  '<winLocalAppDataLow>': 'AppData/LocalLow',
  '<winLocalAppData>': 'AppData/Local',
  '<winDocuments>': 'Documents',
  '<winSavedGames>': 'Saved Games',
  '<xdgConfig>': '.config',
  '<xdgData>': '.local/share',
} as const;

export const ON_DRIVE = { '<winPublic>': 'Users/Public', '<winProgramData>': 'ProgramData', '<winDir>': 'Windows' };

/** `<winSavedGames>` and `<winDrive>` are ours. A manifest writes them as `<home>/Saved Games` and `C:`. */
export type Placeholder = keyof typeof IN_HOME | keyof typeof ON_DRIVE | '<home>' | '<base>' | '<root>' | '<winDrive>';

/** The folders in each place that many games, or other programs, share. So is the place itself. */
export const SHARED: Record<Exclude<Placeholder, '<base>'>, string[]> = {
  '<home>': ['.renpy', 'Library', 'Library/Application Support', 'Library/Preferences', 'Library/Containers'],
  '<winAppData>': ['RenPy', 'Godot/app_userdata', 'LOVE', 'MMFApplications'],
  '<winLocalAppDataLow>': ['DefaultCompany'],
  '<winLocalAppData>': ['Packages', 'VirtualStore'],
  '<winDocuments>': ['My Games', 'Saved Games', 'Electronic Arts', 'Telltale Games'],
  '<winSavedGames>': [],
  '<xdgConfig>': ['unity3d'],
  '<xdgData>': ['godot/app_userdata', 'love'],
  '<winPublic>': ['Documents'],
  '<winProgramData>': [],
  '<winDir>': [],
  '<winDrive>': ['Program Files', 'Program Files (x86)', 'Users'],
  '<root>': ['steamapps/common', 'userdata', 'savegames'],
};

export const ACCOUNT = '<storeUserId>';
const MAX_LENGTH = 1024;
/** A pattern with more stars could take years to match. */
const TOO_MANY_STARS = /(\*[^/*]+){4}\*|(\*\*.*){4}/;

export function isGlob(name: string): boolean {
  return /[*?[]/.test(name) || name.includes(ACCOUNT);
}

function startsWith(path: string, folder: string): boolean {
  return `${path}/`.toLowerCase().startsWith(`${folder}/`.toLowerCase());
}

const ASIDE = /\[[^[\]/]+\]|\{[^{}/]+\}|\([^()/]+\)|%[^%/]+%|"[^"/]+"/g;
const TELLING = /id|name|number|random|user/;
const FILLER = /steam|store|account|profile|player|your|string|sequence|character|bit|of|s|64|[ _'$-]/;
const PLACEHOLDER = new RegExp(`^(?=.*(${TELLING.source})).(${TELLING.source}|${FILLER.source})+.$|^\\[x+\\]$`, 'i');

/** The wiki's authors make placeholders up, such as `[steamID64]` and `{random}`. Other brackets are part of a name. */
const withPlaceholders = (path: string) => path.replace(ASIDE, (aside) => (PLACEHOLDER.test(aside) ? ACCOUNT : aside));

/** They also write a place as their own computer has it. */
const SPELLINGS: [RegExp, string][] = [
  [/^<root>\/<game>/, '<base>'],
  [/^(<winLocalAppData>Low|<winAppData>LocalLow)(?=\/)/i, '<winLocalAppDataLow>'],
  [/^(<home>|<winLocalAppData>)(<home>|Path)(?=\/)/, '$1'],
  [/^(<home>|<winLocalAppData>)(?=[.\w])/, '$1/'],
  [/^.*\/steamapps\/common(?=\/)/i, '<root>/steamapps/common'],
  [/^(c:)?\/?(Users|home)\/(?!(Public|Shared|Library)\/)[^/]+(?=\/)/i, '<home>'],
  [/^(~|\$HOME|\$USER|%USERPROFILE%|<home>\/\[username\])(?=\/|$)/i, '<home>'],
  [/^\/?AppData(?=\/)/i, '<home>/AppData'],
  [/^(My )?Documents(?=\/)/i, '<winDocuments>'],
  [/^c:(?=\/|$)/i, '<winDrive>'],
  [/^\$XDG_DATA_HOME\b/, '<xdgData>'],
  [/^\$XDG_CONFIG_HOME\b/, '<xdgConfig>'],
];

/** Undefined for what is no path in a known place: the list has remarks such as "Unknown." among its paths. */
export function toManifestPath(written: string, known: { game: string; id?: number }): string | undefined {
  if (written.length > MAX_LENGTH || /\p{Cc}/u.test(written)) return undefined;
  const slashed = written.replaceAll('\\', '/').replace(/^"(.*)"$/, '$1');
  const placed = SPELLINGS.reduce((path, [spelling, place]) => path.replace(spelling, place), slashed);
  const [first = '', ...rest] = withPlaceholders(placed)
    // Flash files a game's saves under the path that it was started from.
    .replace('/<base>/', '/**/')
    .replaceAll('<game>', () => known.game)
    .replaceAll('<storeGameId>', String(known.id ?? '*'))
    .replaceAll('<osUserName>', '*')
    .replace(/\**<storeUserId>\**/g, ACCOUNT)
    .split('/');
  const names = rest.map((name) => (name === '**' ? name : name.replace(/\*+/g, '*')));
  const inHome = Object.hasOwn(IN_HOME, first) ? IN_HOME[first as keyof typeof IN_HOME] : undefined;
  if (first !== '<base>' && !Object.hasOwn(SHARED, first)) return undefined;
  let place = inHome ? '<home>' : first;
  let path = posix.join(inHome ?? '.', ...names).replace(/^\.$|\/$/, '');
  if (TOO_MANY_STARS.test(path.replaceAll(ACCOUNT, '*'))) return undefined;
  // A game's own manifest may step out of its folder. Nothing else has a reason to.
  if (startsWith(path, '..') && place !== '<base>') return undefined;
  const [inner, start] = (place === '<home>' && Object.entries(IN_HOME).find(([, at]) => startsWith(path, at))) || [];
  if (inner && start) [place, path] = [inner, path.slice(start.length + 1)];
  return path ? `${place}/${path}` : place;
}

export function splitPath(path: string): { place: Placeholder; names: string[] } {
  const [place, ...names] = path.split('/');
  return { place: place as Placeholder, names };
}

/** The key of the games that may own `name` in a shared folder. Those whose path has a glob there are under `*`. */
export function keyInShared(place: string, shared: string, name: string): string {
  return `${place}/${shared && `${shared}/`}${name}`.toLowerCase();
}

/** The key by which a look into the shared folders leads to this path. */
export function keyOfPath(path: string): string | undefined {
  const { place, names } = splitPath(path);
  if (place === '<base>') return undefined;
  const shared = SHARED[place].findLast((folder) => startsWith(names.join('/'), folder)) ?? '';
  const name = names[shared ? shared.split('/').length : 0];
  return keyInShared(place, shared, name === undefined || isGlob(name) ? '*' : name);
}

/** Launchers, folders and the manifest differ in a title's case, spaces and signs. */
export function keyOfName(name: string): string {
  return `name:${name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '') || name}`;
}
