// Removes the files of a computer that is no longer used, as far as this computer's files contain all of their versions.
import type { IncomingChange } from '../../shared/backup.ts';
import { getSlotIdentity, isLinear, type Chain } from './chain.ts';
import { GAME_SUBJECT, TIMELINE_SUBJECT } from './file-names.ts';
import type { GameDirectory } from './game-directory.ts';
import { findCounterpart } from './receive.ts';
import type { Replica } from './replica.ts';

export interface Retirement {
  /** The id of the retired computer. */
  prefix: string;
  /** The changes that await the user. Their chains stay, since they would disappear with them. */
  changes: IncomingChange[];
  isErased(chain: Chain): boolean;
  signal?: AbortSignal;
}

function isRedundant(replica: Replica, directory: GameDirectory, chain: Chain, retirement: Retirement): boolean {
  if (directory.hasFaultyFile(chain.writer, chain.subject)) return false;
  const local = findCounterpart(replica, chain);
  if (!local) return chain.last.erased !== undefined || retirement.isErased(chain);
  if (retirement.changes.some(({ key, theirs }) => key === local.key && chain.versions.has(theirs.versionId)))
    return false;
  const ownChain = directory.chains.find(
    ({ writer, last }) => writer === replica.writer && getSlotIdentity(last) === local.identity,
  );
  if (!ownChain || !isLinear(ownChain) || directory.hasFaultyFile(ownChain.writer, ownChain.subject)) return false;
  return [...chain.versions].every((id) => ownChain.versions.has(id));
}

/** `directory` must have been opened after this computer sent its versions. */
export async function removeRetiredFiles(replica: Replica, directory: GameDirectory, retirement: Retirement) {
  await directory.verifyBodies(replica.writer, retirement.signal);
  const isRetired = ({ writer }: { writer: string }) => writer.startsWith(retirement.prefix);
  for (const chain of directory.chains.filter(isRetired)) {
    if (isRedundant(replica, directory, chain, retirement)) {
      await directory.removeFilesBefore(chain.writer, chain.subject, Infinity);
    }
  }
  for (const writer of new Set(directory.files.filter(isRetired).map((file) => file.writer))) {
    const files = directory.listFiles(writer);
    const hasSlotFiles = files.some(({ subject }) => subject !== GAME_SUBJECT && subject !== TIMELINE_SUBJECT);
    if (!hasSlotFiles) await directory.removeFiles(files);
  }
}
