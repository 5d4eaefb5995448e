import type { Node } from '../../../shared/values/node.ts';
import type { Source } from './source.ts';
import type { Span } from './span.ts';

const LARGE = 16 * 1024;
const largeNodes = new WeakMap<Source, Map<number, Node>>();

/** Reads a large value once, however many rows pass through it. Small ones cost less to read again than to keep. */
export function memoizeNode(span: Span, read: (span: Span) => Node): Node {
  if (span.end - span.start < LARGE || span.isLines) return read(span);
  const nodes = largeNodes.get(span.source) ?? new Map<number, Node>();
  const node = nodes.get(span.start) ?? read(span);
  largeNodes.set(span.source, nodes.set(span.start, node));
  return node;
}
