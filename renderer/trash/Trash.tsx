import { History, Trash2, Undo2 } from 'lucide-react';
import { useState } from 'react';
import type { TrashEntry } from '../../shared/model.ts';
import { call } from '../app/bridge.ts';
import { refreshQueries, useCall } from '../app/queries.ts';
import { byteSize, t } from '../app/words.ts';
import { showKeptVersions } from '../recovery/KeptVersions.tsx';
import { notifyRestored, formatSubject, undeleteSlots } from '../slots/slot-actions.ts';
import { slotName } from '../slots/slot-list.ts';
import { Button } from '../ui/Button.tsx';
import { confirmForGood } from '../ui/Dialog.tsx';
import { SelectableList } from '../ui/SelectableList.tsx';
import { Empty, Pending } from '../ui/Status.tsx';
import { exactTime, Time } from '../ui/Time.tsx';

const keyOf = ({ entry }: TrashEntry) => entry;

async function bringBack(game: string, entries: TrashEntry[]): Promise<void> {
  await notifyRestored(
    game,
    formatSubject(entries.map(({ slot }) => slot)),
    await undeleteSlots(game, entries.map(keyOf)),
  );
}

async function destroy(game: string, entries: TrashEntry[]): Promise<void> {
  const subject = formatSubject(entries.map(({ slot }) => slot));
  const confirmed = await confirmForGood(
    t('Delete {subject} for good?', { subject }),
    t('Every version goes too. This cannot be undone.'),
    t('Delete for good'),
  );
  if (confirmed) await call('emptyTrash', { game, entries: entries.map(keyOf) }).finally(() => refreshQueries(game));
}

/** The last save of a slot that a game deletes may be the very one that the player wants to get away from. */
function restoreEarlier(game: string, { slot }: TrashEntry): Promise<unknown> {
  return showKeptVersions({
    game,
    title: t('Versions of {value}', { value: formatSubject([slot]) }),
    text: t('The slot comes back as it was in the version that you choose.'),
    histories: [slot],
    async restore(id, version) {
      await call('restoreVersion', { game, slot: id, version }).finally(() => refreshQueries(game));
      await notifyRestored(game, formatSubject([slot]), [id]);
    },
  });
}

function causeOf({ byGame, leftOut }: TrashEntry): string {
  if (leftOut) return t('No longer a slot');
  return byGame ? t('Deleted by the game') : t('Deleted');
}

export function Trash({ game }: { game: string }) {
  const query = useCall('listTrash', { game });
  const [selected, setSelected] = useState<string[]>([]);
  const entries = query.data ?? [];
  const wanted = new Set(selected);
  const found = entries.filter(({ entry }) => wanted.has(entry));
  const chosen = found.length ? found : entries.slice(0, 1);
  const [only] = chosen.length === 1 ? chosen : [];

  return (
    <>
      <div className="heading">
        <h1 className="grow">{t('Trash')}</h1>
        {entries.length > 0 && (
          <>
            <Button onPress={() => destroy(game, entries)}>{t('Empty the trash…')}</Button>
            {only?.hasVersions && (
              <Button icon={History} onPress={() => restoreEarlier(game, only)}>
                {t('Earlier versions…')}
              </Button>
            )}
            <Button look="primary" icon={Undo2} onPress={() => bringBack(game, chosen)}>
              {t('Bring back')}
            </Button>
          </>
        )}
      </div>
      {!query.data ? (
        <Pending query={query} />
      ) : entries.length === 0 ? (
        <Empty
          icon={Trash2}
          title={t('The trash is empty')}
          text={t('Deleted slots wait here, with their history, until you empty it.')}
        />
      ) : (
        <SelectableList
          label={t('Trash')}
          items={entries}
          keyOf={keyOf}
          rowHeight={52}
          selected={found.length ? selected : chosen.map(keyOf)}
          onSelect={setSelected}
          keys={{ Enter: () => bringBack(game, chosen), Delete: () => destroy(game, chosen) }}
          menu={(subjects) => [
            { label: t('Bring back'), icon: Undo2, keys: 'Enter', run: () => bringBack(game, subjects) },
            {
              label: t('Delete for good…'),
              icon: Trash2,
              keys: 'Delete',
              danger: true,
              run: () => destroy(game, subjects),
            },
          ]}
        >
          {(entry) => (
            <>
              <div className="grow">
                <strong className="line">
                  <span className="clip data">{slotName(entry.slot)}</span>
                </strong>
                <small>
                  {t('Last saved {updated}', { updated: exactTime(entry.slot.updated) })} · {byteSize(entry.slot.size)}
                </small>
              </div>
              <small>
                {causeOf(entry)} · <Time time={entry.deleted} />
              </small>
            </>
          )}
        </SelectableList>
      )}
    </>
  );
}
