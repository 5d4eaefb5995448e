import { msg } from '../../../shared/messages/text.ts';
import type { ListedFile } from '../listing.ts';
import { attachedPath } from '../attached.ts';
import { describeFrom, readNumber } from '../describe.ts';
import { readText } from '../index-file.ts';
import type { FoundSlot, Layout } from '../layout.ts';
import { getBaseName, splitPath } from '../paths.ts';
import { generateCopyNames, COPY, copyNotices, pathLike } from '../slot-names.ts';

const SAVE = 'file0';
const MEMORY = 'undertale.ini';
/** `file9` is the autosave, `file8` is written in the last fight, and the last two remember an ending. */
const PART = /^(file[089]|undertale\.ini|system_information_96[23])$/;
/** A `file` has a value on each line, and the play time on this one. */
const LAST_LINE = 549;
const LARGEST = 64 * 1024;
const FRAMES_A_SECOND = 30;

/** The game has one save, of several files. */
export const oneSave: Layout = {
  name: 'undertale',
  title: msg('An Undertale save'),
  async isCut(object, file) {
    if (!object.startsWith('file') || file.size > LARGEST) return false;
    const lines = new TextDecoder().decode(await file.read()).split('\n');
    return !/\d/.test(lines[LAST_LINE - 1] ?? '');
  },
  async find({ listing }, files, known) {
    const slots = new Map<string, FoundSlot & { files: Map<string, ListedFile> }>();
    for (const file of files.filter(({ path }) => /file[089]|undertale|system_/.test(path))) {
      const { place, name } = splitPath(file.path);
      if (!PART.test(name.replace(COPY, ''))) continue;
      const mark = COPY.exec(name)?.[0] ?? '';
      const id = place + SAVE + mark;
      const isOurs = listing.files.has(place + pathLike(MEMORY, SAVE, SAVE + mark));
      if (!isOurs && !known.some((slot) => slot.id === id)) continue;
      const main = SAVE + mark;
      const slot = slots.get(id) ?? { id, name: main, main, files: new Map(), notices: copyNotices(main) };
      slots.set(id, slot);
      slot.files.set(name, file);
    }
    return { slots: [...slots.values()] };
  },
  pathOf: (_, id, object) => (PART.test(object.replace(COPY, '')) ? splitPath(id).place + object : undefined),
  rename: (object, from, to) => (attachedPath(object) === undefined ? pathLike(object, from, to) : undefined),
  async newIds(_, like) {
    return (function* () {
      yield like.replace(COPY, '');
      yield* generateCopyNames(like);
    })();
  },
  describe: (folder, { id, files }) =>
    describeFrom(folder, files.get(pathLike(MEMORY, SAVE, getBaseName(id))), (root) => ({
      name: readText(root, 'General', 'Name'),
      playTime: readNumber(root, 'General', 'Time') / FRAMES_A_SECOND,
    })),
};
