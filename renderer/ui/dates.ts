// Days and clock times, by which a player remembers a save.
import { getLocale } from '../app/words.ts';

const CLOCK = { hour: 'numeric', minute: '2-digit' } as const;
const STYLES = {
  clock: CLOCK,
  weekday: { weekday: 'long' },
  day: { weekday: 'long', day: 'numeric', month: 'long' },
  dayAndClock: { weekday: 'short', day: 'numeric', month: 'short', ...CLOCK },
} satisfies Record<string, Intl.DateTimeFormatOptions>;

/** Making a formatter takes longer than drawing a row. */
const formatters = new Map<string, Intl.DateTimeFormat>();

/** A style with a day names the year too, unless it is the current one. */
export function formatDate(time: number, style: keyof typeof STYLES): string {
  const year = new Date(time).getFullYear();
  if (Number.isNaN(year)) return '?';
  const hasYear = 'day' in STYLES[style] && year !== new Date().getFullYear();
  const key = `${getLocale()} ${style} ${hasYear}`;
  const formatter =
    formatters.get(key) ??
    new Intl.DateTimeFormat(getLocale(), { ...STYLES[style], year: hasYear ? 'numeric' : undefined });
  formatters.set(key, formatter);
  return formatter.format(time);
}

/** Such as `2026-03-17 20-30`, for a file name. */
export function formatFileDate(time: number): string {
  const localTime = time - new Date(time).getTimezoneOffset() * 60_000;
  return new Date(localTime).toISOString().slice(0, 16).replace('T', ' ').replace(':', '-');
}
