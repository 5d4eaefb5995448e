import { ArrowDownWideNarrow, ArrowUpNarrowWide, Cloud, FileInput, Plus, SearchX } from 'lucide-react';
import { useRef } from 'react';
import type { Preferences } from '../../shared/ipc/desktop.ts';
import type { GameInfo } from '../../shared/ipc/games.ts';
import type { SlotSummary } from '../../shared/model.ts';
import { useCommand } from '../app/commands.ts';
import { setPreferences, useEnvironment } from '../app/environment.ts';
import { navigate, selectSlots, useNavigation } from '../app/navigation.ts';
import { formatNumber, t } from '../app/words.ts';
import { IconButton } from '../ui/Button.tsx';
import { SearchField } from '../ui/Field.tsx';
import type { MenuEntry } from '../ui/menus.ts';
import { SelectableList } from '../ui/SelectableList.tsx';
import { Empty } from '../ui/Status.tsx';
import { createSlot, deleteSlots, duplicateSlot, renameSlot, slotMenu } from './slot-actions.ts';
import { SlotRow } from './SlotRow.tsx';
import { chooseAndImport, exportSlots } from './transfer.ts';

interface Props {
  game: string;
  title: string;
  info: GameInfo;
  total: number;
  /** Filtered and sorted. */
  slots: SlotSummary[];
  chosen: SlotSummary[];
}

const keyOf = (slot: SlotSummary) => slot.id;

function orderMenu({ order, reversed }: Preferences): MenuEntry[] {
  const orders: [Preferences['order'], string][] = [
    ['updated', t('Last saved')],
    ['created', t('Created')],
    ['name', t('Name')],
    ['id', t('Number')],
    ['size', t('Size')],
  ];
  return [
    ...orders.map(([by, label]) => ({ label, checked: by === order, run: () => setPreferences({ order: by }) })),
    'line',
    { label: t('Reversed'), checked: reversed, run: () => setPreferences({ reversed: !reversed }) },
  ];
}

export function SlotList({ game, title, info, total, slots, chosen }: Props) {
  const { preferences } = useEnvironment();
  const selected = useNavigation((navigation) => navigation.selected);
  const filter = useNavigation((navigation) => navigation.filter);
  const box = useRef<HTMLInputElement>(null);
  const listRef = useRef<HTMLDivElement>(null);
  const one = chosen.length === 1 ? chosen[0] : undefined;
  const showsThumbnail = slots.some(({ hasThumbnail }) => hasThumbnail);
  const rename = () => one && renameSlot(game, one);
  const remove = () => chosen.length > 0 && deleteSlots(game, chosen);
  useCommand('filterSlots', () => box.current?.select());
  useCommand('renameSlot', rename, one !== undefined);
  useCommand('duplicateSlot', () => one && duplicateSlot(game, one), one !== undefined);
  useCommand('deleteSlots', remove, chosen.length > 0);
  useCommand('exportSlots', () => exportSlots(game, chosen), chosen.length > 0);

  return (
    <section className="column slot-list" aria-label={t('Slots')} data-pane>
      <div className="heading">
        <h1 className="clip grow data" title={title}>
          {title}
        </h1>
        <IconButton icon={FileInput} label={t('Import')} command="import" onPress={() => chooseAndImport(game)} />
        {info.canCreateSlot && (
          <IconButton icon={Plus} label={t('New slot')} command="newSlot" onPress={() => createSlot(game)} />
        )}
      </div>
      <div className="toolbar">
        <SearchField
          ref={box}
          label={t('Filter slots')}
          value={filter}
          onChange={(text) => navigate({ filter: text })}
          onKeyDown={({ key, nativeEvent }) =>
            key === 'ArrowDown' && !nativeEvent.isComposing && listRef.current?.focus()
          }
        />
        <IconButton
          icon={preferences.reversed ? ArrowUpNarrowWide : ArrowDownWideNarrow}
          label={t('Order')}
          menu={() => orderMenu(preferences)}
        />
      </div>
      {slots.length === 0 ? (
        <Empty icon={SearchX} title={t('No slot matches')} />
      ) : (
        <SelectableList
          label={t('Slots')}
          items={slots}
          rowHeight={64}
          {...{ keyOf, selected, listRef }}
          onSelect={selectSlots}
          keys={{ F2: rename, Delete: remove }}
          menu={(subjects) => slotMenu(game, info, subjects)}
        >
          {(slot) => (
            <SlotRow
              {...{ game, slot, showsThumbnail }}
              time={preferences.order === 'created' ? slot.created : slot.updated}
            />
          )}
        </SelectableList>
      )}
      {info.steamCloud && (
        <small className="buttons">
          <Cloud />
          <span className="grow">
            {t('Steam Cloud may put an old file back. If it does, your version is in the history.')}
          </span>
        </small>
      )}
      <small>
        {slots.length < total && `${formatNumber(slots.length)} / `}
        {t('{total, plural, one {# slot} other {# slots}}', { total })}
      </small>
    </section>
  );
}
