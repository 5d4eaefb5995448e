// The result of the last sync. All of it can be computed again, except which directory a renamed game has.
import { join } from 'node:path';
import { z } from 'zod';
import type { IncomingChange, OtherComputer } from '../../shared/backup.ts';
import type { Problem } from '../../shared/errors.ts';
import { readStateFile, writeStateFile } from '../filesystem/state-file.ts';

const FILE_NAME = 'backup-state.json';

const problemSchema = z.custom<Problem>((value) => typeof (value as Problem | null)?.code === 'string').optional();

const gameStateSchema = z.object({
  /** The name of its directory in the backup directory. */
  directory: z.string(),
  /** Of the history and the directory, when the last sync left nothing to retry. */
  fingerprint: z.string().optional(),
  changes: z.array(z.custom<IncomingChange>()).default([]),
  /** The number of files that have not fully arrived. */
  waiting: z.number().default(0),
  problem: problemSchema,
  /** The size of this computer's files. */
  ownBytes: z.number().default(0),
  /** This computer's files omit versions for the budget. */
  isPruned: z.boolean().optional(),
  /** The other computers that have files in the directory. */
  computers: z.array(z.custom<OtherComputer>()).default([]),
  /** On another computer it is a store that its game keeps in a directory of its own. */
  external: z.boolean().optional(),
  /** The names of the sources that were added from other computers. One that the user removes is not added again. */
  offeredSources: z.array(z.string()).optional(),
  /** When a background sync last searched for the game's directories. */
  lastSearched: z.number().optional(),
});

const stateSchema = z.object({
  format: z.literal(2),
  /** By game id. A game that was deleted permanently stays, so that it is not restored. */
  games: z.record(z.string(), gameStateSchema),
  lastWorked: z.number().optional(),
  /** The `lastWorked` of the last sync whose files have all reached the remote. */
  lastTransferred: z.number().optional(),
  /** Why the last transfer to or from the remote failed. */
  transferProblem: problemSchema,
  /** When every game was last opened, regardless of its fingerprint. */
  lastFullPass: z.number().optional(),
  /** When both copies were last read in full. */
  lastChecked: z.number().optional(),
  /** The budget and the usage at which nothing more could be pruned. */
  pruneExhaustedAt: z.string().optional(),
  /** The ids that this computer had under other host names, and whose files were merged into its own. */
  mergedComputers: z.array(z.string()).optional(),
  unprotected: problemSchema,
  problem: problemSchema,
});

export type GameState = z.infer<typeof gameStateSchema>;
export type State = z.infer<typeof stateSchema>;

const format1Schema = z.looseObject({
  format: z.literal(1),
  games: z.record(
    z.string(),
    z.looseObject({
      shelf: z.string(),
      bytes: z.number(),
      thinned: z.boolean().optional(),
      offers: z.array(z.looseObject({ unsound: z.boolean().optional() })),
    }),
  ),
});

/** Format 1 did not tell the computers' bytes apart. The next sync opens every game and measures them. */
function migrateFormat1(state: z.infer<typeof format1Schema>): unknown {
  const games = Object.entries(state.games).map(([id, { shelf, bytes, thinned, offers, ...rest }]) => {
    const changes = offers.map(({ unsound, ...change }) => ({ ...change, hold: unsound ? 'suspect' : undefined }));
    return [id, { ...rest, directory: shelf, ownBytes: bytes, isPruned: thinned, changes, computers: [] }];
  });
  return { ...state, format: 2, games: Object.fromEntries(games) };
}

const storedStateSchema = z.union([stateSchema, format1Schema.transform(migrateFormat1).pipe(stateSchema)]);

export const createGameState = (directory: string): GameState => gameStateSchema.parse({ directory });

export function readState(home: string): State {
  return readStateFile(join(home, FILE_NAME), storedStateSchema) ?? { format: 2, games: {} };
}

export function writeState(home: string, state: State): Promise<void> {
  return writeStateFile(join(home, FILE_NAME), state, { fsync: false });
}

/** Sums each other computer's files over all games. The largest comes first. */
export function listOtherComputers({ games }: State): OtherComputer[] {
  const totals = new Map<string, OtherComputer>();
  for (const computer of Object.values(games).flatMap(({ computers }) => computers)) {
    const total = totals.get(computer.id) ?? { ...computer, bytes: 0 };
    const newest = computer.lastActive > total.lastActive ? computer : total;
    const name = newest.name || total.name || computer.name;
    totals.set(computer.id, { ...newest, name, bytes: total.bytes + computer.bytes });
  }
  return [...totals.values()].sort((a, b) => b.bytes - a.bytes);
}

export function getUsage(state: State): { ownBytes: number; totalBytes: number } {
  const games = Object.values(state.games);
  const ownBytes = games.reduce((sum, game) => sum + game.ownBytes, 0);
  const otherBytes = games.flatMap(({ computers }) => computers).reduce((sum, { bytes }) => sum + bytes, 0);
  return { ownBytes, totalBytes: ownBytes + otherBytes };
}
