// One message for all files that are under another password than this computer's, which names the computers.
import { join } from 'node:path';
import type { OtherComputer } from '../../shared/backup.ts';
import { SlotkeeperError, toProblem, type Problem } from '../../shared/errors.ts';
import { msg, type Text } from '../../shared/messages/text.ts';
import type { Marker } from './backup-directory.ts';
import { readBundleFile } from './bundle-file.ts';
import { getPrefix } from './computer.ts';
import { GAME_SUBJECT } from './file-names.ts';
import { gameLabelSchema } from './game-label.ts';
import type { MismatchedFile } from './reencrypt.ts';
import { getLocation, type ActiveSettings } from './settings.ts';

const MAX_NAME_LENGTH = 100;

/** A plain label is not trusted with versions, but may give a name. */
async function findComputerName({ keys }: ActiveSettings, files: MismatchedFile[], prefix: string) {
  const file = files.find(({ subject, writer }) => subject === GAME_SUBJECT && writer.startsWith(prefix));
  const bundle = file && (await readBundleFile(join(file.directory, file.name), { keys }).catch(() => undefined));
  return gameLabelSchema.safeParse(bundle?.label).data?.computer.slice(0, MAX_NAME_LENGTH);
}

/** Returns undefined if the files need no action. `known` supplies the names from earlier syncs. */
export async function describePasswordMismatch(
  settings: ActiveSettings,
  mismatched: MismatchedFile[],
  [newestMarker]: Marker[],
  known: OtherComputer[],
): Promise<Problem | undefined> {
  const locks = Object.keys(settings.keys);
  const isReadable = ({ lockTag = '' }: MismatchedFile) => locks.some((lock) => lock.startsWith(lockTag));
  const files = settings.lock ? mismatched : mismatched.filter((file) => !isReadable(file));
  if (files.length === 0) return undefined;

  async function getName(prefix: string): Promise<string | Text> {
    const name = (await findComputerName(settings, files, prefix)) || known.find(({ id }) => id === prefix)?.name;
    return name || msg('another computer');
  }
  const prefixes = [...new Set(files.map(({ writer }) => getPrefix(writer)))];
  const computers = await Promise.all(prefixes.map(getName));
  const patterns = prefixes.map((prefix) => join(getLocation(settings), '*', `${prefix}*.slkb`));
  const wasRemovedElsewhere = newestMarker && !newestMarker.lock && newestMarker.generation > settings.generation;
  let text: Text;
  if (!settings.lock) {
    text = msg(
      "The backup of {computers} is still encrypted, and is not read here. Remove the backup folder's password there too.",
      { computers },
    );
  } else if (wasRemovedElsewhere) {
    text = msg(
      "The backup folder's password was removed on {computer}, so its saves are not read here. Remove the password here too, or set a new one.",
      { computer: await getName(getPrefix(newestMarker.computer)) },
    );
  } else {
    text = msg(
      'The backup of {computers} is not under the current password yet. Enter the password there. If that computer is no longer used, delete {patterns}.',
      { computers, patterns },
    );
  }
  return toProblem(new SlotkeeperError('unprotected', text));
}
