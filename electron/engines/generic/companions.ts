// Which of the files in one folder are a single save.
import { PICTURE } from '../../../shared/link.ts';
import { splitPath, splitExtension } from '../paths.ts';
import { SCREENSHOT } from '../pictures.ts';

export const DATABASE_PARTS = ['-wal', '-shm', '-journal'];
const DATABASE_PART = new RegExp(`(${DATABASE_PARTS.join('|')})$`);
/** Marks a backup even where its original is gone. */
export const BACKUP_EXTENSION = /\.(bak|bac)$/i;
/** No load screen lists a name that continues after the save's extension, as `a.dat.bak2` and `a.json_previous_` do. */
const BACKUP_SUFFIX = /(?<=\.[a-z]\w*?)[._-](bak|bac|backup|bkp|old|prev(ious)?)\d*_?$/i;
const NUMBERED_BACKUP = /[._-]bkup\d*(?=\.\w+$)/i;
/** The game's own copy of an earlier save. */
export const BACKUP = new RegExp(
  [BACKUP_EXTENSION, BACKUP_SUFFIX, NUMBERED_BACKUP].map(({ source }) => source).join('|'),
  'i',
);
/** Silksong's `Restore_Points1` contains earlier saves of `user1.dat`. */
export const NUMBERED_BACKUP_DIRECTORY = /^restore_points(\d+)$/i;
const IN_BACKUP_DIRECTORY = /(^|[/:])((save[ _-]?)?backups?|restore_points\d+)\//i;
/** `name` is a path, or the name of a slot's object. */
export const isBackup = (name: string) => BACKUP.test(name) || IN_BACKUP_DIRECTORY.test(name);
/** LevelDB's diagnostic log, which it empties at each start. */
const LEVELDB_LOG = /(^|\/)LOG(\.old)?$/;
/** It is kept with its slot, but may come, go or be cut while the save is sound. */
export const isAuxiliary = (name: string) => DATABASE_PART.test(name) || isBackup(name) || LEVELDB_LOG.test(name);

/** The path that `path` is a backup of. Where `.bak` has replaced the extension, that is the original's stem. */
export function getBackupOriginal(path: string): string | undefined {
  return BACKUP.test(path) ? path.replace(BACKUP, '') : undefined;
}

const SIDECAR = /\.(\w*meta|metadata|info|header|summary|crc|md5|sha\d*|hash|checksum|sig|thumb|binslot|log|cache)$/i;
const ROLE = 'meta(data)?|info|header|summary|screen(shot)?|thumb(nail)?|preview|snapshot|icon|picture|image';
/** `save1_thumb.png`, and the copies that a game makes under the same extension, some at each of its updates. */
const SUFFIX = new RegExp(`[ ._-](${ROLE}|bak|backup|prev(ious)?|old|v?\\d+(\\.\\d+){2,})$`, 'i');
const NUMBERED_ROLE = new RegExp(`^(?:${ROLE})[ _-]?(?<number>\\d+)$`, 'i');
const PLAIN_TEXT = /\.(json|txt|xml|ini|cfg)$/i;

const isAside = (path: string) => PICTURE.test(path) || SIDECAR.test(path);

/** Among files of one stem, which is the save. It goes by names alone, so that a slot's id never depends on a size. */
const rankOf = (path: string) => (isAside(path) ? 2 : PLAIN_TEXT.test(path) ? 1 : 0);

/**
 * Maps each companion to the path of its save. `saves` are paths that history knows as slots: they win a tie, and keep
 * their companions while they are missing.
 */
export function companionsAmong(paths: readonly string[], saves: ReadonlySet<string>): Map<string, string> {
  const all = new Set([...paths, ...saves]);
  const byStem = new Map<string, string>();
  const byNumber = new Map<string, string | null>();
  const order = (path: string) => 2 * rankOf(path) + (saves.has(path) ? 0 : 1);
  for (const path of all) {
    if (isAside(path) || isAuxiliary(path)) continue;
    const { stem } = splitExtension(path);
    const rival = byStem.get(stem);
    if (rival === undefined || order(path) < order(rival)) byStem.set(stem, path);
  }
  const numberKey = (place: string, digits: string) => `${place}${Number(digits)}`;
  function numbered(place: string, digits: string): string | undefined {
    for (const [stem, path] of byNumber.size === 0 ? byStem : []) {
      const { place: own, name } = splitPath(stem);
      const number = NUMBERED_ROLE.test(name) || SUFFIX.test(name) ? undefined : /^[^\d(]*(\d+)\D*$/.exec(name)?.[1];
      if (number) byNumber.set(numberKey(own, number), byNumber.has(numberKey(own, number)) ? null : path);
    }
    return byNumber.get(numberKey(place, digits)) ?? undefined;
  }

  function saveOf(path: string): string | undefined {
    const existing = (other: string) => (other !== path && all.has(other) ? other : undefined);
    if (DATABASE_PART.test(path)) return existing(path.replace(DATABASE_PART, ''));
    const backedUp = getBackupOriginal(path);
    if (backedUp !== undefined) return existing(backedUp) ?? byStem.get(backedUp);
    const { stem, extension } = splitExtension(path);
    const { place, name } = splitPath(stem);
    const sibling = byStem.get(stem);
    if (isAside(path) && (existing(stem) ?? sibling)) return existing(stem) ?? sibling;
    // `save1.dat` and `save1.json` are one slot. `game.auto` and `game.quick` are not, nor `rom.state1` and `rom.state2`.
    const isPair = sibling && sibling !== path && PLAIN_TEXT.test(path) && /\d$/.test(name);
    if (isPair) return sibling;
    const bare = stem.replace(SUFFIX, '');
    const original = bare === stem ? undefined : (existing(bare + extension) ?? byStem.get(bare));
    if (original) return original;
    const number = NUMBERED_ROLE.exec(name)?.groups?.number;
    return number && (isAside(path) || PLAIN_TEXT.test(path) || !SCREENSHOT.test(name))
      ? numbered(place, number)
      : undefined;
  }

  const companions = new Map<string, string>();
  for (const path of paths) {
    let save = saveOf(path);
    for (let depth = 0, above; save && depth < 3 && (above = saveOf(save)); depth++) save = above;
    if (save && save !== path) companions.set(path, save);
  }
  return companions;
}
