// An edit of a number inside a line, a string or a byte array is stored as an edit of all of it. Rebasing that would
// revert whatever else the game has since changed there, so only the number is rebased.
import { SlotkeeperError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/text.ts';
import { CONTENT_SEGMENT } from '../../../shared/slot-fields.ts';
import { diffNodes } from '../../../shared/values/diff.ts';
import { areEqual } from '../../../shared/values/equal.ts';
import { getChild, type Edit, type Leaf, type Node, type Path } from '../../../shared/values/node.ts';
import { findNode, toPointer } from '../../../shared/values/pointer.ts';
import { rebaseEdit, type Rebased } from '../../../shared/values/rebase.ts';
import { resolvePointer } from '../../profiles/address.ts';
import { mayHaveContent, openContent, toStoredEdit } from '../../profiles/content/content.ts';
import { createStablePointer } from '../fields/pin-address.ts';
import type { SlotDocument } from './slot-document.ts';

interface NumberChange {
  /** Has `CONTENT_SEGMENT`. */
  path: Path;
  original: Leaf;
  written: Leaf;
}

/** More changes than this are a replacement of the whole value. */
const MAX_NUMBER_CHANGES = 16;

const POSITION_UNKNOWN = msg(
  'The game has changed the data around this number, and its new position is uncertain. Set the number again.',
);

const isNumber = ({ type }: Leaf) => type.input === 'number' || type.input === 'integer';

/** Undefined unless `before` and `after` have contents that differ only in a few numbers. */
function diffContents(before: Node, after: Node, containerPath: Path): NumberChange[] | undefined {
  if (before.kind === 'leaf' && !mayHaveContent(before)) return undefined;
  const [beforeRoot, afterRoot] = [openContent(before)?.root, openContent(after)?.root];
  if (!beforeRoot || !afterRoot) return undefined;
  const base = [...containerPath, CONTENT_SEGMENT];
  const differences = diffNodes(beforeRoot, afterRoot, { base, limit: MAX_NUMBER_CHANGES + 1 });
  const changes = differences.flatMap(({ path, before: original, after: written }) => {
    if (original?.kind !== 'leaf' || written?.kind !== 'leaf') return [undefined];
    return isNumber(original) ? [{ path, original, written }] : (diffContents(original, written, path) ?? [undefined]);
  });
  const isValid = changes.length > 0 && changes.length <= MAX_NUMBER_CHANGES;
  return isValid && changes.every((change) => change !== undefined) ? changes : undefined;
}

/** The numbers that `edit` of `from` changes inside a content, each with its node in `onto` if that is certain. */
export function locateNumberChanges(edit: Edit, from: SlotDocument, onto: SlotDocument) {
  const [name = ''] = edit.path;
  const [fromRoot, ontoRoot] = [getChild(from.root, name), getChild(onto.root, name)];
  const parent = findNode(from.root, edit.path.slice(0, -1));
  if (edit.op !== 'set' || edit.value.kind !== 'leaf' || !fromRoot || !ontoRoot || !parent) return undefined;
  if (parent.kind === 'leaf' || edit.path.length < 2) return undefined;
  const isLine = parent.typeName === 'lines';
  const containerPath = isLine ? edit.path.slice(0, -1) : edit.path;
  const before = findNode(from.root, containerPath);
  const after = isLine ? findNode(from.apply(edit).root, containerPath) : edit.value;
  return (before && after && diffContents(before, after, containerPath.slice(1)))?.map(({ path, ...change }) => {
    const match = resolvePointer(ontoRoot, createStablePointer(fromRoot, path));
    const isFound = match?.node.kind === 'leaf' && isNumber(match.node);
    return { ...change, saved: isFound ? { path: [name, ...match.path], node: match.node } : undefined };
  });
}

/** Like `rebaseEdit`. The edit that overrules a conflict in a content sets only the numbers that `edit` changed. */
export function rebaseSlotEdit(edit: Edit, from: SlotDocument, edited: () => Node, onto: SlotDocument): Rebased {
  const rebased = rebaseEdit(edit, from.root, edited, onto.root);
  const { conflict } = rebased;
  const changes = conflict && !conflict.refused ? locateNumberChanges(edit, from, onto) : undefined;
  if (!conflict || !changes) return rebased;
  const refusal = { conflict: { ...conflict, refused: POSITION_UNKNOWN } };
  let [merged, stored]: [SlotDocument, Edit?] = [onto];
  try {
    for (const { written, saved } of changes) {
      if (!saved) return refusal;
      if (areEqual(saved.node, written)) continue;
      const next = toStoredEdit(merged.root, { op: 'set', path: saved.path, value: written });
      if (stored && toPointer(stored.path) !== toPointer(next.path)) return refusal;
      [merged, stored] = [merged.apply(next), next];
    }
  } catch (error) {
    if (!(error instanceof SlotkeeperError)) throw error;
    return { conflict: { ...conflict, refused: error.text } };
  }
  return stored ? { edit: stored, conflict: { ...conflict, theirs: findNode(onto.root, stored.path) } } : {};
}
