// The backup folder, as the window and the command line see it.
import type { Problem } from './errors.ts';
import { msg, type Text } from './messages/text.ts';
import type { SlotId } from './model.ts';

export const DEFAULT_BACKUP_BUDGET = 10e9;

/** Names retention among the objects of a game's config. */
export const RETENTION_PART = '/retention';

export interface ChangeSide {
  /** Its number on this computer. */
  version: number;
  versionId: string;
  computer: string;
  time: number;
  size: number;
}

/**
 * Why a change is never applied automatically. `suspect`: the save is damaged, or looks like a new game in place of a
 * long one. `mass-change`: many slots were overwritten at once. `signed`: the game accepts only this computer's own file.
 * `unconfirmed`: only its name and files suggest that the other computer has the same game.
 */
export type HoldReason = 'suspect' | 'mass-change' | 'signed' | 'unconfirmed';

/** A state of a slot on another computer that has not been applied on this one. */
export interface IncomingChange {
  /** `new` is not among the game's files yet. In a `conflict`, both computers changed the slot. */
  kind: 'new' | 'newer' | 'deleted' | 'conflict';
  slot: SlotId;
  /** The slot's id in the store that contains its history. */
  key: SlotId;
  name: string;
  mine: ChangeSide;
  theirs: ChangeSide;
  /** Of a conflict: `theirs` was applied, and the game then saved over it without having loaded it. */
  overwritten?: boolean;
  hold?: HoldReason;
  /** On another computer, the user chose `theirs` over `mine` in a conflict. */
  isResolved?: boolean;
  /** Of a conflict in the game's config: the parts that both changed. */
  parts?: string[];
}

/** Unique within a game. */
export const getChangeId = ({ key, theirs }: IncomingChange): string => `${key} ${theirs.versionId}`;

/** Such a change is never applied automatically. */
export const needsChoice = ({ kind, hold }: IncomingChange): boolean => kind === 'conflict' || hold !== undefined;

const PARTS = new Map([
  ['state', msg('story definitions')],
  ['tables', msg('tables')],
  [RETENTION_PART, msg('retention')],
]);

/** Returns undefined for a change that is only a choice between two good saves. */
export function describeWarning({ parts, overwritten, hold, theirs }: IncomingChange, name: string): Text | undefined {
  const { computer } = theirs;
  if (hold === 'suspect') {
    return msg(
      '“{name}” from {computer} is damaged, or looks like a new game in place of a longer one. Compare before you choose.',
      { name, computer },
    );
  }
  if (hold === 'mass-change') {
    return msg('“{name}” is one of many saves that changed at once on {computer}. Compare before you choose.', {
      name,
      computer,
    });
  }
  if (hold === 'signed') {
    return msg(
      "“{name}” from {computer} contains Ren'Py's file “persistent”. Newer games sign it for one computer and discard it on another, with your unlocks.",
      { name, computer },
    );
  }
  if (hold === 'unconfirmed') {
    return msg('{computer} has a game with this name, but no save in common with this one. Is it the same game?', {
      computer,
    });
  }
  if (overwritten) {
    return msg(
      'The game seems to have saved over the “{name}” that was taken from {computer}. Close the game, then choose.',
      { name, computer },
    );
  }
  return (
    parts &&
    msg("This computer and {computer} both changed the game's {parts}.", {
      computer,
      parts: parts.map((part) => PARTS.get(part) ?? part),
    })
  );
}

export type Choice = 'mine' | 'theirs';

export interface GameBackup {
  game: string;
  kind: 'store' | 'linked';
  name: string;
  changes: IncomingChange[];
  /** Where its saves are. */
  folder: string;
  /** The name of a source that came from another computer, and has no place on this one yet. A store's is empty. */
  unplaced?: string;
  /** Files that have not fully arrived. */
  waiting: number;
  problem?: Problem;
}

/** Another computer that has files in the backup directory. */
export interface OtherComputer {
  /** The digits with which its files' names start. */
  id: string;
  /** Empty if none of its files can be read. */
  name: string;
  bytes: number;
  /** When it last wrote a file, by its own clock. */
  lastActive: number;
}

export interface BackupStatus {
  folder: string;
  budget: number;
  /** Saves that only another computer changed are applied without asking. */
  apply: boolean;
  plainFiles?: boolean;
  encrypted: boolean;
  /** Names the files in the folder that its password does not protect. */
  unprotected?: Problem;
  /** Some versions that this computer has are left out of the folder for its budget. */
  thinned: boolean;
  /** Bytes in the folder, of all computers. */
  used: number;
  /** When the folder was last reached and brought up to date. */
  lastWorked?: number;
  problem?: Problem;
  /** The largest copy comes first. */
  computers: OtherComputer[];
  /** Only those with something to see to. */
  games: GameBackup[];
}

export const PRUNED_NOTICE: Text = msg('Some older versions do not fit the budget, and have no second copy.');

export interface SyncResult {
  /** Versions. */
  sent: number;
  received: number;
  /** Slots. */
  applied: number;
  /** Local versions that were damaged. */
  repaired: number;
  /** Games. `BackupStatus` has the reasons. */
  failed: number;
  /** The names of the games that were added to the list. */
  broughtBack: string[];
}

export interface RetireResult {
  name: string;
  freedBytes: number;
  /** The names of the games of which the computer's files stay, because this computer could not take them over. */
  retainedGames: string[];
}

/** Names the other computers' copies, which count towards the budget. Undefined if there are none. */
export function describeOtherCopies(computers: OtherComputer[]): Text | undefined {
  if (computers.length === 0) return undefined;
  const copies = computers.map(({ id, name, bytes, lastActive }) =>
    msg('{name} ({megabytes} MB, last backed up on {date})', {
      name: name || id,
      megabytes: Math.ceil(bytes / 1e5) / 10,
      date: new Date(lastActive).toLocaleDateString('sv-SE'),
    }),
  );
  return msg('Other computers have copies there too: {copies}. Retire one that you no longer use to make room.', {
    copies,
  });
}

export function describeRetirement({ name, retainedGames }: RetireResult): Text {
  if (retainedGames.length === 0) {
    return msg("{name} is retired. All of its versions are in this computer's history.", { name });
  }
  return msg(
    'The files of {name} stay for {retainedGames}, because this computer has no complete copy of them or a choice is still open. Its other files are removed.',
    { name, retainedGames },
  );
}

export function describeRepair(versionCount: number): Text {
  return msg('Repaired {versionCount, plural, one {# version} other {# versions}} of the history.', { versionCount });
}

export function describeSeparation(): Text {
  return msg("The game now has a backup of its own. Delete the other game's slots from it on each computer.");
}
