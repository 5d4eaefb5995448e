import type { LinkTrial } from '../../../shared/ipc/names.ts';
import type { Link } from '../../../shared/ipc/tables.ts';
import type { Branch, Node, Path } from '../../../shared/values/node.ts';
import { toPath, toPointer } from '../../../shared/values/pointer.ts';
import { idOfKey, idOfValue, findMatchingNodes } from './rule.ts';

type Field = Pick<Link, 'pattern' | 'by'>;

const EXAMPLES = 3;
const LOOKED_AT = 1000;

/** A pattern may leave out the object, whose name differs from slot to slot where it is a file's. */
export function getFieldPattern({ pattern, by }: Field, root: Branch): Path {
  const path = toPath(pattern);
  const hasObject = path[0] === '*' || root.indexOf(path[0] ?? '') >= 0;
  return [...(hasObject ? [] : ['*']), ...path, ...(by === 'key' ? ['*'] : [])];
}

function sample(root: Branch, field: Field): { ids: string[]; record?: Node } {
  const ids = new Set<string>();
  let record: Node | undefined;
  let seen = 0;
  for (const { path, parent, node } of findMatchingNodes(root, getFieldPattern(field, root))) {
    const id = field.by === 'key' ? idOfKey(path.at(-1) ?? '', parent) : idOfValue(node);
    if (id !== undefined) ids.add(id);
    else if (node.kind === 'object') record ??= node;
    if (ids.size >= EXAMPLES || ++seen >= LOOKED_AT) break;
  }
  return { ids: [...ids], record };
}

/** The member of a record that most likely holds its id. */
function idMember(record: Node | undefined): string | undefined {
  if (!record || record.kind === 'leaf') return undefined;
  const members = Array.from({ length: Math.min(record.size, LOOKED_AT) }, (_, at) => at)
    .filter((at) => idOfValue(record.at(at)) !== undefined)
    .map((at) => record.keyAt(at));
  const named = (pattern: RegExp) => members.find((key) => pattern.test(key));
  return named(/.(Id|ID|_id)$/) ?? named(/^_?id$/i) ?? named(/item|type|kind|key|code/i) ?? members[0];
}

export function tryLink(roots: Branch[], field: Field): LinkTrial {
  const matchesOf = (pattern: string) => roots.map((root) => sample(root, { ...field, pattern }));
  const countOf = (found: ReturnType<typeof sample>[]) => found.filter(({ ids }) => ids.length > 0).length;
  const found = matchesOf(field.pattern);
  const matched = countOf(found);
  const path = toPath(field.pattern);
  const member = matched === 0 ? idMember(found.find(({ record }) => record)?.record) : undefined;
  const other = toPointer(member === undefined ? path.with(0, '*') : [...path, member]);
  return {
    slots: roots.length,
    matched,
    examples: [...new Set(found.flatMap(({ ids }) => ids))].slice(0, EXAMPLES),
    better: matched < roots.length && countOf(matchesOf(other)) > matched ? other : undefined,
  };
}
