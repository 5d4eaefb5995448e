import { alignBranches } from './align.ts';
import { areEqual, equalEnds, equalLeaves, Pairs, sameShape } from './equal.ts';
import { createLeaf, NULL } from './leaf.ts';
import { getChild, isSequence, type Branch, type Edit, type Node, type Path, type PlaceChange } from './node.ts';

/** `before` is absent for an added value, and `after` for a removed one. */
export interface Difference {
  path: Path;
  before?: Node;
  after?: Node;
  /** Takes this one change back, in the newer document. */
  undo: Edit;
}

export interface DiffOptions {
  limit?: number;
  base?: Path;
  /** For lists that hold ids by position although their format does not say so. */
  holdsIds?: (path: Path) => boolean;
}

function isReference(node: Node | undefined): boolean {
  return node !== undefined && node.kind !== 'leaf' && node.home !== undefined;
}

function memberOf(set: Branch): (node: Node) => boolean {
  const key = (node: Node) => (node.kind === 'leaf' ? `${node.type.input} ${node.text}` : undefined);
  const members = new Set(Array.from({ length: set.size }, (_, index) => key(set.at(index))));
  return (node) => node.kind === 'leaf' && members.has(key(node));
}

/** The differences by value, in document order. It stops soon after `limit` of them. */
export function diffNodes(
  before: Node | undefined,
  after: Node | undefined,
  { limit = Infinity, base = [], holdsIds }: DiffOptions = {},
): Difference[] {
  const changes: Difference[] = [];
  const pairs = new Pairs();
  const path = [...base];

  function compare(a: Node | undefined, b: Node | undefined, at?: number): void {
    if (a === b) return;
    // A reference changes as a whole. What it refers to is compared where that lives.
    const refers = isReference(a) || isReference(b);
    if (refers && a && b && areEqual(a, b)) return;
    if (!refers && a && b && a.kind !== 'leaf' && b.kind !== 'leaf' && sameShape(a, b)) {
      if (pairs.isNew(a, b, path.length)) (isSequence(a) ? compareItems : compareMembers)(a, b);
    } else if (!(a?.kind === 'leaf' && b?.kind === 'leaf' && equalLeaves(a, b))) {
      const inPlaces =
        a?.kind === 'leaf' && a.places && a.bytes && b?.kind === 'leaf' && b.places?.changesSince(a.bytes);
      if (inPlaces) return inPlaces.forEach((place) => changes.length < limit && comparePlace(place));
      const here = [...path];
      const undo: Edit = !a ? { op: 'remove', path: here } : { op: b ? 'set' : 'insert', path: here, value: a, at };
      changes.push({ path: here, before: a, after: b, undo });
    }
  }

  function comparePlace({ key, before: a, after: b }: PlaceChange): void {
    const here = [...path, key];
    changes.push({ path: here, before: a, after: b, undo: { op: 'set', path: here, value: a } });
  }

  function compareAt(key: string, a: Node | undefined, b: Node | undefined, at?: number): void {
    path.push(key);
    compare(a, b, at);
    path.pop();
  }

  function compareMembers(a: Branch, b: Branch): void {
    const { head, tail } = equalEnds(a, b);
    for (let index = head; index < b.size - tail && changes.length < limit; index++) {
      compareAt(b.keyAt(index), getChild(a, b.keyAt(index)), b.at(index));
    }
    for (let index = head; index < a.size - tail && changes.length < limit; index++) {
      if (b.indexOf(a.keyAt(index)) < 0) compareAt(a.keyAt(index), a.at(index), undefined, index);
    }
  }

  function comparePositions(a: Branch, b: Branch): void {
    // At the very end of a plain list, an item can come and go without moving another.
    const atEnd = (index: number) => !b.holdsIds && (index === b.size - 1 || index === b.size);
    const item = (list: Branch, index: number) =>
      index < list.size ? list.at(index) : atEnd(index) ? undefined : createLeaf(NULL, 'null');
    for (let index = 0; index < Math.max(a.size, b.size) && changes.length < limit; index++) {
      compareAt(String(index), item(a, index), item(b, index));
    }
  }

  function compareItems(a: Branch, b: Branch): void {
    if (b.holdsIds || holdsIds?.(path)) return comparePositions(a, b);
    const { head, matches } = alignBranches(a, b);
    let next = head;
    // A member that only moved within a Set is no change, and could not be put back beside itself.
    const [inA, inB] = a.kind === 'set' ? [memberOf(a), memberOf(b)] : [];
    for (const match of matches) {
      if (changes.length >= limit) return;
      const from = match[0] >= 0 && inB?.(a.at(match[0])) ? -1 : match[0];
      const to = match[1] >= 0 && inA?.(b.at(match[1])) ? -1 : match[1];
      if (match[1] >= 0) next = match[1] + 1;
      if (to >= 0) {
        compareAt(String(to), from < 0 ? undefined : a.at(from), b.at(to));
      } else if (from >= 0) {
        // A removed item is named by its old position, and goes back in at the new one.
        const value = a.at(from);
        const undo: Edit = { op: 'insert', path: [...path, String(next)], value };
        changes.push({ path: [...path, String(from)], before: value, undo });
      }
    }
  }

  compare(before, after);
  return changes;
}
