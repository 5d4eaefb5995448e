// Works out from a game's backed-up paths which sources it had. Nothing here reads the disk.
import { basename } from 'node:path';
import picomatch from 'picomatch';
import type { NewSource } from '../../../shared/sources.ts';
import { SAVES_DIRECTORY } from '../../engines/paths.ts';
import { getIgnoreReason } from '../../games/linked-game/grouping/ignored.ts';
import { escapeGlob } from '../../games/linked-game/scan/source-paths.ts';
import { SHARED_PATH } from '../binding/shared-directory.ts';
import { isSharedKey } from '../ambiguity.ts';
import { ACCOUNT, isGlob, keyOfName } from '../manifest-path.ts';
import { ACCOUNT_ID, toGlob } from '../match.ts';
import { getAncestor, type KeyedPath } from './path-keys.ts';

/** A manifest's path, or an absolute one of a custom game. */
export interface SavePattern {
  pattern: string;
  role?: 'settings';
}

export interface DerivedSource extends Pick<NewSource, 'include' | 'role'> {
  root: KeyedPath;
  /** The absolute paths of its files. */
  paths: string[];
  /** Only the mapping says that the game has files there: no pattern names them, and their path does not name it. */
  isUnrelated?: boolean;
}

const MIN_NAME_LENGTH = 3;
const GENERIC_NAME = /^(the|games?|data|app|bin|lib|local|share|config|home|users?)$/;

const matchesGlob = (path: string, glob: string) =>
  picomatch.isMatch(path, [glob, `${glob}/**`], { dot: true, nocase: true });

/** The source that a search would make of `pattern`, if that includes `file`. */
function matchPattern(file: KeyedPath, { pattern, role }: SavePattern): Omit<DerivedSource, 'paths'> | undefined {
  const names = (pattern.startsWith('<') ? file.key : file.path)?.split('/') ?? [];
  const patternNames = pattern.split('/');
  const isRootName = (patternName: string, index: number) => {
    const name = names[index] ?? '';
    const isAccount = patternName.includes(ACCOUNT) && (names[0] === '<root>' || ACCOUNT_ID.test(name));
    const isMatch = isAccount
      ? matchesGlob(name, toGlob([patternName]))
      : patternName.toLowerCase() === name.toLowerCase();
    return isMatch && index < names.length - 1;
  };
  const firstOtherIndex = patternNames.findIndex((name, index) => !isRootName(name, index));
  const rootLength = firstOtherIndex < 0 ? patternNames.length : firstOtherIndex;
  if (rootLength === 0) return undefined;
  const root = getAncestor(file, names.length - rootLength);
  if (firstOtherIndex < 0) return { root, role };
  const rest = patternNames.slice(rootLength);
  const glob = toGlob(rest);
  const isCandidate = isGlob(rest[0] as string) || rest.length === 1;
  return isCandidate && matchesGlob(names.slice(rootLength).join('/'), glob)
    ? { root, role, include: [glob] }
    : undefined;
}

/** A source that names a log would make it a save. */
export function createNamePatterns(innerPaths: string[]): string[] {
  return innerPaths.filter((path) => !getIgnoreReason(path, 'file')).map(escapeGlob);
}

/** Whether other programs, or the installed game itself, may have files there. */
function isSharedDirectory({ path, key }: KeyedPath): boolean {
  const isInstall = !key || key.startsWith('<base>');
  return isInstall
    ? !SAVES_DIRECTORY.test(path.slice(path.lastIndexOf('/') + 1))
    : isSharedKey(key) || SHARED_PATH.test(path);
}

/** The outermost directory of `file` that is the game's alone, or else its own directory. */
function findGroupDirectory(file: KeyedPath): KeyedPath {
  const maxDepth = (file.key ?? file.path).split('/').length - 1;
  const ancestors = Array.from({ length: maxDepth }, (_, index) => getAncestor(file, maxDepth - index));
  return ancestors.find((ancestor) => !isSharedDirectory(ancestor)) ?? getAncestor(file, 1);
}

/** For files that no pattern names: their common directory or, where that may be shared, only their names. */
function inferSource(groupDirectory: KeyedPath, files: KeyedPath[]): DerivedSource {
  const paths = files.map(({ path }) => path);
  let root = getAncestor(files[0] as KeyedPath, 1);
  if (isSharedDirectory(groupDirectory)) {
    return { root, paths, include: createNamePatterns(paths.map((path) => path.slice(root.path.length + 1))) };
  }
  while (!paths.every((path) => path.startsWith(`${root.path}/`))) root = getAncestor(root, 1);
  // The directory of a sole slot lies below the saves' own.
  const names = root.path.slice(groupDirectory.path.lastIndexOf('/') + 1).split('/');
  const savesIndex = names.findLastIndex((name) => SAVES_DIRECTORY.test(name));
  return { root: savesIndex < 0 ? root : getAncestor(root, names.length - 1 - savesIndex), paths };
}

/** Whether each file's path contains a word of the game's `name`, or the name of a saves directory. */
function isRelated({ root, paths }: DerivedSource, name: string): boolean {
  const toLetters = (text: string) => keyOfName(text).slice('name:'.length);
  const [gameName, words] = [toLetters(name), name.split(/[\s:]+/).map(toLetters)];
  const isPartOf = (part: string, whole: string) =>
    part.length >= MIN_NAME_LENGTH && !GENERIC_NAME.test(part) && whole.includes(part);
  function isGameName(segment: string): boolean {
    const letters = toLetters(segment);
    return letters === gameName || isPartOf(letters, gameName) || words.some((word) => isPartOf(word, letters));
  }
  const location = root.key?.startsWith('<base>') ? root.path.slice(root.anchor?.length) : (root.key ?? root.path);
  const directoryNames = location
    .replace(/^<\w+>/, '')
    .split('/')
    .filter(Boolean);
  const isOwnDirectory = directoryNames.some((segment) => SAVES_DIRECTORY.test(segment) || isGameName(segment));
  // A hidden file in a shared directory is some program's configuration.
  const isOwnFile = (path: string) => !basename(path).startsWith('.') && isGameName(basename(path).split('.')[0] ?? '');
  return isOwnDirectory || paths.every(isOwnFile);
}

/** Each file is in exactly one source. The innermost root wins, and saves win over settings. */
export function deriveSources(
  files: readonly KeyedPath[],
  patterns: readonly SavePattern[],
  name: string,
): DerivedSource[] {
  const sources = new Map<string, DerivedSource>();
  const unmatched = new Map<string, { directory: KeyedPath; files: KeyedPath[] }>();
  for (const file of files) {
    const [match] = patterns
      .flatMap((pattern) => matchPattern(file, pattern) ?? [])
      .sort((a, b) => b.root.path.length - a.root.path.length || Number(!!a.role) - Number(!!b.role));
    if (match) {
      const id = `${match.root.path}\0${match.role}`;
      const source = sources.get(id) ?? { ...match, paths: [] };
      source.include = source.include && match.include && [...new Set([...source.include, ...match.include])];
      source.paths.push(file.path);
      sources.set(id, source);
    } else {
      const directory = findGroupDirectory(file);
      const group = unmatched.get(directory.path) ?? { directory, files: [] };
      group.files.push(file);
      unmatched.set(directory.path, group);
    }
  }
  const inferred = Array.from(unmatched.values(), (group) => inferSource(group.directory, group.files));
  return [...sources.values(), ...inferred.map((source) => ({ ...source, isUnrelated: !isRelated(source, name) }))];
}
