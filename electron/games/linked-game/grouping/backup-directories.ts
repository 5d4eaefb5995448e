// A game may write its copy of a save into a directory beside it, such as `Backup/slot1.sav`.
import { posix } from 'node:path';
import type { IgnoredPath } from '../../../../shared/link.ts';
import type { SlotId } from '../../../../shared/model.ts';
import { attachFile } from '../../../engines/attached.ts';
import { NUMBERED_BACKUP_DIRECTORY } from '../../../engines/generic/companions.ts';
import type { FoundSlot, KnownSlot } from '../../../engines/layout.ts';
import type { ListedFile, Listing } from '../../../engines/listing.ts';
import { getBaseName, splitPath, splitExtension } from '../../../engines/paths.ts';

const getStem = (id: SlotId) => splitExtension(getBaseName(id)).stem;

/** `slot10.sav` is no backup of `slot1.sav`, nor `all.zip` of `a.sav`. */
function isNamedAfter(name: string, stem: string): boolean {
  return name.startsWith(stem) && !/^(\d\d|\p{L}\p{Ll})/u.test(name.slice(stem.length - 1));
}

/** The slot that has the number of `directory`, if that is the backup directory of a single slot. */
function findHostByNumber(directory: string, hosts: readonly FoundSlot[]): FoundSlot | undefined {
  const number = NUMBERED_BACKUP_DIRECTORY.exec(getBaseName(directory))?.[1];
  return number === undefined ? undefined : hosts.find(({ id }) => getStem(id).replace(/^\D+/, '') === number);
}

/**
 * Adds each file of an ignored backup directory to the one of `fileSlots` that it or the directory is named after. A save
 * in `known` retains its backups while its own file is missing. The other files of that directory are a slot with its name.
 * Returns the extended slots, those new ones, and what remains ignored.
 */
export function attachBackupDirectories(
  listing: Listing,
  ignored: readonly IgnoredPath[],
  fileSlots: readonly FoundSlot[],
  known: readonly KnownSlot[],
) {
  const extendedSlots = new Map<SlotId, FoundSlot>();
  const directorySlots: FoundSlot[] = [];
  const remaining = ignored.flatMap((entry) => {
    if (entry.reason !== 'backup' || !listing.folders.has(entry.path)) return entry;
    const isInside = (path: string) => path.startsWith(`${entry.path}/`);
    const missingSlots = known
      .filter(({ id, paths }) => !listing.files.has(id) && paths.some(isInside))
      .map(({ id }): FoundSlot => ({ id, name: posix.basename(id), files: new Map() }));
    const hosts = [...fileSlots, ...missingSlots]
      .filter(({ id }) => splitPath(id).place === splitPath(entry.path).place)
      .sort((a, b) => getStem(b.id).length - getStem(a.id).length);
    const backups = [...listing.files.values()].filter(({ path }) => isInside(path));
    const unmatched = new Map<string, ListedFile>();
    const directoryHost = findHostByNumber(entry.path, hosts);
    for (const file of backups) {
      const host = directoryHost ?? hosts.find(({ id }) => isNamedAfter(getBaseName(file.path), getStem(id)));
      const slot = host && (extendedSlots.get(host.id) ?? host);
      const attachment = attachFile(file, directoryHost ? entry.path : file.path);
      if (slot) extendedSlots.set(slot.id, { ...slot, files: new Map([...slot.files, attachment]) });
      else unmatched.set(...attachFile(file));
    }
    if (unmatched.size > 0) directorySlots.push({ id: entry.path, name: getBaseName(entry.path), files: unmatched });
    return [];
  });
  return { extendedSlots, directorySlots, remaining };
}
