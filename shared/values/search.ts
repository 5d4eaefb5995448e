import { isSequence, type Branch, type Document, type Node, type Path } from './node.ts';
import { Trail } from './trail.ts';

export interface Hit {
  path: Path;
  node: Node;
}

export interface SearchOptions {
  limit?: number;
  /** Also find objects and lists, by their key. */
  branches?: boolean;
}

/** Longer bytes would hold nearly any short run of hex digits. */
const MOST_BYTES = 64;

/** The leaves whose key or value holds `text`, in any letter case. A position in a list is no key. */
export function searchNodes(
  document: Document,
  text: string,
  { limit = Infinity, branches = false }: SearchOptions = {},
): Hit[] {
  const needle = text.toLowerCase();
  const holds = (haystack: string) => haystack.toLowerCase().includes(needle);
  const sieve = text ? document.sieve?.(text) : undefined;
  const hits: Hit[] = [];
  const path: string[] = [];
  const trail = new Trail();

  function visit(node: Node, keyHolds: boolean): void {
    if (node.kind === 'leaf') {
      const searchable = !node.bytes || node.bytes.length <= MOST_BYTES;
      if (keyHolds || holds(searchable ? node.text : '')) hits.push({ path: [...path], node });
      return;
    }
    if (keyHolds && branches) hits.push({ path: [...path], node });
    if (node.home !== undefined || !trail.enter(node)) return;
    for (const index of sieve?.(node) ?? positions(node)) {
      if (hits.length >= limit) break;
      const key = node.keyAt(index);
      path.push(key);
      visit(node.at(index), !isSequence(node) && holds(key));
      path.pop();
    }
    trail.leave(node);
  }

  visit(document.root, false);
  return hits;
}

function* positions(branch: Branch): Iterable<number> {
  for (let index = 0; index < branch.size; index++) yield index;
}
