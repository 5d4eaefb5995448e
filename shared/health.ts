// A health issue is a stored record that something was lost or is at risk. It ends when it is resolved or dismissed.
import { z } from 'zod';
import { msg, type Text } from './messages/text.ts';
import { SETTINGS, TEMPLATE, type SlotId } from './model.ts';
import type { Source } from './sources.ts';

/** Most severe first. Stored records and `status --json` use these names. */
export const ISSUE_KINDS = [
  'damaged',
  'capture',
  'disk-space',
  'history',
  'index',
  'deleted',
  'shrunk',
  'rewound',
  'missing',
  'unreadable',
  'overwritten',
  'budget',
  'backup',
] as const;

export type IssueKind = (typeof ISSUE_KINDS)[number];

export const recoverySchema = z.discriminatedUnion('action', [
  z.object({ action: z.literal('restore'), version: z.int() }),
  z.object({ action: z.literal('undelete'), entry: z.string() }),
  z.object({ action: z.literal('relist'), slots: z.array(z.string()) }),
]);

/** The operation that brings back the last good state. */
export type Recovery = z.infer<typeof recoverySchema>;

export interface IssueReport {
  kind: IssueKind;
  text: Text;
  slot?: SlotId;
  /** Distinguishes several issues of one kind. By default `slot`. */
  subject?: string;
  /** What a dismissal refers to. By default it is made of `kind` and `subject`. */
  id?: string;
  recovery?: Recovery;
}

export interface HealthIssue extends IssueReport {
  id: string;
}

/**
 * Whether the game would load a save from a root that has to be created. It is `ambiguous` if the game may have moved,
 * and `unavailable` if the disk or the install directory is absent.
 */
export type RootState = 'usable' | 'ambiguous' | 'unavailable';

export interface MissingSource extends Source {
  rootState: RootState;
  /** The directory itself exists. */
  isEmpty: boolean;
  /** The trash entries that put its saves back. */
  entries: string[];
  /** Its saves were imported, or the game has yet to create it. That is no health issue. */
  isExpected: boolean;
}

/** What a game's page shows above its slots. */
export interface GameHealth {
  /** The open issues, most severe first. */
  issues: HealthIssue[];
  missingSources: MissingSource[];
  /** For each slot, the other histories that had its files before they were regrouped. */
  formerHistories: Map<SlotId, { id: SlotId; name: string }[]>;
  /** Slots with a history are in a file that cannot be split without the password. */
  needsPassword: boolean;
  /** Applies before a slot is added or deleted, for example where the game writes its index from memory. */
  warning?: { id: string; text: Text };
}

export interface GameStatistics {
  slots: number;
  /** Absent for a store with too many slots to count them quickly. */
  versions?: number;
  /** Bytes that Slotkeeper stores for the game. */
  disk: number;
  lastSaved?: number;
  /** Like `lastSaved`, without Slotkeeper's own writes. 0 if the game never saved, and absent if unknown. */
  lastPlayed?: number;
}

/** The slot as the object of a sentence. */
export function getSlotLabel(slot: SlotId, name = slot): Text {
  if (slot === SETTINGS) return msg('the settings');
  if (slot === TEMPLATE) return msg('the template');
  const isUnnamed = !name || (name === slot && /^\d+$/.test(slot));
  return isUnnamed ? msg('slot {slot}', { slot }) : msg('“{name}”', { name });
}

export function compareSeverity(a: IssueReport, b: IssueReport): number {
  return ISSUE_KINDS.indexOf(a.kind) - ISSUE_KINDS.indexOf(b.kind);
}
