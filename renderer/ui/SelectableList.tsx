import { Circle, CircleCheck, Ellipsis, ListChecks } from 'lucide-react';
import { useMemo, useState, type KeyboardEvent, type MouseEvent, type ReactNode, type RefObject } from 'react';
import { withModifier } from '../app/commands.ts';
import { t } from '../app/words.ts';
import { showMenu, type MenuEntry } from './menus.ts';
import { runReportingErrors } from './toasts.ts';
import { useTouch } from './touch.ts';
import { VirtualList } from './VirtualList.tsx';

interface Props<Item> {
  label: string;
  className?: string;
  items: readonly Item[];
  keyOf: (item: Item) => string;
  rowHeight: number;
  /** The last is the one that the keyboard is on. */
  selected: readonly string[];
  onSelect: (keys: string[]) => void;
  /** Actions by `KeyboardEvent.key`. A double click is Enter. */
  keys?: Record<string, (() => unknown) | undefined>;
  menu?: (selected: Item[]) => MenuEntry[];
  /** A row of its own before this item, which cannot be selected. It must be stable between renders. */
  getHeading?: (item: Item, previous: Item | undefined) => string | undefined;
  listRef?: RefObject<HTMLDivElement | null>;
  children: (item: Item) => ReactNode;
}

/** A long list in which Shift and Ctrl select several, as in a file manager. In the touch layout, a row's menu does that. */
export function SelectableList<Item>(props: Props<Item>) {
  const { label, className, items, keyOf, rowHeight, selected, onSelect, keys, menu, listRef, children } = props;
  const all = useMemo(() => items.map(keyOf), [items, keyOf]);
  const { getHeading } = props;
  /** A heading, or the index of an item. */
  const rows = useMemo(() => {
    const allRows: (string | number)[] = [];
    for (const [index, item] of items.entries()) {
      const heading = getHeading?.(item, items[index - 1]);
      if (heading !== undefined) allRows.push(heading);
      allRows.push(index);
    }
    return allRows;
  }, [items, getHeading]);
  const chosen = useMemo(() => new Set(selected), [selected]);
  /** Where the keyboard is after Ctrl and an arrow, which moves without selecting. */
  const [cursor, setCursor] = useState<string>();
  const { isTouch } = useTouch();
  const [isToggleModeOn, setToggleModeOn] = useState(false);
  /** A tap adds a row to the selection, or removes it. */
  const isToggling = isTouch && isToggleModeOn;
  const active = all.indexOf(cursor ?? selected.at(-1) ?? '');

  function select(index: number, event: MouseEvent | KeyboardEvent): void {
    const key = all[index] as string;
    const anchor = all.indexOf(selected[0] ?? '');
    setCursor(undefined);
    if (event.shiftKey && anchor >= 0) {
      onSelect(anchor <= index ? all.slice(anchor, index + 1) : all.slice(index, anchor + 1).reverse());
    } else if (!withModifier(event) && !isToggling && !('key' in event && event.key === ' ')) onSelect([key]);
    else if ('key' in event && event.key !== ' ') setCursor(key);
    else if (!chosen.has(key)) onSelect([...selected, key]);
    else if (selected.length > 1) onSelect(selected.filter((other) => other !== key));
  }

  const activeRow = rows.indexOf(active);

  function moveToRow(row: number, event: KeyboardEvent): void {
    const step = row < activeRow && row > 0 ? -1 : 1;
    select(rows[typeof rows[row] === 'number' ? row : row + step] as number, event);
  }

  function openMenu(at: Parameters<typeof showMenu>[0], key = selected.at(-1) ?? ''): void {
    if (!chosen.has(key)) onSelect([key]);
    const subjects = items.filter((item) => (chosen.has(key) ? chosen.has(keyOf(item)) : keyOf(item) === key));
    if (menu) showMenu(at, [isTouch && getToggleModeItem(key), 'line', ...menu(subjects)]);
  }

  function getToggleModeItem(key: string): MenuEntry {
    if (!isToggling) return { label: t('Select several'), icon: ListChecks, run: () => setToggleModeOn(true) };
    function run(): void {
      setToggleModeOn(false);
      onSelect([key]);
    }
    return { label: t('Select only this one'), icon: CircleCheck, run };
  }

  function openRowMenu(event: MouseEvent, key?: string): void {
    event.stopPropagation();
    openMenu(event.currentTarget, key);
  }

  function onKeyDown(event: KeyboardEvent): void {
    // A Mac keyboard deletes with Command and Backspace.
    const action = keys?.[event.key === 'Backspace' && event.metaKey ? 'Delete' : event.key];
    if (event.key.toLowerCase() === 'a' && withModifier(event)) onSelect(all);
    else if (event.key === ' ' && active >= 0) select(active, event);
    // A key that is held down would go on to the items that take this one's place.
    else if (action) void (event.repeat || runReportingErrors(action));
    else return;
    event.preventDefault();
  }

  return (
    <VirtualList
      role="listbox"
      aria-label={label}
      aria-multiselectable
      className={className}
      count={rows.length}
      active={activeRow}
      {...{ rowHeight, listRef, onKeyDown }}
      onMove={moveToRow}
      onMenu={openMenu}
    >
      {(row, rowProps) => {
        const index = rows[row] as number | string;
        return typeof index === 'string' ? (
          <div key={`heading ${row}`} {...rowProps} className="row list-heading" aria-hidden>
            <span>{index}</span>
          </div>
        ) : (
          <div
            key={all[index]}
            {...rowProps}
            className="row option"
            role="option"
            aria-selected={chosen.has(all[index] as string)}
            aria-posinset={index + 1}
            aria-setsize={items.length}
            onClick={(event) => select(index, event)}
            onDoubleClick={() => !isTouch && keys?.Enter && runReportingErrors(keys.Enter)}
            onContextMenu={(event) => openMenu(event, all[index])}
          >
            {isToggling && (chosen.has(all[index] as string) ? <CircleCheck /> : <Circle className="muted" />)}
            {children(items[index] as Item)}
            {isTouch && menu && index === active && (
              // An option may contain no control. The menu key opens the same menu.
              <span className="row-menu" aria-hidden onClick={(event) => openRowMenu(event, all[index])}>
                <Ellipsis />
              </span>
            )}
          </div>
        );
      }}
    </VirtualList>
  );
}
