// A field is a value of a slot that has a meaning, such as the player's money.
import { msg, type Message } from './messages/text.ts';
import type { Path } from './values/node.ts';

export const STANDARD_FIELD_IDS = ['money', 'level', 'playTime', 'location'] as const;
export type StandardFieldId = (typeof STANDARD_FIELD_IDS)[number];

export const STANDARD_FIELD_LABELS: Record<StandardFieldId, Message> = {
  money: msg('Money'),
  level: msg('Level'),
  playTime: msg('Play time'),
  location: msg('Place', { context: 'field' }),
};

export const isStandardFieldId = (id: string): id is StandardFieldId =>
  STANDARD_FIELD_IDS.some((standardId) => standardId === id);

/** The user's text, which is not in the message catalogs: one for all languages, or one for each language tag. */
export type LocalizedLabel = string | Record<string, string>;

/** Falls back on another variant of `language`, then on English, then on the first text. */
export function selectLabel(label: LocalizedLabel, language: string): string | undefined {
  if (typeof label === 'string') return label;
  const variant = Object.keys(label).find((tag) => tag.split('-')[0] === language.split('-')[0]);
  return label[language] ?? label[variant ?? 'en'] ?? Object.values(label)[0];
}

/** In a field's path, it leads from a text, a string or bytes to the values that were found inside. */
export const CONTENT_SEGMENT = '(content)';

/** The path of the row that contains the value at `path`. */
export const toTreePath = (path: Path): Path =>
  path.includes(CONTENT_SEGMENT) ? path.slice(0, path.indexOf(CONTENT_SEGMENT)) : path;

export interface FieldCandidate {
  path: Path;
  value: string;
  /** What the save calls the value, if no segment of `path` says so. */
  name?: string;
}

export interface SlotField extends FieldCandidate {
  id: string;
  source: 'pin' | 'profile' | 'guess';
  /** Absent for a standard field. */
  label?: LocalizedLabel;
  /** A built-in profile's label. */
  labelMessage?: Message;
  /** The file stores `value` XORed with this. */
  mask?: number;
  isEditable: boolean;
  min?: number;
  max?: number;
  /** The value as a duration, if its unit is known. */
  seconds?: number;
  /** The values that are set together with this one. */
  copies: Path[];
  /** Present if the guess is ambiguous: the values to choose from, best first. */
  candidates?: FieldCandidate[];
}

/** A field's name in `language`, or its message. */
export function selectFieldLabel(
  { id, label, labelMessage }: Pick<SlotField, 'id' | 'label' | 'labelMessage'>,
  language: string,
): string | Message {
  if (labelMessage) return labelMessage;
  if (label) return selectLabel(label, language) ?? id;
  return isStandardFieldId(id) ? STANDARD_FIELD_LABELS[id] : id;
}

/** What a list shows of a slot. `playTime` is in seconds. */
export interface SlotFacts {
  name?: string;
  money?: string;
  level?: string;
  playTime?: number;
  location?: string;
  /** The pinned fields that are not standard ones. */
  pinnedFields?: { label: string; value: string }[];
}
