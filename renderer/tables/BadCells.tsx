import { CircleAlert } from 'lucide-react';
import { useState } from 'react';
import type { Reading } from '../../shared/ipc/tables.ts';
import { withCellLocation } from '../../shared/tables/source/cell-location.ts';
import type { BadCell } from '../../shared/tables/source/settings.ts';
import { useCall } from '../app/queries.ts';
import { say, t } from '../app/words.ts';
import { useRowHeight } from '../ui/touch.ts';
import { VirtualList } from '../ui/VirtualList.tsx';
import { FIRST_RANGE, rangeAround } from '../ui/range.ts';

const ROW_HEIGHT = 26;
const ROWS_SHOWN = 4.5;

interface Props {
  reading: Reading;
  total: number;
  onChoose: (cell: BadCell) => void;
}

/** Every bad cell with its place and cause. The grid follows the chosen one. */
export function BadCells({ reading, total, onChoose }: Props) {
  const rowHeight = useRowHeight(ROW_HEIGHT);
  const [range, setRange] = useState(FIRST_RANGE);
  const [wanted, setActive] = useState(0);
  const { data } = useCall('badCells', { ...reading, ...range }, { fixedBy: '', keep: true });
  const cellAt = (index: number) => data?.cells[index - data.start];
  const active = Math.min(wanted, total - 1);
  function choose(index: number): void {
    const cell = cellAt(index);
    setActive(index);
    if (cell) onChoose(cell);
  }

  return (
    <div className="bad-cells">
      <small>
        {t('{total, plural, one {# bad cell} other {# bad cells}}', { total })} · {t('Mend the file to build it')}
      </small>
      <VirtualList
        role="listbox"
        aria-label={t('Bad cells')}
        style={{ height: Math.min(total, ROWS_SHOWN) * rowHeight }}
        count={total}
        rowHeight={rowHeight}
        active={active}
        onMove={choose}
        onKeyDown={({ key }) => key === 'Enter' && choose(active)}
        onRange={(first, last) => setRange(rangeAround(first, last))}
      >
        {(index, rowProps) => {
          const cell = cellAt(index);
          const text = cell ? say(withCellLocation(cell, cell.cause)) : '…';
          return (
            <div
              key={index}
              {...rowProps}
              className="row option"
              role="option"
              aria-posinset={index + 1}
              aria-setsize={total}
              title={text}
              onClick={() => choose(index)}
            >
              <CircleAlert className="danger" />
              <span className="clip data placed">{text}</span>
            </div>
          );
        }}
      </VirtualList>
    </div>
  );
}
