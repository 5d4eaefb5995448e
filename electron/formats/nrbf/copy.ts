// Copies an object within a file, or from another file or version of the same game.
import { sameItem } from '../../../shared/values/align.ts';
import { findSurvivors, type ObjectGraph } from '../binary/survivors.ts';
import { listLinks, type Graph } from './graph.ts';
import { getFullTypeName } from './names.ts';
import { GraphBranch, toNode } from './nodes.ts';
import { Packed } from './primitives.ts';
import { TOP, type Value } from './records.ts';

/** For each entity that can be reached without passing `avoided`, the one that holds it. */
function holders(graph: Graph, avoided: number): Map<number, number> {
  const found = new Map([[TOP, TOP]]);
  for (const id of found.keys()) {
    for (const link of listLinks(graph.entity(id).values))
      if (link !== avoided && !found.has(link)) found.set(link, id);
  }
  return found;
}

/** The same object in `target`, if it is still where it was in `source`. */
function counterpart(source: Graph, id: number, outside: Map<number, number>, target: Graph): number | undefined {
  const route: number[] = [];
  for (let at = id; at !== TOP; at = outside.get(at) as number) {
    route.push((source.entity(outside.get(at) as number).values as Value[]).indexOf(at));
  }
  const found = route.reduceRight<Value | undefined>(
    (at, index) => (typeof at === 'number' ? target.entity(at).values.at(index) : undefined),
    TOP,
  );
  if (typeof found !== 'number' || getFullTypeName(target.entity(found)) !== getFullTypeName(source.entity(id)))
    return undefined;
  const surely = route.length === 1 || (source.stream === target.stream && found === id);
  return surely || sameItem(toNode(source.fork(), id), toNode(target.fork(), found)) ? found : undefined;
}

function toObjectGraph(graph: Graph): ObjectGraph {
  return {
    root: toNode(graph.fork(), TOP),
    getId: (node) => (node instanceof GraphBranch ? node.origin.id : undefined),
  };
}

/** The id in `target` of an object that has lost a reference since `source`, so that this one restores it. */
function findSurvivor(source: Graph, id: number, target: Graph): number | undefined {
  if (!source.isShared(id)) return undefined;
  return findSurvivors(toNode(source.fork(), id), toObjectGraph(source), toObjectGraph(target)).get(id);
}

/** The copy has its own parts. What the original shares with the rest of the save, such as its owner, it shares too. */
export function copyEntity(source: Graph, original: number, target: Graph): number {
  const survivor = findSurvivor(source, original, target);
  if (survivor !== undefined) return survivor;
  const copies = new Map([[original, target.newId(source.entity(original))]]);
  const links = new Map<number, number>();
  let outside: Map<number, number> | undefined;

  function carried(value: Value): Value {
    if (typeof value !== 'number') return value;
    const known = copies.get(value) ?? links.get(value);
    if (known !== undefined) return known;
    const entity = source.entity(value);
    if (source.isShared(value) && entity.kind !== 'string' && (outside ??= holders(source, original)).has(value)) {
      const same = counterpart(source, value, outside, target);
      if (same !== undefined) return links.set(value, same).get(value) as number;
    }
    return copies.set(value, target.newId(entity)).get(value) as number;
  }

  for (const [id, copy] of copies) {
    const entity = source.entity(id);
    target.add(
      entity.values instanceof Packed ? entity : { ...entity, values: (entity.values as Value[]).map(carried) },
      copy,
    );
  }
  return copies.get(original) as number;
}
