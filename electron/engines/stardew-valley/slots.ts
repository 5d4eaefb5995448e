import { msg } from '../../../shared/messages/text.ts';
import { getChild } from '../../../shared/values/node.ts';
import { attachedPath } from '../attached.ts';
import { describeFrom, readNumber } from '../describe.ts';
import { readText } from '../index-file.ts';
import type { FoundSlot, Layout } from '../layout.ts';
import { createMarkedDirectoryLayout } from '../marked-directories.ts';
import { getBaseName, splitPath } from '../paths.ts';

export const INFO = 'SaveGameInfo';
export const FARM = /^[^_/]*_\d+$/;

const marked = createMarkedDirectoryLayout({
  marker: INFO,
  isSlot: () => true,
  /**
   * The game saves a farm under the start of the name that it loaded it by, and the number inside the save. So a copy
   * under another number would save over its original, and one under another start saves to itself.
   */
  *newIds(like) {
    yield like;
    const { place, name } = splitPath(like);
    const [, start, number] = /^([^_]*?)\d{0,4}(_.*)?$/.exec(name) ?? [];
    for (let copy = 2; ; copy++) yield `${place}${start}${copy}${number ?? ''}`;
  },
});

function withMain(slot: FoundSlot): FoundSlot {
  const main = slot.files.has(getBaseName(slot.id)) && slot.folder ? getBaseName(slot.id) : undefined;
  return { ...slot, main: main ?? [...slot.files.keys()].find((name) => FARM.test(name)) };
}

/** A farm is a folder whose main file has the folder's name. */
export const farms: Layout = {
  ...marked,
  name: 'stardew-valley',
  title: msg('Stardew Valley farms'),
  async find(folder, files, known) {
    const { slots } = await marked.find(folder, files, known);
    const settings = files.filter(({ path }) => /(^|:)(startup_preferences|default_options)$/.test(path));
    return { slots: slots.map(withMain), settings };
  },
  rename(object, from, to) {
    const was = getBaseName(from);
    if (attachedPath(object) !== undefined) return undefined;
    return was !== INFO && object.startsWith(was) ? getBaseName(to) + object.slice(was.length) : object;
  },
  describe: (folder, { files }) =>
    describeFrom(folder, files.get(INFO), (root) => {
      const farmer = getChild(root, 'Farmer');
      const name = [readText(farmer, 'name'), readText(farmer, 'farmName')].filter(Boolean).join(' · ');
      return { name, money: readText(farmer, 'money'), playTime: readNumber(farmer, 'millisecondsPlayed') / 1000 };
    }),
};
