// A Telltale playthrough is `saveslot1.bundle`, with its checkpoints and its log of choices in `_saveslot1_*`.
import { SlotkeeperError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/text.ts';
import type { Engine } from '../engine.ts';
import type { FoundSlot, Layout } from '../layout.ts';
import type { ListedFile } from '../listing.ts';
import { splitPath } from '../paths.ts';

/** Later games put their own name before `saveslot`. */
const PLAYTHROUGH_FILE =
  /^(?:(?<stem>\w*saveslot\d+)\.bundle|_(?<partOf>\w*saveslot\d+)_.*\.(?:bundle|estore|epage))$/i;
/** Preferences, the menu's state, and the statistics that the game uploads. */
const GAME_WIDE_FILE = /\.(prop|mft|bundle|estore|epage)$|^IN_\w+$/;

const playthroughs: Layout = {
  name: 'telltale',
  title: msg('Telltale playthroughs'),
  async find(_, files, known) {
    const slots = new Map<string, FoundSlot & { files: Map<string, ListedFile> }>();
    for (const file of files.filter(({ path }) => /saveslot/i.test(path))) {
      const { place, name } = splitPath(file.path);
      const { stem, partOf } = PLAYTHROUGH_FILE.exec(name)?.groups ?? {};
      if (!stem && !partOf) continue;
      const main = `${stem ?? partOf}.bundle`;
      const slot = slots.get(place + main) ?? { id: place + main, name: main, main, files: new Map() };
      slots.set(slot.id, slot);
      slot.files.set(name, file);
    }
    const directories = new Set([...slots.values(), ...known].map(({ id }) => splitPath(id).place));
    const isGameWide = ({ path }: ListedFile) => {
      const { place, name } = splitPath(path);
      return directories.has(place) && GAME_WIDE_FILE.test(name) && !PLAYTHROUGH_FILE.test(name);
    };
    return { slots: [...slots.values()], settings: directories.size > 0 ? files.filter(isGameWide) : [] };
  },
  pathOf: (_, id, object) => (PLAYTHROUGH_FILE.test(object) ? splitPath(id).place + object : undefined),
  // The bundle lists its checkpoints by file name, so under another number it would load the original's.
  async newIds({ listing }, like) {
    if (!listing.files.has(like)) return [like];
    throw new SlotkeeperError(
      'no-free-slot',
      msg(
        'A Telltale playthrough loads only under its own number, and {slot} is taken. Delete that slot first, or copy the save in the game.',
        { slot: like },
      ),
    );
  },
};

export const telltale: Engine = { name: 'Telltale', layout: playthroughs };
