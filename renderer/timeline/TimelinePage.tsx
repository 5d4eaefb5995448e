import { CalendarClock, FolderInput, SearchX } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import type { GameSummary } from '../../shared/ipc/games.ts';
import type { TimelineFilter, TimelineRow } from '../../shared/timeline.ts';
import { call } from '../app/bridge.ts';
import { useCommand } from '../app/commands.ts';
import { refreshQueries, useCall } from '../app/queries.ts';
import { t } from '../app/words.ts';
import { gameName } from '../games/game-actions.ts';
import { slotName } from '../slots/slot-list.ts';
import { chooseAndImportDirectory } from '../slots/transfer.ts';
import { IconButton } from '../ui/Button.tsx';
import { formatDate } from '../ui/dates.ts';
import { SearchField, Select } from '../ui/Field.tsx';
import { showMenu } from '../ui/menus.ts';
import { Empty, Loading, Pending } from '../ui/Status.tsx';
import { runReportingErrors } from '../ui/toasts.ts';
import { VirtualList } from '../ui/VirtualList.tsx';
import { showRestoreDialog } from './RestoreDialog.tsx';
import { createSelection, NO_SELECTION, resolveSelection } from './selection.ts';
import { listSnapshotActions, SnapshotRow } from './SnapshotRow.tsx';
import './timeline.css';

/** More rows than any window shows, so that two pages cover the view. */
const PAGE_SIZE = 100;
/** As many as a tall window shows. */
const FIRST_ROW_COUNT = 40;
const ROW_HEIGHT = 52;

function usePage(
  game: string,
  filter: TimelineFilter,
  rowIndex: number,
  options: { enabled: boolean; keep?: boolean },
) {
  const start = Math.max(0, rowIndex - (rowIndex % PAGE_SIZE));
  return { start, query: useCall('listTimeline', { game, filter, start, count: PAGE_SIZE }, options) };
}

/** Returns whether the files on disk still wait for their snapshot. */
function useTimelineUpdate(game: string, isEnabled: boolean): boolean {
  const [isUpdating, setIsUpdating] = useState(true);
  useEffect(() => {
    if (!isEnabled) return;
    const update = () => call('updateTimeline', { game }).then(() => refreshQueries(game));
    void runReportingErrors(update).then(() => setIsUpdating(false));
  }, [game, isEnabled]);
  return isUpdating;
}

/** Has the facts read that the rows lack, newest first, for as long as the page is open. */
function useSummaryUpdates(game: string, rowCount: number | undefined): void {
  useEffect(() => {
    const controller = new AbortController();
    async function update(): Promise<void> {
      while (!controller.signal.aborted && (await call('updateTimelineSummaries', { game })))
        await refreshQueries(game);
    }
    if (rowCount) void runReportingErrors(update);
    return () => controller.abort();
  }, [game, rowCount]);
}

function HeadingRow({ row }: { row: Exclude<TimelineRow, { kind: 'snapshot' }> }) {
  if (row.kind === 'day') return <h2>{formatDate(row.time, 'day')}</h2>;
  const [start, end] = [formatDate(row.startTime, 'clock'), formatDate(row.endTime, 'clock')];
  const values = { weekday: formatDate(row.startTime, 'weekday'), start, end, saveCount: row.snapshotCount };
  return (
    <span className="muted">
      {start === end
        ? t('{weekday} {start}, {saveCount, plural, one {# save} other {# saves}}', values)
        : t('{weekday} {start} to {end}, {saveCount, plural, one {# save} other {# saves}}', values)}
    </span>
  );
}

export function TimelinePage({ game: summary }: { game: GameSummary }) {
  const game = summary.id;
  const [filter, setFilter] = useState<TimelineFilter>({});
  const [[firstIndex, lastIndex], setRange] = useState([0, 0]);
  const [selection, setSelection] = useState(NO_SELECTION);
  const [jumpCount, setJumpCount] = useState(0);
  const searchBox = useRef<HTMLInputElement>(null);
  useCommand('find', () => searchBox.current?.select());
  // All else reads every snapshot, and so waits for the first rows.
  const firstRows = useCall('listFirstTimelineRows', { game, count: FIRST_ROW_COUNT });
  const enabled = !firstRows.isPending;
  const isUpdating = useTimelineUpdate(game, enabled);
  const slots = useCall('listSlots', { game }, { enabled }).data ?? [];
  // The first page always has the number of rows, also while the others load.
  const { query: firstPage } = usePage(game, filter, 0, { enabled, keep: true });
  useSummaryUpdates(game, firstPage.data?.rowCount);
  const earlyRows = firstPage.isPending ? firstRows.data : undefined;
  const pages = [
    usePage(game, filter, firstIndex, { enabled }),
    usePage(game, filter, lastIndex, { enabled }),
    usePage(game, filter, selection.index, { enabled }),
  ];
  const getRow = (index: number) =>
    pages.map(({ start, query }) => query.data?.rows[index - start]).find(Boolean) ?? earlyRows?.[index];
  const loadedRanges = pages.map(({ start, query }) => ({ start, rows: query.data?.rows }));
  const currentSelection = resolveSelection(selection, [...loadedRanges, { start: 0, rows: earlyRows }]);
  if (currentSelection && currentSelection !== selection) setSelection(currentSelection);
  const activeIndex = currentSelection?.index ?? -1;
  const setActiveIndex = (index: number) => setSelection(createSelection(index, getRow(index)));

  function getSnapshot(index: number) {
    const row = getRow(index);
    return row?.kind === 'snapshot' ? { game, gameName: gameName(summary), entry: row.entry } : undefined;
  }
  function changeFilter(change: TimelineFilter): void {
    setFilter({ ...filter, ...change });
    setSelection(NO_SELECTION);
  }
  async function jumpToDate(date: string): Promise<void> {
    const time = new Date(`${date}T00:00`).getTime();
    if (Number.isNaN(time)) return;
    setSelection({ index: await call('findTimelineDay', { game, filter, time }) });
    setJumpCount((count) => count + 1);
  }
  function restoreRow(index: number): void {
    const snapshot = getSnapshot(index);
    if (snapshot) void runReportingErrors(() => showRestoreDialog(game, snapshot.entry));
  }
  function openMenu(anchor: Parameters<typeof showMenu>[0], index: number): void {
    const snapshot = getSnapshot(index);
    setActiveIndex(index);
    if (snapshot) showMenu(anchor, listSnapshotActions(snapshot));
  }

  function renderList() {
    const rowCount = firstPage.data?.rowCount ?? earlyRows?.length;
    if (rowCount === undefined) return <Pending query={firstPage} />;
    if (rowCount === 0 && isUpdating) return <Loading />;
    if (rowCount === 0 && (filter.query || filter.slot)) return <Empty icon={SearchX} title={t('No save matches')} />;
    if (rowCount === 0) {
      return (
        <Empty
          icon={CalendarClock}
          title={t('No versions yet')}
          text={t('Every save and every edit becomes a version.')}
        />
      );
    }
    return (
      <VirtualList
        role="grid"
        aria-label={t('Timeline')}
        aria-rowcount={rowCount}
        count={rowCount}
        rowHeight={ROW_HEIGHT}
        active={activeIndex}
        activeKey={selection.key}
        centre={jumpCount}
        onMove={setActiveIndex}
        onRange={(first, last) => setRange([first, last])}
        onMenu={(row) => openMenu(row, activeIndex)}
        onKeyDown={({ key, repeat }) => key === 'Enter' && !repeat && restoreRow(activeIndex)}
      >
        {(index, rowProps) => {
          const [row, snapshot] = [getRow(index), getSnapshot(index)];
          return (
            <div
              key={index}
              {...rowProps}
              role="row"
              className={snapshot ? 'row option snapshot-row' : `row option timeline-${row?.kind ?? 'session'}`}
              aria-rowindex={index + 1}
              aria-selected={snapshot && index === activeIndex}
              onClick={() => setActiveIndex(index)}
              onDoubleClick={() => restoreRow(index)}
              onContextMenu={(event) => openMenu(event, index)}
            >
              {snapshot ? (
                <SnapshotRow {...snapshot} isActive={index === activeIndex} />
              ) : (
                <div role="gridcell">{row && row.kind !== 'snapshot' && <HeadingRow row={row} />}</div>
              )}
            </div>
          );
        }}
      </VirtualList>
    );
  }

  return (
    <section className="column game-timeline" aria-label={t('Timeline')}>
      <div className="heading">
        <h1 className="grow">{t('Timeline')}</h1>
        <IconButton icon={FolderInput} label={t('Import a folder…')} onPress={() => chooseAndImportDirectory(game)} />
      </div>
      <div className="toolbar">
        <SearchField
          ref={searchBox}
          label={t('Search places and names')}
          value={filter.query ?? ''}
          onChange={(query) => changeFilter({ query })}
        />
        <Select
          bare
          label={t('Slot', { context: 'filter' })}
          value={filter.slot}
          options={[[undefined, t('All slots')], ...slots.map((slot) => [slot.id, slotName(slot)] as const)]}
          onChange={(slot) => changeFilter({ slot })}
        />
        <input
          type="date"
          aria-label={t('Jump to a date')}
          title={t('Jump to a date')}
          onChange={({ target }) => void runReportingErrors(() => jumpToDate(target.value))}
        />
      </div>
      {renderList()}
    </section>
  );
}
