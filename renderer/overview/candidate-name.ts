import { toDisplayKey } from '../../shared/field-words.ts';
import { CONTENT_SEGMENT, type FieldCandidate } from '../../shared/slot-fields.ts';

/** An array index, or an offset with a type such as `+5:int32`. */
const POSITIONAL_KEY = /^(?:\d+|(?:\+\d+|0x[\dA-F]+):\w+)$/i;

/** The candidate's `name`, or else the last key of its path that is not positional. */
export function getCandidateName({ path, name }: FieldCandidate): string {
  const key = path.findLast((segment) => segment !== CONTENT_SEGMENT && !POSITIONAL_KEY.test(segment));
  return name ?? toDisplayKey(key ?? path.join(' › '));
}
