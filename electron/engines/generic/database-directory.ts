// A directory whose files refer to each other, so that it loads only as a whole.
import type { Database, Layout } from '../layout.ts';
import type { Listing } from '../listing.ts';
import { createMarkedDirectoryLayout } from '../marked-directories.ts';
import { slotRoot } from '../paths.ts';
import { generateCopyNames, copyNotices } from '../slot-names.ts';

/** `prefix` ends with `/` or `:`, or is empty. The marker is in that directory. `wholeSlotName` is shown where that is a source's root. */
export function createDatabaseLayout(
  database: Database,
  wholeSlotName: string,
  isDatabase: (listing: Listing, prefix: string) => boolean,
): Pick<Layout, 'find' | 'pathOf' | 'newIds' | 'database'> {
  const { marker } = database;
  const layout = createMarkedDirectoryLayout({
    marker,
    isSlot: isDatabase,
    // Inside a larger slot it is restored as a whole already, together with the files that the game saves beside it.
    isNestedSlot: (listing, prefix) =>
      slotRoot(prefix + marker).length >= prefix.length - 1 && isDatabase(listing, prefix),
    *newIds(like) {
      yield like;
      yield* generateCopyNames(like);
    },
  });
  return {
    ...layout,
    database,
    async find(...parameters) {
      const { slots } = await layout.find(...parameters);
      return {
        slots: slots.map((slot) => ({
          ...slot,
          name: slot.folder ? slot.name : slot.name.replace(marker, wholeSlotName),
          notices: copyNotices(slot.name),
        })),
      };
    },
  };
}
