import type { Node } from '../../../shared/values/node.ts';

/**
 * Notes on nodes where they were read, so that a copy keeps what a node does not show. A WeakMap would cost more than
 * the nodes do. A node that was spread into another is not its origin's.
 */
export function createOriginMap<Origin extends { node: Node }>() {
  const key = Symbol('origin');
  type Noted = Node & { [key]?: Origin };
  return {
    withOrigin(origin: Origin): Node {
      (origin.node as Noted)[key] = origin;
      return origin.node;
    },
    originOf(node?: Node): Origin | undefined {
      const origin = (node as Noted | undefined)?.[key];
      return origin?.node === node ? origin : undefined;
    },
  };
}
