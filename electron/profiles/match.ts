import type { Node } from '../../shared/values/node.ts';
import { listSaveNames, matchesFilePattern, resolvePointer, resolveValue, type SlotObjects } from './address.ts';
import { BUILT_IN_PROFILES } from './built-in.generated.ts';
import { isChecksumValid } from './checksums.ts';
import type { Profile } from './schema.ts';

export interface ProfileMatch {
  profile: Profile;
  /** The objects that the profile recognises. */
  names: string[];
}

/** The user's profiles come first, and replace built-in ones with the same id. */
export function withBuiltInProfiles(installed: readonly Profile[] = []): Profile[] {
  return [...installed, ...BUILT_IN_PROFILES.filter(({ id }) => !installed.some((profile) => profile.id === id))];
}

export function hasGameTitle({ games }: Profile, titles: readonly (string | undefined)[]): boolean {
  return games.some((game) => titles.some((title) => title?.toLowerCase() === game.toLowerCase()));
}

/** A profile without `match` matches every file, so only its own game may be given it. */
export function matchesFile({ match = {}, checksums = [] }: Profile, name: string, root: Node): boolean {
  const { files, minSize, maxSize, has = [], values = {}, ranges = [] } = match;
  if (files && !files.some((pattern) => matchesFilePattern(pattern, name))) return false;
  const size = (root.kind === 'leaf' && root.bytes?.length) || NaN;
  if ((minSize !== undefined && !(size >= minSize)) || (maxSize !== undefined && !(size <= maxSize))) return false;
  const hasAllowedValue = ([pointer, allowed]: [string, (string | number)[]]) => {
    const node = resolvePointer(root, pointer)?.node;
    return node?.kind === 'leaf' && allowed.map(String).includes(node.text);
  };
  const isInRange = ({ min = -Infinity, max = Infinity, ...address }: (typeof ranges)[number]) => {
    const value = Number(resolveValue({ names: [name], open: () => root }, address, [name])?.value);
    return value >= min && value <= max;
  };
  return (
    has.every((pointer) => resolvePointer(root, pointer)) &&
    Object.entries(values).every(hasAllowedValue) &&
    ranges.every(isInRange) &&
    (!match.checksum || (checksums[0] !== undefined && isChecksumValid(root, checksums[0])))
  );
}

export function matchProfiles(objects: SlotObjects, profiles: readonly Profile[]): ProfileMatch[] {
  return profiles.flatMap((profile) => {
    if (!profile.fields && !profile.checksums && !profile.shortcuts) return [];
    const names = listSaveNames(objects.names, profile.match?.files).filter((name) => {
      const root = objects.open(name);
      return root && matchesFile(profile, name, root);
    });
    return names.length > 0 ? [{ profile, names }] : [];
  });
}
