// Repairs the local history from the backup directory. `send.ts` repairs the backup directory from the local history.
import { basename } from 'node:path';
import type { RepairResult } from '../../shared/saves/exports/salvage.ts';
import type { ByteSource } from '../../shared/saves/types.ts';
import { getSubject } from './chain.ts';
import type { GameDirectory } from './game-directory.ts';
import { findCounterpart } from './receive.ts';
import type { LocalSlot, Replica } from './replica.ts';

export interface RepairContext {
  replica: Replica;
  directory: GameDirectory;
  /** Also uses the history's parity and replaces its damaged files, which reads the whole history. */
  verifies?: boolean;
  signal?: AbortSignal;
}

/** Reads every byte of the slot, and restores its damaged versions from the files of all computers. */
export async function repairSlot(context: RepairContext, local: LocalSlot): Promise<RepairResult> {
  const { replica, directory, verifies, signal } = context;
  if (!local.stored.version) return { repairedCount: 0, problems: [] };
  const currentId = local.stored.versionId ?? '';
  // A slot whose only manifest is lost has no identity, but the file name still tells its version's id.
  const chains = directory.chains.filter((chain) =>
    local.uid ? findCounterpart(replica, chain) === local : chain.versions.has(currentId),
  );
  const options = {
    trashed: local.trashed,
    head: chains.find(({ writer }) => writer === replica.writer)?.last.head,
    openBundles: async () => directory.openBodies([getSubject(local), ...chains.map(({ subject }) => subject)]),
    isOwnBundle: ({ name }: ByteSource) => basename(name).startsWith(`${replica.writer}-`),
    signal,
  };
  let { repairedCount, problems } = await replica.store.repairFromBundles(local.key, options);
  if (repairedCount === 0 && problems.length === 0) return { repairedCount, problems };
  if (verifies) {
    await replica.store.repair({ signal });
    const previousCount = problems.length;
    ({ problems } = await replica.store.repairFromBundles(local.key, options));
    repairedCount += Math.max(0, previousCount - problems.length);
  }
  await replica.reload(local);
  return { repairedCount, problems };
}
