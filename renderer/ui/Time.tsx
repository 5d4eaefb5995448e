import { create } from 'zustand';
import { getLocale, t } from '../app/words.ts';

const MINUTE = 60_000;
const DAY = 1440 * MINUTE;

export const useClock = create(() => Date.now());
setInterval(() => useClock.setState(Date.now(), true), MINUTE / 2);

/** Making a formatter takes longer than drawing a row. */
const made = new Map<string, { date: Intl.DateTimeFormat; exact: Intl.DateTimeFormat; ago: Intl.RelativeTimeFormat }>();

function formats() {
  const tag = getLocale();
  const known = made.get(tag) ?? {
    date: new Intl.DateTimeFormat(tag, { dateStyle: 'medium' }),
    exact: new Intl.DateTimeFormat(tag, { dateStyle: 'medium', timeStyle: 'medium' }),
    ago: new Intl.RelativeTimeFormat(tag, { numeric: 'auto' }),
  };
  made.set(tag, known);
  return known;
}

export function exactTime(time: number): string {
  return Number.isNaN(new Date(time).getTime()) ? '?' : formats().exact.format(time);
}

export function relativeTime(time: number, now: number): string {
  const age = now - time;
  const { ago, date } = formats();
  if (Math.abs(age) < MINUTE) return t('just now');
  if (!(age > 0 && age < 30 * DAY)) return Number.isNaN(new Date(time).getTime()) ? '?' : date.format(time);
  if (age < 60 * MINUTE) return ago.format(-Math.floor(age / MINUTE), 'minute');
  if (age < DAY) return ago.format(-Math.floor(age / 60 / MINUTE), 'hour');
  const midnight = (moment: number) => new Date(moment).setHours(0, 0, 0, 0);
  return ago.format(Math.round((midnight(time) - midnight(now)) / DAY), 'day');
}

/** How long ago, with the exact time on hover. */
export function Time({ time }: { time: number }) {
  return <time title={exactTime(time)}>{relativeTime(time, useClock())}</time>;
}
