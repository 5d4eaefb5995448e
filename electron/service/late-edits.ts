// A game may save between the moment that a row is drawn and the moment that the user edits it.
import { SlotkeeperError } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/text.ts';
import type { Edit } from '../../shared/values/node.ts';
import { rebaseEdit } from '../../shared/values/rebase.ts';
import type { SlotDocument } from '../games/editing/slot-document.ts';

function stale(): SlotkeeperError {
  return new SlotkeeperError('stale', msg('The slot changed just now. Check the value and enter it again.'));
}

/** Makes edits on what the user saw, and finds the same values in `onto`. Any doubt refuses them all. */
export function carryLateEdits(
  make: (document: SlotDocument) => Edit[],
  seen: SlotDocument | undefined,
  onto: SlotDocument,
): Edit[] {
  if (!seen) throw stale();
  const carried: Edit[] = [];
  let from = seen;
  for (const made of make(seen)) {
    const edited = from.apply(made);
    const { edit, conflict } = rebaseEdit(made, from.root, () => edited.root, onto.root);
    if (conflict) throw stale();
    from = edited;
    if (!edit) continue;
    carried.push(edit);
    onto = onto.apply(edit);
  }
  return carried;
}
