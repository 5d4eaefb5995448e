import { msg } from '../../../shared/messages/text.ts';
import type { FoundSlot, Layout } from '../layout.ts';
import { getBaseName, slotRoot, splitExtension } from '../paths.ts';
import { screenshot } from '../pictures.ts';
import { copyNotices, findDirectorySlots, namesLike } from '../slot-names.ts';

export const withCopyNotices = (slot: FoundSlot): FoundSlot => ({ ...slot, notices: copyNotices(slot.name) });

/** A subfolder a slot. */
export const directoryLayout: Layout = {
  name: 'folders',
  title: msg('A folder for each slot'),
  find: async ({ listing }, files, _, getSlotRoot = slotRoot) => ({
    slots: findDirectorySlots(listing, files, getSlotRoot).map(withCopyNotices),
  }),
  pathOf: (_, id, object) => `${id}/${object}`,
  // A file that has its folder's name gets the copy's.
  rename(object, from, to) {
    const { stem, extension } = splitExtension(object);
    return stem === getBaseName(from) ? getBaseName(to) + extension : undefined;
  },
  newIds: async (_, like) => namesLike(like),
  thumbnail: screenshot,
};
