// A snapshot is the state of a whole linked game at one time, and the timeline is its snapshots.
import { msg, type Text } from './messages/text.ts';
import type { Reason, SlotId, VersionFacts } from './model.ts';

/** What a row shows. It is stored with the snapshot, so that listing parses no save. */
export interface SnapshotSummary {
  reason: Reason;
  /** The changed slot that was saved last, which `name`, `facts` and `hasPicture` describe. */
  slot?: SlotId;
  name?: string;
  facts?: VersionFacts;
  /** Identifies the pins and profiles under which `facts` were read. */
  factsKey?: string;
  hasPicture?: boolean;
  /** It was derived from the times of versions, and not observed as a whole. */
  isEstimated?: boolean;
  /** The game deleted, damaged or shrank a save. */
  isLoss?: boolean;
  /** The files were assigned to other slots. */
  isRegrouping?: boolean;
}

export interface TimelineEntry extends SnapshotSummary {
  id: string;
  time: number;
  /** Only if the timeline has a snapshot of another computer. */
  computerName?: string;
  pinned: boolean;
  label: string;
  isLatest: boolean;
  /** It is another computer's, and later than the saves on this one. */
  isPending?: boolean;
  /** Slots that differ from the previous snapshot, the removed ones included. */
  changedCount: number;
  removedCount: number;
}

export type TimelineRow =
  | { kind: 'day'; time: number }
  | { kind: 'session'; startTime: number; endTime: number; snapshotCount: number }
  | { kind: 'snapshot'; entry: TimelineEntry };

export interface TimelineFilter {
  slot?: SlotId;
  /** Matched against labels, names, pinned fields, and locations as stored and as shown, in any letter case. */
  query?: string;
}

export interface TimelinePage {
  rowCount: number;
  rows: TimelineRow[];
}

export type RestoreAction = 'replace' | 'create' | 'delete';

/** What restoring a snapshot changes. */
export interface RestorePreview {
  files: { path: string; action: RestoreAction }[];
  slots: { slot: SlotId; name: string; action: RestoreAction }[];
  /** The settings or the template differ from the snapshot's, whether or not they are included. */
  hasOtherSettings: boolean;
  /** The game is a memory card that has the saves of several titles. */
  isWholeCard?: boolean;
  /** What stays as it is although it differs, with the reason. */
  warnings: Text[];
}

/** `running` was observed. A game that has only saved recently may have quit since. */
export type GameActivity = 'running' | 'saved-recently';

export const ACTIVITY_WARNINGS: Record<GameActivity, Text> = {
  running: msg('The game is running, and may save over this. Quit it first, or load the save right afterwards.'),
  'saved-recently': msg(
    'The game saved in the last ten minutes. If it is still running, quit it first, or load the save right afterwards.',
  ),
};

export interface RestoreResult extends RestorePreview {
  /** The snapshot of the state before the write. */
  undoSnapshot: string;
  undoTime: number;
}
