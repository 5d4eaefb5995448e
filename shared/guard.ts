// What the guard tells of itself and of the games.
import type { IncomingChange } from './backup.ts';
import type { Problem } from './errors.ts';
import type { Finding } from './game-status.ts';
import type { Hotkey } from './hotkeys.ts';
import type { GameStatistics, HealthIssue } from './health.ts';
import { msg, type Text } from './messages/text.ts';
import { SETTINGS, type SlotId } from './model.ts';

/** A game's row on the home page. */
export interface Overview extends GameStatistics {
  /** The open ones, most severe first. */
  issues: HealthIssue[];
  /** Why the game cannot be opened at all. */
  problem?: Problem;
}

export interface GuardState {
  mode: 'guarding' | 'paused' | 'restarting';
  games: number;
  /** By game: why its saves are not becoming versions. */
  troubles: Record<string, Problem>;
}

export type CheckpointAction = 'checkpoint' | 'goBack' | 'undoGoBack';

/** Without a `game`, the issue concerns the whole computer. */
export interface GameIssue {
  game?: string;
  gameName?: string;
  issue: HealthIssue;
}

export type GuardEvent =
  | { type: 'state'; state: GuardState }
  | { type: 'findings'; game: string; name: string; findings: Finding[] }
  /** Its files or its history have changed. */
  | { type: 'changed'; game: string }
  /** Its row on the home page has changed. */
  | { type: 'overview'; game: string }
  /** All open health issues, whenever they change. */
  | { type: 'issues'; issues: GameIssue[] }
  /** Once for each issue that has begun while the runtime runs, unless another event reports its kind. */
  | ({ type: 'new-issue' } & GameIssue)
  /** An idle job or a search for games failed, or copies were discarded at a stop. It is no lasting state. */
  | { type: 'job-failed'; game?: string; name?: string; problem: Problem }
  /** The titles that a search has newly offered or protected. */
  | { type: 'new-games'; offered: string[]; protected: string[] }
  /** The client is to download the list of games. */
  | { type: 'manifest-due' }
  | { type: 'trouble'; game?: string; name?: string; problem: Problem }
  /** The backup folder was synced. Each incoming change and each problem is reported once. */
  | { type: 'backup'; changes: { game: string; name: string; change: IncomingChange }[]; problem?: Problem }
  /** What came of a checkpoint or of going back. */
  | { type: 'done'; action: CheckpointAction; failed: boolean; game?: string; text: Text };

/** Where the window is to open. Without a game, `page` is the home page, the search or the backup. */
export interface Destination {
  game?: string;
  slot?: SlotId;
  page: 'home' | 'find' | 'backup' | 'slots' | 'history' | 'storage';
}

/** Where the user can recover from the issue. */
export function getIssueDestination(game: string | undefined, { kind, slot, recovery }: HealthIssue): Destination {
  if (kind === 'backup') return { page: 'backup' };
  if (game === undefined) return { page: 'home' };
  if (slot === undefined)
    return { game, page: ['budget', 'disk-space', 'history'].includes(kind) ? 'storage' : 'slots' };
  if (recovery?.action === 'undelete') return { game, page: 'slots' };
  // Damaged settings would open as bytes.
  return { game, slot, page: slot === SETTINGS && recovery ? 'history' : 'slots' };
}

/** The guard, and what keeps it running, as the window shows them. */
export interface Guarding extends GuardState {
  atLogin: boolean;
  /** The hotkeys that the system did not grant. */
  refused: Hotkey[];
}

/** Of the user service that runs `watch`. A `stopped` one is installed. */
export type ServiceState = 'unsupported' | 'off' | 'running' | 'stopped';

export const CHECKPOINT_ACTIONS: Record<CheckpointAction, Text> = {
  checkpoint: msg('Make a checkpoint'),
  goBack: msg('Go back to the checkpoint'),
  undoGoBack: msg('Undo going back'),
};

export function describeGuard({ mode, games }: GuardState): Text {
  if (mode === 'paused') return msg('Guarding is paused');
  if (mode === 'restarting') return msg('The guard is starting again');
  if (games === 0) return msg('No game to guard yet');
  return msg('Guarding {games, plural, one {# game} other {# games}}', { games });
}

/** What a player has to hear of at once. */
export function describeLoss({ kind, slot, name, wiped }: Finding): Text | undefined {
  if (wiped) return msg('The saves in {name} are gone.', { name });
  const isSettings = slot === SETTINGS;
  const title = name || slot;
  if (kind === 'damaged')
    return isSettings ? msg('A settings file is damaged.') : msg('“{title}” is damaged.', { title });
  if (kind === 'deleted')
    return isSettings ? msg('A settings file was deleted.') : msg('“{title}” was deleted.', { title });
  if (kind === 'rewound') return msg('“{title}” has lost play time.', { title });
  if (kind === 'shrunk')
    return isSettings ? msg('A settings file has shrunk sharply.') : msg('“{title}” has shrunk sharply.', { title });

  return undefined;
}
