// DateTime and TimeSpan count ticks of 100 nanoseconds.
import { msg } from '../../../shared/messages/text.ts';
import { invalidValue } from '../../../shared/values/leaf.ts';

const SECOND = 10_000_000n;
const SECONDS_BEFORE_1970 = 62_135_596_800n;
const LAST_TICK = 3_155_378_975_999_999_999n;
/** A DateTime's top two bits say whether it is unspecified, UTC or local. The ticks are the clock's reading. */
const TICK_BITS = 62n;
const UTC = 1n;

function fractionText(ticks: bigint): string {
  return `.${String(ticks % SECOND).padStart(7, '0')}`.replace(/\.?0*$/, '');
}

function fractionTicks(digits = ''): bigint {
  return BigInt(digits.padEnd(7, '0').slice(0, 7));
}

export function dateText(data: bigint): string {
  const ticks = BigInt.asUintN(Number(TICK_BITS), data);
  const clock = new Date(Number(ticks / SECOND - SECONDS_BEFORE_1970) * 1000).toISOString().slice(0, -5);
  return `${clock}${fractionText(ticks)}${data >> TICK_BITS === UTC ? 'Z' : ''}`;
}

/** The value stays UTC or local as `old` was. Text without a zone is this computer's local time. */
export function dateData(iso: string, old: bigint): bigint {
  const [, clock, fraction, zone = ''] = /^(.*?:\d\d:\d\d)(?:\.(\d+))?(.+)?$/.exec(iso) ?? [];
  const kind = old >> TICK_BITS;
  const moment = new Date(`${clock}${zone}`);
  let reading = moment.getTime();
  if (kind !== UTC) reading = zone ? reading - moment.getTimezoneOffset() * 60_000 : Date.parse(`${clock}Z`);
  const ticks = (BigInt(Math.round(reading / 1000)) + SECONDS_BEFORE_1970) * SECOND + fractionTicks(fraction);
  if (ticks >= 0n && ticks <= LAST_TICK) return (kind << TICK_BITS) | ticks;
  throw invalidValue(msg('"{iso}" does not fit DateTime, which takes the years 1 to 9999.', { iso }));
}

export function spanText(ticks: bigint): string {
  if (ticks < 0n) return `-${spanText(-ticks)}`;
  const days = ticks / SECOND / 86_400n;
  const clock = new Date(Number((ticks / SECOND) % 86_400n) * 1000).toISOString().slice(11, 19);
  return `${days ? `${days}.` : ''}${clock}${fractionText(ticks)}`;
}

export function spanTicks(text: string): bigint {
  const parts = /^(-?)(?:(\d{1,8})\.)?(\d{1,9}):([0-5]\d):([0-5]\d)(?:\.(\d{1,7}))?$/.exec(
    text.normalize('NFKC').trim(),
  );
  const [, sign, days = 0, hours = 0, minutes = 0, seconds = 0, fraction] = parts ?? [];
  const whole = ((BigInt(days) * 24n + BigInt(hours)) * 60n + BigInt(minutes)) * 60n + BigInt(seconds);
  const ticks = (whole * SECOND + fractionTicks(fraction)) * (sign ? -1n : 1n);
  if (parts && BigInt.asIntN(64, ticks) === ticks) return ticks;
  throw invalidValue(
    msg(
      '"{text}" does not fit TimeSpan, which takes days.hours:minutes:seconds, such as 1.02:30:00 or 00:05:00.5, up to 10675199 days.',
      { text: text.slice(0, 40) },
    ),
  );
}
