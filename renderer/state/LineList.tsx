import { SearchX } from 'lucide-react';
import { useMemo, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import type { Action, Condition } from '../../shared/state/definitions.ts';
import { useCommand } from '../app/commands.ts';
import { t } from '../app/words.ts';
import { SearchField } from '../ui/Field.tsx';
import { showMenu, type MenuEntry } from '../ui/menus.ts';
import { Empty } from '../ui/Status.tsx';
import { runReportingErrors } from '../ui/toasts.ts';
import { useTouch } from '../ui/touch.ts';
import { VirtualList } from '../ui/VirtualList.tsx';
import { describeStep } from './phrases.ts';
import './state.css';

/** The line that the keyboard is on. With `centre`, the list scrolls to it. */
export interface Cursor {
  key?: string;
  centre?: object;
}

interface Props<Line> {
  label: string;
  lines: readonly Line[];
  search: string;
  onSearch: (text: string) => void;
  cursor: Cursor;
  onCursor: (cursor: Cursor) => void;
  /** Beside the search box, and under it. */
  tools: ReactNode;
  banner?: ReactNode;
  /** What a key does on a line, by names such as `Alt+ArrowUp`. A double click is Enter. */
  keys: (line: Line) => Record<string, (() => unknown) | undefined>;
  menu?: (line: Line) => MenuEntry[];
  /** Only the active line's controls should be stops for Tab. */
  children: (line: Line, active: boolean) => ReactNode;
}

/** A searchable list of any length, whose lines hold controls. */
export function LineList<Line extends { key: string; kind: string }>(props: Props<Line>) {
  const { label, lines, search, onSearch, cursor, onCursor, tools, banner, keys, menu, children } = props;
  const box = useRef<HTMLInputElement>(null);
  const listRef = useRef<HTMLDivElement>(null);
  const busy = useRef(false);
  useCommand('find', () => box.current?.select());

  // When the active line goes, its neighbour takes its place.
  const found = useMemo(() => lines.findIndex(({ key }) => key === cursor.key), [lines, cursor.key]);
  const [position, setPosition] = useState(0);
  if (found >= 0 && found !== position) setPosition(found);
  const active = Math.min(found < 0 ? position : found, lines.length - 1);

  const { isTouch } = useTouch();

  /** A key that is held down must not act again on what the first press is still changing. */
  async function run(action: (() => unknown) | undefined): Promise<void> {
    if (!action || busy.current) return;
    busy.current = true;
    await runReportingErrors(action);
    busy.current = false;
  }

  function onKeyDown(event: KeyboardEvent): void {
    // A Mac keyboard deletes with Command and Backspace.
    const key = event.key === 'Backspace' && event.metaKey ? 'Delete' : event.key;
    const action = keys(lines[active] as Line)[event.altKey ? `Alt+${key}` : key];
    const control = listRef.current?.querySelector<HTMLElement>('[data-active] :is(select, input, button):enabled');
    if (action) void run(action);
    else if (control && ['Enter', ' ', 'ArrowRight'].includes(key)) control.focus();
    else return;
    event.preventDefault();
  }

  function toList(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing || (event.key !== 'ArrowDown' && event.key !== 'Enter')) return;
    event.preventDefault();
    listRef.current?.focus();
  }

  function searchFor(text: string): void {
    setPosition(0);
    onCursor({ centre: {} });
    onSearch(text);
  }

  return (
    <>
      <div className="toolbar">
        <SearchField
          ref={box}
          label={t('Search statuses and triggers')}
          value={search}
          onChange={searchFor}
          onKeyDown={toList}
        />
        {tools}
      </div>
      {banner}
      {lines.length === 0 ? (
        <Empty icon={SearchX} title={t('Nothing matches')} />
      ) : (
        <VirtualList
          role="grid"
          aria-label={label}
          aria-rowcount={lines.length}
          count={lines.length}
          rowHeight={30}
          centre={cursor.centre}
          {...{ active, listRef, onKeyDown }}
          onMove={(index) => onCursor({ ...cursor, key: lines[index]?.key })}
          onMenu={(row) => menu && showMenu(row, menu(lines[active] as Line))}
        >
          {(index, rowProps) => {
            const line = lines[index] as Line;
            const choose = () => onCursor({ ...cursor, key: line.key });
            return (
              <div
                key={line.key}
                {...rowProps}
                className={`row story-line ${line.kind}-line`}
                role="row"
                aria-rowindex={index + 1}
                onMouseDown={choose}
                onFocus={choose}
                onKeyDown={(event) => event.key === 'Escape' && listRef.current?.focus()}
                // A menu has the line's actions.
                onClick={() => isTouch && !menu && run(keys(line).Enter)}
                onDoubleClick={() => run(keys(line).Enter)}
                onContextMenu={(event) => menu && showMenu(event, menu(line))}
              >
                {children(line, index === active)}
              </div>
            );
          }}
        </VirtualList>
      )}
    </>
  );
}

export function NameCell({ name, note, children }: { name: string; note?: string; children?: ReactNode }) {
  return (
    <div role="gridcell" title={note ? `${name}\n${note}` : name}>
      <span className="clip data line-name">{name}</span>
      {children}
      {note && <small className="clip data line-note">{note}</small>}
    </div>
  );
}

export function TriggersCell() {
  return (
    <div role="gridcell">
      <span className="line-name">{t('Triggers')}</span>
    </div>
  );
}

/** A condition or an action, as part of the sentence that its trigger makes. */
export function StepCell({ step, first }: { step: Condition | Action; first: boolean }) {
  const [subject, verb, value] = describeStep(step);
  const acts = 'call' in step || 'set' in step;
  return (
    <div role="gridcell" title={`${subject} ${verb} ${value}`}>
      <small className="line-lead">{!first ? t('and') : acts ? t('then') : t('when')}</small>
      <span className="clip">
        <span className="data">{subject}</span> <span className="muted">{verb}</span>{' '}
        <span className="data">{value}</span>
      </span>
    </div>
  );
}
