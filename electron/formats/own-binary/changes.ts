// The ranges in which two versions differ, each as the number that it most likely is.
import { bytesLeaf } from '../../../shared/values/leaf.ts';
import type { Leaf, PlaceChange } from '../../../shared/values/node.ts';
import { alignBytes, equalRun } from './align.ts';
import { formatSpanKey, readLeaf, createNumberSpan, typeNamed, type NumberType, type ValueSpan } from './numbers.ts';

/** Past this, the file is compressed or encrypted, and its ranges say nothing. */
const MOST_CHANGES = 2000;
/** Changes with so few equal bytes between them are one range, unless they are numbers. */
const GAP = 3;

const below = (limit: number) => (text: string) => Math.abs(Number(text)) < limit;
const everyday = (text: string) => text === '0' || (Math.abs(Number(text)) > 1e-3 && Math.abs(Number(text)) < 1e8);
const round = (text: string) => everyday(text) && text.replace(/\D/g, '').length <= 5;

/**
 * In the order in which they are believed. `aligned` is at a multiple of its width, `low` with its lowest byte among
 * the changed ones, and `anywhere` around them.
 */
const READINGS = (
  [
    ['int32', 'aligned', below(2 ** 16)],
    ['float32', 'aligned', round],
    ['int32be', 'aligned', below(2 ** 16)],
    ['float64', 'anywhere', round],
    ['float32', 'anywhere', round],
    ['int32', 'low', below(2 ** 24)],
    ['int32be', 'low', below(2 ** 24)],
    ['float32be', 'aligned', round],
    ['float32', 'aligned', everyday],
    ['float64', 'aligned', everyday],
    ['uint8', 'low', () => true],
    ['uint16', 'low', () => true],
    ['float32', 'anywhere', everyday],
    ['int32', 'aligned', () => true],
  ] as const
).map(([name, where, believable]) => ({ type: typeNamed(name) as NumberType, where, believable }));

/** `older` and `newer` are of one length, and no number starts before `floor`. */
function likelyNumber(
  older: Buffer,
  newer: Buffer,
  start: number,
  end: number,
  floor: number,
  base: number,
): ValueSpan | undefined {
  const isText = (bytes: Buffer) => /^[ -~]{3,}$/.test(bytes.toString('latin1', start, end));
  if (end - start > 8 || (isText(older) && isText(newer))) return undefined;
  for (const { type, where, believable } of READINGS) {
    const { width } = type.codec;
    for (let at = start; at >= Math.max(floor, end - width); at--) {
      if (where === 'aligned' && (base + at) % width) continue;
      if (where === 'low' && at !== (type.order === 'LE' ? start : end - width)) continue;
      const spot = createNumberSpan(at, type);
      const [before, after] = [readLeaf(older, spot), readLeaf(newer, spot)];
      if (before && after && before.text !== after.text && believable(before.text) && believable(after.text))
        return spot;
    }
  }
  return undefined;
}

/** Undefined where too much differs. */
export function changesBetween(older: Buffer, newer: Buffer): PlaceChange[] | undefined {
  const changes: PlaceChange[] = [];
  let [from, to] = [0, 0];
  for (const stretch of alignBytes(older, newer)) {
    const [gone, come] = [older.subarray(from, stretch.older), newer.subarray(to, stretch.newer)];
    if (gone.length + come.length > 0) {
      changes.push({
        key: formatSpanKey({ start: to, length: come.length }),
        before: bytesLeaf(gone),
        after: bytesLeaf(come),
      });
    }
    [from, to] = [stretch.older + stretch.length, stretch.newer + stretch.length];
    const [a, b] = [older.subarray(stretch.older, from), newer.subarray(stretch.newer, to)];
    const equalFrom = (at: number, most: number) => equalRun(a, at, b, at, Math.min(most, a.length - at));
    const differsTo = (at: number) => {
      while (at < a.length && a[at] !== b[at]) at++;
      return at;
    };
    for (let floor = 0, start = equalFrom(0, Infinity); start < a.length; start = floor + equalFrom(floor, Infinity)) {
      let end = differsTo(start);
      let spot = likelyNumber(a, b, start, end, floor, stretch.newer);
      for (let gap; !spot && (gap = equalFrom(end, GAP + 1)) <= GAP && end + gap < a.length;)
        end = differsTo(end + gap);
      spot ??= { start, length: end - start };
      const key = formatSpanKey({ ...spot, start: stretch.newer + spot.start });
      if (changes.push({ key, before: readLeaf(a, spot) as Leaf, after: readLeaf(b, spot) as Leaf }) > MOST_CHANGES)
        return undefined;
      floor = spot.start + spot.length;
    }
  }
  return changes;
}
