import { SlotkeeperError } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/text.ts';
import type { SlotId } from '../../shared/model.ts';
import type { Listing } from './listing.ts';
import type { FoundSlot, Layout } from './layout.ts';
import { getBaseName, findOutermost, splitPath } from './paths.ts';
import { findDirectorySlots } from './slot-names.ts';

interface Marks {
  /** The file that makes a folder a slot. */
  marker: string;
  /** A second opinion, before all of a linked folder is taken for one slot. */
  isSlot(listing: Listing, place: string): boolean;
  /** The same for a directory below the linked one. By default the marker is enough. */
  isNestedSlot?(listing: Listing, place: string): boolean;
  newIds(like: SlotId): Iterable<SlotId>;
}

/**
 * Slots that are folders at any depth, each told by a file in it. Where the linked folder itself is such a slot, that
 * file's path is its id.
 */
export function createMarkedDirectoryLayout(marks: Marks): Pick<Layout, 'find' | 'pathOf' | 'newIds'> {
  const { marker, isSlot, isNestedSlot = () => true, newIds } = marks;
  const isWhole = (id: SlotId) => getBaseName(id) === marker;
  return {
    async find({ listing }, files, known) {
      // While the game saves, the marker may be gone.
      const ids = new Set(known.map(({ id }) => id));
      for (const { path } of files) {
        if (!path.endsWith(marker) || !isWhole(path)) continue;
        const { place } = splitPath(path);
        const isNested = place.endsWith('/');
        if ((isNested ? isNestedSlot : isSlot)(listing, place)) ids.add(isNested ? place.slice(0, -1) : path);
      }
      if (ids.size === 0) return { slots: [] };
      const sourceOf = (path: string) => /^[^/:]*:/.exec(path)?.[0] ?? '';
      const wholes = [...ids].filter(isWhole).map((id): FoundSlot => {
        const { place } = splitPath(id);
        const own = files.filter(({ path }) => sourceOf(path) === place);
        const empty = [...listing.emptyFolders].filter((path) => sourceOf(path) === place);
        const objects = new Map(own.map((file) => [file.path.slice(place.length), file]));
        return { id, name: id, files: objects, emptyFolders: empty.map((path) => path.slice(place.length)) };
      });
      const others = files.filter(({ path }) => !ids.has(sourceOf(path) + marker));
      const folders = findDirectorySlots(listing, others, (path) => findOutermost(ids, path));
      return { slots: [...wholes.filter((slot) => slot.files.size > 0), ...folders] };
    },
    pathOf: (_, id, object) => (isWhole(id) ? splitPath(id).place + object : `${id}/${object}`),
    async newIds({ listing }, like) {
      if (!isWhole(like)) return newIds(like);
      if (!listing.files.has(like)) return [like];
      throw new SlotkeeperError(
        'no-free-slot',
        msg(
          'The linked folder is this one save, so it has no room for another. Link the folder above it to make copies.',
        ),
      );
    },
  };
}
