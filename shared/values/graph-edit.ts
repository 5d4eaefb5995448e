// An edit to a shared object shows at every place that holds it.
import { sameItem } from './align.ts';
import { resolveReferences } from './graph-json.ts';
import { GraphBranch, type Graph } from './graph-nodes.ts';
import { copyGraph, isContainer } from './graph.ts';
import type { Edit, Node } from './node.ts';
import { editValue, splicePlain } from './plain-edit.ts';
import { isPlain, toMapKey, toValue } from './plain.ts';
import { locateEdit } from './pointer.ts';
import type { References } from './tags.ts';

function counterpart(object: object, source: Graph, target?: Graph): object | undefined {
  if (source === target) return object;
  const found = target?.follow(source.homeOf(object));
  return target && isContainer(found) && sameItem(source.node(object), target.node(found)) ? found : undefined;
}

/** The shared `object` of `source` as it survives in `target`, which has lost at least one reference to it. */
function findSurvivor(object: object, source: Graph, target?: Graph): object | undefined {
  if (!target || source === target) return undefined;
  const references = source.listReferences(object);
  const candidates = references.map((pointer) => target.follow(pointer)).filter(isContainer);
  // The index of a removed list item now addresses its successor, so the home pointer is not used.
  const atHome = target.follow(source.homeOf(object));
  return candidates.find(
    (candidate) =>
      candidate !== atHome &&
      target.listReferences(candidate).length < references.length &&
      sameItem(source.node(object), target.node(candidate)),
  );
}

/**
 * A node's value for `target`, with parts of its own, lest a copy be saved as the same object. What the original shares
 * with the rest of its save, such as its owner, the copy shares too. `isGraph` if it may have classes or shared parts.
 */
export function importNode(node: Node, target?: Graph): { value: unknown; isGraph: boolean } {
  let isGraph = false;
  function own(part: Node): unknown {
    if (!(part instanceof GraphBranch)) return isPlain(part) ? copyGraph(toValue(part)) : undefined;
    isGraph = true;
    const { graph } = part;
    return copyGraph(part.plain, (object) => {
      if (!graph.shared.has(object)) return undefined;
      const isOutside = part.home !== undefined || !graph.livesIn(object, part.plain);
      return (isOutside ? counterpart(object, graph, target) : undefined) ?? findSurvivor(object, graph, target);
    });
  }
  const value = toValue(node, own);
  return { value, isGraph };
}

/** The edited root, which is a copy of every container. */
export function editGraph(graph: Graph, edit: Edit): object {
  const { parent, index, key } = locateEdit(graph.node(graph.root), edit);
  const toKey = (segment: string) => {
    if (parent.kind !== 'map') return segment;
    const references: References = new Map();
    return resolveReferences(toMapKey(segment, references), references, graph.follow);
  };
  const old = toValue(parent) as object;
  let edited: unknown;
  if (!isContainer(old)) edited = editValue(old, { ...edit, path: [key] });
  else if (edit.op === 'remove') edited = splicePlain(old, index, 1);
  else if (edit.op === 'rename') edited = splicePlain(old, index, 1, { key: toKey(edit.to) });
  else {
    const { value } = importNode(edit.value, graph);
    edited =
      edit.op === 'set'
        ? splicePlain(old, index, 1, { value })
        : splicePlain(old, index, 0, { key: toKey(key), value });
  }
  const content = (object: object) => (object === old ? (edited as object) : object);
  return copyGraph(graph.root, (object) => (isContainer(object) ? undefined : content(object)), content) as object;
}
