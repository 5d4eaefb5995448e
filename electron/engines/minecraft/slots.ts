import { msg } from '../../../shared/messages/text.ts';
import { describeFrom, readNumber } from '../describe.ts';
import { getChild } from '../../../shared/values/node.ts';
import { readText } from '../index-file.ts';
import type { Layout } from '../layout.ts';
import { createMarkedDirectoryLayout } from '../marked-directories.ts';
import { screenshot } from '../pictures.ts';

export const LEVEL = 'level.dat';
const TICKS_A_SECOND = 20;

const marked = createMarkedDirectoryLayout({
  marker: LEVEL,
  isSlot: ({ files, folders }, place) =>
    ['level.dat_old', 'session.lock', 'levelname.txt'].some((name) => files.has(place + name)) ||
    ['region', 'db'].some((name) => folders.has(place + name)),
  // The game lists every folder, and numbers a second world of one name like this.
  *newIds(like) {
    yield like;
    for (let number = 1; ; number++) yield `${like.replace(/ \(\d+\)$/, '')} (${number})`;
  },
});

/** A world is a folder with `level.dat`, in both editions. */
export const worlds: Layout = {
  ...marked,
  name: 'minecraft',
  title: msg('Minecraft worlds'),
  async find(...given) {
    const { slots } = await marked.find(...given);
    return { slots: slots.map((slot) => ({ ...slot, main: LEVEL })) };
  },
  describe: (folder, { files }) =>
    describeFrom(folder, files.get(LEVEL), (root) => {
      const java = getChild(root, 'Data');
      // Bedrock's `Time` is the time of day, which sleeping and commands move.
      const ticks = java ? readNumber(java, 'Time') : readNumber(root, 'currentTick');
      return { name: readText(java ?? root, 'LevelName')?.replaceAll(/§./gu, ''), playTime: ticks / TICKS_A_SECOND };
    }),
  thumbnail: screenshot,
};
