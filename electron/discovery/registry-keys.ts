// A manifest's registry keys: where else a key can lie, how it is indexed, and which keys are too wide to be one game's.
import { foldName, getKeySuffix, normalizeKeyPath } from '../formats/registry/model.ts';
import type { ManifestGame, ManifestIndex } from './manifest-index.ts';

const [USER, MACHINE] = ['HKEY_CURRENT_USER', 'HKEY_LOCAL_MACHINE'];
export const USER_SOFTWARE = `${USER}\\Software`;
const VIRTUAL_STORE = `${USER}\\Software\\Classes\\VirtualStore\\MACHINE\\SOFTWARE`;
/** Windows redirects a 32-bit program's machine keys, and those of a program without the right to write them. */
const MACHINE_ROOTS = [
  `${MACHINE}\\Software\\Wow6432Node`,
  `${MACHINE}\\Software`,
  `${VIRTUAL_STORE}\\Wow6432Node`,
  VIRTUAL_STORE,
];

/** The keys whose subkeys are named after companies. Each precedes those that contain it. */
export const SOFTWARE_ROOTS = [...MACHINE_ROOTS, `${USER_SOFTWARE}\\Wow6432Node`, USER_SOFTWARE];

/** Relative to a software root. Everything at or below these belongs to the system or to programs that are no games. */
const SYSTEM_KEYS =
  /^(Microsoft(?!\\Microsoft Games\\.)|Classes|Policies|Wine|Clients|RegisteredApplications|Google|Mozilla|SimonTatham)(\\|$)/i;
/** These keys themselves contain many games. */
const SHARED_KEYS =
  /^(DefaultCompany|Unity( Technologies)?|Valve(\\Steam(\\Apps)?)?|GOG\.com(\\Games)?|Epic Games|Ubisoft|Electronic Arts|EA Games|AppDataLow(\\Software)?|JavaSoft(\\Prefs)?)$/i;

/** A manifest's author may copy a key from below their own account's id, or put a placeholder there. */
const AUTHOR_HIVE = /^HKEY_USERS\/[^/]+(?=\/Software\/)/i;

/** Undefined for a key in another hive, or one with a placeholder. */
export function toManifestKey(written: string): string | undefined {
  const keyPath = normalizeKeyPath(written.trim().replace(AUTHOR_HIVE, USER));
  const isSupported = [USER, MACHINE].some((hive) => getKeySuffix(hive, keyPath)) && !/[<>\p{Cc}]/u.test(keyPath);
  return isSupported ? keyPath : undefined;
}

/** The names that follow a software root. Undefined for a key outside those. */
export function splitSoftwareKey(keyPath: string): { root: string; names: string[] } | undefined {
  for (const root of SOFTWARE_ROOTS) {
    const suffix = getKeySuffix(root, keyPath);
    if (suffix !== undefined) return { root, names: suffix.split('\\').slice(1) };
  }
  return undefined;
}

/** `keyPath`, and the keys to which Windows may redirect it. */
export function listRedirectedKeys(keyPath: string): string[] {
  const { root = '', names = [] } = splitSoftwareKey(keyPath) ?? {};
  if (!root.startsWith(MACHINE)) return [keyPath];
  return MACHINE_ROOTS.map((other) => (other === root ? keyPath : [other, ...names].join('\\')));
}

/** `reg query` garbles every character outside ASCII, so all names with one compare as equal. */
export const toLookupName = (name: string) => (/[^ ->@-~]/.test(name) ? '?' : foldName(name));

/** In a manifest's index, finds the games with a key at or below `company`. */
export const toIndexKey = (company: string) => `registry:${toLookupName(company)}`;

export function listIndexKeys(keyPath: string): string[] {
  const [company] = splitSoftwareKey(keyPath)?.names ?? [];
  return company === undefined ? [] : [toIndexKey(company)];
}

export function listGameKeys({ registrySaves = [], registrySettings = [] }: ManifestGame): string[] {
  return [...registrySaves, ...registrySettings];
}

/** Whether the key belongs to the system or to many programs, or contains the key of another title than `title`. */
export function isWideKey(keyPath: string, title: string | undefined, manifests: readonly ManifestIndex[]): boolean {
  const names = splitSoftwareKey(keyPath)?.names ?? [];
  const [company] = names;
  const relativePath = names.join('\\');
  if (company === undefined || SYSTEM_KEYS.test(relativePath) || SHARED_KEYS.test(relativePath)) return true;
  const isBelow = (other: string) => getKeySuffix(relativePath, splitSoftwareKey(other)?.names.join('\\') ?? '');
  const games = manifests.flatMap((manifest) => manifest.find(toIndexKey(company)));
  const ownKeys = games.filter((game) => game.title === title).flatMap(listGameKeys);
  // A game and its demo may list the same subkeys.
  return games.flatMap(listGameKeys).some((other) => isBelow(other) && !ownKeys.includes(other));
}
