// A value from an earlier version may refer to objects that the document still has. Taking back its removal must link
// to those again: a copy would no longer change together with them.
import { areEqual } from '../../../shared/values/equal.ts';
import { getChild, isSequence, type Branch, type Node } from '../../../shared/values/node.ts';

export interface ObjectGraph {
  root: Node;
  /** Undefined for a node that is not an object of this document. */
  getId(node: Node): number | undefined;
}

/** The number of references to each shared object that `start` reaches. */
function countReferences({ getId }: ObjectGraph, start: Node): Map<number | string, number> {
  const counts = new Map<number | string, number>();
  const pending = [start];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.kind === 'leaf') continue;
    if (node.sharedId !== undefined) {
      const id = getId(node) ?? node.sharedId;
      const count = counts.get(id) ?? 0;
      counts.set(id, count + 1);
      if (count > 0) continue;
    }
    for (let index = 0; index < node.size; index++) pending.push(node.at(index));
  }
  return counts;
}

/** A list's items correspond where they are equal at its start or its end. */
function* pairChildren(before: Branch, after: Branch): Generator<[Node, Node | undefined]> {
  if (!isSequence(before)) {
    for (let index = 0; index < before.size; index++) yield [before.at(index), getChild(after, before.keyAt(index))];
    return;
  }
  const commonSize = Math.min(before.size, after.size);
  let [head, tail] = [0, 0];
  for (; head < commonSize && areEqual(before.at(head), after.at(head)); head++)
    yield [before.at(head), after.at(head)];
  const getTailPair = (): [Node, Node] => [before.at(before.size - 1 - tail), after.at(after.size - 1 - tail)];
  for (; head + tail < commonSize && areEqual(...getTailPair()); tail++) yield getTailPair();
  // A single item that differs is the same item, changed.
  if (before.size === after.size && head + tail === commonSize - 1) yield [before.at(head), after.at(head)];
}

/**
 * Maps the id in `previous` of each shared object that `value` reaches to its id in `current`, where it has lost a
 * reference. An object with all of its references is omitted, since `value` is then a duplicate.
 */
export function findSurvivors(value: Node, previous: ObjectGraph, current: ObjectGraph): Map<number, number> {
  const survivors = new Map<number, number>();
  const reachedIds = countReferences(previous, value);
  if (reachedIds.size === 0) return survivors;
  const [previousCounts, currentCounts] = [previous, current].map((graph) => countReferences(graph, graph.root));
  const visitedIds = new Set<number | string>();
  const pending: [Node, Node | undefined][] = [[previous.root, current.root]];
  for (let pair = pending.pop(); pair; pair = pending.pop()) {
    const [before, after] = pair;
    if (before.kind === 'leaf' || after?.kind !== before.kind || before.typeName !== after.typeName) continue;
    if (before.sharedId !== undefined) {
      const [id, currentId] = [previous.getId(before), current.getId(after)];
      if (visitedIds.has(id ?? before.sharedId)) continue;
      visitedIds.add(id ?? before.sharedId);
      const isReached = id !== undefined && currentId !== undefined && reachedIds.has(id);
      if (isReached && (previousCounts?.get(id) ?? 0) > (currentCounts?.get(currentId) ?? 1))
        survivors.set(id, currentId);
    }
    for (const childPair of pairChildren(before, after)) pending.push(childPair);
  }
  return survivors;
}
