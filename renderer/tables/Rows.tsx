import { ArrowDown, ArrowUp, KeyRound, SearchX } from 'lucide-react';
import { useRef, useState, type KeyboardEvent } from 'react';
import type { ListedTable, Reading, RowOrder, ColumnView, TableContent } from '../../shared/ipc/tables.ts';
import { withCellLocation } from '../../shared/tables/source/cell-location.ts';
import { COLUMN_TYPES, type BadCell, type ColumnType } from '../../shared/tables/source/settings.ts';
import { useCommand } from '../app/commands.ts';
import { useEnvironment } from '../app/environment.ts';
import { useCall } from '../app/queries.ts';
import { say, t } from '../app/words.ts';
import { Button } from '../ui/Button.tsx';
import { SearchField } from '../ui/Field.tsx';
import type { MenuEntry } from '../ui/menus.ts';
import { Banner, Empty, Pending } from '../ui/Status.tsx';
import { BadCells } from './BadCells.tsx';
import { Grid, type Cursor } from './Grid.tsx';
import { LeftOut } from './LeftOut.tsx';
import { FIRST_RANGE, rangeAround } from '../ui/range.ts';
import { canBeKey } from './SettingsBar.tsx';
import { correct } from './table-actions.ts';

interface Props {
  game: string;
  table: ListedTable;
  reading: Reading;
  content: TableContent;
  keyColumn?: string | null;
}

/** The open questions, the search, the grid and the list of bad cells. */
export function Rows({ game, table, reading, content, keyColumn }: Props) {
  const { columns, questions, badCells } = content;
  const language = useEnvironment((environment) => environment.language);
  const [typed, setTyped] = useState('');
  const [search, setSearch] = useState('');
  const [order, setOrder] = useState<RowOrder>();
  const [range, setRange] = useState(FIRST_RANGE);
  const [across, setAcross] = useState({ firstColumn: 0, columns: 40 });
  const [cursor, setCursor] = useState<Cursor>({ row: 0, column: 0 });
  const [jump, setJump] = useState<Cursor>();
  const box = useRef<HTMLInputElement>(null);
  const listRef = useRef<HTMLDivElement>(null);
  useCommand('find', () => box.current?.select());

  const query = useCall('tableRows', { ...reading, ...range, ...across, search, order }, { fixedBy: '', keep: true });
  const { data } = query;
  // One search runs at a time, so that typing into a huge table queues none.
  if (!query.isFetching && search !== typed.trim()) {
    setSearch(typed.trim());
    setCursor({ ...cursor, row: 0 });
  }
  // A row can be scrolled to once the grid has all of its rows again.
  if (jump && data?.total === content.size) {
    setCursor(jump);
    setJump(undefined);
  }

  function goTo({ index, name }: BadCell): void {
    setTyped('');
    setSearch('');
    setOrder(undefined);
    setJump({ row: index, column: columns.findIndex((column) => column.name === name) });
  }

  /** Up, down, and then as in the file. */
  function sort({ name: column }: ColumnView): void {
    const again = order?.column === column;
    setOrder(again && order.descending ? undefined : { column, descending: again, language });
  }

  function columnMenu({ name, type, typeFrom }: ColumnView): MenuEntry[] {
    const setType = (to?: ColumnType) => correct(game, table, { types: { [name]: to as ColumnType } });
    const sortBy = (descending: boolean) => () => setOrder({ column: name, descending, language });
    return [
      { label: t('Sort ascending'), icon: ArrowUp, run: sortBy(false) },
      { label: t('Sort descending'), icon: ArrowDown, run: sortBy(true) },
      name !== keyColumn &&
        canBeKey({ type }) && {
          label: t('Use as the key'),
          icon: KeyRound,
          run: () => correct(game, table, { key: name }),
        },
      'line',
      typeFrom === 'settings' && { label: t('Detect the type'), run: setType },
      ...COLUMN_TYPES.map((to) => ({
        label: to === 'skip' ? t('Leave out', { context: 'column' }) : to,
        checked: to === type && typeFrom !== 'question',
        run: () => setType(to),
      })),
    ];
  }

  function toGrid(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing || (event.key !== 'ArrowDown' && event.key !== 'Enter')) return;
    event.preventDefault();
    listRef.current?.focus();
  }

  const [question] = questions;
  const busy = query.isPlaceholderData || search !== typed.trim();
  return (
    <>
      {question && (
        <Banner
          tone="warning"
          actions={question.answers.map(({ label, settings }) => (
            <Button key={say(label)} onPress={() => correct(game, table, settings)}>
              <span className="data">{say(label)}</span>
            </Button>
          ))}
        >
          <p className="placed">{say(withCellLocation(question, question.text))}</p>
          {questions.length > 1 && <small>{t('1 of {questionCount}', { questionCount: questions.length })}</small>}
        </Banner>
      )}
      {content.notes.length > 0 && (
        <Banner tone="info">
          {content.notes.map((note) => (
            <p key={say(note)}>{say(note)}</p>
          ))}
        </Banner>
      )}
      <div className="toolbar">
        <SearchField
          ref={box}
          label={t('Search all cells')}
          maxLength={1000}
          value={typed}
          onChange={setTyped}
          onKeyDown={toGrid}
        />
        <small className="found-rows" role="status" aria-busy={busy}>
          {busy ? (
            <span className="late">{t('Working…')}</span>
          ) : (
            search && data && t('{total, plural, one {# row} other {# rows}}', { total: data.total })
          )}
        </small>
      </div>
      {!data ? (
        <Pending query={query} />
      ) : data.total === 0 && search ? (
        <Empty icon={SearchX} title={t('No cell matches')} />
      ) : (
        <Grid
          {...{ columns, keyColumn, order, cursor, listRef, columnMenu }}
          total={data.total}
          rowAt={(index) => data.rows[index - data.start]}
          firstLoaded={data.firstColumn}
          onCursor={setCursor}
          onSort={sort}
          onRows={(first, last) => setRange(rangeAround(first, last))}
          onColumns={(first, last) => {
            const { start, count: wanted } = rangeAround(first, last, 8);
            setAcross({ firstColumn: start, columns: Math.min(wanted, 200) });
          }}
        />
      )}
      <LeftOut {...content} />
      {badCells > 0 && <BadCells reading={reading} total={badCells} onChoose={goTo} />}
    </>
  );
}
