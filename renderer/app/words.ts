import { scaleByteSize } from '../../shared/byte-size.ts';
import { toProblem } from '../../shared/errors.ts';
import { formatText } from '../../shared/messages/format.ts';
import type { MessageValues, Text } from '../../shared/messages/text.ts';
import { useEnvironment } from './environment.ts';

export function say(text: Text): string {
  return formatText(text, useEnvironment.getState().language);
}

/** Formats a message at once. `id` must be a string literal, so that `npm run messages` can extract it. */
export function t(id: string, values?: MessageValues): string {
  return say({ id, values });
}

export function formatError(error: unknown): string {
  return say(toProblem(error).text);
}

export function getLocale(): string {
  const { language } = useEnvironment.getState();
  // The user's region decides the order of day and month.
  return navigator.languages.find((tag) => tag.split('-')[0] === language) ?? language;
}

export function formatNumber(value: number): string {
  return value.toLocaleString(getLocale());
}

/** With the unit and the decimal separator of the window's language. */
export function byteSize(bytes: number): string {
  const { value, power, fractionDigits } = scaleByteSize(bytes);
  const size = value.toFixed(fractionDigits).replace('.', formatNumber(0.5).charAt(1));
  if (power === 0) return t('{size} B', { size });
  if (power === 1) return t('{size} KB', { size });
  if (power === 2) return t('{size} MB', { size });
  return power === 3 ? t('{size} GB', { size }) : t('{size} TB', { size });
}

export function playTime(seconds: number): string {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  if (hours > 0) return t('{hours} h {minutes} min', { hours, minutes });
  if (minutes > 0) return t('{minutes} min', { minutes });
  return t('{seconds} s', { seconds: Math.floor(seconds) });
}
