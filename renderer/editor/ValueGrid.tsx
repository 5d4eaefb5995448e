import { useState, type KeyboardEvent, type RefObject } from 'react';
import { hasCode } from '../../shared/errors.ts';
import type { EditRequest, Row } from '../../shared/ipc/editor.ts';
import { parseLeaf } from '../../shared/values/leaf.ts';
import { withModifier } from '../app/commands.ts';
import { revealValue } from '../app/navigation.ts';
import { t } from '../app/words.ts';
import { showMenu } from '../ui/menus.ts';
import { runReportingErrors, reportError } from '../ui/toasts.ts';
import { VirtualList } from '../ui/VirtualList.tsx';
import { InlineInput } from './InlineInput.tsx';
import { useSlot, type OpenSlot } from './open-slot.ts';
import { fitsInRow, rowActions } from './row-actions.tsx';
import { afterTyping } from './unsaved.ts';
import { ValueRow } from './ValueRow.tsx';

const ROW_HEIGHT = 26;

interface Props {
  total: number;
  /** Undefined for a row that has not arrived yet. */
  rowAt: (index: number) => Row | undefined;
  flat: boolean;
  /** The rows are the last ones that arrived, and newer ones are on their way. */
  outdated: boolean;
  version?: number;
  active: number;
  onActive: (index: number) => void;
  centre?: unknown;
  onRange?: (first: number, last: number) => void;
  listRef: RefObject<HTMLDivElement | null>;
}

interface Typing {
  row: Row;
  index: number;
  part: 'key' | 'value';
  typed?: string;
  /** The version that `row` is of. */
  base?: number;
}

/** The rows of the tree or of a search, with their keys and inputs. */
export function ValueGrid(props: Props) {
  const { total, rowAt, flat, outdated, version, active: wanted, onActive, listRef, ...list } = props;
  const open = useSlot();
  // A row's path holds only in the version that it was read from.
  const [base, setBase] = useState(open.state?.version);
  if (!outdated && base !== open.state?.version) setBase(open.state?.version);
  const slot: OpenSlot = { ...open, edit: (request) => open.edit(request, base) };
  const [typing, setTyping] = useState<Typing>();
  const active = Math.min(wanted, total - 1);

  const actionsFor = (row: Row, index: number) =>
    rowActions(row, { slot, version, flat, type: (_, part, typed) => setTyping({ row, index, part, typed, base }) });

  function inputFor(current: Typing) {
    const { row, part, typed } = current;
    const [path, key, type] = [[...row.path], row.path.at(-1) ?? '', row.value.leaf];
    function close(): void {
      // Something else may have been clicked meanwhile, and have the focus already.
      if (listRef.current?.contains(document.activeElement)) listRef.current.focus();
      setTyping((now) => (now === current ? undefined : now));
    }
    // No other text would fare better in this box, so it makes way for the new row.
    const edit = (request: EditRequest) =>
      open.edit(request, current.base).catch((error: unknown) => {
        if (!hasCode(error, 'stale')) throw error;
        reportError(error);
      });
    const setValue = async (text: string) => edit({ op: 'set', path, text: type ? parseLeaf(type, text).text : text });
    const setKey = (to: string) => edit({ op: 'rename', path, to });
    const element =
      part === 'key' ? (
        <InlineInput label={t('Key')} initial={key} apply={setKey} close={close} />
      ) : (
        <InlineInput label={key} initial={row.value.text} apply={setValue} {...{ typed, type, close }} />
      );
    return { part, element };
  }

  const select = (index: number) => void afterTyping(() => onActive(index));

  function actionForKey(event: KeyboardEvent, row: Row): (() => unknown) | undefined {
    const actions = actionsFor(row, active);
    const folds = row.value.kind !== 'leaf' && !flat;
    // The place of a removed result may by now hold a list item that the search does not show.
    const remove = flat && (outdated || event.repeat) ? undefined : actions.remove;
    if (withModifier(event)) return { c: () => actions.copy(), Backspace: remove }[event.key];
    if (event.key === 'Enter' || event.key === ' ') return () => actions.open();
    if (event.key === 'ArrowRight' && folds) return () => (row.expanded ? select(active + 1) : actions.expand(true));
    if (event.key === 'ArrowLeft' && row.expanded) return () => actions.expand(false);
    if (event.key === 'ArrowLeft' && !flat && row.path.length > 1) return () => revealValue(row.path.slice(0, -1));
    if (event.key === '*' && folds) return () => actions.expand(true, true);
    if (event.key.length === 1 && !event.altKey && version === undefined && fitsInRow(row)) {
      return () => setTyping({ row, index: active, part: 'value', typed: event.key, base });
    }
    return { F2: actions.rename, Delete: remove, Insert: actions.add, '+': actions.add }[event.key];
  }

  function onKeyDown(event: KeyboardEvent): void {
    const row = rowAt(active);
    const action = row && actionForKey(event, row);
    if (!action) return;
    event.preventDefault();
    void runReportingErrors(() => afterTyping(action));
  }

  function openMenu(at: Parameters<typeof showMenu>[0], index = active): void {
    const row = rowAt(index);
    void afterTyping(() => {
      listRef.current?.focus();
      if (row) showMenu(at, actionsFor(row, index).menu());
    });
  }

  return (
    <VirtualList
      {...list}
      role={flat ? 'grid' : 'treegrid'}
      aria-label={flat ? t('Search results') : t('Values')}
      aria-rowcount={total}
      count={total}
      rowHeight={ROW_HEIGHT}
      {...{ active, listRef, onKeyDown }}
      onMove={select}
      onMenu={openMenu}
    >
      {(index, rowProps) => {
        const typed = typing?.index === index ? typing : undefined;
        const row = typed?.row ?? rowAt(index);
        if (!row) return <div key={index} {...rowProps} className="row" aria-hidden />;
        return (
          <ValueRow
            key={index}
            {...{ row, index, rowProps, flat }}
            readOnly={version !== undefined}
            input={typed && inputFor(typed)}
            onSelect={() => select(index)}
            onOpen={(deep) => runReportingErrors(() => afterTyping(() => actionsFor(row, index).open(deep)))}
            onMenu={(at) => openMenu(at, index)}
          />
        );
      }}
    </VirtualList>
  );
}
