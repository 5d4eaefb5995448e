import type { Row } from '../../shared/ipc/editor.ts';
import type { Path } from '../../shared/values/node.ts';
import { toPointer } from '../../shared/values/pointer.ts';
import { shiftPath } from '../../shared/values/rebase.ts';
import type { AppliedEdit } from '../games/editing/applied-edit.ts';

export type Marks = ReadonlyMap<string, Pick<Row, 'mark' | 'was'>>;

type Marked = Pick<Row, 'mark' | 'was'> & { path: Path };

/** The rows that unsaved edits touched, by pointer. Following the edits spares a diff of the whole save. */
export function getEditMarks(edits: readonly AppliedEdit[]): Marks {
  let marked: Marked[] = [];
  for (const { edit, inSequence, replaced } of edits) {
    marked = marked.flatMap((old) => {
      const path = shiftPath(old.path, edit, inSequence);
      return path ? [{ ...old, path }] : [];
    });
    const parent = edit.path.slice(0, -1);
    if (edit.op === 'remove') marked.push({ path: parent, mark: 'inside' });
    else if (edit.op === 'rename') marked.push({ path: [...parent, edit.to], mark: 'renamed', was: edit.path.at(-1) });
    else marked.push({ path: edit.path, mark: edit.op === 'insert' ? 'added' : 'changed', was: replaced });
  }
  const marks = new Map<string, Pick<Row, 'mark' | 'was'>>();
  for (const { path, mark, was } of marked) {
    const pointer = toPointer(path);
    if ((marks.get(pointer)?.mark ?? 'inside') === 'inside') marks.set(pointer, { mark, was });
    for (let depth = 1; depth < path.length; depth++) {
      const ancestor = toPointer(path.slice(0, depth));
      if (!marks.has(ancestor)) marks.set(ancestor, { mark: 'inside' });
    }
  }
  return marks;
}
