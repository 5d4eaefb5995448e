import { SlotkeeperError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/text.ts';
import { isSequence, type Branch, type Node } from '../../../shared/values/node.ts';
import type { Trail } from '../../../shared/values/trail.ts';
import { getTypeLabel } from '../../../shared/values/type-names.ts';
import { joinJson, type Json } from './span.ts';

/** Puts members between brackets, with commas. */
export function encloseMembers(open: '[' | '{', members: readonly Json[]): Buffer {
  const parts = members.flatMap((member, index) => (index ? [',', member] : [member]));
  const all = [open, ...parts, open === '[' ? ']' : '}'];
  return Buffer.concat(all.map((part) => (typeof part === 'string' ? Buffer.from(part) : part)));
}

/** Writes a branch of another document member by member. */
export function writeMembers(
  branch: Branch,
  trail: Trail,
  writeKey: (segment: string) => Json,
  writeValue: (value: Node) => Json,
  colon = ':',
): Buffer {
  if (!trail.enter(branch)) {
    throw new SlotkeeperError(
      'cycle',
      msg('This {type} refers to itself, so it cannot be copied here.', { type: getTypeLabel(branch.typeName) }),
    );
  }
  const members: Json[] = [];
  for (let index = 0; index < branch.size; index++) {
    const value = writeValue(branch.at(index));
    members.push(isSequence(branch) ? value : joinJson(writeKey(branch.keyAt(index)), colon, value));
  }
  trail.leave(branch);
  return encloseMembers(isSequence(branch) ? '[' : '{', members);
}
