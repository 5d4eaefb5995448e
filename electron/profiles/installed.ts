// The user's profiles: `profiles/<id>.yaml` in the app's directory.
import { closeSync, existsSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import { writeFile } from 'atomically';
import { withLocation, SlotkeeperError, toProblem, type Problem } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/text.ts';
import { MAX_PROFILE_BYTES, parseProfile, serializeProfile } from './parse.ts';
import { profileSchema, type Profile } from './schema.ts';

export interface InstalledProfiles {
  profiles: Profile[];
  /** By id. A file that the user copied there may have any name. */
  paths: Map<string, string>;
  /** One for each file that could not be read as a profile. */
  errors: Problem[];
}

/** Reads no more than is needed to reject a file that is too large. */
function readProfileBytes(path: string): Uint8Array {
  const buffer = Buffer.alloc(MAX_PROFILE_BYTES + 1);
  const descriptor = openSync(path, 'r');
  try {
    return buffer.subarray(0, readSync(descriptor, buffer));
  } catch (error) {
    throw withLocation(path, error);
  } finally {
    closeSync(descriptor);
  }
}

export function readProfileFile(path: string): Profile {
  return parseProfile(path, readProfileBytes(path));
}

export function getProfilePath(home: string, id: string): string {
  return join(home, 'profiles', `${id}.yaml`);
}

/** Changes when a profile is installed, replaced or removed. */
export function getProfilesFingerprint(home: string): number | undefined {
  return statSync(join(home, 'profiles'), { throwIfNoEntry: false })?.mtimeMs;
}

export function readInstalledProfiles(home: string): InstalledProfiles {
  const directory = join(home, 'profiles');
  const installed: InstalledProfiles = { profiles: [], paths: new Map(), errors: [] };
  for (const name of existsSync(directory) ? readdirSync(directory).sort() : []) {
    try {
      if (!name.endsWith('.yaml')) continue;
      const profile = readProfileFile(join(directory, name));
      installed.profiles.push(profile);
      installed.paths.set(profile.id, join(directory, name));
    } catch (error) {
      installed.errors.push(toProblem(error));
    }
  }
  return installed;
}

/** A profile may contain a key, so only its owner can read the file. */
export function writeProfileFile(path: string, profile: Profile): Promise<void> {
  return writeFile(path, serializeProfile(profile), { mode: 0o600 });
}

const getRemovedPath = (home: string, id: string) => `${getProfilePath(home, id)}.removed`;

function createMissingProfileError(id: string): SlotkeeperError {
  return new SlotkeeperError('invalid-profile', msg('There is no installed profile "{id}".', { id }));
}

/** The file stays under another extension, since it may have the only copy of a key. */
export async function removeProfileFile(home: string, id: string): Promise<Profile> {
  const path = readInstalledProfiles(home).paths.get(id);
  if (path === undefined) throw createMissingProfileError(id);
  const profile = readProfileFile(path);
  await rename(path, getRemovedPath(home, id));
  return profile;
}

export function readRemovedProfile(home: string, id: string): Profile {
  const isValidId = profileSchema.shape.id.safeParse(id).success;
  if (!isValidId || !existsSync(getRemovedPath(home, id))) throw createMissingProfileError(id);
  return readProfileFile(getRemovedPath(home, id));
}
