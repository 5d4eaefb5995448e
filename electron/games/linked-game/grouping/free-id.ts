import { posix } from 'node:path';
import { SlotkeeperError } from '../../../../shared/errors.ts';
import { msg } from '../../../../shared/messages/text.ts';
import type { SlotId } from '../../../../shared/model.ts';
import { foldCase } from '../../../../shared/sources.ts';
import { getMemberName } from '../../../engines/attached.ts';
import type { Layout } from '../../../engines/layout.ts';
import type { Survey } from './survey.ts';

/** Some layouts never run out of ids, though a file that keeps its name may stand in the way of all. */
const MOST_TRIES = 100_000;

/**
 * The first id that the game can load and that nothing in the folder has, in any letter case. Nor may anything lie
 * where the `objects` of the slot `from` would go.
 */
export async function freeId(
  { folder, slots }: Survey,
  layout: Layout,
  like: SlotId,
  { from, objects, retainsId }: { from: SlotId; objects: Iterable<string>; retainsId?: boolean },
): Promise<SlotId> {
  const { files, folders, ignored, unreadable } = folder.listing;
  const names = [...slots.keys(), ...files.keys(), ...folders.keys(), ...unreadable.keys()];
  const taken = new Set([...names, ...ignored.map(({ path }) => path)].map(foldCase));
  const own = layout.parts ? [] : [...objects];
  function isFree(id: SlotId): boolean {
    const renamed = (name: string) => (id === from ? name : (layout.rename?.(name, from, id) ?? name));
    const isTaken = (path = '') => path !== '' && taken.has(foldCase(path));
    // A joined folder under its new name would take in whatever is there.
    const newMember = (name: string) =>
      getMemberName(renamed(name)) === getMemberName(name) ? '' : getMemberName(renamed(name));
    const paths = (name: string) => [layout.pathOf(folder, id, renamed(name)), newMember(name)];
    return !isTaken(id) && !own.some((name) => paths(name).some((path) => isTaken(path)));
  }
  // The game itself gave out this id, so it loads it, unless it names another account's directory.
  const parent = posix.dirname(from);
  if (retainsId && !layout.parts && (parent === '.' || folders.has(parent)) && isFree(from)) return from;
  let tries = 0;
  for (const id of await layout.newIds(folder, like)) {
    if (isFree(id)) return id;
    if (++tries > MOST_TRIES) break;
  }
  throw new SlotkeeperError(
    'no-free-slot',
    msg('Every slot that the game can load is taken, and none was replaced. Delete one, then try again.'),
  );
}
