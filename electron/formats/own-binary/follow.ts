// Maps a value's offset in one version of a binary file to its offset in another version.
import { alignByContent, type Stretch } from './align.ts';
import { formatSpanKey, parseSpanKey, type ValueSpan } from './numbers.ts';

/** In files of equal length, this many unchanged bytes on each side of a value show that it has not moved. */
const CONTEXT_BYTES = 8;

/** A stretch starts at an anchor, so the equal bytes that precede it may have moved with it. */
function containsSpot(stretch: Stretch, { start, length }: ValueSpan, source: Buffer, target: Buffer): boolean {
  const shift = stretch.newer - stretch.older;
  if (start + length > stretch.older + stretch.length || start + shift < 0) return false;
  if (start >= stretch.older) return true;
  return source.subarray(start, stretch.older).equals(target.subarray(start + shift, stretch.newer));
}

function hasEqualContext({ start, length }: ValueSpan, source: Buffer, target: Buffer): boolean {
  const isEqual = (from: number, to: number) => source.subarray(from, to).equals(target.subarray(from, to));
  const end = start + length;
  return isEqual(Math.max(0, start - CONTEXT_BYTES), start) && isEqual(end, end + CONTEXT_BYTES);
}

/** Returns undefined unless the alignment of `source` and `target` gives exactly one offset for `key`. */
export function followKey(key: string, source: Buffer, target: Buffer): string | undefined {
  const spot = parseSpanKey(key);
  if (!spot) return undefined;
  const hasEqualLength = source.length === target.length;
  if (hasEqualLength && hasEqualContext(spot, source, target)) return key;
  const stretches = alignByContent(source, target).filter((stretch) => containsSpot(stretch, spot, source, target));
  const shifts = [...new Set(stretches.map(({ older, newer }) => newer - older))];
  // Equal lengths usually mean a fixed layout. An apparent move is then either a padded file or repeated data.
  if (hasEqualLength) return shifts.length === 0 || shifts.includes(0) ? key : undefined;
  const [shift] = shifts;
  return shift !== undefined && shifts.length === 1 ? formatSpanKey({ ...spot, start: spot.start + shift }) : undefined;
}
