// Installing and removing a profile, and making one of what the user has set up for a game.
import { createHash } from 'node:crypto';
import { hasGameTitle } from '../../profiles/match.ts';
import {
  getProfilePath,
  readInstalledProfiles,
  readRemovedProfile,
  removeProfileFile,
  writeProfileFile,
} from '../../profiles/installed.ts';
import { profileSchema, type Profile } from '../../profiles/schema.ts';
import type { Catalog, CatalogEntry } from '../catalog/catalog.ts';
import { isProfileOfEntry, withoutProfileSettings, withProfileSettings } from '../catalog/profile-settings.ts';
import type { Game } from '../game.ts';
import { loadPins } from './pins.ts';

/** For a profile that the user selected for this game, whatever the game is called here. */
export function withGameTitle(profile: Profile, { key, name }: CatalogEntry): Profile {
  return hasGameTitle(profile, [key, name])
    ? profile
    : { ...profile, games: [key ?? name, ...profile.games.slice(0, 31)] };
}

/** Also takes the profile's key and grouping from its games, where the user has not changed them. */
export async function removeProfile(catalog: Catalog, id: string): Promise<void> {
  const profile = await removeProfileFile(catalog.home, id);
  const { profiles: remaining } = readInstalledProfiles(catalog.home);
  for (const { id: gameId } of await listProfileEntries(catalog, profile)) {
    await catalog.update(gameId, (entry) => withProfileSettings(withoutProfileSettings(entry, profile), remaining));
  }
}

/** Replaces an installed profile with the same id. Returns the listed games that it names. */
export async function installProfile(catalog: Catalog, profile: Profile): Promise<CatalogEntry[]> {
  const validated = profileSchema.parse(profile);
  if (readInstalledProfiles(catalog.home).paths.has(profile.id)) await removeProfile(catalog, profile.id);
  await writeProfileFile(getProfilePath(catalog.home, profile.id), validated);
  const entries = await listProfileEntries(catalog, profile);
  for (const { id } of entries) await catalog.update(id, (entry) => withProfileSettings(entry, [profile]));
  return entries;
}

export async function restoreProfile(catalog: Catalog, id: string): Promise<void> {
  await installProfile(catalog, readRemovedProfile(catalog.home, id));
}

async function listProfileEntries(catalog: Catalog, profile: Profile): Promise<CatalogEntry[]> {
  return (await catalog.list()).filter((entry) => isProfileOfEntry(profile, entry));
}

/** The suffix keeps it from replacing a built-in profile, and tells apart titles without Latin letters. */
function createProfileId(title: string): string {
  const words =
    title
      .toLowerCase()
      .slice(0, 50)
      .match(/[a-z\d]+/g) ?? [];
  return [...words, createHash('sha256').update(title).digest('hex').slice(0, 6)].join('-');
}

/** Extends the game's imported profile, if it has one. `password` is the cipher's, which the user typed. */
export async function createProfile(entry: CatalogEntry, game: Game, password?: string): Promise<Profile> {
  const title = entry.key ?? entry.name;
  const imported = game.files?.profiles?.find((profile) => isProfileOfEntry(profile, entry));
  const { cipherKey = password, cipherIv, shift } = entry.parameters ?? {};
  const { joined, split, takenIn } = entry.corrections ?? {};
  return profileSchema.parse({
    format: 1,
    id: createProfileId(title),
    games: [title],
    ...imported,
    key: cipherKey ? { value: cipherKey, iv: cipherIv } : undefined,
    shift,
    slots: entry.corrections && { joined, split, takenIn },
    fields: { ...imported?.fields, ...(await loadPins(game)) },
  });
}
