// What a user's profile gives to a catalog entry. Its key and grouping are copied into the entry, where every
// thread and process finds the same ones, and where the user can change them.
import { isDeepStrictEqual } from 'node:util';
import { NO_CORRECTIONS, type Corrections } from '../../../shared/corrections.ts';
import { getProvidedParameters } from '../../../shared/parameters.ts';
import { hasGameTitle } from '../../profiles/match.ts';
import type { Profile } from '../../profiles/schema.ts';
import type { CatalogEntry } from './entry.ts';

export function isProfileOfEntry(profile: Profile, { kind, name, key }: CatalogEntry): boolean {
  return kind === 'linked' && hasGameTitle(profile, [name, key]);
}

/** A file name, a size, a wildcard pointer or the mere existence of an offset fits the saves of many games. */
export function recognisesContent({ match: { has = [], values = {}, checksum = false } = {} }: Profile): boolean {
  const keyPointers = has.filter((pointer) => !/^\/0x[\da-f]+:/i.test(pointer));
  return checksum || [...keyPointers, ...Object.keys(values)].some((pointer) => /[^/*]/.test(pointer));
}

/** Those that name the game, and those that may recognise its files by their content. Only the former declare wrappers. */
export function selectProfiles(profiles: readonly Profile[], entry: CatalogEntry): Profile[] {
  return profiles.flatMap((profile) => {
    if (isProfileOfEntry(profile, entry)) return profile;
    return recognisesContent(profile) ? { ...profile, wrappers: undefined } : [];
  });
}

export function getProfileParameters({ key, shift }: Profile) {
  return getProvidedParameters({ cipherKey: key?.value, cipherIv: key?.iv, shift });
}

export function mergeCorrections(own: Corrections, { joined = [], split = [], takenIn = [] }: Profile['slots'] & {}) {
  return {
    ...own,
    joined: [...own.joined, ...joined.filter(({ slot }) => !own.joined.some((rule) => rule.slot === slot))],
    split: [...new Set([...own.split, ...split])],
    takenIn: [...new Set([...own.takenIn, ...takenIn])],
  };
}

/** The entry's own parameters and corrections take precedence. */
export function withProfileSettings(entry: CatalogEntry, profiles: readonly Profile[]): CatalogEntry {
  let { parameters, corrections } = entry;
  const ownProfiles = profiles.filter((profile) => isProfileOfEntry(profile, entry));
  for (const profile of ownProfiles) {
    if (profile.key || profile.shift !== undefined) parameters = { ...getProfileParameters(profile), ...parameters };
    if (profile.slots) corrections = mergeCorrections(corrections ?? NO_CORRECTIONS, profile.slots);
  }
  return ownProfiles.length > 0 ? { ...entry, parameters, corrections } : entry;
}

/** Drops the parameters and corrections that still equal the profile's. */
export function withoutProfileSettings(entry: CatalogEntry, profile: Profile): CatalogEntry {
  const declared: Record<string, unknown> = getProfileParameters(profile);
  const { parameters, corrections } = entry;
  const { joined = [], split = [], takenIn = [] } = profile.slots ?? {};
  return {
    ...entry,
    parameters:
      parameters && Object.fromEntries(Object.entries(parameters).filter(([id, value]) => declared[id] !== value)),
    corrections: corrections && {
      ...corrections,
      joined: corrections.joined.filter((rule) => !joined.some((other) => isDeepStrictEqual(rule, other))),
      split: corrections.split.filter((path) => !split.includes(path)),
      takenIn: corrections.takenIn.filter((path) => !takenIn.includes(path)),
    },
  };
}
