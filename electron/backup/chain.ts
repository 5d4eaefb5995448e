// A writer's bundles of one slot form a chain. Its first bundle needs no other, and each later one names its predecessor.
import { z } from 'zod';
import { VERSION_ID } from '../../shared/saves/manifest.ts';
import { STANDING } from '../../shared/saves/types.ts';
import { computeDigest } from '../store/index.ts';
import { formatSlotIdentity } from '../games/linked-game/snapshot/receive-state.ts';
import type { BundleFile } from './bundle-file.ts';
import type { BundleName } from './file-names.ts';

const versionId = z.string().regex(VERSION_ID);
const text = z.string().max(4096);

/** Release 1f154a5 ignores unknown keys, so optional keys can be added. */
export const slotLabelSchema = z.object({
  uid: text,
  /** A linked slot's id. */
  slot: text.optional(),
  /** The number of the preceding bundle. Absent in the first bundle of a chain. */
  after: z.int().optional(),
  /** The versions in the body. */
  versions: z.array(versionId),
  head: versionId,
  trashed: z.boolean().optional(),
  /** The game deleted the slot's files. */
  absent: z.boolean().optional(),
  /** The game saved `head` over another computer's save, so `head` is not applied automatically. */
  disputed: z.boolean().optional(),
  /** The slot was deleted permanently, and had these versions. */
  erased: z.array(versionId).optional(),
  /** Ancestors of this version may have been pruned for the budget. */
  floor: versionId.optional(),
  /** The budget in bytes at that time. */
  budget: z.number().optional(),
  /** The body is an export of format 3, which release 1f154a5 cannot read. The file has a parity file. */
  deltas: z.boolean().optional(),
  /** See `Marks`. Absent if they equal those of the preceding bundle. */
  marks: z.string().optional(),
  /** Present for an encrypted store. It changes with the store's password. */
  sealed: text.optional(),
});

export type SlotLabel = z.infer<typeof slotLabelSchema>;

export type Bundle<Label = SlotLabel> = BundleName & Omit<BundleFile, 'label'> & { label: Label };

export interface Chain {
  writer: string;
  subject: string;
  /** Oldest first. */
  bundles: [Bundle, ...Bundle[]];
  /** The label of the newest bundle. */
  last: SlotLabel;
  versions: Set<string>;
  /** The bundles whose predecessor is missing or unreadable. */
  orphans: Bundle[];
  /** The bundles of earlier chains that have not been deleted yet. */
  superseded: Bundle[];
}

/** A linked slot that returns from the trash under another id is a new slot to the other computers. */
export function getSlotIdentity({ uid, slot }: Pick<SlotLabel, 'uid' | 'slot'>): string {
  return slot === undefined || STANDING.includes(uid) ? uid : formatSlotIdentity(uid, slot);
}

export function getSubject(slot: Pick<SlotLabel, 'uid' | 'slot'>): string {
  return computeDigest(getSlotIdentity(slot)).slice(0, 16);
}

/** Takes all readable bundles of one writer and subject, by ascending number. There must be at least one. */
export function buildChain(all: Bundle[]): Chain {
  const startIndex = Math.max(
    0,
    all.findLastIndex(({ label }) => label.after === undefined),
  );
  const bundles = all.slice(startIndex) as Chain['bundles'];
  const numbers = new Set(bundles.map(({ number }) => number));
  const { writer, subject, label: last } = bundles.at(-1) as Bundle;
  return {
    writer,
    subject,
    bundles,
    last,
    versions: new Set(bundles.flatMap(({ label }) => label.versions)),
    orphans: bundles.filter(({ label }) => label.after !== undefined && !numbers.has(label.after)),
    superseded: all.slice(0, startIndex),
  };
}

/** Whether the chain has neither a gap nor a fork, so that its writer can append to it. */
export function isLinear({ bundles }: Chain): boolean {
  return bundles.every(({ label }, index) => label.after === bundles[index - 1]?.number);
}
