// Which bytes of one version are which of another, where a text or a list has grown and moved all that follows.

/** `length` bytes that stand at `older` in the one and at `newer` in the other, changed or not. */
export interface Stretch {
  older: number;
  newer: number;
  length: number;
}

/** So many equal bytes show that two places correspond. */
const ANCHOR = 8;
/** How far from a difference the bytes must agree again, for it to count as a change in place. */
const NEARBY = 24;
const FARTHEST_MOVE = 16_384;
/** Files that need more have nothing in common. */
const MOST_SEARCHES = 2000;

/** How many bytes are equal from these offsets on, up to `most`. */
export function equalRun(a: Buffer, from: number, b: Buffer, to: number, most: number): number {
  const BLOCK = 1024;
  let run = 0;
  while (run + BLOCK <= most && a.compare(b, to + run, to + run + BLOCK, from + run, from + run + BLOCK) === 0)
    run += BLOCK;
  while (run < most && a[from + run] === b[to + run]) run++;
  return run;
}

/** Padding is equal everywhere, so it shows nothing. */
function anchorAt(bytes: Buffer, at: number): Buffer | undefined {
  const anchor = bytes.subarray(at, at + ANCHOR);
  return anchor.length === ANCHOR && new Set(anchor).size > 2 ? anchor : undefined;
}

/** How many bytes to pass in each, after a difference, until they agree again. */
function meeting(a: Buffer, from: number, b: Buffer, to: number): [number, number] | undefined {
  const ahead = b.subarray(to, to + FARTHEST_MOVE);
  let best: [number, number] | undefined;
  for (
    let skip = 0, tried = 0;
    skip < Math.min(best ? best[0] + best[1] : FARTHEST_MOVE, a.length - from) && tried < 256;
    skip++
  ) {
    const anchor = anchorAt(a, from + skip);
    if (!anchor) continue;
    tried++;
    if (skip <= NEARBY && anchor.equals(ahead.subarray(skip, skip + ANCHOR))) return [skip, skip];
    const found = anchor.equals(ahead.subarray(skip, skip + ANCHOR)) ? skip : ahead.indexOf(anchor);
    if (found >= 0 && (!best || skip + found < best[0] + best[1])) best = [skip, found];
  }
  return best;
}

/** In order. What lies between two stretches has changed in length. Files of one length are taken to have one layout. */
export function alignBytes(older: Buffer, newer: Buffer): Stretch[] {
  if (older.length === newer.length) return [{ older: 0, newer: 0, length: older.length }];
  return alignByContent(older, newer);
}

/** Like `align`, but also detects moves between files of equal length. */
export function alignByContent(older: Buffer, newer: Buffer): Stretch[] {
  const stretches: Stretch[] = [];
  let start = { older: 0, newer: 0 };
  let [from, to] = [0, 0];
  const left = () => Math.min(older.length - from, newer.length - to);
  for (let searches = 0; ; searches++) {
    const run = equalRun(older, from, newer, to, left());
    [from, to] = [from + run, to + run];
    const skips = left() > 0 && searches < MOST_SEARCHES ? meeting(older, from, newer, to) : undefined;
    if (!skips || skips[0] !== skips[1]) stretches.push({ ...start, length: from - start.older });
    if (!skips) break;
    [from, to] = [from + skips[0], to + skips[1]];
    if (skips[0] !== skips[1]) start = { older: from, newer: to };
  }
  let tail = 0;
  while (tail < left() && older[older.length - 1 - tail] === newer[newer.length - 1 - tail]) tail++;
  return [...stretches, { older: older.length - tail, newer: newer.length - tail, length: tail }];
}
