import { posix } from 'node:path';
import type { IgnoredPath } from '../../../shared/link.ts';
import { msg } from '../../../shared/messages/text.ts';
import type { Listing } from '../listing.ts';
import { describeFrom, readNumber, parseClockSeconds } from '../describe.ts';
import { readText } from '../index-file.ts';
import type { Layout } from '../layout.ts';
import { getBaseName, splitPath, slotRoot } from '../paths.ts';
import { fileSlot } from '../slot-names.ts';

export const SAVE = /^(Save)(\d{1,3})\.(rxdata|rvdata2?)$/i;
export const MARSHAL_FILE = /\.(rxdata|rvdata2?)$/i;
const INSTALLED =
  /^(Data|Graphics|Audio|Movies|Fonts|System|Game\.(ini|rgss\w+|r[xv]proj2?)|(read ?me|credits|licen[cs]e)[^/]*|[^/]*\.(ico|url|html?|pdf|ttf))$/i;

/** How many slots the save screen has, and how many digits their numbers. */
const SCREENS: Record<string, { slots: number; digits: number }> = {
  rxdata: { slots: 4, digits: 1 },
  rvdata: { slots: 4, digits: 1 },
  rvdata2: { slots: 16, digits: 2 },
};

export function isGameDirectory(names: string[]): boolean {
  const has = (pattern: RegExp) => names.some((name) => pattern.test(name));
  if (has(/\.(rgss(ad|2a|3a)|r[xv]proj2?)$|^RGSS\w+\.dll$/i)) return true;
  return has(/^Data$/i) && (has(SAVE) || (has(/^Game\.ini$/i) && has(/^Graphics$/i)));
}

const isUnplayed = ({ files, names }: Listing) =>
  files.has('Game.ini') && isGameDirectory(names.get('')?.split('/') ?? []);

/** `Save<N>` for each slot. */
export const marshalSaves: Layout = {
  name: 'rpg-maker-xp',
  title: msg('RPG Maker saves'),
  async find({ listing }, files) {
    const saves = files.filter(
      ({ path }) => MARSHAL_FILE.test(path) && SAVE.test(getBaseName(path)) && slotRoot(path) === path,
    );
    const isInstalled =
      saves.length > 0 ? listing.files.has('Game.ini') || listing.folders.has('Data') : isUnplayed(listing);
    const installed = new Set(
      isInstalled ? files.map(({ path }) => slotRoot(path)).filter((root) => INSTALLED.test(root)) : [],
    );
    return {
      slots: saves.map((file) => fileSlot(file)),
      ignored: Array.from(installed, (path): IgnoredPath => ({ path, reason: 'program' })),
    };
  },
  pathOf: (_, id, object) => (SAVE.test(getBaseName(id)) && object === posix.basename(id) ? id : undefined),
  objectOf: (id) => posix.basename(id),
  async newIds({ listing }, like) {
    const { place, name } = splitPath(like);
    const [, word, own = '', extension = ''] = SAVE.exec(name) ?? [];
    const screen = SCREENS[extension.toLowerCase()] ?? { slots: 0, digits: 1 };
    // A script may raise the limit, which only the game's own use of a higher number shows.
    const used = Array.from(listing.files.keys(), (path) => Number(SAVE.exec(getBaseName(path))?.[2] ?? 0));
    const length = used.reduce((a, b) => Math.max(a, b), screen.slots);
    const digits = own.startsWith('0') ? own.length : Math.min(own.length, screen.digits);
    const numbers = Array.from({ length }, (_, index) => String(index + 1).padStart(digits, '0'));
    return [like, ...numbers.map((number) => `${place}${word}${number}.${extension}`)];
  },
  // VX Ace's header has a clock. Before it, the second document counts frames: 40 a second in XP, and 60 in VX.
  describe: (folder, { id, name, files }) =>
    describeFrom(folder, files.get(name), (root) => ({
      playTime:
        parseClockSeconds(readText(root, '0', ':playtime_s')) ??
        readNumber(root, '1') / (/\.rxdata$/i.test(id) ? 40 : 60),
    })),
  accepts({ listing }, id) {
    const own = [...listing.files.keys()].filter((path) => SAVE.test(getBaseName(path)));
    return (
      own.length === 0 || own.some((path) => posix.extname(path).toLowerCase() === posix.extname(id).toLowerCase())
    );
  },
  adopt(name, { unreadable }, sibling) {
    if (unreadable || !MARSHAL_FILE.test(name)) return undefined;
    const extension = posix.extname(name).slice(1).toLowerCase();
    const first = `Save${'1'.padStart(SCREENS[extension]?.digits ?? 1, '0')}.${extension}`;
    return splitPath(sibling ?? '').place + (SAVE.test(name) ? name : first);
  },
};
