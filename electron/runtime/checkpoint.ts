// A checkpoint is a pinned snapshot.
import { withLocation } from '../../shared/errors.ts';
import type { CheckpointAction } from '../../shared/guard.ts';
import { msg, type Text } from '../../shared/messages/text.ts';
import type { Catalog, CatalogEntry } from '../games/catalog/catalog.ts';
import {
  readCheckpoint,
  writeCheckpoint,
  type Checkpoint,
  type CheckpointState,
} from '../games/catalog/checkpoint-file.ts';
import { isGuarded } from '../games/catalog/entry.ts';
import { readOverview, listGameFiles } from '../games/health/overview.ts';
import type { LinkedGame } from '../games/linked-game/index.ts';

const DEFAULT_LABEL = '⚑';

/** The game that an action applies to. */
interface Target {
  game: LinkedGame;
  name: string;
  checkpoint?: Checkpoint;
  saveCheckpoint(state: CheckpointState, stateBeforeGoBack?: CheckpointState): Promise<void>;
}

async function toSnapshotId({ timeline }: LinkedGame, state: CheckpointState): Promise<string> {
  return typeof state === 'string' ? state : ((await timeline.pinCurrent(DEFAULT_LABEL, state)) ?? '');
}

type Outcome = { failed: boolean; text: Text };

const ACTIONS: Record<CheckpointAction, (target: Target) => Promise<Outcome>> = {
  async checkpoint({ game, name, saveCheckpoint }) {
    const id = await game.timeline.pinCurrent(DEFAULT_LABEL);
    if (!id) return { failed: true, text: msg('{name} has no save to keep.', { name }) };
    await saveCheckpoint(id);
    return { failed: false, text: msg('Made a checkpoint of {name}.', { name }) };
  },

  async goBack({ game, name, checkpoint, saveCheckpoint }) {
    if (!checkpoint) return { failed: true, text: msg('{name} has no checkpoint.', { name }) };
    const id = await toSnapshotId(game, checkpoint.state);
    const { files } = await game.timeline.restore(
      { id },
      { retainsNewSlots: true, onBeforeWrite: (undoId) => saveCheckpoint(id, undoId) },
    );
    const text =
      files.length > 0
        ? msg('{name} is back at its checkpoint. Load the save in the game.', { name })
        : msg('{name} has not saved since its checkpoint.', { name });
    return { failed: false, text };
  },

  async undoGoBack({ game, name, checkpoint, saveCheckpoint }) {
    if (!checkpoint?.stateBeforeGoBack) return { failed: true, text: msg('{name} has not gone back.', { name }) };
    await game.timeline.restore({ id: await toSnapshotId(game, checkpoint.stateBeforeGoBack) });
    await saveCheckpoint(checkpoint.state);
    return { failed: false, text: msg('{name} is as it was before going back.', { name }) };
  },
};

type OpenGame = <Result>(entry: CatalogEntry, work: (game: LinkedGame) => Promise<Result>) => Promise<Result>;

/** Reads the disk and not the controllers' state, which is absent during a pause and lags behind a save. */
async function findPlayedGame(catalog: Catalog, withGame: OpenGame): Promise<{ entry?: CatalogEntry; time: number }> {
  const candidates = [];
  for (const entry of (await catalog.list()).filter(isGuarded)) {
    const { files, folders } = await listGameFiles(entry);
    const storedTime = readCheckpoint(catalog, entry)?.playedTime ?? 0;
    const lastSaved = readOverview(catalog, entry.id)?.overview.lastSaved ?? 0;
    const times = [storedTime, lastSaved, ...folders.values(), ...Array.from(files.values(), ({ touched }) => touched)];
    candidates.push({ entry, storedTime, maxTime: times.reduce((a, b) => Math.max(a, b)) });
  }
  let best: { entry?: CatalogEntry; time: number } = { time: -1 };
  // Only an open game tells its saves from its settings, so games are opened until no other can be later.
  for (const { entry, storedTime, maxTime } of candidates.sort((a, b) => b.maxTime - a.maxTime)) {
    if (maxTime <= best.time) break;
    // If the likeliest game cannot be opened, the action must fail on it and not move on to another.
    const playedTime = await withGame(entry, (game) => game.getLastPlayedTime()).catch(() => maxTime);
    const time = Math.max(playedTime, storedTime);
    if (time > best.time) best = { entry, time };
  }
  return best;
}

/** Acts on the game that is being played. The text of the outcome names it. */
export async function runCheckpointAction(
  catalog: Catalog,
  action: CheckpointAction,
  passwords: ReadonlyMap<string, string>,
): Promise<Outcome & { game?: string }> {
  const withGame: OpenGame = async (entry, work) => {
    const game = (await catalog.open(entry, passwords.get(entry.id))) as LinkedGame;
    return work(game).finally(() => game.close());
  };
  const { entry, time: playedTime } = await findPlayedGame(catalog, withGame);
  if (!entry) return { failed: true, text: msg('No game is guarded yet.') };
  const { name } = entry;
  const saveCheckpoint: Target['saveCheckpoint'] = (state, stateBeforeGoBack) =>
    writeCheckpoint(catalog, entry, { state, stateBeforeGoBack, playedTime });
  const outcome = await withGame(entry, async (game) =>
    ACTIONS[action]({ game, name, checkpoint: readCheckpoint(catalog, entry), saveCheckpoint }),
  ).catch((error: unknown) => ({ failed: true, text: withLocation(name, error).text }));
  return { ...outcome, game: entry.id };
}
