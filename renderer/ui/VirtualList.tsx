import { useEffectEvent, useId, useLayoutEffect, useRef, useState } from 'react';
import type { CSSProperties, HTMLAttributes, KeyboardEvent, ReactNode, RefObject, UIEvent } from 'react';
import { flushSync } from 'react-dom';
import { getEndPosition, getPosition, applyScroll, TALLEST, type Position } from './long-scroll.ts';
import { useRowHeight } from './touch.ts';

const OVERSCAN = 6;

export interface RowProps {
  id: string;
  style: CSSProperties;
  'data-active'?: '';
}

interface Props extends Omit<HTMLAttributes<HTMLDivElement>, 'children'> {
  count: number;
  /** The touch layout enlarges a small one. */
  rowHeight: number;
  /** The row that the keyboard is on. It is scrolled to when it changes, and stays in the DOM. */
  active: number;
  /** Identifies the active row, so that the list does not scroll when only its index changes. */
  activeKey?: string;
  /** The user moved the keyboard to this row. */
  onMove: (index: number, event: KeyboardEvent) => void;
  /** Change this to scroll the active row into the upper half. */
  centre?: unknown;
  onRange?: (first: number, last: number) => void;
  /** Opens the active row's menu from the keyboard. */
  onMenu?: (row: Element) => void;
  listRef?: RefObject<HTMLDivElement | null>;
  children: (index: number, props: RowProps) => ReactNode;
}

/** Rows of one height, of which only those in view exist. The list holds the focus for them. */
export function VirtualList(props: Props) {
  const {
    count,
    rowHeight: compactRowHeight,
    active,
    activeKey = active,
    onMove,
    centre,
    onRange,
    onMenu,
    listRef,
    children,
    ...rest
  } = props;
  const rowHeight = useRowHeight(compactRowHeight);
  const ownRef = useRef<HTMLDivElement>(null);
  const ref = listRef ?? ownRef;
  const id = useId();
  const [view, setView] = useState({ first: 0, rows: 0, shift: 0 });
  const full = count * rowHeight;
  const height = Math.min(full, TALLEST);
  const position = useRef<Position>({ top: 0, scrollTop: 0 });

  function show(list: HTMLElement, { top, scrollTop }: Position): void {
    position.current = { top, scrollTop };
    const [first, rows] = [Math.floor(top / rowHeight), Math.ceil(list.clientHeight / rowHeight)];
    const shift = Math.round(scrollTop - top);
    setView((old) => (old.first === first && old.rows === rows && old.shift === shift ? old : { first, rows, shift }));
  }

  /** Without `top`, the rows stay where they are and the scroll bar catches up with them. */
  function scrollTo(top = position.current.top): void {
    const list = ref.current;
    if (!list) return;
    const next = getPosition(top, getEndPosition(full, list.clientHeight));
    if (Math.abs(next.scrollTop - position.current.scrollTop) >= 1) {
      list.scrollTop = next.scrollTop;
      show(list, { top: next.top, scrollTop: list.scrollTop });
    } else show(list, { ...position.current, top: next.top });
  }

  // Rendered at once, or the frame that scrolls would show the rows of the one before.
  function onScroll({ currentTarget: list }: UIEvent<HTMLElement>): void {
    flushSync(() => show(list, applyScroll(position.current, list.scrollTop, getEndPosition(full, list.clientHeight))));
  }

  const fit = useEffectEvent(() => scrollTo());
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => fit());
    if (ref.current) observer.observe(ref.current);
    fit();
    return () => observer.disconnect();
  }, [ref, count, rowHeight]);

  const scrollToActive = useEffectEvent((middle: boolean) => {
    const list = ref.current;
    if (!list || active < 0) return;
    const [{ top }, row, room] = [position.current, active * rowHeight, list.clientHeight - rowHeight];
    // A row that is revealed needs room below it for what it holds.
    if (row >= top && row <= top + (middle ? room / 2 : room)) return;
    scrollTo(middle ? Math.round(row - room / 4) : row < top ? row : row - room);
  });
  useLayoutEffect(() => scrollToActive(true), [centre]);
  useLayoutEffect(() => scrollToActive(false), [activeKey]);

  const first = Math.max(0, Math.min(view.first, count - view.rows) - OVERSCAN);
  const last = Math.min(count - 1, view.first + view.rows + OVERSCAN);
  const tellRange = useEffectEvent(() => onRange?.(first, last));
  // Before the frame is painted, so that missing rows are fetched meanwhile.
  useLayoutEffect(() => tellRange(), [first, last]);

  function onKeyDown(event: KeyboardEvent<HTMLDivElement>): void {
    if (event.target !== event.currentTarget) return;
    rest.onKeyDown?.(event);
    if (event.defaultPrevented || count === 0) return;
    const page = Math.max(1, view.rows - 2);
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, Home: -count, End: count };
    const step = steps[event.key as keyof typeof steps] as number | undefined;
    const row = document.getElementById(`${id}${active}`);
    if (step !== undefined) onMove(Math.max(0, Math.min(count - 1, active + step)), event);
    else if (row && (event.key === 'ContextMenu' || (event.key === 'F10' && event.shiftKey))) onMenu?.(row);
    else return;
    event.preventDefault();
  }

  const indexes = Array.from({ length: Math.max(0, last - first + 1) }, (_, offset) => first + offset);
  const hasActive = active >= 0 && active < count;
  if (hasActive && active < first) indexes.unshift(active);
  if (hasActive && active > last) indexes.push(active);
  return (
    <div
      {...rest}
      ref={ref}
      className={`virtual ${rest.className ?? ''}`}
      tabIndex={0}
      aria-activedescendant={hasActive ? `${id}${active}` : undefined}
      onScroll={onScroll}
      onScrollEnd={() => flushSync(() => scrollTo())}
      onKeyDown={onKeyDown}
    >
      <div role="presentation" style={{ height }}>
        {indexes.map((index) =>
          children(index, {
            id: `${id}${index}`,
            style: { top: Math.min(index * rowHeight + view.shift, height + rowHeight), height: rowHeight },
            'data-active': index === active ? '' : undefined,
          }),
        )}
      </div>
    </div>
  );
}
