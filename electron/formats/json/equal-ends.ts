import { findEqualLength } from './source.ts';
import type { Span } from './span.ts';

/** How many members at each end of two objects or arrays are written with the same bytes. */
export function equalMembers(a: Span, b: Span): { head: number; tail: number } {
  const same = (at: number, otherAt: number, length: number) => a.source.isRangeEqual(at, b.source, otherAt, length);
  const most = Math.min(a.size, b.size);
  const shorter = Math.min(a.end - a.start, b.end - b.start);
  const prefix = findEqualLength(shorter, (from, to) => same(a.start + from, b.start + from, to - from));
  if (prefix === Math.max(a.end - a.start, b.end - b.start)) return { head: most, tail: 0 };

  const suffix = findEqualLength(shorter, (from, to) => same(a.end - to, b.end - to, to - from));
  let head = Math.max(0, Math.min(a.memberAt(a.start + prefix), b.memberAt(b.start + prefix)));
  const headEnd = (span: Span) => span.endOf(head) - span.start;
  if (head < most && headEnd(a) <= prefix && headEnd(a) === headEnd(b)) head++;

  // Equal bytes may be members on one side and the inside of a string on the other.
  let tail = Math.min(most - head, a.size - 1 - a.memberAt(a.end - suffix - 1));
  while (tail > 0 && a.end - a.startOf(a.size - tail) !== b.end - b.startOf(b.size - tail)) tail--;
  return { head, tail };
}
