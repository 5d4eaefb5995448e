import { withLocation, hasCode, type Problem } from '../../../../shared/errors.ts';
import { joinSentences, msg } from '../../../../shared/messages/text.ts';
import type { SlotId } from '../../../../shared/model.ts';
import { CONFIG } from '../../../store/index.ts';
import type { Transfer } from '../../game.ts';
import { exportTimeline } from '../timeline/transfer.ts';
import type { DirectoryTransaction } from '../transaction.ts';
import { stateAs } from '../write/slot-state.ts';
import { snapshotSlot } from './snapshot.ts';

/** The slot's id in the store. A slot whose folder is missing goes as it was last kept. */
async function prepared(transaction: DirectoryTransaction, id: SlotId, { onSkip }: Transfer): Promise<SlotId> {
  const absence = transaction.absence(id);
  if (absence?.reason === 'missing') return absence.head.stored.id;
  const { live, head, state, unreadable } = await snapshotSlot(transaction, transaction.live(id));
  // This throws rather than hand out the other slots of a shared file.
  if (state.whole) await stateAs(state, live.layout, id, id, transaction.folder.options);
  for (const { text } of unreadable.values()) onSkip?.(text);
  return head.stored.id;
}

/** Without `slots`, the whole game, less the slots that cannot be read where `onSkip` hears of them. */
export async function exportSlots(
  transaction: DirectoryTransaction,
  file: string,
  slots: SlotId[] | undefined,
  options: Transfer & { history?: boolean },
) {
  const hidden = transaction.absences().filter(({ reason }) => reason === 'missing' || reason === 'unreadable');
  const keys: SlotId[] = [];
  for (const id of slots ?? [...transaction.survey.slots.keys(), ...hidden.map(({ head }) => head.id)]) {
    try {
      keys.push(await prepared(transaction, id, options));
    } catch (error) {
      if (slots || !options.onSkip || hasCode(error, 'file-changed', 'ENOSPC')) throw error;
      options.onSkip(joinSentences(withLocation(id, error).text, msg('It was left out.')));
    }
  }
  const { onSkip, ...job } = options;
  const { store } = transaction.history;
  const { timeline, deletedSlots = [] } = !slots && options.history ? await exportTimeline(transaction, keys) : {};
  const deleted = {
    slots: deletedSlots,
    onSkip: (_: SlotId, { text }: Problem) => onSkip?.(joinSentences(text, msg('It was left out.'))),
  };
  await store.exportTo(file, slots ? keys : [...keys, CONFIG], { ...job, timeline, deleted });
}
