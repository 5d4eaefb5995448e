export const STEP = 32;

/** What to fetch for the rows in view: whole steps, with one to spare at each end, so that small scrolls fetch nothing. */
export function rangeAround(first: number, last: number, step = STEP): { start: number; count: number } {
  const start = Math.max(0, Math.floor(first / step) - 1) * step;
  return { start, count: Math.min(500, Math.max(3, Math.ceil((last + 1 - start) / step) + 1) * step) };
}

export const FIRST_RANGE = rangeAround(0, 0);
