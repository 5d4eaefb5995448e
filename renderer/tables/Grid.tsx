import { ArrowDown, ArrowUp, ChevronDown, KeyRound } from 'lucide-react';
import { useEffect, useEffectEvent, useId, useLayoutEffect, useMemo, useState } from 'react';
import type { CSSProperties, KeyboardEvent, RefObject } from 'react';
import type { RowOrder, ColumnView, TableRow } from '../../shared/ipc/tables.ts';
import { withModifier } from '../app/commands.ts';
import { say, t } from '../app/words.ts';
import { showMenu, type MenuEntry } from '../ui/menus.ts';
import { runReportingErrors } from '../ui/toasts.ts';
import { VirtualList } from '../ui/VirtualList.tsx';

const ROW_HEIGHT = 26;
const NUMBERS_WIDTH = 72;

const pixelsOf = ({ width }: ColumnView) => Math.round(Math.min(Math.max(width * 7.4 + 22, 88), 320));

export interface Cursor {
  row: number;
  column: number;
}

interface Props {
  columns: ColumnView[];
  keyColumn?: string | null;
  order?: RowOrder;
  total: number;
  /** Undefined for a row that has not arrived yet. Its cells start at the column `firstLoaded`. */
  rowAt: (index: number) => TableRow | undefined;
  firstLoaded: number;
  cursor: Cursor;
  listRef: RefObject<HTMLDivElement | null>;
  columnMenu: (column: ColumnView) => MenuEntry[];
  onCursor: (cursor: Cursor) => void;
  onSort: (column: ColumnView) => void;
  onRows: (first: number, last: number) => void;
  onColumns: (first: number, last: number) => void;
}

/** Only the rows and the columns in view exist. Enter sorts by the cursor's column, and the menu key opens its menu. */
export function Grid(props: Props) {
  const { columns, keyColumn, order, total, rowAt, firstLoaded, listRef, columnMenu, onCursor, onSort } = props;
  const id = useId();
  const [left, setLeft] = useState(0);
  const edges = useMemo(() => {
    const found = [NUMBERS_WIDTH];
    for (const column of columns) found.push(found.at(-1)! + pixelsOf(column));
    return found;
  }, [columns]);
  const row = Math.min(props.cursor.row, total - 1);
  const column = Math.min(props.cursor.column, columns.length - 1);
  const first = Math.max(
    0,
    edges.findLastIndex((edge) => edge <= left),
  );
  const last = Math.min(
    columns.length - 1,
    edges.findLastIndex((edge) => edge <= left + screen.width),
  );
  const inView = columns.slice(first, last + 1).map((shown, offset) => {
    const at = first + offset;
    return { ...shown, at, style: { left: edges[at], width: pixelsOf(shown) } };
  });

  const tellColumns = useEffectEvent(() => props.onColumns(first, last));
  useEffect(() => tellColumns(), [first, last]);
  const scrollToCursor = useEffectEvent(() => {
    const list = listRef.current;
    const least = edges[column + 1]! - (list?.clientWidth ?? 0);
    list?.scrollTo({ left: Math.min(Math.max(list.scrollLeft, least), edges[column]! - NUMBERS_WIDTH) });
  });
  useLayoutEffect(() => scrollToCursor(), [column]);

  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const text = rowAt(row)?.cells[column - firstLoaded]?.text ?? '';
    if (step) onCursor({ row, column: Math.max(0, Math.min(columns.length - 1, column + step)) });
    else if (event.key === 'Enter') onSort(columns[column]!);
    else if (event.key === 'c' && withModifier(event))
      void runReportingErrors(() => navigator.clipboard.writeText(text));
    else return;
    event.preventDefault();
  }

  return (
    <div className="column table-grid" style={{ '--width': `${edges.at(-1)}px` } as CSSProperties}>
      <div className="grid-head">
        <div style={{ translate: -left }}>
          {inView.map((shown) => {
            const { name, type, typeFrom, at, style } = shown;
            const Arrow = order?.column === name && (order.descending ? ArrowDown : ArrowUp);
            return (
              <div key={at} id={`${id}${at}`} style={style} data-cursor={at === column ? '' : undefined}>
                <button type="button" tabIndex={-1} title={t('Sort by {name}', { name })} onClick={() => onSort(shown)}>
                  {name === keyColumn && <KeyRound role="img" aria-label={t('Key', { context: 'table' })} />}
                  <strong className="clip data">{name}</strong>
                  {Arrow && <Arrow />}
                </button>
                <button
                  type="button"
                  tabIndex={-1}
                  className={typeFrom === 'settings' ? 'corrected' : undefined}
                  title={t('Type of {name}', { name })}
                  aria-haspopup="menu"
                  onClick={(event) => showMenu(event.currentTarget, columnMenu(shown))}
                >
                  <span className="clip data">{typeFrom === 'question' ? '?' : type}</span>
                  <ChevronDown />
                </button>
              </div>
            );
          })}
        </div>
      </div>
      <VirtualList
        role="grid"
        aria-label={t('Rows')}
        aria-rowcount={total}
        aria-colcount={columns.length + 1}
        count={total}
        rowHeight={ROW_HEIGHT}
        active={row}
        {...{ listRef, onKeyDown }}
        onMove={(to) => onCursor({ row: to, column })}
        onRange={props.onRows}
        onMenu={(element) =>
          showMenu(document.getElementById(`${id}${column}`) ?? element, columnMenu(columns[column]!))
        }
        onScrollCapture={(event) => setLeft(event.currentTarget.scrollLeft)}
      >
        {(index, rowProps) => {
          const loaded = rowAt(index);
          if (!loaded) return <div key={index} {...rowProps} className="row" aria-hidden />;
          return (
            <div key={index} {...rowProps} className="row grid-row data" role="row" aria-rowindex={index + 1}>
              <div role="rowheader" aria-colindex={1} style={{ width: NUMBERS_WIDTH }}>
                {loaded.number}
              </div>
              {inView.map(({ at, type, style }) => {
                const { text = '', cause } = loaded.cells[at - firstLoaded] ?? {};
                return (
                  <div
                    key={at}
                    role="gridcell"
                    className="clip"
                    style={style}
                    title={cause ? say(cause) : text}
                    aria-colindex={at + 2}
                    aria-describedby={`${id}${at}`}
                    aria-invalid={cause && true}
                    aria-selected={index === row && at === column}
                    data-type={type}
                    onMouseDown={() => onCursor({ row: index, column: at })}
                  >
                    {text.replace(/\r?\n|\r/g, '↵')}
                  </div>
                );
              })}
            </div>
          );
        }}
      </VirtualList>
    </div>
  );
}
