import type { Path } from '../../shared/values/node.ts';
import { toPointer } from '../../shared/values/pointer.ts';
import { resolveAddress, type SlotObjects } from './address.ts';
import { listProfileFields } from './fields.ts';
import { matchProfiles } from './match.ts';
import type { Profile } from './schema.ts';

/** The values that the slot's profiles offer as search buttons. Of several with the same key, the first, unless it is a field. */
export function listShortcutPaths(objects: SlotObjects, profiles: readonly Profile[]): Path[] {
  const relevantProfiles = profiles.filter(({ shortcuts }) => shortcuts);
  const paths = matchProfiles(objects, relevantProfiles).flatMap(({ profile: { shortcuts = [] }, names }) =>
    shortcuts.flatMap((pointer) => resolveAddress(objects, { pointer }, names) ?? []).map(({ path }) => path),
  );
  // A value in a world's main file precedes one in a player's own file, which the game then ignores.
  paths.sort((left, right) => Number(left[0]?.includes('/')) - Number(right[0]?.includes('/')));
  const fieldPointers = new Set(listProfileFields(objects, relevantProfiles).map(({ path }) => toPointer(path)));
  return paths
    .filter((path, index) => paths.findIndex((other) => other.at(-1) === path.at(-1)) === index)
    .filter((path) => !fieldPointers.has(toPointer(path)));
}
