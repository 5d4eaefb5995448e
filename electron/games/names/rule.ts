import { getChild, type Branch, type Node, type Path } from '../../../shared/values/node.ts';
import type { Label, NameList, Rule } from '../../engines/names.ts';

export type { Label, NameList, Rule };

export function matchesPattern(pattern: Path, path: Path): boolean {
  return pattern.length === path.length && pattern.every((key, at) => key === '*' || key === path[at]);
}

export interface Reached {
  path: Path;
  parent: Branch;
  node: Node;
}

/** Every value that a pattern reaches, in the save's order. */
export function* findMatchingNodes(parent: Node, pattern: Path, base: Path = []): Generator<Reached> {
  const key = pattern[base.length];
  if (parent.kind === 'leaf' || key === undefined) return;
  for (let index = 0; index < (key === '*' ? parent.size : 1); index++) {
    const node = key === '*' ? parent.at(index) : getChild(parent, key);
    const path = [...base, key === '*' ? parent.keyAt(index) : key];
    if (node && path.length === pattern.length) yield { path, parent, node };
    else if (node) yield* findMatchingNodes(node, pattern, path);
  }
}

/** Undefined for a value that is no id at all, such as null or empty text. Godot writes 1001 as 1001.0. */
export function idOfValue(node: Node): string | undefined {
  if (node.kind !== 'leaf' || !['text', 'integer', 'number'].includes(node.type.input)) return undefined;
  return (node.type.input === 'text' ? node.text : node.text.replace(/\.0+$/, '')) || undefined;
}

/** A map quotes a text key that looks like a number. */
export function idOfKey(key: string, parent: Branch): string {
  return parent.kind === 'map' && /^"[^"\\]*"$/.test(key) ? key.slice(1, -1) : key;
}

export function getRuleId(rule: Rule, { path, parent, node }: Reached): string | undefined {
  return rule.by === 'key' ? idOfKey(path.at(-1) ?? '', parent) : idOfValue(node);
}
