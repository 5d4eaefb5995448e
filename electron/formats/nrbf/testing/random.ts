import fc from 'fast-check';
import { parseLeaf } from '../../../../shared/values/leaf.ts';
import { Trail } from '../../../../shared/values/trail.ts';
import { createInputText } from '../../testing/editing.ts';

/** Every value with its path, parents first. */
export function* walk(node, path = [], trail = new Trail()) {
  if (node.kind !== 'leaf' && !trail.enter(node)) return;
  yield { path, node };
  if (node.kind === 'leaf') return;
  for (let index = 0; index < node.size; index++) yield* walk(node.at(index), [...path, node.keyAt(index)], trail);
  trail.leave(node);
}

/** Leaves of the same type as this one. */
export function leavesLike(leaf) {
  const special = { TimeSpan: fc.constantFrom('00:05:00', '-3.23:59:59'), null: fc.constant('null') };
  return (special[leaf.type.name] ?? createInputText(leaf)).map((text) => parseLeaf(leaf.type, text));
}

/** The bytes with a few of them changed, dropped, repeated or cut off. */
export function generateMutations(bytes) {
  const step = fc.record({
    kind: fc.constantFrom('change', 'change', 'huge', 'drop', 'repeat', 'cut'),
    place: fc.noBias(fc.nat(bytes.length - 1)),
    byte: fc.oneof(fc.nat(23), fc.nat(255)),
  });
  return fc.array(step, { minLength: 1, maxLength: 3 }).map((steps) =>
    steps.reduce((now, { kind, place, byte }) => {
      const middle =
        { change: [byte], huge: [255, 255, 255, 127], repeat: now.subarray(place, place + byte) }[kind] ?? [];
      const skipped = { change: 1, huge: 4, drop: byte, repeat: 0, cut: Infinity }[kind];
      return Buffer.concat([now.subarray(0, place), Buffer.from(middle), now.subarray(place + skipped)]);
    }, bytes),
  );
}
