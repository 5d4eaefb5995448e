// Which item of one list is which item of another.
import { diffArrays } from 'diff';
import { areEqual, equalEnds, sameShape } from './equal.ts';
import { getChild, isSequence, type Branch, type Node } from './node.ts';

/** Positions in the old and the new list; -1 where the item is only in the other. */
export type Match = readonly [before: number, after: number];

/** Finding the fewest edits is quadratic in their number. Past this, items are paired by position. */
const MOST_EDITS = 1500;
const MOST_EDITS_BY_LIKENESS = 60;
const FINGERPRINT_DEPTH = 4;

function hashText(text: string, seed: number): number {
  let hash = seed;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash ^ (hash >>> 15);
}

/** Equal for equal values. It only guides the pairing, and paired items are still compared in full. */
function fingerprint(node: Node, depth = 0): number {
  if (node.kind === 'leaf') return node.bytes?.length ?? hashText(node.text, 0x811c9dc5);
  if (node.home !== undefined) return 0;
  let hash = node.size;
  if (depth >= FINGERPRINT_DEPTH) return hash;
  for (let index = 0; index < node.size; index++) {
    hash = (hash + hashText(node.keyAt(index), fingerprint(node.at(index), depth + 1))) | 0;
  }
  return hash;
}

const NAMING_KEY =
  /(?:^|[_\W])(?:id|uid|uuid|guid|key|name)$|[a-z](?:Id|ID|Guid|Key|Name)$|^(?:I[dD]|UUID|GUID|Key|Name)$/;

/**
 * Whether two objects are one thing at two moments: every id and name agrees or, where there are none, all text and
 * most other members do.
 */
export function sameItem(a: Node, b: Node): boolean {
  if (a.kind === 'leaf' || b.kind === 'leaf') return areEqual(a, b);
  if (!sameShape(a, b)) return false;
  let named = false;
  let textDiffers = false;
  let agreeing = 0;
  for (let index = 0; index < a.size; index++) {
    const key = a.keyAt(index);
    const mine = a.at(index);
    const theirs = getChild(b, key);
    const same = theirs !== undefined && areEqual(mine, theirs);
    if (same) agreeing++;
    if (mine.kind !== 'leaf') continue;
    if (!isSequence(a) && NAMING_KEY.test(key)) {
      if (!same) return false;
      named = true;
    } else if (!same && mine.type.input === 'text') textDiffers = true;
  }
  const size = Math.max(a.size, b.size);
  return named || size === 0 || (!textDiffers && agreeing * 2 > size);
}

/** Whether a value can be told from its neighbours by a text or an id, wherever it stands. */
export function hasIdentity(node: Node): boolean {
  if (node.kind === 'leaf') return node.type.input === 'text';
  for (let index = 0; index < node.size; index++) {
    const child = node.at(index);
    if (child.kind === 'leaf' && (child.type.input === 'text' || NAMING_KEY.test(node.keyAt(index)))) return true;
  }
  return false;
}

function byPosition(before: readonly number[], after: readonly number[]): Match[] {
  const length = Math.max(before.length, after.length);
  return Array.from({ length }, (_, index) => [before[index] ?? -1, after[index] ?? -1]);
}

/** Pairs the longest run of positions that `same` accepts, and leaves what lies between to `fill`. */
function pairUp(
  before: number[],
  after: number[],
  same: (before: number, after: number) => boolean,
  maxEditLength: number,
  fill: (before: number[], after: number[]) => Match[],
): Match[] {
  if (before.length === 0 || after.length === 0) return byPosition(before, after);
  const runs = diffArrays(before, after, { comparator: same, maxEditLength });
  if (!runs) return byPosition(before, after);
  const parts: Match[][] = [];
  let [a, b, gapA, gapB] = [0, 0, 0, 0];
  for (const { added, removed, count } of runs) {
    if (!added && !removed) {
      parts.push(fill(before.slice(gapA, a), after.slice(gapB, b)));
      parts.push(byPosition(before.slice(a, a + count), after.slice(b, b + count)));
      [gapA, gapB] = [a + count, b + count];
    }
    if (!added) a += count;
    if (!removed) b += count;
  }
  parts.push(fill(before.slice(gapA), after.slice(gapB)));
  return parts.flat();
}

/** `head` and `tail` items at the ends are equal; `matches` pairs the rest, in order. */
export function alignBranches(before: Branch, after: Branch): { head: number; tail: number; matches: Match[] } {
  const { head, tail } = equalEnds(before, after);
  const middle = (list: Branch) => Array.from({ length: list.size - head - tail }, (_, index) => head + index);
  const [from, to] = [middle(before), middle(after)];
  const inPlace = byPosition(from, to);
  if (inPlace.length <= 1 || from.length === 0 || to.length === 0) return { head, tail, matches: inPlace };

  const fromPrints = from.map((index) => fingerprint(before.at(index)));
  const toPrints = to.map((index) => fingerprint(after.at(index)));
  const alike = (a: number, b: number) => fromPrints[a - head] === toPrints[b - head];
  const cost = (matches: Match[]) =>
    matches.reduce((sum, [a, b]) => (a >= 0 && b >= 0 && alike(a, b) ? sum : sum + 1), 0);
  if (cost(inPlace) <= 1 && from.length === to.length) return { head, tail, matches: inPlace };

  const likeness = (a: number, b: number) => sameItem(before.at(a), after.at(b));
  const moved = pairUp(from, to, alike, MOST_EDITS, (gapFrom, gapTo) =>
    pairUp(gapFrom, gapTo, likeness, MOST_EDITS_BY_LIKENESS, byPosition),
  );
  // In a row of flags or counters, [0, 1, 0] to [0, 0, 1] is two changes and no move.
  const flat = before.at(head).kind === 'leaf' && from.length === to.length;
  return { head, tail, matches: flat && cost(inPlace) <= cost(moved) ? inPlace : moved };
}

/** How many searches through a whole list one `tracker` makes, for items that were sorted past others. */
const MOST_SEARCHES = 50;

/** The likeliest new position of each item, or -1. Good enough for what the window shows, but not for an edit. */
export function createIndexTracker(before: Branch, after: Branch): (index: number) => number {
  let aligned: { head: number; tail: number; pairs: Map<number, number> } | undefined;
  let searches = 0;
  return (index) => {
    const item = before.at(index);
    const isAt = (position: number) => position >= 0 && position < after.size && sameItem(item, after.at(position));
    if (before.holdsIds || (isAt(index) && (before.size === after.size || hasIdentity(item)))) {
      return index < after.size ? index : -1;
    }
    if (!aligned) {
      const { matches, ...ends } = alignBranches(before, after);
      aligned = { ...ends, pairs: new Map(matches) };
    }
    if (index < aligned.head) return index;
    const paired = aligned.pairs.get(index) ?? index - before.size + after.size;
    if (isAt(paired) || !hasIdentity(item) || ++searches > MOST_SEARCHES) return paired;
    return [...aligned.pairs.values()].find(isAt) ?? paired;
  };
}
