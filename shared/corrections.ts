// What the user has changed about how a linked game's files make slots.
import { z } from 'zod';
import { SETTINGS, type SlotId } from './model.ts';

/** These are only ever compared with the paths of a listing, so one that leads elsewhere matches nothing. */
const paths = z.array(z.string().min(1).max(4096)).max(10_000);

export const correctionsSchema = z.object({
  /** Files and folders that belong to a slot or to the settings. Slots that differ only in their number follow suit. */
  joined: z.array(z.object({ slot: z.string(), paths })).max(10_000),
  /** A folder here is a slot for each thing in it, and a file is a slot by itself. */
  split: paths,
  leftOut: paths,
  takenIn: paths,
});

export type Corrections = z.infer<typeof correctionsSchema>;

export const NO_CORRECTIONS: Corrections = { joined: [], split: [], leftOut: [], takenIn: [] };

/** A slot as corrections see it. */
export interface Grouped {
  id: SlotId;
  /** The outermost files and folders that it consists of. */
  paths: string[];
  /** The slot whose joined files this one's follow, which may be itself. */
  joinedLike?: SlotId;
}

export function isWithin(path: string, outer: string): boolean {
  return path.startsWith(outer) && (path.length === outer.length || path[outer.length] === '/');
}

/** The same for the names that differ only in their numbers, or in the mark of a copy. */
export const getPathShape = (path: string) => path.replaceAll(/ \((copy( \d+)?|[\d-]+)\)/g, '').replaceAll(/\d+/g, '#');

/** What is taken in for one slot is so for the next, and for a copy. */
export function isIncluded({ takenIn }: Corrections, path: string): boolean {
  return takenIn.some((other) => getPathShape(other) === getPathShape(path));
}

const outside = (list: string[], outer: string[]) => list.filter((path) => !outer.some((one) => isWithin(path, one)));

/** The others' files become part of `host`. */
export function joinSlots(corrections: Corrections, host: SlotId, others: Grouped[]): Corrections {
  const moved = others.flatMap((slot) => slot.paths);
  const rest = corrections.joined
    .filter(({ slot }) => !others.some(({ id }) => id === slot))
    .map((rule) => ({ ...rule, paths: outside(rule.paths, moved) }));
  const own = { slot: host, paths: [...(rest.find(({ slot }) => slot === host)?.paths ?? []), ...moved] };
  return { ...corrections, joined: [...rest.filter(({ slot, paths }) => slot !== host && paths.length > 0), own] };
}

/** Takes back a join where there was one, and otherwise parts what was grouped unasked. */
export function splitSlot(corrections: Corrections, slot: Grouped): Corrections {
  if (slot.joinedLike === undefined) return { ...corrections, split: [...corrections.split, ...slot.paths] };
  return { ...corrections, joined: corrections.joined.filter((rule) => rule.slot !== slot.joinedLike) };
}

/** For a file that was taken for settings. */
export function asSlot(corrections: Corrections, path: string): Corrections {
  const joined = corrections.joined.map((rule) =>
    rule.slot === SETTINGS ? { ...rule, paths: outside(rule.paths, [path]) } : rule,
  );
  return {
    ...corrections,
    joined: joined.filter(({ paths }) => paths.length > 0),
    split: [...corrections.split, path],
  };
}

export function leaveOut(corrections: Corrections, unwanted: string[]): Corrections {
  const { leftOut, takenIn } = corrections;
  const added = unwanted.filter((path) => !takenIn.includes(path));
  return { ...corrections, leftOut: [...outside(leftOut, unwanted), ...added], takenIn: outside(takenIn, unwanted) };
}

export function includePath(corrections: Corrections, path: string): Corrections {
  const { leftOut, takenIn } = corrections;
  if (leftOut.includes(path)) return { ...corrections, leftOut: leftOut.filter((other) => other !== path) };
  return { ...corrections, takenIn: [...takenIn, path] };
}
