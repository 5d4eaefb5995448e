// Two games can have the same name, file names and keys. A match by those alone is therefore unconfirmed, until both
// computers have a save in common: an identical one, or one that the user accepted.
import { STANDING } from '../../../shared/saves/types.ts';
import { compareGames } from '../../discovery/keys.ts';
import type { GameDirectory } from '../game-directory.ts';
import type { Receipt } from '../receive.ts';
import type { Replica } from '../replica.ts';

/** Default settings are equal in many games, and a slot that was received into the trash needed no consent. */
function hasCommonSave({ arriving, receivedAbsent }: Replica, { local, chain }: Receipt): boolean {
  if (!local || STANDING.includes(local.key)) return false;
  if (arriving.has(local.identity) || receivedAbsent.has(local.identity)) return false;
  return [...local.versions].some(([versionId, { aside }]) => !aside && chain.versions.has(versionId));
}

/** Whether `writer` is known to have the same game as `replica`. `receipts` are those of all slots. */
export function isWriterConfirmed(replica: Replica, directory: GameDirectory, receipts: Receipt[], writer: string) {
  const label = directory.games.get(writer)?.label;
  const relation = label && compareGames(replica.entry, label);
  if (!replica.entry.sources || writer === replica.writer || relation === 'same' || relation === 'nested') return true;
  return receipts.some((receipt) => receipt.chain.writer === writer && hasCommonSave(replica, receipt));
}
