// Decides where a source that another computer or the history describes lies relative to a directory on this computer.
import { sep } from 'node:path';
import type { Source, SourceDescription } from '../../../shared/sources.ts';
import { letters } from '../../engines/save-locations.ts';
import { createEmptyMatch, matchRoots, selectBest, type Offset } from '../../games/catalog/file-match.ts';
import { getDirectoryNames } from '../../games/catalog/known-paths.ts';
import { listKeys } from '../../games/catalog/source-identity.ts';
import { findKeyOffset } from '../keys.ts';
import { haveDifferentAccounts } from './accounts.ts';

export interface SourceLocation {
  /** From the local source's root to the described source's. */
  offset: Offset;
  /** Compared element by element. The first is 1 where the keys prove the location, and 0 where it is inferred. */
  score: number[];
}

const KEY_FAMILIES: [RegExp, string][] = [
  [/^<root>\/userdata/i, 'cloud'],
  [/^<(base|root)>/, 'install'],
  [/^<win/, 'windows'],
  [/^<home>\/Library\//i, 'mac'],
  [/^<xdg|^<home>\/\./, 'linux'],
];

/** Keys of one family are on the same system, where two different keys are two different directories. */
export function getKeyFamily(key: string): string {
  return KEY_FAMILIES.find(([pattern]) => pattern.test(key))?.[1] ?? 'home';
}

/** The directory names that lead to a source's root, without the part that depends on the computer. */
export function listPathNames(source: Omit<Source, 'root'> & { root?: string }): string[] {
  const [key] = listKeys(source);
  if (key) return key.split('/').slice(1).filter(Boolean);
  return source.root ? getDirectoryNames(source.root) : (source.directoryNames ?? []);
}

/**
 * Compares two paths from the last name that both contain, such as the game's. Returns `diverging` where neither
 * continues the other from there, and undefined where they have no name in common.
 */
export function findNameOffset(localNames: string[], describedNames: string[]): Offset | 'diverging' | undefined {
  const [local, described] = [localNames.map((name) => letters(name)), describedNames.map((name) => letters(name))];
  const anchor = described.findLast((name) => name && local.includes(name));
  if (anchor === undefined) return undefined;
  const localRest = localNames.slice(local.lastIndexOf(anchor) + 1);
  const describedRest = describedNames.slice(described.lastIndexOf(anchor) + 1);
  if (localRest.length === 0) return describedRest;
  return describedRest.length === 0 ? localRest.map(() => '..') : 'diverging';
}

export function locateByKey(local: Source, described: SourceDescription): SourceLocation | undefined {
  for (const localKey of listKeys(local)) {
    for (const key of listKeys(described)) {
      const offset = findKeyOffset({ ...local, key: localKey }, { ...described, key });
      if (offset) return { offset, score: [1, -offset.length] };
    }
  }
  return undefined;
}

/**
 * For sources on different systems, or without a key. The files decide first, and then the directories' names.
 * `localPaths` are the files in `local`.
 */
export function locateByContent(
  local: Source,
  localPaths: string[],
  described: SourceDescription,
): SourceLocation | undefined {
  const [localNames, describedNames] = [listPathNames(local), listPathNames(described)];
  const localFamilies = local.key ? [getKeyFamily(local.key)] : [];
  const describedFamilies = listKeys(described).map(getKeyFamily);
  const families =
    localFamilies.length > 0 && describedFamilies.length > 0 ? [...localFamilies, ...describedFamilies] : [];
  if (localFamilies.some((family) => describedFamilies.includes(family)) || families.includes('cloud'))
    return undefined;
  if (haveDifferentAccounts(localNames, describedNames)) return undefined;

  const nameOffset = findNameOffset(localNames, describedNames);
  const isNameOffset = (offset: Offset) =>
    letters(String(offset)) === letters(String(nameOffset)) && offset.length === nameOffset?.length;
  const isEitherEmpty = localPaths.length === 0 || described.samplePaths.length === 0;
  // An install directory usually holds other files than a user directory, so only the files can equate the two.
  const isInstall = families.includes('install');
  const matches = matchRoots(described.samplePaths, localPaths, local.root.split(sep)).filter(
    ({ offset, distinctiveCount }) => distinctiveCount > 0 || (!isInstall && (!nameOffset || isNameOffset(offset))),
  );
  if (nameOffset !== 'diverging' && (isEitherEmpty || (nameOffset && !isInstall))) {
    matches.push(createEmptyMatch(nameOffset ?? []));
  }
  const locations = matches.map(({ offset, exactCount, shapeCount, distinctiveCount, extensionCount }) => {
    const evidence = [
      shapeCount > 0,
      distinctiveCount > 0,
      isNameOffset(offset),
      exactCount,
      shapeCount,
      extensionCount,
    ];
    return { offset, score: [0, ...evidence.map(Number), -offset.length] };
  });
  return selectBest(locations, ({ score }) => score);
}

/** Whether `source` is unbound, unless it is the saves of an account that does not play on this computer. */
export function needsDirectory(source: Source, sources: readonly Source[]): boolean {
  const isOtherAccount = (other: Source) =>
    other.root && haveDifferentAccounts(listPathNames(other), listPathNames(source));
  return !source.root && !sources.some(isOtherAccount);
}
