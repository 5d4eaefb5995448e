// Edits as they were applied, and how one renumbers another.
import { getChild, isSequence, type Edit, type Path } from '../../../shared/values/node.ts';
import { findNode } from '../../../shared/values/pointer.ts';
import { shiftPath } from '../../../shared/values/rebase.ts';
import type { SlotDocument } from './slot-document.ts';

export interface AppliedEdit {
  edit: Edit;
  /** Whether the edit's parent is a list or a Set, whose later items it renumbers. */
  inSequence: boolean;
  /** The start of the text that a `set` replaced. */
  replaced?: string;
}

/** `document` is still without the edit. */
export function describeEdit(document: SlotDocument, edit: Edit): AppliedEdit {
  const parent = findNode(document.root, edit.path.slice(0, -1));
  const old = edit.op === 'set' ? getChild(parent, edit.path.at(-1) ?? '') : undefined;
  const replaced = old?.kind === 'leaf' && !old.bytes ? old.text.slice(0, 300) : undefined;
  return { edit, inSequence: parent !== undefined && isSequence(parent), replaced };
}

/** Moves paths the other way. It lacks the old value, so it cannot be applied. */
export function invertEdit({ edit, inSequence }: AppliedEdit): AppliedEdit {
  const { path } = edit;
  if (edit.op === 'insert') return { inSequence, edit: { op: 'remove', path } };
  if (edit.op === 'rename') {
    return { inSequence, edit: { op: 'rename', path: path.with(-1, edit.to), to: path.at(-1) as string } };
  }
  return { inSequence, edit: edit.op === 'remove' ? ({ op: 'insert', path } as Edit) : edit };
}

function startsWith(path: Path, start: Path): boolean {
  return start.every((key, depth) => key === path[depth]);
}

/**
 * `moved` as it reads after `by`, both being edits of one document; undefined if `by` takes its value away. Where both
 * insert at one position, `first` says whether `moved` goes in front.
 */
function shiftEdit(moved: AppliedEdit, by: AppliedEdit, first: boolean): AppliedEdit | undefined {
  const { edit } = moved;
  const inside = startsWith(edit.path, by.edit.path);
  const samePlace = inside && edit.path.length === by.edit.path.length;
  if (samePlace && edit.op === 'insert' && (!moved.inSequence || first || by.edit.op !== 'insert')) return moved;
  if (inside && by.edit.op === 'set' && !(samePlace && edit.op === 'rename')) return undefined;
  const path = shiftPath(edit.path, by.edit, by.inSequence);
  return path && { ...moved, edit: { ...edit, path } };
}

/** The edits that followed `skipped`, as if that had never been made. Those that built on it become undefined. */
export function removeEdit(skipped: AppliedEdit, later: (AppliedEdit | undefined)[]): (AppliedEdit | undefined)[] {
  let undo: AppliedEdit | undefined = invertEdit(skipped);
  return later.map((applied) => {
    if (!applied || !undo) return applied;
    const shifted = shiftEdit(applied, undo, true);
    if (shifted || applied.edit.op === 'remove') undo = shiftEdit(undo, applied, false);
    return shifted;
  });
}
