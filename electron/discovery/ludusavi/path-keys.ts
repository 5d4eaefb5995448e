// What an absolute path of any computer means, as a manifest's path.
import { IN_HOME, ON_DRIVE } from '../manifest-path.ts';
import { getPathSuffix } from './config.ts';

export interface KeyedPath {
  path: string;
  /** Such as `<winAppData>/Lantern/1.sav`. Its names are the last ones of `path`. */
  key?: string;
  /** The user directory, Steam library or drive that the key starts from. */
  anchor?: string;
}

/** A longer path stands before its start. */
const HOME_DIRECTORIES = Object.entries({
  ...Object.fromEntries(Object.entries(IN_HOME).map(([place, path]) => [path, place])),
  'Local Settings/Application Data': '<winLocalAppData>',
  'Application Data': '<winAppData>',
  'My Documents': '<winDocuments>',
  'OneDrive/Documents': '<winDocuments>',
});

/** Each matches the start of a path. The innermost location comes first. */
const LOCATIONS: [RegExp, string][] = [
  ...Object.entries(ON_DRIVE).map(([place, path]): [RegExp, string] => [
    new RegExp(`^(.*/drive_c|c:)/${path}(?=/)`, 'i'),
    place,
  ]),
  [/^.*\/drive_c\/users\/[^/]+(?=\/)/i, '<home>'],
  [/^.*\/steamapps\/common\/[^/]+(?=\/)/i, '<base>'],
  [/^.*(?=\/userdata\/\d+\/\d+\/)/i, '<root>'],
  [/^.*\/Ubisoft Game Launcher(?=\/)/i, '<root>'],
  [/^.*\/\.var\/app\/[^/]+\/config(?=\/)/, '<xdgConfig>'],
  [/^.*\/\.var\/app\/[^/]+\/data(?=\/)/, '<xdgData>'],
  [/^.*\/\.var\/app\/[^/]+(?=\/)/, '<home>'],
];
const USER_DIRECTORY = /^([a-z]:\/Users|(\/var)?\/home|\/Users)\/[^/]+(?=\/)/i;

function getHomeKey(suffix: string): string {
  const [path = '', place = '<home>'] =
    HOME_DIRECTORIES.find(([directory]) => suffix.toLowerCase().startsWith(`/${directory.toLowerCase()}/`)) ?? [];
  return place + suffix.slice(path ? path.length + 1 : 0);
}

/** `home` is this computer's user directory, rendered like `path`. */
export function getKeyedPath(path: string, home: string): KeyedPath {
  const location = LOCATIONS.find(([pattern]) => pattern.test(path));
  const ownHome = getPathSuffix(path, home) === undefined ? undefined : home;
  const start = location ? location[0].exec(path)?.[0] : (ownHome ?? USER_DIRECTORY.exec(path)?.[0]);
  if (start === undefined) return { path };
  const [place, suffix] = [location?.[1] ?? '<home>', path.slice(start.length)];
  // A game's prefix and its install go when it is uninstalled, and their library stays.
  const anchor = start.replace(/(?<=\/steamapps)\/.*$/i, '');
  return { path, key: place === '<home>' ? getHomeKey(suffix) : place + suffix, anchor };
}

/** The ancestor that has `depth` names less. It has no key if it lies above the key's start. */
export function getAncestor({ path, key, anchor }: KeyedPath, depth: number): KeyedPath {
  const dropNames = (text: string) =>
    text
      .split('/')
      .slice(0, -depth || undefined)
      .join('/');
  return { path: dropNames(path), key: (key && dropNames(key)) || undefined, anchor };
}
