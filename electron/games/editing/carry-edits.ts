// Moves a run of edits onto a newer version of their slot.
import { SlotkeeperError } from '../../../shared/errors.ts';
import type { Text } from '../../../shared/messages/text.ts';
import type { Edit, Node, Path } from '../../../shared/values/node.ts';
import { findNode, toPointer } from '../../../shared/values/pointer.ts';
import { shiftPath, type Conflict } from '../../../shared/values/rebase.ts';
import { describeEdit, invertEdit, removeEdit, type AppliedEdit } from './applied-edit.ts';
import { rebaseSlotEdit } from './content-rebase.ts';
import type { SlotDocument } from './slot-document.ts';

/** `path` is the value's place before any of the edits, and `mine` the value after all of them. */
export interface OpenConflict extends Conflict {
  /** The pointer of `path`, with a suffix for what an edit added to a list. */
  id: string;
}

/** For each conflict's id, whether the edit wins over the other side's value. */
export type Choices = Record<string, 'mine' | 'theirs'>;

/** Where an edit's value was at first. Removing a list's first two items names position 0 twice, but two values. */
function origin(edits: AppliedEdit[], index: number): { id: string; path: Path } {
  const { edit, inSequence } = edits[index] as AppliedEdit;
  let { path } = edit;
  let addedBy = edit.op === 'insert' && inSequence ? index : undefined;
  for (let earlier = index - 1; earlier >= 0; earlier--) {
    const undo = invertEdit(edits[earlier] as AppliedEdit);
    const before = shiftPath(path, undo.edit, undo.inSequence);
    if (!before && undo.inSequence) addedBy ??= earlier;
    path = before ?? path;
  }
  return { id: toPointer(path) + (addedBy === undefined ? '' : `~+${addedBy}`), path };
}

function finalValue(edits: AppliedEdit[], index: number, edited: SlotDocument): Node | undefined {
  const { edit, inSequence } = edits[index] as AppliedEdit;
  if (edit.op === 'remove' && inSequence) return undefined;
  let path: Path | undefined = edit.op === 'rename' ? edit.path.with(-1, edit.to) : edit.path;
  for (const later of edits.slice(index + 1)) path &&= shiftPath(path, later.edit, later.inSequence);
  return path && findNode(edited.root, path);
}

function tryEdit(document: SlotDocument, edit: Edit | undefined): SlotDocument | SlotkeeperError {
  try {
    return edit ? document.apply(edit) : document;
  } catch (error) {
    if (error instanceof SlotkeeperError) return error;
    throw error;
  }
}

interface Edits {
  original: SlotDocument;
  /** `original` with the `done` steps. */
  edited: SlotDocument;
  done: AppliedEdit[][];
  /** In the order that Redo takes them. */
  undone: AppliedEdit[][];
}

export interface Carried {
  /** Those that `choices` leaves open. With any, the rest is of no use. */
  conflicts: OpenConflict[];
  edited: SlotDocument;
  done: AppliedEdit[][];
  undone: AppliedEdit[][];
}

export function carryEdits(edits: Edits, newer: SlotDocument, choices: Choices): Carried {
  const made = edits.done.flat();
  const hasChoices = Object.keys(choices).length > 0;
  const conflicts = new Map<string, OpenConflict>();
  let waiting: (AppliedEdit | undefined)[] = [...made, ...edits.undone.flat()];
  let [from, onto] = [edits.original, newer];
  let index = -1;

  /** Carries the next edit if `wins` says so, and otherwise renumbers the later ones. */
  function carryNext(wins: (conflict?: Conflict, refused?: Text) => boolean): AppliedEdit[] {
    const next = waiting[++index];
    if (!next) return [];
    const edited = tryEdit(from, next.edit);
    if (!(edited instanceof Error)) {
      const { edit, conflict } = rebaseSlotEdit(next.edit, from, () => edited.root, onto);
      const result = tryEdit(onto, edit);
      if (conflict?.refused) wins(conflict, conflict.refused);
      else if (result instanceof Error) {
        const [original, theirs] = [findNode(from.root, next.edit.path), edit && findNode(onto.root, edit.path)];
        wins(conflict ?? { path: next.edit.path, original, theirs, moved: false }, result.text);
      } else if (wins(conflict)) {
        const applied = edit ? [describeEdit(onto, edit)] : [];
        [from, onto] = [edited, result];
        return applied;
      }
    }
    waiting = [...waiting.slice(0, index + 1), ...removeEdit(next, waiting.slice(index + 1))];
    return [];
  }

  function asChosen(conflict?: Conflict, refused?: Text): boolean {
    if (!conflict && !hasChoices) return true;
    const { id, path } = origin(made, index);
    if (choices[id] === 'theirs') return false;
    if (!conflict || (choices[id] === 'mine' && !refused)) return true;
    const mine = finalValue(made, index, edits.edited);
    if (!conflicts.has(id)) conflicts.set(id, { ...conflict, id, path, mine, refused });
    return false;
  }

  const carryStep = (step: AppliedEdit[], wins: typeof asChosen) => step.flatMap(() => carryNext(wins));
  const done = edits.done.map((step) => carryStep(step, asChosen)).filter((step) => step.length);
  const carried: Carried = { conflicts: [...conflicts.values()], edited: onto, done, undone: [] };
  // Redo asks for the edit by name, so it wins over the game's value. It ends where an item's identity is in doubt.
  let sure = conflicts.size === 0;
  for (const step of edits.undone) {
    const redone = sure ? carryStep(step, (conflict, refused) => (sure &&= !conflict?.moved && !refused)) : [];
    if (sure && redone.length) carried.undone.push(redone);
  }
  return carried;
}
