// Ids and values as a user types and reads them: `101` is the number, and `"101"` the string.
import { SlotkeeperError } from '../errors.ts';
import { msg } from '../messages/text.ts';
import type { Json, Scalar } from './definitions.ts';

const LIST_ITEM = /"(?:[^"\\\n]|\\.)*"(?=\s*(?:[,，、\n]|$))|[^\s,，、][^,，、\n]*/g;

export function readScalar(typed: string): Scalar {
  const text = typed.trim();
  if (Number.isFinite(Number(text)) && String(Number(text)) === text) return Number(text);
  try {
    return text.startsWith('"') ? (JSON.parse(text) as string) : text;
  } catch {
    return text;
  }
}

/** Lines and commas part the values, except in quotes. */
export function readScalars(typed: string): Scalar[] {
  return (typed.match(LIST_ITEM) ?? []).map(readScalar);
}

/** In quotes only where it would not be read back without them. */
export function formatScalar(value: Scalar): string {
  if (typeof value === 'number') return String(value);
  return /^$|^"|[,，、\p{Cc}]/u.test(value) || readScalar(value) !== value ? JSON.stringify(value) : value;
}

/** What a call passes to the game: JSON, or else plain text. */
export function readArgument(typed: string): Json | undefined {
  const text = typed.trim();
  if (text === '') return undefined;
  if (!/^["[{]|^(true|false|null)$/.test(text)) return readScalar(text);
  try {
    return JSON.parse(text) as Json;
  } catch (cause) {
    const why = msg(
      "This starts as JSON but is not valid. Put keys and text in double quotes, as in '{'\"gold\": 50'}'.",
    );
    throw new SlotkeeperError('invalid-value', why, { cause });
  }
}
