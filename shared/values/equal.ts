import { isSequence, type Branch, type Leaf, type Node } from './node.ts';
import { MAX_DEPTH, tooDeep } from '../limits.ts';

export function equalLeaves(a: Leaf, b: Leaf): boolean {
  const { bytes } = b;
  if (a.bytes && bytes) return a.bytes.length === bytes.length && a.bytes.every((byte, index) => byte === bytes[index]);
  return a.type.input === b.type.input && a.text === b.text;
}

export function sameShape(a: Branch, b: Branch): boolean {
  return a.kind === b.kind && a.typeName === b.typeName;
}

export function equalEnds(a: Branch, b: Branch): { head: number; tail: number } {
  return a.equalEnds?.(b) ?? { head: 0, tail: 0 };
}

/** Keeps a walk over two documents finite: each pair of shared values is compared once. */
export class Pairs {
  readonly #seen = new Set<string>();

  isNew(a: Branch, b: Branch, depth: number): boolean {
    if (depth > MAX_DEPTH + 8) throw tooDeep();
    if (a.sharedId === undefined || b.sharedId === undefined) return true;
    const pair = `${a.sharedId} ${b.sharedId}`;
    return !this.#seen.has(pair) && Boolean(this.#seen.add(pair));
  }
}

/** Equality by value. The order of keys does not count, and references to one place are equal whatever is there. */
export function areEqual(a: Node, b: Node, pairs = new Pairs(), depth = 0): boolean {
  if (a === b) return true;
  if (a.kind === 'leaf' || b.kind === 'leaf') return a.kind === 'leaf' && b.kind === 'leaf' && equalLeaves(a, b);
  if (a.home !== undefined && a.home === b.home) return true;
  if (!sameShape(a, b) || a.size !== b.size) return false;
  if (!pairs.isNew(a, b, depth)) return true;
  const { head, tail } = equalEnds(a, b);
  for (let index = head; index < a.size - tail; index++) {
    const other = isSequence(a) ? index : b.indexOf(a.keyAt(index));
    if (other < 0 || !areEqual(a.at(index), b.at(other), pairs, depth + 1)) return false;
  }
  return true;
}
