import { formatLocation } from '../../shared/location-name.ts';
import type { VersionFacts } from '../../shared/model.ts';
import { playTime, t } from '../app/words.ts';

/** A number alone would not read as a place. */
export function describeLocation({ location }: VersionFacts = {}): string | undefined {
  if (!location) return undefined;
  return /\p{L}/u.test(location) ? formatLocation(location) : t('Place {location}', { location });
}

/** What a row shows of a save beside its location. */
export function describeFacts({ level, money, playTime: seconds, pinnedFields = [] }: VersionFacts = {}): string[] {
  return [
    level !== undefined && t('Level {level}', { level }),
    money !== undefined && t('Money {money}', { money }),
    seconds !== undefined && playTime(seconds),
    ...pinnedFields.map(({ label, value }) => `${label} ${value}`),
  ].filter((text) => text !== false);
}
