// Scrolling through more rows than an element can be tall. The scroll bar stands for them in proportion, while the
// wheel and a finger still move them pixel for pixel.

/** Pixels. Chromium caps an element at 33 million device pixels, which a million rows pass on a dense screen. */
export const TALLEST = 6_000_000;
/** Pixels at each end that are not scaled, so that the rows and the scroll bar get there together. */
const EDGE = 50_000;
/** Pixels. One pixel of the scroll bar's thumb moves further than this, and the wheel within one frame does not. */
const LONGEST_STEP = 2000;

/** How far the rows are scrolled, and the element's own `scrollTop` meanwhile. */
export interface Position {
  top: number;
  scrollTop: number;
}

/** The last position of a list whose rows are `full` pixels tall, in a view of `room`. */
export function getEndPosition(full: number, room: number): Position {
  return { top: Math.max(0, full - room), scrollTop: Math.max(0, Math.min(full, TALLEST) - room) };
}

function stretch(value: number, from: number, to: number): number {
  if (value <= EDGE) return value;
  if (value >= from - EDGE) return to - (from - value);
  return Math.round(EDGE + ((value - EDGE) * (to - 2 * EDGE)) / (from - 2 * EDGE));
}

const within = (top: number, end: Position) => Math.max(0, Math.min(top, end.top));

export function getPosition(wanted: number, end: Position): Position {
  const top = within(wanted, end);
  return { top, scrollTop: stretch(top, end.top, end.scrollTop) };
}

/** Where the rows are once the user has scrolled the element to `scrollTop`. */
export function applyScroll(from: Position, scrollTop: number, end: Position): Position {
  const step = scrollTop - from.scrollTop;
  const atAnEnd = scrollTop < 1 || scrollTop > end.scrollTop - 1;
  const inProportion = Math.abs(step) > LONGEST_STEP || (atAnEnd && step !== 0);
  return { scrollTop, top: within(inProportion ? stretch(scrollTop, end.scrollTop, end.top) : from.top + step, end) };
}
