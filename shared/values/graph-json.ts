import { msg } from '../messages/text.ts';
import { createPointerResolver } from './graph-nodes.ts';
import { collectContainers, fillMembers, isContainer } from './graph.ts';
import { invalidValue } from './leaf.ts';
import { removeTags, type References } from './tags.ts';

/** Puts what `follow` finds in place of each reference. */
export function resolveReferences(
  value: unknown,
  references: References,
  follow: (pointer: string) => unknown,
): unknown {
  const targets = new Map<unknown, unknown>();
  for (const [reference, pointer] of references) {
    const target = follow(pointer);
    if (!isContainer(target) || references.has(target)) {
      throw invalidValue(msg('"$same" names {pointer}, and there is no object there.', { pointer }));
    }
    targets.set(reference, target);
  }
  const swap = (member: unknown) => targets.get(member) ?? member;
  if (targets.size) for (const container of collectContainers(value)) fillMembers(container, container, swap);
  return swap(value);
}

/** Whether JSON may spell classes or shared objects. */
export function containsGraphJson(text: string): boolean {
  return /"\$(same|instanceOf)"\s*:/.test(text);
}

/** The value of parsed JSON as `toTaggedJson` writes it, with its classes and shared objects. */
export function untagGraph(json: unknown): unknown {
  const references: References = new Map();
  const value = removeTags(json, references);
  return resolveReferences(value, references, createPointerResolver(value));
}
