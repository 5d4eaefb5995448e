import { uniqueSegments } from '../../../shared/values/pointer.ts';
import type { Graph } from './graph.ts';
import { memberName } from './names.ts';
import { isEnum } from './member-location.ts';
import { isPrimitive, type ClassEntity, type Shape, type Value } from './records.ts';

/** An object's members as they are shown. */
export interface Members {
  keys: string[];
  /** The positions in the record that each key stands for. */
  fields: number[][];
}

/** For classes in which no name occurs twice, so that all instances show the same. */
const membersOfShape = new WeakMap<Shape, Members>();

function contentOf(graph: Graph, value: Value | undefined): Value | undefined {
  const entity = typeof value === 'number' && value < 0 && graph.entity(value);
  return entity && isEnum(entity) ? entity.values.at(0) : value;
}

function areTwins(graph: Graph, { shape, values }: ClassEntity, first: number, second: number): boolean {
  if (shape.types?.[first]?.kind !== shape.types?.[second]?.kind) return false;
  const [a, b] = [contentOf(graph, values.at(first)), contentOf(graph, values.at(second))];
  if (!isPrimitive(a) || !isPrimitive(b)) return a === b;
  return a.type === b.type && a.source.compare(b.source, b.start, b.end, a.start, a.end) === 0;
}

/** .NET saves an inherited protected field twice, as `hp` and `Base+hp`, and loads both into one. They are one here. */
export function getMembers(graph: Graph, entity: ClassEntity): Members {
  const { shape } = entity;
  const known = membersOfShape.get(shape);
  if (known) return known;
  const byName = new Map<string, number[]>();
  const names: string[] = [];
  const fields: number[][] = [];
  shape.members.forEach((raw, index) => {
    const name = memberName(raw);
    const namesake = byName.get(name);
    if (namesake && areTwins(graph, entity, namesake[0] as number, index)) namesake.push(index);
    else {
      names.push(namesake ? raw : name);
      fields.push([index]);
      if (!namesake) byName.set(name, fields.at(-1) as number[]);
    }
  });
  const members = { keys: [...uniqueSegments(names).keys()], fields };
  if (byName.size === shape.members.length) membersOfShape.set(shape, members);
  return members;
}
