import { posix } from 'node:path';
import { msg } from '../../../shared/messages/text.ts';
import type { ListedFile } from '../listing.ts';
import { attachedPath } from '../attached.ts';
import type { FoundSlot, KnownSlot, Layout } from '../layout.ts';
import { splitExtension } from '../paths.ts';
import { screenshot } from '../pictures.ts';
import { copyNotices, fileNamesLike, pathLike } from '../slot-names.ts';
import { companionsAmong } from './companions.ts';

/** A slot for each file, with its companions. A file in `alone` neither has nor is one. */
export function fileSlots(found: readonly ListedFile[], known: readonly KnownSlot[], alone: string[]): FoundSlot[] {
  const apart = new Set(alone);
  const together = (paths: string[]) => paths.filter((path) => !apart.has(path));
  const companions = companionsAmong(
    together(found.map(({ path }) => path)),
    new Set(together(known.map(({ id }) => id))),
  );
  const slots = new Map<string, FoundSlot & { files: Map<string, ListedFile> }>();
  for (const file of found) {
    const id = companions.get(file.path) ?? file.path;
    const name = posix.basename(id);
    const slot = slots.get(id) ?? { id, name, main: name, files: new Map(), notices: copyNotices(name) };
    slots.set(id, slot);
    slot.files.set(posix.basename(file.path), file);
  }
  return [...slots.values()];
}

/** One file a slot, with its picture, its database's journal and the like. It takes all that is left. */
export const files: Layout = {
  name: 'files',
  title: msg('A file for each slot'),
  find: async ({ corrections }, left, known) => ({ slots: fileSlots(left, known, corrections.split) }),
  pathOf: (_, id, object) => (object.includes('/') ? undefined : id.slice(0, id.lastIndexOf('/') + 1) + object),
  objectOf: (id) => posix.basename(id),
  rename(object, from, to) {
    if (attachedPath(object) !== undefined) return undefined;
    const [was, now] = [posix.basename(from), posix.basename(to)];
    if (object.startsWith(was)) return now + object.slice(was.length);
    const { stem } = splitExtension(was);
    return object.startsWith(stem) ? splitExtension(now).stem + object.slice(stem.length) : pathLike(object, was, now);
  },
  async newIds({ listing: { files: listed } }, like) {
    // Beside `save2.dat`, a new `save2.json` would be no slot of its own.
    const wouldJoin = (id: string) => [...companionsAmong([...listed.keys(), id], new Set())].flat().includes(id);
    return (function* () {
      for (const id of fileNamesLike(like)) if (!listed.has(id) && !wouldJoin(id)) yield id;
    })();
  },
  adopt: (name, _, sibling) => posix.join(posix.dirname(sibling ?? ''), name),
  thumbnail: screenshot,
};
