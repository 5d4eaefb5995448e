// The archives that are ROMs. A name alone never says so, since some games' saves are zip archives.
import { ARCHIVE_SUFFIX, readFirstMemberName, ROM_EXTENSION } from '../../../engines/rom-files.ts';
import type { ListedFile } from '../../../engines/listing.ts';
import { splitPath } from '../../../engines/paths.ts';

/** Only emulators write these beside an archive of the same stem. */
const EMULATOR_SUFFIXES = ['.srm', '.dsv', '.state', '.state.auto', '.ss1'];

/** ROM sets have flat archives, without files of these types. */
const SAVE_MEMBER = /[\\/]|\.(json|xml|ya?ml|ini|lua|dat|db|sqlite3?|save?|srm|dsv|state|png|jpe?g)$/i;

/** One archived ROM identifies the other archives of its directory, except those whose first member suggests a save. */
export function findArchivedRoms(
  files: readonly ListedFile[],
  readStart: (file: ListedFile) => Buffer | undefined,
): ListedFile[] {
  const archives = files
    .filter(({ path }) => ARCHIVE_SUFFIX.test(path))
    .map((file) => ({ file, memberName: readFirstMemberName(readStart(file)) ?? '' }))
    .filter(({ memberName }) => ROM_EXTENSION.test(memberName) || !SAVE_MEMBER.test(memberName));
  if (archives.length === 0) return [];
  const paths = new Set(files.map(({ path }) => path));
  function isRom({ file, memberName }: (typeof archives)[number]): boolean {
    const stem = file.path.replace(ARCHIVE_SUFFIX, '');
    if (EMULATOR_SUFFIXES.some((suffix) => paths.has(stem + suffix))) return true;
    // No game writes its saves as 7z or RAR, and their member names are not at the start.
    if (/\.(7z|rar)$/i.test(file.path)) return paths.has(`${stem}.sav`);
    return ROM_EXTENSION.test(memberName);
  }
  const getDirectory = ({ file }: { file: ListedFile }) => splitPath(file.path).place;
  const romDirectories = new Set(archives.filter(isRom).map(getDirectory));
  return archives.flatMap((archive) => (romDirectories.has(getDirectory(archive)) ? archive.file : []));
}
