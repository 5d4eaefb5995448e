import type { ConflictView } from '../../../shared/ipc/editor.ts';
import type { ChangeView } from '../../../shared/ipc/history.ts';
import type { Difference } from '../../../shared/values/diff.ts';
import type { OpenConflict } from '../../games/editing/carry-edits.ts';
import { showChange, showConflict } from '../../games/names/view-model.ts';
import type { Names } from '../../games/names/names.ts';

/** Each side is named as its own version has it, since a name may depend on a value beside the id. */
export function namedChanges(changes: Omit<Difference, 'undo'>[], older: Names, newer: Names): ChangeView[] {
  return changes.map((change) => {
    const { path, before, after } = change;
    const shown = showChange(change);
    return {
      path,
      names: (after ? newer : older).ofKeys(path),
      before: before && older.show(path, before, undefined, shown.before),
      after: after && newer.show(path, after, undefined, shown.after),
    };
  });
}

export function namedConflict(conflict: OpenConflict, names: Names): ConflictView {
  const { path } = conflict;
  const [original, mine, theirs] = [conflict.original, conflict.mine, conflict.theirs].map(
    (node) => node && names.show(path, node),
  );
  return { ...showConflict(conflict), names: names.ofKeys(path), original, mine, theirs };
}
